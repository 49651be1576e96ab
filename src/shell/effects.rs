//! The result of an analysis.

use super::{Disk, pattern};

#[derive(Clone, Debug, PartialEq, Eq)]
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    /// In a branch of a script, or of code, that may well not be taken.
    Doubtful,
    /// In a branch of the command itself: its author is ready for it to happen.
    Possible,
    /// It happens if the programs before it succeed.
    Sure,
}

#[derive(Clone, Debug, PartialEq, Eq)]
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
    pub fn is_idle(&self, disk: &dyn Disk) -> bool {
        let Some(regex) = self.only_where.as_deref().and_then(pattern::regex) else { return false };
        disk.read(&self.path).is_some_and(|text| !regex.is_match(text.as_bytes()))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PackageWork {
    pub manager: String,
    /// It was asked to install, add, remove or update, and not just to build or test.
    pub changes_dependencies: bool,
}

/// A command that is sure to change a repository or a manifest, though the files that it writes are not listed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Upkeep {
    /// Such as `git commit` or `npm add`.
    pub command: String,
    /// Where it acts. For `git init` and `git clone`, the new repository.
    pub folder: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Analysis {
    /// In the order in which they happen.
    pub effects: Vec<Effect>,
    /// The git subcommands that change the index, refs, configuration or tracked files.
    pub git_changes: Vec<String>,
    pub package_work: Vec<PackageWork>,
    pub upkeep: Vec<Upkeep>,
    /// The paths that it creates and then takes away again.
    pub transient: Vec<String>,
    /// Something runs whose effects are not all listed: a script, an unknown program, a path that is computed.
    pub opaque: bool,
    /// It is opaque in what it runs, and not only in the paths that known programs are given.
    pub runs_unknown_code: bool,
}

impl Analysis {
    pub fn is_read_only(&self) -> bool {
        !self.opaque && self.effects.is_empty() && self.git_changes.is_empty() && self.package_work.is_empty()
    }
}
