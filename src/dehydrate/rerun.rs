//! Compares the failures of two runs of one command.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::Call;
use super::judge::{Finding, Judgement};
use super::read::{Cue, Log, Role};

/// A run with more failures than this is not compared, since each name is stored in the session.
const MOST_FAILURES: usize = 300;
const LONGEST_NAME: usize = 160;
const NAMES_SHOWN: usize = 2;
const LONGEST_NAME_SHOWN: usize = 64;

/// What a run found. This is stored in Pi sessions: see docs/architecture.md before changing it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Findings {
    /// The failures, by names that hold no line numbers or timings.
    pub failures: Vec<String>,
    /// Whether they are failed tests, and not errors that came before any test could run.
    pub are_tests: bool,
    /// Whether the run came to its end.
    pub finished: bool,
    pub passed: bool,
    pub digested: bool,
}

impl Findings {
    pub(super) fn of(log: &Log, judgement: &Judgement, call: &Call) -> Option<Self> {
        let totals = || log.lines.iter().filter(|line| line.role == Role::Totals);
        let counts_failures = totals().any(|line| line.cues.has(Cue::FailedCount));
        // Tests that pass may log the errors that they provoke.
        let passed = !call.failed && !counts_failures && (!judgement.failing || totals().next().is_some());

        // Runners name a failed test up to three times, so only the most telling kind of finding counts.
        let tiers: [fn(&Finding) -> bool; 4] = [
            |finding| finding.kind == Role::Heading && finding.is_explained(),
            |finding| finding.kind == Role::Diagnostic || (finding.kind == Role::Error && finding.location.is_some()),
            |finding| finding.kind == Role::Heading,
            |finding| finding.kind.reports_failure(),
        ];
        let tier = tiers.iter().find(|is_in| !passed && judgement.findings.iter().any(is_in));
        let found: Vec<_> =
            judgement.findings.iter().filter(|finding| tier.is_some_and(|is_in| is_in(finding))).collect();
        if found.len() > MOST_FAILURES {
            return None;
        }
        let are_tests = found.first().is_some_and(|finding| finding.kind == Role::Heading);
        let failures = found.into_iter().map(|finding| name(log, finding)).collect();
        Some(Self { failures, are_tests, finished: !call.interrupted, passed, digested: false })
    }

    pub(super) fn compare(&self, previous: &Self) -> Option<String> {
        let (still, new) = split(&self.failures, &previous.failures);
        let (_, gone) = split(&previous.failures, &self.failures);
        // A test that did not get to run has not been fixed.
        let got_as_far = self.finished && !self.failures.is_empty() && (self.are_tests || !previous.are_tests);
        let gone_label = if self.passed || got_as_far { "fixed" } else { "not reached" };
        let parts = [(gone, gone_label), (new, "new"), (still, "still failing")];
        let parts: Vec<_> =
            parts.iter().filter(|(names, _)| !names.is_empty()).map(|(names, label)| list(names, label)).collect();
        (!parts.is_empty()).then(|| format!("Since the last run: {}.", parts.join("; ")))
    }
}

/// The names that `others` has too, and the rest. A name may stand several times.
fn split<'a>(names: &'a [String], others: &[String]) -> (Vec<&'a String>, Vec<&'a String>) {
    let mut unmatched = FxHashMap::<&str, i32>::default();
    others.iter().for_each(|name| *unmatched.entry(name).or_default() += 1);
    names.iter().partition(|name| {
        unmatched.get_mut(name.as_str()).is_some_and(|left| {
            *left -= 1;
            *left >= 0
        })
    })
}

fn list(names: &[&String], label: &str) -> String {
    let shortened = names.iter().take(NAMES_SHOWN).map(|name| match name.floor_char_boundary(LONGEST_NAME_SHOWN) {
        end if end < name.len() => format!("{}…", &name[..end]),
        _ => name.to_string(),
    });
    let more = (names.len() > NAMES_SHOWN).then(|| "…".to_string());
    format!("{} {label} ({})", names.len(), shortened.chain(more).collect::<Vec<_>>().join(", "))
}

/// A test's name, or an error's file and message, without what changes from run to run.
fn name(log: &Log, finding: &Finding) -> String {
    const NOISE: [&str; 12] =
        ["FAIL", "FAIL:", "FAILED", "ERROR:", "Failure:", "Error:", "stdout", "not", "ok", "ms)", "ms", "s)"];
    let is_test = finding.kind == Role::Heading;
    let file_of = |index: usize| {
        let place = log.slice(log.lines[index].location.as_ref()?);
        place
            .rfind('.')
            .map(|dot| &place[..dot + 1 + place[dot + 1..].bytes().take_while(u8::is_ascii_alphanumeric).count()])
    };
    let words_of = |index: usize| {
        let line = &log.lines[index];
        let place = line.location.clone().unwrap_or(line.text.end..line.text.end);
        let words = [line.text.start..place.start, place.end..line.text.end].map(|range| log.slice(&range));
        words.into_iter().flat_map(str::split_ascii_whitespace).filter(move |word| {
            let starts_with_number =
                word.trim_start_matches(|c: char| !c.is_alphanumeric()).starts_with(|c: char| c.is_ascii_digit());
            word.contains(char::is_alphabetic) && !starts_with_number && !(is_test && NOISE.contains(word))
        })
    };
    let mut words: Vec<&str> = Vec::new();
    if is_test {
        // Some runners put the name on the line after "1) Failure:".
        words.extend(
            finding
                .lines
                .clone()
                .map(words_of)
                .map(Iterator::collect::<Vec<_>>)
                .find(|words| !words.is_empty())
                .unwrap_or_default(),
        );
    } else {
        words.extend(finding.location.and_then(file_of));
        words.extend(words_of(finding.message.unwrap_or(finding.head())));
    }
    let name = words.join(" ");
    name[..name.floor_char_boundary(LONGEST_NAME)].to_string()
}
