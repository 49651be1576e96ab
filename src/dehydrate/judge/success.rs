//! What is worth quoting from a run that passed: its totals, its distinct warnings, and what it said only once.

use super::content::{MOST_UNKNOWN, counts_tests};
use super::worth::{ESSENTIAL, Worth};
use super::{Finding, Group};
use crate::dehydrate::read::{Cue, Role};

const NOTABLE: f32 = 0.8;
const ASIDE: f32 = 0.25;
/// In bytes. A longer line is an echoed command or a list of files.
const LONGEST_ASIDE: usize = 240;
const MOST_WARNINGS: usize = 8;
/// Each further warning is worth this share of the one before.
const NEXT_WARNING: f32 = 0.7;
const PRINTED_LINES: usize = 8;

pub fn appraise_warnings(worth: &mut Worth, findings: &[Finding], groups: &[Group]) {
    let is_warning = |group: &&Group| {
        matches!(
            findings[group.members[0]].kind,
            Role::Warning | Role::Diagnostic | Role::Error | Role::Logged | Role::Trace
        )
    };
    let mut warnings: Vec<_> = groups.iter().filter(is_warning).collect();
    // Logged errors come first, and libraries' warnings last. What is said once matters more than what is said of every file.
    warnings.sort_by_key(|group| {
        let first = &findings[group.members[0]];
        (first.kind == Role::Warning, worth.log.lines[first.head()].cues.has(Cue::Library), group.members.len())
    });
    for (rank, group) in warnings.into_iter().enumerate().take(MOST_WARNINGS) {
        let (finding, level) = (&findings[group.members[0]], NOTABLE * NEXT_WARNING.powi(rank as i32));
        worth.raise(finding.message.unwrap_or(finding.head()), level);
        worth.raise_enclosing(finding.head(), level);
        if let Some(place) = finding.location.filter(|&line| line <= finding.head() + 2) {
            worth.raise(place, level);
        }
    }
}

pub fn appraise_results(worth: &mut Worth) {
    let lines = &worth.log.lines;
    // What follows the totals, or stands in a log that has none, may be the very result that was wanted.
    let totals = worth.raise_totals(0..lines.len(), 1.0);
    let is_unknown = |&index: &usize| matches!(lines[index].role, Role::Plain | Role::Mention);
    let (before, after): (Vec<_>, Vec<_>) =
        (0..lines.len()).filter(is_unknown).partition(|&index| Some(index) < totals);
    let is_test_run = lines.iter().any(|line| line.role == Role::Pass)
        || totals.is_some_and(|at| counts_tests(worth.log.text(&lines[at])));
    for &index in after.iter().chain(before.iter().filter(|_| !is_test_run)) {
        let is_result = Some(index) > totals && after.len() <= MOST_UNKNOWN;
        if is_result || lines[index].text.len() <= LONGEST_ASIDE {
            worth.raise(index, if is_result { ESSENTIAL } else { ASIDE / worth.copies[index] as f32 });
        }
    }
    if totals.is_none() {
        worth.raise_last_lines(2, NOTABLE);
        // The last step that went well says how far the work went.
        if let Some(last) = lines.iter().rposition(|line| line.role == Role::Pass) {
            worth.raise(last, NOTABLE);
        }
    }
}

/// Debugging prints are worth a look whether the tests passed or not.
pub fn appraise_prints(worth: &mut Worth) {
    let lines = &worth.log.lines;
    let announcements = (0..lines.len()).filter(|&index| lines[index].cues.has(Cue::ConsoleLog));
    for (rank, index) in announcements.enumerate().take(MOST_WARNINGS) {
        let printed = (index + 1..lines.len()).take_while(|&index| lines[index].role != Role::Blank);
        printed.take(PRINTED_LINES).for_each(|index| worth.raise(index, NOTABLE * NEXT_WARNING.powi(rank as i32 / 2)));
    }
}
