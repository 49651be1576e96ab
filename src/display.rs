//! What users can set about the terminal. The doc comments become the descriptions in the JSON Schema.
//!
//! Nothing has a default here. A resumed session draws its rows without loading the module, so the presets are
//! the host's, and these settings are laid over one.

use std::collections::BTreeMap;
use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tsify::Tsify;

#[derive(Clone, Debug, Default, Serialize, Deserialize, Tsify)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "camelCase", expecting = "an object")]
pub struct DisplaySettings {
    /// Set to false to keep Pi's own tool rows.
    enabled: Option<bool>,
    /// Set to false to have `/toolflow` print its help and open no overlay.
    overlay: Option<bool>,
    /// Where the other options start from. The default is calm.
    preset: Option<Preset>,
    /// Whether rows start expanded.
    tools_expanded_by_default: Option<bool>,
    /// What stands in the place of hidden thinking.
    hidden_thinking_label: Option<String>,
    grouping_mode: Option<GroupingMode>,
    show_arg_on_summary: Option<ShowArgument>,
    /// Whether a row counts the lines added and removed.
    show_diff_suffix: Option<bool>,
    /// Whether a collapsed row marks failures and gives their causes.
    show_error_mark: Option<bool>,
    write_expand_mode: Option<WriteExpandMode>,
    /// The most lines that one expanded call shows.
    expanded_body_max_lines: Option<u32>,
    spinner_frames: Option<Vec<String>>,
    #[tsify(type = "number")]
    spinner_interval_ms: Option<NonZeroU32>,
    /// Pi's own tools by name. One that is false keeps Pi's row.
    register_tool_overrides: Option<BTreeMap<String, ToolOverride>>,
    /// Other tools by name, or by a pattern with `*`.
    custom_tool_overrides: Option<BTreeMap<String, ToolOverride>>,
    /// Set to true to mount the batch tools, which suit a model that makes one call at a time.
    batch_tools_enabled: Option<bool>,
    /// Switches on the debug log, and adds to it how calls are grouped.
    debug: Option<bool>,
}

macro_rules! choice {
    ($(#[$doc:meta])* $name:ident { $($values:tt)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Serialize, Deserialize, Tsify)]
        #[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
        #[serde(rename_all = "kebab-case")]
        pub enum $name { $($values)* }
    };
}

choice! { Preset { Calm, Verbose, Minimal } }
choice! {
    /// Which calls share a row: all with no text between them, those of one tool, or none.
    GroupingMode { Proximity, Consecutive, None }
}
choice! {
    /// When a row shows its latest argument. The default is when it holds calls of one tool only.
    ShowArgument { #[serde(alias = "single")] SingleOnly, Always, Never }
}
choice! {
    /// What an expanded write shows.
    WriteExpandMode { #[serde(alias = "full")] Content, Summary, Both }
}
choice! { OutputMode { Hidden, Summary, Preview } }

/// True, false, or an object with `enabled` and an `outputMode` of hidden, summary or preview.
#[derive(Clone, Debug, Serialize, Deserialize, Tsify)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(try_from = "Value", rename_all = "camelCase")]
pub struct ToolOverride {
    enabled: bool,
    output_mode: OutputMode,
}

impl TryFrom<Value> for ToolOverride {
    type Error = &'static str;

    fn try_from(json: Value) -> Result<Self, Self::Error> {
        let enabled = match &json {
            Value::Object(fields) => fields.get("enabled").map_or(Some(true), Value::as_bool),
            other => other.as_bool(),
        };
        // As in pi-minimal-toolcall, a mode that is not known is the default one.
        let output_mode = match json["outputMode"].as_str() {
            Some("hidden") => OutputMode::Hidden,
            Some("preview") => OutputMode::Preview,
            _ => OutputMode::Summary,
        };
        Ok(Self { enabled: enabled.ok_or("expected true, false, or an object whose `enabled` is one")?, output_mode })
    }
}
