//! One decision, from the surest evidence to the weakest: names, rules, capabilities, and then words.

mod by_capability;
mod by_words;

use super::lexicon::{LEXICON, Strength};
use super::named::{self, Named};
use super::needs::{self, Need};
use super::prompt::Prompt;
use super::rank::Ranking;
use super::strategy::Strategy;
use super::words::Term;
use super::{Router, Source, pasted, rules};

pub struct Pick {
    pub tool: usize,
    pub source: Source,
    pub why: String,
    pub score: f32,
    pub strength: Strength,
    /// A phase's share is mounted unasked. And a model that has worked with Pi's own tools tends to go on so, with `gh`
    /// or `curl`, unless it has used this tool's server.
    pub is_doubtful: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Ask<'a> {
    pub text: &'a str,
    /// The phase whose standing share is wanted too.
    pub phase: Option<&'a str>,
    /// The text is a search for tools, so it needs some.
    pub is_search: bool,
    /// The text is a plan, or a reply in the middle of work on code. Its words would fit tools by chance.
    pub is_within_work: bool,
    /// The servers whose tools the conversation has called.
    pub servers_in_use: &'a [usize],
}

struct Decider<'a> {
    router: &'a Router,
    prompt: &'a Prompt<'a>,
    ask: Ask<'a>,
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
    let own_words = pasted::own_words(ask.text);
    let prompt = Prompt::read(&own_words, catalog, ask.is_within_work);
    let named = named::find(ask.text, &own_words, &prompt, catalog);
    let strategy = router.rules_block.strategy().1;
    let is_strict = strategy == Strategy::Capability && router.rules_block.options("capability").strict_matching;
    let is_about_core_tools = ask.is_within_work && ask.servers_in_use.is_empty();
    let may_guess = ask.is_search || !(is_strict || prompt.is_long || is_about_core_tools);
    let needs = needs::of(&prompt, may_guess);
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
        ask,
    };
    for &tool in named.groups.iter().flat_map(|group| &group.tools).chain(&named.tools) {
        decider.is_named[tool] = true;
    }
    named.refused.iter().for_each(|&tool| decider.is_settled[tool] |= !decider.is_named[tool]);
    for &tool in &named.tools {
        decider.take(tool, Source::Named, "named in the prompt".into(), Strength::Explicit);
    }
    decider.follow_rules(ask.text);
    decider.match_registered_capabilities();

    let mut has_need = !named.groups.is_empty();
    for need in &needs {
        has_need |= decider.provide(need, Source::Capability);
    }
    decider.serve_named_groups();
    if ask.is_search || (may_guess && (has_need || needs::is_about_the_tools(&prompt, catalog))) {
        // The words of a request for code describe the code: its search box and its page fit many servers by chance.
        let describes_code = prompt.orders_code() || prompt.talks_of_code() || needs.iter().any(Need::is_about_code);
        decider.fill(!ask.is_search && (ask.is_within_work || (has_need && describes_code)));
    }
    for (capability, _) in
        LEXICON.capabilities.iter().enumerate().filter(|(_, it)| it.phase.is_some() && it.phase == ask.phase)
    {
        decider.provide(&Need::new(capability, ask.phase.unwrap_or_default(), Strength::Sure), Source::Phase);
    }
    decider.picks
}

impl Decider<'_> {
    fn take(&mut self, tool: usize, source: Source, why: String, strength: Strength) {
        if let Some(pick) = self.picks.iter_mut().find(|pick| pick.tool == tool) {
            pick.strength = pick.strength.max(strength);
        } else if !self.is_settled[tool] && self.router.is_usable(tool) && self.is_safe(tool, strength) {
            self.is_settled[tool] = true;
            self.tokens += self.router.catalog.tools[tool].tokens;
            let is_in_use = self.ask.servers_in_use.contains(&self.router.catalog.tools[tool].server);
            let is_doubtful = source == Source::Phase || (self.ask.is_within_work && !is_in_use);
            self.picks.push(Pick { tool, source, why, strength, is_doubtful, score: self.ranking.score(tool) });
        }
    }

    /// A guess never mounts a destructive tool.
    fn is_safe(&self, tool: usize, strength: Strength) -> bool {
        strength > Strength::Hint || self.ask.is_search || !self.router.catalog.tools[tool].is_destructive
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
                self.take(tool, Source::Rule, format!("rule {}", rule.name), Strength::Explicit);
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
                let why = format!("registered for {}", traits[tool].capabilities.join(", "));
                self.take(tool, Source::Capability, why, Strength::Sure);
            }
        }
    }
}
