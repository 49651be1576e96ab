//! Reduces a line to the forms that cues are matched against and that lines are compared by.

use wide::u8x16;

use super::simd::{LANES, each, equal, load, within};

/// Stands for any number but zero, which stays `0`: "0 failed" and "3 failed" say opposite things.
const NUMBER: u8 = b'9';
/// Zeros after the line, so that whole blocks can be read at its end.
const PADDING: usize = 2 * LANES;

/// A line with single spaces, no indent, and each number as one mark.
#[derive(Default)]
pub struct NormalizedLine {
    /// Both hold a space, the line, and the padding.
    source: Vec<u8>,
    padded: Vec<u8>,
    length: usize,
}

impl NormalizedLine {
    pub fn read(&mut self, text: &[u8]) {
        let room = 1 + text.len() + PADDING;
        if self.source.len() < room {
            self.source.resize(room, b' ');
            self.padded.resize(room, b' ');
        }
        let (source, out) = (&mut self.source[..room], &mut self.padded[1..room]);
        source[1..=text.len()].copy_from_slice(text);
        source[room - PADDING..].copy_from_slice(&[0; PADDING]);

        let is_digit = |block| within(block, b'0', b'9');
        let is_space = |block| equal(block, b' ') | equal(block, b'\t');
        let (mut at, mut length) = (0, 0);
        while at < text.len() {
            let [before, block, after] = [0, 1, 2].map(|offset| load(source, at + offset));
            let is_number = is_digit(block) & (is_digit(after) | !equal(block, b'0'));
            let marked = is_number.select(u8x16::splat(NUMBER), is_space(block).select(u8x16::splat(b' '), block));
            out[length..][..LANES].copy_from_slice(marked.as_array());
            // The block is kept up to its first run of digits or spaces, and the next one starts after that run.
            let repeats = ((is_digit(block) & is_digit(before)) | (is_space(block) & is_space(before))).to_bitmask();
            let kept = (repeats.trailing_zeros() as usize).min(LANES).min(text.len() - at);
            length += kept;
            at += kept + (repeats >> kept).trailing_ones() as usize;
        }
        out[length..][..PADDING].copy_from_slice(&[0; PADDING]);
        self.length = length;
    }

    pub fn bytes(&self) -> &[u8] {
        &self.padded[1..=self.length]
    }

    /// The same with zeros after it, so that a search by blocks covers all of it.
    pub fn padded(&self) -> &[u8] {
        &self.padded[1..=self.length + PADDING]
    }

    /// The eight bytes at `at`, with zeros past the end.
    pub fn word_at(&self, at: usize) -> u64 {
        u64::from_le_bytes(*self.padded[1 + at..].first_chunk().expect("padded"))
    }

    /// Each block's offset, the bytes that precede its own, and its own.
    pub fn blocks(&self) -> impl Iterator<Item = (usize, u8x16, u8x16)> {
        (0..=self.length).step_by(LANES).map(|at| (at, load(&self.padded, at), load(&self.padded, at + 1)))
    }

    /// A hash that is equal for lines that differ only in numbers, paths and identifiers.
    pub fn template(&self) -> u64 {
        let (mut template, mut start, mut is_name) = (0u64, 0, false);
        for (at, before, block) in self.blocks() {
            // JSON logs have quotes where others have spaces. A word that was cut short with dots counts as a name.
            let ends = equal(block, b' ') | equal(block, b'"') | equal(block, 0);
            let joins = equal(block, b'_') | equal(block, b'\\') | (equal(block, b'.') & equal(before, b'.'));
            let mut names = (joins | within(block, b'/', b'9')).to_bitmask();
            for lane in each(ends).take_while(|lane| at + lane <= self.length) {
                let word = if is_name || names & ((1 << lane) - 1) != 0 { 1 } else { self.hash_word(start, at + lane) };
                template = (template.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
                (start, is_name, names) = (at + lane + 1, false, names >> lane << lane);
            }
            is_name |= names != 0;
        }
        template
    }

    /// Its first and last eight bytes tell a word well enough.
    fn hash_word(&self, start: usize, end: usize) -> u64 {
        match end - start {
            length @ ..8 => self.word_at(start) & ((1 << (8 * length)) - 1),
            _ => self.word_at(start) ^ self.word_at(end - 8).rotate_left(29),
        }
    }

    /// Where the message starts, after the timestamps, levels and job names that loggers put before it.
    pub fn body_start(&self) -> usize {
        let (bytes, mut start) = (self.bytes(), 0);
        while let Some(length) = memchr::memchr(b' ', &bytes[start..]) {
            let is_prefix = match &bytes[start..start + length] {
                b"npm" | b"error" | b"ERR!" | b"gyp" | b"stack" | b"remote:" | b"|" | b"INFO" | b"DEBUG" | b"#9" => {
                    true
                }
                [b'[', .., b']'] | [b'[', .., b']', b':'] => length < 48,
                word => {
                    length > 2
                        && word.iter().all(|byte| matches!(byte, b'+'..=b':' | b'T' | b'Z' | b'='))
                        && word.contains(&NUMBER)
                }
            };
            if !is_prefix {
                break;
            }
            start += length + 1;
        }
        start
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn normalized(text: &str) -> NormalizedLine {
        let mut normalized = NormalizedLine::default();
        normalized.read(text.as_bytes());
        normalized
    }

    #[test]
    fn numbers_and_spaces_fold_at_any_offset() {
        for offset in 0..40 {
            let (lead, run) = ("x".repeat(offset + 1), " \t".repeat(offset + 1));
            let text = format!("{lead} 0 failed,{run}10 of {} took 0.05s 7", "1".repeat(offset + 1));
            assert_eq!(normalized(&text).bytes(), format!("{lead} 0 failed, 9 of 9 took 0.9s 9").as_bytes());
        }
    }

    #[test]
    fn a_template_ignores_names_and_nothing_else() {
        let template = |text| normalized(text).template();
        assert_eq!(
            template("cannot open src/a.c after 3 tries"),
            template("cannot open some_very_long_file_name after 12 tries")
        );
        assert_ne!(template("cannot open src/a.c after 3 tries"), template("cannot read src/a.c after 3 tries"));
        assert_ne!(template("at 3: undefinedReferenceA"), template("at 3: undefinedReferenceB"));
    }
}
