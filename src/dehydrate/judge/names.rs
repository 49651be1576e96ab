//! What a finding is called, and where in the code it points.

use super::Finding;
use crate::dehydrate::read::{Line, Log, Role, file_in, json, shortened};

const LONGEST_NAME: usize = 160;
/// What runners put around a test's name.
const MARKS: [&str; 11] =
    ["FAIL", "FAIL:", "FAILED", "ERROR", "ERROR:", "Failure:", "Error:", "[fail]:", "(fail)", "stdout", "ms)"];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Place<'a> {
    pub file: &'a str,
    pub line: Option<&'a str>,
}

impl Finding {
    pub fn place<'a>(&self, log: &'a Log) -> Option<Place<'a>> {
        let head = log.unlabelled(&log.lines[self.head()]);
        let first_number = |text: &'a str| text.split(|it: char| !it.is_ascii_digit()).find(|it| !it.is_empty());
        if let Some(place) = self.location.and_then(|index| log.place(&log.lines[index])) {
            let dot = place.rfind('.').unwrap_or(0);
            let end = place[dot..].find([':', '(', '"', ' ', ',']).map_or(place.len(), |length| dot + length);
            Some(Place {
                file: &place[..end],
                line: first_number(&place[end..]).or(json::member(head, &["line", "row"])),
            })
        } else if let Some(header) = self.header {
            let file = log.unlabelled(&log.lines[header]).trim_end_matches(':');
            Some(Place { file, line: first_number(head).filter(|_| starts_with_number(head)) })
        } else {
            let file = file_in(head).filter(|_| matches!(self.kind, Role::Heading | Role::Diagnostic))?;
            (self.kind == Role::Diagnostic || file.contains('/')).then_some(Place { file, line: None })
        }
    }

    /// Without the runner's marks, numbering and timing.
    pub fn test_name(&self, log: &Log) -> String {
        let name_in = |line: &Line| {
            let text = log.unlabelled(line).trim_start().trim_start_matches("not ok");
            let text = ["at setup of ", "at teardown of "]
                .iter()
                .find_map(|it| text.split_once(it))
                .map_or(text, |(_, name)| name);
            // pytest's summary has the message too, and a path that its report's heading lacks.
            let in_summary = text.split_once(".py::").and_then(|(_, rest)| rest.split(" - ").next());
            let text = in_summary.map_or(text.into(), |name| name.replace("::", "."));
            let words = text.split_ascii_whitespace().filter(|word| word.contains(char::is_alphanumeric));
            let words = words.filter(|word| !MARKS.contains(word)).skip_while(|word| starts_with_number(word));
            let words = words.filter(|word| !starts_with_number(word) || word.parse::<u64>().is_ok());
            Some(words.collect::<Vec<_>>().join(" ")).filter(|name| !name.is_empty())
        };
        // Some runners put the name on the line after "1) Failure:".
        shortened(&log.lines[self.lines.clone()].iter().find_map(name_in).unwrap_or_default(), LONGEST_NAME)
    }

    /// The file and the message, without the line number, which moves with every edit.
    pub fn error_name(&self, log: &Log) -> String {
        let file = self.location.and(self.place(log)).map(|place| place.file);
        let words = message_words(log, &log.lines[self.message.unwrap_or(self.head())]);
        shortened(&file.into_iter().chain(words).collect::<Vec<_>>().join(" "), LONGEST_NAME)
    }
}

/// The words of a line, without its place.
pub fn message_words<'a>(log: &'a Log, line: &Line) -> impl Iterator<Item = &'a str> + use<'a> {
    let place = line.location.clone().unwrap_or(line.text.end..line.text.end);
    let parts = [line.text.start..place.start, place.end..line.text.end].map(|range| log.slice(&range));
    let words = parts.into_iter().flat_map(str::split_ascii_whitespace);
    words.filter(|word| word.contains(char::is_alphanumeric)).skip_while(|word| starts_with_number(word))
}

pub fn starts_with_number(word: &str) -> bool {
    word.trim_start_matches(|c: char| !c.is_alphanumeric()).starts_with(|c: char| c.is_ascii_digit())
}
