//! What to quote of any run, failed or not: each command's result and its warnings.

use super::noise::noise;
use super::{Selection, having};
use crate::dehydrate::judge::{Group, counts_tests};
use crate::dehydrate::read::{Cue, Line, Role};

/// The most lines of each kind that are quoted. The last are taken.
const MOST_TOTALS: usize = 24;
const MOST_LINKS: usize = 8;
const MOST_INSTALLED: usize = 80;
/// Up to this many lines after a run's tests or totals are all its result.
const MOST_RESULT_LINES: usize = 30;
const MOST_WARNINGS: usize = 8;
const FEW_SKIPPED: usize = 4;
const MOST_PRINTS: usize = 4;
const PRINTED_LINES: usize = 8;
/// The tokens for warnings, and for lines that are only said once.
const WARNING_TOKENS: usize = 300;
const ASIDE_TOKENS: usize = 100;

pub fn select(selection: &mut Selection) {
    let (log, copies) = (selection.log, &selection.judgement.copies);
    let lines = &log.lines;
    let last_totals = lines.iter().rposition(|line| line.role == Role::Totals);
    let last_pass = lines.iter().rposition(|line| line.role == Role::Pass);
    // A watched job's verdict may look like one more passed test.
    quote_last_lines(selection, if last_totals.is_some() { 1 } else { 2 });
    quote_results(selection);
    selection.quote_new(
        having(log, |line| line.cues.has(Cue::Installed) && has_version(log.text(line))).rev().take(MOST_INSTALLED),
    );
    selection.within(WARNING_TOKENS, quote_warnings);
    quote_prints(selection);
    // A few skipped tests are news. pytest lists them under a heading only when it is asked for their reasons.
    let section = lines.iter().rposition(|line| line.role == Role::Section);
    let skipped: Vec<usize> = having(log, |line| line.cues.has(Cue::Skipped)).collect();
    let are_few = skipped.len() <= FEW_SKIPPED;
    selection.quote_new(skipped.into_iter().filter(|&index| section.map_or(are_few, |at| at < index)));

    let is_test_run = last_pass.is_some() || last_totals.is_some_and(|at| counts_tests(log.text(&lines[at])));
    let is_noise = noise(selection);
    let unknown =
        having(log, |line| matches!(line.role, Role::Plain | Role::Mention)).filter(|&index| !is_noise[index]);
    // What follows the tests, or a command's totals, is the result of the next one.
    let first_totals = having(log, |line| line.role == Role::Totals).find(|&index| Some(index) > last_pass);
    let results_from = if is_test_run { first_totals.or(last_pass) } else { last_totals };
    let (after, before): (Vec<_>, Vec<_>) = unknown.partition(|&index| results_from.is_some_and(|at| at < index));
    selection.quote_all(after.iter().copied().filter(|_| after.len() <= MOST_RESULT_LINES));
    // Among tests, what is indented or has tests under it is the name of a test or a suite.
    let names_tests = |index: usize| {
        let next = lines[index + 1..].iter().find(|line| line.role != Role::Blank);
        lines[index].indent > 0 || next.is_some_and(|next| next.role == Role::Pass || next.indent > 0)
    };
    let asides = before.into_iter().filter(|&index| !is_test_run || !names_tests(index)).chain(after);
    selection.within(ASIDE_TOKENS, |selection| selection.quote_new(asides.rev().filter(|&index| copies[index] == 1)));
    selection.quote_all(last_pass.filter(|_| last_totals.is_none()));
}

pub fn quote_last_lines(selection: &mut Selection, count: usize) {
    let log = selection.log;
    let said = having(log, |line| !matches!(line.role, Role::Blank | Role::Boilerplate | Role::Source));
    selection.quote_new(said.rev().take(count).filter(|&index| !log.lines[index].cues.has(Cue::Library)));
}

/// Each suite's totals, and what a command made: a commit, a branch, a link.
pub fn quote_results(selection: &mut Selection) {
    let log = selection.log;
    let is_result = |line: &Line| {
        (line.cues.has(Cue::Result) && line.indent == 0) || (line.role != Role::Pass && names_commit(log.text(line)))
    };
    selection.quote_new(
        having(log, |line| line.role == Role::Totals && line.cues.has(Cue::FailedCount)).rev().take(MOST_TOTALS),
    );
    selection.quote_new(having(log, is_result).rev().take(MOST_LINKS));
    selection.quote_new(having(log, |line| line.role == Role::Totals).rev().take(MOST_TOTALS));
}

/// `[main 66a8eab] Add a table`, or `66a8eab..0c1d2e3  main -> main`.
fn names_commit(text: &str) -> bool {
    let is_id = |word: &str| word.len() >= 7 && word.bytes().all(|byte| byte.is_ascii_hexdigit());
    let made = text.strip_prefix('[').and_then(|rest| rest.split_once("] ")?.0.rsplit_once(' '));
    let pushed = text.trim_start().split_once("..").filter(|(_, rest)| rest.contains(" -> "));
    made.is_some_and(|(_, id)| is_id(id)) || pushed.is_some_and(|(id, _)| is_id(id))
}

fn has_version(text: &str) -> bool {
    let is_version = |word: &str| {
        word.starts_with(|it: char| it.is_ascii_digit()) && word.contains('.') && !word.ends_with(['s', 'B'])
    };
    text.split([' ', '=', '@', '(', ')']).any(|word| is_version(word.trim_start_matches('v')))
}

fn quote_warnings(selection: &mut Selection) {
    use Role::*;
    let (log, judgement) = (selection.log, selection.judgement);
    let is_warning =
        |group: &&Group| matches!(judgement.first_of(group).kind, Warning | Diagnostic | Error | Logged | Trace);
    let mut warnings: Vec<_> = judgement.groups.iter().filter(is_warning).collect();
    // Logged errors come first, and libraries' warnings last. What is said once matters more than what is said of every file.
    warnings.sort_by_key(|group| {
        let first = judgement.first_of(group);
        (first.kind == Warning, log.lines[first.head()].cues.has(Cue::Library), group.members.len())
    });
    for finding in warnings.into_iter().take(MOST_WARNINGS).map(|group| judgement.first_of(group)) {
        let place = finding.location.filter(|&line| line <= finding.head() + 2);
        selection.quote_all([finding.message.or(Some(finding.head())), finding.header, place].into_iter().flatten());
    }
}

/// Someone put a debugging print there to see it, whether the tests pass or not.
pub fn quote_prints(selection: &mut Selection) {
    let log = selection.log;
    for index in having(log, |line| line.cues.has(Cue::ConsoleLog)).take(MOST_PRINTS) {
        let printed = (index + 1..log.lines.len()).take_while(|&index| log.lines[index].role != Role::Blank);
        selection.quote_new(printed.take(PRINTED_LINES));
    }
}
