//! Every secret that has been met, kept in memory only.

use std::collections::BTreeMap;
use std::ops::Bound::{Included, Unbounded};

use rustc_hash::{FxHashMap, FxHashSet};

use super::placeholder::{self, Key, PREFIX};
use super::values::{is_distinctive, looks_random};

/// Past this, new secrets are still masked where their form shows, but their placeholders are refused.
const MAX_BYTES: usize = 16 << 20;
/// How much of a value must stand before a cut to be masked.
const SHORTEST_PART: usize = 16;

/// Where a value is masked, beside the places where its form gives it away.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Everywhere,
    /// After its name, or as a URL's password. Masking a word such as `sunshine` in prose would give it away.
    Assignments,
    /// The user has asked to leave it alone, whatever its form.
    Exempt,
}

pub struct Secret {
    pub label: String,
    pub scope: Scope,
}

pub struct Known {
    key: Key,
    by_value: BTreeMap<Vec<u8>, Secret>,
    by_tag: FxHashMap<String, String>,
    starts: FxHashSet<[u8; 4]>,
    bytes: usize,
}

impl Known {
    pub fn new(key: Key) -> Self {
        Self { key, by_value: BTreeMap::new(), by_tag: FxHashMap::default(), starts: FxHashSet::default(), bytes: 0 }
    }

    /// Says whether the value is new. A value keeps the first label that it is given.
    pub fn add(&mut self, label: &str, value: &str, is_exempt: bool) -> bool {
        if self.bytes > MAX_BYTES || self.by_value.contains_key(value.as_bytes()) {
            return false;
        }
        let scope = match (is_exempt, is_distinctive(value)) {
            (true, _) => Scope::Exempt,
            (false, true) => Scope::Everywhere,
            (false, false) => Scope::Assignments,
        };
        self.by_value.insert(value.into(), Secret { label: label.into(), scope });
        self.by_tag.insert(placeholder::tag(&self.key, value), value.into());
        self.starts.extend(value.as_bytes().first_chunk::<4>());
        self.bytes += value.len();
        true
    }

    pub fn label(&self, value: &str) -> Option<&str> {
        Some(&self.by_value.get(value.as_bytes())?.label)
    }

    pub fn placeholder(&self, label: &str, value: &str) -> String {
        format!("{PREFIX}{label}_{}", placeholder::tag(&self.key, value))
    }

    pub fn value(&self, tag: &str) -> Option<&str> {
        self.by_tag.get(tag).map(String::as_str)
    }

    /// The longest secret that starts at `at`, and its length there.
    pub fn at(&self, text: &str, at: usize) -> Option<(&Secret, usize)> {
        let rest = &text.as_bytes()[at..];
        if !self.starts.contains(rest.first_chunk::<4>()?) {
            return None;
        }
        // In sorted order, a value that the text starts with comes before the text, or before their common start.
        let mut bound = rest;
        while let Some((value, secret)) = self.by_value.range::<[u8], _>((Unbounded, Included(bound))).next_back() {
            let common = common_length(value, rest);
            if common == value.len() && (secret.scope != Scope::Assignments || is_assigned(secret, text, at, common)) {
                return Some((secret, common));
            }
            bound = &rest[..common.min(value.len() - 1)];
        }
        self.cut_short(text, at)
    }

    /// The start of a secret that grep, a digest or Pi has cut off.
    fn cut_short(&self, text: &str, at: usize) -> Option<(&Secret, usize)> {
        let rest = &text.as_bytes()[at..];
        let start = rest.get(..SHORTEST_PART)?;
        let (value, secret) = self.by_value.range::<[u8], _>((Included(start), Unbounded)).next()?;
        let common = common_length(value, rest);
        let (part, after) = (text.get(at..at + common)?, text.get(at + common..)?);
        let is_cut = after.is_empty() || ["\n", "\r", "…", " …", "..."].iter().any(|mark| after.starts_with(mark));
        (common >= SHORTEST_PART && is_cut && looks_random(part)).then_some((secret, common))
    }
}

fn common_length(one: &[u8], other: &[u8]) -> usize {
    one.iter().zip(other).take_while(|(one, other)| one == other).count()
}

fn is_assigned(secret: &Secret, text: &str, at: usize, length: usize) -> bool {
    let (before, after) = (&text[..at], &text[at + length..]);
    let name = before.trim_end_matches([' ', '\t', '=', ':', '"', '\'']).as_bytes();
    let last_word = secret.label.rsplit('_').next().unwrap_or_default().as_bytes();
    let follows_name = name.len() < before.len()
        && name[name.len().saturating_sub(last_word.len())..].eq_ignore_ascii_case(last_word)
        && !after.starts_with(|it: char| it.is_alphanumeric() || it == '_');
    follows_name || before.ends_with(':') && after.starts_with('@')
}
