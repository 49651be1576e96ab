//! Tests on sixteen bytes at once.

use wide::u8x16;

pub const LANES: usize = 16;

/// The sixteen bytes at `at`, which the caller has made sure are there.
#[inline]
pub fn load(bytes: &[u8], at: usize) -> u8x16 {
    u8x16::from(*bytes[at..].first_chunk::<LANES>().expect("a whole block"))
}

#[inline]
pub fn equal(block: u8x16, byte: u8) -> u8x16 {
    block.simd_eq(u8x16::splat(byte))
}

#[inline]
pub fn within(block: u8x16, first: u8, last: u8) -> u8x16 {
    let offsets = block - u8x16::splat(first);
    offsets.min(u8x16::splat(last - first)).simd_eq(offsets)
}

/// The lanes that are set in a mask, lowest first.
#[inline]
pub fn each(mask: u8x16) -> impl Iterator<Item = usize> {
    bits(mask.to_bitmask().into())
}

/// The bits that are set, lowest first.
#[inline]
pub fn bits(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        bit
    })
}
