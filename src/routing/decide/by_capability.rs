//! Chooses a server for each capability that the prompt calls for, and the tools of it that go together.

use super::Decider;
use crate::routing::lexicon::{Capability, LEXICON, Strength};
use crate::routing::needs::{Need, Provider};
use crate::routing::{Source, best_first, words};

/// When the prompt leaves open which system it means, such as two issue trackers.
const MOST_PROVIDERS: usize = 2;
const LONGEST_QUOTE: usize = 60;

/// Points for choosing among tools that do the same job. Each word of a tool's name costs one.
mod points {
    pub const NAMED: f32 = 100.0;
    pub const ALREADY_THERE: f32 = 50.0;
    pub const PER_SCORE: f32 = 0.3;
    /// For each of a capability's tools that a server has.
    pub const PER_TOOL: f32 = 3.0;
    pub const PER_TOKEN: f32 = -0.005;
}

impl Decider<'_> {
    /// The tools for a slot, best first: those named, those already there, and then the plainest names.
    fn fitting(&self, slot: &[usize], strength: Strength) -> Vec<usize> {
        let merit = |&tool: &usize| {
            let standing =
                points::NAMED * f32::from(self.is_named[tool]) + points::ALREADY_THERE * f32::from(self.is_taken(tool));
            let name_words = self.router.catalog.tools[tool].name_words as f32;
            (standing + points::PER_SCORE * self.ranking.score(tool) - name_words, tool)
        };
        let is_possible = |&&tool: &&usize| {
            self.is_taken(tool) || (self.is_open(tool) && self.router.is_usable(tool) && self.is_safe(tool, strength))
        };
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
            if need.strength >= Strength::Sure
                && capability.follows.contains(&LEXICON.capabilities[need.capability].name)
            {
                servers.extend(self.router.providers(need.capability).iter().map(|provider| provider.server));
            }
        }
        servers
    }

    /// Mounts the tools that go together for a capability. Returns whether any server has it.
    pub(super) fn provide(&mut self, need: &Need, source: Source) -> bool {
        let (router, capability) = (self.router, &LEXICON.capabilities[need.capability]);
        let kit = |provider: &Provider| {
            provider.slots.iter().filter_map(|slot| self.fitting(slot, need.strength).first().copied()).collect()
        };
        let mut kits: Vec<Vec<usize>> = router.providers(need.capability).iter().map(kit).collect();
        kits.retain(|kit| !kit.is_empty());
        let server_of = |kit: &[usize]| router.catalog.tools[kit[0]].server;
        let is_named = |kit: &[usize]| kit.iter().any(|&tool| self.is_named[tool]);
        let meant = self.servers_meant(capability);
        kits.retain(|kit| meant.is_empty() || meant.contains(&server_of(kit)) || is_named(kit));
        if need.strength == Strength::Hint && self.ask.is_within_work {
            kits.retain(|kit| self.ask.servers_in_use.contains(&server_of(kit)));
        }
        let is_there = |kit: &[usize]| {
            self.picks.iter().any(|pick| router.catalog.tools[pick.tool].server == server_of(kit))
                || self.ask.servers_in_use.contains(&server_of(kit))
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
                    _ => format!("{}: \"{}\"", capability.name, words::head(&need.cue, LONGEST_QUOTE)),
                };
                // "use playwright to check the page" asks for this very tool.
                let groups = self.named.groups.iter().filter(|group| group.tools.contains(&tool));
                self.take(tool, source, why, groups.map(|group| group.strength).fold(need.strength, Strength::max));
            }
        }
        if need.strength >= Strength::Sure && !kits.is_empty() {
            self.answered.extend(&need.terms);
        }
        !kits.is_empty()
    }
}
