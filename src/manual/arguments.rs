//! Lays words, `key=value` pairs, JSON or a form's answers over a tool's fields.

use serde::Serialize;
use serde_json::Value;
use tsify::Tsify;

use super::field::{Field, Shape};
use super::words::{Word, split};
use crate::spelling::is_slip;

const MAX_LINE_BYTES: usize = 1 << 20;
const MAX_VALUES: usize = 1000;
const MOST_SHOWN: usize = 40;
/// A field with such a name takes the rest of the line as typed, so that `sleep 30` is one command.
const CODE: [&str; 5] = ["command", "cmd", "code", "script", "sql"];
/// One of these takes the rest only if the fields after it cannot.
const PROSE: [&str; 9] = ["query", "prompt", "question", "task", "text", "content", "message", "body", "title"];

pub struct Signature {
    pub fields: Vec<Field>,
    /// It takes keys that it does not list.
    is_open: bool,
}

#[derive(Debug, Serialize, Tsify)]
pub struct Fault {
    pub field: Option<String>,
    pub message: String,
}

/// Keys and the JSON of their values. It stays text, so that what the user wrote as JSON arrives as written.
type Given<'a> = Vec<(&'a str, String)>;

impl Signature {
    /// `order` lists the schema's properties, whose order a `Value` does not keep.
    pub fn new(schema: &Value, order: &[String]) -> Self {
        let is_open = match &schema["additionalProperties"] {
            Value::Null => order.is_empty(),
            others => *others != false,
        };
        Self { fields: order.iter().map(|name| Field::new(name, schema)).collect(), is_open }
    }

    /// The arguments, as JSON text.
    pub fn parse(&self, line: &str) -> Result<String, Fault> {
        if line.len() > MAX_LINE_BYTES {
            return Err(fault(None, "the arguments are longer than 1 MB".into()));
        }
        if self.is_json(line)? {
            return Ok(line.trim().into());
        }
        let mut given = Given::new();
        self.lay(line, &split(line), &mut given, true)?;
        self.finish(&given)
    }

    /// The same from a form, with a text for each field. An empty one is left out, and `""` is the empty text.
    pub fn fill(&self, answers: &[String]) -> Result<String, Fault> {
        let mut given = Given::new();
        for (field, answer) in self.fields.iter().zip(answers).filter(|(_, answer)| !answer.is_empty()) {
            let is_text = field.shape.allows("string");
            let text = if answer == "\"\"" {
                ""
            } else if is_text {
                answer
            } else {
                answer.trim()
            };
            given.push((&field.name, field.read(text, false).ok_or_else(|| misfit(field, text, ""))?));
        }
        self.finish(&given)
    }

    /// What the last word could become: a key, or one of its choices. Each comes with its field.
    pub fn complete(&self, line: &str) -> Vec<(String, &Field)> {
        let mut words = split(line);
        let last = words.pop_if(|word| word.end == line.len());
        let mut given = Given::new();
        let has_rest = self.lay(line, &words, &mut given, true).unwrap_or(true);
        if has_rest || last.as_ref().is_some_and(|word| word.is_quoted) || line.trim_start().starts_with('{') {
            return Vec::new();
        }
        let (before, typed) = line.split_at(last.map_or(line.len(), |word| word.start));
        let mut offers = Vec::new();
        for field in self.fields.iter().filter(|field| !has(&given, &field.name)) {
            let choices = if typed.contains('=') { &field.choices[..] } else { &[String::new()] };
            for choice in choices {
                let is_plain = !choice.contains(char::is_whitespace);
                let word = format!("{}={}", field.name, if is_plain { choice.clone() } else { quoted(choice) });
                if word == typed {
                    return Vec::new();
                } else if word.starts_with(typed) {
                    offers.push((format!("{before}{word}"), field));
                }
            }
        }
        offers
    }

    /// Whether the line is all of the arguments as one object, and not a shell's `{ a; b; }` or the first field's value.
    fn is_json(&self, line: &str) -> Result<bool, Fault> {
        if !line.trim_start().strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with(['"', '}'])) {
            return Ok(false);
        }
        let is_for_first = self.fields.first().is_some_and(|it| it.shape.allows("object") || it.items.allows("object"));
        let object = match serde_json::from_str(line) {
            Ok(Value::Object(object)) => object,
            Err(error) if !is_for_first => return Err(fault(None, format!("the arguments are not JSON: {error}"))),
            _ => return Ok(false),
        };
        if is_for_first && !object.is_empty() && object.keys().all(|key| self.field(key).is_none()) {
            return Ok(false);
        }
        object.keys().try_for_each(|key| self.refuse_slip(key))?;
        Ok(true)
    }

    /// Returns whether a field took the rest of the line.
    fn lay<'a>(&'a self, line: &str, words: &[Word<'a>], given: &mut Given<'a>, may_join: bool) -> Result<bool, Fault> {
        let mut at = 0;
        while let Some(word) = words.get(at) {
            at += 1;
            if given.len() == MAX_VALUES {
                return Err(fault(None, "there are more than 1,000 keys".into()));
            }
            if let Some(field) = self.named_by(word) {
                if has(given, &field.name) {
                    return Err(fault(Some(&field.name), "is given twice".into()));
                }
                given.push((&field.name, read(field, word, &word.value)?));
                continue;
            }
            let mut free = self.fields.iter().filter(|field| !has(given, &field.name));
            let (next, is_last_needed) = (free.next(), free.all(|field| !field.is_required));
            let is_among = |names: &[&str]| {
                next.is_some_and(|it| may_join && it.shape.allows("string") && names.contains(&it.name.as_str()))
            };
            let is_code = is_among(&CODE);
            if let Some(key) = word.key.filter(|key| !is_code || key.contains(char::is_lowercase)) {
                self.refuse_slip(key)?;
                if self.is_open && next.is_none_or(|field| !field.is_required) && !word.is_unclosed {
                    given.push((key, Shape::default().read(&word.value, word.is_quoted).unwrap_or_default()));
                    continue;
                }
            }
            let Some(field) = next else {
                let advice = "Put quotes around a value that has spaces";
                return Err(fault(None, format!("no field is left for {}. {advice}", shown(&word.whole()))));
            };
            let is_quoted = word.is_quoted && word.key.is_none();
            if is_code || is_among(&PROSE) {
                let mut trial = given.clone();
                trial.push((&field.name, String::new()));
                let end = self.end_of_rest(words, at, &trial);
                let is_too_much = end > at && self.lay(line, &words[at..], &mut trial.clone(), false).is_err();
                if is_last_needed && is_too_much || is_code && !is_quoted {
                    if !is_code {
                        self.refuse_stray_pair(&words[end - 1], &trial)?;
                    }
                    given.push((&field.name, quoted(&line[word.start..words[end - 1].end])));
                    return self.lay(line, &words[end..], given, false).map(|_| true);
                }
            }
            let mut items = Vec::new();
            if is_last_needed && field.shape.read(&word.whole(), is_quoted).is_none() {
                let unnamed = words[at - 1..].iter().take_while(|word| word.key.is_none() && !word.is_unclosed);
                items.extend(unnamed.map_while(|word| field.read_item(&word.value, word.is_quoted)));
            }
            at += items.len().saturating_sub(1);
            let json =
                if items.is_empty() { read(field, word, &word.whole())? } else { format!("[{}]", items.join(",")) };
            given.push((&field.name, json));
        }
        Ok(false)
    }

    /// Where the pairs begin that end the line and suit fields which are still free.
    fn end_of_rest(&self, words: &[Word], from: usize, given: &Given) -> usize {
        let is_pair = |word: &&Word| {
            self.named_by(word).is_some_and(|field| !has(given, &field.name) && read(field, word, &word.value).is_ok())
        };
        words.len() - words[from..].iter().rev().take_while(is_pair).count()
    }

    /// A pair at the end that is mistyped, or has a bad value, must not pass for part of the text before it.
    fn refuse_stray_pair(&self, word: &Word, given: &Given) -> Result<(), Fault> {
        match self.named_by(word) {
            Some(field) if !has(given, &field.name) => read(field, word, &word.value).map(|_| ()),
            _ => word.key.map_or(Ok(()), |key| self.refuse_slip(key)),
        }
    }

    fn finish(&self, given: &Given) -> Result<String, Fault> {
        if let Some(field) = self.fields.iter().find(|field| field.is_required && !has(given, &field.name)) {
            return Err(fault(Some(&field.name), format!("is required, and takes {}", field.takes)));
        }
        let pairs: Vec<String> = given.iter().map(|(key, json)| format!("{}:{json}", quoted(key))).collect();
        Ok(format!("{{{}}}", pairs.join(",")))
    }

    /// Most tools ignore a key that they do not know, so a mistyped one would go unnoticed.
    fn refuse_slip(&self, key: &str) -> Result<(), Fault> {
        match self.fields.iter().find(|field| is_slip(key, &field.name)) {
            Some(meant) if !self.is_open && self.field(key).is_none() => {
                Err(fault(Some(key), format!("is no field of this tool. Did you mean {}?", meant.name)))
            }
            _ => Ok(()),
        }
    }

    fn named_by(&self, word: &Word) -> Option<&Field> {
        self.field(word.key?)
    }

    fn field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.name == name)
    }
}

fn read(field: &Field, word: &Word, text: &str) -> Result<String, Fault> {
    if word.is_unclosed {
        return Err(fault(Some(&field.name), "has a quote that is never closed".into()));
    }
    let is_loose = word.key.is_none() && word.start > 0 && !word.is_quoted && !text.starts_with(['[', '{']);
    let advice = if is_loose { ". Put quotes around a value that has spaces" } else { "" };
    field.read(text, word.is_quoted).ok_or_else(|| misfit(field, text, advice))
}

fn misfit(field: &Field, text: &str, advice: &str) -> Fault {
    let why = match serde_json::from_str::<Value>(text) {
        Err(error) if text.starts_with(['[', '{']) => format!(" ({error})"),
        Ok(Value::Number(_)) if text.len() > 15 => " (it has too many digits to stay exact)".into(),
        _ => advice.into(),
    };
    fault(Some(&field.name), format!("takes {}, not {}{why}", field.takes, shown(text)))
}

fn fault(field: Option<&str>, message: String) -> Fault {
    let message = field.map_or(message.clone(), |field| format!("{field} {message}"));
    Fault { field: field.map(String::from), message }
}

fn has(given: &Given, name: &str) -> bool {
    given.iter().any(|(key, _)| *key == name)
}

fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}

fn shown(text: &str) -> String {
    text.char_indices().nth(MOST_SHOWN).map_or(quoted(text), |(end, _)| quoted(&text[..end]) + "…")
}
