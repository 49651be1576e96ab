//! The shell's patterns, translated for the libraries that match them.

use std::cell::OnceCell;

use regex_lite::{Regex, RegexBuilder};

const MAX_ALTERNATIVES: usize = 4096;
const MAX_PATTERN_BYTES: usize = 4096;

/// A pattern as `case` and `find -name` read it: `*` matches slashes and leading dots, and a backslash quotes.
///
/// Each is used for one command, and regex-lite compiles it far sooner than globset would.
pub struct Wildcard {
    regex: Option<String>,
    /// Compiled on first use, minding case and ignoring it.
    compiled: [OnceCell<Option<Regex>>; 2],
}

impl Wildcard {
    pub fn new(source: &str) -> Self {
        Self { regex: (source.len() <= MAX_PATTERN_BYTES).then(|| translated(source)), compiled: Default::default() }
    }

    pub fn matches(&self, text: &str) -> bool {
        self.matches_case(text, false)
    }

    pub fn matches_case(&self, text: &str, ignore_case: bool) -> bool {
        let compile = || RegexBuilder::new(self.regex.as_ref()?).case_insensitive(ignore_case).build().ok();
        self.compiled[usize::from(ignore_case)].get_or_init(compile).as_ref().is_some_and(|regex| regex.is_match(text))
    }
}

fn translated(wildcard: &str) -> String {
    let (mut regex, mut rest) = (String::from("(?s)^"), wildcard);
    while let Some(letter) = rest.chars().next() {
        rest = &rest[letter.len_utf8()..];
        match letter {
            '*' => regex += ".*",
            '?' => regex += ".",
            '[' if let Some((class, after)) = character_class(rest) => {
                regex += &class;
                rest = after;
            }
            '\\' if !rest.is_empty() => {
                let (quoted, after) = rest.split_at(rest.ceil_char_boundary(1));
                regex += &regex_lite::escape(quoted);
                rest = after;
            }
            _ => regex += &regex_lite::escape(&letter.to_string()),
        }
    }
    regex + "$"
}

/// Given what follows a `[`: the class as a regular expression, and what follows its `]`.
fn character_class(text: &str) -> Option<(String, &str)> {
    let (mut class, members) =
        text.strip_prefix(['!', '^']).map_or((String::from("["), text), |rest| ("[^".into(), rest));
    let mut rest = members;
    loop {
        let mut length = rest.chars().next()?.len_utf8();
        match &rest[..length] {
            "]" if rest.len() < members.len() => return Some((class + "]", &rest[1..])),
            // Such as `[:alpha:]`.
            "[" if rest.starts_with("[:") => {
                length = rest.find(":]")? + 2;
                class += &rest[..length];
            }
            "\\" => {}
            "-" => class += "-",
            member => class += &regex_lite::escape(member),
        }
        rest = &rest[length..];
    }
}

pub fn has_wildcard(pattern: &str) -> bool {
    let last_bracket = pattern.rfind(']');
    unquoted_letters(pattern)
        .any(|(at, letter)| matches!(letter, '*' | '?') || letter == '[' && last_bracket > Some(at))
}

/// Makes a text stand for itself in a pattern.
pub fn quote(text: &str, pattern: &mut String) {
    for letter in text.chars() {
        if matches!(letter, '*' | '?' | '[' | ']' | '\\' | '(') {
            pattern.push('\\');
        }
        pattern.push(letter);
    }
}

pub fn unquote(pattern: &str) -> String {
    let mut letters = pattern.chars();
    std::iter::from_fn(|| {
        letters.next().map(|letter| if letter == '\\' { letters.next().unwrap_or('\\') } else { letter })
    })
    .collect()
}

fn unquoted_letters(pattern: &str) -> impl Iterator<Item = (usize, char)> {
    let mut quoted = false;
    pattern.char_indices().filter(move |(_, letter)| {
        let was_quoted = quoted;
        quoted = !quoted && *letter == '\\';
        !was_quoted && !quoted
    })
}

/// The words that `a{b,c}` and `{1..3}` stand for, or `None` if they are too many.
pub fn braces(word: &str) -> Option<Vec<String>> {
    let (mut done, mut pending) = (Vec::new(), vec![word.to_string()]);
    while let Some(word) = pending.pop() {
        match first_braces(&word) {
            Some(_) if word.len() > MAX_PATTERN_BYTES => return None,
            Some((start, end, items)) => {
                pending.extend(items.iter().rev().map(|item| [&word[..start], item, &word[end..]].concat()));
            }
            None => done.push(word),
        }
        if done.len() + pending.len() > MAX_ALTERNATIVES {
            return None;
        }
    }
    Some(done)
}

fn first_braces(word: &str) -> Option<(usize, usize, Vec<String>)> {
    // For each open brace: its place, and those of its commas.
    let mut open: Vec<Vec<usize>> = Vec::new();
    let mut at = 0;
    while let Some(byte) = word.as_bytes().get(at) {
        match byte {
            b'{' => open.push(vec![at]),
            b',' => open.last_mut().into_iter().for_each(|marks| marks.push(at)),
            b'}' => {
                if let Some(mut marks) = open.pop() {
                    marks.push(at);
                    let items: Vec<String> = marks.windows(2).map(|pair| word[pair[0] + 1..pair[1]].into()).collect();
                    if let Some(items) = if items.len() > 1 { Some(items) } else { sequence(&items[0]) } {
                        return Some((marks[0], at + 1, items));
                    }
                }
            }
            _ => {}
        }
        at = super::scan::end_of_piece(word, at)?;
    }
    None
}

fn sequence(range: &str) -> Option<Vec<String>> {
    let (first, last) = range.split_once("..")?;
    let (from, to, are_letters) = match (first.as_bytes(), last.as_bytes()) {
        ([from], [to]) => (i64::from(*from), i64::from(*to), true),
        _ => (first.parse().ok()?, last.parse().ok()?, false),
    };
    // `format!` panics at a huge width. The caller gives up on so long a word anyway.
    let width = if first.starts_with('0') && first.len() <= MAX_PATTERN_BYTES { first.len() } else { 0 };
    let item = |number: i64| if are_letters { char::from(number as u8).into() } else { format!("{number:0width$}") };
    let mut items: Vec<String> = (from.min(to)..=from.max(to)).take(MAX_ALTERNATIVES + 1).map(item).collect();
    if from > to {
        items.reverse();
    }
    Some(items)
}

/// Rewrites one of POSIX's basic regular expressions as an extended one.
pub fn extended(basic: &str) -> String {
    let mut result = String::new();
    let mut letters = basic.chars();
    while let Some(letter) = letters.next() {
        let (quoted, letter) = if letter == '\\' { (true, letters.next().unwrap_or('\\')) } else { (false, letter) };
        if quoted != "+?(){}|".contains(letter) {
            result.push('\\');
        }
        result.push(letter);
    }
    result
}

pub fn regex(source: &str) -> Option<Regex> {
    let is_usable = source.len() <= MAX_PATTERN_BYTES && super::machine::is_known(source);
    is_usable.then(|| RegexBuilder::new(source).multi_line(true).size_limit(1 << 18).build().ok())?
}
