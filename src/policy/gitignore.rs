//! Which paths the project's `.gitignore` files leave out. It needs no repository, and none of the user's git settings.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use rustc_hash::FxHashMap;

use super::Guard;
use crate::shell::path;

type Patterns = Option<Rc<Gitignore>>;

thread_local! {
    /// By their text, and whether case is ignored. Compiling a long file takes milliseconds, and every call needs it.
    static COMPILED: RefCell<FxHashMap<(String, bool), Patterns>> = RefCell::default();
}

#[derive(Default)]
pub(super) struct IgnoreFiles {
    by_folder: RefCell<FxHashMap<String, Patterns>>,
    is_cwd_ignored: OnceCell<bool>,
    tracked: OnceCell<Vec<String>>,
}

impl Guard<'_> {
    /// The root, unless the repository ignores the working folder, which is then a project of its own.
    pub fn top(&self) -> &str {
        let is_cwd_ignored = || self.is_ignored_below(&self.root, &self.real_cwd, true);
        if *self.ignore_files.is_cwd_ignored.get_or_init(is_cwd_ignored) { &self.real_cwd } else { &self.root }
    }

    /// Goes by the patterns alone: git may track the file all the same.
    pub fn is_ignored(&self, path: &str, is_folder: bool) -> bool {
        self.is_ignored_below(self.top(), path, is_folder)
    }

    /// Whether git tracks a file at or under a path, although its patterns leave that out.
    pub(super) fn is_tracked_anyway(&self, path: &str) -> bool {
        let tracked = self.ignore_files.tracked.get_or_init(|| {
            let question = ["ls-files", "-z", "--cached", "--ignored", "--exclude-standard"].map(String::from);
            let answer = self.disk.ask(&self.root, "git", &question).unwrap_or_default();
            answer.split_terminator('\0').map(|file| path::join(&self.root, file)).collect()
        });
        tracked.iter().any(|file| self.within(path, file).is_some())
    }

    pub(super) fn is_ignored_below(&self, top: &str, path: &str, is_folder: bool) -> bool {
        let is_inside = |entry: &&str| self.within(top, entry).is_some();
        // An ignored folder takes all that it holds with it. For each entry, the nearest file with a match decides.
        path::ancestors(path).take_while(is_inside).any(|entry| {
            let mut folders = path::ancestors(entry).skip(1).take_while(is_inside);
            folders.find_map(|folder| self.decision_in(folder, entry, is_folder || entry != path)).unwrap_or(false)
        })
    }

    fn decision_in(&self, folder: &str, entry: &str, is_folder: bool) -> Option<bool> {
        let mut by_folder = self.ignore_files.by_folder.borrow_mut();
        let patterns = by_folder.entry(folder.into()).or_insert_with(|| self.patterns_in(folder)).as_ref()?;
        match patterns.matched(path::below(folder, entry)?, is_folder) {
            Match::None => None,
            decision => Some(decision.is_ignore()),
        }
    }

    fn patterns_in(&self, folder: &str) -> Patterns {
        let texts =
            [".git/info/exclude", ".gitignore"].iter().filter_map(|name| self.disk.read(&path::join(folder, name)));
        let text =
            texts.map(|text| self.disk.composed(text.trim_start_matches('\u{FEFF}'))).reduce(|a, b| a + "\n" + &b)?;
        COMPILED.with_borrow_mut(|compiled| {
            let entry = compiled.entry((text, self.place.ignores_case));
            entry.or_insert_with_key(|(text, ignores_case)| compile(text, *ignores_case)).clone()
        })
    }
}

fn compile(text: &str, ignores_case: bool) -> Patterns {
    let mut builder = GitignoreBuilder::new(".");
    builder.case_insensitive(ignores_case).ok()?;
    for line in text.lines() {
        // To git, a malformed pattern matches nothing.
        _ = builder.add_line(None, line);
    }
    builder.build().ok().map(Rc::new)
}
