//! Groups the findings that say the same thing, so that fifty alike can become one and a count.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Finding;
use crate::dehydrate::read::{Cue, Log, Role};

/// Up to this many alike are each named. More are folded into the first and a count.
const MOST_NAMED: usize = 12;

pub struct Group {
    /// Indexes of findings, in the log's order.
    pub members: Vec<usize>,
    /// How many more stand in parts of a huge log that were not kept.
    pub unkept: u64,
}

impl Group {
    pub fn is_folded(&self) -> bool {
        self.members.len() > MOST_NAMED
    }
}

/// Two findings are alike when their messages have one shape, and they share either the very words or the place.
/// So one fault seen from fifty tests or fifty call sites is one group, and fifty different faults are fifty.
pub fn group(log: &Log, findings: &[Finding]) -> Vec<Group> {
    let mut groups: Vec<Group> = Vec::new();
    let mut by_key = FxHashMap::<u64, usize>::default();
    let mut repeats = log.repeats.clone();
    for (index, finding) in findings.iter().enumerate() {
        let keys = keys_of(log, finding);
        let group = keys.iter().find_map(|key| by_key.get(key)).copied().unwrap_or_else(|| {
            groups.push(Group { members: Vec::new(), unkept: 0 });
            groups.len() - 1
        });
        by_key.extend(keys.map(|key| (key, group)));
        groups[group].members.push(index);
        groups[group].unkept += repeats.remove(&log.lines[finding.head()].shape).unwrap_or(0);
    }
    groups
}

fn keys_of(log: &Log, finding: &Finding) -> [u64; 2] {
    let hash = FxBuildHasher;
    if finding.kind == Role::Heading && !finding.is_explained() {
        // Bare names of failed tests are alike by their form: `FAIL a` and `FAIL b`.
        let first_word = log.text(&log.lines[finding.head()]).split_ascii_whitespace().next();
        let key =
            hash.hash_one(first_word.filter(|word| word.len() < 8 && !word.starts_with(|c: char| c.is_ascii_digit())));
        return [key, key];
    }
    let start = finding.message.unwrap_or(finding.head());
    // Test runners put the telling values on the lines after a message that is the same for every assertion.
    let values = (start + 1..finding.lines.end).take(6).filter(|&index| {
        finding.kind == Role::Heading && log.lines[index].cues.has(Cue::Value) && log.lines[index].role != Role::Source
    });
    let (mut shape, mut words) = (0, 0);
    for line in std::iter::once(start).chain(values).map(|index| &log.lines[index]) {
        let after_place =
            line.location.as_ref().filter(|place| place.end + 3 < line.text.end).map(|place| place.end..line.text.end);
        shape = hash.hash_one((shape, line.shape));
        words = hash.hash_one((words, after_place.map_or(line.identity, |range| hash.hash_one(log.slice(&range)))));
    }
    let place = finding.location.and_then(|index| log.lines[index].location.as_ref()).map(|range| log.slice(range));
    // Without a place to tell them apart, messages that differ in a name are different: `no table a_b`, `no table c_d`.
    let names = place.is_none().then(|| letters(log.text(&log.lines[start])));
    let is_lesser = !finding.kind.reports_failure();
    [hash.hash_one((shape, words)), if is_lesser { shape } else { hash.hash_one((shape, place, names)) }]
}

fn letters(text: &str) -> u64 {
    let words =
        text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.bytes().any(|byte| byte.is_ascii_digit()));
    words.fold(0, |hash, word| FxBuildHasher.hash_one((hash, word)))
}
