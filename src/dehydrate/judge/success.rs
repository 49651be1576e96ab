//! What is worth quoting from a run that passed: its totals, its distinct warnings, and what it said only once.

use super::shape::MOST_UNKNOWN;
use super::worth::{ESSENTIAL, Worth};
use super::{Finding, Group};
use crate::dehydrate::read::{Cue, Role};

const NOTABLE: f32 = 0.8;
const MOST_WARNINGS: usize = 8;
/// Each further warning is worth this share of the one before.
const NEXT_WARNING: f32 = 0.7;
/// How many lines after the totals are taken as remarks on them.
const REMARKS: usize = 2;
const PRINTED_LINES: usize = 8;

pub fn appraise(worth: &mut Worth, findings: &[Finding], groups: &[Group]) {
    let lines = &worth.log.lines;
    let is_warning = |group: &&Group| {
        matches!(
            findings[group.members[0]].kind,
            Role::Warning | Role::Diagnostic | Role::Error | Role::Logged | Role::Trace
        )
    };
    let mut warnings: Vec<_> = groups.iter().filter(is_warning).collect();
    // Logged errors come first. Then, what is said once matters more than what is said of every file.
    warnings.sort_by_key(|group| (findings[group.members[0]].kind == Role::Warning, group.members.len()));
    for (rank, group) in warnings.into_iter().enumerate().take(MOST_WARNINGS) {
        let (finding, level) = (&findings[group.members[0]], NOTABLE * NEXT_WARNING.powi(rank as i32));
        worth.raise(finding.message.unwrap_or(finding.head()), level);
        worth.raise_enclosing(finding.head(), level);
        if let Some(place) = finding.location.filter(|&line| line <= finding.head() + 2) {
            worth.raise(place, level);
        }
    }

    let is_unknown = |&index: &usize| matches!(lines[index].role, Role::Plain | Role::Hint);
    if let Some(totals) = worth.raise_totals(0..lines.len(), 1.0) {
        (totals..lines.len()).filter(is_unknown).take(REMARKS).for_each(|index| worth.raise(index, NOTABLE));
    } else {
        worth.raise_last_lines(2, NOTABLE);
        // With no totals to say what the run was, whatever is not plainly routine may be its result.
        let unknown: Vec<usize> = (0..lines.len()).filter(is_unknown).collect();
        let is_few = unknown.len() <= MOST_UNKNOWN;
        for index in unknown {
            worth.raise(index, if is_few { ESSENTIAL } else { NOTABLE / worth.copies[index] as f32 });
        }
    }
}

/// Debugging prints are worth a look whether the tests passed or not.
pub fn appraise_prints(worth: &mut Worth) {
    let lines = &worth.log.lines;
    let announcements = (0..lines.len()).filter(|&index| lines[index].cues.has(Cue::Printed));
    for (rank, index) in announcements.enumerate().take(MOST_WARNINGS) {
        let printed = (index + 1..lines.len()).take_while(|&index| lines[index].role != Role::Blank);
        printed.take(PRINTED_LINES).for_each(|index| worth.raise(index, NOTABLE * NEXT_WARNING.powi(rank as i32 / 2)));
    }
}
