//! Turns one raw line into the text that a terminal would have shown.

use super::keywords::next_keyword;
use super::simd::{LANES, within};

const ESCAPE: u8 = 0x1b;
const BELL: u8 = 0x07;
/// Longer lines are abridged.
pub const MAX_LINE: usize = 1200;
/// pip gives all the versions that it installed in one line.
const MAX_VERSIONS: usize = 4000;
const PIECE: usize = 240;
pub const CUT_MARK: &str = " […] ";

pub struct Cleaned {
    /// Whether any of the line was red.
    pub red: bool,
    pub is_cut: bool,
}

/// Appends `raw` to `out` without colours, control codes, overwritten progress or a CI timestamp.
pub fn clean_line(raw: &[u8], out: &mut Vec<u8>) -> Cleaned {
    let start = out.len();
    let raw = without_ci_stamp(raw).trim_ascii_end();
    let mut red = false;
    if plain_length(raw) == raw.len() {
        out.extend_from_slice(raw);
    } else {
        push_visible(raw, out, &mut red);
        if !out[start..].is_ascii() {
            repair_text(out, start);
        }
    }
    let limit = if out[start..].starts_with(b"Successfully installed ") { MAX_VERSIONS } else { MAX_LINE };
    let is_cut = out.len() - start > limit;
    if is_cut {
        let abridged = abridge(&String::from_utf8_lossy(&out[start..]));
        out.splice(start.., abridged.bytes());
    }
    Cleaned { red, is_cut }
}

/// How many bytes of printable ASCII `text` starts with.
fn plain_length(text: &[u8]) -> usize {
    let (blocks, _) = text.as_chunks::<LANES>();
    let is_plain = |block: &[u8; LANES]| within((*block).into(), b' ', b'~').all();
    let at = LANES * blocks.iter().take_while(|block| is_plain(block)).count();
    if at + LANES > text.len() && text.last_chunk().is_some_and(is_plain) {
        return text.len();
    }
    at + text[at..].iter().take_while(|byte| (b' '..=b'~').contains(byte)).count()
}

fn is_control(byte: u8) -> bool {
    (byte < b' ' && byte != b'\t') | (byte == 0x7f)
}

/// Makes valid UTF-8 of the bytes from `start`, without a BOM or the C1 controls, which terminals act on.
fn repair_text(out: &mut Vec<u8>, start: usize) {
    let bytes = &out[start..];
    if str::from_utf8(bytes).is_err() || memchr::memchr2(0xc2, 0xef, bytes).is_some() {
        let text = String::from_utf8_lossy(bytes).replace(|c| matches!(c, '\u{80}'..='\u{9f}' | '\u{feff}'), "");
        out.splice(start.., text.bytes());
    }
}

fn push_visible(raw: &[u8], out: &mut Vec<u8>, red: &mut bool) {
    let start = out.len();
    // Where the text that a carriage return would overwrite starts, and whether one is waiting for text.
    let (mut overwritable, mut returned) = (start, false);
    let mut rest = raw;
    while let Some((&byte, after)) = rest.split_first() {
        if is_control(byte) {
            returned |= byte == b'\r';
            rest = if byte == ESCAPE { skip_escape(after, red) } else { after };
            continue;
        }
        let plain = plain_length(rest);
        let text;
        (text, rest) = rest.split_at(plain + rest[plain..].iter().take_while(|&&byte| !is_control(byte)).count());
        if returned && text.trim_ascii().is_empty() {
            continue;
        }
        if std::mem::take(&mut returned) {
            // An error that a progress bar went on to paint over is still an error.
            if overwritable - start < MAX_LINE && reports_trouble(&out[overwritable..]) {
                out.push(b' ');
                overwritable = out.len();
            }
            out.truncate(overwritable);
        }
        out.extend_from_slice(text);
    }
    out.truncate(start + out[start..].trim_ascii_end().len());
}

/// A bar's own figures, as in `40% val_error=0.5`, are no report.
fn reports_trouble(frame: &[u8]) -> bool {
    let is_label = |at: usize| frame[at..].iter().find(|byte| !byte.is_ascii_alphabetic()) == Some(&b':');
    next_keyword(frame, 0).is_some_and(|at| is_label(at) || !frame.contains(&b'%'))
}

/// Returns what follows the escape sequence whose first byte has been taken.
fn skip_escape<'a>(sequence: &'a [u8], red: &mut bool) -> &'a [u8] {
    let after = |from: usize, is_final: fn(u8) -> bool| {
        sequence[from..].iter().position(|&byte| is_final(byte)).map(|at| from + at + 1)
    };
    let length = match sequence.first() {
        Some(b'[') => after(1, |byte| !(0x20..0x40).contains(&byte)),
        Some(b']' | b'P' | b'_') => {
            after(1, |byte| byte == BELL || byte == ESCAPE).map(|end| end + usize::from(sequence[end - 1] == ESCAPE))
        }
        _ => after(0, |byte| !(0x20..0x30).contains(&byte)),
    };
    let (code, rest) = sequence.split_at(length.unwrap_or(1).min(sequence.len()));
    if let [b'[', parameters @ .., b'm'] = code {
        // After 38 or 48 come the numbers of another colour, such as `38;5;31`, which is blue.
        let mut codes = parameters.split(|&byte| byte == b';').take_while(|number| !matches!(*number, b"38" | b"48"));
        *red |= codes.any(|number| matches!(number, b"31" | b"91" | b"41"));
    }
    rest
}

/// GitHub Actions starts each line with `2026-01-02T03:04:05.1234567Z `, and its CLI puts the job and step before that.
fn without_ci_stamp(raw: &[u8]) -> &[u8] {
    fn after_stamp(text: &[u8]) -> Option<&[u8]> {
        let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
        let (stamp, rest) = text.split_first_chunk::<28>()?;
        let is_stamp = (stamp[4], stamp[10], stamp[19], stamp[27]) == (b'-', b'T', b'.', b'Z');
        is_stamp.then(|| rest.strip_prefix(b" ").unwrap_or(rest))
    }
    after_stamp(raw).or_else(|| after_stamp(&raw[memchr::memchr_iter(b'\t', raw).nth(1)? + 1..])).unwrap_or(raw)
}

/// Keeps the start, the end, and the first stretch between them that may report trouble.
fn abridge(text: &str) -> String {
    let piece = |from: usize, to: usize| &text[text.floor_char_boundary(from)..text.floor_char_boundary(to)];
    let (head_end, tail_start) = (2 * PIECE, text.len() - PIECE);
    let mut pieces = vec![piece(0, head_end)];
    if let Some(at) = next_keyword(&text.as_bytes()[..tail_start], head_end) {
        pieces.push(piece((at - PIECE / 4).max(head_end), (at + PIECE).min(tail_start)));
    }
    pieces.push(piece(tail_start, text.len()));
    pieces.join(CUT_MARK)
}
