//! Compiles cues.txt, the phrases by which tools say what a line is, and finds them in a line.

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use super::outline::Outline;

macro_rules! cues {
    ($($name:ident)*) => {
        /// A section of cues.txt, which explains each.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Cue { $($name),* }
        const SECTIONS: &[(&str, Cue)] = &[$((stringify!($name), Cue::$name)),*];
    };
}
cues! {
    Harmless PassMark Started Pass Progress Heading Trace Error ErrorLevel Hint Chained Value Changed Warning Totals Closing FailedCount Aftermath
    Advice Note Frame Library Pointer ErrorAbove Source Printed Diff Section StepStart StepFailed StepPassed Marker
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Cues(u32);

impl Cues {
    pub fn has(self, cue: Cue) -> bool {
        self.0 & 1 << cue as u32 != 0
    }

    fn add(&mut self, cue: Cue) {
        self.0 |= 1 << cue as u32;
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Edge {
    Anywhere,
    Word,
    Line,
}

struct Phrase {
    cue: Cue,
    text: &'static str,
    left: Edge,
    right: Edge,
    exact_case: bool,
}

struct Table {
    phrases: Vec<Phrase>,
    matcher: AhoCorasick,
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
    let matcher = AhoCorasick::builder()
        .ascii_case_insensitive(true)
        .kind(Some(AhoCorasickKind::DFA))
        .prefilter(false)
        .build(phrases.iter().map(|phrase| phrase.text))
        .expect("cues.txt is small");
    Table { phrases, matcher }
});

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
        Self { cue, text, left, right, exact_case: text.bytes().any(|byte| byte.is_ascii_uppercase()) }
    }

    fn fits(&self, line: &[u8], at: &Range<usize>, body_start: usize) -> bool {
        let (before, after) = (&line[..at.start], &line[at.end..]);
        // A word inside a path, a flag or an identifier is part of a name.
        let joins = |byte: &u8| byte.is_ascii_alphanumeric() || b"_/\\-".contains(byte);
        let left = match self.left {
            Edge::Anywhere => true,
            Edge::Word => match before {
                [.., b':', b':'] => false,
                [.., letter, b'.'] => !joins(letter),
                _ => !before.last().is_some_and(joins),
            },
            Edge::Line => before.is_empty() || (at.start <= body_start && before.ends_with(b" ")),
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
        left && right && (!self.exact_case || line[at.clone()] == *self.text.as_bytes())
    }
}

/// The cues in a line. `found` is scratch space.
pub fn find(outline: &Outline, body_start: usize, found: &mut Vec<(Cue, Range<usize>)>) -> Cues {
    let table = &*TABLE;
    found.clear();
    for hit in table.matcher.find_overlapping_iter(&outline.bytes) {
        let phrase = &table.phrases[hit.pattern()];
        if phrase.fits(&outline.bytes, &hit.range(), body_start) {
            found.push((phrase.cue, hit.range()));
        }
    }
    let mut cues = Cues::default();
    for (cue, at) in found.iter() {
        // A phrase that explains a word, as "0 errors" or "[ERROR]" does, takes its alarm away.
        let explains = |(other, around): &(Cue, Range<usize>)| {
            let covers = around.start <= at.start && at.start < around.end;
            covers && matches!(other, Cue::Harmless | Cue::ErrorLevel | Cue::Aftermath | Cue::Totals | Cue::FailedCount)
        };
        if !(matches!(cue, Cue::Error | Cue::Hint | Cue::Warning) && found.iter().any(explains)) {
            cues.add(*cue);
        }
    }
    cues
}

#[cfg(test)]
mod tests {
    use super::super::sieve::next_suspect;
    use super::*;

    #[test]
    fn the_sieve_finds_every_error_cue() {
        let errors = TABLE.phrases.iter().filter(|phrase| matches!(phrase.cue, Cue::Error | Cue::ErrorLevel));
        let missed =
            errors.map(|phrase| phrase.text).filter(|text| next_suspect(format!("{text} ").as_bytes(), 0).is_none());
        // These two are marks before a message, which is found by its own words.
        assert_eq!(missed.collect::<Vec<_>>(), ["E ", "! "]);
    }

    #[test]
    fn every_section_is_known_and_filled() {
        assert!(TABLE.phrases.iter().all(|phrase| !phrase.text.is_empty() && !phrase.text.starts_with("== ")));
        assert!(SECTIONS.iter().all(|(_, cue)| TABLE.phrases.iter().any(|phrase| phrase.cue == *cue)));
    }
}
