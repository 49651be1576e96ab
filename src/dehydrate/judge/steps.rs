//! Finds the steps of a CI job that failed.

use crate::dehydrate::read::{Cue, Line, Log, Role};

/// A verdict quotes a long command only in part.
const QUOTED_BYTES: usize = 24;

/// Indexes of lines.
pub struct Step {
    pub start: usize,
    /// The line that declares the failure.
    pub end: usize,
}

pub fn failed_steps(log: &Log, failed: bool) -> Vec<Step> {
    let ends = (0..log.lines.len()).filter(|&index| log.lines[index].role == Role::StepFailed);
    let mut steps: Vec<Step> = ends.map(|end| Step { start: start_of(log, end), end }).collect();
    // A job that was killed, or whose log was cut off, has no verdict.
    if steps.is_empty() && failed && log.lines.iter().any(|line| line.cues.has(Cue::Marker)) {
        let passed = log.lines.iter().rposition(|line| line.role == Role::StepPassed);
        steps.push(Step { start: passed.unwrap_or(0), end: log.lines.len() - 1 });
    }
    steps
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

/// The failed step that holds a line.
pub fn step_at(steps: &[Step], index: usize) -> Option<&Step> {
    steps.get(steps.partition_point(|step| step.end < index)).filter(|step| step.start <= index)
}
