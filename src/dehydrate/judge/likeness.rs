//! Groups the findings that say the same thing, so that fifty alike can become one and a count.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Finding;
use crate::dehydrate::read::{Cue, Line, Log, Role};

/// Up to this many alike are each named. More are folded into the first few and a count.
pub const MOST_NAMED: usize = 12;
/// The same for a logger's lines, which differ in little but the time.
const MOST_LOGGED: usize = 4;
/// How many lines after a test's message may hold its values.
const VALUE_LINES: usize = 6;

#[derive(Default)]
pub struct Group {
    /// Indexes of findings, in the log's order.
    pub members: Vec<usize>,
    /// How many more stand in parts of a huge log that were not kept.
    pub unkept: u64,
    /// Whether there are too many to name each.
    pub is_folded: bool,
}

/// Two findings are alike when their messages have one template, and they share either the very words or the place.
/// So one fault seen from fifty tests or fifty call sites is one group, and fifty different faults are fifty.
pub fn group(log: &Log, findings: &[Finding]) -> Vec<Group> {
    let mut groups: Vec<Group> = Vec::new();
    let mut by_key = FxHashMap::<u64, usize>::default();
    let mut repeats = log.repeats.clone();
    for (index, finding) in findings.iter().enumerate() {
        let keys = keys_of(log, finding);
        let group = keys.iter().find_map(|key| by_key.get(key)).copied().unwrap_or_else(|| {
            groups.push(Group::default());
            groups.len() - 1
        });
        by_key.extend(keys.map(|key| (key, group)));
        groups[group].members.push(index);
        groups[group].is_folded =
            groups[group].members.len() > if finding.kind == Role::Logged { MOST_LOGGED } else { MOST_NAMED };
        groups[group].unkept += repeats.remove(&log.lines[finding.head()].template).unwrap_or(0);
    }
    groups
}

fn keys_of(log: &Log, finding: &Finding) -> [u64; 2] {
    let hasher = FxBuildHasher;
    if finding.kind == Role::Heading && !finding.is_explained() {
        // Bare names of failed tests are alike by their mark: `FAIL a` and `FAIL b`.
        let first_word = log.unlabelled(&log.lines[finding.head()]).split_ascii_whitespace().next();
        return [hasher.hash_one(first_word.filter(|word| word.len() < 8 && !word.starts_with(char::is_numeric))); 2];
    }
    let message = finding.message.unwrap_or(finding.head());
    // The telling values come after a message that is the same for every assertion or every type error.
    let states_values =
        |line: &&Line| line.cues.has(Cue::Value) && (line.role != Role::Source || log.text(line).contains('^'));
    let values = log.lines[message + 1..finding.lines.end].iter().take(VALUE_LINES).filter(states_values);
    let (mut template, mut words) = (0, 0);
    for line in std::iter::once(&log.lines[message]).chain(values.filter(|_| finding.is_failure(log))) {
        template = hasher.hash_one((template, line.template));
        words = hasher.hash_one((words, words_after_place(log, line)));
    }
    // What is only logged, or is less than a failure, is alike by template alone.
    let place = finding
        .location
        .filter(|_| finding.is_failure(log) && finding.kind != Role::Logged)
        .and_then(|at| log.place(&log.lines[at]));
    [hasher.hash_one((template, words)), hasher.hash_one((template, place))]
}

fn words_after_place<'a>(log: &'a Log, line: &Line) -> &'a str {
    let start = line.location.as_ref().map_or(line.text.start, |place| place.end);
    let words = log.slice(&(start..line.text.end)).trim();
    if words.contains(' ') { words } else { log.text(line).trim() }
}

/// How a finding repeats another of its group.
pub enum Repeat {
    /// The same diagnostic at another place.
    Elsewhere,
    /// Another test that stops with the same words at the same place.
    UnderAnotherName,
}

pub fn repeat(log: &Log, finding: &Finding, first: &Finding) -> Option<Repeat> {
    let (words, place) = fault(log, finding)?;
    let (_, first_place) = fault(log, first).filter(|(first_words, _)| *first_words == words)?;
    match finding.kind {
        Role::Diagnostic if finding.location == Some(finding.head()) => Some(Repeat::Elsewhere),
        Role::Heading if place == first_place => Some(Repeat::UnderAnotherName),
        _ => None,
    }
}

/// A hash of all that a finding says from its message on, and the user's place that stands nearest to that message.
fn fault<'a>(log: &'a Log, finding: &Finding) -> Option<(u64, &'a str)> {
    let message = finding.message?;
    let places = finding.lines.clone().filter(|&index| log.lines[index].has_user_location());
    let nearest = places.min_by_key(|index| index.abs_diff(message))?;
    let is_said = |line: &&Line| !matches!(line.role, Role::Blank | Role::Source) && line.location.is_none();
    let details = log.lines[message + 1..finding.lines.end].iter().filter(is_said);
    let words = FxBuildHasher.hash_one(words_after_place(log, &log.lines[message]));
    Some((details.fold(words, |words, line| words.rotate_left(1) ^ line.identity), log.place(&log.lines[nearest])?))
}
