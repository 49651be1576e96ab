//! Spends the budget on the tools that fit the prompt's words: first those of the servers that it names.

use super::Decider;
use crate::routing::catalog::{Exposure, field};
use crate::routing::lexicon::{LEXICON, Strength, kind};
use crate::routing::named::Group;
use crate::routing::needs::{Need, Provider};
use crate::routing::{Source, best_first, rank, words};

/// A terse prompt asks for one thing. Each further word earns it a larger share of the budget.
const LEAST_SHARE: f32 = 0.2;
const SHARE_PER_WORD: f32 = 0.08;
/// Most words of a request for code describe the code, so they earn less.
const CODE_REQUEST_SHARE: f32 = 0.4;
/// Tools that score less than this share of the best one are noise.
const FLOOR: f32 = 0.1;
/// The same for a server that surer evidence has passed over.
const OTHER_SERVER_FLOOR: f32 = 0.2;
const MOST_TOOLS: usize = 48;
/// A named server brings at least this many tools, whatever they cost.
const LEAST_OF_A_NAMED_SERVER: usize = 3;
/// A server this small is there for one job. Named with no sign of what for, it is wanted for its first capability.
const ONE_JOB: usize = 20;
/// The share of the budget that named servers get.
const NAMED_SERVER_SHARE: f32 = 0.75;
/// Ranking ends when this many tools have been too weak or too large.
const MOST_PASSED_OVER: usize = 8;
/// What each point of a tool's priority adds to its score, up to `MOST_PRIORITY` points.
const PRIORITY_SHARE: f32 = 0.03;
const MOST_PRIORITY: f32 = 10.0;
/// What is added to the score of a named server's tool that only reads.
const READING_BONUS: f32 = 0.3;

impl Decider<'_> {
    /// In tokens of schemas.
    fn budget(&self) -> f32 {
        let words = self.prompt.phrases().filter(|phrase| !phrase.is(kind::FILLER | kind::VIA | kind::THEN)).count();
        self.router.settings.budget_tokens as f32 * (LEAST_SHARE + SHARE_PER_WORD * words as f32).min(1.0)
    }

    pub(super) fn serve_named_groups(&mut self) {
        let (catalog, named) = (&self.router.catalog, self.named);
        for Group { word, tools, strength } in &named.groups {
            if tools.len() <= ONE_JOB && !tools.iter().any(|&tool| self.is_taken(tool)) {
                let leads = |provider: &Provider| provider.slots[0].iter().any(|tool| tools.contains(tool));
                let has = |&capability: &usize| self.router.providers(capability).iter().any(leads);
                if let Some(capability) = (0..LEXICON.capabilities.len()).find(has) {
                    self.provide(&Need::new(capability, word, *strength), Source::Named);
                }
            }
            let share = NAMED_SERVER_SHARE * (self.budget() - self.tokens as f32).max(0.0) / named.groups.len() as f32;
            let allowed = self.tokens.saturating_add(share as usize);
            let mut count = tools.iter().filter(|&&tool| self.is_taken(tool)).count();
            // With nothing else to go by, the tools that only look come first.
            let looks = |tool| ["find", "read"].iter().any(|it| catalog.has(tool, words::concept(it), field::NAME));
            let merit = |&tool: &usize| (self.ranking.score(tool) + READING_BONUS * f32::from(looks(tool)), tool);
            for (place, tool) in best_first(tools.iter().map(merit).collect()).into_iter().enumerate() {
                let fits = self.tokens + catalog.tools[tool].tokens <= allowed && count < MOST_TOOLS;
                // Playwright marks a click as destructive, and "use playwright" must bring it.
                let is_harmful = catalog.tools[tool].deletes
                    || (*strength < Strength::Explicit && !self.is_safe(tool, Strength::Hint));
                let is_among_the_first = place == 0 || count < LEAST_OF_A_NAMED_SERVER;
                if !self.is_settled[tool] && (fits || is_among_the_first) && !is_harmful {
                    let strength = if is_among_the_first { *strength } else { Strength::Cue.min(*strength) };
                    self.take(tool, Source::Named, format!("\"{word}\" is named in the prompt"), strength);
                    count += 1;
                }
            }
        }
    }

    /// With `keeps_to_servers`, only from the servers that surer evidence or a call has brought in.
    pub(super) fn fill(&mut self, keeps_to_servers: bool) {
        let budget = (self.budget() * if keeps_to_servers { CODE_REQUEST_SHARE } else { 1.0 }) as usize;
        let catalog = &self.router.catalog;
        for (tool, traits) in self.router.traits.iter().enumerate().filter(|(_, traits)| traits.priority != 0.0) {
            let priority = (traits.priority as f32).clamp(-MOST_PRIORITY, MOST_PRIORITY);
            self.ranking.scale(tool, 1.0 + PRIORITY_SHARE * priority);
        }
        let mut in_use: Vec<usize> = self.picks.iter().map(|pick| catalog.tools[pick.tool].server).collect();
        in_use.extend(self.ask.servers_in_use);
        // Where nothing speaks of code, the words are all that there is to go by.
        let is_about_code = keeps_to_servers || (self.prompt.talks_of_code() && !self.ask.is_search);
        let is_of_other_server = |tool: usize| !in_use.is_empty() && !in_use.contains(&catalog.tools[tool].server);
        // A hint can be wrong, so it keeps no other server out.
        let is_decided = !self.named.groups.is_empty() || self.needs.iter().any(|need| need.strength > Strength::Hint);
        let adds = (is_decided && !in_use.is_empty())
            .then(|| self.ranking.adds_to(catalog, &|tool| !is_of_other_server(tool), &self.answered));
        let is_candidate = |tool: usize| {
            catalog.tools[tool].exposure != Exposure::Core
                && (self.is_taken(tool) || (self.is_open(tool) && self.is_safe(tool, Strength::Hint)))
                && (!is_of_other_server(tool) || (!keeps_to_servers && adds.as_ref().is_none_or(|adds| adds[tool])))
        };
        let (mut best, mut passed_over) = (0.0_f32, 0);
        for (place, (score, tool)) in self.ranking.best(catalog, &is_candidate).into_iter().enumerate() {
            best = best.max(score);
            let tokens = catalog.tools[tool].tokens;
            // The best fit comes even if the sure picks have used the budget up, unless it is huge.
            let limit = if place == 0 { self.tokens.max(budget).saturating_add(budget / 2) } else { budget };
            let floor = if is_of_other_server(tool) { OTHER_SERVER_FLOOR } else { FLOOR };
            if score < floor * best || self.tokens + tokens > limit {
                passed_over += 1;
            } else if !self.is_settled[tool] {
                let words = self.ranking.words_for(tool);
                let why = if words.is_empty() {
                    "goes with its server's other tools".into()
                } else {
                    format!("fits \"{words}\"")
                };
                let is_weak = is_about_code || (self.ask.is_search && !rank::is_about(tool, self.prompt, catalog));
                self.take(tool, Source::Words, why, if is_weak { Strength::Hint } else { Strength::Cue });
            }
            if passed_over > MOST_PASSED_OVER || self.picks.len() >= MOST_TOOLS {
                break;
            }
        }
    }
}
