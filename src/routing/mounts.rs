//! What is mounted in a conversation. While the prompt cache is warm the list only grows, and only where that pays.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::decide::{self, Ask, Pick};
use super::lexicon::Strength;
use super::{Exposure, LOADER, Router, Source, bet};
use crate::context::cost::CacheState;

/// A stored format.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Mounts {
    pub tools: Vec<Mount>,
    /// What the settings pin, and the user has unpinned for this session.
    pub unpinned: Vec<String>,
    /// The costs of the task's calls so far.
    pub spent: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Mount {
    pub name: String,
    pub source: Source,
    pub why: String,
    /// Whether the model has called it in this phase, or outside a task at all.
    pub used: bool,
}

#[derive(Debug, Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Request {
    /// The prompt, or the task.
    pub text: String,
    #[tsify(optional)]
    pub plan: Option<String>,
    #[tsify(optional)]
    pub phase: Option<String>,
    /// Missing when no request has been made yet.
    #[tsify(optional)]
    pub cache: Option<CacheState>,
    /// The tools' definitions are sent afresh, after a compaction or to another model, so unused ones go on any provider.
    #[serde(default)]
    pub starts_afresh: bool,
    /// A phase starts, and the tools that the last one used have no claim to stay.
    #[serde(default)]
    pub starts_phase: bool,
    /// The tools that the model has called in this conversation.
    #[serde(default)]
    pub called: Vec<String>,
    /// The name of a custom strategy, and the tool that it chose.
    #[tsify(optional)]
    pub chosen: Option<(String, String)>,
}

#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Decision {
    pub strategy: String,
    /// What the text needs, the surest first.
    pub tools: Vec<Selection>,
    /// What this decision mounts and unmounts.
    pub added: Vec<String>,
    pub dropped: Vec<String>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct Selection {
    pub name: String,
    pub source: Source,
    pub reason: String,
    pub tokens: usize,
    /// How well its words fit. Comparable only within one decision.
    pub score: f32,
}

/// A tool as the user and custom strategies see it.
#[derive(Debug, Serialize, Tsify)]
pub struct ToolRow {
    pub name: String,
    pub server: String,
    pub description: String,
    pub exposure: Exposure,
    pub tokens: usize,
    /// False when it is switched off, forbidden in this phase, or past the cost limit.
    pub available: bool,
    pub pinned: bool,
    /// Why routing mounted it.
    #[tsify(optional)]
    pub reason: Option<String>,
    pub priority: f64,
    #[tsify(optional)]
    pub cost: Option<f64>,
    pub capabilities: Vec<String>,
}

impl Request {
    /// A mount may lose the cache too, but a model that has just asked for one tool may want to use it with the others.
    fn may_drop(&self) -> bool {
        let is_free = |cache: &CacheState| {
            let has_expired = cache.idle_seconds > cache.model.cache_lifetime();
            cache.is_edited || has_expired || (self.starts_phase && cache.is_lost())
        };
        self.starts_afresh || self.cache.as_ref().is_some_and(|cache| cache.removal_frees_tokens() && is_free(cache))
    }
}

impl Router {
    /// What `route` would do.
    pub fn explain(&self, request: &Request) -> Decision {
        let called = request.called.iter().filter_map(|name| self.catalog.find(name)).map(|it| &self.catalog.tools[it]);
        let (core, extra): (Vec<_>, Vec<_>) =
            called.filter(|tool| tool.name != LOADER).partition(|tool| tool.exposure == Exposure::Core);
        let servers_in_use = &extra.iter().map(|tool| tool.server).collect::<Vec<_>>();
        let is_within_work = !core.is_empty() && !request.starts_phase;
        let ask = Ask {
            text: &request.text,
            phase: request.phase.as_deref(),
            is_search: false,
            is_within_work,
            servers_in_use,
        };
        let mut picks = decide::decide(self, ask);
        if let Some(text) = &request.plan {
            let mut planned = decide::decide(self, Ask { text, is_within_work: true, ..Ask::default() });
            planned.retain(|pick| picks.iter().all(|it| it.tool != pick.tool));
            picks.extend(planned);
        }
        let mut strategy = self.rules_block.strategy().0;
        if let Some((name, tool)) = &request.chosen
            && let Some(&tool) = self.catalog.named(tool).iter().find(|&&tool| self.is_usable(tool))
        {
            strategy = name;
            picks.retain(|pick| pick.tool != tool);
            let after_named = picks.iter().take_while(|pick| pick.source == Source::Named).count();
            picks.insert(
                after_named,
                Pick {
                    tool,
                    source: Source::Strategy,
                    why: format!("strategy {name}"),
                    score: 0.0,
                    strength: Strength::Explicit,
                    is_doubtful: false,
                },
            );
        }
        let name_of = |pick: &Pick| self.catalog.tools[pick.tool].name.clone();
        let (mut added, mut dropped) = (Vec::new(), Vec::new());
        if self.is_on() {
            let first = CacheState::default();
            let cache = request.cache.as_ref().unwrap_or(&first);
            let may_drop = request.may_drop();
            // What could be dropped is a bet like any other.
            let open: Vec<&Pick> = picks.iter().filter(|pick| may_drop || !self.is_mounted(pick.tool)).collect();
            let mut wanted = bet::worth_mounting(&open, cache, &self.catalog);
            if may_drop {
                wanted.extend(bet::worth_keeping(&self.catalog));
            }
            added.extend(
                picks.iter().filter(|pick| wanted.contains(&pick.tool) && !self.is_mounted(pick.tool)).map(name_of),
            );
            let is_core = |name: &str| {
                self.catalog.find(name).is_some_and(|it| self.catalog.tools[it].exposure == Exposure::Core)
            };
            let stays = |mount: &&Mount| {
                mount.source == Source::Pinned
                    || ((mount.used || self.asked_for.contains(&mount.name)) && !request.starts_phase)
                    || is_core(&mount.name)
                    || wanted.iter().any(|&tool| self.catalog.tools[tool].name == mount.name)
            };
            if may_drop {
                dropped.extend(self.mounts.tools.iter().filter(|mount| !stays(mount)).map(|mount| mount.name.clone()));
            }
        }
        let selection = |pick: Pick| Selection {
            name: name_of(&pick),
            tokens: self.catalog.tools[pick.tool].tokens,
            source: pick.source,
            reason: pick.why,
            score: pick.score,
        };
        Decision { strategy: strategy.into(), tools: picks.into_iter().map(selection).collect(), added, dropped }
    }

    pub fn route(&mut self, request: &Request) -> Decision {
        let decision = self.explain(request);
        self.failed.clear();
        self.mounts.tools.retain(|mount| !decision.dropped.contains(&mount.name));
        if request.starts_phase {
            self.asked_for.clear();
            self.mounts.tools.iter_mut().for_each(|mount| mount.used = false);
        }
        for Selection { name, source, reason, .. } in
            decision.tools.iter().filter(|it| decision.added.contains(&it.name))
        {
            self.mounts.tools.push(Mount { name: name.clone(), source: *source, why: reason.clone(), used: false });
        }
        if request.may_drop() && self.is_on() {
            for tool in bet::worth_keeping(&self.catalog) {
                if self.is_usable(tool) {
                    self.mount(tool, Source::Words, "so small that it is cheaper to keep than to miss".into());
                }
            }
        }
        decision
    }

    /// Takes over tools that the model has been sent already, when routing starts in the middle of a conversation.
    pub fn adopt(&mut self, names: &[String], called: &[String]) {
        for name in names {
            if let Some(tool) =
                self.catalog.find(name).filter(|&tool| self.catalog.tools[tool].exposure == Exposure::Direct)
            {
                self.mount(tool, Source::Words, "declared before routing started".into());
            }
        }
        self.mounts.tools.iter_mut().for_each(|mount| mount.used |= called.contains(&mount.name));
    }

    pub(super) fn mount(&mut self, tool: usize, source: Source, why: String) {
        let name = &self.catalog.tools[tool].name;
        if matches!(source, Source::Model | Source::Fallback) && !self.asked_for.contains(name) {
            self.asked_for.push(name.clone());
        }
        if self.mount_of(tool).is_none() {
            self.mounts.tools.push(Mount { name: self.catalog.tools[tool].name.clone(), source, why, used: false });
        }
    }

    fn mount_of(&self, tool: usize) -> Option<&Mount> {
        self.mounts.tools.iter().find(|mount| mount.name == self.catalog.tools[tool].name)
    }

    pub(super) fn is_mounted(&self, tool: usize) -> bool {
        self.mount_of(tool).is_some() || self.pinned_by_settings().any(|pinned| pinned == tool)
    }

    fn pinned_by_settings(&self) -> impl Iterator<Item = usize> {
        let tools = self.settings.pinned.iter().flat_map(|name| self.resolve(name)).copied();
        tools.filter(|&tool| !self.mounts.unpinned.contains(&self.catalog.tools[tool].name))
    }

    /// Pins or unpins a tool or a server's tools, and returns their names. An unpinned tool leaves at once.
    pub fn pin(&mut self, name: &str, is_pinned: bool) -> Result<Vec<String>, String> {
        let mut tools = self.resolve(name).to_vec();
        if tools.is_empty() {
            return Err(format!("no tool or server is called {name}.{}", self.suggestions(name)));
        }
        let first = tools[0];
        tools.retain(|&tool| {
            self.catalog.tools[tool].exposure != Exposure::Core && (!is_pinned || self.obstacle(tool).is_none())
        });
        if tools.is_empty() {
            return Err(format!(
                "{name} {}.",
                self.obstacle(first).unwrap_or("is one of Pi's own tools, which routing leaves alone")
            ));
        }
        for &tool in &tools {
            let name = self.catalog.tools[tool].name.clone();
            self.mounts.tools.retain(|mount| mount.name != name);
            if is_pinned {
                self.mount(tool, Source::Pinned, "pinned".into());
            } else if self.is_mounted(tool) {
                self.mounts.unpinned.push(name);
            }
        }
        Ok(tools.iter().map(|&tool| self.catalog.tools[tool].name.clone()).collect())
    }

    /// The tools to have on. They may include some whose server has not connected yet.
    pub fn mounted(&self) -> Vec<String> {
        let pinned = self.pinned_by_settings().filter(|&tool| self.catalog.tools[tool].is_declarable());
        let pinned = pinned.map(|tool| self.catalog.tools[tool].name.clone());
        self.mounts.tools.iter().map(|mount| mount.name.clone()).chain(pinned).collect()
    }

    pub fn rows(&self) -> Vec<ToolRow> {
        let mut by_settings = vec![false; self.catalog.tools.len()];
        self.pinned_by_settings().for_each(|tool| by_settings[tool] = true);
        let row = |(id, tool): (usize, &super::catalog::Tool)| {
            let (mount, traits) = (self.mount_of(id), &self.traits[id]);
            ToolRow {
                name: tool.name.clone(),
                server: self.catalog.servers[tool.server].name.clone(),
                description: tool.summary.clone(),
                exposure: tool.exposure,
                tokens: tool.tokens,
                available: !self.is_off[id] && self.is_affordable(id),
                pinned: by_settings[id] || mount.is_some_and(|mount| mount.source == Source::Pinned),
                reason: by_settings[id]
                    .then(|| "pinned in the settings".into())
                    .or(mount.map(|mount| mount.why.clone())),
                priority: traits.priority,
                cost: traits.cost,
                capabilities: traits.capabilities.clone(),
            }
        };
        self.catalog.tools.iter().enumerate().map(row).collect()
    }
}
