//! The guard's policy after a call: which changes to protected files are damage, and what to do about each.

mod account;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

pub use account::{Account, Handled, account};

use super::ownership::Programs;
use super::{Comparison, Observation, PathClass, Version};
use crate::policy::{Guard, Rule};
use crate::shell::path;

/// Whether its owner may read it, and run it.
const GUARDED_MODE_BITS: u32 = 0o500;

/// A file whose earlier content is in git's history at that path, and whose present state came from git too.
#[derive(Debug, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct FromGit {
    pub path: String,
    /// It is deleted, and only a reflog still leads to its content.
    pub is_orphaned: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Remedy {
    /// It was deleted, so nobody's work is displaced.
    PutBack,
    /// The change may be the user's own: ask first, if there is a way to.
    Revert,
    Report,
}

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Finding {
    pub path: String,
    pub protected_as: String,
    pub shown: String,
    pub is_deleted: bool,
    pub remedy: Remedy,
}

impl Observation {
    pub(super) fn protected_path(&self) -> &str {
        self.protected_as.as_deref().unwrap_or(&self.change.path)
    }

    /// Whether it is a file of a folder that has only been renamed.
    fn is_relocated(&self, guard: &Guard, all: &[Observation]) -> bool {
        let Some(before) = self.change.before.as_ref().filter(|_| self.change.after.is_none()) else { return false };
        let is_arrival = |other: &Observation| {
            let is_intact = other.change.after.as_ref().is_some_and(|after| after.id == before.id);
            let has_same_name = path::name(&other.change.path) == path::name(&self.change.path);
            is_intact
                && has_same_name
                && other.change.before.is_none()
                && guard.protection(&other.change.path).is_some()
        };
        guard.disk.entry(path::parent(&self.change.path)).is_none() && all.iter().any(is_arrival)
    }
}

/// The differences that are damage, the ones to ask about first.
pub fn judge(guard: &Guard, comparison: &Comparison, from_git: &[FromGit]) -> Vec<Finding> {
    let programs = Programs::of(&comparison.analyses);
    let guarded = |version: &Version| (version.kind, version.id.clone(), version.mode & GUARDED_MODE_BITS);
    let differs = |seen: &&Observation| {
        let (before, after) = (seen.change.before.as_ref(), seen.change.after.as_ref());
        matches!(seen.class, PathClass::Protected | PathClass::GitTrace | PathClass::GitCache)
            && before.map(guarded) != after.map(guarded)
    };
    let differing: Vec<_> = comparison.observations.iter().filter(differs).collect();
    let git_worked =
        programs.git || differing.iter().any(|seen| guard.protection(seen.protected_path()) == Some(Rule::Git));
    let new_repositories = comparison
        .observations
        .iter()
        .filter(|seen| seen.class == PathClass::GitFolder && seen.change.before.is_none());
    let new_repositories: Vec<_> = new_repositories.map(|seen| seen.change.path.as_str()).collect();
    // `cp` and `sed` run no package manager, so what they did to a path that was not known is surely not a tool's work.
    let is_by_plain_program = programs.unknown_paths && !programs.scripts && !programs.git;

    let mut findings: Vec<Finding> = Vec::new();
    for seen in differing {
        let Some(rule) = guard.rule(seen.protected_path()) else { continue };
        let (git, inner) = guard.split_at_git(seen.protected_path());
        let (is_new, is_deleted) = (seen.change.before.is_none(), seen.change.after.is_none());
        let from_git = from_git.iter().find(|it| it.path == seen.change.path);
        let is_git_alone = programs.git && !programs.others;
        let is_expected = match rule {
            _ if is_new && (rule != Rule::Git || inner.is_empty() || new_repositories.contains(&git)) => true,
            _ if seen.was_own && (is_deleted || rule.is_handwritten()) => true,
            // The pointer of a worktree that git has removed.
            Rule::Git if is_deleted && inner.is_empty() && from_git.is_some() => true,
            Rule::Git if is_deleted && seen.class != PathClass::GitTrace => is_git_alone,
            Rule::Git => {
                programs.git && !(programs.others && inner.starts_with("hooks")) || seen.class == PathClass::GitCache
            }
            _ if git_worked && from_git.is_some() => {
                !(from_git.is_some_and(|it| it.is_orphaned) && rule.may_hold_secrets())
            }
            Rule::Lock(owners) => {
                let owner_ran = programs.git || programs.managers.iter().any(|manager| owners.contains(manager));
                owner_ran && !(is_deleted && programs.others)
            }
            Rule::RepositorySetting => !is_deleted || is_git_alone,
            Rule::Env | Rule::Custom(_) => false,
        };
        if is_expected || seen.is_relocated(guard, &comparison.observations) {
            continue;
        }
        // A few files of a repository that is gone would only pass for one.
        let is_repository_gone = rule == Rule::Git && !inner.is_empty() && guard.disk.entry(git).is_none();
        let is_kept = seen.class == PathClass::Protected && seen.change.before.as_ref().is_some_and(Version::is_read);
        let remedy = match rule {
            _ if !is_kept || is_repository_gone => Remedy::Report,
            _ if is_deleted => Remedy::PutBack,
            Rule::Env | Rule::Custom(_) => Remedy::Revert,
            // `HEAD` alone, without the index and the files, would be another state than before.
            Rule::Lock(_) | Rule::Git if is_by_plain_program && inner != "HEAD" => Remedy::Revert,
            _ => Remedy::Report,
        };
        let (path, shown) = if is_repository_gone { (git, git) } else { (&*seen.change.path, seen.protected_path()) };
        // Git drops these traces itself, when it packs refs or pops the last stash.
        let is_deleted =
            is_repository_gone || is_deleted && !(seen.class == PathClass::GitTrace && inner.contains("refs"));
        if !is_repository_gone || findings.iter().all(|known| known.path != path) {
            let (protected_as, shown) = (seen.protected_path().into(), guard.shown(shown));
            findings.push(Finding { path: path.into(), protected_as, shown, is_deleted, remedy });
        }
    }
    // A long account is cut short, so what matters most comes first.
    findings.sort_by_key(|finding| finding.remedy != Remedy::Revert);
    findings
}
