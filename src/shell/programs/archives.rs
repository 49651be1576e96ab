//! Compressors, archives and patches: programs whose targets are named inside a file.

use super::Call;
use super::options::Options;
use crate::shell::files::Made;
use crate::shell::machine::{Machine, Status, UNKNOWN, is_known};
use crate::shell::path;
use crate::shell::pattern::Wildcard;

/// An archive in a pipe is unknown text: this mark, and then the names of its members.
const PIPED: &str = "\u{FFFF}tar\n";

/// Which members of an archive are taken, and how.
#[derive(Default)]
struct Extraction<'a> {
    only: Vec<&'a str>,
    except: Vec<&'a str>,
    strip: usize,
    flattens: bool,
    keeps: bool,
}

impl Machine<'_> {
    pub(super) fn compress(&mut self, call: &Call) {
        let options = &call.options;
        if options.has(&["-c", "-t", "-l", "--stdout", "--to-stdout", "--test", "--list"]) {
            return;
        }
        let suffix =
            call.row.field("suffix").filter(|suffix| !suffix.is_empty() && !options.has(&["-d", "--decompress"]));
        for word in options.operands.iter().filter(|word| *word != "-") {
            for file in if options.has(&["-r", "--recursive"]) { self.files_at(word) } else { vec![word.clone()] } {
                let result = match suffix {
                    Some(suffix) => format!("{file}{suffix}"),
                    None => file.rsplit_once('.').map_or(&*file, |(stem, _)| stem).into(),
                };
                if self.is_folder(&file) || self.entry(&result).is_some() && !options.has(&["-f", "--force"]) {
                    continue;
                }
                if !call.is("output") {
                    self.replace(&result);
                }
                if call.is("removes") || !(call.is("keeps") || options.has(&["-k", "--keep"])) {
                    self.delete(&file, false);
                }
            }
        }
    }

    pub(super) fn tar(&mut self, call: &Call) {
        // In `tar xfC a b`, the letters come first and their values after.
        let mut arguments = Vec::new();
        let mut words = call.arguments.iter().cloned().peekable();
        for letter in words.next_if(|word| !word.starts_with('-')).unwrap_or_default().chars() {
            let flag = format!("-{letter}");
            let value = call.row.lists("values", &flag).then(|| words.next()).flatten();
            arguments.extend([flag].into_iter().chain(value));
        }
        arguments.extend(words);
        let options = call.row.options(&arguments);
        self.analysis.opaque |= !call.row.knows(&options);
        let archive = options.value(&["-f", "--file"]).filter(|file| *file != "-");
        let folder = options.value(&["-C", "--directory"]).unwrap_or(".");
        if options.has(&[
            "-I", "-T", "--files-from", "--to-command", "--transform", "--xform", "-X", "--one-top-level",
            "--checkpoint-action",
        ]) {
            self.opaque();
        } else if options.has(&["-x", "--extract", "--get"]) && !options.has(&["-O", "--to-stdout"]) {
            let how = Extraction {
                only: options.operands.iter().map(String::as_str).collect(),
                except: options.values(&["--exclude"]),
                strip: options.value(&["--strip-components"]).and_then(|count| count.parse().ok()).unwrap_or(0),
                keeps: options.has(&["-k", "--keep-old-files", "--skip-old-files", "--keep-newer-files"]),
                flattens: false,
            };
            self.extract(archive.unwrap_or(UNKNOWN), folder, &how);
        } else if options.has(&["-c", "-r", "-u", "-A", "--create", "--append", "--update", "--delete"]) {
            self.write(archive.unwrap_or_default());
            if archive.is_none() && !options.has(&["--exclude"]) && self.may_read_disk() {
                self.in_folder(folder, |machine| {
                    let members: Vec<_> = options.operands.iter().flat_map(|word| machine.files_at(word)).collect();
                    machine.print(&format!("{PIPED}{}\n", members.join("\n")));
                    Status::Likely
                });
            }
            for file in options.operands.iter().filter(|_| options.has(&["--remove-files"])) {
                self.delete(&path::join(folder, file), true);
            }
        }
    }

    pub(super) fn zip(&mut self, options: &Options) {
        let Some((archive, files)) = options.operands.split_first() else { return };
        if archive != "-" {
            self.write(&if path::name(archive).contains('.') { archive.clone() } else { format!("{archive}.zip") });
        }
        if options.has(&["-m", "--move"]) && options.has(&["-x", "-i", "-@"]) {
            self.opaque();
        } else if options.has(&["-m", "--move"]) {
            files.iter().for_each(|file| self.delete(file, options.has(&["-r"])));
        }
    }

    pub(super) fn unzip(&mut self, options: &Options) {
        let Some((archive, members)) = options.operands.split_first() else { return };
        let members: Vec<&str> = members.iter().map(String::as_str).collect();
        let (only, except) = if options.has(&["-x"]) { (Vec::new(), members) } else { (members, Vec::new()) };
        // Without `-o` it asks, and takes the end of its input for a no.
        let keeps = options.has(&["-n"]) || !options.has(&["-o"]) && self.input.is_empty();
        let how = Extraction { only, except, keeps, flattens: options.has(&["-j"]), strip: 0 };
        self.extract(archive, options.value(&["-d"]).unwrap_or("."), &how);
    }

    /// Takes an archive and, after it, a folder.
    pub fn extract_whole(&mut self, operands: &[String]) {
        let Some(archive) = operands.first() else { return };
        self.extract(archive, operands.get(1).map_or(".", String::as_str), &Extraction::default());
    }

    fn members(&mut self, archive: &str) -> Option<String> {
        if !is_known(archive) {
            return self.take_input().strip_prefix(PIPED).map(String::from);
        }
        let archive = self.files.origin(&self.real(archive, true).filter(|real| !self.files.is_rewritten(real))?)?;
        let is_zip = [".zip", ".jar", ".whl"].iter().any(|suffix| archive.ends_with(suffix));
        let (program, flag) = if is_zip { ("unzip", "-Z1") } else { ("tar", "-tf") };
        self.ask(program, &[flag.into(), archive])
    }

    fn extract(&mut self, archive: &str, folder: &str, how: &Extraction) {
        // A listing does not tell links from files, and an archive may be made by this very command.
        self.unknown_path();
        let members = self.members(archive).unwrap_or_default();
        let compile = |globs: &[&str]| -> Vec<_> {
            globs.iter().map(|glob| Wildcard::new(glob.trim_start_matches("./").trim_end_matches('/'))).collect()
        };
        let (only, except) = (compile(&how.only), compile(&how.except));
        for member in members.lines() {
            let inner = member.trim_start_matches("./");
            let is_named = |glob: &Wildcard| path::ancestors(inner).any(|above| glob.matches(above));
            let is_excepted = |glob: &Wildcard| is_named(glob) || inner.split('/').any(|name| glob.matches(name));
            let kept = if how.flattens {
                Some(path::name(member))
            } else {
                member.splitn(how.strip.saturating_add(1), '/').nth(how.strip)
            };
            let Some(kept) =
                kept.filter(|_| (only.is_empty() || only.iter().any(is_named)) && !except.iter().any(is_excepted))
            else {
                continue;
            };
            let target = format!("{folder}/{kept}");
            match () {
                () if member.ends_with('/') => {}
                () if how.keeps => self.create(&target, Made::File),
                () => self.replace(&target),
            }
        }
    }

    pub(super) fn patch(&mut self, options: &Options) {
        let source = options.value(&["-i", "--input"]).or(options.operands.get(1).map(String::as_str));
        self.in_folder(options.value(&["-d", "--directory"]).unwrap_or("."), |machine| {
            if let Some(file) = options.value(&["-o", "--output"]).or(options.operands.first().map(String::as_str)) {
                machine.replace(if file == "-" { "" } else { file });
                return Status::Likely;
            }
            let text = source.map_or(machine.input.clone(), |file| machine.read(file));
            machine.apply_diff(&text, options.value(&["-p", "--strip"]).and_then(|count| count.parse().ok()));
            Status::Likely
        });
    }

    /// Takes unified diffs and the `*** Update File:` form. Without `strip`, only the last name of a path counts.
    pub fn apply_diff(&mut self, diff: &str, strip: Option<usize>) {
        // Only the headers are read, and a patch program may choose other files by them.
        self.unknown_path();
        let file = |header: &str| {
            let name = header.split('\t').next().unwrap_or(header).trim().trim_matches('"');
            let stripped =
                strip.map_or(Some(path::name(name)), |count| name.splitn(count.saturating_add(1), '/').nth(count));
            stripped.filter(|_| name != "/dev/null").map(String::from)
        };
        let mut previous = "";
        for line in diff.lines() {
            let after = |starts: [&str; 2]| starts.iter().find_map(|start| line.strip_prefix(start));
            if let (Some(old), Some(new)) = (previous.strip_prefix("--- "), line.strip_prefix("+++ ")) {
                match (file(old), file(new)) {
                    (Some(old), None) => self.delete(&old, false),
                    (Some(old), Some(new)) if self.entry(&new).is_none() => self.write(&old),
                    (_, new) => self.write(&new.unwrap_or_default()),
                }
            } else if let Some(name) =
                after(["*** Update File: ", "*** Add File: "]).or(line.strip_prefix("*** Move to: "))
            {
                self.write(name.trim());
            } else if let Some(name) = after(["*** Delete File: ", "rename from "]) {
                self.delete(name.trim(), false);
            }
            previous = line;
        }
    }
}
