//! Finds the places where one of many literals may start, at a lookup a byte.
//!
//! An automaton would have to be built afresh for each secret that turns up. This table only gains an entry.

const TABLE_BITS: u32 = 15;

/// What may start at a place, as bits.
pub type Kinds = u8;
pub const KNOWN_VALUE: Kinds = 1;
pub const FORM: Kinds = 2;
pub const SECRET_NAME: Kinds = 4;
pub const KEY_BLOCK: Kinds = 8;

pub struct Prefilter(Box<[Kinds; 1 << TABLE_BITS]>);

impl Default for Prefilter {
    fn default() -> Self {
        Self(Box::new([0; 1 << TABLE_BITS]))
    }
}

impl Prefilter {
    /// Only the first three bytes count, in either case.
    pub fn add(&mut self, literal: &str, kind: Kinds) {
        if let Some(&[first, second, third]) = literal.as_bytes().first_chunk() {
            self.0[slot([first, second, third, 0])] |= kind;
        }
    }

    /// The first place at or after `from` that is worth a look, and has at least four bytes.
    pub fn next(&self, text: &[u8], from: usize) -> Option<(usize, Kinds)> {
        let kinds = |window: &[u8; 4]| self.0[slot(*window)];
        let at = from + text.get(from..)?.array_windows().position(|window| kinds(window) != 0)?;
        Some((at, kinds(text[at..].first_chunk()?)))
    }
}

#[inline]
fn slot(window: [u8; 4]) -> usize {
    const THREE_BYTES_WITHOUT_CASE: u32 = 0x00df_dfdf;
    const GOLDEN_RATIO: u32 = 0x9e37_79b1;
    ((u32::from_le_bytes(window) & THREE_BYTES_WITHOUT_CASE).wrapping_mul(GOLDEN_RATIO) >> (32 - TABLE_BITS)) as usize
}
