//! Splits a line as a shell would, but for what would surprise: nothing expands, an apostrophe within a word and a
//! backslash in a path or a pattern stay, and JSON needs no quotes around it.

use serde_json::{Deserializer, Value};

pub struct Word<'a> {
    /// Where it lies in the line.
    pub start: usize,
    pub end: usize,
    /// What stands before an `=`, if that could be a field's name.
    pub key: Option<&'a str>,
    /// The rest, without its quotes.
    pub value: String,
    pub is_quoted: bool,
    pub is_unclosed: bool,
}

impl Word<'_> {
    /// All of it, for when its key names no field.
    pub fn whole(&self) -> String {
        self.key.map_or(self.value.clone(), |key| format!("{key}={}", self.value))
    }
}

pub fn split(line: &str) -> Vec<Word<'_>> {
    let mut words = Vec::new();
    let mut rest = line.trim_start();
    while !rest.is_empty() {
        let start = line.len() - rest.len();
        let name = rest.find(|letter: char| !letter.is_alphanumeric() && !"_-.$@".contains(letter)).unwrap_or(0);
        let key = (name > 0 && rest[name..].starts_with('=')).then(|| &rest[..name]);
        rest = &rest[key.map_or(0, |key| key.len() + 1)..];
        let is_quoted = rest.starts_with(['"', '\'']);
        let (value, length, is_unclosed) = match json_length(rest) {
            Some(length) => (rest[..length].into(), length, false),
            None => unquote(rest, is_quoted),
        };
        rest = &rest[length..];
        words.push(Word { start, end: line.len() - rest.len(), key, value, is_quoted, is_unclosed });
        rest = rest.trim_start();
    }
    words
}

fn json_length(text: &str) -> Option<usize> {
    if !text.starts_with(['[', '{']) {
        return None;
    }
    let mut values = Deserializer::from_str(text).into_iter::<Value>();
    values.next()?.ok()?;
    let length = values.byte_offset();
    text[length..].chars().next().is_none_or(char::is_whitespace).then_some(length)
}

/// The first word's value, its length, and whether a quote was left open.
fn unquote(text: &str, has_quotes: bool) -> (String, usize, bool) {
    let (mut value, mut quote) = (String::new(), None);
    let mut letters = text.char_indices().peekable();
    while let Some((at, letter)) = letters.next() {
        let is_escaped = |&(_, next): &(usize, char)| match quote {
            None => next.is_whitespace() || next == '"' || next == '\'',
            Some(quote) => quote == '"' && (next == '"' || next == '\\'),
        };
        match letter {
            '\\' => value.push(letters.next_if(is_escaped).map_or(letter, |(_, next)| next)),
            _ if quote == Some(letter) => quote = None,
            '"' | '\'' if quote.is_none() && has_quotes => quote = Some(letter),
            _ if quote.is_none() && letter.is_whitespace() => return (value, at, false),
            _ => value.push(letter),
        }
    }
    (value, text.len(), quote.is_some())
}
