//! Finds secrets by the rules in `forms.txt`.

use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

use regex_lite::Regex;

use super::values::{is_filler, is_ordinary, looks_random};

pub const RULES: &str = include_str!("forms.txt");
/// The longest match.
const WINDOW: usize = 16 << 10;

struct Form {
    label: &'static str,
    check: fn(&str) -> bool,
    pattern: &'static str,
    /// Most are never needed.
    regex: OnceLock<Regex>,
}

struct Forms {
    forms: Vec<Form>,
    /// Each literal with the index of its form, by its first letter in lower case.
    literals: [Vec<(&'static str, usize)>; 128],
}

static FORMS: LazyLock<Forms> = LazyLock::new(|| {
    let mut all = Forms { forms: Vec::new(), literals: [const { Vec::new() }; 128] };
    let mut lines = RULES.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    while let Some(head) = lines.find(|line| !line.starts_with(' ')) {
        let [label, check, literals @ ..] = &head.split(' ').collect::<Vec<_>>()[..] else {
            panic!("{head}: no check")
        };
        let check: fn(&str) -> bool = match *check {
            "any" => |_| true,
            "password" => |value| !is_ordinary(value),
            "credential" => is_credential,
            "random" => looks_random,
            other => panic!("{label}: unknown check {other}"),
        };
        for literal in literals {
            all.literals[usize::from(literal.as_bytes()[0].to_ascii_lowercase())].push((literal, all.forms.len()));
        }
        let pattern = lines.next().expect("a pattern follows the rule's first line").trim();
        all.forms.push(Form { label, check, pattern, regex: OnceLock::new() });
    }
    all
});

pub fn literals() -> impl Iterator<Item = &'static str> {
    FORMS.literals.iter().flatten().map(|(literal, _)| *literal)
}

pub fn is_credential(value: &str) -> bool {
    !is_ordinary(value) && (value.contains(|it: char| it.is_ascii_digit()) || looks_random(value))
}

/// A search through one text, from left to right.
pub struct FormSearch<'a> {
    text: &'a str,
    /// For each form, the end of the word in which it was last tried. One try a word keeps the time linear.
    tried_until: Vec<usize>,
}

impl<'a> FormSearch<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, tried_until: vec![0; FORMS.forms.len()] }
    }

    /// The secret whose form starts at `at`, with its label.
    pub fn at(&mut self, at: usize) -> Option<(&'static str, Range<usize>)> {
        let (before, rest) = self.text.split_at_checked(at)?;
        let first = rest.as_bytes()[0].to_ascii_lowercase();
        if first.is_ascii_alphanumeric() && !ends_between_words(before) {
            return None;
        }
        FORMS.literals.get(usize::from(first))?.iter().find_map(|&(literal, index)| {
            if at < self.tried_until[index] || !rest.get(..literal.len())?.eq_ignore_ascii_case(literal) {
                return None;
            }
            let window = &rest[..rest.floor_char_boundary(WINDOW)];
            self.tried_until[index] = at + window.bytes().take_while(|it| is_of_token(*it)).count();
            // Nearly every URL has no user, and the regex would be slow to say so.
            if literal == "://" && !window[3..].split(['/', ' ', '\n']).next()?.contains('@') {
                return None;
            }
            let form = &FORMS.forms[index];
            let regex = form.regex.get_or_init(|| Regex::new(&format!("^{}", form.pattern)).expect("a tested pattern"));
            let groups = regex.captures(window)?;
            let secret = groups.get(1).or(groups.get(0))?;
            let is_secret = !is_filler(secret.as_str()) && (form.check)(secret.as_str());
            is_secret.then(|| (form.label, at + secret.start()..at + secret.end()))
        })
    }
}

fn is_of_token(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-')
}

/// An escape ends in a letter or a digit too: `\n`, `%20`, or a colour.
fn ends_between_words(text: &str) -> bool {
    match text.as_bytes() {
        [.., b'\\', b'n' | b'r' | b't'] | [.., b'%', _, _] | [.., b'[' | b'0'..=b'9', b'm'] | [] => true,
        [.., last] => !last.is_ascii_alphanumeric(),
    }
}
