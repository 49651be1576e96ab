//! What is worth quoting from a failed run for where it stands, whatever its words.

use std::cmp::Reverse;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::steps::{Step, is_ci_job};
use super::worth::Worth;
use super::{Finding, Group};
use crate::dehydrate::read::{Cue, Log, Role};

/// A line with this many copies is a part of the background.
const MONOTONOUS: u32 = 4;
/// How many kinds of complaint are shown, and how many of each.
const COMPLAINTS: usize = 3;
/// Up to this many templates of line can all be shown.
const FEW_SHAPES: f32 = 16.0;
/// How far below a complaint its place may stand.
const PLACE_LINES: usize = 5;
/// Totals without a failure count only this near a step's end; further up they are an earlier command's.
const CLOSING_LINES: usize = 24;

/// What each failed step said last, and its totals.
pub fn appraise_endings(worth: &mut Worth, findings: &[Finding], steps: &[Step], interrupted: bool) {
    let (lines, w) = (&worth.log.lines, worth.weights);
    for (rank, step) in steps.iter().enumerate() {
        let level = w.later_step.powi(rank as i32);
        let [from, to] = [step.start, step.end].map(|at| findings.partition_point(|finding| finding.head() < at));
        let is_explained = findings[from..to].iter().any(|f| f.kind.reports_failure() && f.location.is_some());
        let ending = level * if is_explained { w.ending_explained } else { w.ending };
        worth.fade((step.start..step.end).rev(), ending, w.ending_reach);
        // What a build tool says of a failed program comes after that program's own last words.
        if let Some(first) = (step.start..step.end).find(|&index| lines[index].role == Role::ExitNotice) {
            worth.fade((step.start..=first).rev(), ending * w.before_aftermath, w.ending_reach);
        }

        let counts_failures =
            |&index: &usize| lines[index].role == Role::Totals && lines[index].cues.has(Cue::FailedCount);
        let closing = (step.start..step.end).find(counts_failures).unwrap_or(step.end);
        worth.raise_totals(closing.saturating_sub(CLOSING_LINES).max(step.start)..step.end, level * w.totals);
        if step.end < lines.len() {
            worth.raise(step.end, level * w.verdict);
            if lines[step.start].role == Role::StepStart {
                worth.raise(step.start, level * w.command);
            }
        }
    }
    if interrupted {
        // The last lines show what hung.
        worth.raise_last_lines(3, 1.0);
    } else if !is_ci_job(worth.log, steps) {
        worth.raise_last_lines(1, w.last_line);
    }
}

/// A failed run that complains in no known words still has its most frequent complaints shown.
pub fn appraise_complaints(worth: &mut Worth, findings: &[Finding], groups: &[Group]) {
    let mut complaints: Vec<_> =
        groups.iter().filter(|group| findings[group.members[0]].kind == Role::Mention).collect();
    complaints.sort_by_key(|group| Reverse(group.members.len()));
    for group in complaints.into_iter().take(COMPLAINTS) {
        group
            .members
            .iter()
            .take(COMPLAINTS)
            .for_each(|&member| worth.raise(findings[member].head(), worth.weights.oddity));
    }
}

/// Where no failure has a place, the tool's words may be unknown. The first line of each template then tells the log
/// in brief, with the place that it goes on to name. The more templates there are, the less each is worth.
pub fn appraise_novelties(worth: &mut Worth) {
    let lines = &worth.log.lines;
    let mut firsts = FxHashMap::<u64, usize>::default();
    let is_new = |&index: &usize| {
        let line = &lines[index];
        matches!(line.role, Role::Plain | Role::Mention)
            && !line.cues.has(Cue::Library)
            && *firsts.entry(line.template).or_insert(index) == index
    };
    let novelties: Vec<usize> = (0..lines.len()).filter(is_new).collect();
    let level = worth.weights.novelty * (FEW_SHAPES / novelties.len() as f32).min(1.0);
    for index in novelties {
        worth.fade(index..index + 1, level, 1.0);
        if let Some(place) = (index..lines.len()).take(PLACE_LINES).find(|&index| lines[index].has_user_location()) {
            worth.fade(place..place + 1, level, 1.0);
        }
    }
}

/// A line that breaks into a monotonous stretch is news, in whatever language and whatever its words.
pub fn appraise_oddities(worth: &mut Worth, steps: &[Step], is_explained: bool) {
    let (lines, copies, w) = (&worth.log.lines, worth.copies, worth.weights);
    let is_monotonous =
        |range: Range<usize>| copies.get(range).is_some_and(|near| near.iter().any(|&n| n >= MONOTONOUS));
    let is_odd = |&index: &usize| {
        let is_rare = copies[index] == 1
            && matches!(lines[index].role, Role::Plain | Role::Mention | Role::Progress | Role::Warning);
        is_rare && is_monotonous(index.saturating_sub(2)..index) && is_monotonous(index + 1..index + 3)
    };
    let oddities: Vec<usize> = (steps[0].start..steps[0].end).filter(is_odd).collect();
    let level = if is_explained { w.oddity_explained } else { w.oddity } / (oddities.len() as f32).sqrt();
    oddities.into_iter().for_each(|index| worth.raise(index, level));
}

/// Lines that differ from the like lines around them in a word that those all share: one 503 in a column of 200s.
pub fn appraise_outliers(worth: &mut Worth) {
    let log = worth.log;
    let (mut outliers, mut changes) = (Vec::new(), [None; 4]);
    for index in 1..log.lines.len() {
        changes = [changes[1], changes[2], changes[3], changed_words(log, index - 1, index)];
        if let [Some(before), Some(into), Some(out), Some(after)] = changes
            && let odd @ 1.. = into & out & !before & !after
            && changed_words(log, index - 3, index - 1).is_some_and(|across| odd & !across != 0)
        {
            outliers.push(index - 2);
        }
    }
    let level = worth.weights.oddity / (outliers.len() as f32).sqrt();
    outliers.into_iter().for_each(|index| worth.raise(index, level));
}

/// For two lines of one template, a bit for each word in which they differ.
#[inline(never)]
fn changed_words(log: &Log, a: usize, b: usize) -> Option<u64> {
    let (a, b) = (&log.lines[a], &log.lines[b]);
    (a.template == b.template && a.role != Role::Pass).then(|| {
        let pairs = log.text(a).split_ascii_whitespace().zip(log.text(b).split_ascii_whitespace());
        pairs.fold(0, |bits, (a, b)| bits << 1 | u64::from(a != b))
    })
}
