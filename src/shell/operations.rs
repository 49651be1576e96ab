//! The few things that any program does to files. Each takes words, records effects and updates the picture.

use super::files::Made;
use super::machine::{Machine, Status, UNKNOWN, is_known};
use super::pattern::{self, Wildcard};
use super::{Certainty, Change, Destructive, Kind, path};

/// How a copy or a move treats what it meets.
#[derive(Clone, Copy, Default)]
pub struct Transfer {
    pub moves: bool,
    /// Folders are copied too.
    pub deep: bool,
    /// What exists is left alone.
    pub keeps: bool,
    /// What exists is left alone unless it is older.
    pub updates: bool,
    /// A link in the way is replaced, not written through.
    pub replaces: bool,
}

impl Machine<'_> {
    /// The real path of something that is about to be changed.
    fn target(&mut self, word: &str, follow_last: bool) -> Option<String> {
        let is_device = word.starts_with("/dev/") && !word.starts_with("/dev/shm/");
        if word.is_empty() || is_device || !self.spend(1, 0) {
            return None;
        }
        let real = self.real(word, follow_last);
        if real.is_none() {
            self.unknown_path();
        }
        real
    }

    /// Records that something new stands at a path.
    fn occupy(&mut self, real: &str) {
        match self.files.origin(real) {
            Some(origin) => self.record(origin, Change::Write),
            None if self.files.entry(real).is_none() => self.record(real.into(), Change::Create),
            None => {}
        }
    }

    /// Opens a file for writing, through links.
    pub fn write(&mut self, word: &str) {
        let Some(real) = self.target(word, false) else { return };
        let mut chain = self.files.link_chain(real);
        let Some(file) = chain.pop().filter(|file| self.files.kind(file) != Some(Kind::Folder)) else { return };
        if file.starts_with("/dev/") && !file.starts_with("/dev/shm/") {
            return;
        }
        // What is read through each link changes as well.
        for link in chain {
            self.occupy(&link);
        }
        self.write_at(&file);
    }

    /// Puts a new file in the place of a file or a link, as editors of streams do.
    pub fn replace(&mut self, word: &str) {
        if let Some(real) = self.target(word, false).filter(|real| self.files.kind(real) != Some(Kind::Folder)) {
            self.write_at(&real);
        }
    }

    fn write_at(&mut self, real: &str) {
        self.occupy(real);
        if self.files.kind(real) != Some(Kind::File) {
            self.put(real, Made::File);
        }
        self.files.set_text(real, UNKNOWN.into());
    }

    /// Notes what a file now holds, in case it is run or read later.
    pub fn remember_text(&mut self, word: &str, text: String) {
        if let Some(real) = self.real(word, true).filter(|_| self.certainty == Certainty::Sure) {
            self.files.set_text(&real, text);
        }
    }

    /// The folders above a new entry are taken to exist, since many programs make them.
    fn put(&mut self, real: &str, made: Made) {
        self.ensure_parents(real);
        self.files.put(real, made);
    }

    fn ensure_parents(&mut self, real: &str) {
        let missing: Vec<_> = path::ancestors(real).skip(1).take_while(|up| self.files.entry(up).is_none()).collect();
        for folder in missing.into_iter().rev() {
            self.files.put(folder, Made::Folder);
        }
    }

    /// Makes a file or folder unless something is there.
    pub fn create(&mut self, word: &str, made: Made) {
        if let Some(real) = self.target(word, true).filter(|real| self.files.entry(real).is_none()) {
            self.occupy(&real);
            self.put(&real, made);
        }
    }

    pub fn link(&mut self, word: &str, target: &str) {
        if let Some(real) = self.target(word, false).filter(|real| self.files.kind(real) != Some(Kind::Folder)) {
            self.occupy(&real);
            self.put(&real, if is_known(target) { Made::Link(target.into()) } else { Made::File });
        }
    }

    /// A folder that holds something goes only if `deep`.
    pub fn delete(&mut self, word: &str, deep: bool) {
        // A script that clears up its own files is no news.
        if !self.in_script || self.real(word, false).is_some_and(|real| self.files.origin(&real).is_some()) {
            self.mark(Destructive::Delete);
        }
        let Some(real) = self.target(word, false) else { return };
        match self.files.kind(&real) {
            None => return,
            Some(Kind::Folder) if !deep && !self.files.list(&real).is_empty() => return,
            Some(_) => {}
        }
        for (origin, _) in self.files.origins_within(&real) {
            self.record(origin, Change::Delete);
        }
        self.vacate(&real);
    }

    fn vacate(&mut self, real: &str) {
        if self.certainty == Certainty::Sure {
            self.files.put(real, Made::Gone);
        }
    }

    pub fn change_mode(&mut self, word: &str, change: Change) {
        if let Some(origin) = self.target(word, true).and_then(|real| self.files.origin(&real)) {
            self.record(origin, change);
        }
    }

    /// Where `source` lands when it is sent to `destination`, which may be a folder.
    pub fn landing(&self, source: &str, destination: &str) -> String {
        if self.is_folder(destination) {
            format!("{destination}/{}", path::name(&self.place.slashed(source)))
        } else {
            destination.into()
        }
    }

    /// Copies or moves `source` to exactly `destination`.
    pub fn transfer(&mut self, source: &str, destination: &str, how: Transfer) {
        let from = if how.moves { self.target(source, false) } else { self.real(source, !how.deep) };
        let Some(to) = self.target(destination, false) else {
            if let Some(from) = from.filter(|_| how.moves && !is_known(destination)) {
                for (origin, _) in self.files.origins_within(&from) {
                    self.record(origin, Change::Move { to: None });
                }
            }
            return;
        };
        let existing = self.files.entry(&to);
        if existing.is_some() && how.keeps || from.as_ref() == Some(&to) {
            return;
        }
        let Some((entry, from)) = from.and_then(|from| Some((self.files.entry(&from)?, from))) else {
            // The source is unknown, a device, or the work of an opaque program.
            if self.has_unseen_files || !is_known(source) || source.starts_with("/dev/") {
                if how.moves || how.replaces { self.replace(destination) } else { self.write(destination) }
            }
            return;
        };
        match (entry.kind, existing) {
            (Kind::Folder, _) if !(how.deep || how.moves) || path::below(&from, &to).is_some() => return,
            (Kind::Folder, Some(_)) if !how.moves => {
                for (name, _) in self.list(&from) {
                    self.nested(|machine| {
                        machine.transfer(&path::join(&from, &name), &format!("{destination}/{name}"), how);
                        Status::Success
                    });
                }
                return;
            }
            (Kind::Folder, Some(old)) if old.kind != Kind::Folder || !self.files.list(&to).is_empty() => return,
            (Kind::File | Kind::Link, Some(old)) if old.kind == Kind::Folder => return,
            (_, Some(old)) if how.updates && old.age_seconds <= entry.age_seconds => {
                return self.analysis.opaque = true;
            }
            (Kind::File, Some(_)) if !how.moves => {
                return if how.replaces { self.replace(destination) } else { self.write(destination) };
            }
            _ => {}
        }
        if how.moves {
            for (origin, rest) in self.files.origins_within(&from) {
                self.record(origin, Change::Move { to: Some(format!("{to}{rest}")) });
            }
        }
        self.occupy(&to);
        self.ensure_parents(&to);
        self.files.replicate(&from, &to, !how.moves);
        if how.moves {
            self.vacate(&from);
        }
    }

    /// Everything under a folder, as paths that start with `word`. Links are not followed.
    pub fn tree(&mut self, word: &str) -> Vec<(String, Kind)> {
        let (mut found, mut pending) = (Vec::new(), std::collections::VecDeque::from([word.to_string()]));
        while let Some(folder) = pending.pop_front() {
            for (name, kind) in self.list(&folder) {
                let child = path::join(&folder, &name);
                pending.extend((kind == Kind::Folder).then(|| child.clone()));
                found.push((child, kind));
            }
        }
        found
    }

    /// The file itself, or the files under the folder.
    pub fn files_at(&mut self, word: &str) -> Vec<String> {
        if !self.is_folder(word) {
            return vec![word.into()];
        }
        self.tree(word).into_iter().filter(|(_, kind)| *kind == Kind::File).map(|(path, _)| path).collect()
    }

    /// The paths that match a pattern, spelt as the pattern spells them.
    pub fn glob(&mut self, pattern: &str, with_hidden: bool, ignore_case: bool) -> Vec<String> {
        let is_deep = self.scope.options.iter().any(|option| option == "globstar");
        let mut prefixes = vec![String::new()];
        let mut parts = pattern.split('/').peekable();
        while let Some(part) = parts.next() {
            let slash = if parts.peek().is_some() { "/" } else { "" };
            if !pattern::has_wildcard(part) {
                prefixes.iter_mut().for_each(|prefix| *prefix += &(pattern::unquote(part) + slash));
                continue;
            }
            let wildcard = Wildcard::new(part);
            let shows = |name: &str| with_hidden || part.starts_with('.') || !name.starts_with('.');
            let mut next = Vec::new();
            while let Some(prefix) = prefixes.pop() {
                if part == "*" && slash.is_empty() {
                    self.analysis.globbed_folders.extend(self.real(&format!("{prefix}."), true));
                }
                for (name, kind) in self.list(if prefix.is_empty() { "." } else { &prefix }) {
                    if is_deep && part == "**" && shows(&name) {
                        prefixes.extend((kind == Kind::Folder).then(|| format!("{prefix}{name}/")));
                        next.extend(slash.is_empty().then(|| format!("{prefix}{name}")));
                    } else if shows(&name) && wildcard.matches_case(&name, ignore_case) {
                        next.extend((slash.is_empty() || kind != Kind::File).then(|| format!("{prefix}{name}{slash}")));
                    }
                }
                next.extend((is_deep && part == "**" && !slash.is_empty()).then_some(prefix));
            }
            prefixes = next;
        }
        if !pattern::has_wildcard(pattern.rsplit('/').next().unwrap_or(pattern)) {
            prefixes.retain(|path| self.real(path, false).is_some_and(|real| self.files.entry(&real).is_some()));
        }
        prefixes.sort();
        prefixes
    }
}
