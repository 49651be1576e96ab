//! `/show-sysprompt`: the system prompt by section and the declared tools, each with its tokens.

use std::cmp::Reverse;

use serde::Deserialize;
use tsify::Tsify;

use super::{UNFOLDED_ROWS, estimated};
use crate::report::{Line, Report, Tone, counted};
use crate::tokens::{estimate, estimate_json};

/// What stands before the conversation in a request.
#[derive(Debug, Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Preface {
    pub prompt: String,
    pub tools: Vec<Declaration>,
    /// Whether this is what the last request held, and not what Pi has ready for the first.
    pub was_sent: bool,
    /// The tools that the next request would declare.
    pub next_tools: Vec<String>,
}

#[derive(Debug, Deserialize, Tsify)]
pub struct Declaration {
    pub name: String,
    /// Its name, description and parameters.
    pub json: String,
}

/// Pi wraps each section but the first in a tag of its name. Another extension can add bare text anywhere.
pub fn sections(prompt: &str) -> Vec<(&str, &str)> {
    let mut sections = Vec::new();
    let (mut bare_from, mut at) = (0, 0);
    let mut push = |name, text: &'_ str, from: usize| {
        let name = if name == "other text" && from == 0 { "preamble" } else { name };
        if !text.trim().is_empty() {
            sections.push((name, prompt[from..from + text.len()].trim_matches('\n')));
        }
    };
    // A tag that was never closed is not looked for again.
    let mut unclosed = Vec::new();
    while let Some(line) = prompt[at..].split_inclusive('\n').next() {
        let is_name = |name: &&str| name.bytes().all(|it| it.is_ascii_lowercase() || b"0123456789_-".contains(&it));
        let name = line.strip_prefix('<').and_then(|rest| rest.strip_suffix(">\n")).filter(is_name);
        let mut length = line.len();
        if let Some(name) = name.filter(|name| !unclosed.contains(name) && unclosed.len() < 100) {
            let closing = format!("\n</{name}>");
            match prompt[at..].find(&closing) {
                Some(end) => {
                    length = end + closing.len();
                    push("other text", &prompt[bare_from..at], bare_from);
                    push(name, &prompt[at..at + length], at);
                    bare_from = at + length;
                }
                None => unclosed.push(name),
            }
        }
        at += length;
    }
    push("other text", &prompt[bare_from..], bare_from);
    sections
}

pub fn report(Preface { prompt, tools, was_sent, next_tools }: &Preface) -> Report {
    let sections = sections(prompt);
    let section_tokens: Vec<_> = sections.iter().map(|(_, text)| estimate(text)).collect();
    let tool_tokens: Vec<_> = tools.iter().map(|tool| estimate_json(&tool.json)).collect();
    let row = |tokens: usize, name: &str| {
        Line::of(Tone::Muted, format!("{:>9}  ", estimated(tokens))).and(Tone::Accent, name)
    };

    let mut report = Report::sentence(match was_sent {
        true => "As in the last request. Tokens are estimates.",
        false => "Nothing has been sent on this branch yet. Extensions can still change this.",
    });
    report.heading(format!("System prompt: {} tokens", estimated(section_tokens.iter().sum())));
    for ((name, text), &tokens) in sections.iter().zip(&section_tokens) {
        report.push(row(tokens, name));
        for (number, line) in text.lines().enumerate() {
            report.push(Line::of(Tone::Plain, line).folded_if(number >= UNFOLDED_ROWS));
        }
    }

    report.heading(format!(
        "{}: {} tokens",
        counted(tools.len(), "declared tool"),
        estimated(tool_tokens.iter().sum())
    ));
    let mut order: Vec<usize> = (0..tools.len()).collect();
    order.sort_by_key(|&at| Reverse(tool_tokens[at]));
    for (rank, &at) in order.iter().enumerate() {
        report.push(row(tool_tokens[at], &tools[at].name).folded_if(rank >= UNFOLDED_ROWS));
    }
    if !tools.is_empty() {
        report.heading("Their schemas");
    }
    for &at in &order {
        report.push(Line::of(Tone::Accent, &tools[at].name).folded_if(true));
        report.push(Line::of(Tone::Plain, &tools[at].json).folded_if(true));
    }

    let declared: Vec<_> = tools.iter().map(|tool| tool.name.clone()).collect();
    for (verb, these, those) in [("adds", next_tools, &declared), ("drops", &declared, next_tools)] {
        let names: Vec<_> = these.iter().filter(|name| !those.contains(name)).map(String::as_str).collect();
        if !names.is_empty() {
            report.say(Tone::Warning, format!("The next request {verb} {}.", super::shortened(&names.join(", "), 300)));
        }
    }
    report
}
