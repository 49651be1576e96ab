//! What users can set about routing. The doc comments become the descriptions in the JSON Schema.

use std::num::NonZeroU32;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

#[derive(Clone, Debug, Serialize, Deserialize, Tsify)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "camelCase", expecting = "an object")]
pub struct RoutingSettings {
    /// Set to false to leave every tool as Pi has it, and to record nothing.
    pub enabled: bool,
    /// Routing starts when the schemas of the tools beyond Pi's own take more tokens than this.
    pub threshold_tokens: u32,
    /// The most tokens of schemas that ranking mounts for one prompt. A short prompt gets less.
    pub budget_tokens: u32,
    /// The most tokens that the list of tool names in the system prompt may take.
    pub index_tokens: u32,
    /// Tools and servers that are always mounted.
    pub pinned: Vec<String>,
}

impl Default for RoutingSettings {
    fn default() -> Self {
        Self { enabled: true, threshold_tokens: 4000, budget_tokens: 4800, index_tokens: 650, pinned: Vec::new() }
    }
}

/// Rules, strategies and analytics for tool routing, with the keys of pi-tool-router.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "camelCase", expecting = "an object")]
pub struct ToolRouterSettings {
    /// Set to false to turn routing off.
    pub enabled: bool,
    /// How to choose among tools that do the same job: priority, cost, capability, or the name of a registered strategy.
    pub default_strategy: Option<String>,
    /// Options, by the strategy's name.
    pub strategies: FxHashMap<String, StrategySettings>,
    /// Priorities by tool name. The higher one is preferred.
    pub tool_weights: FxHashMap<String, Amount>,
    /// The cost of one call by tool name, in the unit of `maxCostPerTask`.
    pub tool_costs: FxHashMap<String, Amount>,
    /// Tools to mount when a prompt matches a pattern.
    pub routing_rules: Vec<RuleSettings>,
    /// The records behind /tool-router-stats.
    pub analytics: AnalyticsSettings,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "camelCase", expecting = "an object")]
pub struct StrategySettings {
    /// Set to false to rule the strategy out.
    pub enabled: bool,
    /// When a tool fails, mount the next one for the job and name it in the result.
    pub fallback_enabled: bool,
    /// For `cost`: a call that would take a task's costs past this is refused.
    pub max_cost_per_task: Option<Amount>,
    /// For `capability`: mount no tool on its words alone.
    pub strict_matching: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "camelCase", expecting = "an object")]
pub struct RuleSettings {
    /// How explanations and warnings call the rule.
    pub name: String,
    /// When the rule applies.
    pub r#match: MatchSettings,
    /// The first that is installed is mounted, and the rest are its fallbacks.
    pub preferred_tools: Vec<String>,
    /// Rules with a higher priority come first.
    pub priority: f64,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "camelCase", expecting = "an object")]
pub struct MatchSettings {
    /// Regular expressions, of which one must match the prompt. Letter case is ignored.
    pub query_patterns: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "camelCase", expecting = "an object")]
pub struct AnalyticsSettings {
    /// Set to false to record nothing.
    pub enabled: bool,
    /// Older records are deleted.
    pub retention_days: NonZeroU32,
}

/// A number that is not negative.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(try_from = "f64")]
pub struct Amount(pub f64);

impl TryFrom<f64> for Amount {
    type Error = &'static str;

    fn try_from(number: f64) -> Result<Self, Self::Error> {
        if number >= 0.0 && number.is_finite() { Ok(Self(number)) } else { Err("expected a number of 0 or more") }
    }
}

impl Default for ToolRouterSettings {
    fn default() -> Self {
        Self {
            enabled: true,
            default_strategy: None,
            strategies: FxHashMap::default(),
            tool_weights: FxHashMap::default(),
            tool_costs: FxHashMap::default(),
            routing_rules: Vec::new(),
            analytics: AnalyticsSettings::default(),
        }
    }
}

impl Default for StrategySettings {
    fn default() -> Self {
        Self { enabled: true, fallback_enabled: true, max_cost_per_task: None, strict_matching: false }
    }
}

impl Default for AnalyticsSettings {
    fn default() -> Self {
        Self { enabled: true, retention_days: NonZeroU32::new(30).expect("30 is positive") }
    }
}
