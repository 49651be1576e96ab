//! Variables: `${...}` in its common forms, and assignments.

use crate::shell::machine::{Machine, Status, UNKNOWN, is_known};
use crate::shell::pattern::Wildcard;
use crate::shell::scan::end_of_piece;

/// Trimming and replacing try every cut of the value, so longer ones are unknown.
const MAX_EDITED_BYTES: usize = 256;
const OPERATORS: [&str; 14] = [":-", ":=", ":+", ":?", "-", "=", "+", "?", "##", "#", "%%", "%", "//", "/"];

pub fn name_length(text: &str) -> usize {
    text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count()
}

impl Machine<'_> {
    /// The values of what stands between `${` and `}`.
    pub(super) fn parameter(&mut self, inside: &str) -> Vec<String> {
        let (name, mut rest) = inside.split_at(inside.ceil_char_boundary(name_length(inside).max(1)));
        let arguments = self.scope.arguments.get(1..).unwrap_or_default();
        let mut values: Vec<String> = match (name, name.parse::<usize>()) {
            (_, Ok(index)) => self.scope.arguments.get(index).cloned().into_iter().collect(),
            ("@", _) => arguments.to_vec(),
            ("*", _) => vec![arguments.join(" ")],
            ("#", _) if rest.is_empty() && is_known(&arguments.concat()) => vec![arguments.len().to_string()],
            _ if name_length(name) == 0 => vec![UNKNOWN.into()],
            _ => {
                let (index, after) =
                    rest.strip_prefix('[').and_then(|rest| rest.split_once(']')).unwrap_or(("0", rest));
                rest = after;
                let all = self.variable(name);
                match (index, index.parse::<usize>()) {
                    ("@", _) => all.to_vec(),
                    ("*", _) => vec![all.join(" ")],
                    (_, Ok(index)) if all.iter().take(index).all(|value| is_known(value)) => {
                        all.get(index).cloned().into_iter().collect()
                    }
                    _ => vec![self.inner_text(index) + UNKNOWN],
                }
            }
        };
        if rest.is_empty() {
            return values;
        }
        let operator = OPERATORS.iter().find(|operator| rest.starts_with(**operator));
        let Some(&operator) = operator.filter(|_| values.iter().all(|value| is_known(value))) else {
            // The operand may hold a substitution.
            self.inner_text(rest);
            return vec![UNKNOWN.into()];
        };
        let operand = &rest[operator.len()..];
        let is_unset = values.is_empty() || operator.starts_with(':') && values.concat().is_empty();
        match (operator.trim_start_matches(':'), is_unset) {
            ("-", true) | ("+", false) => values = vec![self.inner_text(operand)],
            ("=", true) => {
                values = vec![self.inner_text(operand)];
                self.set(name, &values[0]);
            }
            ("?", true) => values = vec![UNKNOWN.into()],
            ("-" | "=" | "?" | "+", _) => {}
            _ => {
                let replaces = operator.starts_with('/');
                let (pattern, new) = operand.split_once('/').filter(|_| replaces).unwrap_or((operand, ""));
                let (pattern, new) = (self.inner(pattern, Self::expand_pattern), self.inner_text(new));
                let is_plain = is_known(&pattern) && !(replaces && pattern.starts_with(['#', '%']));
                let wildcard = Wildcard::new(&pattern);
                for value in &mut values {
                    // Each letter may become the whole of the new text.
                    let per_letter = if replaces { value.len().saturating_mul(8).saturating_add(new.len()) } else { 8 };
                    let cost = value.len().saturating_mul(per_letter);
                    let is_easy = is_plain && value.len() <= MAX_EDITED_BYTES && self.spend(0, cost);
                    *value = if is_easy { edited(value, operator, &wildcard, &new) } else { UNKNOWN.into() };
                }
            }
        }
        values
    }

    fn inner_text(&mut self, word: &str) -> String {
        self.inner(word, Self::expand_text)
    }

    fn inner(&mut self, word: &str, expand: fn(&mut Self, &str) -> String) -> String {
        let mut text = UNKNOWN.into();
        self.nested(|machine| {
            text = expand(machine, word);
            Status::Success
        });
        text
    }

    pub(super) fn assign(&mut self, word: &str) -> Status {
        let (name, rest) = word.split_at(name_length(word));
        let Some((operator, value)) = rest.split_once('=') else { return Status::Success };
        let mut values = if operator == "+" { self.variable(name).to_vec() } else { Vec::new() };
        self.spend(0, values.iter().map(|value| value.len() + 16).sum());
        match value.strip_prefix('(').and_then(|list| list.strip_suffix(')')) {
            Some(list) => values.extend(split_words(list).into_iter().flat_map(|word| self.expand(word))),
            None => values = vec![values.concat() + &self.expand_text(value)],
        }
        if operator.starts_with('[') || value.starts_with("([") {
            values = vec![UNKNOWN.into()];
        }
        if name == "GLOBIGNORE" {
            self.opaque();
        }
        self.scope.variables.insert(name.into(), values.into());
        if value.contains("$(") || value.contains('`') { Status::Likely } else { Status::Success }
    }

    /// `export`, `local` and their like, whose arguments are assignments.
    pub(super) fn declare<'w>(&mut self, builtin: &str, words: impl Iterator<Item = &'w str>) -> Status {
        for word in words {
            if word.starts_with('-') {
                // References, globals, and case that changes by itself are not followed.
                self.analysis.opaque |= word.contains(['n', 'l', 'u', 'g']);
            } else if name_length(word) > 0 {
                let name = &word[..name_length(word)];
                if !matches!(builtin, "export" | "readonly") {
                    self.scope.shadowed.push((name.into(), self.variable(name)));
                }
                self.assign(word);
            } else {
                for field in self.expand(word) {
                    match field.split_once('=').filter(|(name, _)| is_known(name)) {
                        Some((name, value)) => self.set(name, value),
                        None => self.scope.has_unseen_variables = true,
                    }
                }
            }
        }
        Status::Success
    }
}

fn split_words(list: &str) -> Vec<&str> {
    let (mut words, mut start, mut at) = (Vec::new(), 0, 0);
    while at < list.len() {
        if list.as_bytes()[at].is_ascii_whitespace() {
            words.push(&list[start..at]);
            start = at + 1;
        }
        at = end_of_piece(list, at).unwrap_or(list.len());
    }
    words.push(&list[start..]);
    words.retain(|word| !word.is_empty());
    words
}

fn edited(value: &str, operator: &str, pattern: &Wildcard, new: &str) -> String {
    let cuts = || (0..=value.len()).filter(|at| value.is_char_boundary(*at));
    let (is_prefix, is_suffix) =
        (|at: &usize| pattern.matches(&value[..*at]), |at: &usize| pattern.matches(&value[*at..]));
    match operator {
        "#" => value[cuts().find(is_prefix).unwrap_or(0)..].into(),
        "##" => value[cuts().rfind(is_prefix).unwrap_or(0)..].into(),
        "%" => value[..cuts().rfind(is_suffix).unwrap_or(value.len())].into(),
        "%%" => value[..cuts().find(is_suffix).unwrap_or(value.len())].into(),
        _ => {
            let longest = |start: usize| cuts().rfind(|end| *end > start && pattern.matches(&value[start..*end]));
            match cuts().find_map(|start| Some((start, longest(start)?))) {
                Some((start, end)) if operator == "/" => [&value[..start], new, &value[end..]].concat(),
                Some((start, end)) => [&value[..start], new, &edited(&value[end..], operator, pattern, new)].concat(),
                None => value.into(),
            }
        }
    }
}
