//! Finds the lines in the middle of a large log that are unlike all before them, or that name a new place in the code.
//!
//! There is no time to compare lines, so each gets a few fingerprints that ignore digits. A fingerprint that is new
//! counts only where few are: where most lines bring a new one, it tells nothing.

use std::ops::Range;

use wide::u8x16;

use super::simd::{LANES, bits, equal, load};

/// A line's start, its end, its number of letters, and a place in it.
const KINDS: usize = 4;
const SLOTS: usize = 1 << 13;
/// In one batch, a kind of fingerprint is ignored if more than so many are new, and else gives its first few.
const MAX_NEW: usize = 32;
const MAX_FOUND: usize = 6;
const BLOCK: usize = 4 * LANES;

pub struct UnusualLines {
    seen: Box<[[bool; SLOTS]; KINDS]>,
    new: [Vec<usize>; KINDS],
}

impl Default for UnusualLines {
    fn default() -> Self {
        Self { seen: Box::new([[false; SLOTS]; KINDS]), new: Default::default() }
    }
}

impl UnusualLines {
    /// An offset in each unusual line of `batch`. `bytes` must go on for a block after it.
    pub fn find(&mut self, bytes: &[u8], batch: Range<usize>) -> Vec<usize> {
        let word = |at: usize| u64::from_le_bytes(bytes[at..at + 8].try_into().expect("eight bytes"));
        let (mut start, mut letters) = (batch.start, 0);
        for at in (batch.start.max(size_of::<u64>())..batch.end).step_by(BLOCK) {
            let block: &[u8; BLOCK] = bytes[at..].first_chunk().expect("inside the window");
            let mask = |test: fn(u8x16) -> u8x16| {
                (0..BLOCK)
                    .step_by(LANES)
                    .fold(0, |mask, lane| mask | u64::from(test(load(block, lane)).to_bitmask()) << lane)
            };
            let (newlines, colons) = (mask(|lanes| equal(lanes, b'\n')), mask(|lanes| equal(lanes, b':')));
            // Adding this carries the bytes from `a` on into the top bit.
            let mut lowercase = mask(|lanes| lanes + u8x16::splat(0x80 - b'a'));
            let in_batch = u64::MAX >> BLOCK.saturating_sub(batch.end - at);
            for colon in bits(colons & !(colons >> 1) & (lowercase << 1 | 1) & in_batch).map(|bit| at + bit) {
                if bytes[colon - 1].is_ascii_lowercase() && bytes[colon + 1].is_ascii_digit() {
                    self.note(3, word(colon - 5), colon);
                }
            }
            for bit in bits(newlines & in_batch) {
                let (end, in_line) = (at + bit, (1 << bit) - 1);
                letters += (lowercase & in_line).count_ones();
                self.note(0, without_digits(word(start)), end);
                self.note(1, without_digits(word(end - 8)), end);
                self.note(2, letters.into(), end);
                (start, letters, lowercase) = (end + 1, 0, lowercase & !in_line);
            }
            letters += lowercase.count_ones();
        }
        let telling = std::mem::take(&mut self.new).into_iter().filter(|new| new.len() <= MAX_NEW);
        telling.flat_map(|new| new.into_iter().take(MAX_FOUND)).collect()
    }

    #[inline(always)]
    fn note(&mut self, kind: usize, fingerprint: u64, at: usize) {
        let slot = fingerprint.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - SLOTS.ilog2());
        if !std::mem::replace(&mut self.seen[kind][slot as usize], true) {
            self.new[kind].push(at);
        }
    }
}

/// Makes all digits one. They have bit 4 set and bit 6 clear, as only a few signs do.
fn without_digits(word: u64) -> u64 {
    word & !((word >> 4 & !(word >> 6) & 0x0101_0101_0101_0101) * 0x0f)
}
