//! Git: which subcommands change its state, and which delete or move files in the working tree.

use super::options::{Options, is_among};
use crate::shell::machine::{Machine, Status, UNKNOWN, is_known};
use crate::shell::operations::Transfer;
use crate::shell::{Certainty, Destructive, path};

const READING: &[&str] = &[
    "annotate", "archive", "blame", "cat-file", "check-attr", "check-ignore", "check-ref-format", "cherry",
    "count-objects", "describe", "diff", "diff-files", "diff-index", "diff-tree", "for-each-ref", "fsck", "grep",
    "help", "log", "ls-files", "ls-remote", "ls-tree", "merge-base", "name-rev", "range-diff", "rev-list", "rev-parse",
    "shortlog", "show", "show-branch", "show-ref", "status", "var", "verify-commit", "verify-tag", "version",
    "whatchanged",
];
/// Subcommands that only read when their first operand, which may be absent, is one of these.
const READING_FORMS: [(&str, &[&str]); 9] = [
    ("branch", &[""]),
    ("tag", &[""]),
    ("remote", &["", "show", "get-url"]),
    ("stash", &["list", "show"]),
    ("worktree", &["list"]),
    ("submodule", &["", "status", "summary"]),
    ("notes", &["", "list", "show"]),
    ("reflog", &["", "show", "HEAD"]),
    ("config", &["", "get", "list"]),
];
const LISTING: &[&str] =
    &["-l", "--list", "--get", "--get-all", "--get-regexp", "--contains", "--merged", "--no-merged", "--points-at"];
/// Whatever else there is may be an alias or an extension.
const CHANGING: &[&str] = &[
    "add", "am", "apply", "branch", "checkout", "checkout-index", "cherry-pick", "clean", "clone", "commit",
    "commit-tree", "config", "fetch", "gc", "hash-object", "init", "merge", "mv", "notes", "pack-refs", "prune",
    "pull", "push", "read-tree", "rebase", "reflog", "remote", "repack", "reset", "restore", "revert", "rm",
    "sparse-checkout", "stash", "switch", "symbolic-ref", "tag", "update-index", "update-ref", "worktree",
    "write-tree",
];
/// Those of them that can leave the refs, the configuration and what is staged as they were.
const MAY_KEEP_STATE: &[&str] =
    &["checkout-index", "clean", "commit-tree", "hash-object", "push", "update-index", "write-tree"];
const VALUES: &[&str] =
    &["-m", "-e", "-F", "--message", "--exclude", "--output", "--file", "--directory", "--format", "--sort"];
/// The long options with which the reading subcommands are known only to read.
const READING_OPTIONS: &[&str] = &[
    "--abbrev", "--abbrev-commit", "--abbrev-ref", "--absolute-git-dir", "--after", "--all", "--always", "--author",
    "--before", "--branch", "--branches", "--cached", "--check", "--color", "--contains", "--count", "--date",
    "--decorate", "--diff-filter", "--directory", "--dirty", "--dry-run", "--exclude", "--exclude-standard",
    "--exit-code", "--first-parent", "--follow", "--format", "--get", "--get-all", "--get-regexp", "--git-common-dir",
    "--git-dir", "--git-path", "--global", "--graph", "--grep", "--heads", "--help", "--ignored", "--is-ancestor",
    "--is-inside-work-tree", "--left-right", "--line-number", "--list", "--local", "--max-count", "--merged",
    "--merges", "--modified", "--name-only", "--name-status", "--no-color", "--no-ext-diff", "--no-merged",
    "--no-merges", "--no-patch", "--numstat", "--oneline", "--others", "--output", "--patch", "--points-at",
    "--porcelain", "--pretty", "--quiet", "--relative", "--remotes", "--reverse", "--short", "--shortstat",
    "--show-cdup", "--show-current", "--show-toplevel", "--since", "--sort", "--staged", "--stat", "--summary",
    "--tags", "--unified", "--until", "--untracked-files", "--verbose", "--verify", "--word-diff",
];

fn words(list: &[&str]) -> Vec<String> {
    list.iter().map(ToString::to_string).collect()
}

/// A `+` or `--force` overrides a lease that is given with it.
fn is_forced_push(options: &Options) -> bool {
    options.has(&["-f", "--force", "--mirror"]) || options.operands.iter().any(|refspec| refspec.starts_with('+'))
}

/// It updates what is known of a remote, and none of the user's branches.
fn only_fetches(name: &str, options: &Options) -> bool {
    let is_into_branch =
        |refspec: &String| refspec.split_once(':').is_some_and(|(_, to)| !to.starts_with("refs/remotes/"));
    name == "fetch" && !options.operands.iter().skip(1).any(is_into_branch)
        || name == "remote" && options.operands.first().is_some_and(|verb| verb == "update")
}

fn destructive(name: &str, arguments: &[String], options: &Options) -> Option<Destructive> {
    let operands = options.operands.as_slice();
    let first = operands.first().map_or("", String::as_str);
    let is_forced = options.has(&["-f", "--force", "--discard-changes"]);
    let names_paths = arguments.iter().any(|word| word == "--") || operands.len() > 1 && !options.has(&["-b", "-B"]);
    match name {
        "push" if is_forced_push(options) || options.has(&["--force-with-lease"]) => Some(Destructive::ForcePush),
        "push" if operands.iter().any(|refspec| refspec.starts_with(':')) => Some(Destructive::Delete),
        "push" | "branch" | "tag" | "update-ref" if options.has(&["-d", "-D", "--delete"]) => Some(Destructive::Delete),
        "stash" | "worktree" if is_among(&["drop", "clear", "remove"], first) => Some(Destructive::Delete),
        "clean" | "rm" => Some(Destructive::Delete),
        "reset" | "restore" => Some(Destructive::Reset),
        "checkout" | "switch" if is_forced || name == "checkout" && names_paths => Some(Destructive::Reset),
        _ => None,
    }
}

impl Machine<'_> {
    pub(super) fn git(&mut self, global: &Options) -> Status {
        let Some((subcommand, arguments)) = global.operands.split_first() else { return Status::Likely };
        // Configuration can name programs to run.
        let is_plain = |setting: &&str| {
            ["color.", "core.quotepath", "user.", "advice."].iter().any(|key| setting.starts_with(key))
        };
        self.analysis.opaque |= !global.values(&["-c"]).iter().all(is_plain);
        let folder = global
            .values(&["-C", "--work-tree"])
            .iter()
            .fold(".".to_string(), |folder, next| path::join(&folder, next));
        self.in_folder(&folder, |machine| machine.git_subcommand(subcommand, arguments))
    }

    fn git_subcommand(&mut self, name: &str, arguments: &[String]) -> Status {
        let own_values = match name {
            "archive" => "-o",
            "config" => "-f",
            "apply" => "-p",
            "push" => "-o",
            _ => "",
        };
        let options = Options::parse(arguments, |flag| is_among(VALUES, flag) || flag == own_values);
        let first = options.operands.first().map_or("", String::as_str);
        let is_dry = match name {
            "clean" | "rm" | "mv" | "add" => options.has(&["-n", "--dry-run"]),
            "apply" => options.has(&["--check", "--stat", "--numstat", "--summary"]) && !options.has(&["--apply"]),
            "hash-object" => !options.has(&["-w"]),
            "config" | "symbolic-ref" if options.operands.len() == 1 => {
                !options.has(&["--unset", "--unset-all", "--remove-section", "-d"])
            }
            _ => READING_FORMS
                .iter()
                .any(|(known, forms)| *known == name && (is_among(forms, first) || options.has(LISTING))),
        };
        if is_dry && !options.has(&["-u", "--set-upstream-to", "--unset-upstream", "-m", "--edit"])
            || is_among(READING, name)
        {
            options
                .values(if name == "archive" { &["-o", "--output"] } else { &["--output"] })
                .iter()
                .for_each(|file| self.write(file));
            // Of the letters, only grep's `-O` runs a program, and only config's `-e` writes.
            let is_reading = |flag: &str| {
                is_among(READING_OPTIONS, flag)
                    || !flag.starts_with("--") && !matches!((name, flag), ("grep", "-O") | ("config", "-e"))
            };
            self.analysis.opaque |= !options.flags().all(is_reading);
            let listed = self.git_listing(name, arguments, &options);
            self.print(listed.as_deref().unwrap_or(UNKNOWN));
            return if options.has(&["-q", "--quiet", "--exit-code"]) { Status::Unknown } else { Status::Likely };
        }
        // `git checkout a.txt` names a file, and `git checkout main` a branch.
        let names_file = name == "checkout" && !options.has(&["-b", "-B"]) && self.entry(first).is_some();
        if let Some(destructive) = destructive(name, arguments, &options).or(names_file.then_some(Destructive::Reset)) {
            self.mark(destructive);
        }
        match name {
            "push" if !options.has(&["-n", "--dry-run"]) => {
                self.analysis.pushes_without_lease |= is_forced_push(&options) && self.certainty > Certainty::Doubtful;
                self.change_remote("git push".into());
            }
            "clean" => self.git_clean(&options),
            "rm" if !options.has(&["--cached"]) => {
                for file in self.git_paths(&["ls-files", "-z", "--"], &options.operands) {
                    self.delete(&file, true);
                }
            }
            "mv" => {
                let Some((destination, sources)) = options.operands.split_last() else { return Status::Failure };
                let how = Transfer { moves: true, keeps: !options.has(&["-f", "--force"]), ..Transfer::default() };
                sources.iter().for_each(|source| self.transfer(source, &self.landing(source, destination), how));
            }
            "stash" if is_among(&["", "push", "save"], first) || arguments.contains(&"--".into()) => {
                self.git_stash(&options)
            }
            "apply" if !options.has(&["--cached", "--directory", "--exclude", "--include"]) => {
                let diff = if first.is_empty() || first == "-" { self.take_input() } else { self.read(first) };
                self.apply_diff(&diff, options.value(&["-p"]).map_or(Some(1), |count| count.parse().ok()));
            }
            "config" => options
                .values(&["-f", "--file"])
                .iter()
                .filter(|file| !file.ends_with(".git/config"))
                .for_each(|file| self.write(file)),
            _ if !is_known(name) => _ = self.unknown_text(),
            _ if !is_among(CHANGING, name) => _ = self.opaque(),
            _ => {}
        }
        let keeps_state = is_among(MAY_KEEP_STATE, name) || only_fetches(name, &options) || options.has(&["--dry-run"]);
        if is_among(CHANGING, name) && !keeps_state {
            let folder = match (name, options.operands.as_slice()) {
                ("clone", [source]) => path::name(source).trim_end_matches(".git"),
                ("init" | "clone", [.., last]) => last,
                _ => ".",
            };
            self.change_state("git", name, folder);
        }
        self.analysis.git_changes.push(name.into());
        self.has_unseen_files = true;
        self.print(UNKNOWN);
        Status::Likely
    }

    /// Asks git itself for the listings that hand paths to other programs, if their options are known to be inert.
    fn git_listing(&mut self, name: &str, arguments: &[String], options: &Options) -> Option<String> {
        let inert: &[&str] = match name {
            "rev-parse" => {
                &["--git-dir", "--show-toplevel", "--git-common-dir", "--absolute-git-dir", "--git-path", "--show-cdup"]
            }
            "ls-files" => &[
                "-z", "-o", "-i", "-c", "-m", "--others", "--ignored", "--cached", "--modified", "--exclude-standard",
                "--directory",
            ],
            "diff" if options.has(&["--name-only"]) => {
                &["--name-only", "-z", "--cached", "--staged", "--diff-filter", "--relative"]
            }
            "grep" if options.has(&["-l", "--name-only"]) => {
                &["-l", "--name-only", "-z", "-i", "-w", "-E", "-F", "-e", "-I"]
            }
            _ => return None,
        };
        let is_current = self.analysis.git_changes.is_empty() && options.has_only(inert) && self.may_read_disk();
        is_current.then(|| self.ask("git", &[&[name.to_string()], arguments].concat()))?
    }

    /// The paths that a listing with `-z` prints. If git cannot say, the operands stand for themselves.
    fn git_paths(&mut self, listing: &[&str], operands: &[String]) -> Vec<String> {
        match self.ask("git", &[words(listing), operands.to_vec()].concat()) {
            Some(text) => text.split_terminator('\0').map(String::from).collect(),
            None => {
                self.unknown_text();
                operands.to_vec()
            }
        }
    }

    fn git_clean(&mut self, options: &Options) {
        let mut question = words(&["clean", "-n"]);
        for flag in ["-d", "-x", "-X"].into_iter().filter(|flag| options.has(&[flag])) {
            question.push(flag.into());
        }
        // Twice, it also takes nested repositories.
        question.extend((options.count(&["-f", "--force"]) > 1).then(|| "-ff".into()));
        question.extend(options.values(&["-e", "--exclude"]).iter().map(|glob| format!("--exclude={glob}")));
        question.extend(words(&["--"]).into_iter().chain(options.operands.iter().cloned()));
        // What is untracked now may not be by then.
        let is_stale = !options.has(&["-x", "-X"]) && self.analysis.git_changes.iter().any(|earlier| earlier == "add");
        let Some(answer) = (!is_stale).then(|| self.ask("git", &question)).flatten() else {
            self.unknown_text();
            return;
        };
        for file in answer.lines().filter_map(|line| line.strip_prefix("Would remove ")) {
            self.analysis.opaque |= file.starts_with('"');
            self.delete(file.trim_end_matches('/'), true);
        }
    }

    /// Stashing untracked files takes them out of the working tree.
    fn git_stash(&mut self, options: &Options) {
        let listing: &[&str] = match () {
            () if options.has(&["-a", "--all"]) => &["ls-files", "-z", "--others", "--directory", "--"],
            () if options.has(&["-u", "--include-untracked"]) => {
                &["ls-files", "-z", "--others", "--exclude-standard", "--"]
            }
            () => return,
        };
        let paths = match options.operands.as_slice() {
            [] => words(&[":/"]),
            [verb, ..] if verb == "save" || options.operands == ["push"] => words(&[":/"]),
            [verb, paths @ ..] if verb == "push" => paths.to_vec(),
            paths => paths.to_vec(),
        };
        for file in self.git_paths(listing, &paths) {
            self.delete(file.trim_end_matches('/'), true);
        }
    }
}
