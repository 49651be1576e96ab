//! Chooses the lines to quote. Rules take what must be there, and a fitted scorer spends what more is worth it.

mod details;
mod failure;
mod likely;
mod noise;
mod results;
pub mod scorer;

use rustc_hash::FxHashSet;

use super::Call;
use super::intent::Intent;
use super::judge::Judgement;
use super::pattern::Pattern;
use super::read::{Line, Log, Role};
use super::settings::DehydrateSettings;
use crate::tokens;

/// The tokens of the label that opens an excerpt.
const LABEL_TOKENS: usize = 6;
/// Lines with no more than this many blank ones between them are one excerpt.
const BLANK_LINES: usize = 4;

pub struct Selection<'a> {
    pub log: &'a Log,
    pub judgement: &'a Judgement,
    /// For each line of the log, whether it is quoted.
    pub quoted: Vec<bool>,
    drop: &'a [Pattern],
    /// The identities of the quoted lines.
    said: FxHashSet<u64>,
    spent: usize,
    budget: usize,
}

/// `weights` replace the scorer's own.
pub fn select<'a>(
    log: &'a Log,
    judgement: &'a Judgement,
    (call, intent): (&Call, Intent),
    settings: &'a DehydrateSettings,
    weights: Option<&[f32; scorer::FEATURES]>,
) -> Selection<'a> {
    let (quoted, budget) = (vec![false; log.lines.len()], settings.budget_tokens.get() as usize);
    let mut selection = Selection { log, judgement, quoted, drop: &[], said: FxHashSet::default(), spent: 0, budget };
    let is_kept = |&index: &usize| {
        settings.keep.iter().any(|keep| keep.match_end(log.text(&log.lines[index]).as_bytes(), 0).is_some())
    };
    selection.quote_all((0..log.lines.len()).filter(is_kept));
    selection.drop = &settings.drop;

    if judgement.failing || judgement.groups.iter().any(|group| group.is_problem) {
        failure::select(&mut selection, call.interrupted, weights);
    }
    if !call.failed && !judgement.is_ci_job() {
        results::select(&mut selection);
    }
    // The model has said how much it wants, so the budget gives way. If little then goes, there is no digest.
    if (intent == Intent::Report && !judgement.failing) || (intent == Intent::Excerpt && !call.truncated) {
        selection.budget = usize::MAX;
    }
    if matches!(intent, Intent::Report | Intent::Excerpt) {
        noise::quote_all_else(&mut selection, intent);
    }
    // A finding that is quoted for where it stands still needs the name of its file.
    let headers =
        judgement.findings.iter().filter(|finding| selection.quoted[finding.head()]).filter_map(|it| it.header);
    selection.quote_all(headers.collect::<Vec<_>>());
    selection.close_gaps();
    selection
}

impl Selection<'_> {
    /// The tokens of the budget that are not spent.
    pub fn left(&self) -> usize {
        self.budget.saturating_sub(self.spent)
    }

    /// Quotes a line if the budget allows, and says whether it is quoted.
    fn quote(&mut self, index: usize) -> bool {
        let line = &self.log.lines[index];
        if !self.quoted[index] && line.role != Role::Blank && self.left() > 0 {
            let cost = self.cost(index);
            if cost <= self.left() && !Pattern::any_matches(self.drop, self.log.text(line)) {
                self.quoted[index] = true;
                self.said.insert(line.identity);
                self.spent += cost;
            }
        }
        self.quoted[index]
    }

    fn quote_all(&mut self, indexes: impl IntoIterator<Item = usize>) {
        indexes.into_iter().for_each(|index| _ = self.quote(index));
    }

    /// The same, but for lines whose words are quoted from elsewhere.
    fn quote_new(&mut self, indexes: impl IntoIterator<Item = usize>) {
        for index in indexes {
            if !self.said.contains(&self.log.lines[index].identity) {
                self.quote(index);
            }
        }
    }

    /// Lets `work` spend no more than `tokens`.
    fn within(&mut self, tokens: usize, work: impl FnOnce(&mut Self)) {
        let budget = self.budget;
        self.budget = self.spent + tokens.min(self.left());
        work(self);
        self.budget = budget;
    }

    fn cost(&self, index: usize) -> usize {
        let joins_excerpt = self.neighbours(index).into_iter().flatten().any(|neighbour| self.quoted[neighbour]);
        self.tokens(index) + if joins_excerpt { 0 } else { LABEL_TOKENS }
    }

    fn tokens(&self, index: usize) -> usize {
        tokens::estimate(self.log.text(&self.log.lines[index])) + 1
    }

    /// The nearest lines above and below that are not blank, if they are near.
    fn neighbours(&self, index: usize) -> [Option<usize>; 2] {
        let is_said = |&at: &usize| self.log.lines[at].role != Role::Blank;
        let below = (index + 1..self.log.lines.len()).take(BLANK_LINES).find(is_said);
        [(index.saturating_sub(BLANK_LINES)..index).rfind(is_said), below]
    }

    /// A short line between two excerpts costs no more than the label that it saves.
    fn close_gaps(&mut self) {
        for index in 0..self.quoted.len() {
            let [above, below] = if self.quoted[index] { self.neighbours(index) } else { continue };
            if let Some(gap) = below.filter(|&gap| !self.quoted[gap] && self.tokens(gap) <= LABEL_TOKENS)
                && self.neighbours(gap)[1].is_some_and(|next| self.quoted[next])
            {
                self.quote(gap);
            }
            // Carets mean nothing without the line that they point at.
            let text = self.log.text(&self.log.lines[index]);
            let is_carets = text.contains(['^', '+']) && text.chars().all(|sign| "^~+-|│ \t".contains(sign));
            self.quoted[index] = !is_carets || above.is_some_and(|above| self.quoted[above]);
        }
    }
}

/// The indexes of the lines that pass a test.
fn having<'a>(log: &'a Log, test: impl Fn(&Line) -> bool + 'a) -> impl DoubleEndedIterator<Item = usize> + 'a {
    (0..log.lines.len()).filter(move |&index| test(&log.lines[index]))
}
