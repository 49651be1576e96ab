//! What to quote from a run that failed, most needed first: how it ended, each failure's name, its details, the rest.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Selection, results, scorer};
use crate::dehydrate::judge::{Finding, Group, counts_tests};
use crate::dehydrate::read::{Cue, Line, Log, Role};
use crate::tokens;

/// Of findings that differ only in numbers and names, so many are quoted before the rest are listed.
const EXAMPLES: usize = 3;
const ERROR_EXAMPLES: usize = 8;
const MANY: usize = 40;
/// The same for one message whose code frames mark different lines.
const FRAME_EXAMPLES: usize = 6;
/// The most lines of each kind that the rules take from one failure.
const NEXT_LINES: usize = 2;
const MOST_VALUES: usize = 12;
const MOST_CAUSES: usize = 6;
const MOST_FIX_LINES: usize = 4;
/// How far above an error its place may stand.
const HEADER_LINES: usize = 3;
const INSTANTIATION_LINES: usize = 12;
/// Past this many failures of one template, only a marked line of code is still a detail that must be there.
const DETAILED_FAILURES: usize = 12;
/// What a CI job's failures may take before the scorer has its say.
const CI_NAME_TOKENS: usize = 200;
/// The tokens of a line number in a list of places.
const LINE_NUMBER_TOKENS: usize = 2;
/// The least chance for each token at which the scorer quotes a line. The model cannot ask a CI machine again.
const CI_PRICE: f32 = 1.35e-4;
const LOCAL_PRICE: f32 = 5e-4;
const ROUNDS: usize = 3;

pub fn select(selection: &mut Selection, interrupted: bool, weights: Option<&[f32; scorer::FEATURES]>) {
    let (log, judgement) = (selection.log, selection.judgement);
    selection.within(selection.left() / 4, |selection| quote_ending(selection, interrupted));

    let mut problems: Vec<&Group> = judgement.groups.iter().filter(|group| group.is_problem).collect();
    // The first failure is often the cause of the rest. After it come the failed tests and the errors with a place.
    problems.get_mut(1..).unwrap_or_default().sort_by_key(|group| !group.is_exact);
    let examples: Vec<&Finding> = problems.iter().flat_map(|group| examples(selection, group)).collect();
    let for_names = if judgement.is_ci_job() { CI_NAME_TOKENS } else { usize::MAX };
    let reserved = quote_names(selection, &problems, &examples, for_names);

    selection.within(selection.left().saturating_sub(reserved), |selection| {
        // Tests that pass may print the errors that they provoke. Beside surer failures, those are only named.
        let is_sure =
            |finding: &Finding| matches!(finding.kind, Role::Heading | Role::Diagnostic) && finding.is_failure(log);
        let has_surer = examples.iter().any(|finding| is_sure(finding));
        let is_detailed = |finding: &&Finding| {
            selection.quoted[finding.head()]
                && (!has_surer
                    || finding.kind != Role::Error
                    || finding.header.is_some()
                    || finding.precedes_failed_test(log)
                    || !is_among_tests(log, finding))
        };
        let named: Vec<&Finding> = examples.iter().copied().filter(is_detailed).collect();
        if !judgement.is_ci_job() {
            named.iter().for_each(|finding| selection.quote_all(marked_code(log, finding)));
            let is_noise = results::noise(selection);
            let mut kinds = FxHashMap::<u64, usize>::default();
            let is_early_of_its_kind = |finding: &&&Finding| {
                let count = kinds.entry(log.lines[finding.message.unwrap_or(finding.head())].template).or_default();
                *count += 1;
                *count <= DETAILED_FAILURES
            };
            named.iter().filter(is_early_of_its_kind).for_each(|finding| quote_details(selection, finding, &is_noise));
            results::quote_prints(selection);
            if !problems.iter().any(|group| group.is_exact) {
                results::quote_unusual(selection);
            }
        }
        quote_likely(selection, weights);
    });
}

fn is_among_tests(log: &Log, finding: &Finding) -> bool {
    let totals = log.lines[finding.head()..].iter().find(|line| line.role == Role::Totals);
    totals.is_some_and(|line| counts_tests(log.text(line)))
}

fn quote_ending(selection: &mut Selection, interrupted: bool) {
    match selection.judgement.steps.first() {
        Some(step) => _ = selection.quote(step.end),
        None => {
            // After a time-out, the last lines show what hung.
            results::quote_last_lines(selection, if interrupted { 3 } else { 1 });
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
        let is_framed = |&index: &usize| log.unlabelled(&log.lines[index]).trim_start().starts_with("> ");
        let line = if group.is_exact { marked_code(log, finding).find(is_framed) } else { finding.message };
        seen.insert(line.map(|index| log.lines[index].identity))
    };
    let most = match first.kind {
        Role::Diagnostic if group.is_exact => FRAME_EXAMPLES,
        _ if group.is_exact => 1,
        Role::Error if group.members.len() <= MANY => ERROR_EXAMPLES,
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

/// The lines that a tool marks in its code frames, with the carets under them. Some print the frame above the error.
fn marked_code<'a>(log: &'a Log, finding: &Finding) -> impl Iterator<Item = usize> + use<'a> {
    let message = finding.message;
    let is_carets = move |index: usize| {
        log.lines.get(index).is_some_and(|line| {
            let under = log.unlabelled(line).trim_start_matches([' ', '\t', '|', '│', ':', '·']);
            line.role == Role::Source && under.starts_with(['^', '~'])
        })
    };
    let is_marked = move |&index: &usize| {
        let has_arrow = log.unlabelled(&log.lines[index]).trim_start().starts_with("> ");
        let is_library = index > 0 && log.lines[index - 1].cues.has(Cue::Library);
        (has_arrow && (log.lines[index].role == Role::Source || message == Some(index + 1)))
            || is_carets(index)
            || (is_carets(index + 1) && !is_library)
    };
    let has_frame_above = finding.head() >= 2 && is_carets(finding.head() - 1) && finding.kind == Role::Error;
    let start = finding.head() - if has_frame_above { 2 } else { 0 };
    (start..finding.own_lines(log).end.max(finding.head() + 3).min(finding.lines.end))
        .filter(is_marked)
        .take(MOST_CAUSES)
}

/// A failure's values, its further errors and causes, the user's frames at both ends of its trace, and the suggested fix.
fn quote_details(selection: &mut Selection, finding: &Finding, is_noise: &[bool]) {
    let lines = &selection.log.lines;
    let having = |test: fn(&Line) -> bool| finding.lines.clone().skip(1).filter(move |&index| test(&lines[index]));
    let own = finding.own_lines(selection.log);
    // Whatever its words, what follows the head or the message goes on to explain it.
    for start in [Some(finding.head()), finding.message].into_iter().flatten() {
        let is_said =
            |&index: &usize| !is_noise[index] && selection.log.text(&lines[index]).contains(char::is_alphabetic);
        let next =
            (start + 1..finding.lines.end).take(NEXT_LINES * 3).take_while(|&index| lines[index].role != Role::Frame);
        let next: Vec<usize> = next.filter(is_said).take(if start + 1 < own.end { NEXT_LINES } else { 1 }).collect();
        selection.quote_all(next);
    }
    let values = having(|line| {
        line.cues.has(Cue::Value) && !matches!(line.role, Role::Source | Role::Boilerplate)
            || line.cues.has(Cue::Changed)
    });
    selection.quote_all(values.filter(|index| finding.kind == Role::Heading || own.contains(index)).take(MOST_VALUES));
    selection.quote_new(having(|line| line.role.reports_failure() || line.cues.has(Cue::Chained)).take(MOST_CAUSES));
    let places = having(Line::has_user_location).filter(|index| finding.kind == Role::Heading || own.contains(index));
    let places = places.filter(|&index| !is_noise[index]);
    selection.quote_new(places.clone().take(2).chain(places.last()));
    for fix in having(|line| line.cues.has(Cue::Fix) && line.role != Role::Boilerplate).take(1) {
        let code = (fix + 1..finding.lines.end).skip_while(|&index| lines[index].role == Role::Blank);
        let code: Vec<usize> = code
            .take_while(|&index| lines[index].role == Role::Source || lines[index].cues.has(Cue::Changed))
            .collect();
        let is_change = |&index: &usize| lines[index].cues.has(Cue::Changed);
        let has_changes = code.iter().any(is_change);
        selection.quote(fix);
        selection.quote_all(code.into_iter().filter(|index| !has_changes || is_change(index)).take(MOST_FIX_LINES));
    }
}

/// Quotes the lines whose chance is worth their tokens, best first.
fn quote_likely(selection: &mut Selection, weights: Option<&[f32; scorer::FEATURES]>) {
    let (log, judgement) = (selection.log, selection.judgement);
    let is_noise = results::noise(selection);
    let mut by_words = FxHashMap::<u64, (usize, f32, f32)>::default();
    for (index, chance) in scorer::chances(log, judgement, weights) {
        if !judgement.is_ci_job() && (is_noise[index] || results::is_in_long_run(log, index)) {
            continue;
        }
        // Words that stand several times are quoted from their likeliest place, for the sum of their chances.
        let (best, highest, sum) = by_words.entry(log.lines[index].identity).or_default();
        if chance > *highest {
            (*best, *highest) = (index, chance);
        }
        *sum += chance;
    }
    let price = if judgement.is_ci_job() { CI_PRICE } else { LOCAL_PRICE };
    let offers = by_words.into_values().filter(|&(_, _, chance)| chance >= price);
    let mut offers: Vec<_> =
        offers.map(|(index, _, chance)| (index, chance, chance / selection.tokens(index) as f32)).collect();
    offers.retain(|&(_, _, for_each_token)| for_each_token >= price);
    offers.sort_by(|a, b| b.2.total_cmp(&a.2).then(a.0.cmp(&b.0)));

    // A line that opens an excerpt pays for its label, so one that was too dear may be cheap enough a round later.
    for round in 0..ROUNDS {
        // A job's set-up gets no tokens while its failed step has an error that is not quoted.
        let mut problems =
            judgement.groups.iter().filter(|group| group.is_problem).map(|group| judgement.first_of(group));
        let has_all = round > 0 && problems.all(|finding| selection.said.contains(&log.lines[finding.head()].identity));
        let from = judgement.steps.first().filter(|_| !has_all).map_or(0, |step| step.start);
        for &(index, chance, _) in offers.iter().filter(|offer| offer.0 >= from) {
            if !selection.quoted[index] && chance >= price * selection.cost(index) as f32 {
                selection.quote_new([index]);
            }
        }
    }
}
