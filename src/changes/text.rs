//! Comparing and merging texts by line.

use std::fmt::Write;
use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};

/// Git looks this far for a zero byte.
const SNIFFED_BYTES: usize = 8000;
const CONTEXT_LINES: usize = 3;

/// Lines of the earlier text, and those that take their place.
#[derive(PartialEq)]
struct Edit<'a> {
    old: Range<usize>,
    new: Vec<&'a [u8]>,
}

pub(super) fn is_text(content: &[u8]) -> bool {
    !content[..content.len().min(SNIFFED_BYTES)].contains(&0)
}

pub(super) fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split_inclusive(|byte| *byte == b'\n')
}

/// Whether they are equal but for line ends, which git may convert on checkout.
pub(super) fn is_same_text(a: &[u8], b: &[u8]) -> bool {
    a.iter().filter(|byte| **byte != b'\r').eq(b.iter().filter(|byte| **byte != b'\r'))
}

fn edits<'a>(old: &'a [u8], new: &'a [u8]) -> Vec<Edit<'a>> {
    let input = InternedInput::new(old, new);
    let mut diff = Diff::compute(Algorithm::Histogram, &input);
    diff.postprocess_lines(&input);
    let range = |range: Range<u32>| range.start as usize..range.end as usize;
    let edits = diff.hunks().map(|hunk| Edit {
        old: range(hunk.before),
        new: input.after[range(hunk.after)].iter().map(|token| input.interner[*token]).collect(),
    });
    edits.collect()
}

/// The lines added and removed.
pub(super) fn line_counts(old: &[u8], new: &[u8]) -> (usize, usize) {
    edits(old, new).iter().fold((0, 0), |(added, removed), edit| (added + edit.new.len(), removed + edit.old.len()))
}

/// `base` with the edits of both sides, or `None` if they overlap. Unlike in git, edits of neighbouring lines merge,
/// and lines that both add at one place all stay, `theirs` first.
pub fn merge(base: &[u8], ours: &[u8], theirs: &[u8]) -> Option<Vec<u8>> {
    if ![base, ours, theirs].into_iter().all(is_text) {
        return None;
    }
    let mut all = edits(base, theirs);
    all.extend(edits(base, ours));
    all.sort_by_key(|edit| (edit.old.start, edit.old.end));
    all.dedup();
    // Lines that the user has typed again, or that an earlier attempt brought back, must not double.
    all.dedup_by(|second, first| {
        let is_repeated =
            first.old.is_empty() && first.old == second.old && first.new.iter().zip(&second.new).all(|(a, b)| a == b);
        if is_repeated && second.new.len() > first.new.len() {
            std::mem::swap(first, second);
        }
        is_repeated
    });
    if all.windows(2).any(|pair| pair[1].old.start < pair[0].old.end) {
        return None;
    }
    let base: Vec<_> = lines(base).collect();
    let (mut merged, mut next) = (Vec::new(), 0);
    for edit in &all {
        merged.extend(base[next..edit.old.start].iter().chain(&edit.new).copied());
        next = edit.old.end;
    }
    merged.extend(&base[next..]);
    // A last line that had no line end would run into the next.
    merged.iter().rev().skip(1).all(|line| line.ends_with(b"\n")).then(|| merged.concat())
}

/// The hunks of a unified diff.
pub(super) fn hunks(old: &[u8], new: &[u8]) -> String {
    let (edits, old) = (edits(old, new), lines(old).collect::<Vec<_>>());
    let (mut diff, mut growth) = (String::new(), 0isize);
    for group in edits.chunk_by(|a, b| b.old.start - a.old.end <= 2 * CONTEXT_LINES) {
        let start = group[0].old.start.saturating_sub(CONTEXT_LINES);
        let end = old.len().min(group[group.len() - 1].old.end + CONTEXT_LINES);
        let (mut body, mut next) = (Vec::new(), start);
        for edit in group {
            body.extend(old[next..edit.old.start].iter().map(|line| (' ', line)));
            body.extend(old[edit.old.clone()].iter().map(|line| ('-', line)));
            body.extend(edit.new.iter().map(|line| ('+', line)));
            next = edit.old.end;
        }
        body.extend(old[next..end].iter().map(|line| (' ', line)));
        let (old_count, new_count) = (end - start, body.iter().filter(|(sign, _)| *sign != '-').count());
        let span = |start: usize, count: usize| format!("{},{count}", start + count.min(1));
        _ = writeln!(
            diff,
            "@@ -{} +{} @@",
            span(start, old_count),
            span(start.saturating_add_signed(growth), new_count)
        );
        growth += new_count as isize - old_count as isize;
        for (sign, line) in body {
            let ending = if line.ends_with(b"\n") { "" } else { "\n\\ No newline at end of file\n" };
            _ = write!(diff, "{sign}{}{ending}", String::from_utf8_lossy(line));
        }
    }
    diff
}
