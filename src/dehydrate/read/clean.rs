//! Turns one raw line into the text that a terminal would have shown.

use super::sieve::next_suspect;

const ESCAPE: u8 = 0x1b;
const BELL: u8 = 0x07;
/// Longer lines are abridged.
const MAX_LINE: usize = 1200;
const PIECE: usize = 240;
pub const CUT_MARK: &str = " […] ";

/// Appends `raw` to `out` without colours, control codes, overwritten progress or a CI timestamp.
/// Returns whether any of it was red.
pub fn clean_line(raw: &[u8], out: &mut String) -> bool {
    let start = out.len();
    let raw = without_ci_stamp(raw).trim_ascii_end();
    // No early exit, so that the test compiles to vector instructions.
    let has_controls = raw.iter().fold(false, |found, &byte| found | is_control(byte));
    let mut red = false;
    if has_controls {
        push_text(&visible(raw, &mut red), out);
    } else {
        push_text(raw, out);
    }
    if out.len() - start > MAX_LINE {
        let abridged = abridge(&out[start..]);
        out.replace_range(start.., &abridged);
    }
    red
}

fn is_control(byte: u8) -> bool {
    (byte < b' ' && byte != b'\t') | (byte == 0x7f)
}

fn push_text(bytes: &[u8], out: &mut String) {
    match str::from_utf8(bytes) {
        Ok(text) if text.is_ascii() => out.push_str(text),
        // Terminals act on the C1 controls as they do on escape sequences.
        _ => out
            .extend(String::from_utf8_lossy(bytes).chars().filter(|c| !matches!(c, '\u{80}'..='\u{9f}' | '\u{feff}'))),
    }
}

fn visible(raw: &[u8], red: &mut bool) -> Vec<u8> {
    let mut shown = Vec::with_capacity(raw.len().min(MAX_LINE));
    // Where the text that a carriage return would overwrite starts, and whether one is waiting for text.
    let (mut overwritable, mut returned) = (0, false);
    let mut rest = raw;
    while let Some((&byte, after)) = rest.split_first() {
        let length = rest.iter().position(|&byte| is_control(byte)).unwrap_or(rest.len());
        if length == 0 {
            returned |= byte == b'\r';
            rest = if byte == ESCAPE { skip_escape(after, red) } else { after };
            continue;
        }
        let text;
        (text, rest) = rest.split_at(length);
        if returned && text.trim_ascii().is_empty() {
            continue;
        }
        if std::mem::take(&mut returned) {
            // An error that a progress bar went on to paint over is still an error.
            if overwritable < MAX_LINE && reports_trouble(&shown[overwritable..]) {
                shown.push(b' ');
                overwritable = shown.len();
            }
            shown.truncate(overwritable);
        }
        shown.extend_from_slice(text);
    }
    shown.truncate(shown.trim_ascii_end().len());
    shown
}

/// A bar's own figures, as in `40% val_error=0.5`, are no report.
fn reports_trouble(frame: &[u8]) -> bool {
    let is_label = |at: usize| frame[at..].iter().find(|byte| !byte.is_ascii_alphabetic()) == Some(&b':');
    next_suspect(frame, 0).is_some_and(|at| is_label(at) || !frame.contains(&b'%'))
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
        *red |= parameters.split(|&byte| byte == b';').any(|number| matches!(number, b"31" | b"91" | b"41"));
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
    if let Some(at) = next_suspect(&text.as_bytes()[..tail_start], head_end) {
        pieces.push(piece((at - PIECE / 4).max(head_end), (at + PIECE).min(tail_start)));
    }
    pieces.push(piece(tail_start, text.len()));
    pieces.join(CUT_MARK)
}
