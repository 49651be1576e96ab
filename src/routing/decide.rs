//! One decision, from the surest evidence to the weakest: names, rules, capabilities, and then words.

use super::catalog::{Exposure, field};
use super::lexicon::{Capability, LEXICON, Strength, kind};
use super::named::{self, Named};
use super::needs::{self, Need, Provider};
use super::prompt::Prompt;
use super::rank::Ranking;
use super::strategy::Strategy;
use super::words::Term;
use super::{Router, Source, best_first, rules, words};

/// A terse prompt asks for one thing. Each further word earns it a larger share of the budget.
const LEAST_SHARE: f32 = 0.05;
const SHARE_PER_WORD: f32 = 0.08;
/// Most words of a request for code describe the code, so they earn less.
const CODE_REQUEST_SHARE: f32 = 0.4;
/// Tools that score less than this share of the best one are noise.
const FLOOR: f32 = 0.1;
/// The same for a server that surer evidence has passed over.
const OTHER_SERVER_FLOOR: f32 = 0.2;
const MOST_TOOLS: usize = 48;
/// When the prompt leaves open which system it means, such as two issue trackers.
const MOST_PROVIDERS: usize = 2;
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

/// Points for choosing among tools that do the same job. A point is about one word of a tool's name.
mod points {
    pub const NAMED: f32 = 100.0;
    pub const ALREADY_THERE: f32 = 50.0;
    pub const PER_SCORE: f32 = 0.3;
    /// For each of a capability's tools that a server has.
    pub const PER_TOOL: f32 = 3.0;
    pub const PER_TOKEN: f32 = -0.005;
    pub const ONLY_READS: f32 = 0.3;
}

pub struct Pick {
    pub tool: usize,
    pub source: Source,
    pub why: String,
    pub score: f32,
    /// Whether its absence is worth a change of the tool list.
    pub is_sure: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Ask<'a> {
    pub text: &'a str,
    /// The phase whose standing share is wanted too.
    pub phase: Option<&'a str>,
    /// The text is a search for tools, so it needs some.
    pub is_search: bool,
    /// The text is a plan. It is long and full of code, so its words would fit tools by chance.
    pub is_plan: bool,
}

struct Decider<'a> {
    router: &'a Router,
    prompt: &'a Prompt<'a>,
    named: &'a Named,
    needs: &'a [Need],
    ranking: Ranking<'a>,
    strategy: Strategy,
    picks: Vec<Pick>,
    /// For each tool, whether a name in the prompt covers it.
    is_named: Vec<bool>,
    /// For each tool, whether it is taken, refused, or held back as another's fallback.
    is_settled: Vec<bool>,
    /// The words of the sure cues that a server has answered.
    answered: Vec<Term>,
    tokens: usize,
}

pub fn decide(router: &Router, ask: Ask) -> Vec<Pick> {
    let catalog = &router.catalog;
    let prompt = Prompt::read(ask.text, catalog);
    let named = named::find(ask.text, &prompt, catalog);
    let strategy = router.rules_block.strategy().1;
    let is_strict = strategy == Strategy::Capability && router.rules_block.options("capability").strict_matching;
    let trusts_words = ask.is_search || !(is_strict || ask.is_plan);
    let needs = needs::of(&prompt, trusts_words);
    let mut decider = Decider {
        ranking: Ranking::new(&prompt, catalog),
        strategy,
        picks: Vec::new(),
        is_named: vec![false; catalog.tools.len()],
        is_settled: router.is_off.clone(),
        answered: Vec::new(),
        tokens: 0,
        prompt: &prompt,
        named: &named,
        needs: &needs,
        router,
    };
    named
        .groups
        .iter()
        .flat_map(|(_, tools)| tools)
        .chain(&named.tools)
        .for_each(|&tool| decider.is_named[tool] = true);
    named.refused.iter().for_each(|&tool| decider.is_settled[tool] |= !decider.is_named[tool]);
    for &tool in &named.tools {
        decider.take(tool, Source::Named, "named in the prompt".into(), true);
    }
    decider.follow_rules(ask.text);
    decider.match_registered_capabilities();

    let words = prompt.phrases().filter(|phrase| !phrase.is(kind::FILLER | kind::VIA | kind::THEN)).count();
    let budget = router.settings.budget_tokens as f32 * (LEAST_SHARE + SHARE_PER_WORD * words as f32).min(1.0);
    let mut has_need = !named.groups.is_empty();
    for need in &needs {
        has_need |= decider.provide(need, Source::Capability);
    }
    decider.serve_named_groups(budget as usize);
    if trusts_words && (ask.is_search || has_need || needs::is_about_the_tools(&prompt, catalog)) {
        // The words of a request for code describe the code: its search box and its page fit many servers by chance.
        let asks_for_code = has_need && !ask.is_search && prompt.orders_code();
        decider.fill((budget * if asks_for_code { CODE_REQUEST_SHARE } else { 1.0 }) as usize, asks_for_code);
    }
    for (capability, _) in
        LEXICON.capabilities.iter().enumerate().filter(|(_, it)| it.phase.is_some() && it.phase == ask.phase)
    {
        decider.provide(&Need::new(capability, ask.phase.unwrap_or_default(), Strength::Sure), Source::Phase);
    }
    decider.picks
}

impl Decider<'_> {
    fn take(&mut self, tool: usize, source: Source, why: String, is_sure: bool) {
        if !self.is_settled[tool] && self.router.is_usable(tool) {
            self.is_settled[tool] = true;
            self.tokens += self.router.catalog.tools[tool].tokens;
            self.picks.push(Pick { tool, source, why, is_sure, score: self.ranking.score(tool) });
        }
    }

    fn is_taken(&self, tool: usize) -> bool {
        self.picks.iter().any(|pick| pick.tool == tool)
    }

    fn is_open(&self, tool: usize) -> bool {
        !self.is_settled[tool] && (self.router.catalog.tools[tool].is_routed() || self.is_named[tool])
    }

    fn follow_rules(&mut self, text: &str) {
        let mut fallbacks = Vec::new();
        for rule in rules::matching(&self.router.rules, text) {
            let mut chain =
                self.strategy.order(&rule.chain(&self.router.catalog), true, &self.router.traits, self.prompt);
            chain.retain(|&tool| self.router.is_usable(tool) && (!self.is_settled[tool] || self.is_taken(tool)));
            if let Some(&tool) = chain.iter().find(|&&tool| self.is_named[tool]).or(chain.first()) {
                self.take(tool, Source::Rule, format!("rule {}", rule.name), true);
            }
            fallbacks.extend(chain);
        }
        fallbacks.into_iter().for_each(|tool| self.is_settled[tool] |= !self.is_named[tool]);
    }

    /// Of the tools with the capabilities that the prompt mentions, the strategy's choice among those that fit best.
    fn match_registered_capabilities(&mut self) {
        let traits = &self.router.traits;
        let fit = |tool: usize| traits[tool].fit(self.prompt);
        let mut fitting: Vec<usize> = (0..traits.len()).filter(|&tool| fit(tool) > 0 && self.is_open(tool)).collect();
        // One word of several, such as the "search" of web search, is not the capability.
        fitting.retain(|&tool| 2 * fit(tool) > traits[tool].capabilities.len() && self.router.is_usable(tool));
        for tool in self.strategy.order(&fitting, false, traits, self.prompt) {
            if self.picks.iter().any(|pick| traits[tool].shares_capabilities(&traits[pick.tool])) {
                self.is_settled[tool] |= !self.is_named[tool];
            } else {
                self.take(
                    tool,
                    Source::Capability,
                    format!("registered for {}", traits[tool].capabilities.join(", ")),
                    true,
                );
            }
        }
    }

    /// The tools for a slot, best first: those named, those already there, and then the plainest names.
    fn fitting(&self, slot: &[usize]) -> Vec<usize> {
        let merit = |&tool: &usize| {
            let standing =
                points::NAMED * f32::from(self.is_named[tool]) + points::ALREADY_THERE * f32::from(self.is_taken(tool));
            (
                standing + points::PER_SCORE * self.ranking.score(tool)
                    - self.router.catalog.tools[tool].name_words as f32,
                tool,
            )
        };
        let is_possible = |&&tool: &&usize| self.is_taken(tool) || (self.is_open(tool) && self.router.is_usable(tool));
        let tools = best_first(slot.iter().filter(is_possible).map(merit).collect());
        if tools.iter().any(|&tool| self.is_named[tool] || self.is_taken(tool)) {
            return tools;
        }
        self.strategy.order(&tools, false, &self.router.traits, self.prompt)
    }

    /// The servers that the prompt has settled on: a comment on PAY-12 goes to the tracker, and one on #12 to the forge.
    fn servers_meant(&self, capability: &Capability) -> Vec<usize> {
        let mut servers = Vec::new();
        for need in self.needs {
            if need.strength == Strength::Sure
                && capability.follows.contains(&LEXICON.capabilities[need.capability].name)
            {
                servers.extend(self.router.providers(need.capability).iter().map(|provider| provider.server));
            }
        }
        servers
    }

    /// Mounts the tools that go together for a capability. Returns whether any server has it.
    fn provide(&mut self, need: &Need, source: Source) -> bool {
        let (router, capability) = (self.router, &LEXICON.capabilities[need.capability]);
        let kit = |provider: &Provider| {
            provider.slots.iter().filter_map(|slot| self.fitting(slot).first().copied()).collect()
        };
        let mut kits: Vec<Vec<usize>> = router.providers(need.capability).iter().map(kit).collect();
        kits.retain(|kit| !kit.is_empty());
        let server_of = |kit: &[usize]| router.catalog.tools[kit[0]].server;
        let is_named = |kit: &[usize]| kit.iter().any(|&tool| self.is_named[tool]);
        let meant = self.servers_meant(capability);
        kits.retain(|kit| meant.is_empty() || meant.contains(&server_of(kit)) || is_named(kit));
        let is_there = |kit: &[usize]| {
            self.picks.iter().any(|pick| router.catalog.tools[pick.tool].server == server_of(kit))
                || kit.iter().any(|&tool| router.is_mounted(tool))
        };
        let merit = |(at, kit): (usize, &Vec<usize>)| {
            let best = kit.iter().map(|&tool| self.ranking.score(tool)).fold(0.0, f32::max);
            let tokens = kit.iter().map(|&tool| router.catalog.tools[tool].tokens).sum::<usize>() / kit.len();
            let size = points::PER_TOOL * kit.len() as f32 + points::PER_TOKEN * tokens as f32;
            (points::ALREADY_THERE * f32::from(is_there(kit)) + size + best, at)
        };
        let mut leaders: Vec<usize> =
            best_first(kits.iter().enumerate().map(merit).collect()).into_iter().map(|at| kits[at][0]).collect();
        if !kits.iter().flatten().any(|&tool| self.is_taken(tool)) {
            leaders = self.strategy.order(&leaders, false, &router.traits, self.prompt);
        }
        let any_is_named = kits.iter().any(|kit| is_named(kit));
        // A faint sign yields to a name: "sentry issues" are not the tracker's.
        if need.strength == Strength::Hint && !any_is_named && !self.named.groups.is_empty() {
            return false;
        }
        let room = if capability.has_rivals && !any_is_named { 1 } else { MOST_PROVIDERS };
        let in_order = leaders.iter().filter_map(|&leader| kits.iter().find(|kit| kit[0] == leader));
        let chosen: Vec<_> = in_order.filter(|kit| !any_is_named || is_named(kit)).take(room).collect();
        for kit in chosen {
            for &tool in kit {
                let why = match source {
                    Source::Phase => format!("{} for the {} phase", capability.name, need.cue),
                    _ => format!("{}: \"{}\"", capability.name, words::head(&need.cue, 60)),
                };
                self.take(tool, source, why, true);
            }
        }
        if need.strength == Strength::Sure && !kits.is_empty() {
            self.answered.extend(&need.terms);
        }
        !kits.is_empty()
    }

    fn serve_named_groups(&mut self, budget: usize) {
        let (catalog, named) = (&self.router.catalog, self.named);
        for (word, tools) in &named.groups {
            if tools.len() <= ONE_JOB && !tools.iter().any(|&tool| self.is_taken(tool)) {
                let leads = |provider: &Provider| provider.slots[0].iter().any(|tool| tools.contains(tool));
                let has = |&capability: &usize| self.router.providers(capability).iter().any(leads);
                if let Some(capability) = (0..LEXICON.capabilities.len()).find(has) {
                    self.provide(&Need::new(capability, word, Strength::Cue), Source::Named);
                }
            }
            let share = NAMED_SERVER_SHARE * budget.saturating_sub(self.tokens) as f32 / named.groups.len() as f32;
            let allowed = self.tokens.saturating_add(share as usize);
            let mut count = tools.iter().filter(|&&tool| self.is_taken(tool)).count();
            // With nothing else to go by, the tools that only look come first.
            let looks = |tool| ["find", "read"].iter().any(|it| catalog.has(tool, words::concept(it), field::NAME));
            let merit = |&tool: &usize| (self.ranking.score(tool) + points::ONLY_READS * f32::from(looks(tool)), tool);
            for (place, tool) in best_first(tools.iter().map(merit).collect()).into_iter().enumerate() {
                let fits = self.tokens + catalog.tools[tool].tokens <= allowed && count < MOST_TOOLS;
                if !self.is_settled[tool] && (fits || place == 0 || count < LEAST_OF_A_NAMED_SERVER) {
                    self.take(
                        tool,
                        Source::Named,
                        format!("\"{word}\" is named in the prompt"),
                        place == 0 || count < LEAST_OF_A_NAMED_SERVER,
                    );
                    count += 1;
                }
            }
        }
    }

    /// With `keeps_to_servers`, only from the servers that surer evidence has brought in.
    fn fill(&mut self, budget: usize, keeps_to_servers: bool) {
        let catalog = &self.router.catalog;
        for (tool, traits) in self.router.traits.iter().enumerate().filter(|(_, traits)| traits.priority != 0.0) {
            self.ranking
                .scale(tool, 1.0 + PRIORITY_SHARE * (traits.priority as f32).clamp(-MOST_PRIORITY, MOST_PRIORITY));
        }
        let in_use: Vec<usize> = self.picks.iter().map(|pick| catalog.tools[pick.tool].server).collect();
        let is_of_other_server = |tool: usize| !in_use.is_empty() && !in_use.contains(&catalog.tools[tool].server);
        // A hint can be wrong, so it keeps no other server out.
        let is_decided = !self.named.groups.is_empty() || self.needs.iter().any(|need| need.strength > Strength::Hint);
        let adds = (is_decided && !in_use.is_empty())
            .then(|| self.ranking.adds_to(catalog, &|tool| !is_of_other_server(tool), &self.answered));
        let is_candidate = |tool: usize| {
            catalog.tools[tool].exposure != Exposure::Core
                && (self.is_open(tool) || self.is_taken(tool))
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
                self.take(tool, Source::Words, why, place < 2);
            }
            if passed_over > MOST_PASSED_OVER || self.picks.len() >= MOST_TOOLS {
                break;
            }
        }
    }
}
