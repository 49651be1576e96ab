//! Quotes the lines of a failed run that no rule takes, as far as they are likely to tell why.

use rustc_hash::{FxHashMap, FxHashSet};

use super::noise::{is_in_long_run, noise};
use super::{Selection, having, scorer};
use crate::dehydrate::judge::COMMON;
use crate::dehydrate::read::{Cue, Log, Role};

/// The least chance for each token at which a line is quoted. The model cannot ask a CI machine again.
const CI_PRICE: f32 = 1.5e-4;
const LOCAL_PRICE: f32 = 5e-4;
/// How often the offers are gone through.
const ROUNDS: usize = 3;
const UNUSUAL_TOKENS: usize = 300;
/// So many words of a line are compared with those around them.
const COLUMNS: usize = 16;

/// Quotes the lines whose chance is worth their tokens, best first.
pub fn quote_likely(selection: &mut Selection, weights: Option<&[f32; scorer::FEATURES]>) {
    let (log, judgement) = (selection.log, selection.judgement);
    let is_noise = noise(selection);
    let mut by_words = FxHashMap::<u64, (usize, f32, f32)>::default();
    for (index, chance) in scorer::chances(log, judgement, weights) {
        if !judgement.is_ci_job() && (is_noise[index] || is_in_long_run(log, index)) {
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
    let differs = |(column, own): (usize, &str)| {
        let [first, others @ ..] = [0, 1, 3, 4].map(|at| words(at).nth(column));
        first != Some(own) && others == [first; 3]
    };
    around.iter().all(|line| line.template == around[2].template && line.role != Role::Pass)
        && words(2).take(COLUMNS).enumerate().any(differs)
}
