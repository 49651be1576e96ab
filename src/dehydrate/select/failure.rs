//! What to quote from a run that failed, most needed first: how it ended, each failure's name, its details, the rest.

use rustc_hash::{FxHashMap, FxHashSet};

use super::details::{has_arrow, marked_code, quote_details};
use super::noise::noise;
use super::{Selection, likely, results, scorer};
use crate::dehydrate::judge::{Finding, Group, counts_tests};
use crate::dehydrate::read::{Cue, Line, Log, Role};
use crate::tokens;

/// Of findings that differ only in numbers and names, so many are quoted before the rest are listed.
const EXAMPLES: usize = 3;
/// The same for errors, unless they are so many that they must be a logger's.
const ERROR_EXAMPLES: usize = 8;
const FLOOD: usize = 40;
/// The same for one message whose code frames mark different lines.
const FRAME_EXAMPLES: usize = 20;
/// How far above an error its place may stand.
const HEADER_LINES: usize = 3;
const INSTANTIATION_LINES: usize = 12;
/// Past this many failures of one template, only a marked line of code is still a detail that must be there.
const DETAILED_FAILURES: usize = 12;
/// What a CI job's failures may take before the scorer has its say.
const CI_NAME_TOKENS: usize = 200;
/// The tokens of a line number in a list of places.
const LINE_NUMBER_TOKENS: usize = 2;
/// After a time-out, so many last lines show what hung.
const LINES_BEFORE_TIME_OUT: usize = 3;

pub fn select(selection: &mut Selection, interrupted: bool, weights: Option<&[f32; scorer::FEATURES]>) {
    let judgement = selection.judgement;
    selection.within(selection.left() / 4, |selection| quote_ending(selection, interrupted));

    let mut problems: Vec<&Group> = judgement.groups.iter().filter(|group| group.is_problem).collect();
    // The first failure is often the cause of the rest. Then come the sure ones, tests and places first.
    problems
        .get_mut(1..)
        .unwrap_or_default()
        .sort_by_key(|group| (!judgement.first_of(group).is_failure(selection.log), !group.is_exact));
    let examples: Vec<&Finding> = problems.iter().flat_map(|group| examples(selection, group)).collect();
    let for_names = if judgement.is_ci_job() { CI_NAME_TOKENS } else { usize::MAX };
    let reserved = quote_names(selection, &problems, &examples, for_names);

    selection.within(selection.left().saturating_sub(reserved), |selection| {
        if !judgement.is_ci_job() {
            explain(selection, &examples);
            results::quote_prints(selection);
            if !problems.iter().any(|group| group.is_exact) {
                likely::quote_unusual(selection);
            }
        }
        likely::quote_likely(selection, weights);
    });
}

/// Quotes the marked code of all the examples that are named, and then their other details.
fn explain(selection: &mut Selection, examples: &[&Finding]) {
    let log = selection.log;
    // Tests that pass may print the errors that they provoke. Beside surer failures, those are only named.
    let has_surer = examples.iter().any(|it| matches!(it.kind, Role::Heading | Role::Diagnostic) && it.is_failure(log));
    let is_detailed =
        |finding: &&Finding| selection.quoted[finding.head()] && !(has_surer && may_be_provoked(log, finding));
    let detailed: Vec<&Finding> = examples.iter().copied().filter(is_detailed).collect();
    detailed.iter().for_each(|finding| selection.quote_all(marked_code(log, finding)));

    let is_noise = noise(selection);
    let mut counts = FxHashMap::<u64, usize>::default();
    for finding in detailed {
        let count = counts.entry(log.lines[finding.message.unwrap_or(finding.head())].template).or_default();
        *count += 1;
        if *count <= DETAILED_FAILURES {
            quote_details(selection, finding, &is_noise);
        }
    }
}

fn may_be_provoked(log: &Log, finding: &Finding) -> bool {
    let totals = || log.lines[finding.head()..].iter().find(|line| line.role == Role::Totals);
    finding.kind == Role::Error
        && finding.header.is_none()
        && !finding.precedes_failed_test(log)
        && totals().is_some_and(|line| counts_tests(log.text(line)))
}

fn quote_ending(selection: &mut Selection, interrupted: bool) {
    match selection.judgement.steps.first() {
        Some(step) => _ = selection.quote(step.end),
        None => {
            results::quote_last_lines(selection, if interrupted { LINES_BEFORE_TIME_OUT } else { 1 });
            results::quote_results(selection);
            // A run that has no totals broke off, and its last test says where.
            let last = selection.log.lines.iter().rposition(|line| matches!(line.role, Role::Pass | Role::Totals));
            selection.quote_all(last);
        }
    }
}

/// The members of a group that are quoted. The others are listed by what sets them apart.
fn examples<'a>(selection: &Selection<'a>, group: &Group) -> Vec<&'a Finding> {
    let (log, judgement) = (selection.log, selection.judgement);
    let first = judgement.first_of(group);
    let mut seen = FxHashSet::default();
    let is_new = |finding: &&Finding| {
        let line = if group.is_exact {
            marked_code(log, finding).find(|&index| has_arrow(log, index))
        } else {
            finding.message
        };
        seen.insert(line.map(|index| log.lines[index].identity))
    };
    let most = match first.kind {
        Role::Diagnostic if group.is_exact => FRAME_EXAMPLES,
        _ if group.is_exact => 1,
        Role::Error if group.members.len() <= FLOOD => ERROR_EXAMPLES,
        _ => EXAMPLES,
    };
    group.members.iter().map(|&member| &judgement.findings[member]).filter(is_new).take(most).collect()
}

/// Quotes what each example is called, what it says and where. Returns the tokens to keep for listing all the others.
fn quote_names(selection: &mut Selection, problems: &[&Group], examples: &[&Finding], most: usize) -> usize {
    let (log, findings) = (selection.log, &selection.judgement.findings);
    let mut files = FxHashSet::default();
    let mut listing = |finding: &Finding| match finding.place(log) {
        _ if finding.kind == Role::Heading => tokens::estimate(finding.test_name(log)) + LINE_NUMBER_TOKENS,
        Some(place) if files.insert(place.file) => tokens::estimate(place.file) + LINE_NUMBER_TOKENS,
        Some(_) => LINE_NUMBER_TOKENS,
        None => 0,
    };
    let members = problems.iter().flat_map(|group| &group.members).map(|&member| &findings[member]);
    let listings: FxHashMap<usize, usize> = members.map(|finding| (finding.head(), listing(finding))).collect();
    let (mut owed, most_reserved) = (listings.values().sum::<usize>(), selection.left() * 2 / 3);
    let until = selection.spent.saturating_add(most);
    for finding in examples {
        let lines =
            [finding.header, place_above(log, finding), Some(finding.head()), finding.message, finding.location]
                .into_iter()
                .flatten();
        let mut lines: Vec<usize> = lines.filter(|&index| !selection.quoted[index]).collect();
        lines.dedup();
        let cost: usize = lines.iter().map(|&index| selection.cost(index)).sum();
        let then_owed = owed - listings[&finding.head()];
        if cost + then_owed.min(most_reserved) <= selection.left() && selection.spent + cost <= until {
            selection.quote_all(lines);
            owed = then_owed;
        }
    }
    owed.min(most_reserved)
}

/// Some tools name the place first: shellcheck, and C++ compilers for an error in a library's template.
fn place_above(log: &Log, finding: &Finding) -> Option<usize> {
    let reach = if log.lines[finding.head()].cues.has(Cue::Library) { INSTANTIATION_LINES } else { HEADER_LINES };
    let is_place =
        |line: &Line| line.has_user_location() && matches!(line.role, Role::Plain | Role::Note | Role::Mention);
    let above = (finding.head().saturating_sub(reach)..finding.head()).rfind(|&index| is_place(&log.lines[index]));
    above.filter(|_| finding.location.is_none_or(|place| place > finding.head() + HEADER_LINES))
}
