//! `cp`, `mv`, `install`, `ln` and `rsync`.

use super::Call;
use super::options::Options;
use super::remote::is_remote;
use super::table::Action;
use crate::shell::files::Made;
use crate::shell::machine::{Machine, Status, is_known};
use crate::shell::operations::Transfer;
use crate::shell::pattern::Wildcard;
use crate::shell::{Kind, path};

impl Machine<'_> {
    pub(super) fn copy_move_or_link(&mut self, call: &Call) {
        let (options, operands) = (&call.options, call.options.operands.as_slice());
        let is_link = call.row.action == Action::Link;
        if !is_known(&operands.concat()) {
            self.unknown_path();
        }
        if call.name.ends_with("install") && options.has(&["-d", "--directory"]) {
            return operands.iter().for_each(|folder| self.create(folder, Made::Folder));
        }
        let (destination, sources) = match (call.row.value("into", options), operands) {
            (Some(folder), _) => (folder, operands),
            (None, [_]) if is_link => (".", operands),
            (None, [sources @ .., last]) => (last.as_str(), sources),
            (None, []) => return,
        };
        let is_a_link = self.real(destination, false).and_then(|real| self.files.kind(&real)) == Some(Kind::Link);
        let is_exact =
            options.has(&["-T", "--no-target-directory"]) || is_link && is_a_link && options.has(&["-n", "-h"]);
        let how = Transfer {
            moves: call.row.action == Action::Move,
            deep: call.is("deep"),
            keeps: call.is("keeps") || options.value(&["--update"]).is_some_and(|when| when.starts_with("none")),
            updates: options.has(&["-u", "--update"]),
            replaces: call.is("replaces") || options.has(&["--remove-destination", "-b", "--backup"]),
        };
        for source in sources {
            let landing = match () {
                () if is_exact => destination.into(),
                () if options.has(&["--parents"]) => format!("{destination}/{source}"),
                // A folder that an opaque program has made.
                () if sources.len() > 1 || call.is("into") => format!("{destination}/{}", path::name(source)),
                () => self.landing(source, destination),
            };
            if !is_link {
                // Writing to a hard link would change the original too.
                self.analysis.opaque |= options.has(&["-l", "-s", "--link", "--symbolic-link"]);
                self.transfer(source, &landing, how);
                continue;
            }
            let is_taken = self.real(&landing, false).is_some_and(|real| self.files.entry(&real).is_some());
            if is_taken && !options.has(&["-f", "--force", "-b", "--backup"]) {
                continue;
            }
            // A hard link is written through just as a symbolic one is.
            let is_as_written = options.has(&["-s", "--symbolic"]) && !options.has(&["-r", "--relative"]);
            let target = self.real(source, true).filter(|_| !is_as_written);
            self.link(&landing, target.as_ref().unwrap_or(source));
        }
    }

    pub(super) fn rsync(&mut self, options: &Options) {
        let Some((destination, sources)) = options.operands.split_last() else { return };
        let has_filters = options.has(&[
            "--include", "-f", "-F", "--filter", "--exclude-from", "--files-from", "-R", "--relative", "--existing",
            "-C",
        ]);
        if !is_known(&options.operands.concat()) || has_filters || options.operands.iter().any(|word| is_remote(word)) {
            self.unknown_path();
            return;
        }
        let excluded =
            options.values(&["--exclude"]).into_iter().map(|glob| Wildcard::new(glob.trim_matches('/'))).collect();
        let sync = Sync { options, excluded, prunes: sources.len() == 1 };
        for source in sources {
            let landing = match self.is_folder(source) {
                true if source.ends_with('/') || path::name(source) == "." => destination.clone(),
                false if sources.len() == 1 && !destination.ends_with('/') => self.landing(source, destination),
                _ => format!("{destination}/{}", path::name(source)),
            };
            self.synchronise(source, &landing, "", &sync);
        }
    }

    fn synchronise(&mut self, source: &str, destination: &str, inner: &str, sync: &Sync) {
        let options = sync.options;
        if self.real(source, false).and_then(|real| self.files.kind(&real)) != Some(Kind::Folder) {
            let size = |word: &str| self.entry(word).map(|entry| entry.bytes);
            // A file that is already there in full is left as it is.
            let is_same = size(source) == size(destination)
                && Some(self.read(source)).is_some_and(|text| is_known(&text) && text == self.read(destination));
            let (keeps, updates) = (is_same || options.has(&["--ignore-existing"]), options.has(&["-u", "--update"]));
            self.transfer(source, destination, Transfer { keeps, updates, deep: true, replaces: true, moves: false });
            if options.has(&["--remove-source-files"]) {
                self.delete(source, false);
            }
            return;
        }
        if !options.has(&["-a", "-r", "--archive", "--recursive"]) {
            return;
        }
        let names = self.list(source);
        let is_excluded = |name: &str| {
            let inner = format!("{inner}{name}");
            sync.excluded.iter().any(|glob| glob.matches(name) || glob.matches(&inner))
        };
        self.create(destination, Made::Folder);
        if sync.prunes
            && options.has(&[
                "--del", "--delete", "--delete-before", "--delete-during", "--delete-after", "--delete-excluded",
            ])
        {
            for (name, kind) in self.list(destination) {
                let is_sent = names.binary_search_by(|(sent, _)| sent.cmp(&name)).is_ok();
                let (target, inner) = (format!("{destination}/{name}"), format!("{inner}{name}/"));
                match is_excluded(&name) {
                    true if options.has(&["--delete-excluded"]) => self.delete(&target, true),
                    false if !is_sent && kind == Kind::Folder && !sync.excluded.is_empty() => {
                        self.prune(&target, &inner, sync);
                    }
                    false if !is_sent => self.delete(&target, true),
                    _ => {}
                }
            }
        }
        for (name, _) in names.iter().filter(|(name, _)| !is_excluded(name)) {
            let (from, to) = (format!("{source}/{name}"), format!("{destination}/{name}"));
            self.nested(|machine| {
                machine.synchronise(&from, &to, &format!("{inner}{name}/"), sync);
                Status::Likely
            });
        }
    }

    /// Deletes what a folder holds, except for what is excluded.
    fn prune(&mut self, folder: &str, inner: &str, sync: &Sync) {
        for (file, _) in self.tree(folder).into_iter().filter(|(_, kind)| *kind != Kind::Folder) {
            let inner = format!("{inner}{}", path::below(folder, &file).unwrap_or_default());
            if !sync.excluded.iter().any(|glob| glob.matches(&inner) || inner.split('/').any(|name| glob.matches(name)))
            {
                self.delete(&file, false);
            }
        }
    }
}

struct Sync<'a> {
    options: &'a Options,
    excluded: Vec<Wildcard>,
    /// With several sources, what one lacks another may bring.
    prunes: bool,
}
