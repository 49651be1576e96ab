//! What the router knows before it has seen a catalog: the meanings of words, and the capabilities that they call for.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::words::{self, Term, Word};

pub static LEXICON: LazyLock<Lexicon> = LazyLock::new(Lexicon::parse);

/// The kinds of word, as bits: one word can be of several.
pub mod kind {
    pub const FILLER: u16 = 1;
    pub const ACTION: u16 = 1 << 1;
    pub const THING: u16 = 1 << 2;
    pub const TOPIC: u16 = 1 << 3;
    pub const CODE_VERB: u16 = 1 << 4;
    pub const CODE_NOUN: u16 = 1 << 5;
    /// "use X" names a tool whatever else X means.
    pub const USE: u16 = 1 << 6;
    /// "in X" names one if X means nothing else.
    pub const VIA: u16 = 1 << 7;
    /// "the X tool".
    pub const USED: u16 = 1 << 8;
    pub const NEGATION: u16 = 1 << 9;
    /// Starts a new clause.
    pub const THEN: u16 = 1 << 10;
    /// Asks for code when it starts a clause.
    pub const BUILD: u16 = 1 << 11;
    /// Not a thing in code, whatever is done to it.
    pub const REMOTE: u16 = 1 << 12;
    /// Says how the product is to behave: "should".
    pub const WISH: u16 = 1 << 13;
    /// Words that any talk about code can hold.
    pub const COMMON: u16 = FILLER | ACTION | THING | CODE_VERB | CODE_NOUN;
}

#[derive(Default)]
pub struct Meaning {
    pub kinds: u16,
    pub concepts: Vec<Term>,
    /// Whether a longer phrase starts with these words.
    continues: bool,
}

/// How strong the evidence for a tool is.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strength {
    Hint,
    Cue,
    /// A set phrase.
    Sure,
    /// A link or a key, which points at one thing in one system.
    Link,
    /// The user asked for the tool, by name or in the settings.
    Explicit,
}

/// Terms that must all be there.
pub type Pattern = Vec<Term>;

pub struct Cue {
    pub capability: usize,
    pub strength: Strength,
    pub pattern: Pattern,
}

#[derive(Default)]
pub struct Capability {
    pub name: &'static str,
    pub has_rivals: bool,
    pub phase: Option<&'static str>,
    /// The capability whose `home` and `last` apply: this one, or the nearest above that has them.
    pub home_from: usize,
    pub home: Vec<Pattern>,
    /// A tool that is described like this provides it too, whatever it is called.
    pub described: Vec<Pattern>,
    /// A server with a tool named like this provides it only if no other does.
    pub last: Vec<Pattern>,
    /// Words that say nothing alone.
    pub near: Vec<Term>,
    pub slots: Vec<Vec<Pattern>>,
    pub also: Vec<&'static str>,
    /// A sure cue for one of these says which servers are meant.
    pub follows: Vec<&'static str>,
}

#[derive(Default)]
pub struct Lexicon {
    meanings: FxHashMap<Term, Meaning>,
    pub capabilities: Vec<Capability>,
    /// By the first term of their pattern.
    pub cues: FxHashMap<Term, Vec<Cue>>,
}

impl Lexicon {
    pub fn meaning(&self, term: Term) -> Option<&Meaning> {
        self.meanings.get(&term)
    }

    pub fn kinds(&self, term: Term) -> u16 {
        self.meaning(term).map_or(0, |meaning| meaning.kinds)
    }

    /// The known phrases that `words` start with, shortest first, each with its length.
    pub fn phrases<'a>(&'a self, words: &'a [Word]) -> impl Iterator<Item = (usize, Term, &'a Meaning)> {
        let mut before = Some(0);
        words.iter().enumerate().map_while(move |(at, word)| {
            let term = words::join(before?, word.term);
            let meaning = self.meaning(term)?;
            before = meaning.continues.then_some(term);
            Some((at + 1, term, meaning))
        })
    }

    /// The longest phrase with a meaning that `words` start with.
    pub fn longest<'a>(&'a self, words: &'a [Word]) -> Option<(usize, Term, &'a Meaning)> {
        self.phrases(words).filter(|(_, _, meaning)| meaning.kinds != 0).last()
    }

    fn parse() -> Self {
        let mut lexicon = Self::default();
        lexicon.meanings.reserve(6000);
        let mut scratch = Vec::new();
        for Line { section, key: name, items, .. } in lines(include_str!("words.txt")) {
            let kinds = match (section, name) {
                ("[filler]", _) => kind::FILLER,
                ("[actions]", _) => kind::ACTION,
                ("[things]", _) => kind::THING,
                ("[topics]", _) => kind::TOPIC,
                (_, "codeverb") => kind::CODE_VERB,
                (_, "codenoun") => kind::CODE_NOUN,
                (_, "build") => kind::BUILD,
                (_, "wish") => kind::WISH,
                (_, "remote") => kind::REMOTE,
                (_, "use") => kind::USE,
                (_, "via") => kind::VIA,
                (_, "used") => kind::USED,
                (_, "negation") => kind::NEGATION,
                _ => kind::THEN,
            };
            let is_concept = kinds & (kind::ACTION | kind::THING | kind::TOPIC) != 0 && name != "plain";
            for item in items.split(',') {
                let term = lexicon.learn(item, &mut scratch);
                let meaning = lexicon.meanings.entry(term).or_default();
                meaning.kinds |= kinds;
                if is_concept && !meaning.concepts.contains(&words::concept(name)) {
                    meaning.concepts.push(words::concept(name));
                }
            }
        }
        for line in lines(include_str!("capabilities.txt")) {
            lexicon.add_capability_line(line, &mut scratch);
        }
        lexicon
    }

    fn add_capability_line(&mut self, Line { section, key, continues, items }: Line, scratch: &mut Vec<Word>) {
        let (name, flags) = section[1..].split_once(']').expect("a section's name is in brackets");
        if self.capabilities.last().is_none_or(|last| last.name != name) {
            let phase = flags.split_once('@').map(|(_, phase)| phase);
            let home_from = self.capabilities.last().map_or(0, |above| above.home_from);
            let has_rivals = flags.contains("rivals");
            self.capabilities.push(Capability { name, phase, has_rivals, home_from, ..<_>::default() });
        }
        let patterns: Vec<Pattern> =
            items.split(',').map(|item| item.split('+').map(|part| self.learn(part, scratch)).collect()).collect();
        let at = self.capabilities.len() - 1;
        let capability = &mut self.capabilities[at];
        match key {
            "home" => {
                capability.home_from = at;
                capability.home.extend(patterns);
            }
            "described" => capability.described.extend(patterns),
            "last" => capability.last.extend(patterns),
            "near" => capability.near.extend(patterns.concat()),
            "tool" if continues => capability.slots.last_mut().expect("a line above").extend(patterns),
            "tool" => capability.slots.push(patterns),
            "also" => capability.also.extend(items.split(',').map(str::trim)),
            "follows" => capability.follows.extend(items.split(',').map(str::trim)),
            _ => {
                let strength = match key {
                    "sure" => Strength::Sure,
                    "cue" => Strength::Cue,
                    "hint" => Strength::Hint,
                    _ => panic!("capabilities.txt has an unknown key, {key}"),
                };
                for pattern in patterns {
                    self.cues.entry(pattern[0]).or_default().push(Cue { capability: at, strength, pattern });
                }
            }
        }
    }

    /// The term of a concept, a shape or a phrase. From now on the phrase is recognised.
    fn learn(&mut self, item: &str, words: &mut Vec<Word>) -> Term {
        let item = item.trim_ascii();
        match item.as_bytes().first() {
            Some(b'~') => return words::concept(&item[1..]),
            Some(b'<') => return words::shape(item),
            _ => {}
        }
        words.clear();
        words::split(item, |_| true, words);
        let mut term = 0;
        for (at, word) in words.iter().enumerate() {
            term = words::join(term, word.term);
            self.meanings.entry(term).or_default().continues |= at + 1 < words.len();
        }
        term
    }
}

/// Each line of `key: items`, with its section. An indented line goes on with the key above.
fn lines(text: &'static str) -> impl Iterator<Item = Line> {
    let (mut section, mut key) = ("", "");
    text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).filter_map(move |line| {
        if line.starts_with('[') {
            section = line;
            return None;
        }
        let (continues, mut items) = (line.starts_with(' '), line);
        if !continues {
            (key, items) = line.split_once(':').expect("a line has a key");
        }
        Some(Line { section, key, continues, items: items.trim_end_matches(',') })
    })
}

struct Line {
    section: &'static str,
    key: &'static str,
    continues: bool,
    items: &'static str,
}
