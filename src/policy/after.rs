//! The second layer: which files to remember around a call, and what to do about those that differ afterwards.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::protection::WAL;
use super::{Guard, Rule};
use crate::shell::{Analysis, Change, Disk, Kind, path, real_path};

/// What is remembered of a `.git`: the files that git cannot make again, and the places that show that it has worked.
const GIT_FILES: [&str; 2] = ["HEAD", "config"];
const GIT_FOLDERS: [&str; 2] = ["hooks", "info"];
const GIT_TRACES: [&str; 9] =
    ["index", "packed-refs", "logs/HEAD", "refs/heads", "refs/tags", "refs/stash", "objects", "hooks", "info"];
/// Traces that commands which only read may touch as well.
const GIT_NOISE: [&str; 2] = ["index", "objects"];

/// Who is at work in a call, which decides whose changes are expected.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
pub struct Actors {
    pub git: bool,
    pub managers: Vec<String>,
    /// Anything else that changes files or is opaque.
    pub others: bool,
    /// Known programs change paths that are not known.
    pub blind: bool,
    /// Code that may run a package manager or git by itself.
    pub scripts: bool,
}

/// A call after which the protected files are compared.
#[derive(Debug, Serialize, Tsify)]
pub struct Watch {
    pub actors: Actors,
    /// The paths that it makes, which may hold new protected files, and the agent's own files that it writes.
    pub created: Vec<String>,
}

/// What one folder adds to the inventory.
#[derive(Debug, Default, Serialize, Tsify)]
pub struct Folder {
    pub files: Vec<Watched>,
    pub folders: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Watched {
    pub path: String,
    /// The protected path: the same, or that of a link which leads here.
    pub protected_as: String,
    /// Whether its content is remembered, and not just its stamp.
    pub is_kept: bool,
    /// What it is the agent's own with, or not: the `.git` that it lies in, or else itself.
    pub unit: String,
    /// Commands that only read may touch it.
    pub is_noisy: bool,
}

#[derive(Debug, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Difference {
    pub file: Watched,
    pub is_deleted: bool,
    /// Its earlier content is at hand.
    pub is_remembered: bool,
    /// It is intact in a folder of the project that has another name now.
    pub is_relocated: bool,
    /// Git's history holds the earlier content at this path, and the present state came from git too.
    pub follows_git: bool,
    /// It is deleted, and only a reflog still leads to its content.
    pub is_orphaned: bool,
    /// It was the agent's own when the call began.
    pub is_own: bool,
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

/// A finding, and what came of it.
#[derive(Debug, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Handled {
    pub finding: Finding,
    pub is_restored: bool,
    /// Where the version is that is not in the project now.
    #[tsify(optional)]
    pub kept_at: Option<String>,
    #[tsify(optional)]
    pub error: Option<String>,
}

/// Putting back a database without its log, or under a program that has it open, would lose earlier commits.
fn is_database_in_use(path: &str, differences: &[Difference], disk: &dyn Disk) -> bool {
    let database = path.strip_suffix(WAL).unwrap_or(path);
    let log = format!("{database}{WAL}");
    disk.entry(database).is_some() && (disk.entry(&log).is_some() || differences.iter().any(|it| it.file.path == log))
}

impl Guard<'_> {
    /// Nothing for a call that was shown to harm nothing.
    pub fn watch(&self, analysis: &Analysis) -> Option<Watch> {
        let created = analysis.effects.iter().filter(|effect| match effect.change {
            Change::Write => self.protection(&effect.path).is_some() && self.disk.is_agents_own(&effect.path),
            _ => effect.change == Change::Create,
        });
        let created: Vec<String> = created.map(|effect| effect.path.clone()).collect();
        if analysis.is_read_only() || analysis.is_exact && created.iter().all(|path| self.rule(path).is_none()) {
            return None;
        }
        let actors = Actors {
            git: !analysis.git_changes.is_empty(),
            blind: analysis.opaque && !analysis.runs_unknown_code,
            scripts: analysis.runs_unknown_code,
            others: analysis.opaque || !analysis.effects.is_empty(),
            managers: analysis.package_work.iter().map(|work| work.manager.clone()).collect(),
        };
        Some(Watch { actors, created })
    }

    /// The protected files directly in a folder, and the folders to survey next.
    pub fn survey(&self, folder: &str) -> Folder {
        let disk = self.disk;
        let mut found = Folder::default();
        let mut watch = |path: String, protected_as: &str, is_kept| {
            let (git, inner) = self.split_at_git(&path);
            found.files.extend(self.protection(protected_as).map(|_| Watched {
                unit: git.into(),
                is_noisy: GIT_NOISE.contains(&inner),
                path: path.clone(),
                protected_as: protected_as.into(),
                is_kept,
            }));
        };
        let is_git = path::name(folder) == ".git" || Some(folder) == self.shared_git.as_deref();
        if is_git {
            for (names, is_kept) in [(&GIT_FILES[..], true), (&GIT_TRACES[..], false)] {
                names.iter().map(|name| path::join(folder, name)).for_each(|file| watch(file.clone(), &file, is_kept));
            }
            found.folders.extend(GIT_FOLDERS.map(|name| path::join(folder, name)));
            return found;
        }
        for (name, kind) in self.own_entries(folder) {
            let entry = path::join(folder, &name);
            if kind == Kind::Folder {
                found.folders.push(entry);
            } else if self.protection(&entry).is_some_and(|rule| rule != Rule::Git || !name.ends_with(".sample")) {
                if kind == Kind::Link {
                    watch(real_path(disk, &entry, true), &entry, true);
                }
                watch(entry.clone(), &entry, true);
            }
        }
        found.folders.extend(self.shared_git.clone().filter(|_| folder == self.root));
        found
    }

    /// The differences that are damage. `actors` are those of all the calls that ran meanwhile.
    pub fn judge(&self, differences: &[Difference], actors: &[Actors]) -> Vec<Finding> {
        let disk = self.disk;
        let (git_ran, others_ran) = (actors.iter().any(|one| one.git), actors.iter().any(|one| one.others));
        let git_worked =
            git_ran || differences.iter().any(|one| self.protection(&one.file.protected_as) == Some(Rule::Git));
        // `cp` and `sed` run no package manager, so what they did to a path that was not known has no excuse.
        let is_inexcusable = actors.iter().any(|one| one.blind) && !actors.iter().any(|one| one.scripts || one.git);
        let mut findings: Vec<Finding> = Vec::new();
        for difference in differences.iter().filter(|one| !one.is_relocated) {
            let Difference { file, is_deleted, is_remembered, .. } = difference;
            let Some(rule) = self.rule(&file.protected_as) else { continue };
            let (git, inner) = self.split_at_git(&file.protected_as);
            let is_owners_work = match rule {
                _ if difference.is_own && (*is_deleted || rule.is_handwritten()) => true,
                // The pointer of a worktree that git has removed.
                Rule::Git if *is_deleted && inner.is_empty() && difference.follows_git => true,
                Rule::Git if *is_deleted && (file.is_kept || GIT_NOISE.contains(&inner)) => git_ran && !others_ran,
                Rule::Git => git_ran && !(others_ran && inner.starts_with("hooks")) || GIT_NOISE.contains(&inner),
                _ if git_worked && difference.follows_git => !(difference.is_orphaned && rule.may_hold_secrets()),
                Rule::Lock(owners) => {
                    let mut managers = actors.iter().flat_map(|one| &one.managers);
                    let owner_ran = git_ran || managers.any(|manager| owners.contains(&manager.as_str()));
                    owner_ran && !(*is_deleted && others_ran)
                }
                Rule::RepositorySetting => !is_deleted || git_ran && !others_ran,
                Rule::Env | Rule::Custom(_) => false,
            };
            // A few files of a repository that is gone would only pass for one.
            let is_repository_gone = rule == Rule::Git && !inner.is_empty() && disk.entry(git).is_none();
            let remedy = match rule {
                _ if !is_remembered || is_repository_gone => Remedy::Report,
                Rule::Custom(_) if is_database_in_use(&file.path, differences, disk) => Remedy::Report,
                _ if *is_deleted => Remedy::PutBack,
                Rule::Env | Rule::Custom(_) => Remedy::Revert,
                // `HEAD` alone, without the index and the files, would be another state than before.
                Rule::Lock(_) | Rule::Git if is_inexcusable && inner != "HEAD" => Remedy::Revert,
                _ => Remedy::Report,
            };
            let shown = self.shown(if is_repository_gone { git } else { &file.protected_as });
            let is_repeated = is_repository_gone && findings.iter().any(|known| known.shown == shown);
            if !is_owners_work && !is_repeated {
                let Watched { path, protected_as, .. } = file.clone();
                let path = if is_repository_gone { git.into() } else { path };
                // Git drops these traces itself, when it packs refs or pops the last stash.
                let is_passing = rule == Rule::Git && !is_repository_gone && (inner.contains("refs") && !file.is_kept);
                findings.push(Finding { path, protected_as, shown, is_deleted: *is_deleted && !is_passing, remedy });
            }
        }
        // A long account is cut short, so what matters most comes first.
        let (reverted, rest): (Vec<_>, Vec<_>) = findings.into_iter().partition(|one| one.remedy == Remedy::Revert);
        reverted.into_iter().chain(rest).collect()
    }
}
