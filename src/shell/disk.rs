//! The engine's only view of the world. Paths are absolute, with forward slashes; `C:\x` is `/c/x`, and
//! `\\server\share` is `/unc/server/share`.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::path;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Kind {
    File,
    Folder,
    Link,
}

#[derive(Clone, Debug, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    pub kind: Kind,
    pub bytes: f64,
    pub age_seconds: f64,
    pub executable: bool,
    /// What a link points to, as it is written.
    #[tsify(optional)]
    pub target: Option<String>,
}

/// Every question is read-only, and whatever cannot be answered is `None` or empty.
pub trait Disk {
    /// Does not follow a link in the last place.
    fn entry(&self, path: &str) -> Option<Entry>;
    fn list(&self, folder: &str) -> Vec<(String, Kind)>;
    /// The text of a regular file of modest size.
    fn read(&self, path: &str) -> Option<String>;
    /// Whether the agent made this file, or this `.git`, and nobody else has changed it since.
    fn is_agents_own(&self, _path: &str) -> bool {
        false
    }
    /// Where the file system takes `e` with a combining accent for `é`, as a Mac's does, the text with such letters
    /// composed. `list` gives names in that form.
    fn composed(&self, text: &str) -> String {
        text.into()
    }
    /// A variable of the environment in which commands start.
    fn variable(&self, name: &str) -> Option<String>;
    /// The output of a listing that succeeded. The engine builds these itself: git's lists and archives' members.
    fn ask(&self, folder: &str, program: &str, arguments: &[String]) -> Option<String>;
}

/// Where a call runs.
#[derive(Clone, Debug, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Place {
    pub cwd: String,
    pub home: String,
    /// Whether the file system takes `.ENV` for `.env`.
    pub ignores_case: bool,
    /// Whether paths may have drive letters and backslashes.
    pub windows: bool,
}

impl Place {
    /// A word as an absolute path, if it is said in `folder`.
    pub fn join(&self, folder: &str, word: &str) -> String {
        if self.windows { path::join_windows(folder, word) } else { path::join(folder, word) }
    }

    /// With forward slashes between its names.
    pub fn slashed(&self, word: &str) -> String {
        if self.windows { word.replace('\\', "/") } else { word.into() }
    }
}
