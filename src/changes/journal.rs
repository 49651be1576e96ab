//! The order of prompts, calls and restores on a branch of the session, and which changes a command means.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tsify::Tsify;

use super::record::by_path;
use super::{Blobs, ChangeRecord, FileChange, Left};
use crate::shell::path;

const QUOTED_CHARACTERS: usize = 60;

/// A stored format, but for `Prompt`, which stands for a message of the user's. An `id` is that of a [`ChangeRecord`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum JournalEntry {
    Prompt {
        text: String,
    },
    Call {
        id: String,
    },
    /// The start of a phase. Its id is only a name.
    Mark {
        id: String,
    },
    /// Stored before any file is touched. `undoes` are records, of which only what is under `paths` counts, if any are given.
    Restore {
        id: String,
        cause: RestoreCause,
        undoes: Vec<String>,
        paths: Vec<String>,
    },
    /// The restore before it ran to its end.
    Finished,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum RestoreCause {
    Rollback,
    Redo,
    /// The files followed the user to another point of the session's tree.
    Navigation,
}

#[derive(Debug, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum RestoreTarget {
    /// The last prompt whose changes still stand.
    LastPrompt,
    Since(String),
    LastRestore,
    /// The entries are those that are left behind, and these are the ones on the way to the new position.
    Branch(#[tsify(type = "unknown[]")] Vec<Value>),
}

#[derive(Debug, Default, Serialize, Tsify)]
pub struct SelectedChanges {
    /// In the order in which they were made.
    pub changes: Vec<FileChange>,
    pub left: Vec<Left>,
    pub discarded: Vec<String>,
    pub records: Vec<String>,
    /// The start of the prompt, if one was chosen.
    pub prompt: String,
}

struct Restore<'a> {
    id: &'a String,
    undoes: &'a [String],
    paths: &'a [String],
    is_finished: bool,
}

/// An entry that is damaged in the session's file is passed over.
pub(super) fn sound(stored: Vec<Value>) -> Vec<JournalEntry> {
    stored.into_iter().filter_map(|entry| serde_json::from_value(entry).ok()).collect()
}

fn is_under(paths: &[String], path: &str) -> bool {
    paths.is_empty() || paths.iter().any(|folder| path::below(folder, path).is_some())
}

/// The restores that have not been reversed, the latest last.
fn standing_restores(entries: &[JournalEntry]) -> Vec<Restore<'_>> {
    let mut standing = Vec::new();
    for (at, entry) in entries.iter().enumerate() {
        let JournalEntry::Restore { id, cause, undoes, paths } = entry else { continue };
        let is_finished = entries.get(at + 1) == Some(&JournalEntry::Finished);
        if *cause != RestoreCause::Redo {
            standing.push(Restore { id, undoes, paths, is_finished });
        } else if is_finished {
            standing.retain(|restore| !undoes.contains(restore.id));
        }
    }
    standing
}

impl SelectedChanges {
    fn add(&mut self, id: &str, blobs: &dyn Blobs, is_meant: impl Fn(&str) -> bool) -> Result<(), String> {
        let ChangeRecord { changes, left, discarded, .. } = ChangeRecord::read(id, blobs)?;
        self.discarded.extend(discarded.into_iter().filter(|path| is_meant(path)));
        self.changes.extend(changes.into_iter().filter(|change| is_meant(&change.path)));
        self.left.extend(left.into_iter().filter(|left| is_meant(&left.path)));
        self.records.push(id.into());
        Ok(())
    }

    /// Staging alone is no change of files, unless it replaced what the user had staged.
    fn has_changes(&self) -> bool {
        by_path(self.changes.clone()).iter().any(|run| run[0].staged_in.is_none() || run[0].before.is_some())
    }
}

/// The changes that `target` means, under `paths` if there are any. `None` if the entries have no such thing.
pub fn select(
    entries: &[JournalEntry],
    target: &RestoreTarget,
    paths: &[String],
    blobs: &dyn Blobs,
) -> Result<Option<SelectedChanges>, String> {
    let restores = standing_restores(entries);
    let calls_in = |entries: &[JournalEntry]| {
        let mut selection = SelectedChanges::default();
        for entry in entries {
            let JournalEntry::Call { id } = entry else { continue };
            let undone: Vec<_> = restores.iter().filter(|it| it.is_finished && it.undoes.contains(id)).collect();
            if undone.iter().all(|restore| !restore.paths.is_empty()) {
                selection.add(id, blobs, |path| {
                    is_under(paths, path) && !undone.iter().any(|it| is_under(it.paths, path))
                })?;
            }
        }
        Ok::<_, String>(selection)
    };
    let all_in = |entries: &[JournalEntry]| {
        let mut selection = SelectedChanges::default();
        for entry in entries {
            if let JournalEntry::Call { id }
            | JournalEntry::Restore { id, cause: RestoreCause::Rollback | RestoreCause::Redo, .. } = entry
            {
                selection.add(id, blobs, |_| true)?;
            }
        }
        Ok::<_, String>(selection)
    };
    match target {
        RestoreTarget::LastPrompt => {
            for prompt in entries.chunk_by(|_, next| !matches!(next, JournalEntry::Prompt { .. })).rev() {
                let mut selection = calls_in(prompt)?;
                if let JournalEntry::Prompt { text } = &prompt[0] {
                    selection.prompt = start_of(text);
                }
                if selection.has_changes() {
                    return Ok(Some(selection));
                }
            }
            Ok(None)
        }
        RestoreTarget::Since(mark) => {
            let start = entries.iter().position(|entry| matches!(entry, JournalEntry::Mark { id } if id == mark));
            start.map(|start| calls_in(&entries[start..])).transpose()
        }
        RestoreTarget::LastRestore => {
            let Some(last) = restores.last() else { return Ok(None) };
            let mut selection = SelectedChanges::default();
            selection.add(last.id, blobs, |_| true)?;
            Ok(Some(selection))
        }
        RestoreTarget::Branch(entering) => {
            // To make a change is to take back its reverse.
            let mut changes: Vec<_> =
                all_in(&sound(entering.clone()))?.changes.into_iter().rev().map(FileChange::reversed).collect();
            let SelectedChanges { changes: leaving, left, .. } = all_in(entries)?;
            changes.extend(leaving);
            Ok(Some(SelectedChanges { changes, left, ..SelectedChanges::default() })
                .filter(SelectedChanges::has_changes))
        }
    }
}

fn start_of(prompt: &str) -> String {
    let line = prompt.split_whitespace().collect::<Vec<_>>().join(" ");
    match line.char_indices().nth(QUOTED_CHARACTERS) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line,
    }
}
