//! Writes the digest: how the call ended, the quotes with their line numbers, and what was left out.

use std::fmt::Write;

use rustc_hash::FxHashSet;

use super::lists::Lists;
use super::read::{Cue, Role};
use super::select::Selection;

/// How many line numbers are given for failures that are not quoted.
const MOST_POINTERS: usize = 6;

/// `opening` are the lines that stand before the quotes.
pub fn render(selection: &Selection, opening: &[&str], archive: &str) -> String {
    let Selection { log, quoted, .. } = selection;
    let mut text: String = opening.iter().filter(|line| !line.is_empty()).flat_map(|line| [line, "\n"]).collect();
    let lists = Lists::of(selection);
    let indexes: Vec<usize> = (0..quoted.len()).filter(|&index| quoted[index]).collect();
    // An excerpt is a run of quoted lines with nothing but blank ones between them.
    let adjoin = |&a: &usize, &b: &usize| {
        log.lines[a + 1..b].iter().all(|line| line.role == Role::Blank) && !(a + 1..=b).any(|at| log.follows_gap(at))
    };
    for excerpt in indexes.chunk_by(adjoin) {
        let (first, last) = (log.lines[excerpt[0]].number, log.lines[excerpt[excerpt.len() - 1]].number);
        let _ = if first == last { writeln!(text, "L{first}:") } else { writeln!(text, "L{first}-{last}:") };
        for index in excerpt {
            text.extend([log.text(&log.lines[*index]), "\n", lists.after_line.get(index).map_or("", String::as_str)]);
        }
    }
    let _ =
        write!(text, "{}[Digest. {} Full log: {archive}]", lists.unquoted, left_out(selection, &lists.unquoted_lines));
    text
}

/// `failures` are the numbers of the lines at which failures start that are not quoted.
fn left_out(Selection { log, quoted, .. }: &Selection, failures: &[u64]) -> String {
    let lines = |are_quoted: bool| log.lines.iter().zip(quoted).filter(move |it| *it.1 == are_quoted).map(|it| it.0);
    let mut parts = Vec::new();
    if !failures.is_empty() {
        let mut pointers: Vec<_> = failures.iter().take(MOST_POINTERS).map(|number| format!("L{number}")).collect();
        pointers.dedup();
        let and_on = if failures.len() > MOST_POINTERS { " …" } else { "" };
        parts.push(format!("{} ({}{and_on})", count(failures.len(), "", "other error"), pointers.join(" ")));
    }
    // Most of a huge log is only searched, so its counts are lower bounds.
    let more = if log.is_partial { "+" } else { "" };
    for (role, noun) in [(Role::Warning, "warning"), (Role::Pass, "passed or skipped line")] {
        let hidden = lines(false).filter(|line| line.role == role && !line.cues.has(Cue::Started)).count();
        parts.extend((hidden > 0).then(|| count(hidden, more, noun)));
    }
    let among = if parts.is_empty() { String::new() } else { format!(", with {}", parts.join(", ")) };

    // The records of a JSON report share a line's number.
    let shown: FxHashSet<u64> = lines(true).map(|line| line.number).collect();
    let cut: FxHashSet<u64> = lines(true).filter(|line| line.is_cut).map(|line| line.number).collect();
    let (omitted, total) = (log.total_lines.saturating_sub(shown.len() as u64), log.total_lines);
    let amount = match (omitted, count(cut.len(), "", "long line")) {
        (_, _) if cut.is_empty() => format!("{omitted} of {total} lines"),
        (0, cut) => format!("parts of {cut}"),
        (_, cut) => format!("parts of {cut}, and {omitted} of {total} lines"),
    };
    let overflow = if log.overflowed { " The log has too many distinct errors to rank them all." } else { "" };
    format!("Left out: {amount}{among}.{overflow}")
}

fn count(number: usize, more: &str, noun: &str) -> String {
    format!("{number}{more} {noun}{}", if number == 1 && more.is_empty() { "" } else { "s" })
}
