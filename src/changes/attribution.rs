//! Which of the differences that were seen around a call are its own work, and which of the user's work it discarded.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use tsify::Tsify;

use super::record::{RECORD_VERSION, has_same_content};
use super::scope::{database_of, is_live_data, repository_of};
use super::{Blobs, ChangeRecord, FileChange, Left, PathClass, ReasonLeft, Version, text};
use crate::policy::{Guard, Rule};
use crate::shell::{self, Analysis, Kind};

const LFS_POINTER: &[u8] = b"version https://git-lfs";
const USUAL_MODE: u32 = 0o644;
/// With fewer lines than this, an ordinary edit may replace them all.
const FEWEST_LINES_OF_A_REWRITE: usize = 3;

/// A path that differs after a call.
#[derive(Clone, Debug, Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Observation {
    pub change: FileChange,
    pub class: PathClass,
    /// The protected link that leads here.
    #[tsify(optional)]
    pub protected_as: Option<String>,
    /// The call was known to change it, or a folder above it.
    pub is_named: bool,
    /// Its content is older than the call.
    pub is_older: bool,
    /// Some process has it open. Only asked of logs and databases.
    pub is_open: bool,
    /// Somebody else has probably changed it: another Pi, or the user while only a check ran.
    pub is_foreign: bool,
    /// The agent made it, and nobody else had changed it when the call began.
    pub was_own: bool,
    /// The file before the agent began to change it, if git does not have that version.
    #[tsify(optional)]
    pub uncommitted: Option<Version>,
    /// The id of its content in the commit that was checked out when the call began.
    #[tsify(optional)]
    pub committed: Option<String>,
}

/// What differs after calls that overlapped, or after a single one.
#[derive(Debug, Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Comparison {
    pub observations: Vec<Observation>,
    pub analyses: Vec<Analysis>,
}

impl Observation {
    /// Copies and unpacked files can be older than the call too, but then the call says so.
    pub(super) fn may_be_moved_in(&self, has_move: bool) -> bool {
        self.is_older && (has_move || !self.is_named)
    }
}

impl Comparison {
    pub(super) fn has_move(&self) -> bool {
        let mut effects = self.analyses.iter().flat_map(|analysis| &analysis.effects);
        effects.any(|effect| matches!(effect.change, shell::Change::Move { .. }))
    }
}

/// A file that differs between two commits which HEAD went through, other than by committing.
#[derive(Debug, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct GitMove {
    pub path: String,
    #[tsify(optional)]
    pub from: Option<String>,
    #[tsify(optional)]
    pub to: Option<String>,
    /// A reset throws work away. A pull, a merge or a switch only brings in what others wrote.
    pub is_reset: bool,
    /// The call has also committed, so `from` may be its own work.
    pub follows_commit: bool,
}

pub fn attribute(guard: &Guard, comparison: &Comparison, moves: &[GitMove], blobs: &dyn Blobs) -> ChangeRecord {
    let Comparison { observations, analyses } = comparison;
    let moves: FxHashMap<_, _> = moves.iter().map(|it| (it.path.as_str(), it)).collect();
    let ids = |side: fn(&FileChange) -> &Option<Version>| -> FxHashSet<_> {
        observations.iter().filter_map(|it| side(&it.change).as_ref()).map(|version| &version.id).collect()
    };
    let (earlier_ids, later_ids) = (ids(|change| &change.before), ids(|change| &change.after));
    let has_move = comparison.has_move();
    let has_stash = analyses.iter().any(|analysis| analysis.git_changes.iter().any(|name| name == "stash"));
    let is_exact = analyses.iter().all(|analysis| analysis.is_exact);
    let has_git_files = moves.values().any(|it| !it.is_reset);

    let mut record = ChangeRecord { version: RECORD_VERSION, ..ChangeRecord::default() };
    for seen in observations.iter().filter(|seen| is_work(guard, seen)) {
        let is_private =
            matches!(seen.class, PathClass::Ignored | PathClass::OnDemand) || guard.is_unquotable(&seen.change.path);
        let change = FileChange { is_private, ..seen.change.clone() };
        let git = moves.get(change.path.as_str()).copied();
        let is_moved_away = change.before.as_ref().is_some_and(|version| later_ids.contains(&version.id));
        if !has_stash && !is_moved_away && is_discarded(seen, git, is_exact, blobs) {
            record.discarded.push(change.path.clone());
        }
        let has_unknown_source = change.before.is_none()
            && change.after.as_ref().is_some_and(|version| !version.is_folder() && !earlier_ids.contains(&version.id));
        if seen.is_open {
            record.left.push(Left::new(&change.path, ReasonLeft::InUse));
        } else if has_unknown_source && seen.may_be_moved_in(has_move) {
            record.left.push(Left::new(&change.path, ReasonLeft::MovedIn));
        } else if let Some(git) = git.filter(|git| !git.is_reset) {
            record.changes.extend(around_git(change, git, blobs));
        } else if !(has_git_files && change.is_of_folder() && !seen.is_named) {
            record.changes.push(change);
        }
    }
    record
}

/// Whether anybody would want it taken back. Running tests rewrites logs and leaves new ignored files.
fn is_work(guard: &Guard, seen: &Observation) -> bool {
    let FileChange { path, before, after, .. } = &seen.change;
    let is_in_repository = repository_of(path).is_some() || guard.protection(path) == Some(Rule::Git);
    match seen.class {
        _ if seen.is_named => true,
        _ if seen.is_foreign || is_in_repository => false,
        // ToolFlow makes it for its logs.
        _ if path.ends_with("/.pi") => false,
        PathClass::Ignored => before.is_some() && (after.is_none() || !is_live_data(path)),
        PathClass::Protected => before.is_some() || !guard.is_ignored(shell::path::parent(path), true),
        _ => true,
    }
}

/// What the call did to a file before git replaced it, and what it did afterwards.
fn around_git(change: FileChange, git: &GitMove, blobs: &dyn Blobs) -> Vec<FileChange> {
    let was_clean = is_checkout_of(change.before.as_ref(), git.from.as_deref(), blobs);
    let is_clean = is_checkout_of(change.after.as_ref(), git.to.as_deref(), blobs);
    // A forced checkout over uncommitted work. Only that very version gives it back for sure.
    if !was_clean && is_clean && !git.follows_commit {
        return vec![change];
    }
    let usual = Version { kind: Kind::File, id: String::new(), mode: USUAL_MODE, owner: (0, 0), inode: None };
    let like = change.versions().next().cloned().unwrap_or(usual);
    let version = |id: &Option<String>| id.clone().map(|id| Version { id, ..like.clone() });
    let earlier = (!was_clean).then(|| FileChange { after: version(&git.from), ..change.clone() });
    let later = (!is_clean).then(|| FileChange { before: version(&git.to), ..change.clone() });
    earlier.into_iter().chain(later).collect()
}

/// Git may convert line ends as it writes a file, or fetch it from large file storage.
fn is_checkout_of(version: Option<&Version>, committed: Option<&str>, blobs: &dyn Blobs) -> bool {
    let (Some(version), Some(committed)) = (version, committed) else {
        return version.is_none() && committed.is_none();
    };
    let is_converted = || {
        let committed = blobs.read(committed)?;
        Some(committed.starts_with(LFS_POINTER) || text::is_same_text(&committed, &blobs.read(&version.id)?))
    };
    version.id == committed || is_converted() == Some(true)
}

/// Whether uncommitted work was deleted, reset to a committed version, or written over to the last line.
fn is_discarded(seen: &Observation, git: Option<&GitMove>, is_exact: bool, blobs: &dyn Blobs) -> bool {
    let FileChange { path, before, after, .. } = &seen.change;
    let Some(users) = seen.uncommitted.as_ref().filter(|version| version.kind == Kind::File) else { return false };
    if has_same_content(before.as_ref(), after.as_ref()) || has_same_content(Some(users), after.as_ref()) {
        return false;
    }
    let Some(after) = after.as_ref().filter(|version| version.kind == Kind::File) else {
        return repository_of(path).is_none() && (!is_live_data(path) || database_of(path) == Some(path));
    };
    let reset_to = git.filter(|git| !git.follows_commit).and_then(|git| git.to.as_ref());
    if seen.committed.iter().chain(reset_to).any(|id| is_checkout_of(Some(after), Some(id), blobs)) {
        return true;
    }
    let is_rewritten = || {
        let (old, new) = (blobs.read(&users.id)?, blobs.read(&after.id)?);
        let lines =
            |text| text::lines(text).map(<[u8]>::trim_ascii).filter(|line| !line.is_empty()).collect::<FxHashSet<_>>();
        let (old, new) = (lines(&old), lines(&new));
        Some(old.len() >= if is_exact { FEWEST_LINES_OF_A_REWRITE } else { 1 } && old.is_disjoint(&new))
    };
    seen.is_named && !is_live_data(path) && is_rewritten() == Some(true)
}
