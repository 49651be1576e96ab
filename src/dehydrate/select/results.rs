//! What to quote of any run, failed or not: each command's result, its warnings, and what was asked for.

use rustc_hash::FxHashSet;

use super::Selection;
use crate::dehydrate::intent::Intent;
use crate::dehydrate::judge::{COMMON, Group, counts_tests};
use crate::dehydrate::read::{Cue, Line, Log, Role};

/// The most lines of each kind that are quoted. The last are taken.
const MOST_TOTALS: usize = 24;
const MOST_INSTALLED: usize = 80;
/// Up to this many lines after a run's tests or totals are all its result.
const MOST_RESULT_LINES: usize = 30;
const MOST_WARNINGS: usize = 8;
const MOST_PRINTS: usize = 4;
const PRINTED_LINES: usize = 8;
/// The tokens for warnings, and for lines that are only said once.
const WARNING_TOKENS: usize = 300;
const ASIDE_TOKENS: usize = 100;
const UNUSUAL_TOKENS: usize = 300;
/// The inside of a run of so many like lines is filler.
const LONG_RUN: usize = 6;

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
    // pytest lists skipped tests under a heading only when it is asked for their reasons.
    let section = lines.iter().rposition(|line| line.role == Role::Section);
    selection.quote_new(
        having(log, |line| line.cues.has(Cue::Skipped)).filter(|&index| section.is_some_and(|at| at < index)),
    );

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

fn having<'a>(log: &'a Log, test: impl Fn(&Line) -> bool + 'a) -> impl DoubleEndedIterator<Item = usize> + 'a {
    (0..log.lines.len()).filter(move |&index| test(&log.lines[index]))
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
    selection.quote_new(having(log, is_result).rev().take(MOST_WARNINGS));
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

/// Where no failure has a name or a place, the tool's words may be unknown. A line that breaks into a monotonous
/// stretch is news in any language, and the first line of each template tells the log in brief.
pub fn quote_unusual(selection: &mut Selection) {
    let (log, copies) = (selection.log, &selection.judgement.copies);
    let is_monotonous = |from: usize| copies.iter().skip(from).take(2).any(|&copies| copies >= COMMON);
    let is_odd =
        |&index: &usize| copies[index] == 1 && is_monotonous(index.wrapping_sub(2)) && is_monotonous(index + 1);
    let mut templates = FxHashSet::default();
    let firsts = having(log, |line| matches!(line.role, Role::Plain | Role::Mention) && !line.cues.has(Cue::Library));
    let firsts = firsts.filter(|&index| templates.insert(log.lines[index].template));
    selection.within(UNUSUAL_TOKENS, |selection| {
        selection.quote_new(having(log, |line| !matches!(line.role, Role::Pass | Role::Boilerplate)).filter(is_odd));
        selection.quote_new((2..log.lines.len().saturating_sub(2)).filter(|&index| is_outlier(log, index)));
        selection.quote_new(firsts);
    });
}

/// Whether a line differs from the like lines around it in a word that those all share: one 503 in a column of 200s.
fn is_outlier(log: &Log, index: usize) -> bool {
    let around = &log.lines[index - 2..=index + 2];
    let words = |at: usize| log.text(&around[at]).split_ascii_whitespace();
    let differs = |(((a, b), own), (c, d)): (((&str, &str), &str), (&str, &str))| own != a && [b, c, d] == [a; 3];
    around.iter().all(|line| line.template == around[2].template && line.role != Role::Pass)
        && words(0).zip(words(1)).zip(words(2)).zip(words(3).zip(words(4))).any(differs)
}

/// Everything but the routine, for a model that asked for details or has cut the output down itself.
pub fn select_all_of_note(selection: &mut Selection, intent: Intent) {
    let (log, judgement) = (selection.log, selection.judgement);
    let is_noise = noise(selection);
    let is_of_note = |&index: &usize| match log.lines[index].role {
        Role::Pass => log.lines[index].cues.has(Cue::Skipped),
        Role::Boilerplate => false,
        // What a test prints may look like progress, or like anything else.
        _ if intent == Intent::Report && !judgement.failing => true,
        Role::Progress if is_in_long_run(log, index) => log.lines[index].cues.has(Cue::Value),
        _ => !is_noise[index],
    };
    let lines = (0..log.lines.len()).filter(is_of_note);
    if judgement.failing { selection.quote_new(lines) } else { selection.quote_all(lines) }
}

pub fn is_in_long_run(log: &Log, index: usize) -> bool {
    let run = log.lines.get(index.wrapping_sub(LONG_RUN)..index + 2);
    run.is_some_and(|run| run.iter().all(|line| line.template == log.lines[index].template))
}

/// For each line, whether it adds nothing to what the rules have quoted: a repeat, a library's frame, unmarked code.
pub fn noise(selection: &Selection) -> Vec<bool> {
    let Selection { log, judgement, quoted, .. } = selection;
    let mut is_noise: Vec<bool> = log.lines.iter().map(|line| line.role == Role::Boilerplate).collect();
    let is_library_frame = |line: &Line| line.cues.has(Cue::Library) && matches!(line.role, Role::Frame | Role::Plain);
    for (finding, index) in judgement.findings.iter().flat_map(|it| it.lines.clone().skip(1).map(move |at| (it, at))) {
        let (above, line) = (&log.lines[index - 1], &log.lines[index]);
        // Python prints a line of code under each frame.
        let is_library_code = is_library_frame(above) && line.indent > above.indent && line.location.is_none();
        let is_unmarked_code = line.role == Role::Source && log.is_numbered(line) && !line.cues.has(Cue::Changed);
        let first_place =
            finding.location.filter(|&first| first < index).and_then(|first| log.place(&log.lines[first]));
        let repeats_place = line.role == Role::Frame && first_place.is_some() && log.place(line) == first_place;
        is_noise[index] |= repeats_place || is_library_frame(line) || is_library_code || is_unmarked_code;
    }
    for group in judgement.groups.iter().filter(|group| group.is_problem && quoted[judgement.first_of(group).head()]) {
        for finding in group.members.iter().map(|&member| &judgement.findings[member]).filter(|it| !quoted[it.head()]) {
            is_noise[finding.own_lines(log)].fill(true);
        }
    }
    judgement.listed_again.iter().for_each(|&index| is_noise[index] = true);
    is_noise
}
