//! The `toolflow` key of Pi's settings: defaults, validation and diagnostics.
//!
//! ```
//! let json = serde_json::json!({ "dehydrate": { "thresholdLines": "many", "budgetTokens": 500 } });
//! let (settings, problems) = toolflow::config::read(json);
//! assert_eq!((settings.dehydrate.threshold_lines.get(), settings.dehydrate.budget_tokens.get()), (40, 500));
//! assert!(problems[0].starts_with("toolflow.dehydrate.thresholdLines: "));
//! ```

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_path_to_error::{Path, Segment};
use tsify::Tsify;

use crate::context::ShedSettings;
use crate::dehydrate::DehydrateSettings;
use crate::display::DisplaySettings;
use crate::policy::GuardSettings;
use crate::routing::RoutingSettings;
use crate::secrets::SecretsSettings;
use crate::store::StoreSettings;
use crate::workflow::WorkflowSettings;

/// Each problem costs another reading, so past this many the whole block is set aside.
const MAX_PROBLEMS: usize = 100;
/// Serde's words, and those of someone who writes JSON.
const PLAINER: [(&str, &str); 4] = [
    ("a nonzero u32", "a whole number above 0"),
    ("unknown variant", "unknown value"),
    ("type: sequence", "type: list"),
    ("expected a sequence", "expected a list"),
];

/// ToolFlow's settings. None is needed.
#[derive(Clone, Debug, Default, Serialize, Deserialize, Tsify)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "camelCase", expecting = "an object")]
pub struct Settings {
    /// Long logs become digests of the real failure.
    pub dehydrate: DehydrateSettings,
    /// Damage to `.env` files, lock files and `.git` is refused, or undone.
    pub guard: GuardSettings,
    /// Secrets become placeholders before they reach the model or the session.
    pub secrets: SecretsSettings,
    /// Compact tool rows, the batch tools and the overlay.
    pub display: DisplaySettings,
    /// Only the tools that a prompt needs are declared to the model.
    pub routing: RoutingSettings,
    /// `/toolflow <task>` runs a task in phases.
    pub workflow: WorkflowSettings,
    /// `/tool`, `/show-sysprompt`, `/show-context` and `/llm-stats`.
    pub inspectors: Switch,
    /// In a long conversation, what the model has finished with leaves the context.
    pub shed: ShedSettings,
    /// A `read` of text that the model still has returns a pointer to it.
    pub read_cache: Switch,
    /// Each session's savings are kept, for the project and all-time columns of `/toolflow stats`.
    pub ledger: Switch,
    /// How much ToolFlow keeps on disk.
    pub store: StoreSettings,
    /// Log decisions to `toolflow/debug.log` in Pi's agent folder. It never holds file contents, commands or prompts.
    pub debug: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize, Tsify)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, expecting = "an object")]
pub struct Switch {
    /// Set to false to switch it off.
    pub enabled: bool,
}

impl Default for Switch {
    fn default() -> Self {
        Self { enabled: true }
    }
}

/// Reads whatever is valid. Everything else takes its default and is named in the list of problems.
pub fn read(json: Value) -> (Settings, Vec<String>) {
    read_block("toolflow", json)
}

/// The same for any `key` of Pi's settings.
pub fn read_block<T: Default + Serialize + DeserializeOwned>(key: &str, mut json: Value) -> (T, Vec<String>) {
    let mut problems = Vec::new();
    if !json.is_null() {
        remove_misplaced_lists(key, &mut json, &serde_json::json!(T::default()), &mut problems);
    }
    // The lists that have lost an item, once for each: later items are named by the index that the user sees.
    let mut shortened = Vec::new();
    while !json.is_null() && problems.len() < MAX_PROBLEMS {
        let failure = match serde_path_to_error::deserialize(&json) {
            Ok(settings) => return (settings, problems),
            Err(failure) => failure,
        };
        let path = remove(key, &mut json, failure.path(), &mut shortened);
        let error = PLAINER.iter().fold(failure.inner().to_string(), |text, (serdes, ours)| text.replace(serdes, ours));
        problems.push(format!("{path}: {error}"));
    }
    if !json.is_null() {
        problems.push(format!("{key}: {MAX_PROBLEMS} or more problems, so every setting has its default"));
    }
    (T::default(), problems)
}

/// Serde would read a list in an object's place as that object's fields, in order.
fn remove_misplaced_lists(name: &str, json: &mut Value, default: &Value, problems: &mut Vec<String>) {
    match json {
        Value::Array(_) if default.is_object() => {
            problems.push(format!("{name}: invalid type: list, expected an object"));
            *json = Value::Object(Default::default());
        }
        Value::Object(fields) => {
            for (key, value) in fields {
                remove_misplaced_lists(&format!("{name}.{key}"), value, &default[key], problems);
            }
        }
        _ => {}
    }
}

/// Removes the value at `path` and returns its name.
fn remove(root: &str, json: &mut Value, path: &Path, shortened: &mut Vec<String>) -> String {
    let mut name = String::from(root);
    let mut node = json;
    let mut segments = path.iter().peekable();
    while let Some(segment) = segments.next() {
        let is_last = segments.peek().is_none();
        match segment {
            Segment::Map { key } if node.get(key).is_some() => {
                name = format!("{name}.{key}");
                if is_last {
                    node.as_object_mut().map(|object| object.remove(key));
                    return name;
                }
                node = &mut node[key];
            }
            Segment::Seq { index } if node.get(index).is_some() => {
                let item = format!("{name}[{}]", index + shortened.iter().filter(|list| **list == name).count());
                if is_last {
                    node.as_array_mut().map(|list| list.remove(*index));
                    shortened.push(name);
                    return item;
                }
                (name, node) = (item, &mut node[index]);
            }
            _ => break,
        }
    }
    *node = Value::Null;
    name
}

/// The JSON Schema of a settings.json, as far as ToolFlow is concerned.
#[cfg(not(target_arch = "wasm32"))]
pub fn schema() -> String {
    /// Pi's settings.json with the ToolFlow extension.
    #[derive(schemars::JsonSchema)]
    #[expect(dead_code, reason = "it exists for its schema")]
    struct PiSettings {
        #[serde(default)]
        toolflow: Settings,
        #[serde(default, rename = "toolRouter")]
        tool_router: crate::routing::ToolRouterSettings,
    }
    format!("{:#}\n", schemars::schema_for!(PiSettings).as_value())
}
