//! Decides which tools are mounted: prompt -> names, rules, needs, ranking -> picks -> bet -> mounts.
//!
//! ```
//! use toolflow::routing::{Request, Router, ToolSpec};
//!
//! let tool = |name: &str| ToolSpec { name: name.into(), description: "Long. ".repeat(2000), ..ToolSpec::default() };
//! let mut router = Router::default();
//! router.set_catalog(vec![tool("web_search"), tool("send_email")]);
//! let mut route = |text: &str| router.route(&Request { text: text.into(), ..Request::default() }).added;
//! assert!(route("rename the search helper").is_empty());
//! assert_eq!(route("look online for the newest Node LTS"), ["web_search"]);
//! ```

mod bet;
mod catalog;
mod decide;
mod events;
mod fallback;
mod index;
mod lexicon;
mod loader;
mod mounts;
mod named;
mod needs;
mod pasted;
mod prompt;
mod rank;
mod rules;
mod settings;
mod shapes;
mod strategy;
mod words;

use std::cell::OnceCell;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use catalog::Catalog;
pub use catalog::{Exposure, ToolSpec};
pub use events::{RouterEvent, RouterQuery, RouterReport, RouterUpdate};
use lexicon::LEXICON;
pub use loader::{LOADER, Wanted};
pub use mounts::{Decision, Mount, Mounts, Request, Selection, ToolRow};
use needs::Provider;
use rules::Rule;
pub use settings::{RoutingSettings, ToolRouterSettings};
pub use strategy::ToolRegistration;
use strategy::Traits;

/// Why a tool is mounted. Stored in sessions and in the analytics, so a name here never changes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Source {
    Pinned,
    Named,
    Rule,
    Strategy,
    Capability,
    Words,
    Phase,
    Model,
    Fallback,
}

#[derive(Default)]
pub struct Router {
    settings: RoutingSettings,
    rules_block: ToolRouterSettings,
    rules: Vec<Rule>,
    problems: Vec<String>,
    registrations: Vec<ToolRegistration>,
    catalog: Catalog,
    /// The list of tool names for the system prompt.
    pub index: Option<String>,
    /// These two have an item for each tool of the catalog.
    traits: Vec<Traits>,
    is_off: Vec<bool>,
    /// By capability, found on first need.
    providers: Vec<OnceCell<Vec<Provider>>>,
    mounts: Mounts,
    /// The tools that have failed since the last prompt.
    failed: Vec<usize>,
    /// Mounted for the model since the last prompt. It may be about to call them, so they are not dropped.
    asked_for: Vec<String>,
}

impl Router {
    /// `problems` are those found in reading the `toolRouter` block.
    pub fn new(settings: RoutingSettings, rules_block: ToolRouterSettings, mut problems: Vec<String>) -> Self {
        let rules = rules::compile(&rules_block.routing_rules, &mut problems);
        Self { settings, rules_block, rules, problems, ..Self::default() }
    }

    fn is_enabled(&self) -> bool {
        self.settings.enabled && self.rules_block.enabled
    }

    pub fn set_catalog(&mut self, specs: Vec<ToolSpec>) {
        self.catalog = Catalog::new(specs);
        self.is_off = vec![false; self.catalog.tools.len()];
        self.providers.clear();
        self.index = self.list_names();
        self.failed.clear();
        if self.catalog.extra_tokens > 0 || !self.rules.is_empty() {
            self.providers.resize_with(LEXICON.capabilities.len(), OnceCell::new);
        }
        self.traits = strategy::traits(&self.catalog, &self.rules_block, &self.registrations);
    }

    /// The tools that cannot be had now: someone switched them off, or the phase forbids them.
    pub fn set_off(&mut self, names: &[String]) {
        self.is_off.fill(false);
        names.iter().filter_map(|name| self.catalog.find(name)).for_each(|tool| self.is_off[tool] = true);
    }

    pub fn register(&mut self, registration: ToolRegistration) {
        self.registrations.retain(|known| known.name != registration.name);
        self.registrations.push(registration);
        self.traits = strategy::traits(&self.catalog, &self.rules_block, &self.registrations);
    }

    /// What is skipped in the settings. `strategies` are the names of the registered ones.
    pub fn problems(&self, strategies: &[String]) -> Vec<String> {
        let mut problems = self.problems.clone();
        problems.extend(self.rules.iter().filter_map(|rule| rule.problem(&self.catalog)));
        let unknown_pins = self.settings.pinned.iter().filter(|name| self.resolve(name).is_empty());
        problems
            .extend(unknown_pins.map(|name| format!("toolflow.routing.pinned: {name} is no installed tool or server")));
        let mut known = strategy::BUILT_IN.iter().map(|(name, _)| *name).chain(strategies.iter().map(String::as_str));
        if let Some(name) = &self.rules_block.default_strategy
            && !known.any(|known| known.eq_ignore_ascii_case(name))
        {
            problems.push(format!("toolRouter.defaultStrategy: no strategy is called {name}"));
        }
        problems
    }

    /// Of the registered strategies, those to consult: the one that the settings name, or with none named, all.
    fn consulted(&self, mut strategies: Vec<String>) -> Vec<String> {
        let default = self.rules_block.default_strategy.as_ref();
        strategies.retain(|name| {
            self.rules_block.options(name).enabled && default.is_none_or(|it| it.eq_ignore_ascii_case(name))
        });
        strategies
    }

    /// Whether routing changes the tool list at all.
    pub fn is_on(&self) -> bool {
        self.is_enabled() && self.catalog.extra_tokens > self.settings.threshold_tokens as usize
    }

    fn is_usable(&self, tool: usize) -> bool {
        !self.is_off[tool] && self.catalog.tools[tool].is_declarable() && self.is_affordable(tool)
    }

    fn providers(&self, capability: usize) -> &[Provider] {
        let find = || needs::providers(&LEXICON.capabilities[capability], &self.catalog);
        self.providers.get(capability).map_or(&[], |found| found.get_or_init(find))
    }

    /// The tools that a user or the model means by a name: a tool's, or else a server's.
    fn resolve(&self, name: &str) -> &[usize] {
        match self.catalog.named(name) {
            [] => self.catalog.server(name).map_or(&[], |server| &self.catalog.servers[server].tools),
            tools => tools,
        }
    }
}

/// The items by falling score, and among equals the lower number first.
fn best_first(mut scored: Vec<(f32, usize)>) -> Vec<usize> {
    scored.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
    scored.into_iter().map(|(_, item)| item).collect()
}
