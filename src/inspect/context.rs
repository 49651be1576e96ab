//! `/show-context`: the files in the model's context, its tokens by source, and its largest items.

use std::cmp::Reverse;

use serde::Deserialize;
use tsify::Tsify;

pub use super::coverage::{Excerpt, Origin};
use super::prompt::{Preface, sections};
use super::{coverage, estimated, shed_summary, shortened};
use crate::context::{Item, ItemKind, Purpose};
use crate::ledger::events::{RequestPurpose, SessionEvent};
use crate::report::{Line, Report, Tone, grouped};
use crate::shell::Disk;
use crate::tokens::{estimate, estimate_json};

const BAR_WIDTH: usize = 15;
const LARGEST: usize = 8;
const LABEL_WIDTH: usize = 48;

#[derive(Debug, Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ContextFacts {
    pub preface: Preface,
    /// Those of the branch since its last compaction.
    pub events: Vec<SessionEvent>,
    pub excerpts: Vec<Excerpt>,
    /// The skills that the prompt lists by name.
    pub skills: Vec<String>,
    /// The entries in which the user loaded a skill, each with its name.
    pub loaded_skills: Vec<(String, String)>,
    #[tsify(optional)]
    pub window: Option<f64>,
}

/// Something that takes room in a request.
struct Part {
    source: &'static str,
    label: String,
    tokens: usize,
}

pub fn report(context: &ContextFacts, items: &[Item], disk: &dyn Disk) -> Report {
    let ContextFacts { preface, events, excerpts, skills, loaded_skills, .. } = context;
    let mut report = Report::default();
    if items.is_empty() {
        report.say(Tone::Plain, "This branch has no conversation yet, so the model would get only what follows.");
        report.push(Line::default());
    }
    coverage::draw(&mut report, excerpts, skills, disk);

    let mut parts = preface_parts(preface);
    for item in items {
        add_parts(&mut parts, item, loaded_skills);
    }
    let mut sources: Vec<(&str, usize)> = Vec::new();
    for part in parts.iter().filter(|part| part.tokens > 0) {
        match sources.iter_mut().find(|(source, _)| *source == part.source) {
            Some((_, tokens)) => *tokens += part.tokens,
            None => sources.push((part.source, part.tokens)),
        }
    }
    sources.sort_by_key(|&(_, tokens)| Reverse(tokens));
    let total: usize = parts.iter().map(|part| part.tokens).sum();

    let of_window = context.window.filter(|window| *window > 0.0).map(|window| {
        format!(", {}% of the window of {}", (100.0 * total as f64 / window).round() as u64, grouped(window as u64))
    });
    report.heading(format!("Tokens by source: {}{}", estimated(total), of_window.unwrap_or_default()));
    for (source, tokens) in sources {
        let share = tokens as f64 / total as f64;
        let filled = (share * BAR_WIDTH as f64).ceil() as usize;
        report.push(
            Line::of(Tone::Plain, format!("{source:<19}{:>9} ", estimated(tokens)))
                .and(Tone::Muted, format!("{:>3}% ", (100.0 * share).round() as u32))
                .and(Tone::Accent, "█".repeat(filled)),
        );
    }
    if let Some(summary) = shed_summary(events) {
        report.say(Tone::Plain, summary);
    }
    let counted =
        last_count(events).map(|tokens| format!(" The provider counted {} at the last call.", grouped(tokens as u64)));
    report.say(Tone::Muted, format!("~ marks an estimate.{}", counted.unwrap_or_default()));

    report.heading("Largest items");
    parts.sort_by_key(|part| Reverse(part.tokens));
    for Part { source, label, tokens } in parts.iter().take(LARGEST) {
        report.push(
            Line::of(Tone::Plain, format!("{:>9}  ", estimated(*tokens)))
                .and(Tone::Muted, format!("{source:<19}"))
                .and(Tone::Plain, label),
        );
    }
    report
}

impl Part {
    fn new(source: &'static str, label: &str, tokens: usize) -> Self {
        Self { source, label: shortened(label.trim(), LABEL_WIDTH), tokens }
    }
}

fn preface_parts(Preface { prompt, tools, .. }: &Preface) -> Vec<Part> {
    let sections = sections(prompt).into_iter().map(|(name, text)| {
        let source = match name {
            "project_context" => "Context files",
            "skills" => "Skills",
            _ => "System prompt",
        };
        Part::new(source, name, estimate(text))
    });
    sections.chain(tools.iter().map(|tool| Part::new("Tool schemas", &tool.name, estimate_json(&tool.json)))).collect()
}

fn add_parts(parts: &mut Vec<Part>, item: &Item, loaded_skills: &[(String, String)]) {
    let skill = loaded_skills.iter().find(|(entry, _)| *entry == item.entry);
    let part = match (item.kind, skill) {
        (_, Some((_, name))) => Part::new("Skills", name, item.tokens),
        (ItemKind::User | ItemKind::Shell, _) => Part::new("Your messages", item.text(), item.tokens),
        (ItemKind::Text, _) => Part::new("Replies", item.text(), item.tokens),
        (ItemKind::Reasoning, _) => Part::new("Thinking", &format!("before answer {}", item.step), item.tokens),
        (ItemKind::Note, _) => Part::new("Extensions' notes", &item.name, item.tokens),
        (ItemKind::Summary, _) => Part::new("Summaries", "", item.tokens),
        (ItemKind::Call, _) => {
            let label = format!("{} {}", item.name, item.label);
            parts.push(Part::new("Tool calls", &label, item.tokens - item.result_tokens));
            let source = match item.access {
                _ if item.is_stub => "Stubs of sheds",
                Purpose::Read => "File reads",
                _ => "Other tool results",
            };
            Part::new(source, &label, item.result_tokens)
        }
    };
    parts.push(part);
}

/// What the provider counted at the last call, unless the context has been cut since.
fn last_count(events: &[SessionEvent]) -> Option<f64> {
    use SessionEvent::*;
    for event in events.iter().rev() {
        match event {
            Request(call) if call.purpose != RequestPurpose::Separate && call.usage.whole_input() > 0.0 => {
                return Some(call.usage.whole_input());
            }
            Shed { .. } | HandOff(_) | ContextEdited => break,
            _ => {}
        }
    }
    None
}
