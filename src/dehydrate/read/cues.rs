//! Compiles cues.txt, the phrases by which tools say what a line is, and finds them in a line.
//!
//! Phrases start only where a word or a sign does, so only those places are looked up, by their first bytes.
//! An Aho-Corasick automaton, which must step through every byte, is several times slower here and slow to build.

use std::sync::LazyLock;

use super::normalize::NormalizedLine;
use super::simd::{each, equal, within};

macro_rules! cues {
    ($($name:ident)*) => {
        /// A section of cues.txt, which explains each.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Cue { $($name),* }
        const SECTIONS: &[(&str, Cue)] = &[$((stringify!($name), Cue::$name)),*];
    };
}
cues! {
    Harmless PassMark Started Pass Progress Heading Trace Error ErrorLevel Mention Chained Value Changed Warning Totals MarkedTotals FailedCount ExitNotice
    Boilerplate Legend Note Frame Library Pointer ErrorAbove Source Columns ConsoleLog ConsoleError Diff Section StepStart StepFailed StepPassed Marker
    Title Fix Result Installed Skipped Usage
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Cues(u64);
const _: () = assert!(SECTIONS.len() <= u64::BITS as usize, "each cue needs a bit");

impl Cues {
    pub fn has(self, cue: Cue) -> bool {
        self.0 & 1 << cue as u32 != 0
    }

    pub(super) fn without(self, cue: Cue) -> Self {
        Self(self.0 & !(1 << cue as u32))
    }

    pub(super) fn add(&mut self, cue: Cue) {
        self.0 |= 1 << cue as u32;
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Edge {
    Anywhere,
    Word,
    Line,
}

pub struct Found {
    phrase: &'static Phrase,
    at: usize,
}

struct Phrase {
    cue: Cue,
    text: &'static str,
    left: Edge,
    right: Edge,
    exact_case: bool,
    /// Its first eight bytes, folded, and which of the eight it has.
    start: u64,
    mask: u64,
}

/// Folds the case of eight letters, and does no harm to other bytes as a first test.
const FOLD: u64 = 0x2020_2020_2020_2020;
const BUCKETS: usize = 1 << 12;

struct Table {
    /// Sorted by bucket.
    phrases: Vec<Phrase>,
    /// Where each bucket starts among the phrases.
    buckets: [u16; BUCKETS + 1],
}

/// Phrases for the start of a line have buckets of their own, so that other places skip them. Only they may be
/// as short as two bytes.
fn bucket(folded: u64, starts_line: bool) -> usize {
    let key = if starts_line { folded as u32 & 0xffff | 1 << 24 } else { folded as u32 & 0xff_ffff };
    (key.wrapping_mul(0x9e37_79b9) >> (32 - BUCKETS.ilog2())) as usize
}

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let mut phrases = Vec::new();
    let mut section = Cue::Harmless;
    for line in include_str!("cues.txt").lines().filter(|line| !line.is_empty() && !line.starts_with(';')) {
        match SECTIONS.iter().find(|(name, _)| line.strip_prefix("== ") == Some(name)) {
            Some(&(_, cue)) => section = cue,
            None => phrases.extend(line.split(" ¦ ").map(|entry| Phrase::parse(entry, section))),
        }
    }
    let bucket_of = |phrase: &Phrase| bucket(phrase.start, phrase.left == Edge::Line);
    phrases.sort_by_cached_key(bucket_of);
    let mut buckets = [0; BUCKETS + 1];
    phrases.iter().for_each(|phrase| buckets[bucket_of(phrase) + 1] += 1);
    (0..BUCKETS).for_each(|bucket| buckets[bucket + 1] += buckets[bucket]);
    Table { phrases, buckets }
});

impl Table {
    #[inline(always)]
    fn look_up(&'static self, normalized: &NormalizedLine, at: usize, starts_line: bool, found: &mut Vec<Found>) {
        let folded = normalized.word_at(at) | FOLD;
        let bucket = bucket(folded, starts_line);
        for phrase in &self.phrases[usize::from(self.buckets[bucket])..usize::from(self.buckets[bucket + 1])] {
            let could_be = folded & phrase.mask == phrase.start && (phrase.left == Edge::Line) == starts_line;
            if could_be && phrase.fits(normalized.bytes(), at) {
                found.push(Found { phrase, at });
            }
        }
    }
}

impl Phrase {
    fn parse(entry: &'static str, cue: Cue) -> Self {
        let edge = |outer: Option<char>, anchor: char| match outer {
            Some('~') => (Edge::Anywhere, 1),
            Some(outer) if outer == anchor => (Edge::Line, 1),
            Some(outer) if outer.is_ascii_alphanumeric() => (Edge::Word, 0),
            _ => (Edge::Anywhere, 0),
        };
        let ((left, skip), (right, drop)) = (edge(entry.chars().next(), '^'), edge(entry.chars().last(), '$'));
        let text = &entry[skip..entry.len() - drop];
        let first_eight =
            |byte: fn(u8) -> u8| text.bytes().take(8).rev().fold(0, |word, b| word << 8 | u64::from(byte(b)));
        let exact_case = text.bytes().any(|byte| byte.is_ascii_uppercase());
        Self {
            cue,
            text,
            left,
            right,
            exact_case,
            start: first_eight(|byte| byte | FOLD as u8),
            mask: first_eight(|_| u8::MAX),
        }
    }

    fn fits(&self, line: &[u8], at: usize) -> bool {
        let (before, rest) = line.split_at(at);
        let Some((found, after)) = rest.split_at_checked(self.text.len()) else { return false };
        // A word inside a path, a flag or an identifier is part of a name.
        let joins = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'/' | b'\\' | b'-');
        let left = match self.left {
            Edge::Anywhere => true,
            Edge::Word => match before {
                [.., b':', b':'] => false,
                [.., letter, b'.'] => !joins(letter),
                _ => !before.last().is_some_and(joins),
            },
            Edge::Line => matches!(before, [] | [.., b' ']),
        };
        let right = match self.right {
            Edge::Anywhere => true,
            Edge::Word => match after {
                [b':', b':', ..] => false,
                [b'.', letter, ..] => !joins(letter),
                _ => !after.first().is_some_and(joins),
            },
            Edge::Line => after.is_empty(),
        };
        left && right
            && if self.exact_case {
                found == self.text.as_bytes()
            } else {
                found.eq_ignore_ascii_case(self.text.as_bytes())
            }
    }
}

/// The cues in a line. `found` is scratch space.
pub fn find(normalized: &NormalizedLine, body_start: usize, found: &mut Vec<Found>) -> Cues {
    let table = &*TABLE;
    found.clear();
    for (offset, before, block) in normalized.blocks() {
        let continues_word =
            within(block, b'a', b'z') & (within(before, b'a', b'z') | within(before, b'A', b'Z') | equal(before, b'_'));
        for at in each(!(continues_word | within(block, 0, b' ') | within(block, 0x80, 0xbf))).map(|lane| offset + lane)
        {
            table.look_up(normalized, at, false, found);
            if at <= body_start {
                table.look_up(normalized, at, true, found);
            }
        }
    }
    let mut cues = Cues::default();
    for &Found { phrase: &Phrase { cue, .. }, at } in found.iter() {
        // A phrase that explains a word, as "0 errors" or "[ERROR]" does, takes its alarm away.
        let explaining: &[Cue] = match cue {
            Cue::Error | Cue::Mention | Cue::Warning => {
                &[Cue::Harmless, Cue::ErrorLevel, Cue::ExitNotice, Cue::Totals, Cue::FailedCount]
            }
            Cue::FailedCount => &[Cue::MarkedTotals],
            _ => &[],
        };
        let explains = |other: &Found| {
            (other.at..other.at + other.phrase.text.len()).contains(&at) && explaining.contains(&other.phrase.cue)
        };
        if explaining.is_empty() || !found.iter().any(explains) {
            cues.add(cue);
        }
    }
    cues
}

/// Each phrase, and whether any of the lines has it.
#[cfg(not(target_arch = "wasm32"))]
pub fn phrases<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<(Cue, &'static str, bool)> {
    let mut phrases: Vec<_> = TABLE.phrases.iter().map(|phrase| (phrase.cue, phrase.text, false)).collect();
    let (mut normalized, mut found) = (NormalizedLine::default(), Vec::new());
    for line in lines {
        normalized.read(line.trim_start().as_bytes());
        find(&normalized, normalized.body_start(), &mut found);
        let indexes = found.iter().filter_map(|found| TABLE.phrases.element_offset(found.phrase));
        indexes.for_each(|index| phrases[index].2 = true);
    }
    phrases
}

#[cfg(test)]
mod tests {
    use super::super::keywords::next_keyword;
    use super::*;

    #[test]
    fn the_keyword_search_finds_every_error_cue() {
        let errors = TABLE.phrases.iter().filter(|phrase| matches!(phrase.cue, Cue::Error | Cue::ErrorLevel));
        let missed =
            errors.map(|phrase| phrase.text).filter(|text| next_keyword(format!("{text} ").as_bytes(), 0).is_none());
        // These two are marks before a message, which is found by its own words.
        assert_eq!(missed.collect::<std::collections::BTreeSet<_>>(), ["E ", "! "].into());
    }

    #[test]
    fn every_phrase_can_be_found() {
        for phrase in &TABLE.phrases {
            let (mut normalized, mut found) = (NormalizedLine::default(), Vec::new());
            normalized.read(phrase.text.as_bytes());
            find(&normalized, 0, &mut found);
            assert!(found.iter().any(|found| std::ptr::eq(found.phrase, phrase)), "{:?}", phrase.text);
        }
    }

    #[test]
    fn every_section_is_known_and_filled() {
        assert!(TABLE.phrases.iter().all(|phrase| !phrase.text.is_empty() && !phrase.text.starts_with("== ")));
        assert!(SECTIONS.iter().all(|(_, cue)| TABLE.phrases.iter().any(|phrase| phrase.cue == *cue)));
    }
}
