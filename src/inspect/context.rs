//! `/show-context`: the files in the model's context, its tokens by source, and its largest items.

use serde::Deserialize;
use tsify::Tsify;

pub use super::coverage::{Excerpt, Origin};
use super::prompt::{Preface, sections};
use super::{coverage, estimated, largest_first, shortened};
use crate::report::{Line, Report, Tone, grouped};
use crate::shell::Disk;
use crate::tokens::{estimate, estimate_json};

const BAR_WIDTH: usize = 15;
const LARGEST: usize = 8;
/// Pi's own guess, since providers price images differently.
const IMAGE_TOKENS: usize = 1200;

#[derive(Debug, Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ContextFacts {
    pub preface: Preface,
    pub items: Vec<ShownItem>,
    pub excerpts: Vec<Excerpt>,
    /// The skills that the prompt lists by name.
    pub skills: Vec<String>,
    /// What the provider counted at the last call, unless the context has been cut since.
    #[tsify(optional)]
    pub counted: Option<f64>,
    #[tsify(optional)]
    pub window: Option<f64>,
}

/// A message, or a part of one.
#[derive(Debug, Deserialize, Tsify)]
pub struct ShownItem {
    pub source: ItemSource,
    /// Empty when the start of the text will do.
    pub label: String,
    pub text: String,
    pub images: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum ItemSource {
    Prompt,
    ContextFiles,
    Skills,
    Schemas,
    User,
    Reply,
    Thinking,
    Call,
    Read,
    Result,
    Summary,
    Extension,
}

/// In the order of `ItemSource`.
const SOURCES: [&str; 12] = [
    "System prompt", "Context files", "Skills", "Tool schemas", "Your messages", "Replies", "Thinking", "Tool calls",
    "File reads", "Other tool results", "Summaries", "Extensions' notes",
];

pub fn report(context: &ContextFacts, disk: &dyn Disk) -> Report {
    let ContextFacts { preface, items, excerpts, skills, .. } = context;
    let mut report = Report::default();
    if items.is_empty() {
        report.say(Tone::Plain, "This branch has no conversation yet, so the model would get only what follows.");
        report.push(Line::default());
    }
    coverage::draw(&mut report, excerpts, skills, disk);

    // Each with its source, what it is, its name and its tokens.
    let mut parts = Vec::new();
    for (name, text) in sections(&preface.prompt) {
        let source = match name {
            "project_context" => ItemSource::ContextFiles,
            "skills" => ItemSource::Skills,
            _ => ItemSource::Prompt,
        };
        parts.push((source, name, estimate(text)));
    }
    parts.extend(preface.tools.iter().map(|tool| (ItemSource::Schemas, tool.name.as_str(), estimate_json(&tool.json))));
    for ShownItem { source, label, text, images } in items {
        parts.push((
            *source,
            if label.is_empty() { text.trim() } else { label },
            estimate(text) + images * IMAGE_TOKENS,
        ));
    }
    let mut by_source = [0; SOURCES.len()];
    for (source, _, tokens) in &parts {
        by_source[*source as usize] += tokens;
    }
    let total: usize = by_source.iter().sum();

    let of_window = context.window.filter(|window| *window > 0.0).map(|window| {
        format!(", {}% of the window of {}", (100.0 * total as f64 / window).round() as u64, grouped(window as u64))
    });
    report.heading(format!("Tokens by source: {}{}", estimated(total), of_window.unwrap_or_default()));
    for at in largest_first(by_source.into_iter()).into_iter().filter(|&at| by_source[at] > 0) {
        let share = by_source[at] as f64 / total as f64;
        let filled = (share * BAR_WIDTH as f64).ceil() as usize;
        report.push(
            Line::of(Tone::Plain, format!("{:<19}{:>9} ", SOURCES[at], estimated(by_source[at])))
                .and(Tone::Muted, format!("{:>3}% ", (100.0 * share).round() as u32))
                .and(Tone::Accent, "█".repeat(filled)),
        );
    }
    let counted =
        context.counted.map(|tokens| format!(" The provider counted {} at the last call.", grouped(tokens as u64)));
    report.say(Tone::Muted, format!("~ marks an estimate.{}", counted.unwrap_or_default()));

    report.heading("Largest items");
    for at in largest_first(parts.iter().map(|part| part.2)).into_iter().take(LARGEST) {
        let (source, label, tokens) = parts[at];
        report.push(
            Line::of(Tone::Plain, format!("{:>9}  ", estimated(tokens)))
                .and(Tone::Muted, format!("{:<19}", SOURCES[source as usize]))
                .and(Tone::Plain, shortened(label, 48)),
        );
    }
    report
}
