//! Takes the comments and the layout out of a lexicon file at compile time. They are a sixth of its bytes.

/// The file's text with each entry on one line, and no comment and no space after a comma or colon or around a plus.
macro_rules! packed {
    ($file:literal) => {{
        const TEXT: &[u8] = include_bytes!($file);
        const PADDED: ([u8; TEXT.len()], usize) = packing::pack(TEXT);
        const BYTES: [u8; PADDED.1] = *PADDED.0.first_chunk().unwrap();
        const { if let Ok(text) = str::from_utf8(&BYTES) { text } else { panic!("a lexicon file is UTF-8") } }
    }};
}
pub(super) use packed;

/// The packed bytes, and how many they are.
pub const fn pack<const N: usize>(text: &[u8]) -> ([u8; N], usize) {
    let (mut packed, mut length) = ([0; N], 0);
    let (mut at, mut last, mut is_comment) = (0, b'\n', false);
    while at < N {
        let (byte, next) = (text[at], if at + 1 < N { text[at + 1] } else { 0 });
        is_comment = byte != b'\n' && (is_comment || (byte == b'#' && last == b'\n'));
        let is_layout = match byte {
            b' ' => matches!(last, b',' | b':' | b'+') || next == b'+',
            b'\n' => last == b'\n' || next == b' ',
            _ => byte == b'\r',
        };
        if !is_comment && !is_layout {
            (packed[length], last) = (byte, byte);
            length += 1;
        }
        at += 1;
    }
    (packed, length)
}
