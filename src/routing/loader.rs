//! The model's own way to more tools: by name, by server or by query.

use serde::Deserialize;
use tsify::Tsify;

use super::decide::{self, Ask};
use super::lexicon::Strength;
use super::{Exposure, Router, Source, words};

/// The name of the tool that mounts the others.
pub const LOADER: &str = "mount_tools";
const MOST_BY_QUERY: usize = 8;
/// A server with more tools than this is listed, not mounted: providers cap the tools of a request.
const MOST_OF_A_SERVER: usize = 80;
const MOST_NAMES: usize = 100;
const MOST_LISTED: usize = 400;
const MOST_SUGGESTED: usize = 4;
const LONGEST_NAME: usize = 200;

#[derive(Debug, Default, Deserialize, Tsify)]
#[serde(default)]
pub struct Wanted {
    /// Of tools or servers.
    pub names: Vec<String>,
    pub query: String,
}

impl Router {
    /// Mounts what the model asks for. Returns the tools that are there now, and the answer for the model.
    pub fn load(&mut self, wanted: &Wanted) -> (Vec<String>, String) {
        let (mut tools, mut notes) = (Vec::new(), Vec::new());
        for name in wanted.names.iter().take(MOST_NAMES).map(|name| words::head(name.trim(), LONGEST_NAME)) {
            match self.meant_by(name) {
                found if found.is_empty() => {
                    notes.push(format!("No tool or server is called {name}.{}", self.suggestions(name)))
                }
                found if found.len() > MOST_OF_A_SERVER => {
                    let names: Vec<_> =
                        found.iter().take(MOST_LISTED).map(|&tool| self.catalog.tools[tool].short_name()).collect();
                    notes.push(format!("{name} has {} tools. Ask by name or query: {}", found.len(), names.join(" ")));
                }
                found => tools.extend(found),
            }
        }
        if wanted.names.len() > MOST_NAMES {
            notes.push(format!("Only the first {MOST_NAMES} names were read."));
        }
        if !wanted.query.trim().is_empty() {
            let found = self.search(&wanted.query, MOST_BY_QUERY, Strength::Cue);
            if found.is_empty() {
                let closest = self.suggestions(&wanted.query);
                notes.push(format!(
                    "No installed tool fits the query.{closest} Use the tools that you have, or ask by name."
                ));
            }
            tools.extend(found);
        } else if wanted.names.is_empty() {
            notes.push("Give names or a query.".into());
        }
        let mut mounted: Vec<String> = Vec::new();
        for tool in tools {
            let name = self.catalog.tools[tool].name.clone();
            if let Some(obstacle) = self.obstacle(tool) {
                notes.push(format!("{name} {obstacle}."));
            } else if !mounted.contains(&name) {
                self.mount(tool, Source::Model, "the model asked for it".into());
                mounted.push(name);
            }
        }
        if !mounted.is_empty() {
            notes.insert(0, format!("Mounted, callable from your next turn: {}", mounted.join(", ")));
        }
        (mounted, notes.join("\n"))
    }

    /// For the model's call of a tool that it does not have: mounts it, or says how to get it.
    /// Says nothing of what is not routing's to explain.
    pub fn load_called(&mut self, name: &str) -> Option<(Vec<String>, String)> {
        let name = words::head(name, LONGEST_NAME);
        let &[tool] = self.catalog.named(name) else {
            return Some((
                Vec::new(),
                format!("Tool {name} not found.{} Call {LOADER} with its name or a query.", self.suggestions(name)),
            ));
        };
        let full_name = self.catalog.tools[tool].name.clone();
        if self.catalog.tools[tool].exposure == Exposure::Core {
            return None;
        }
        if let Some(obstacle) = self.obstacle(tool) {
            return Some((Vec::new(), format!("{full_name} {obstacle}.")));
        }
        self.mount(tool, Source::Model, "the model called it".into());
        let text = format!(
            "{full_name} was not mounted, so this call did not run. It is mounted now: call it again by that name."
        );
        Some((vec![full_name], text))
    }

    pub(super) fn obstacle(&self, tool: usize) -> Option<&'static str> {
        match () {
            () if self.is_off[tool] => Some("is switched off, by the user or for this phase"),
            () if !self.is_affordable(tool) => Some("costs more than is left of maxCostPerTask"),
            () if !self.catalog.tools[tool].is_declarable() => {
                Some("has parameter names that providers refuse: call it from codemode")
            }
            () => None,
        }
    }

    /// Takes `server`, `tool`, `server/tool` and `prefix*`. A name that is both a server's and a tool's means both.
    fn meant_by(&self, name: &str) -> Vec<usize> {
        if let Some(start) = name.strip_suffix('*') {
            let starts = |&tool: &usize| {
                [&self.catalog.tools[tool].name, self.catalog.tools[tool].short_name()]
                    .iter()
                    .any(|it| it.starts_with(start))
            };
            return (0..self.catalog.tools.len()).filter(starts).collect();
        }
        let server = self.catalog.server(name).map_or(&[][..], |server| &self.catalog.servers[server].tools);
        let found = [self.catalog.named(name), server].concat();
        if found.is_empty() { self.catalog.named(&format!("mcp__{name}")).to_vec() } else { found }
    }

    /// A tool that fits by its words must do so with at least the strength `least`.
    fn search(&self, query: &str, most: usize, least: Strength) -> Vec<usize> {
        let mut picks = decide::decide(self, Ask { text: query, is_search: true, ..Ask::default() });
        picks.retain(|pick| pick.source != Source::Words || pick.strength >= least);
        // The best fit by words must not be crowded out by the tools that merely go together.
        let best = super::best_first(picks.iter().enumerate().map(|(at, pick)| (pick.score, at)).collect());
        let mut tools = Vec::new();
        for at in best.iter().take(most.div_ceil(2)).copied().chain(0..picks.len()) {
            if tools.len() < most && !tools.contains(&picks[at].tool) {
                tools.push(picks[at].tool);
            }
        }
        tools
    }

    pub(super) fn suggestions(&self, name: &str) -> String {
        let tools = match self.catalog.named(name) {
            [] => self.search(&name.replace(['_', '-', '/'], " "), MOST_SUGGESTED, Strength::Hint),
            namesakes => namesakes.to_vec(),
        };
        let names: Vec<&str> =
            tools.iter().take(MOST_SUGGESTED).map(|&tool| self.catalog.tools[tool].name.as_str()).collect();
        if names.is_empty() { String::new() } else { format!(" Closest: {}.", names.join(", ")) }
    }
}
