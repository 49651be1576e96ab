//! Programs that run other commands: wrappers, xargs, shells, script files and package managers.

use super::Call;
use super::options::is_among;
use super::table::program_name;
use crate::shell::machine::{Machine, Status, UNKNOWN, is_known};
use crate::shell::{PackageWork, path};

impl Machine<'_> {
    /// Runs a command in a process of its own.
    pub(super) fn spawn(&mut self, words: &[String]) -> Status {
        self.subshell(|machine| machine.command(words))
    }

    pub(super) fn wrapper(&mut self, call: &Call) -> Status {
        let command = call.row.wrapped(&call.options);
        if call.is("manages") {
            self.analysis.package_work.push(PackageWork { manager: call.name.clone(), changes_dependencies: false });
        }
        if matches!(call.name.as_str(), "command" | "builtin") {
            return self.command(command);
        }
        self.subshell(|machine| {
            let assignments = &call.subjects()[..call.subjects().len() - command.len()];
            assignments
                .iter()
                .filter_map(|word| word.split_once('='))
                .for_each(|(name, value)| machine.set(name, value));
            match (call.row.value("script", &call.options), command) {
                (Some(script), _) => machine.bash(&format!("{script} {}", quoted(command))),
                (None, [flag, script]) if call.row.lists("script", flag) => machine.bash(script),
                (None, [script]) if call.name == "watch" => machine.bash(script),
                // `exec < file` changes what every later command reads.
                (None, []) if call.name == "exec" && !machine.input.is_empty() => machine.opaque(),
                (None, []) => {
                    machine.print(UNKNOWN);
                    Status::Likely
                }
                (None, _) => machine.command(command),
            }
        })
    }

    pub(super) fn xargs(&mut self, call: &Call) -> Status {
        let options = &call.options;
        let mut parts = options.operands.split(|word| word == ":::");
        let command = parts.next().filter(|words| !words.is_empty()).map_or(vec!["echo".into()], <[_]>::to_vec);
        let text = match (parts.next(), options.value(&["-a", "--arg-file"])) {
            (Some(listed), _) => listed.join("\n"),
            (None, Some(file)) => self.read_if_needed(file),
            (None, None) => self.take_input(),
        };
        let is_parallel = call.name == "parallel";
        let has_mark = options.has(&["-i", "--replace"]) || is_parallel && command.concat().contains("{}");
        let mark =
            options.value(&["-I", "-i", "--replace"]).filter(|mark| !mark.is_empty()).or(has_mark.then_some("{}"));
        let items: Vec<&str> = match options.value(&["-d", "--delimiter"]).map(crate::shell::bash::unescape) {
            Some(delimiter) => text.split_terminator(&delimiter).collect(),
            None if options.has(&["-0", "--null"]) => text.split_terminator('\0').collect(),
            None if mark.is_some() || is_parallel => text.lines().map(str::trim_start).collect(),
            None => {
                // Its quotes are not followed.
                self.analysis.opaque |= text.contains(['"', '\'', '\\']);
                text.split_whitespace().map(|item| item.trim_matches(['"', '\''])).collect()
            }
        };
        let most =
            options.value(&["-n", "-L", "--max-args"]).and_then(|count| count.parse().ok()).filter(|count| *count > 0);
        for batch in items.chunks(if mark.is_some() { 1 } else { most.unwrap_or(usize::MAX) }) {
            let words: Vec<String> = match mark {
                Some(mark) => command.iter().map(|word| word.replace(mark, batch[0])).collect(),
                None => command.iter().cloned().chain(batch.iter().map(ToString::to_string)).collect(),
            };
            self.spawn(&words);
        }
        if items.is_empty() && mark.is_none() && !options.has(&["-r", "--no-run-if-empty"]) {
            self.spawn(&command);
        }
        Status::Likely
    }

    pub(super) fn shell(&mut self, call: &Call) -> Status {
        let (options, operands) = (&call.options, call.subjects());
        if options.has(&["-n"]) {
            return Status::Likely;
        }
        match operands {
            [script, arguments @ ..] if options.has(&["-c"]) => self.new_shell(arguments, script),
            [file, ..] if !options.has(&["-s"]) && file != "-" && file != "/dev/stdin" => {
                let text = self.read(file);
                self.as_script(|machine| machine.new_shell(operands, &text))
            }
            _ => {
                let script = self.take_input();
                self.new_shell(&[std::slice::from_ref(&call.name), operands].concat(), &script)
            }
        }
    }

    /// `arguments` start with `$0`.
    pub(super) fn new_shell(&mut self, arguments: &[String], script: &str) -> Status {
        // Which variables are exported is not tracked, so a script that uses one of ours may see it unset.
        let inherits = self
            .scope
            .variables
            .keys()
            .any(|name| script.contains(&format!("${name}")) || script.contains(&format!("{{{name}")));
        self.analysis.opaque |= inherits;
        self.subshell(|machine| {
            machine.scope.arguments = if arguments.is_empty() { vec!["sh".into()] } else { arguments.to_vec() };
            machine.scope.options.clear();
            machine.bash(script)
        })
    }

    /// Follows a file as far as it is plain. It stays opaque, and what it does only in a branch is doubtful.
    pub fn as_script(&mut self, run: impl FnOnce(&mut Self) -> Status) -> Status {
        let outer = (std::mem::replace(&mut self.in_script, true), std::mem::take(&mut self.may_have_jumped));
        let status = self.nested(run);
        (self.in_script, self.may_have_jumped) = outer;
        self.opaque();
        if status == Status::Unknown { status } else { Status::Likely }
    }

    /// A program that the table does not know. It may be a script.
    pub(super) fn executable(&mut self, words: &[String]) -> Status {
        let text = if words[0].contains('/') { self.read(&words[0]) } else { return self.opaque() };
        let interpreter = match text.lines().next().and_then(|line| line.strip_prefix("#!")) {
            Some(line) => line.split_whitespace().map(String::from).collect(),
            None if words[0].ends_with(".sh") => vec!["sh".into()],
            None => return self.opaque(),
        };
        self.as_script(|machine| machine.program(&[interpreter, words.to_vec()].concat()))
    }

    pub(super) fn interpreter(&mut self, call: &Call) -> Status {
        let (options, operands) = (&call.options, call.subjects());
        if call.row.lists("values", "-m") && options.has(&["-m"]) {
            let mut words = call.arguments.iter().map(String::as_str).skip_while(|word| !word.starts_with("-m"));
            // In `-mpip`, the module is in the flag's own word.
            let attached = words.next().map(|flag| &flag[2..]).filter(|module| !module.is_empty());
            let words: Vec<String> = attached.into_iter().chain(words).map(String::from).collect();
            return if words.is_empty() { self.opaque() } else { self.program(&words) };
        }
        let inline = options.values(call.row.list("script")).join("\n");
        let (script, arguments, is_typed) = match operands {
            _ if !inline.is_empty() => (inline, operands, true),
            [first, rest @ ..] if call.row.lists("script", "first") => (first.clone(), rest, true),
            [] => (self.take_input(), operands, true),
            [dash, rest @ ..] if dash == "-" => (self.take_input(), rest, true),
            _ if options.has(&["--check", "--test", "-c"]) => return self.opaque(),
            [file, rest @ ..] => (self.read(file), rest, false),
        };
        if call.is("when") {
            self.perl_in_place(&script, arguments, options.has(&["-p"]) && options.has_only(&["-p", "-i", "-e", "-w"]));
        }
        self.code(&script, arguments, is_typed)
    }

    pub(super) fn manager(&mut self, call: &Call) -> Status {
        let (row, operands) = (call.row, call.subjects());
        let operands =
            if operands.first().is_some_and(|word| word.starts_with('+')) { &operands[1..] } else { operands };
        let word = |index: usize| operands.get(index).map_or("", String::as_str);
        self.print(UNKNOWN);
        let gets_setting = is_among(&["config", "pkg"], word(0)) && word(1) == "get";
        if row.lists("reads", word(0)) || word(0).is_empty() && call.options.has(&["-v", "-V", "-h"]) || gets_setting {
            self.analysis.opaque |= !call.is_understood();
            return Status::Likely;
        }
        // `npm audit fix`, `uv pip install`.
        let is_group = ["audit", "pip", "pkg"].contains(&word(0)) && !word(1).is_empty();
        let installs = row.lists("installs", word(usize::from(is_group))) && !call.options.has(&["--dry-run"]);
        if let Some(manifest) = row.field("scripts").filter(|_| !installs) {
            let at = usize::from(matches!(word(0), "run" | "run-script"));
            let is_here =
                !call.options.has(&["-w", "--workspace", "--workspaces", "--filter", "-F", "-r", "--recursive"]);
            if let Some(status) =
                is_here.then(|| self.package_script(manifest, word(at), operands.get(at + 1..)?)).flatten()
            {
                return status;
            }
        }
        let manager =
            program_name(&call.name).trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.').into();
        // A bare install only fills a folder of packages from the manifest, and pip and conda have no manifest.
        let names_package = matches!(word(0), "install" | "i") && !word(1).is_empty();
        let is_elsewhere =
            call.name.starts_with("pip") || call.name == "conda" || call.options.has(&["-g", "--global", "--no-save"]);
        let edits = &["add", "remove", "rm", "uninstall", "un", "update", "up", "upgrade", "require", "get"];
        if installs && !is_elsewhere && (names_package || is_among(edits, word(0))) {
            self.change_state(&call.name, word(0), ".");
        }
        self.analysis.package_work.push(PackageWork { manager, changes_dependencies: installs });
        self.has_unseen_files = true;
        if installs { Status::Likely } else { self.opaque() }
    }

    /// Follows a script of the nearest package.json, with its `pre` and `post` scripts.
    fn package_script(&mut self, manifest: &str, name: &str, arguments: &[String]) -> Option<Status> {
        let cwd = self.real(".", true)?;
        let folder = path::ancestors(&cwd).find(|folder| self.entry(&path::join(folder, manifest)).is_some())?;
        let text = Some(self.read(&path::join(folder, manifest))).filter(|text| is_known(text))?;
        let json: serde_json::Value = serde_json::from_str(text.trim_start_matches('\u{FEFF}')).ok()?;
        let script = |prefix: &str| json["scripts"][format!("{prefix}{name}")].as_str();
        let main = format!("{} {}", script("")?, quoted(arguments));
        Some(self.as_script(|machine| {
            for script in [script("pre"), Some(&main), script("post")].into_iter().flatten() {
                machine.in_folder(folder, |machine| machine.new_shell(&[], script));
            }
            Status::Likely
        }))
    }
}

fn quoted(words: &[String]) -> String {
    words.iter().map(|word| format!("'{}'", word.replace('\'', r"'\''"))).collect::<Vec<_>>().join(" ")
}
