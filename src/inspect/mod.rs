//! Where the context goes: the reports of `/show-sysprompt`, `/show-context`, `/llm-stats` and `/toolflow stats`.

pub mod calls;
pub mod context;
mod coverage;
pub mod prompt;
pub mod stats;

use crate::ledger::events::SessionEvent;
use crate::report::{counted, grouped};

/// Rows past this many are folded.
const UNFOLDED_ROWS: usize = 30;

fn estimated(tokens: usize) -> String {
    format!("~{}", grouped(tokens as u64))
}

/// What shedding took out during these events, and what the model then read back.
fn shed_summary(events: &[SessionEvent]) -> Option<String> {
    let (mut sheds, mut shed_tokens, mut reads, mut read_tokens) = (0, 0.0, 0, 0.0);
    for event in events {
        match event {
            SessionEvent::Shed { saved, .. } => (sheds, shed_tokens) = (sheds + 1, shed_tokens + saved),
            SessionEvent::ReadBack(tokens) if sheds > 0 => (reads, read_tokens) = (reads + 1, read_tokens + tokens),
            _ => {}
        }
    }
    let read_back = match reads {
        0 => "The model has read nothing back".into(),
        _ => format!("The model has read {} back, in {}", estimated(read_tokens as usize), counted(reads, "tool call")),
    };
    (sheds > 0).then(|| {
        format!("{} took {} tokens out. {read_back}.", counted(sheds, "shed"), estimated(shed_tokens as usize))
    })
}

/// One line of at most `width` characters.
fn shortened(text: &str, width: usize) -> String {
    let mut line: String = text.chars().map(|it| if it.is_whitespace() { ' ' } else { it }).take(width + 1).collect();
    if line.chars().count() > width {
        line = line.chars().take(width - 1).chain(['…']).collect();
    }
    line
}
