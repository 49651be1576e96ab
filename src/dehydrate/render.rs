//! Writes the digest: how the call ended, the quotes with their line numbers, and what was left out.

use std::fmt::Write;

use rustc_hash::FxHashMap;

use super::Call;
use super::judge::{Finding, Judgement};
use super::read::{Cue, Log, Role};

/// How many line numbers are given for failures that are not quoted.
const MOST_POINTERS: usize = 6;
/// Up to this many places of alike failures are listed.
const MOST_PLACES: usize = 11;

pub fn render(
    log: &Log,
    judgement: &Judgement,
    quoted: &[bool],
    call: &Call,
    archive: &str,
    comparison: Option<&str>,
) -> String {
    let mut text = String::new();
    for line in [call.status.as_str(), comparison.unwrap_or_default()].into_iter().filter(|line| !line.is_empty()) {
        text.extend([line, "\n"]);
    }
    let notes = alike_notes(log, judgement, quoted);
    for excerpt in excerpts(log, quoted) {
        let (first, last) = (log.lines[excerpt[0]].number, log.lines[excerpt[excerpt.len() - 1]].number);
        let _ = if first == last { writeln!(text, "L{first}:") } else { writeln!(text, "L{first}-{last}:") };
        for index in excerpt {
            text.extend([log.text(&log.lines[index]), "\n", notes.get(&index).map_or("", String::as_str)]);
        }
    }
    let _ = write!(text, "[Digest. {} Full log: {archive}]", left_out(log, judgement, quoted));
    text
}

/// Runs of quoted lines with nothing but blank ones between them.
fn excerpts(log: &Log, quoted: &[bool]) -> Vec<Vec<usize>> {
    let indexes: Vec<usize> = (0..quoted.len()).filter(|&index| quoted[index]).collect();
    let adjoin = |&a: &usize, &b: &usize| {
        log.lines[b].number - log.lines[a].number == (b - a) as u64
            && log.lines[a + 1..b].iter().all(|line| line.role == Role::Blank)
    };
    indexes.chunk_by(adjoin).map(<[usize]>::to_vec).collect()
}

/// The count of alike findings that are not quoted, by the line that it follows.
fn alike_notes(log: &Log, judgement: &Judgement, quoted: &[bool]) -> FxHashMap<usize, String> {
    let mut notes = FxHashMap::default();
    for group in &judgement.groups {
        let (shown, hidden): (Vec<_>, Vec<_>) =
            group.members.iter().map(|&member| &judgement.findings[member]).partition(|finding| quoted[finding.head()]);
        let count = hidden.len() as u64 + group.unkept;
        // A hint that is quoted only as another finding's context is not worth a count.
        let is_counted = |example: &&&Finding| {
            !matches!(example.kind, Role::Mention | Role::Section) || (group.is_folded && shown.len() > 1)
        };
        let Some(example) = shown.first().filter(is_counted).filter(|_| count > 0) else { continue };
        // The count follows the examples that are quoted in one piece with the first.
        let end = (example.head()..quoted.len()).find(|&at| !quoted[at] && log.lines[at].role != Role::Blank);
        let last = shown.iter().rfind(|finding| end.is_none_or(|end| finding.head() < end)).unwrap_or(example);
        let after = last.own_lines(log).rfind(|&index| quoted[index]).unwrap_or(last.head());
        notes.insert(after, format!("[+{count} alike{}]\n", whereabouts(log, example, &hidden)));
    }
    notes
}

/// The places in the code that alike findings name, or else where in the log the next one stands.
fn whereabouts(log: &Log, example: &Finding, others: &[&Finding]) -> String {
    let place_of = |finding: &Finding| log.place(&log.lines[finding.location?]);
    let Some(next) = others.first() else { return String::new() };
    let from = format!(", from L{}", log.lines[next.head()].number);
    let mut places: Vec<&str> = Vec::new();
    for place in others.iter().filter(|other| other.kind.reports_failure()).filter_map(|other| place_of(other)) {
        if Some(place) != place_of(example) && !places.contains(&place) {
            places.push(place);
        }
        if places.len() > MOST_PLACES {
            return from;
        }
    }
    if places.is_empty() { from } else { format!("{from}, at {}", places.join(" ")) }
}

fn left_out(log: &Log, judgement: &Judgement, quoted: &[bool]) -> String {
    let unquoted_groups = judgement.groups.iter().filter(|group| {
        group.members.iter().all(|&member| !judgement.findings[member].lines.clone().any(|index| quoted[index]))
    });
    let failures: Vec<u64> = unquoted_groups
        .flat_map(|group| group.members.iter().map(|&member| &judgement.findings[member]))
        .filter(|finding| finding.is_failure(log) && finding.is_explained())
        .map(|finding| log.lines[finding.head()].number)
        .collect();
    let hidden = |role| {
        let unquoted = log.lines.iter().zip(quoted).filter(|(_, quoted)| !**quoted);
        unquoted.filter(|(line, _)| line.role == role && !line.cues.has(Cue::Started)).count()
    };
    // Most of a huge log is only sifted, so its counts are lower bounds.
    let more = if log.is_complete() { "" } else { "+" };

    let mut parts = Vec::new();
    if !failures.is_empty() {
        let pointers: Vec<_> = failures.iter().take(MOST_POINTERS).map(|number| format!("L{number}")).collect();
        let and_on = if failures.len() > MOST_POINTERS { " …" } else { "" };
        parts.push(format!("{} ({}{and_on})", count(failures.len(), "", "other error"), pointers.join(" ")));
    }
    for (role, noun) in [(Role::Warning, "warning"), (Role::Pass, "passed or skipped line")] {
        parts.extend(Some(hidden(role)).filter(|&n| n > 0).map(|n| count(n, more, noun)));
    }
    let omitted = log.total_lines.saturating_sub(quoted.iter().filter(|&&quoted| quoted).count() as u64);
    let among = if parts.is_empty() { String::new() } else { format!(", with {}", parts.join(", ")) };
    let overflow = if log.overflowed { " The log has too many distinct errors to rank them all." } else { "" };
    format!("Left out: {omitted} of {} lines{among}.{overflow}", log.total_lines)
}

fn count(number: usize, more: &str, noun: &str) -> String {
    format!("{number}{more} {noun}{}", if number == 1 && more.is_empty() { "" } else { "s" })
}
