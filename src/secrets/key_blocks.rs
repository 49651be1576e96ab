//! Finds the body of a private key in PEM, OpenSSH or PGP armour.
//!
//! Each line is a secret of its own. So line numbers stay true, a line is known again when it turns up alone, and
//! whatever stands around the lines is kept: grep's prefixes, a diff's signs, a string's quotes and `\n`.

use std::ops::Range;

use super::values::looks_random;

pub const LABEL: &str = "PRIVATE_KEY";
/// What the first and the last line of the armour both hold.
pub const LITERAL: &str = "PRIVATE KEY";
const DASHES: &str = "-----";
const LONGEST_KEY: usize = 16 << 10;
const LONGEST_TITLE: usize = 32;
const SHORTEST_LINE: usize = 16;
/// A run this long is key material even if it is mostly padding.
const FULL_LINE: usize = 64;
/// At the end of a key: its last line, a PGP checksum, and what stands before the closing armour on its line.
const SHORT_LINES: usize = 3;
const HEADERS: [&str; 4] = ["Proc-Type:", "DEK-Info:", "Version:", "Comment:"];

/// The lines of the key that the armour at `at` begins or ends. Output that was cut may hold only one of the two.
pub fn lines_at(text: &str, at: usize) -> Option<Vec<Range<usize>>> {
    let (before, rest) = text.split_at_checked(at)?;
    let after = rest.strip_prefix(LITERAL)?.trim_start_matches(" BLOCK").strip_prefix(DASHES)?;
    let near = before.floor_char_boundary(at.saturating_sub(LONGEST_TITLE));
    let title = near + before[near..].rfind(DASHES)?;
    // In a diff each line starts with a sign, and `+` is also a letter of base64.
    let is_added = before[..title].ends_with('+');
    if before[title + DASHES.len()..].starts_with("BEGIN") {
        let window = &after[..after.floor_char_boundary(LONGEST_KEY)];
        let start = text.len() - after.len();
        let lines = lines_of(window.split(DASHES).next()?, start);
        let closing = window.find(DASHES).filter(|end| window[*end..].trim_start_matches('-').starts_with("END"));
        Some(body(text, &lines, is_added, closing.is_some()))
    } else {
        let far = before.floor_char_boundary(title.saturating_sub(LONGEST_KEY));
        let start = before[far..title].rfind(DASHES).map_or(far, |previous| far + previous + DASHES.len());
        let mut lines = lines_of(&before[start..title], start);
        lines.reverse();
        let tail = lines
            .iter()
            .take(SHORT_LINES + 1)
            .position(|line| runs(text, line, is_added).any(|run| is_full(&text[run])))?;
        let short = lines[..tail].iter().filter_map(|line| last_line(text, line, is_added));
        Some(short.chain(body(text, &lines[tail..], is_added, false)).collect())
    }
}

/// The key material in these lines, up to the first that cannot belong to a key.
fn body(text: &str, lines: &[Range<usize>], is_added: bool, is_closed: bool) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        let count = found.len();
        if HEADERS.iter().any(|header| text[line.clone()].contains(header)) {
            continue;
        }
        found.extend(runs(text, line, is_added).filter(|run| is_full(&text[run.clone()])));
        let may_end = is_closed && index + SHORT_LINES >= lines.len();
        if let Some(short) = last_line(text, line, is_added).filter(|run| may_end && found.last() != Some(run))
            && (!found.is_empty() || text[short.clone()].contains(|it: char| it.is_ascii_digit()))
        {
            found.push(short);
        }
        let is_blank = !text[line.clone()].contains(|it: char| it.is_ascii_alphabetic());
        if found.len() == count && !is_blank {
            break;
        }
    }
    found
}

fn is_full(run: &str) -> bool {
    run.len() >= FULL_LINE || run.len() >= SHORTEST_LINE && looks_random(run)
}

/// The run that ends a line, but for quotes and the like. A line number or a file's name is followed by more.
fn last_line(text: &str, line: &Range<usize>, is_added: bool) -> Option<Range<usize>> {
    let run = runs(text, line, is_added).filter(|run| run.len() > 1).last()?;
    let is_last = !text[run.end..line.end].contains([':', '-', '\t', '(', ')', '.']);
    (is_last && text[run.clone()].contains(|it: char| it.is_ascii_alphabetic())).then_some(run)
}

/// Lines end at a line break, or at one that is escaped in a string.
fn lines_of(text: &str, mut start: usize) -> Vec<Range<usize>> {
    let lines = text.split_inclusive('\n').flat_map(|line| line.split_inclusive(r"\n"));
    let range = |line: &str| {
        let content = line.trim_end_matches(r"\n").trim_end_matches('\\').trim_end_matches(r"\r");
        start += line.len();
        start - line.len()..start - line.len() + content.len()
    };
    lines.map(range).collect()
}

/// The runs of base64 in a line.
fn runs(text: &str, line: &Range<usize>, is_added: bool) -> impl Iterator<Item = Range<usize>> {
    let mut start = line.start + usize::from(is_added && text[line.clone()].starts_with('+'));
    let pieces = text.as_bytes()[start..line.end].split(|byte| !byte.is_ascii_alphanumeric() && !b"+/=".contains(byte));
    let ranges = pieces.map(move |piece| {
        let run = start..start + piece.len();
        start = run.end + 1;
        // A colour, such as `ESC[1;32m`, ends in letters of base64.
        let digits = piece.iter().take_while(|byte| byte.is_ascii_digit()).count();
        let is_coloured = piece.get(digits) == Some(&b'm') && text[line.start..run.start].ends_with(['[', ';']);
        if is_coloured { run.start + digits + 1..run.end } else { run }
    });
    ranges.filter(|run| !run.is_empty())
}
