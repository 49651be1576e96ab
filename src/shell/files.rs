//! The disk as a command sees it midway: the real one, under the changes that the command has made so far.

use std::cell::RefCell;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{Disk, Entry, Kind, path};

/// As on Linux.
const MAX_LINKS: usize = 40;

#[derive(Clone, Debug)]
pub enum Made {
    Gone,
    File,
    Folder,
    Link(String),
    /// What is at this path on the real disk.
    Moved(String),
    Copied(String),
}

pub struct Files<'a> {
    pub disk: &'a dyn Disk,
    made: BTreeMap<String, Made>,
    texts: FxHashMap<String, String>,
    seen: RefCell<FxHashMap<String, Option<Entry>>>,
}

/// An absolute path with its links resolved, as far as it exists.
pub fn real_path(disk: &dyn Disk, path: &str, follow_last: bool) -> String {
    Files::new(disk).resolve(path, follow_last)
}

impl<'a> Files<'a> {
    pub fn new(disk: &'a dyn Disk) -> Self {
        Self { disk, made: BTreeMap::new(), texts: FxHashMap::default(), seen: RefCell::default() }
    }

    /// Follows links as the kernel does, so `link/..` is the folder above the link's target.
    pub fn resolve(&self, absolute: &str, follow_last: bool) -> String {
        let mut pending: Vec<String> = absolute.rsplit('/').map(String::from).collect();
        let (mut real, mut links) = (String::from("/"), 0);
        while let Some(name) = pending.pop() {
            match name.as_str() {
                "" | "." => {}
                ".." => real = path::parent(&real).into(),
                _ => {
                    let next = path::join(&real, &if name.is_ascii() { name } else { self.disk.composed(&name) });
                    let follows = links < MAX_LINKS && (follow_last || !pending.is_empty());
                    match follows.then(|| self.entry(&next)?.target).flatten() {
                        Some(target) => {
                            links += 1;
                            pending.extend(target.rsplit('/').map(String::from));
                            if target.starts_with('/') {
                                real = "/".into();
                            }
                        }
                        None => real = next,
                    }
                }
            }
        }
        real
    }

    /// The path, and each that it leads to while it is a link.
    pub fn link_chain(&self, real: String) -> Vec<String> {
        let next =
            |link: &String| Some(self.resolve(&path::join(path::parent(link), &self.entry(link)?.target?), false));
        std::iter::successors(Some(real), next).take(MAX_LINKS).collect()
    }

    fn state(&self, real: &str) -> Made {
        let nearest = path::ancestors(real).find_map(|above| Some((&real[above.len()..], self.made.get(above)?)));
        match nearest {
            None => Made::Moved(real.into()),
            Some(("", made)) => made.clone(),
            Some((rest, Made::Moved(from))) => Made::Moved(format!("{from}{rest}")),
            Some((rest, Made::Copied(from))) => Made::Copied(format!("{from}{rest}")),
            Some(_) => Made::Gone,
        }
    }

    pub fn entry(&self, real: &str) -> Option<Entry> {
        let new = |kind, target| Some(Entry { kind, bytes: 1.0, age_seconds: 0.0, executable: false, target });
        match self.state(real) {
            Made::Gone => None,
            Made::File => new(Kind::File, None),
            Made::Folder => new(Kind::Folder, None),
            Made::Link(target) => new(Kind::Link, Some(target)),
            Made::Moved(from) | Made::Copied(from) => {
                self.seen.borrow_mut().entry(from).or_insert_with_key(|from| self.disk.entry(from)).clone()
            }
        }
    }

    pub fn kind(&self, real: &str) -> Option<Kind> {
        self.entry(real).map(|entry| entry.kind)
    }

    /// Where the entry was before the command, unless the command made it.
    pub fn origin(&self, real: &str) -> Option<String> {
        match self.state(real) {
            Made::Moved(from) if self.entry(real).is_some() => Some(from),
            _ => None,
        }
    }

    /// The old entries that stand at or under a path, each as its origin and the rest of its present path.
    pub fn origins_within(&self, real: &str) -> Vec<(String, String)> {
        let moved_in = self.made_within(real).filter_map(|(at, made)| match made {
            Made::Moved(from) => Some((from.clone(), at[real.len()..].to_string())),
            _ => None,
        });
        self.origin(real).map(|from| (from, String::new())).into_iter().chain(moved_in).collect()
    }

    fn made_within(&self, folder: &str) -> impl Iterator<Item = (&String, &Made)> {
        // `0` is the letter after `/`.
        let folder = folder.trim_end_matches('/');
        self.made.range(format!("{folder}/")..format!("{folder}0"))
    }

    /// In order of name.
    pub fn list(&self, folder: &str) -> Vec<(String, Kind)> {
        let mut names = BTreeMap::new();
        if let Made::Moved(from) | Made::Copied(from) = self.state(folder) {
            names.extend(self.disk.list(&from));
        }
        for (child, _) in self.made_within(folder).filter(|(child, _)| path::parent(child) == folder) {
            match self.kind(child) {
                Some(kind) => names.insert(path::name(child).into(), kind),
                None => names.remove(path::name(child)),
            };
        }
        names.into_iter().collect()
    }

    pub fn read(&self, real: &str) -> Option<String> {
        match self.state(real) {
            Made::Gone => None,
            _ if self.is_rewritten(real) => self.texts.get(real).cloned(),
            Made::Moved(from) | Made::Copied(from) => self.disk.read(&from),
            _ => None,
        }
    }

    pub fn is_rewritten(&self, real: &str) -> bool {
        self.texts.contains_key(real)
    }

    pub fn set_text(&mut self, real: &str, text: String) {
        self.texts.insert(real.into(), text);
    }

    pub fn put(&mut self, real: &str, made: Made) {
        let within: Vec<String> = self.made_within(real).map(|(path, _)| path.clone()).collect();
        for path in within {
            self.made.remove(&path);
        }
        self.texts.remove(real);
        self.made.insert(real.into(), made);
    }

    /// Makes `to` what `from` is, as the same entries or as copies of them.
    pub fn replicate(&mut self, from: &str, to: &str, as_copy: bool) {
        let within = self.made_within(from).map(|(path, made)| (path[from.len()..].to_string(), made.clone()));
        let all: Vec<_> = [(String::new(), self.state(from))].into_iter().chain(within).collect();
        for (rest, made) in all {
            let target = format!("{to}{rest}");
            let text = self.texts.get(&format!("{from}{rest}")).cloned();
            match made {
                Made::Moved(origin) if as_copy => self.put(&target, Made::Copied(origin)),
                made => self.put(&target, made),
            }
            self.texts.extend(text.map(|text| (target, text)));
        }
    }
}
