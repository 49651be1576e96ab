//! The result of an analysis.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{Disk, pattern};

/// A larger file is taken to change, since regex-lite reads only a few megabytes a second.
const MAX_SEARCHED_BYTES: usize = 1 << 20;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(tag = "kind", rename_all = "camelCase")]
#[tsify(rename = "PathChange")]
pub enum Change {
    /// Nothing was at the path before. A new folder may come with contents.
    Create,
    /// The file gets other content, or something else takes its place.
    Write,
    /// A folder goes with all that it holds.
    Delete,
    /// The new path, if it is known.
    Move { to: Option<String> },
    /// Permissions or owner. A folder stands for all that it holds if `deep`.
    Mode { executable: Option<bool>, unreadable: bool, deep: bool },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Certainty {
    /// In a branch of a script, or of code, that may well not be taken.
    Doubtful,
    /// In a branch of the command itself: its author is ready for it to happen.
    Possible,
    /// It happens if the programs before it succeed.
    Sure,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Effect {
    /// Absolute, with the links among its folders resolved. What the command moved before is named by its old path.
    pub path: String,
    pub change: Change,
    pub certainty: Certainty,
    /// A search and replace changes only files in which this regular expression finds something.
    pub only_where: Option<String>,
}

impl Effect {
    /// Whether the file would come out as it is. This reads it, so ask only about paths that matter.
    pub fn changes_nothing(&self, disk: &dyn Disk) -> bool {
        let Some(regex) = self.only_where.as_deref().and_then(pattern::regex) else { return false };
        disk.read(&self.path).is_some_and(|text| text.len() <= MAX_SEARCHED_BYTES && !regex.is_match(&text))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct PackageWork {
    pub manager: String,
    /// It was asked to install, add, remove or update, and not just to build or test.
    pub changes_dependencies: bool,
}

/// What a row must not hide, from the least to the most serious.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Destructive {
    Delete,
    /// Git discards changes or commits.
    Reset,
    ForcePush,
}

/// A command that is sure to change a repository or a manifest, though the files that it writes are not listed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct StateChange {
    /// Such as `git commit` or `npm add`.
    pub command: String,
    /// Where it acts. For `git init` and `git clone`, the new repository.
    pub folder: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Analysis {
    /// In the order in which they happen.
    pub effects: Vec<Effect>,
    /// The git subcommands that change the index, refs, configuration or tracked files.
    pub git_changes: Vec<String>,
    pub package_work: Vec<PackageWork>,
    pub state_changes: Vec<StateChange>,
    /// The commands that change a remote system, such as `git push`.
    pub remote_changes: Vec<String>,
    pub destructive: Option<Destructive>,
    /// It overwrites a remote branch, whatever that holds by now.
    pub pushes_without_lease: bool,
    /// The folders of which it names everything, by `*`.
    pub globbed_folders: Vec<String>,
    /// The paths that it creates and then takes away again.
    pub transient: Vec<String>,
    /// Something runs whose effects are not all listed: a script, an unknown program, a path that is computed.
    pub opaque: bool,
    /// It is opaque in what it runs, and not only in the paths that known programs are given.
    pub runs_unknown_code: bool,
    /// One of Pi's own file tools, which do exactly what they say. What a program does to files is only modelled.
    pub is_exact: bool,
    /// The limit that the command is past. It was not followed at all.
    pub too_complex: Option<String>,
}

impl Analysis {
    /// Whether `effects` are all that it does to the disk.
    pub fn is_fully_listed(&self) -> bool {
        !self.opaque && self.git_changes.is_empty() && self.package_work.is_empty()
    }

    pub fn is_read_only(&self) -> bool {
        self.is_fully_listed() && self.effects.is_empty()
    }

    /// The effects that a verdict may rest on.
    pub fn likely_effects(&self) -> impl Iterator<Item = &Effect> {
        self.effects.iter().filter(|effect| effect.certainty > Certainty::Doubtful)
    }
}
