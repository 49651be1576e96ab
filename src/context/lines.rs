//! An item's lines, with what the model may want from each: the rare names in it, and the line itself for an edit.

use std::hash::BuildHasher;
use std::ops::Range;

use rustc_hash::FxBuildHasher;

/// A model can guess a shorter line, or a shorter name.
const SHORTEST_LINE: usize = 16;
const NAME_LENGTHS: Range<usize> = 7..64;
const SHORTEST_FILE_STEM: usize = 3;
const FILE_ENDINGS: &[&str] = &[
    "c", "cc", "cjs", "cpp", "cs", "css", "go", "h", "html", "java", "js", "json", "jsx", "kt", "md", "mdx", "mjs",
    "php", "py", "rb", "rs", "sh", "sql", "swift", "toml", "ts", "tsx", "vue", "yaml", "yml",
];

const DECLARING_WORDS: &[&str] = &[
    "#", "##", "###", "async", "class", "const", "def", "enum", "export", "fn", "fun", "func", "function", "impl",
    "interface", "internal", "private", "protected", "pub", "public", "static", "struct", "trait", "type", "var",
];

/// The hash of a name. Its lowest bit says whether the name has a digit in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Name(u64);

impl Name {
    fn of(text: &str, has_digit: bool) -> Self {
        Self(FxBuildHasher.hash_one(text) << 1 | u64::from(has_digit))
    }

    pub fn has_digit(self) -> bool {
        self.0 & 1 == 1
    }
}

/// Which of an item's texts a line is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Argument(usize),
    /// An argument that holds the text which an edit replaced.
    Replaced(usize),
    Text,
}

#[derive(Debug)]
pub struct Line {
    pub part: Part,
    /// Counted from 0 within the part.
    pub number: usize,
    pub bytes: Range<usize>,
    /// A hash that is the same wherever the line is shown, unless it is too short to matter.
    pub key: Option<u64>,
    names: Range<usize>,
}

/// Only those lines that have a key or a name.
#[derive(Debug, Default)]
pub struct Lines {
    pub all: Vec<Line>,
    names: Vec<Name>,
}

impl Lines {
    pub fn add(&mut self, part: Part, text: &str) {
        let mut start = 0;
        for (number, line) in text.split('\n').enumerate() {
            let first_name = self.names.len();
            names_in(line, |name| self.names.push(name));
            let code = without_place(line).trim_ascii();
            let key = (code.len() >= SHORTEST_LINE).then(|| FxBuildHasher.hash_one(code));
            let (bytes, names) = (start..start + line.len(), first_name..self.names.len());
            start = bytes.end + 1;
            if key.is_some() || !names.is_empty() {
                self.all.push(Line { part, number, bytes, key, names });
            }
        }
    }

    pub fn names_of(&self, line: &Line) -> &[Name] {
        &self.names[line.names.clone()]
    }
}

/// Whether a line of code declares something, or one of Markdown is a heading.
pub fn is_declaration(line: &str) -> bool {
    without_place(line).split_whitespace().next().is_some_and(|word| DECLARING_WORDS.contains(&word))
}

/// Without the `path:12:` of grep or the number that `nl` puts first.
fn without_place(line: &str) -> &str {
    fn after_number(text: &str) -> Option<&str> {
        let rest = text.trim_start_matches(|letter: char| letter.is_ascii_digit());
        rest.strip_prefix([':', '\t', '-']).filter(|_| rest.len() < text.len())
    }
    let line = line.trim_ascii_start();
    let after_path = || {
        let end = line.bytes().position(|byte| matches!(byte, b':' | b' '))?;
        after_number(line[end..].strip_prefix(':')?)
    };
    after_number(line).or_else(after_path).unwrap_or(line)
}

/// File names, and words that no dictionary has: `parseHeader`, `max_depth`, `x509v3`, `dry-run-only`.
pub fn names_in(line: &str, mut found: impl FnMut(Name)) {
    let bytes = line.as_bytes();
    let word_end = |from: usize| {
        let length =
            bytes[from..].iter().position(|&byte| !(byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-')));
        length.map_or(bytes.len(), |length| from + length)
    };
    let mut at = 0;
    while let Some(skipped) = bytes[at..].iter().position(|&byte| byte.is_ascii_alphanumeric() || byte == b'_') {
        let start = at + skipped;
        at = word_end(start);
        let word = &bytes[start..at];
        let has_digit = || word.iter().any(u8::is_ascii_digit);
        if bytes.get(at) == Some(&b'.') && word.len() >= SHORTEST_FILE_STEM {
            let end = word_end(at + 1);
            if FILE_ENDINGS.contains(&&line[at + 1..end]) && bytes.get(end) != Some(&b'(') {
                found(Name::of(&line[start..end], has_digit()));
                at = end;
                continue;
            }
        }
        if NAME_LENGTHS.contains(&word.len()) && is_unusual(word) {
            found(Name::of(&line[start..at], has_digit()));
        }
    }
}

fn is_unusual(word: &[u8]) -> bool {
    let has_hump = word.windows(2).any(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
    let has_joint = || word.iter().any(|&byte| byte == b'_' || byte.is_ascii_digit());
    let has_dashes = || word.iter().filter(|&&byte| byte == b'-').count() >= 2;
    has_hump || ((has_joint() || has_dashes()) && word.iter().any(u8::is_ascii_alphabetic))
}
