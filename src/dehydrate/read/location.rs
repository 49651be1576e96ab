//! Finds a place in a source file, in the ways that tools write one.

use std::ops::Range;

use memchr::memchr_iter;

/// What may stand between a file's name and its line number.
const SEPARATORS: [&[u8]; 9] =
    [b":", b"(", b":[", b"\", line ", b", line ", b": line ", b" line ", b":line ", b" on line "];
const MAX_EXTENSION: usize = 7;
/// Endings of host names, whose port would pass for a line number.
const DOMAINS: [&[u8]; 6] = [b"com", b"org", b"net", b"io", b"local", b"dev"];

/// The first `path.ext:12` or the like, with its column if it has one.
pub fn find(text: &[u8]) -> Option<Range<usize>> {
    memchr_iter(b'.', text).find_map(|dot| {
        let extension = &text[dot + 1..][..run(&text[dot + 1..], u8::is_ascii_alphanumeric)];
        if extension.len() > MAX_EXTENSION || !extension.first()?.is_ascii_alphabetic() {
            return None;
        }
        let mut end = dot + 1 + extension.len();
        let rest = &text[end..];
        if !matches!(rest.first()?, b':' | b'(' | b'"' | b',' | b' ') || DOMAINS.contains(&extension) {
            return None;
        }
        let starts_number = |separator: &&&[u8]| rest.strip_prefix(**separator).is_some_and(starts_with_digit);
        let separator = SEPARATORS.iter().find(starts_number)?;
        end += separator.len();
        end += run(&text[end..], u8::is_ascii_digit);
        if matches!(text.get(end), Some(b':' | b',')) && starts_with_digit(&text[end + 1..]) {
            end += 1 + run(&text[end + 1..], u8::is_ascii_digit);
        } else if *separator == b"(" && !text[end..].starts_with(b"):") {
            // A call such as `cart.add(3)`.
            return None;
        }
        let start = text[..dot].iter().rposition(|byte| b" \t\"'(<[=`".contains(byte)).map_or(0, |at| at + 1);
        Some(start..end)
    })
}

/// The first word that looks like the name of a file, without a line number or the name of a test after it.
pub fn file_in(text: &str) -> Option<&str> {
    let is_file = |word: &&str| {
        word.rsplit_once('.').is_some_and(|(name, extension)| {
            let is_short = extension.len() <= MAX_EXTENSION && extension.bytes().all(|it| it.is_ascii_alphanumeric());
            !name.is_empty() && is_short && extension.starts_with(|first: char| first.is_ascii_lowercase())
        })
    };
    text.split([' ', '\t', ':', '(', ')', ',', '"', '\'', '`']).find(is_file)
}

fn starts_with_digit(text: &[u8]) -> bool {
    text.first().is_some_and(u8::is_ascii_digit)
}

fn run(text: &[u8], belongs: fn(&u8) -> bool) -> usize {
    text.iter().position(|byte| !belongs(byte)).unwrap_or(text.len())
}
