//! Strategies order the tools that could do one job. Prices come only from the settings and from registrations.

use serde::Deserialize;
use tsify::Tsify;

use super::best_first;
use super::catalog::Catalog;
use super::lexicon::LEXICON;
use super::prompt::Prompt;
use super::settings::{Amount, StrategySettings, ToolRouterSettings};
use super::words::{self, Term};

#[derive(Clone, Copy, PartialEq)]
pub enum Strategy {
    Priority,
    Cost,
    Capability,
}

pub const BUILT_IN: [(&str, Strategy); 3] =
    [("priority", Strategy::Priority), ("cost", Strategy::Cost), ("capability", Strategy::Capability)];

/// What another extension says about a tool, with `tool-router:register-tool`.
#[derive(Clone, Debug, Deserialize, Tsify)]
#[serde(expecting = "an object with a name")]
pub struct ToolRegistration {
    pub name: String,
    /// Words for what it does, such as `["web", "search"]`.
    #[serde(default)]
    pub capabilities: Vec<String>,
    /// Of one call.
    #[tsify(optional, type = "number")]
    pub cost: Option<Amount>,
    #[tsify(optional)]
    pub priority: Option<f64>,
}

#[derive(Clone, Default)]
pub struct Traits {
    pub priority: f64,
    pub cost: Option<f64>,
    pub capabilities: Vec<String>,
    /// For each capability, the terms that mean it.
    terms: Vec<Vec<Term>>,
}

impl Traits {
    /// How many of its capabilities the prompt mentions.
    pub fn fit(&self, prompt: &Prompt) -> usize {
        let is_mentioned = |terms: &&Vec<Term>| {
            let mut phrases =
                prompt.clauses.iter().filter(|clause| !clause.is_coding).flat_map(|clause| &clause.phrases);
            phrases.any(|phrase| phrase.terms().chain(phrase.parts.iter().copied()).any(|term| terms.contains(&term)))
        };
        self.terms.iter().filter(is_mentioned).count()
    }

    pub fn shares_capabilities(&self, other: &Traits) -> bool {
        !self.terms.is_empty() && self.terms.iter().all(|terms| other.terms.contains(terms))
    }
}

/// The traits of each tool in the catalog. The user's settings win over a registration.
pub fn traits(catalog: &Catalog, settings: &ToolRouterSettings, registrations: &[ToolRegistration]) -> Vec<Traits> {
    let mut all = vec![Traits::default(); catalog.tools.len()];
    for ToolRegistration { name, capabilities, cost, priority } in registrations {
        for &tool in catalog.named(name) {
            all[tool] = Traits {
                priority: priority.filter(|priority| priority.is_finite()).unwrap_or(0.0),
                cost: cost.map(|cost| cost.0),
                terms: capabilities.iter().map(|capability| terms_of(capability)).collect(),
                capabilities: capabilities.clone(),
            };
        }
    }
    for (name, weight) in &settings.tool_weights {
        catalog.named(name).iter().for_each(|&tool| all[tool].priority = weight.0);
    }
    for (name, cost) in &settings.tool_costs {
        catalog.named(name).iter().for_each(|&tool| all[tool].cost = Some(cost.0));
    }
    all
}

fn terms_of(capability: &str) -> Vec<Term> {
    let mut words = Vec::new();
    words::split(words::head(capability, 100), |_| false, &mut words);
    let concepts = LEXICON.longest(&words).map_or(&[][..], |(_, _, meaning)| &meaning.concepts);
    words.iter().map(|word| word.term).chain(concepts.iter().copied()).collect()
}

impl ToolRouterSettings {
    pub fn options(&self, strategy: &str) -> StrategySettings {
        self.strategies.get(strategy).cloned().unwrap_or_default()
    }

    /// The built-in strategy in force. It also stands in for a custom one that chooses nothing.
    pub fn strategy(&self) -> (&'static str, Strategy) {
        let is_enabled = |(name, _): &(&str, Strategy)| self.options(name).enabled;
        let is_default = |name: &str| self.default_strategy.as_ref().is_some_and(|it| it.eq_ignore_ascii_case(name));
        let default = BUILT_IN.into_iter().find(|(name, _)| is_default(name));
        default.into_iter().chain(BUILT_IN).find(is_enabled).unwrap_or(BUILT_IN[0])
    }

    pub fn cost_limit(&self) -> Option<f64> {
        let options = self.options("cost");
        options.max_cost_per_task.filter(|_| options.enabled).map(|limit| limit.0)
    }
}

impl Strategy {
    /// Best first. Ties keep their order, and `is_ordered` says that the order is the user's own priority.
    pub fn order(self, tools: &[usize], is_ordered: bool, traits: &[Traits], prompt: &Prompt) -> Vec<usize> {
        let merit = |tool: &Traits| match self {
            Self::Priority if is_ordered => 0.0,
            Self::Priority => tool.priority as f32,
            // An unknown price is not taken for a low one.
            Self::Cost => tool.cost.map_or(f32::MIN, |cost| -cost as f32),
            Self::Capability => tool.fit(prompt) as f32,
        };
        let order = best_first(tools.iter().enumerate().map(|(at, &tool)| (merit(&traits[tool]), at)).collect());
        order.into_iter().map(|at| tools[at]).collect()
    }
}
