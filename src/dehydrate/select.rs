//! Chooses the lines to quote, best first, for as long as they are worth their tokens.

use rustc_hash::FxHashSet;

use super::judge::{Judgement, Weights};
use super::read::{Cue, Log, Role};
use super::settings::{DehydrateSettings, Pattern};
use crate::tokens;

/// The tokens of an ordinary line, and of the label that opens an excerpt.
const USUAL_LINE: f32 = 16.0;
const LABEL: usize = 6;
/// Above any worth that the judge gives.
const KEPT_BY_USER: f32 = 100.0;
/// A line worth this much names a failure, and its length is not held against it.
const ESSENTIAL: f32 = 0.85;

/// For each line of the log, whether it is quoted.
pub fn select(log: &Log, judgement: &Judgement, settings: &DehydrateSettings, weights: &Weights) -> Vec<bool> {
    let is_dropped = |index: usize| Pattern::any_matches(&settings.drop, log.text(&log.lines[index]));
    let mut offers = Vec::new();
    for (index, (line, &worth)) in log.lines.iter().zip(&judgement.worth).enumerate() {
        let is_kept = Pattern::any_matches(&settings.keep, log.text(line));
        if is_kept || (worth >= weights.lowest_price * 0.5 && line.role != Role::Blank && !is_dropped(index)) {
            let cost = tokens::estimate(log.text(line)) + 1;
            let for_its_length = worth / (cost as f32 / USUAL_LINE).max(0.5).powf(weights.length_effect);
            let floor = if worth >= ESSENTIAL { weights.highest_price } else { 0.0 };
            offers.push((if is_kept { KEPT_BY_USER } else { for_its_length.max(floor) }, index, cost));
        }
    }
    offers.sort_by(|a, b| b.0.total_cmp(&a.0));

    let halfway = weights.halfway * (log.total_bytes as f32 / 100_000.0).min(1.0).powf(weights.size_effect);
    let mut quoted = vec![false; log.lines.len()];
    let (mut spent, mut said) = (0, FxHashSet::default());
    for (offer, index, cost) in offers {
        let climb = 1.0 - 1.0 / (1.0 + (spent as f32 / halfway).powi(2));
        if offer < weights.lowest_price + (weights.highest_price - weights.lowest_price) * climb {
            break;
        }
        let line = &log.lines[index];
        let neighbours = [neighbour(log, (0..index).rev()), neighbour(log, index + 1..log.lines.len())];
        let joins_excerpt = neighbours.into_iter().flatten().any(|neighbour| quoted[neighbour]);
        let cost = cost + if joins_excerpt { 0 } else { LABEL };
        // Said once is enough, but two failures may well have the same expected value or the same message.
        let may_repeat = offer == KEPT_BY_USER || (joins_excerpt && (line.cues.has(Cue::Value) || cost < LABEL));
        if spent + cost <= settings.budget_tokens.get() as usize && (said.insert(line.identity) || may_repeat) {
            quoted[index] = true;
            spent += cost;
        }
    }
    quoted
}

/// The nearest line that is not blank, if one is near.
fn neighbour(log: &Log, indexes: impl Iterator<Item = usize>) -> Option<usize> {
    indexes.take(4).find(|&index| log.lines[index].role != Role::Blank)
}
