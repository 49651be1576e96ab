//! Which paths of a project are protected, and by which rule.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::GuardSettings;
use super::generated::CACHE_MARKERS;
use super::gitignore::IgnoreFiles;
use super::irreversible::{FORCE_PUSH, MAX_KEPT_FILE_BYTES};
use super::settings::Glob;
use super::verdict::LONG_COMMANDS;
use crate::shell::{Disk, Kind, Place, path, real_path};

/// Each lock file, and the programs that own it. The first is the one to recommend.
const LOCK_FILES: &[(&str, &[&str])] = &[
    ("package-lock.json", &["npm"]),
    ("npm-shrinkwrap.json", &["npm"]),
    ("pnpm-lock.yaml", &["pnpm"]),
    ("yarn.lock", &["yarn", "npm", "bun"]),
    ("bun.lock", &["bun"]),
    ("bun.lockb", &["bun"]),
    ("deno.lock", &["deno"]),
    ("Cargo.lock", &["cargo"]),
    ("go.sum", &["go"]),
    ("go.work.sum", &["go"]),
    ("poetry.lock", &["poetry"]),
    ("uv.lock", &["uv"]),
    ("Pipfile.lock", &["pipenv"]),
    ("pdm.lock", &["pdm"]),
    ("pixi.lock", &["pixi"]),
    ("pylock.toml", &["pip", "uv", "pdm"]),
    ("Gemfile.lock", &["bundle", "bundler"]),
    ("composer.lock", &["composer"]),
    ("Podfile.lock", &["pod", "flutter"]),
    ("Package.resolved", &["swift"]),
    ("mix.lock", &["mix"]),
    ("pubspec.lock", &["dart", "flutter"]),
    ("packages.lock.json", &["dotnet"]),
    ("gradle.lockfile", &["gradle", "gradlew"]),
    ("flake.lock", &["nix"]),
    (".terraform.lock.hcl", &["terraform", "tofu"]),
    ("Chart.lock", &["helm"]),
];
/// Added to an SQLite database's name, it is that of its write-ahead log.
pub(super) const WAL: &str = "-wal";
const ENV_TEMPLATES: [&str; 3] = [".example", ".sample", ".template"];
/// A file with one of these between its dots is a template too, unless it is kept out of git as a `.env` is.
const ENV_TEMPLATE_WORDS: &[&str] =
    &["example", "sample", "template", "dist", "tpl", "tmpl", "default", "defaults", "schema"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule<'a> {
    Env,
    Git,
    /// With the programs that own it.
    Lock(&'static [&'static str]),
    /// It may be edited, but not deleted.
    RepositorySetting,
    /// With the user's glob.
    Custom(&'a str),
}

impl Rule<'_> {
    /// Whether the content is a person's to write. Otherwise it is a program's, even in a file of the agent's own.
    pub(crate) fn is_handwritten(self) -> bool {
        !matches!(self, Self::Lock(_) | Self::Git)
    }

    pub(crate) fn may_hold_secrets(self) -> bool {
        matches!(self, Self::Env | Self::Custom(_))
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Env => "environment file",
            Self::Git => ".git",
            Self::Lock(_) => "lock file",
            Self::RepositorySetting => "repository setting",
            Self::Custom(_) => "guard.protect",
        }
    }
}

/// Where Pi works, and what the user has allowed there.
#[derive(Clone, Debug, Deserialize, Tsify)]
#[tsify(rename = "GuardedProject")]
pub struct Project {
    pub place: Place,
    /// The `keys` of each [`Allowance`].
    pub allowed: Vec<String>,
}

#[derive(Debug, PartialEq, Eq, Serialize, Tsify)]
pub struct Allowance {
    pub shown: String,
    /// The real paths that it covers, or a word for what is no path.
    pub keys: Vec<String>,
}

impl Allowance {
    pub(super) fn named(word: &str) -> Self {
        Self { shown: word.into(), keys: vec![word.into()] }
    }
}

/// The policy as it applies to one project, at one moment. It is cheap to make.
pub struct Guard<'a> {
    settings: &'a GuardSettings,
    allowed: &'a [String],
    pub(crate) place: &'a Place,
    pub(crate) disk: &'a dyn Disk,
    pub(super) ignore_files: IgnoreFiles,
    pub(super) real_cwd: String,
    pub(super) home: String,
    /// The repository that holds the working folder, or else that folder.
    pub(super) root: String,
    /// The `.git` that a worktree or submodule has outside its own folder.
    pub(crate) shared_git: Option<String>,
}

impl<'a> Guard<'a> {
    pub fn new(settings: &'a GuardSettings, Project { place, allowed }: &'a Project, disk: &'a dyn Disk) -> Self {
        let real_cwd = real_path(disk, &place.cwd, true);
        // A repository of dotfiles does not make the whole home folder one project.
        let home = real_path(disk, &place.home, true);
        let above = path::ancestors(&real_cwd).take_while(|folder| path::below(folder, &home).is_none());
        let root = above
            .into_iter()
            .find(|folder| disk.entry(&path::join(folder, ".git")).is_some())
            .unwrap_or(&real_cwd)
            .to_string();
        let pointer = disk.read(&path::join(&root, ".git"));
        let shared_git = pointer.as_deref().and_then(|text| text.strip_prefix("gitdir:")).map(|own| {
            let own = place.join(&root, own.trim());
            let common = disk.read(&path::join(&own, "commondir")).unwrap_or_default();
            real_path(disk, &path::join(&own, common.trim()), true)
        });
        Self { settings, allowed, place, disk, ignore_files: IgnoreFiles::default(), real_cwd, home, root, shared_git }
    }

    pub(crate) fn has_custom_rules(&self) -> bool {
        !self.settings.protect.is_empty()
    }

    pub fn root(&self) -> &str {
        &self.root
    }

    /// What lifts the guard from a file or folder, named as the user typed it.
    pub fn allowance(&self, typed: &str) -> Result<Allowance, String> {
        if [FORCE_PUSH, LONG_COMMANDS].contains(&typed) {
            return Ok(Allowance::named(typed));
        }
        let disk = self.disk;
        let unquoted = ['"', '\''].iter().find_map(|quote| typed.strip_prefix(*quote)?.strip_suffix(*quote));
        let word = unquoted.unwrap_or(typed);
        let word = self.place.slashed(word);
        let resolve = |word: &str| match word.strip_prefix("~/") {
            Some(rest) => path::join(&self.place.home, rest),
            None => self.place.join(&self.place.cwd, word),
        };
        // Pi's editor completes file names after an `@`.
        let spellings = [resolve(&word), resolve(word.trim_start_matches('@'))];
        let absolute = spellings.iter().find(|path| disk.entry(path).is_some()).unwrap_or(&spellings[0]);
        let (link, target) = (real_path(disk, absolute, false), real_path(disk, absolute, true));
        let may_be_lost =
            disk.entry(&target).is_some_and(|it| it.kind == Kind::Folder || it.bytes > MAX_KEPT_FILE_BYTES);
        let is_guarded = |path: &String| self.protection(path).is_some() || may_be_lost;
        if unquoted.is_none() && typed.contains(' ') && disk.entry(&link).is_none() {
            return Err(format!("there is no {}. Name one path at a time.", self.shown(&link)));
        }
        if ![&link, &target].into_iter().any(is_guarded) {
            return Err(format!("{} is not protected, so there is nothing to lift.", self.shown(&link)));
        }
        Ok(Allowance { shown: self.shown(&link), keys: vec![link, target] })
    }

    pub fn rule(&self, path: &str) -> Option<Rule<'_>> {
        self.protection(path).filter(|_| !self.is_allowed(path))
    }

    /// Takes a path, or the word of an allowance.
    pub(super) fn is_allowed(&self, key: &str) -> bool {
        self.allowed.iter().any(|allowed| self.within(allowed, key).is_some() || key.strip_suffix(WAL) == Some(allowed))
    }

    pub(super) fn allowance_for(&self, path: &str) -> Allowance {
        Allowance { shown: self.shown(path), keys: vec![path.into()] }
    }

    /// Whether ToolFlow must not quote the file: it may hold secrets, or is a lock file's hashes.
    pub fn is_unquotable(&self, path: &str) -> bool {
        self.protection(path).is_some_and(|rule| rule != Rule::RepositorySetting)
    }

    /// As `rule`, whatever the user has allowed.
    pub fn protection(&self, path: &str) -> Option<Rule<'_>> {
        let Some(relative) = self.within(&self.root, path) else {
            return self.within(self.shared_git.as_ref()?, path).map(|_| Rule::Git);
        };
        let from_cwd = self.within(&self.real_cwd, path).filter(|_| self.real_cwd != self.root);
        // A database's latest commits are in its log, so that is protected with it.
        let names = || from_cwd.into_iter().chain([relative]).flat_map(|it| [Some(it), it.strip_suffix(WAL)]).flatten();
        let matches = |glob: &&Glob| names().any(|path| glob.matches(path, self.place.ignores_case, self.disk));
        if self.settings.exempt.iter().any(|glob| matches(&glob)) {
            return None;
        }
        let default = self.default_rule(relative, path).filter(|_| !self.is_in_build_folder(path));
        let custom = || self.settings.protect.iter().find(matches).map(|glob| Rule::Custom(&glob.source));
        default.filter(|rule| *rule != Rule::RepositorySetting).or_else(custom).or(default)
    }

    fn is_env_template(&self, name: &str, path: &str) -> bool {
        let is_for_git = || !self.is_ignored(path, false) || self.is_tracked_anyway(path);
        ENV_TEMPLATES.iter().any(|suffix| name.ends_with(suffix))
            || name.split('.').any(|word| ENV_TEMPLATE_WORDS.contains(&word)) && is_for_git()
    }

    fn default_rule(&self, relative: &str, path: &str) -> Option<Rule<'static>> {
        let relative = self.folded(relative);
        let name = path::name(&relative);
        let has = |part: &str| relative.split('/').any(|name| name == part);
        let is_lock = |lock: &str| lock == name || self.place.ignores_case && lock.eq_ignore_ascii_case(name);
        if has("node_modules") {
            None
        } else if has(".git") {
            Some(Rule::Git)
        } else if name == ".env" || name.starts_with(".env.") {
            (!self.is_env_template(name, path)).then_some(Rule::Env)
        } else if has("target") {
            None
        } else if let Some((_, owners)) = LOCK_FILES.iter().find(|(lock, _)| is_lock(lock)) {
            Some(Rule::Lock(owners))
        } else {
            (matches!(name, ".gitignore" | ".gitattributes") || has(".github")).then_some(Rule::RepositorySetting)
        }
    }

    fn folded<'p>(&self, path: &'p str) -> Cow<'p, str> {
        if self.place.ignores_case { path.to_lowercase().into() } else { path.into() }
    }

    /// As `path::below`, in the file system's own way with case.
    pub(crate) fn within<'p>(&self, folder: &str, path: &'p str) -> Option<&'p str> {
        let start = path.get(..folder.len()).filter(|start| self.folded(start) == self.folded(folder))?;
        path::below(start, path)
    }

    /// The `.git` that a path of the rule `Git` lies in, and the rest of the path.
    pub(crate) fn split_at_git<'p>(&self, path: &'p str) -> (&'p str, &'p str) {
        let is_git =
            |folder: &&str| self.folded(path::name(folder)) == ".git" || Some(*folder) == self.shared_git.as_deref();
        let git = path::ancestors(path).find(is_git).unwrap_or(path);
        (git, path::below(git, path).unwrap_or_default())
    }

    /// A folder's entries, or none if a program made the folder and can make it again.
    pub(super) fn own_entries(&self, folder: &str) -> Vec<(String, Kind)> {
        // ToolFlow's own logs come and go with their .gitignore.
        if path::name(folder) == "node_modules" || folder.ends_with("/.pi/toolflow") {
            return Vec::new();
        }
        let entries = self.disk.list(folder);
        let is_generated = entries.iter().any(|(name, _)| CACHE_MARKERS.contains(&name.as_str()));
        if is_generated && folder != self.root { Vec::new() } else { entries }
    }

    /// For a message: relative if it can be, and quoted if it could be misread.
    pub fn shown(&self, path: &str) -> String {
        let name = self.within(&self.real_cwd, path).map_or(path, |rest| if rest.is_empty() { "." } else { rest });
        if name.contains(|letter: char| letter.is_control() || letter == '`') {
            format!("{name:?}")
        } else {
            name.into()
        }
    }
}
