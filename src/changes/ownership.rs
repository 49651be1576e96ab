//! The agent's own files: those that one of its calls made, and that nobody else has changed since.

use rustc_hash::FxHashMap;
use serde::Serialize;
use tsify::Tsify;

use super::scope::repository_of;
use super::{Comparison, Observation, PathClass};
use crate::policy::{Guard, Rule};
use crate::shell::{Analysis, path};

/// What ran in the calls, which decides whose changes are expected.
pub(super) struct Programs<'a> {
    pub git: bool,
    pub managers: Vec<&'a str>,
    /// Anything else that changes files or is opaque.
    pub others: bool,
    /// Known programs were given paths that are not known.
    pub unknown_paths: bool,
    /// Code that may run a package manager or git by itself.
    pub scripts: bool,
}

impl<'a> Programs<'a> {
    pub fn of(analyses: &'a [Analysis]) -> Self {
        let any = |test: fn(&Analysis) -> bool| analyses.iter().any(test);
        Self {
            git: any(|it| !it.git_changes.is_empty()),
            managers: analyses.iter().flat_map(|it| &it.package_work).map(|work| work.manager.as_str()).collect(),
            others: any(|it| it.opaque || !it.effects.is_empty()),
            unknown_paths: any(|it| it.opaque && !it.runs_unknown_code),
            scripts: any(|it| it.runs_unknown_code),
        }
    }
}

#[derive(Debug, Default, PartialEq, Eq, Serialize, Tsify)]
pub struct Ownership {
    /// The paths that are the agent's own as the calls left them. In doubt a file is not among them.
    pub own: Vec<String>,
    /// New files that are somebody else's. No folder above one is the agent's to delete.
    pub foreign: Vec<String>,
}

pub fn ownership(guard: &Guard, comparison: &Comparison) -> Ownership {
    let Comparison { observations, analyses } = comparison;
    let programs = Programs::of(analyses);
    let program_ran = programs.git || programs.scripts || !programs.managers.is_empty();
    let git_worked = programs.git || observations.iter().any(|seen| seen.class == PathClass::GitTrace);
    let has_move = comparison.has_move();
    let is_exact = analyses.iter().all(|analysis| analysis.is_exact);
    let is_new: FxHashMap<_, _> =
        observations.iter().map(|it| (it.change.path.as_str(), it.change.before.is_none())).collect();
    let is_new = |path: &str| is_new.get(path) == Some(&true);
    // A move may be a copy and a deletion, as it is between file systems, so the content tells.
    let deleted = observations.iter().filter(|seen| seen.change.after.is_none() && !seen.change.is_of_folder());
    let mut was_source_own = FxHashMap::default();
    for seen in deleted {
        *was_source_own.entry(seen.change.before.as_ref().map(|version| &version.id)).or_insert(true) &= seen.was_own;
    }
    let is_own = |seen: &Observation| {
        let (path, id) = (&seen.change.path, seen.change.after.as_ref().map(|version| &version.id));
        let rule = guard.protection(path).filter(|rule| *rule != Rule::Git && !seen.change.is_of_folder());
        let is_in_new_folder = is_new(path::parent(path));
        // The user may save a `.env` while a script runs, so a script alone does not account for one.
        let is_accounted_for =
            rule.is_none_or(|rule| seen.is_named || is_in_new_folder || program_ran && !rule.may_hold_secrets());
        let is_in_new_checkout =
            || path::ancestors(path).any(|folder| is_new(folder) && is_new(&path::join(folder, ".git")));
        match was_source_own.get(&id) {
            _ if seen.is_foreign || seen.protected_as.is_some() => false,
            Some(was_own) => *was_own,
            None if seen.change.before.is_some() => seen.was_own && is_accounted_for && !seen.may_be_moved_in(has_move),
            None => {
                let is_restored = || {
                    rule.is_some()
                        && !is_exact
                        && !is_in_new_checkout()
                        && is_from_git(guard, path, git_worked && !seen.is_named)
                };
                !seen.may_be_moved_in(has_move) && is_accounted_for && !is_restored()
            }
        }
    };
    let mut ownership = Ownership::default();
    for seen in observations.iter().filter(|seen| seen.change.after.is_some()) {
        let path = &seen.change.path;
        match is_own(seen) {
            true => ownership.own.push(path.clone()),
            // Git adds to a repository all the time, and links old objects into a new clone.
            false if repository_of(path).is_some_and(|git| path != &path::join(git, "HEAD")) => {}
            false => ownership.foreign.extend(is_new(path).then(|| path.clone())),
        }
    }
    ownership
}

/// Whether git may have brought a new file back. Known content alone may be a plain copy, unless git has worked.
fn is_from_git(guard: &Guard, file: &str, git_worked: bool) -> bool {
    let name = path::name(file);
    let git = |words: &[&str]| {
        let arguments: Vec<_> = ["--literal-pathspecs"].iter().chain(words).map(|word| word.to_string()).collect();
        guard.disk.ask(path::parent(file), "git", &arguments)
    };
    let lists = |words: &[&str]| git(words).is_some_and(|output| !output.is_empty());
    let is_known = || git(&["hash-object", "--", name]).and_then(|id| git(&["cat-file", "-e", id.trim()])).is_some();
    // A stash is a merge, which is searched only with `-m`.
    let was_committed =
        || lists(&["log", "--all", "--reflog", "--full-history", "-m", "-s", "-1", "--format=%h", "--", name]);
    lists(&["ls-files", "--", name]) || is_known() && (git_worked || was_committed())
}
