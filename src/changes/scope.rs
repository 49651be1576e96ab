//! Which paths are watched, and how closely.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::policy::{CACHE_MARKERS, Guard, Rule, is_build_output};
use crate::shell::path;

/// What tools make again by themselves, also in projects that do not bother to ignore it.
const CACHES: &[&str] = &["node_modules", ".venv", "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache"];
/// Builds fill these, but people keep things there too.
const SCRATCH_FOLDERS: &[&str] = &["tmp", "temp", "logs"];
/// What the user's editor or desktop writes at any time.
const EDITOR_ENDS: &[&str] = &[".DS_Store", ".idea", ".swp", ".swo", ".swx"];
const SYSTEM_FOLDERS: &[&str] = &["/dev", "/proc", "/sys"];
const DATABASE_ENDS: &[&str] = &[".db", ".sqlite", ".sqlite3", ".duckdb", ".mdb", ".rdb", ".ldb"];
const DATABASE_LOG_ENDS: &[&str] = &["-wal", "-shm", "-journal", ".wal"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum PathClass {
    /// Its content is in git or in the store before a call runs.
    #[default]
    Project,
    /// This class and the next two are held in memory, and reach the store only if a call changes them.
    Ignored,
    /// A log or a database, which a running program may be writing.
    Live,
    Protected,
    /// A folder of a `.git` that is watched for what it holds.
    GitFolder,
    /// Only its time is compared, which shows that git has worked.
    GitTrace,
    /// The same, but commands that only read may touch it too.
    GitCache,
    /// Kept only when a call is known to change it.
    OnDemand,
    /// Build output, caches and temporary files.
    Disposable,
}

/// The `.git` folder that a path is, or lies in.
pub(super) fn repository_of(path: &str) -> Option<&str> {
    path::ancestors(path).find(|folder| path::name(folder) == ".git")
}

/// The database that a file is, or is the log of.
pub(super) fn database_of(path: &str) -> Option<&str> {
    let log_of = DATABASE_LOG_ENDS.iter().find_map(|end| path.strip_suffix(end));
    let extension = path.rfind('.').map_or(String::new(), |dot| path[dot..].to_ascii_lowercase());
    log_of.or(DATABASE_ENDS.contains(&extension.as_str()).then_some(path))
}

pub(super) fn is_live_data(path: &str) -> bool {
    database_of(path).is_some() || path.ends_with(".log") || path.ends_with("/nohup.out")
}

/// The class of each of a folder's entries. A subfolder's name ends with a slash.
pub fn classify(guard: &Guard, folder: &str, names: &[String]) -> Vec<PathClass> {
    let is_cache = folder != guard.top() && names.iter().any(|name| CACHE_MARKERS.contains(&name.as_str()));
    let class = |name: &String| match is_cache {
        true => PathClass::Disposable,
        false => class_of(guard, &path::join(folder, name.trim_end_matches('/')), name.ends_with('/')),
    };
    names.iter().map(class).collect()
}

fn class_of(guard: &Guard, path: &str, is_folder: bool) -> PathClass {
    let relative = guard.within(guard.top(), path);
    let is_cache = relative.unwrap_or(path).split('/').any(|name| CACHES.contains(&name));
    // ToolFlow's own logs lie in the project.
    if is_cache || path.ends_with("/.pi/toolflow") || path.contains("/.pi/toolflow/") {
        return PathClass::Disposable;
    }
    match (guard.protection(path), relative) {
        (Some(Rule::Git), _) => class_in_repository(guard.split_at_git(path).1, is_folder),
        (Some(_), _) if !is_folder => PathClass::Protected,
        (_, None) if is_temporary(guard, path) => PathClass::Disposable,
        (_, None) => PathClass::OnDemand,
        _ if repository_of(path).is_some() || EDITOR_ENDS.iter().any(|end| path.ends_with(end)) => PathClass::OnDemand,
        (_, Some(relative)) if guard.is_ignored(path, is_folder) => {
            // The user's own globs may protect a file in there.
            let is_searched = is_folder && guard.has_custom_rules();
            let is_built = relative.split('/').any(|name| !SCRATCH_FOLDERS.contains(&name) && is_build_output(name));
            match () {
                () if is_searched || !is_build_output(relative) => PathClass::Ignored,
                () if is_built => PathClass::Disposable,
                () => PathClass::OnDemand,
            }
        }
        _ if !is_folder && is_live_data(path) => PathClass::Live,
        _ => PathClass::Project,
    }
}

/// Of a `.git`, the files that git cannot make again are kept, and the places that show its work are compared.
fn class_in_repository(inner: &str, is_folder: bool) -> PathClass {
    match inner {
        "" | "hooks" | "info" | "logs" | "refs" if is_folder => PathClass::GitFolder,
        "" | "HEAD" | "config" => PathClass::Protected,
        "index" | "objects" => PathClass::GitCache,
        "packed-refs" | "logs/HEAD" | "refs/heads" | "refs/tags" | "refs/stash" => PathClass::GitTrace,
        _ if matches!(path::parent(inner), "hooks" | "info") && !is_folder && !inner.ends_with(".sample") => {
            PathClass::Protected
        }
        _ => PathClass::OnDemand,
    }
}

/// A temporary folder that holds the project is no place for scratch files alone.
fn is_temporary(guard: &Guard, path: &str) -> bool {
    let mut folders = guard.temporary_folders().into_iter().chain(SYSTEM_FOLDERS.iter().map(ToString::to_string));
    let holds = |folder: &str, path: &str| path::below(folder, path).is_some();
    folders.any(|folder| holds(&folder, path) && !holds(&folder, guard.top()) && !holds(&folder, &guard.place.home))
}
