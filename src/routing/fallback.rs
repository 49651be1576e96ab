//! What happens around a call: its cost is counted, and if it fails the next tool for the job is mounted.

use super::lexicon::LEXICON;
use super::prompt::Prompt;
use super::{Exposure, Router, Source};

/// Sums of prices such as 0.1 are not exact.
const ROUNDING: f64 = 1e-9;

impl Router {
    pub fn cost_of(&self, name: &str) -> Option<f64> {
        self.traits[self.catalog.find(name)?].cost
    }

    pub(super) fn is_affordable(&self, tool: usize) -> bool {
        let Some(cost) = self.traits[tool].cost.filter(|&cost| cost > 0.0) else { return true };
        self.rules_block.cost_limit().is_none_or(|limit| self.mounts.spent + cost <= limit + ROUNDING)
    }

    /// A new task, or outside one a new prompt, starts with nothing spent or asked for.
    pub fn start_task(&mut self) {
        self.asked_for.clear();
        self.mounts.spent = 0.0;
    }

    /// Counts a call that is about to run, or says why it must not.
    pub fn admit(&mut self, name: &str) -> Option<String> {
        let tool = self.catalog.find(name).filter(|_| self.is_enabled())?;
        let (cost, limit) = (self.traits[tool].cost.unwrap_or(0.0), self.rules_block.cost_limit());
        if let Some(limit) = limit.filter(|_| !self.is_affordable(tool)) {
            let spent = (self.mounts.spent * 1e6).round() / 1e6;
            let advice =
                self.fall_back_from(tool).map_or("Go on without it, or ask the user.".into(), |(_, words)| words);
            return Some(format!(
                "{name} costs {cost}, and this task has spent {spent} of its maxCostPerTask of {limit}. {advice}"
            ));
        }
        if limit.is_some() {
            self.mounts.spent += cost;
        }
        self.mounts.tools.iter_mut().filter(|mount| mount.name == name).for_each(|mount| mount.used = true);
        None
    }

    /// For an admitted call that something else then refused.
    pub fn refund(&mut self, name: &str) {
        self.mounts.spent = (self.mounts.spent - self.cost_of(name).unwrap_or(0.0)).max(0.0);
    }

    /// After a failed call: mounts the next tool for the job, and returns its name and the words for the model.
    pub fn fall_back(&mut self, name: &str) -> Option<(String, String)> {
        let options = [self.rules_block.strategy().0, self.rules_block.default_strategy.as_deref().unwrap_or_default()];
        let is_enabled = self.is_enabled() && options.iter().all(|it| self.rules_block.options(it).fallback_enabled);
        // A core tool fails in the ordinary course of work: a test is red, a file is missing.
        let tool = self
            .catalog
            .find(name)
            .filter(|&tool| is_enabled && self.catalog.tools[tool].exposure != Exposure::Core)?;
        if !self.failed.contains(&tool) {
            self.failed.push(tool);
        }
        self.fall_back_from(tool)
    }

    fn fall_back_from(&mut self, tool: usize) -> Option<(String, String)> {
        let is_on = self.is_on();
        let is_possible = |&other: &usize| {
            let is_declared = matches!(self.catalog.tools[other].exposure, Exposure::Direct | Exposure::Core);
            other != tool && !self.failed.contains(&other) && self.is_usable(other) && (is_on || is_declared)
        };
        let next = self.chain(tool).into_iter().find(is_possible)?;
        if is_on {
            self.mount(next, Source::Fallback, format!("fallback for {}", self.catalog.tools[tool].name));
        }
        let name = &self.catalog.tools[next].name;
        Some((name.clone(), format!("Fallback: {name} is mounted and does the same job.")))
    }

    /// The tools that do the same job: by the user's rules, by registered capabilities, and by their names.
    fn chain(&self, tool: usize) -> Vec<usize> {
        let order = |tools: &[usize], is_ordered| {
            self.rules_block.strategy().1.order(tools, is_ordered, &self.traits, &Prompt::default())
        };
        let ruled = self.rules.iter().map(|rule| rule.chain(&self.catalog)).filter(|chain| chain.contains(&tool));
        let mut chain: Vec<usize> = ruled.flat_map(|chain| order(&chain, true)).collect();
        let mut alike: Vec<usize> =
            (0..self.traits.len()).filter(|&it| self.traits[tool].shares_capabilities(&self.traits[it])).collect();
        // Only the tool that starts a job can be swapped: a click needs the browser that opened the page.
        let is_on = self.is_on();
        let has_rivals =
            |&at: &usize| is_on && LEXICON.capabilities[at].has_rivals && LEXICON.capabilities[at].also.is_empty();
        for providers in (0..LEXICON.capabilities.len()).filter(has_rivals).map(|capability| self.providers(capability))
        {
            for own in providers {
                let is_serverless = self.catalog.servers[own.server].name.is_empty();
                if own.slots[0].contains(&tool) {
                    let rivals = providers.iter().filter(|other| other.server != own.server || is_serverless);
                    alike.extend(rivals.flat_map(|other| &other.slots[0]));
                }
            }
        }
        alike.retain(|&other| self.catalog.tools[other].is_routed());
        chain.extend(order(&alike, false));
        chain
    }
}
