//! Reads JSON by its structure: a logger's lines by their level, and a report as one line for each problem in it.

use memchr::memchr_iter;
use serde::Deserialize;
use serde_json::{Deserializer, Map, Value};

use super::Role;
use super::clean::MAX_LINE;

/// A larger report is read as text.
pub const MAX_REPORT_BYTES: usize = 8 << 20;
/// Longer strings, such as a file's source or a whole stack, are cut.
const MAX_STRING: usize = 400;
/// Parts of the keys under which reports say what is wrong, and in which file.
const MESSAGE_KEYS: [&str; 6] = ["message", "msg", "text", "error", "description", "title"];
const FILE_KEYS: [&str; 5] = ["file", "path", "uri", "source", "name"];

/// The members by which an object says how it went.
#[derive(Deserialize)]
struct Verdict {
    #[serde(alias = "lvl", alias = "levelname", alias = "log.level")]
    level: Option<Value>,
    severity: Option<Value>,
    #[serde(alias = "Action", alias = "outcome")]
    status: Option<Value>,
}

impl Verdict {
    fn role(&self) -> Option<Role> {
        let words = [&self.level, &self.severity, &self.status].into_iter().flatten().filter_map(Value::as_str);
        let by_word = |word: &str| match word.to_ascii_lowercase().as_str() {
            "error" | "fatal" | "critical" | "panic" | "fail" | "failed" | "failure" => Some(Role::Logged),
            "warn" | "warning" => Some(Role::Warning),
            "info" | "debug" | "trace" | "note" | "help" => Some(Role::Progress),
            "run" | "pass" | "passed" | "skip" | "skipped" | "pending" => Some(Role::Pass),
            _ => None,
        };
        let number = |value: &Option<Value>| value.as_ref().and_then(Value::as_u64);
        // pino and Bunyan count levels in tens, Monolog in hundreds, and ESLint has two severities.
        words.filter_map(by_word).next().or(match (number(&self.level), number(&self.severity)) {
            (Some(50..100 | 400..), _) | (_, Some(2)) => Some(Role::Logged),
            (Some(40..50 | 300..), _) | (_, Some(1)) => Some(Role::Warning),
            (Some(10..), _) => Some(Role::Progress),
            _ => None,
        })
    }
}

/// The role that a line of JSON gives itself.
pub fn role_of_line(line: &[u8]) -> Option<Role> {
    let [b'{', .., b'}'] = line else { return None };
    serde_json::from_slice::<Verdict>(line).ok()?.role()
}

/// The text of the string or number under the first of `keys` that a compact line of JSON has, at any depth.
pub fn member<'a>(line: &'a str, keys: &[&str]) -> Option<&'a str> {
    let line = Some(line).filter(|line| line.starts_with('{'))?;
    let rest = keys.iter().find_map(|key| Some(line.rsplit_once(&format!("\"{key}\":"))?.1.trim_start()))?;
    let mut values = Deserializer::from_str(rest).into_iter::<Value>();
    values.next()?.ok().filter(|value| value.is_string() || value.is_number())?;
    Some(rest[..values.byte_offset()].trim_matches('"'))
}

/// An object of a report, without its empty members and the objects that are problems of their own.
pub struct Record {
    pub text: String,
    pub file: Option<String>,
    pub role: Role,
    pub is_error: bool,
}

/// Whether a line may open a report: it is too long to quote, or is the bare bracket of indented JSON.
pub fn opens_report(line: &[u8]) -> bool {
    matches!(line.first(), Some(b'[' | b'{')) && (line.len() > MAX_LINE || line.trim_ascii_end().len() == 1)
}

/// Where the first line that may open a report starts.
pub fn report_start(bytes: &[u8]) -> Option<usize> {
    let starts = std::iter::once(0).chain(memchr_iter(b'\n', bytes).map(|at| at + 1));
    starts.zip(bytes.split(|&byte| byte == b'\n')).find(|(_, line)| opens_report(line)).map(|(start, _)| start)
}

/// The length and the records of the report with which `bytes` start, if it is long and holds any problem.
pub fn read_report(bytes: &[u8]) -> Option<(usize, Vec<Record>)> {
    let mut values = Deserializer::from_slice(&bytes[..bytes.len().min(MAX_REPORT_BYTES)]).into_iter::<Value>();
    let report = values.next()?.ok().filter(|_| values.byte_offset() > MAX_LINE)?;
    let mut records = Vec::new();
    collect(&report, None, Depth::Root, &mut records);
    records.iter().any(|record| record.role != Role::Totals).then_some((values.byte_offset(), records))
}

/// Where an object stands. Inside a problem, a message is a remark or a fix, and no further problem.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Depth {
    Root,
    Inner,
    InProblem,
}

/// `file` is the member that names the file in the nearest object around `value`.
fn collect<'a>(value: &'a Value, file: Option<(&'a String, &'a str)>, depth: Depth, records: &mut Vec<Record>) {
    let Value::Object(members) = value else {
        return value
            .as_array()
            .into_iter()
            .flatten()
            .for_each(|item| collect(item, file, depth.max(Depth::Inner), records));
    };
    let file = file_of(members).or(file);
    let mut own: Map<String, Value> = file.into_iter().map(|(key, name)| (key.clone(), name.into())).collect();
    let has_message = members.iter().any(|(key, value)| is_one_of(key, &MESSAGE_KEYS) && is_sentence(value));
    let inner = if has_message && depth != Depth::Root { Depth::InProblem } else { depth.max(Depth::Inner) };
    let first_inner = records.len();
    for (key, member) in members {
        let count = records.len();
        collect(member, file, inner, records);
        own.extend((records.len() == count).then(|| brief(member)).flatten().map(|member| (key.clone(), member)));
    }
    let verdict = Verdict::deserialize(value).ok().and_then(|verdict| verdict.role());
    let role = match verdict {
        Some(Role::Logged) => Role::Diagnostic,
        Some(Role::Warning) => Role::Warning,
        None if has_message && depth != Depth::InProblem => Role::Diagnostic,
        _ if depth == Depth::Root => Role::Totals,
        _ => return,
    };
    let (text, file) = (Value::Object(own).to_string(), file.map(|(_, name)| name.to_string()));
    records.insert(first_inner, Record { text, file, role, is_error: verdict == Some(Role::Logged) });
}

fn file_of(members: &Map<String, Value>) -> Option<(&String, &str)> {
    let is_file = |name: &str| super::file_in(name) == Some(name);
    let strings = members.iter().filter_map(|(key, value)| Some((key, value.as_str()?)));
    strings.into_iter().find(|(key, name)| is_one_of(key, &FILE_KEYS) && is_file(name))
}

fn is_one_of(key: &str, parts: &[&str]) -> bool {
    let key = key.to_ascii_lowercase();
    parts.iter().any(|part| key.contains(part))
}

fn is_sentence(value: &Value) -> bool {
    value.as_str().is_some_and(|text| text.contains(' ')) || value.get(0).is_some_and(is_sentence)
}

/// The value without what is empty or long, and without lists of objects.
fn brief(value: &Value) -> Option<Value> {
    match value {
        Value::Null | Value::Bool(false) => None,
        Value::String(text) => (!text.is_empty()).then(|| super::shortened(text, MAX_STRING).into()),
        Value::Array(items) => {
            let items: Vec<_> = items.iter().filter(|item| !item.is_object()).filter_map(brief).take(3).collect();
            (!items.is_empty()).then(|| items.into())
        }
        Value::Object(members) => {
            let members: Map<_, _> = members.iter().filter_map(|(key, it)| Some((key.clone(), brief(it)?))).collect();
            (!members.is_empty()).then(|| members.into())
        }
        _ => Some(value.clone()),
    }
}
