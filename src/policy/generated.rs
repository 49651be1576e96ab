//! Files that programs can make again: build output, caches and temporary files.

use super::Guard;
use crate::shell::{path, real_path};

const TEMPORARY_FOLDERS: &[&str] = &["/tmp", "/var/tmp", "/var/folders", "/dev/shm"];
const TEMPORARY_VARIABLES: &[&str] = &["TMPDIR", "TEMP", "TMP"];
/// Outside a project, where a folder called `bin` or `out` may hold anything.
const CACHE_FOLDERS: &[&str] = &[
    "tmp", ".tmp", "temp", "cache", ".cache", "caches", "Cache", "Caches", "node_modules", "__pycache__",
    "DerivedData", ".npm", ".pnpm-store",
];
const HOME_CACHES: &[&str] = &[".cargo/registry", ".cargo/git", ".m2/repository", ".nuget/packages", "go/pkg"];
/// A file by which a program marks its folder.
pub const CACHE_MARKERS: [&str; 2] = ["CACHEDIR.TAG", "pyvenv.cfg"];
/// Folders that builds, tests and package managers fill, and can fill again.
const BUILD_FOLDERS: &[&str] = &[
    "build", "_build", "dist", "out", "target", "bin", "obj", "coverage", "htmlcov", "tmp", ".tmp", "temp", "logs",
    "cache", ".cache", "node_modules", "bower_components", "vendor", "deps", "_deps", "Pods", "DerivedData", ".build",
    "venv", ".venv", "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis", ".tox", ".nox",
    ".eggs", ".gradle", ".next", ".nuxt", ".output", ".svelte-kit", ".astro", ".angular", ".turbo", ".vite",
    ".parcel-cache", ".nyc_output", ".docusaurus", ".dart_tool", ".stack-work", "dist-newstyle", ".zig-cache",
    "zig-out", "_site", "storybook-static", "test-results", "TestResults", "playwright-report",
];
const BUILD_FOLDER_STARTS: &[&str] = &["build-", "build_", "cmake-build-", "bazel-", "dist-"];
const BUILD_FILE_ENDS: &[&str] = &[
    ".log", ".tmp", ".pid", ".o", ".obj", ".a", ".so", ".dylib", ".dll", ".exe", ".out", ".class", ".pyc", ".map",
    ".tsbuildinfo", ".eslintcache", ".egg-info", ".coverage", ".lcov", ".gcda", ".gcno", ".profraw", "coverage.xml",
    "junit.xml", ".DS_Store",
];

fn is_build_folder(name: &str) -> bool {
    BUILD_FOLDERS.contains(&name) || BUILD_FOLDER_STARTS.iter().any(|start| name.starts_with(start))
}

/// Whether a path within a project is named as what a build makes. Ask too whether git ignores it.
pub fn is_build_output(relative: &str) -> bool {
    relative.split('/').any(|name| is_build_folder(name) || BUILD_FILE_ENDS.iter().any(|end| name.ends_with(end)))
}

impl Guard<'_> {
    /// Whether a path of the project lies in a build folder that git ignores.
    pub(super) fn is_in_build_folder(&self, path: &str) -> bool {
        let mut folders = path::ancestors(path).skip(1).take_while(|folder| folder.len() > self.root.len());
        folders.any(|folder| is_build_folder(path::name(folder)) && self.is_ignored(folder, true))
    }

    /// Whether the path lies in a folder that a program has marked as its cache or its virtual environment.
    pub(super) fn is_marked(&self, path: &str) -> bool {
        let mut folders = path::ancestors(path).take_while(|folder| ![self.root.as_str(), &self.home].contains(folder));
        folders.any(|folder| CACHE_MARKERS.iter().any(|marker| self.disk.entry(&path::join(folder, marker)).is_some()))
    }

    /// The system's, and those that the environment names.
    pub fn temporary_folders(&self) -> Vec<String> {
        let variables =
            TEMPORARY_VARIABLES.iter().filter_map(|name| self.disk.variable(name)).filter(|it| !it.is_empty());
        let named = TEMPORARY_FOLDERS.iter().map(ToString::to_string).chain(variables);
        named.map(|it| real_path(self.disk, &self.place.join(&self.root, &it), true)).collect()
    }

    /// Whether a folder outside the project is temporary, a cache, or another repository's build output.
    pub(super) fn is_disposable(&self, folder: &str) -> bool {
        let temporary = self.temporary_folders();
        if temporary.iter().chain([&self.home]).any(|kept| self.within(folder, kept).is_some()) {
            return false;
        }
        let in_home = self.within(&self.home, folder);
        // A home folder is not temporary, even where it lies in a temporary one.
        let is_temporary = |above: &String| {
            self.within(above, folder).is_some() && (in_home.is_none() || self.within(&self.home, above).is_some())
        };
        let is_repository = |above: &&str| self.disk.entry(&path::join(above, ".git")).is_some();
        let ancestors = || path::ancestors(folder).take_while(|above| *above != self.home);
        let is_built =
            |repository| is_build_folder(path::name(folder)) && self.is_ignored_below(repository, folder, true);
        temporary.iter().any(is_temporary)
            || ancestors().any(|above| CACHE_FOLDERS.contains(&path::name(above)))
            || self.is_marked(folder)
            || in_home.is_some_and(|rest| HOME_CACHES.iter().any(|cache| path::below(cache, rest).is_some()))
            || ancestors().skip(1).find(is_repository).is_some_and(is_built)
    }
}
