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
/// Most words of an order for code describe the code, so they earn less.
const SHARE_OF_AN_ORDER: f32 = 0.4;
/// Tools that score less than this share of the best one are noise.
const FLOOR: f32 = 0.1;
/// The same for a server that surer evidence has passed over.
const STRANGER_FLOOR: f32 = 0.2;
const MOST_TOOLS: usize = 48;
/// When the prompt leaves open which system it means, such as two issue trackers.
const MOST_PROVIDERS: usize = 2;
/// A named server brings at least this many tools, whatever they cost.
const LEAST_OF_A_NAMED_SERVER: usize = 3;
/// A server this small is there for one job. Named with no sign of what for, it is wanted for its first capability.
const ONE_JOB: usize = 20;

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
    spent: Vec<Term>,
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
        spent: Vec::new(),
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
    let mut is_needy = !named.groups.is_empty();
    for need in &needs {
        is_needy |= decider.provide(need, Source::Capability);
    }
    decider.serve_named_groups(budget as usize);
    if trusts_words && (ask.is_search || is_needy || needs::is_about_the_tools(&prompt, catalog)) {
        // The words of an order for code describe the code: its search box and its page fit many servers by chance.
        let is_order = is_needy && !ask.is_search && prompt.orders_code();
        decider.fill((budget * if is_order { SHARE_OF_AN_ORDER } else { 1.0 }) as usize, is_order);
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
            let standing = 100.0 * f32::from(self.is_named[tool]) + 50.0 * f32::from(self.is_taken(tool));
            (standing + 0.3 * self.ranking.score(tool) - self.router.catalog.tools[tool].name_words as f32, tool)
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
            (100.0 * f32::from(is_there(kit)) + 3.0 * kit.len() as f32 + best - tokens as f32 / 200.0, at)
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
        let mut room = if capability.has_rivals && !any_is_named { 1 } else { MOST_PROVIDERS };
        for kit in leaders.iter().filter_map(|&leader| kits.iter().find(|kit| kit[0] == leader)) {
            let is_chosen = room > 0 && (!any_is_named || kit.iter().any(|&tool| self.is_named[tool]));
            room -= usize::from(is_chosen);
            let server = &router.catalog.servers[server_of(kit)];
            let family = if server.name.is_empty() { kit } else { &server.tools };
            family.iter().for_each(|&tool| self.ranking.scale(tool, if is_chosen { 1.15 } else { 0.7 }));
            for &tool in kit.iter().filter(|_| is_chosen) {
                let why = match source {
                    Source::Phase => format!("{} for the {} phase", capability.name, need.cue),
                    _ => format!("{}: \"{}\"", capability.name, words::head(&need.cue, 60)),
                };
                self.take(tool, source, why, true);
            }
        }
        if need.strength == Strength::Sure && !kits.is_empty() {
            self.spent.extend(&need.terms);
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
            let allowed = self.tokens + budget.saturating_sub(self.tokens).saturating_mul(3) / (4 * named.groups.len());
            let mut count = tools.iter().filter(|&&tool| self.is_taken(tool)).count();
            // With nothing else to go by, the tools that only look come first.
            let looks = |tool| ["find", "read"].iter().any(|it| catalog.has(tool, words::concept(it), field::NAME));
            let merit = |&tool: &usize| (self.ranking.score(tool) + 0.3 * f32::from(looks(tool)), tool);
            let mut order = best_first(tools.iter().map(merit).collect());
            // The other tools take ids, and searching is how the model gets those.
            let searches = |&tool: &usize| catalog.has(tool, words::term(b"search"), field::NAME);
            if let Some(at) = order.iter().position(searches).filter(|&at| at > 1) {
                order[1..=at].rotate_right(1);
            }
            for (place, tool) in order.into_iter().enumerate() {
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
            self.ranking.scale(tool, 1.0 + 0.03 * traits.priority.clamp(-10.0, 10.0) as f32);
        }
        let in_use: Vec<usize> = self.picks.iter().map(|pick| catalog.tools[pick.tool].server).collect();
        let is_stranger = |tool: usize| !in_use.is_empty() && !in_use.contains(&catalog.tools[tool].server);
        // A hint can be wrong, so it keeps no other server out.
        let is_decided = !self.named.groups.is_empty() || self.needs.iter().any(|need| need.strength > Strength::Hint);
        let adds = (is_decided && !in_use.is_empty())
            .then(|| self.ranking.adds_to(catalog, &|tool| !is_stranger(tool), &self.spent));
        let is_candidate = |tool: usize| {
            catalog.tools[tool].exposure != Exposure::Core
                && (self.is_open(tool) || self.is_taken(tool))
                && (!is_stranger(tool) || (!keeps_to_servers && adds.as_ref().is_none_or(|adds| adds[tool])))
        };
        let (mut best, mut passed_over) = (0.0_f32, 0);
        for (place, ranked) in self.ranking.best(catalog, &is_candidate).enumerate() {
            best = best.max(ranked.score);
            let tokens = catalog.tools[ranked.tool].tokens;
            // The best fit comes even if the sure picks have used the budget up, unless it is huge.
            let limit = if place == 0 { self.tokens.max(budget).saturating_add(budget / 2) } else { budget };
            let floor = if is_stranger(ranked.tool) { STRANGER_FLOOR } else { FLOOR };
            if ranked.score < floor * best || self.tokens + tokens > limit {
                passed_over += 1;
            } else if !self.is_settled[ranked.tool] {
                let words = self.ranking.words_for(ranked.tool);
                let why = if words.is_empty() {
                    "goes with its server's other tools".into()
                } else {
                    format!("fits \"{words}\"")
                };
                self.take(ranked.tool, Source::Words, why, place < 2);
            }
            if passed_over > 8 || self.picks.len() >= MOST_TOOLS {
                break;
            }
        }
    }
}
