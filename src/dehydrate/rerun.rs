//! Compares the failures of two runs of one command.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::Call;
use super::judge::{Finding, Judgement, starts_with_number};
use super::read::{Cue, Log, Role, shortened};

/// A run with more failures than this is not compared, since each name is stored in the session.
const MOST_FAILURES: usize = 300;
const NAMES_SHOWN: usize = 2;
const LONGEST_NAME_SHOWN: usize = 64;
/// From this many runs in a row with the same failure, the model is told so.
const STUCK: u32 = 3;

/// What a run found. This is stored in Pi sessions: see docs/architecture.md before changing it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Findings {
    /// The names of failed tests, or each error's file and message.
    pub failures: Vec<String>,
    /// Whether they are failed tests, and not errors that came before any test could run.
    pub are_tests: bool,
    /// Whether the run came to its end.
    pub finished: bool,
    /// By the totals: the tests that passed or failed, if passes are counted, and those that were not run.
    pub tests_run: u32,
    pub tests_skipped: u32,
    pub passed: bool,
    pub digested: bool,
    /// A hash of what the failures say, and how many runs in a row have had it.
    #[serde(default)]
    pub fingerprint: u32,
    #[serde(default)]
    pub streak: u32,
}

impl Findings {
    pub(super) fn of(log: &Log, judgement: &Judgement, call: &Call) -> Option<Self> {
        // Runners name a failed test up to three times, so only the most telling kind of finding counts.
        let tier = |finding: &Finding| match finding.kind {
            Role::Heading if finding.is_explained() => Some(0),
            Role::Heading => finding.is_failure(log).then_some(2),
            _ if finding.is_failure(log) => Some(if finding.location.is_some() { 1 } else { 4 }),
            Role::Diagnostic => Some(3),
            _ => None,
        };
        let best = judgement.findings.iter().filter_map(tier).min().filter(|_| judgement.failing);
        let are_tests = matches!(best, Some(0 | 2));
        let mut found: Vec<_> = judgement.findings.iter().filter(|it| best.is_some() && tier(it) == best).collect();
        let failed = count(log, &["failed", "failing", "fail", "error", "errors"]);
        if are_tests && log.is_partial {
            // Most reports of a huge run are only counted, but its closing list may name every test.
            let closing = judgement.findings.iter().rev().take_while(|finding| finding.kind != Role::Section);
            let mut listed: Vec<_> = closing.filter(|finding| finding.kind == Role::Heading).collect();
            listed.reverse();
            if failed > 0 && listed.len() == failed as usize {
                found = listed;
            } else if found.len() < failed as usize && !log.repeats.is_empty() {
                // A part of the names would pass the others off as fixed, or as new.
                return None;
            }
        }
        if found.len() > MOST_FAILURES {
            return None;
        }
        let mut failures: Vec<_> =
            found.into_iter().map(|it| if are_tests { it.test_name(log) } else { it.error_name(log) }).collect();
        let mut seen = FxHashSet::default();
        failures.retain(|name| !are_tests || seen.insert(name.clone()));
        let passes = count(log, &["passed", "passing", "pass"]);
        Some(Self {
            failures,
            are_tests,
            finished: !call.interrupted,
            tests_run: if passes > 0 { passes.saturating_add(failed) } else { 0 },
            tests_skipped: count(
                log,
                &["skipped", "skip", "skips", "ignored", "xfailed", "pending", "todo", "deselected"],
            ),
            passed: !judgement.failing,
            digested: false,
            fingerprint: fingerprint(log, judgement),
            streak: u32::from(judgement.failing),
        })
    }

    /// Counts this run into a row of identical failures, and says so once the row is long.
    pub(super) fn continue_streak(&mut self, previous: &Self) -> Option<String> {
        if !self.passed && self.fingerprint == previous.fingerprint && self.failures == previous.failures {
            self.streak = previous.streak.saturating_add(1);
        }
        (self.streak >= STUCK)
            .then(|| format!("This command has now failed the same way {} times in a row.", self.streak))
    }

    pub(super) fn compare(&self, previous: &Self) -> Option<String> {
        let is_unexplained = |run: &Self| !run.passed && run.failures.is_empty();
        if is_unexplained(self) || is_unexplained(previous) {
            return None;
        }
        let (still, new) = self.split_by(previous);
        let (_, gone) = previous.split_by(self);
        // A new failure may have stopped the run before it came to the old ones.
        let got_as_far = new.is_empty() || !still.is_empty() || (self.are_tests && !previous.are_tests);
        // Skipping or deleting a test does not fix it.
        let ran_fewer = previous.are_tests
            && (self.tests_skipped > previous.tests_skipped || (1..previous.tests_run).contains(&self.tests_run));
        let gone_label = if self.finished && got_as_far && !ran_fewer { "fixed" } else { "no longer reported" };
        let parts = [(gone, gone_label), (new, "new"), (still, "still failing")];
        let parts = parts.iter().filter(|(names, _)| !names.is_empty()).map(|(names, label)| list(names, label));
        Some(parts.collect::<Vec<_>>().join("; "))
            .filter(|parts| !parts.is_empty())
            .map(|parts| format!("Since the last run: {parts}."))
    }

    /// The failures that `other` has too, and the rest. One error may stand several times.
    fn split_by(&self, other: &Self) -> (Vec<&String>, Vec<&String>) {
        // An error's message may hold a time, an address or a process id.
        let key = |name: &str| -> String {
            name.split(' ').filter(|word| self.are_tests || !starts_with_number(word)).collect()
        };
        let mut unmatched = FxHashMap::<String, i32>::default();
        other.failures.iter().for_each(|name| *unmatched.entry(key(name)).or_default() += 1);
        self.failures.iter().partition(|name| {
            let left = unmatched.entry(key(name)).or_default();
            *left -= 1;
            *left >= 0
        })
    }
}

/// Tests may run in any order, and a message may hold a time or an address. Without findings, every line counts.
fn fingerprint(log: &Log, judgement: &Judgement) -> u32 {
    let problems = judgement.groups.iter().filter(|group| group.is_problem).map(|group| judgement.first_of(group));
    let is_telling = |&index: &usize| log.lines[index].role.reports_failure() || log.lines[index].cues.has(Cue::Value);
    let mut lines: Vec<usize> = problems.flat_map(|finding| finding.own_lines(log).filter(is_telling)).collect();
    if lines.is_empty() && judgement.failing {
        lines.extend(0..log.lines.len());
    }
    let is_steady = |word: &&str| !word.contains(char::is_numeric) || word.trim_matches(',').parse::<i16>().is_ok();
    let words =
        lines.into_iter().flat_map(|index| log.text(&log.lines[index]).split(' ').filter(is_steady).enumerate());
    words.fold(0, |sum: u32, word| sum.wrapping_add(FxBuildHasher.hash_one(word) as u32))
}

/// The sum of the totals' figures with one of these labels, as in `3 passed`, `Passed: 3` and `# pass 3`.
fn count(log: &Log, labels: &[&str]) -> u32 {
    let totals = log.lines.iter().filter(|line| line.role == Role::Totals || log.text(line).starts_with(['#', 'ℹ']));
    let parts = totals.flat_map(|line| log.text(line).split([',', ';', '|', '(']));
    let figures = parts.filter_map(|part| {
        let words: Vec<_> = part.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let at = words.iter().rposition(|word| labels.iter().any(|label| word.eq_ignore_ascii_case(label)))?;
        let figure =
            if at + 2 == words.len() && words[at + 1].parse::<u32>().is_ok() { at + 1 } else { at.checked_sub(1)? };
        words[figure].parse::<u32>().ok()
    });
    figures.fold(0, u32::saturating_add)
}

fn list(names: &[&String], label: &str) -> String {
    let shown = names.iter().take(NAMES_SHOWN).map(|name| shortened(name, LONGEST_NAME_SHOWN));
    let more = (names.len() > NAMES_SHOWN).then(|| "…".to_string());
    format!("{} {label} ({})", names.len(), shown.chain(more).collect::<Vec<_>>().join(", "))
}
