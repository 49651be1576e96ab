//! A plan in words, and as a diff.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use tsify::Tsify;

use super::record::has_same_content;
use super::scope::repository_of;
use super::{Blobs, FileChange, Left, Plan, ReasonLeft, Version, text};
use crate::policy::Guard;
use crate::secrets::is_secret_file;
use crate::shell::{Kind, path};

const MOST_LISTED: usize = 12;
const MOST_NAMED: usize = 5;
/// A larger text is shown as a binary file is: by its name.
const MAX_DIFFED_BYTES: usize = 2 << 20;
const SHORT_COMMIT: usize = 10;

#[derive(Debug, Default, Serialize, Tsify)]
pub struct Description {
    /// What the plan would do, a line for each path, with the lines that it would add and remove.
    pub preview: Vec<String>,
    /// What it leaves, and why.
    pub caveats: Vec<String>,
    /// Why, for each of the plan's `left`.
    pub reasons: Vec<&'static str>,
    /// The changes that it would take back, each as `M path`.
    pub changed: Vec<String>,
    /// The same in one phrase, such as `2 files (+3 -1): a.js, b.js`. Empty if there are none.
    pub summary: String,
}

fn content(version: Option<&Version>, blobs: &dyn Blobs) -> Option<Vec<u8>> {
    let Some(version) = version.filter(|version| !version.is_folder()) else { return Some(Vec::new()) };
    blobs.read(&version.id).filter(|bytes| bytes.len() <= MAX_DIFFED_BYTES && text::is_text(bytes))
}

/// The texts before and after, unless one is binary, too large or not kept.
fn texts(change: &FileChange, blobs: &dyn Blobs) -> Option<(Vec<u8>, Vec<u8>)> {
    Some((content(change.before.as_ref(), blobs)?, content(change.after.as_ref(), blobs)?))
}

fn some_of(names: &[String], most: usize) -> String {
    let more = if names.len() > most { format!(" and {} more", names.len() - most) } else { String::new() };
    names[..names.len().min(most)].join(", ") + &more
}

/// The steps worth a line. A folder goes without saying if something in it is listed, and a `.git` stands for all in it.
fn listed(plan: &Plan) -> Vec<&FileChange> {
    let parents: FxHashSet<_> = plan.steps.iter().map(|step| path::parent(&step.path)).collect();
    let paths: FxHashSet<_> = plan.steps.iter().map(|step| step.path.as_str()).collect();
    let is_listed = |step: &&FileChange| match repository_of(&step.path).filter(|git| paths.contains(git)) {
        Some(git) => git == step.path,
        None => !step.is_of_folder() || !parents.contains(step.path.as_str()),
    };
    plan.steps.iter().filter(is_listed).collect()
}

pub fn describe(guard: &Guard, plan: &Plan, blobs: &dyn Blobs) -> Description {
    let mut description = Description {
        caveats: caveats(guard, &plan.left),
        reasons: plan.left.iter().map(|left| left.reason.text()).collect(),
        ..Description::default()
    };
    let (mut names, mut total) = (Vec::new(), (0, 0));
    let mut steps = listed(plan);
    let deletions = steps.iter().filter(|step| step.after.is_none() && step.staged_in.is_none()).count();
    if steps.len() > MOST_LISTED {
        steps.sort_by_key(|step| step.after.is_some() || step.staged_in.is_some());
    }
    for step in &steps {
        let name = guard.shown(&step.path) + if step.is_of_folder() { "/" } else { "" };
        let (action, letter) = match (&step.before, &step.after) {
            _ if step.staged_in.is_some() => {
                description
                    .preview
                    .push(format!("  {:10} {name}", if step.after.is_some() { "restage" } else { "unstage" }));
                continue;
            }
            (_, None) => ("delete", 'A'),
            (None, _) => ("bring back", 'D'),
            _ => ("revert", 'M'),
        };
        let is_content_same = step.is_of_folder() || has_same_content(step.before.as_ref(), step.after.as_ref());
        let counts =
            (!is_content_same).then(|| texts(step, blobs)).flatten().map(|(now, then)| text::line_counts(&now, &then));
        total = counts.map_or(total, |(added, removed)| (total.0 + removed, total.1 + added));
        let counts = counts.map_or(String::new(), |(added, removed)| format!("  +{added} -{removed}"));
        description.preview.push(format!("  {action:10} {name}{counts}"));
        description.changed.push(format!("{letter} {name}"));
        names.push(name);
    }
    if steps.len() > MOST_LISTED {
        description.preview.truncate(MOST_LISTED);
        let (more, all) = (steps.len() - MOST_LISTED, steps.len());
        description.preview.push(format!("  and {more} more. {deletions} of these {all} changes delete a file."));
    }
    if !names.is_empty() {
        let noun = if names.len() == 1 { "file" } else { "files" };
        description.summary = format!("{} {noun} (+{} -{}): {}", names.len(), total.0, total.1, some_of(&names, 3));
    }
    description
}

impl ReasonLeft {
    fn text(&self) -> &'static str {
        match self {
            Self::Conflict => "the same place was changed again since",
            Self::NoCopy => "there is no copy: it is too large, unreadable, damaged or pruned",
            Self::InUse => "a running program has it open",
            Self::Database => "it is a database",
            Self::Incomplete => "it belongs with something else that stays",
            Self::MovedIn => "it may have been moved in from elsewhere",
            Self::FromGit | Self::HeadMoved(_) | Self::NotWatched => "",
        }
    }
}

fn caveats(guard: &Guard, left: &[Left]) -> Vec<String> {
    let mut groups: Vec<(&ReasonLeft, Vec<String>)> = Vec::new();
    for Left { path, reason, .. } in left {
        let name = guard.shown(repository_of(path).unwrap_or(path));
        let is_alike = |known: &ReasonLeft| std::mem::discriminant(known) == std::mem::discriminant(reason);
        match groups.iter_mut().find(|(known, _)| is_alike(known)) {
            Some((_, names)) if names.last() == Some(&name) => {}
            Some((_, names)) => names.push(name),
            None => groups.push((reason, vec![name])),
        }
    }
    let line = |(reason, names): (&ReasonLeft, Vec<String>)| {
        let cause = match reason {
            ReasonLeft::FromGit => {
                return "Files from a pull, a merge, a switch or a commit that may not be the agent's stay.".into();
            }
            ReasonLeft::HeadMoved(commit) => {
                let (commit, place) = (commit.get(..SHORT_COMMIT).unwrap_or(commit), &names[0]);
                let place = if place == "." { String::new() } else { format!(" in {place}") };
                return format!("Commits and branches stay as they are. Before, HEAD{place} was at {commit}.");
            }
            ReasonLeft::NotWatched => {
                return "This folder is not watched whole, so what scripts changed in it stays.".into();
            }
            reason => reason.text(),
        };
        format!("Not taken back: {} ({cause}).", some_of(&names, MOST_NAMED))
    };
    groups.into_iter().map(line).collect()
}

/// The changes that the plan would take back, as git prints them. The model is not shown deleted or private content.
pub fn diff(guard: &Guard, plan: &Plan, is_for_model: bool, blobs: &dyn Blobs) -> String {
    let is_file =
        |step: &&FileChange| step.staged_in.is_none() && !step.is_of_folder() && repository_of(&step.path).is_none();
    let changes: Vec<_> = plan.steps.iter().filter(is_file).cloned().map(FileChange::reversed).collect();
    let name = |change: &FileChange| {
        let name = path::below(guard.top(), &change.path).unwrap_or(change.path.trim_start_matches('/'));
        name.replace(char::is_control, "?")
    };
    let deleted = changes.iter().filter(|change| change.after.is_none());
    let mut sources: FxHashMap<_, _> =
        deleted.filter_map(|change| Some((&change.before.as_ref()?.id, change))).collect();
    let mut renamed: FxHashMap<&str, Option<&FileChange>> = FxHashMap::default();
    for change in changes.iter().filter(|change| change.before.is_none()) {
        if let Some(source) = change.after.as_ref().and_then(|version| sources.remove(&version.id)) {
            renamed.extend([(change.path.as_str(), Some(source)), (source.path.as_str(), None)]);
        }
    }
    let part = |change: &FileChange| match renamed.get(change.path.as_str()) {
        Some(Some(source)) => {
            format!("diff --git a/{0} b/{1}\nrename from {0}\nrename to {1}\n", name(source), name(change))
        }
        Some(None) => String::new(),
        None => file_diff(change, &name(change), is_for_model, blobs),
    };
    changes.iter().map(part).collect()
}

fn file_diff(change: &FileChange, name: &str, is_for_model: bool, blobs: &dyn Blobs) -> String {
    let mode = |version: &Version| if version.kind == Kind::Link { 0o120_000 } else { 0o100_000 | version.mode };
    let (old, new, nowhere) = (format!("a/{name}"), format!("b/{name}"), "/dev/null");
    let (modes, from, to) = match (change.before.as_ref().map(mode), change.after.as_ref().map(mode)) {
        (None, Some(mode)) => (format!("new file mode {mode:o}\n"), nowhere, &*new),
        (Some(mode), None) => (format!("deleted file mode {mode:o}\n"), &*old, nowhere),
        (Some(before), Some(after)) if before != after => {
            (format!("old mode {before:o}\nnew mode {after:o}\n"), &*old, &*new)
        }
        _ => (String::new(), &*old, &*new),
    };
    let body = match texts(change, blobs) {
        _ if is_for_model && change.after.is_none() => String::new(),
        _ if is_for_model && (change.is_private || is_secret_file(&change.path)) => {
            "[Changed. Protected or private, so not quoted.]\n".into()
        }
        Some((before, after)) if before == after => String::new(),
        Some((before, after)) => format!("--- {from}\n+++ {to}\n{}", text::hunks(&before, &after)),
        None => format!("Binary files {from} and {to} differ\n"),
    };
    format!("diff --git {old} {new}\n{modes}{body}")
}
