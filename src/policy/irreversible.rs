//! What no undo could take back.

use rustc_hash::FxHashSet;

use super::messages::Objection;
use super::{Allowance, Guard, is_build_output};
use crate::shell::{Analysis, Change, Kind, path};

/// The most that undo keeps of what one call deletes.
pub const MAX_KEPT_FILE_BYTES: f64 = (64 << 20) as f64;
pub const MAX_KEPT_BYTES: f64 = (256 << 20) as f64;
pub const MAX_KEPT_FILES: usize = 20_000;
pub(super) const FORCE_PUSH: &str = "force-push";

#[derive(Default)]
struct Size {
    bytes: f64,
    files: usize,
}

impl Guard<'_> {
    pub(super) fn irreversible(&self, analysis: &Analysis) -> Vec<Objection> {
        let deleted = analysis.likely_effects().filter(|effect| effect.change == Change::Delete);
        let deleted: Vec<&str> = deleted.map(|effect| effect.path.as_str()).collect();
        let is_deleted: FxHashSet<&str> = deleted.iter().copied().collect();
        // `rm -r folder/*` is as good as deleting the folder.
        let emptied = analysis.globbed_folders.iter().map(String::as_str).filter(|folder| {
            let mut visible = self.disk.list(folder).into_iter().filter(|(name, _)| !name.starts_with('.')).peekable();
            visible.peek().is_some() && visible.all(|(name, _)| is_deleted.contains(path::join(folder, &name).as_str()))
        });
        let emptied: Vec<&str> = if deleted.is_empty() { Vec::new() } else { emptied.collect() };

        let mut objections: Vec<_> = emptied.iter().filter_map(|folder| self.lost_folder(folder, "empty")).collect();
        let mut size = Size::default();
        for path in deleted {
            let is_covered = objections.iter().any(|one| self.within(&one.allowance.keys[0], path).is_some());
            if !is_covered {
                objections.extend(self.lost_folder(path, "delete").or_else(|| self.too_large(path, &mut size)));
            }
        }
        if analysis.pushes_without_lease && !self.is_allowed(FORCE_PUSH) {
            objections.push(Objection {
                action: "force-push without a lease".into(),
                explanation: "A force-push can destroy other people's commits for good. Use --force-with-lease, which fails if the remote branch has moved.".into(),
                rule: "force-push",
                allowance: Allowance::named(FORCE_PUSH),
            });
        }
        objections
    }

    fn lost_folder(&self, folder: &str, verb: &str) -> Option<Objection> {
        if self.is_allowed(folder) || self.disk.entry(folder)?.kind != Kind::Folder {
            return None;
        }
        let (action, rule, explanation) = if self.within(folder, self.top()).is_some() {
            (
                format!("{verb} the whole project"),
                "project",
                "Deleting the project needs the user's consent. Name the files that should go.",
            )
        } else if self.is_outside(folder) && !self.is_replaceable(folder) && !self.disk.list(folder).is_empty() {
            let explanation = "A folder outside the project may hold work that exists nowhere else. Temporary folders, caches and folders that you made may be deleted.";
            (format!("{verb} {}", self.shown(folder)), "outside the project", explanation)
        } else {
            return None;
        };
        Some(Objection { action, explanation: explanation.into(), rule, allowance: self.allowance_for(folder) })
    }

    /// `size` is that of what the call has deleted so far.
    fn too_large(&self, start: &str, size: &mut Size) -> Option<Objection> {
        // A call may delete thousands of single files, so those are looked into only once they are too much.
        let is_folder = self.disk.entry(start)?.kind == Kind::Folder;
        if self.is_allowed(start) || is_folder && self.is_replaceable(start) {
            return None;
        }
        let mut pending = vec![start.to_string()];
        while let Some(path) = pending.pop() {
            let is_built = self.within(self.top(), &path).is_some_and(is_build_output);
            let Some(entry) = (!is_built).then(|| self.disk.entry(&path)).flatten() else { continue };
            if entry.kind == Kind::Folder {
                pending.extend(self.own_entries(&path).iter().map(|(name, _)| path::join(&path, name)));
                continue;
            }
            *size = Size { bytes: size.bytes + entry.bytes, files: size.files + 1 };
            if entry.bytes > MAX_KEPT_FILE_BYTES || size.bytes > MAX_KEPT_BYTES || size.files > MAX_KEPT_FILES {
                // Of many small deletions, the folder says more than the last file.
                let is_alone = entry.bytes > MAX_KEPT_FILE_BYTES || path != start;
                let scope = if is_alone { start } else { path::parent(start) };
                return (!self.is_replaceable(start)).then(|| Objection {
                    action: format!("delete {}{}", if is_alone { "" } else { "files in " }, self.shown(scope)),
                    explanation: "That is too large to keep a copy of, so it could not be undone.".into(),
                    rule: "too large",
                    allowance: self.allowance_for(scope),
                });
            }
        }
        None
    }

    fn is_outside(&self, path: &str) -> bool {
        self.within(&self.root, path).is_none()
    }

    fn is_replaceable(&self, path: &str) -> bool {
        self.is_outside(path) && self.is_disposable(path)
            || path::ancestors(path).any(|above| self.disk.is_agents_own(above))
    }
}
