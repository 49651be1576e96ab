//! What users can set about digests. The doc comments become the descriptions in the JSON Schema.

use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::pattern::{LogPattern, Pattern};

#[derive(Clone, Debug, Serialize, Deserialize, Tsify)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "camelCase", expecting = "an object")]
pub struct DehydrateSettings {
    /// Set to false to send every result as Pi would.
    pub enabled: bool,
    /// A log with more lines than this is digested.
    #[tsify(type = "number")]
    pub threshold_lines: NonZeroU32,
    /// A log with more bytes than this is digested, however few its lines.
    #[tsify(type = "number")]
    pub threshold_bytes: NonZeroU32,
    /// The most tokens that a digest's quotes may take. Most digests need far fewer.
    #[tsify(type = "number")]
    pub budget_tokens: NonZeroU32,
    /// Regular expressions. Matching lines are quoted before any other.
    #[tsify(type = "string[]")]
    pub keep: Vec<LogPattern>,
    /// Regular expressions. Matching lines are never quoted, unless they match `keep` too.
    #[tsify(type = "string[]")]
    pub drop: Vec<Pattern>,
    /// Regular expressions. The output of a matching shell command is never digested.
    #[tsify(type = "string[]")]
    pub exempt_commands: Vec<Pattern>,
    /// Regular expressions. The results of a tool with a matching name are never digested.
    #[tsify(type = "string[]")]
    pub exempt_tools: Vec<Pattern>,
    /// When a command runs again, say what was fixed, what is new and what still fails.
    pub compare_reruns: bool,
    /// How long the full logs are kept.
    pub archive: ArchiveSettings,
}

#[derive(Clone, Debug, Serialize, Deserialize, Tsify)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "camelCase", expecting = "an object")]
pub struct ArchiveSettings {
    /// The logs of a session that has not been used for this long are deleted.
    #[tsify(type = "number")]
    pub max_age_days: NonZeroU32,
    /// When a project's logs take more than this, the oldest are deleted. Those of an open session stay.
    #[tsify(type = "number")]
    pub max_total_megabytes: NonZeroU32,
}

impl Default for DehydrateSettings {
    fn default() -> Self {
        Self {
            enabled: true,
            threshold_lines: positive(40),
            threshold_bytes: positive(8000),
            budget_tokens: positive(2000),
            keep: Vec::new(),
            drop: Vec::new(),
            exempt_commands: Vec::new(),
            exempt_tools: Vec::new(),
            compare_reruns: true,
            archive: ArchiveSettings::default(),
        }
    }
}

impl Default for ArchiveSettings {
    fn default() -> Self {
        Self { max_age_days: positive(7), max_total_megabytes: positive(500) }
    }
}

fn positive(number: u32) -> NonZeroU32 {
    NonZeroU32::new(number).expect("defaults are positive")
}
