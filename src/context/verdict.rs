//! How a run went, in its own words: its totals, its first error, or the commit that it made.

use super::item::{Item, MARKER, Purpose};

const LONGEST_LINE_BYTES: usize = 120;
/// Some tools give their passes and their failures a line each.
const MOST_TOTALS: usize = 2;
const SHORT_OUTPUT_LINES: usize = 2;
const COUNTED_WORDS: &[&str] =
    &["pass", "passed", "passing", "fail", "failed", "failing", "failures", "error", "errors", "issues", "problems"];
const STATUS_WORDS: &[&str] = &["ok", "OK", "PASS", "FAIL", "FAILED"];
/// Pi's own last line of a failed command.
const EXIT_STATUS: &str = "Command exited with code";

pub fn verdict(call: &Item) -> Vec<&str> {
    let lines = call.content.text.lines().map(str::trim).filter(|_| call.access == Purpose::Run);
    let lines: Vec<&str> =
        lines.filter(|line| !line.is_empty() && line.len() <= LONGEST_LINE_BYTES && !line.contains(MARKER)).collect();
    if lines.len() <= SHORT_OUTPUT_LINES && !call.is_stub {
        return lines;
    }
    let mut totals: Vec<&str> = lines.iter().rev().copied().filter(|line| has_total(line)).take(MOST_TOTALS).collect();
    totals.reverse();
    if totals.is_empty() {
        let has_status = |line: &&str| line.split_whitespace().next().is_some_and(|word| STATUS_WORDS.contains(&word));
        let statuses = || lines.iter().copied().filter(has_status);
        totals.extend(statuses().find(|line| line.starts_with('F')).or_else(|| statuses().next_back()));
    }
    let is_error = |line: &&str| call.is_error && words_of(line).any(|word| word.eq_ignore_ascii_case("error"));
    let first = lines.iter().copied().find(is_commit).or_else(|| lines.iter().copied().find(is_error));
    let status = lines.last().copied().filter(|line| line.starts_with(EXIT_STATUS));
    first.filter(|line| !totals.contains(line)).into_iter().chain(totals).chain(status).collect()
}

fn words_of(line: &str) -> impl Iterator<Item = &str> {
    line.split([' ', '\t', ',', ':', ';', '.', '(', ')', '[', ']']).filter(|word| !word.is_empty())
}

/// Such as `12 passed` or `Failed: 0`, and not `a.rs:3: error`.
fn has_total(line: &str) -> bool {
    let is_number = |word: &str| word.trim_end_matches([',', '.', ';']).parse::<u32>().is_ok();
    let is_counted = |word: &str| {
        let word = word.trim_end_matches(|letter: char| letter.is_ascii_punctuation());
        COUNTED_WORDS.iter().any(|counted| word.eq_ignore_ascii_case(counted))
    };
    let mut pairs = line.split_whitespace().zip(line.split_whitespace().skip(1));
    pairs.any(|(a, b)| (is_number(a) && is_counted(b)) || (is_number(b) && is_counted(a)))
}

/// Such as `[main 1a2b3c4] Subject`.
fn is_commit(line: &&str) -> bool {
    let id = line.strip_prefix('[').and_then(|rest| rest.split_once("] ")?.0.rsplit_once(' '));
    id.is_some_and(|(_, id)| id.len() >= 7 && id.bytes().all(|byte| byte.is_ascii_hexdigit()))
}
