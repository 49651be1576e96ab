//! What the model sees in place of a secret: `MASKED_<LABEL>_<tag>`.
//!
//! It is one identifier, so it never needs quoting or escaping in a shell, a URL, a regex or JSON. The tag is a keyed
//! hash of the value: it is the same in every session, and without the key no guess at the value can be checked.
//! Sessions store placeholders, so the form and the hash cannot change.

use std::ops::Range;

use siphasher::sip::SipHasher24;

pub const PREFIX: &str = "MASKED_";
/// No vowels, so that no word is taken for a tag.
const TAG_LETTERS: &[u8; 16] = b"bcdfghjkmnpqrstv";
const TAG_LENGTH: usize = 12;
/// A tag that was cut short or miscopied still counts as one, so that it is refused and not written.
const SHORTEST_TAG: usize = 5;
const LONGEST_LABEL: usize = 48;

pub type Key = [u8; 16];

pub fn tag(key: &Key, value: &str) -> String {
    let hash = SipHasher24::new_with_key(key).hash(value.as_bytes());
    (0..TAG_LENGTH).map(|place| char::from(TAG_LETTERS[(hash >> (4 * place)) as usize % 16])).collect()
}

/// A name as a placeholder shows it.
pub fn label(name: &str) -> String {
    let words = name.split(|it: char| !it.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut label = words.collect::<Vec<_>>().join("_").to_ascii_uppercase().replace("MASKED", "HIDDEN");
    label.truncate(LONGEST_LABEL);
    if label.is_empty() { "SECRET".into() } else { label }
}

pub struct Placeholder<'a> {
    pub range: Range<usize>,
    pub text: &'a str,
    pub label: &'a str,
    pub tag: &'a str,
}

pub fn placeholders(text: &str) -> impl Iterator<Item = Placeholder<'_>> {
    memchr::memmem::find_iter(text.as_bytes(), PREFIX).filter_map(|start| {
        let rest = &text[start + PREFIX.len()..];
        let is_of_label = |byte: &u8| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_');
        let (head, tail) = rest.split_at(rest.bytes().take(LONGEST_LABEL + 1).take_while(is_of_label).count());
        let label = head.strip_suffix('_').filter(|label| !label.contains(PREFIX))?;
        let tag = &tail[..tail.bytes().take(TAG_LENGTH).take_while(|byte| TAG_LETTERS.contains(byte)).count()];
        let range = start..start + PREFIX.len() + head.len() + tag.len();
        (tag.len() >= SHORTEST_TAG).then(|| Placeholder { text: &text[range.clone()], range, label, tag })
    })
}
