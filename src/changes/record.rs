//! What a call or a restore did to the disk. All of it is a stored format: see docs/architecture.md before changing it.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::shell::Kind;

pub(super) const RECORD_VERSION: u32 = 1;
/// An id that starts with this stands for a size and a time, since the content was not read.
const UNREAD: char = '~';

/// File contents and records, by the id that git would give them.
pub trait Blobs {
    fn read(&self, id: &str) -> Option<Vec<u8>>;
    fn write(&self, content: &[u8]) -> String;
}

/// One state of a path.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
pub struct Version {
    pub kind: Kind,
    /// Of a file's bytes or a link's target. A folder's is empty.
    pub id: String,
    /// Permission bits, or for a staged entry git's mode.
    pub mode: u32,
    /// User and group.
    pub owner: (u32, u32),
    /// Only of a file that has several names, which must be rewritten in place.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub inode: Option<String>,
}

impl Version {
    pub(super) fn is_read(&self) -> bool {
        !self.id.starts_with(UNREAD)
    }

    pub(super) fn is_folder(&self) -> bool {
        self.kind == Kind::Folder
    }
}

/// Whether a user could tell the two apart. `None` is a path that does not exist.
pub(super) fn is_same(a: Option<&Version>, b: Option<&Version>) -> bool {
    let visible = |version: &Version| (version.kind, version.mode, version.owner);
    has_same_content(a, b) && a.map(visible) == b.map(visible)
}

pub(super) fn has_same_content(a: Option<&Version>, b: Option<&Version>) -> bool {
    a.map(|version| (version.kind, &version.id)) == b.map(|version| (version.kind, &version.id))
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct FileChange {
    pub path: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub before: Option<Version>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub after: Option<Version>,
    /// The repository, if this is about what is staged there and not about the file. No version then means "as in HEAD".
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub staged_in: Option<String>,
    /// It is ignored or lies outside the project, so the model is never shown its content.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_private: bool,
}

impl FileChange {
    pub fn reversed(self) -> Self {
        Self { before: self.after, after: self.before, ..self }
    }

    pub(super) fn is_empty(&self) -> bool {
        is_same(self.before.as_ref(), self.after.as_ref())
    }

    pub(super) fn versions(&self) -> impl Iterator<Item = &Version> {
        self.before.iter().chain(&self.after)
    }

    pub(super) fn is_of_folder(&self) -> bool {
        self.versions().all(Version::is_folder)
    }
}

/// Why something is not taken back.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum ReasonLeft {
    Conflict,
    NoCopy,
    InUse,
    Database,
    /// Another part of the same repository or database, or the place that it was moved from, cannot be restored.
    Incomplete,
    MovedIn,
    FromGit,
    /// With the commit that HEAD was at.
    HeadMoved(String),
    NotWatched,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
pub struct Left {
    pub path: String,
    pub reason: ReasonLeft,
    /// What a conflict kept from coming back.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub earlier: Option<Version>,
}

impl Left {
    pub(super) fn new(path: &str, reason: ReasonLeft) -> Self {
        Self { path: path.into(), reason, earlier: None }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, Tsify)]
pub struct ChangeRecord {
    pub version: u32,
    /// Milliseconds since 1970. It also gives two records of the same changes different ids.
    pub time: f64,
    pub changes: Vec<FileChange>,
    pub left: Vec<Left>,
    /// The files whose uncommitted work, which was not the agent's, is gone.
    pub discarded: Vec<String>,
}

impl ChangeRecord {
    pub(super) fn read(id: &str, blobs: &dyn Blobs) -> Result<Self, String> {
        let record = blobs.read(id).and_then(|json| serde_json::from_slice::<Self>(&json).ok());
        let missing = "the record of those changes has been pruned, or is damaged.";
        record.filter(|record| record.version == RECORD_VERSION).ok_or(missing.into())
    }
}

/// The changes of each path in order. Those with no change by anyone else between them become one.
pub(super) fn by_path(mut changes: Vec<FileChange>) -> Vec<Vec<FileChange>> {
    changes.sort_by(|a, b| (&a.staged_in, &a.path).cmp(&(&b.staged_in, &b.path)));
    let runs = changes.chunk_by(|a, b| a.path == b.path && a.staged_in == b.staged_in).map(|run| {
        let mut joined: Vec<FileChange> = Vec::new();
        for change in run {
            match joined.last_mut() {
                Some(last) if is_same(last.after.as_ref(), change.before.as_ref()) => last.after = change.after.clone(),
                _ => joined.push(change.clone()),
            }
        }
        joined.retain(|change| !change.is_empty());
        joined
    });
    runs.filter(|run| !run.is_empty()).collect()
}
