//! Finds the steps of a CI job that failed. Any other log is one step.

use crate::dehydrate::read::{Line, Log, Role};

/// A verdict quotes a long command only in part.
const QUOTED_BYTES: usize = 24;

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
    let is_verdict = |line: &Line| matches!(line.role, Role::StepFailed | Role::StepPassed);
    let earliest = log.lines[..end].iter().rposition(is_verdict).map_or(0, |index| index + 1);
    let is_start = |line: &Line| {
        let is_quoted = |command: &str| verdict.contains(&command[..command.floor_char_boundary(QUOTED_BYTES)]);
        line.role == Role::StepStart && log.text(line).strip_prefix("$ ").is_none_or(is_quoted)
    };
    earliest + log.lines[earliest..end].iter().rposition(is_start).unwrap_or(0)
}

/// A CI job runs many tools, on a machine that the model cannot ask again, so its digest gives more context.
pub fn is_ci_job(log: &Log, steps: &[Step]) -> bool {
    steps[0].end < log.lines.len()
}
