//! Tells a log from data. In doubt about a call that succeeded, it is data.

use super::Judgement;
use crate::dehydrate::Call;
use crate::dehydrate::read::{Cue, Log, Role};

/// Totals count as a run's last word when they stand among this many last lines.
const CLOSING_LINES: usize = 16;
/// A run that closes with totals may say this many things that ToolFlow does not know, or a third of its lines.
const UNKNOWN_BEFORE_TOTALS: usize = 30;
/// Without totals, this many unknown lines can still all be quoted.
const UNKNOWN_WITHOUT_TOTALS: usize = 12;

pub fn is_log(log: &Log, judgement: &Judgement, call: &Call) -> bool {
    if (call.is_shell && call.failed) || log.lines.iter().any(|line| line.role == Role::StepFailed) {
        return true;
    }
    let mut known: Vec<bool> = log
        .lines
        .iter()
        .map(|line| {
            !matches!(
                line.role,
                Role::Plain | Role::Hint | Role::Diff | Role::Diagnostic | Role::Source | Role::Heading
            )
        })
        .collect();
    let mut has_report = false;
    for finding in &judgement.findings {
        let is_report = finding.is_failure(log) && finding.location.is_some() && finding.is_explained();
        has_report |= is_report;
        if is_report || (finding.kind == Role::Warning && finding.location.is_some()) {
            let reach = if finding.kind == Role::Heading { 60 } else { 10 };
            known[finding.lines.clone()].iter_mut().take(reach).for_each(|known| *known = true);
        }
    }
    let said = log.lines.iter().filter(|line| line.role != Role::Blank);
    let (total, unknown) = (said.clone().count(), known.iter().filter(|known| !**known).count());
    let mut totals = said.rev().take(CLOSING_LINES).filter(|line| line.role == Role::Totals).peekable();
    if totals.peek().is_some() {
        let counts_failures = totals.any(|line| line.cues.has(Cue::FailedCount));
        return (counts_failures && has_report)
            || unknown * 3 <= total
            || (unknown <= UNKNOWN_BEFORE_TOTALS && unknown * 3 <= total * 2);
    }
    // Where Pi would cut the output anyway, passing it on could lose the failure.
    (has_report && (call.truncated || call.failed || unknown * 2 <= total))
        || (unknown <= UNKNOWN_WITHOUT_TOTALS.max(total / 50) && unknown * 4 <= total && total > 0)
}
