//! A mount is a bet. If the tool is not needed, its schema is paid for on every later request, and so is the prompt
//! cache if the mount broke it. If it is needed and missing, the model spends a turn on `mount_tools`.

use super::catalog::{Catalog, Exposure};
use super::decide::Pick;
use super::lexicon::Strength;
use crate::context::cost::{CacheState, ToolChange};

/// What a missing tool costs besides that turn, in tokens: the user waits, and the model may make do without.
const MISS_PENALTY: f64 = 5000.0;
/// For the tools that are kept on no evidence, in all.
const STANDING_TOKENS: usize = 800;

/// The smallest of the tools that belong to no server. A model reaches for an extension's to-do list or question
/// whatever the prompt says, and one such miss in a long conversation costs more than keeping them all.
pub fn worth_keeping(catalog: &Catalog) -> Vec<usize> {
    let serverless = catalog.servers.iter().filter(|server| server.name.is_empty()).flat_map(|server| &server.tools);
    let mut tools: Vec<usize> = serverless.copied().collect();
    tools.retain(|&tool| catalog.tools[tool].exposure == Exposure::Direct && !catalog.tools[tool].is_destructive);
    tools.sort_by_key(|&tool| catalog.tools[tool].tokens);
    let mut tokens = 0;
    tools.retain(|&tool| {
        tokens += catalog.tools[tool].tokens;
        tokens <= STANDING_TOKENS
    });
    tools
}

/// The chance that the model will want the tool.
fn chance(pick: &Pick) -> f64 {
    match (pick.strength, pick.is_doubtful) {
        (Strength::Explicit, _) => 1.0,
        (Strength::Link, _) | (Strength::Sure, false) => 0.9,
        (Strength::Cue, false) => 0.8,
        (Strength::Hint, false) | (Strength::Sure, true) => 0.6,
        (Strength::Cue, true) => 0.4,
        (Strength::Hint, true) => 0.1,
    }
}

/// The tools that are worth mounting now. Those with the same chance are one bet, which takes as many as it can pay for.
pub fn worth_mounting(picks: &[&Pick], cache: &CacheState, catalog: &Catalog) -> Vec<usize> {
    let mut picks: Vec<(f64, usize)> = picks.iter().map(|&pick| (chance(pick), pick.tool)).collect();
    picks.sort_by(|a, b| b.0.total_cmp(&a.0));

    let change_now = cache.tool_change(ToolChange::Add);
    let context = cache.context_tokens;
    let change_later = if cache.model.keeps_additions { 0.0 } else { cache.write(context) - cache.read(context) };
    let miss = cache.extra_turn() + MISS_PENALTY + change_later;
    let mut tools = Vec::new();
    for bet in picks.chunk_by(|a, b| a.0 == b.0) {
        let chance = bet[0].0;
        // Once the list changes, further tools come with the same change.
        let mut left = chance * miss - if tools.is_empty() { change_now } else { 0.0 };
        for &(_, tool) in bet {
            let tokens = catalog.tools[tool].tokens as f64;
            let stake = (1.0 - chance) * (cache.write(tokens) + cache.carry(tokens));
            if stake <= left || chance == 1.0 {
                left -= stake;
                tools.push(tool);
            }
        }
    }
    tools
}
