//! The one restore planner: from what was changed, and what is there now, to what must be written.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::record::{by_path, has_same_content};
use super::scope::{database_of, repository_of};
use super::{Blobs, FileChange, Left, ReasonLeft, Version, text};
use crate::shell::Kind;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum PlanPurpose {
    /// The user asked for it. Later edits stay, and so does a file in which they conflict.
    Rollback,
    /// A call broke a rule, and the user has agreed that the earlier versions return whole.
    AgreedRemedy,
    /// The same with nobody asked, so a database stays.
    Remedy,
    /// It is only shown, so every path has its step, also after a conflict.
    Show,
}

/// A path as it is now.
#[derive(Debug, Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Present {
    pub path: String,
    #[tsify(optional)]
    pub staged_in: Option<String>,
    #[tsify(optional)]
    pub version: Option<Version>,
    /// Some process has it open.
    pub is_open: bool,
}

#[derive(Debug, Default, Serialize, Deserialize, Tsify)]
pub struct Plan {
    /// Each goes from what is there now to what is to be. A folder comes before what it holds.
    pub steps: Vec<FileChange>,
    pub left: Vec<Left>,
}

/// Plans to take back `changes`, which are in the order in which they were made. A path not in `present` does not exist.
pub fn plan(changes: Vec<FileChange>, present: &[Present], purpose: PlanPurpose, blobs: &dyn Blobs) -> Plan {
    let present: FxHashMap<_, _> = present.iter().map(|it| ((it.staged_in.as_deref(), it.path.as_str()), it)).collect();
    let mut plan = Plan::default();
    let mut unrestored = FxHashSet::default();
    for history in by_path(changes) {
        let first = &history[0];
        let found = present.get(&(first.staged_in.as_deref(), first.path.as_str()));
        let now = found.and_then(|found| found.version.clone());
        let merged = || history.iter().rev().try_fold(now.clone(), |now, change| revert(change, now, blobs));
        let target = match purpose {
            PlanPurpose::Rollback => merged(),
            PlanPurpose::Remedy | PlanPurpose::AgreedRemedy => Ok(first.before.clone()),
            PlanPurpose::Show => merged().or_else(|_| Ok(first.before.clone())),
        };
        let step = target.map(|after| FileChange { before: now.clone(), after, ..first.clone() });
        let is_open = found.is_some_and(|found| found.is_open);
        match step.and_then(|step| obstacle(&step, is_open, purpose, blobs).map_or(Ok(step), Err)) {
            Ok(step) => plan.steps.extend((!step.is_empty()).then_some(step)),
            // What the agent staged has been committed or staged anew, and nothing of the user's was replaced.
            Err(_) if first.staged_in.is_some() && first.before.is_none() => {}
            Err(reason) => {
                if reason != ReasonLeft::Conflict {
                    unrestored.extend(first.before.as_ref().map(|version| version.id.clone()));
                }
                let is_in_conflict = |version: &Version| reason == ReasonLeft::Conflict && !version.is_folder();
                let earlier = first.before.clone().filter(is_in_conflict);
                plan.left.push(Left { path: first.path.clone(), reason, earlier });
            }
        }
    }
    keep_whole(&mut plan, &unrestored);
    plan
}

/// `now` without the change.
fn revert(change: &FileChange, now: Option<Version>, blobs: &dyn Blobs) -> Result<Option<Version>, ReasonLeft> {
    let (before, after) = (change.before.as_ref(), change.after.as_ref());
    let (Some(before), Some(after), Some(now)) = (before, after, &now) else {
        return match () {
            () if has_same_content(now.as_ref(), after) => Ok(before.cloned()),
            () if has_same_content(now.as_ref(), before) => Ok(now),
            () => Err(cause_of_conflict(change)),
        };
    };
    let (kind, id) = if has_same_content(Some(now), Some(after)) {
        (before.kind, before.id.clone())
    } else if has_same_content(Some(now), Some(before)) || has_same_content(Some(before), Some(after)) {
        (now.kind, now.id.clone())
    } else if change.staged_in.is_none() && [before, after, now].iter().all(|version| version.kind == Kind::File) {
        let read = |version: &Version| blobs.read(&version.id).ok_or(ReasonLeft::NoCopy);
        let merged = text::merge(&read(after)?, &read(now)?, &read(before)?).ok_or(ReasonLeft::Conflict)?;
        (Kind::File, blobs.write(&merged))
    } else {
        return Err(cause_of_conflict(change));
    };
    let mode = if now.mode == after.mode || kind != now.kind { before.mode } else { now.mode };
    let owner = if now.owner == after.owner { before.owner } else { now.owner };
    Ok(Some(Version { kind, id, mode, owner, inode: before.inode.clone() }))
}

fn cause_of_conflict(change: &FileChange) -> ReasonLeft {
    if change.versions().all(Version::is_read) { ReasonLeft::Conflict } else { ReasonLeft::NoCopy }
}

fn obstacle(step: &FileChange, is_open: bool, purpose: PlanPurpose, blobs: &dyn Blobs) -> Option<ReasonLeft> {
    if purpose == PlanPurpose::Show || has_same_content(step.before.as_ref(), step.after.as_ref()) {
        return None;
    }
    let is_there = step.before.as_ref().is_some_and(|version| version.kind == Kind::File);
    // Both sides, since whatever is replaced must be had again. What is staged is in the repository's own objects.
    let is_kept =
        |version: &Version| version.is_folder() || step.staged_in.is_some() || blobs.read(&version.id).is_some();
    let has_sqlite_header =
        || step.versions().filter_map(|it| blobs.read(&it.id)).any(|it| it.starts_with(b"SQLite format 3\0"));
    match () {
        () if is_open => Some(ReasonLeft::InUse),
        () if !step.versions().all(is_kept) => Some(ReasonLeft::NoCopy),
        () if purpose == PlanPurpose::Remedy
            && is_there
            && (database_of(&step.path).is_some() || has_sqlite_header()) =>
        {
            Some(ReasonLeft::Database)
        }
        () => None,
    }
}

/// Drops the steps that would leave half a repository or database, or delete the only copy of a file that was moved.
fn keep_whole(plan: &mut Plan, unrestored: &FxHashSet<String>) {
    let whole = |path: &str| repository_of(path).or(database_of(path)).map(String::from);
    let broken: FxHashSet<_> = plan.left.iter().filter_map(|left| whole(&left.path)).collect();
    let is_spared = |step: &mut FileChange| {
        let is_last_copy =
            step.after.is_none() && step.versions().any(|it| !it.is_folder() && unrestored.contains(&it.id));
        is_last_copy || whole(&step.path).is_some_and(|whole| broken.contains(&whole))
    };
    let spared = plan.steps.extract_if(.., is_spared);
    plan.left.extend(spared.map(|step| Left::new(&step.path, ReasonLeft::Incomplete)));
}
