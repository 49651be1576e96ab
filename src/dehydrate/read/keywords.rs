//! Finds the few places in a large text that may report trouble, sixteen bytes at a time.
//!
//! This is the Teddy algorithm, which aho-corasick has for x86 and Arm but not for wasm. Stems are dealt into eight
//! buckets. For each of a stem's four positions, a table gives the buckets that allow a byte there; a place where
//! some bucket allows all four bytes is then compared with that bucket's stems.

use std::sync::LazyLock;

use wide::u8x16;

use super::simd::{LANES, each, equal, load, within};

/// Every cue that can start a finding holds one of these, in any case, and so does `"level":50`.
/// A test in cues.rs keeps it so.
const BUCKETS: [&[&[u8]]; 8] = [
    &[b"erro", b"err!", b"erre", b"pani", b"____", br#"l":5"#, br#"l":6"#],
    &[b"fail", b"fata", b"segf", b"segm", b"falh", b"fall"],
    &[b"not ", b"no s", b"no m", b"no r", b"no t"],
    &[b"exce", b"exit", b"expe", b"fehl"],
    &[b"warn", b"cann", b"deni", b"sani"],
    &[b"unde", b"unab", b"unre", b"unca"],
    &[b"trac", b"abor", b"asse", b"crit", b"inva"],
    &[b"kill", b"d ou", b"refu", b"econ", b"conf", b"f me"],
];
/// Marks of failure outside ASCII. They are compared wherever a character of their range starts.
pub(super) const MARKS: [&str; 12] = ["✕", "✖", "✗", "✘", "×", "●", "❌", "错误", "失败", "失敗", "エラー", "шибка"];

const STEM: usize = 4;
/// Keeps the bits that tell letters apart, so that case does not matter.
const LETTER: u8 = 0x1f;

static TABLES: LazyLock<[[u8x16; 2]; STEM]> = LazyLock::new(|| {
    let mut tables = [[[0u8; LANES]; 2]; STEM];
    for (bucket, stems) in BUCKETS.iter().enumerate() {
        for stem in *stems {
            for (table, byte) in tables.iter_mut().zip(*stem) {
                table.as_flattened_mut()[usize::from(byte & LETTER)] |= 1 << bucket;
            }
        }
    }
    tables.map(|halves| halves.map(u8x16::from))
});

/// Where the first stem or mark at or after `from` starts.
pub fn next_keyword(bytes: &[u8], from: usize) -> Option<usize> {
    let tables = *TABLES;
    let mut at = from;
    while let Some(block) = bytes[at..].first_chunk::<{ LANES + STEM - 1 }>() {
        let allowed = |offset: usize| {
            let letters = load(block, offset) & u8x16::splat(LETTER);
            let [low, high] = tables[offset];
            low.shuffle_zeroing(letters) | high.shuffle_zeroing(letters - u8x16::splat(LANES as u8))
        };
        let buckets = allowed(0) & allowed(1) & allowed(2) & allowed(3);
        // 0xc3 to 0xe9 lead every mark.
        let places = !equal(buckets, 0) | within(load(block, 0), 0xc3, 0xe9);
        if let Some(lane) = each(places).find(|&lane| is_keyword(bytes, at + lane, buckets.as_array()[lane])) {
            return Some(at + lane);
        }
        at += LANES;
    }
    (at..bytes.len()).find(|&at| bytes[at] > b' ' && is_keyword(bytes, at, u8::MAX))
}

fn is_keyword(bytes: &[u8], at: usize, mut buckets: u8) -> bool {
    let rest = &bytes[at..];
    if !rest[0].is_ascii() {
        return MARKS.iter().any(|mark| mark.as_bytes()[0] == rest[0] && rest.starts_with(mark.as_bytes()));
    }
    let Some(found) = rest.first_chunk::<STEM>() else { return false };
    // `TypeError` and `timed out` report something, and `passed` and `handles_error` do not.
    let is_inside_word = match (bytes[..at].last(), found) {
        (_, [_, b' ' | b'"', ..])
        | (None, _)
        | (Some(b'a'..=b'z'), [b'A'..=b'Z', ..])
        | (Some(b'A'..=b'Z'), [b'A'..=b'Z', b'a'..=b'z', ..]) => false,
        (Some(before), _) => {
            before.is_ascii_alphabetic() || matches!(before, b'_' | b'/') || bytes[..at].ends_with(b"::")
        }
    };
    if is_inside_word {
        return false;
    }
    let folded = |bytes: &[u8; STEM]| u32::from_ne_bytes(*bytes) | 0x2020_2020;
    let found = folded(found);
    while buckets != 0 {
        if BUCKETS[buckets.trailing_zeros() as usize].iter().any(|stem| stem.first_chunk().map(folded) == Some(found)) {
            return true;
        }
        buckets &= buckets - 1;
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_every_stem_at_every_offset() {
        let marks = MARKS.iter().map(|mark| mark.as_bytes());
        for stem in BUCKETS.into_iter().flatten().copied().chain(marks) {
            for offset in 0..40 {
                let text = [&b".".repeat(offset)[..], &stem.to_ascii_uppercase(), &b"z".repeat(40 - offset)].concat();
                assert_eq!(next_keyword(&text, 0), Some(offset), "{}", text.escape_ascii());
                assert_eq!(next_keyword(&text, offset + 1), None, "{}", text.escape_ascii());
            }
        }
    }

    #[test]
    fn a_stem_counts_where_a_word_starts() {
        for (text, is_found) in
            [("TypeError", true), ("IOError", true), ("PASSED", false), ("extracting", false), ("a_error", false)]
        {
            assert_eq!(next_keyword(text.as_bytes(), 0).is_some(), is_found, "{text}");
        }
    }
}
