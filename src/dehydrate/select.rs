//! Chooses the lines to quote, best first, for as long as they are worth their tokens.

use crate::tokens;
use rustc_hash::FxHashSet;

use super::judge::{ESSENTIAL, Judgement, Weights};
use super::pattern::Pattern;
use super::read::{Cue, Log, Role};
use super::settings::DehydrateSettings;

/// The tokens of an ordinary line, and of the label that opens an excerpt.
const USUAL_LINE: f32 = 16.0;
const LABEL: usize = 6;
/// Two keys and their values, and the tokens of each.
const MOST_PAIRED: usize = 4;
const LONGEST_PAIRED: usize = 60;
/// Above any worth that the judge gives.
const KEPT_BY_USER: f32 = 100.0;

/// For each line of the log, whether it is quoted.
pub fn select(log: &Log, judgement: &Judgement, settings: &DehydrateSettings, weights: &Weights) -> Vec<bool> {
    let is_dropped = |index: usize| Pattern::any_matches(&settings.drop, log.text(&log.lines[index]));
    let mut offers = Vec::new();
    for (index, (line, &worth)) in log.lines.iter().zip(&judgement.worth).enumerate() {
        let is_kept = settings.keep.iter().any(|keep| keep.match_end(log.text(line).as_bytes(), 0).is_some());
        if is_kept || (worth >= weights.lowest_price * 0.5 && line.role != Role::Blank && !is_dropped(index)) {
            let cost = tokens::estimate(log.text(line)) + 1;
            let offer = match () {
                _ if is_kept => KEPT_BY_USER,
                // All alike and whatever their length, so that they are taken in the log's order: causes first.
                _ if worth >= ESSENTIAL => KEPT_BY_USER / 2.0,
                _ => worth / (cost as f32 / USUAL_LINE).max(0.5).powf(weights.length_effect),
            };
            offers.push((offer, index, cost));
        }
    }
    offers.sort_by(|a, b| b.0.total_cmp(&a.0));

    let halfway = weights.halfway * (log.total_bytes as f32 / 100_000.0).min(1.0).powf(weights.size_effect);
    let budget = settings.budget_tokens.get() as usize;
    let firsts = judgement.groups.iter().map(|group| &judgement.findings[group.members[0]]);
    let failures = firsts.filter(|finding| finding.location.is_some() && finding.is_failure(log));
    let leads: FxHashSet<usize> = failures.filter_map(|finding| finding.message).collect();
    let mut quoted = vec![false; log.lines.len()];
    let (mut spent, mut said) = (0, FxHashSet::default());
    for (offer, index, cost) in offers {
        let climb = 1.0 - 1.0 / (1.0 + (spent as f32 / halfway).powi(2));
        if offer < weights.lowest_price + (weights.highest_price - weights.lowest_price) * climb {
            break;
        }
        let line = &log.lines[index];
        let joins_excerpt = neighbours(log, index).into_iter().flatten().any(|neighbour| quoted[neighbour]);
        let cost = cost + if joins_excerpt { 0 } else { LABEL };
        // Said once is enough, but two different failures may well share their first words or a value.
        let may_repeat =
            offer == KEPT_BY_USER || leads.contains(&index) || (joins_excerpt && line.cues.has(Cue::Value));
        // TAP names the place as `at: …`, and then has it again in the stack.
        let text = log.text(line).trim_ascii_start();
        let gist = text.strip_prefix("at: ").or(text.strip_prefix("at ")).unwrap_or(text);
        if spent + cost <= budget && (said.insert(gist) || may_repeat) {
            quoted[index] = true;
            spent += cost;
        }
    }

    // What was expected says little without what came instead, so a failure's few values go together.
    for finding in judgement.findings.iter().filter(|finding| finding.kind == Role::Heading) {
        let values = finding.lines.clone().filter(|&index| log.lines[index].cues.has(Cue::Value));
        if values.clone().count() > MOST_PAIRED || !values.clone().any(|index| quoted[index]) {
            continue;
        }
        for index in values.filter(|&index| !is_dropped(index)) {
            let cost = tokens::estimate(log.text(&log.lines[index])) + LABEL;
            if !quoted[index] && cost <= LONGEST_PAIRED && spent + cost <= budget {
                quoted[index] = true;
                spent += cost;
            }
        }
    }

    // A short line between two excerpts costs no more than the label that it saves.
    for index in (0..log.lines.len()).filter(|&index| log.lines[index].role != Role::Blank) {
        let is_gap =
            !quoted[index] && neighbours(log, index).iter().all(|neighbour| neighbour.is_some_and(|at| quoted[at]));
        if is_gap && tokens::estimate(log.text(&log.lines[index])) <= LABEL && !is_dropped(index) {
            quoted[index] = true;
        }
    }
    // Carets mean nothing without the line that they point at.
    for index in 1..log.lines.len() {
        if quoted[index] && !quoted[index - 1] && log.lines[index].role == Role::Source {
            let text = log.text(&log.lines[index]);
            quoted[index] = !text.contains('^') || !text.bytes().all(|byte| b"^~| ".contains(&byte));
        }
    }
    quoted
}

/// The nearest lines above and below that are not blank, if they are near.
fn neighbours(log: &Log, index: usize) -> [Option<usize>; 2] {
    let is_said = |&at: &usize| log.lines[at].role != Role::Blank;
    [(index.saturating_sub(4)..index).rfind(is_said), (index + 1..log.lines.len()).take(4).find(is_said)]
}
