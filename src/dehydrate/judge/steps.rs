//! Finds the steps of a CI job that failed. Any other log is one step.

use crate::dehydrate::read::{Log, Role};

/// Indexes of lines.
pub struct Step {
    pub start: usize,
    /// The line that declares the failure, or one past the log's last.
    pub end: usize,
}

pub fn failed_steps(log: &Log) -> Vec<Step> {
    let ends = (0..log.lines.len()).filter(|&index| log.lines[index].role == Role::StepFailed);
    let steps: Vec<_> = ends.map(|end| Step { start: start_of(log, end), end }).collect();
    if steps.is_empty() { vec![Step { start: 0, end: log.lines.len() }] } else { steps }
}

/// Programs echo commands behind `$` too, so the start is the one that the CI system wrote or that its verdict quotes.
fn start_of(log: &Log, end: usize) -> usize {
    let verdict = log.text(&log.lines[end]);
    for (index, line) in log.lines[..end].iter().enumerate().rev() {
        let text = log.text(line);
        match line.role {
            Role::StepFailed | Role::StepPassed => return index + 1,
            Role::StepStart if text.strip_prefix("$ ").is_none_or(|command| verdict.contains(command)) => return index,
            _ => {}
        }
    }
    0
}
