//! Estimates how many tokens a text costs, without a vocabulary.
//!
//! A tokenizer mostly splits where one kind of character meets another, so the estimate sums a price for each
//! pair of neighbouring bytes. The prices are a least-squares fit to o200k on logs, code and prose.

const LOWER: u8 = 0;
const UPPER: u8 = 1;
const DIGIT: u8 = 2;
const SPACE: u8 = 3;
const NEWLINE: u8 = 4;
const SYMBOL: u8 = 5;
/// The first byte of a character of three or four bytes: CJK, box drawing, emoji.
const WIDE: u8 = 6;
const OTHER: u8 = 7;

const UNITS_PER_TOKEN: usize = 32;
/// Rows are the previous byte's class, columns this byte's.
const PRICES: [[u8; 8]; 8] = [
    [3, 4, 18, 20, 28, 13, 18, 3],
    [10, 6, 61, 0, 41, 28, 18, 3],
    [60, 14, 9, 29, 59, 32, 18, 3],
    [0, 0, 43, 2, 36, 16, 18, 3],
    [30, 17, 34, 20, 5, 20, 18, 3],
    [23, 26, 35, 27, 11, 15, 18, 3],
    [23, 26, 35, 27, 11, 15, 18, 2],
    [23, 26, 35, 27, 11, 15, 16, 3],
];
/// Rules such as `=====` merge into very few tokens.
const REPEATED_SYMBOL: u8 = 1;

const CLASSES: [u8; 256] = {
    let mut classes = [SYMBOL; 256];
    let mut byte = 0;
    while byte < 256 {
        classes[byte] = match byte as u8 {
            b'a'..=b'z' => LOWER,
            b'A'..=b'Z' => UPPER,
            b'0'..=b'9' => DIGIT,
            b' ' | b'\t' => SPACE,
            b'\n' => NEWLINE,
            0xe0.. => WIDE,
            0x80.. => OTHER,
            _ => SYMBOL,
        };
        byte += 1;
    }
    classes
};

/// The tokens of `text`, taken to start at the beginning of a line.
pub fn estimate(text: impl AsRef<[u8]>) -> usize {
    of_bytes(text.as_ref())
}

/// Not generic, so that it is compiled here, for speed, whoever calls it.
fn of_bytes(bytes: &[u8]) -> usize {
    let (mut previous, mut previous_class, mut units) = (b'\n', NEWLINE, 0);
    for &byte in bytes {
        let class = CLASSES[usize::from(byte)];
        let price = PRICES[usize::from(previous_class & 7)][usize::from(class & 7)];
        units += usize::from(if byte == previous && class == SYMBOL { REPEATED_SYMBOL } else { price });
        (previous, previous_class) = (byte, class);
    }
    units.div_ceil(UNITS_PER_TOKEN)
}

/// The same for compact JSON, where `":"` and the like are one token. A quarter for each quote fits real schemas.
pub fn estimate_json(json: &str) -> usize {
    estimate(json).saturating_sub(json.matches('"').count() / 4)
}
