//! What the host finds out for the doctor.

use serde::Deserialize;
use tsify::Tsify;

#[derive(Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Installation {
    /// The package's.
    pub version: String,
    /// Tells one build of the engine from another.
    pub build: String,
    pub pi: String,
    pub runtime: String,
    pub git: Option<String>,
    /// Whether Pi can find these, which its grep and find tools run.
    pub has_ripgrep: bool,
    pub has_fd: bool,
    pub files: Vec<SettingsFile>,
    /// The `toolRouter` key in force, as JSON text.
    pub tool_router: String,
    /// The sources of the packages that the settings load.
    pub packages: Vec<String>,
    pub display: DisplayFacts,
    /// What routing skips.
    pub routing: Vec<String>,
    pub tools: Vec<String>,
    /// The servers whose tools have yet to come.
    pub connecting: Vec<String>,
    /// Those that have a command or a tool.
    pub extensions: Vec<Extension>,
    /// The names of prompt templates.
    pub templates: Vec<String>,
    pub stores: Vec<Store>,
    pub debug_log: String,
}

#[derive(Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct SettingsFile {
    pub path: String,
    pub text: String,
    pub is_trusted: bool,
}

#[derive(Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct DisplayFacts {
    /// The options in force and those of the default preset, as JSON text.
    pub options: String,
    pub defaults: String,
    /// pi-minimal-toolcall's file, if there is one, and what was wrong with it.
    pub inherited: Option<String>,
    pub problems: Vec<String>,
}

#[derive(Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Extension {
    /// With forward slashes.
    pub path: String,
    /// What `pi remove` takes, if it was installed as a package.
    pub package: Option<String>,
    /// It is the one that asks.
    pub is_this: bool,
    /// As they are typed, so with the `:1` of a doubled name.
    pub commands: Vec<String>,
    pub tools: Vec<String>,
}

/// A file or a folder that ToolFlow writes.
#[derive(Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Store {
    pub name: String,
    pub path: String,
    pub exists: bool,
    pub files: u32,
    pub bytes: f64,
    /// In whole blocks, which for many small files is far more.
    pub disk_bytes: f64,
    /// Its permission bits, where the system has them.
    pub mode: Option<u32>,
    /// Those of the folder that holds it.
    pub outer_mode: Option<u32>,
    /// Of a store that does not exist, whether it can be made.
    pub is_writable: bool,
    /// It lies behind a link that ToolFlow does not follow.
    pub is_linked: bool,
    /// The setting that bounds it.
    pub bound: Option<String>,
}
