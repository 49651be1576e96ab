//! What programs do. `table.txt` holds the knowledge; the files here carry out its few kinds of action.

mod archives;
mod code;
mod databases;
mod editors;
mod find;
mod git;
pub mod options;
mod remote;
mod runners;
pub mod table;
mod text;
mod transfers;

use options::Options;
use table::{Action, Row, program_name};

use super::files::Made;
use super::machine::{Machine, Status, UNKNOWN, is_known};
use super::{Certainty, Change, path};

/// Scripts that a project keeps in place of an installed program.
const BUILD_WRAPPERS: [&str; 2] = ["gradlew", "mvnw"];

/// A program of the table with its arguments.
pub struct Call<'a> {
    name: String,
    row: &'static Row,
    arguments: &'a [String],
    options: Options,
}

impl Call<'_> {
    fn is(&self, field: &str) -> bool {
        self.row.is(field, &self.options)
    }

    fn subjects(&self) -> &[String] {
        self.row.subjects(&self.options)
    }

    /// An option that the table lacks, or that is abbreviated, may make it do anything.
    fn is_understood(&self) -> bool {
        self.row.knows(&self.row.options(self.arguments))
    }

    fn is_switched_on(&self) -> bool {
        self.row.field("when").is_none() || self.is("when")
    }
}

impl Machine<'_> {
    pub fn program(&mut self, words: &[String]) -> Status {
        self.nested(|machine| {
            if !is_known(&words[0]) {
                return machine.unknown_text();
            }
            let is_installed =
                |word: &str| !word.contains('/') || word.contains("bin/") || BUILD_WRAPPERS.contains(&path::name(word));
            let Some((row, arguments)) = table::find(words).filter(|_| is_installed(&words[0])) else {
                return machine.executable(words);
            };
            let options = row.options(&row.unabbreviated(arguments));
            let call = Call { name: program_name(&words[0]), row, arguments, options };
            if let Some(command) = remote::change(&call) {
                machine.change_remote(command);
            }
            if matches!(row.action, Action::Unknown | Action::Remote) {
                return machine.executable(words);
            }
            let is_about_itself = matches!(arguments, [only] if only == "--version" || only == "--help");
            // What a manager does depends on its subcommand.
            machine.analysis.opaque |= !is_about_itself && row.action != Action::Manager && !call.is_understood();
            if call.is("unless") || is_about_itself {
                machine.print(UNKNOWN);
                return Status::Likely;
            }
            for file in call.options.values(row.list("output")) {
                machine.write(if file == "-" { "" } else { file });
            }
            let status = match row.value("chdir", &call.options) {
                Some(folder) => machine.in_folder(folder, |machine| machine.act(&call)),
                None => machine.act(&call),
            };
            if call.is("opaque") || call.is("runs") { machine.opaque() } else { status }
        })
    }

    pub fn in_folder(&mut self, folder: &str, run: impl FnOnce(&mut Self) -> Status) -> Status {
        self.subshell(|machine| match machine.real(folder, true) {
            Some(real) if machine.change_folder(&real) == Status::Failure => Status::Failure,
            real => {
                machine.scope.cwd = real.unwrap_or_else(|| UNKNOWN.into());
                run(machine)
            }
        })
    }

    fn change_state(&mut self, program: &str, verb: &str, folder: &str) {
        if let Some(folder) = self.real(folder, true).filter(|_| self.certainty > Certainty::Doubtful) {
            self.analysis
                .state_changes
                .push(crate::shell::StateChange { command: format!("{program} {verb}"), folder });
        }
    }

    fn change_remote(&mut self, command: String) {
        self.analysis.remote_changes.extend((self.certainty > Certainty::Doubtful).then_some(command));
    }

    fn act(&mut self, call: &Call) -> Status {
        let subjects = call.subjects();
        match call.row.action {
            Action::Unknown | Action::Remote => return self.opaque(),
            Action::Print => return self.printer(call),
            Action::Grep => return self.grep(call),
            Action::Find => return self.find(call.arguments),
            Action::Xargs => return self.xargs(call),
            Action::Wrap => return self.wrapper(call),
            Action::Shell => return self.shell(call),
            Action::Powershell => return self.powershell_program(call.arguments),
            Action::Code => return self.interpreter(call),
            Action::Git => return self.git(&call.options),
            Action::Manager => return self.manager(call),
            Action::Read if call.name == "sort" && call.options.has_only(&["-u", "-z"]) => return self.sort(call),
            Action::Edit => self.stream_editor(call),
            _ if !call.is_switched_on() => self.analysis.opaque |= call.row.action == Action::Extract,
            Action::Read => self.consume_input(subjects),
            Action::Delete => subjects.iter().for_each(|word| self.delete(word, call.is("deep"))),
            Action::Create => subjects.iter().for_each(|word| self.create(word, Made::File)),
            Action::Mkdir => subjects.iter().for_each(|word| self.create(word, Made::Folder)),
            Action::Mode => self.modes(call),
            Action::Write => return self.writer(call),
            Action::Dd => subjects.iter().filter_map(|word| word.strip_prefix("of=")).for_each(|file| self.write(file)),
            Action::Editor => self.line_editor(call),
            Action::Database => self.database(call),
            Action::Rename => self.rename(subjects),
            Action::Copy | Action::Move | Action::Link => self.copy_move_or_link(call),
            Action::Rsync => self.rsync(&call.options),
            Action::Compress => self.compress(call),
            Action::Tar => self.tar(call),
            Action::Zip => self.zip(&call.options),
            Action::Unzip => self.unzip(&call.options),
            Action::Extract => self.extract_whole(subjects),
            Action::Patch => self.patch(&call.options),
        }
        if !matches!(call.row.action, Action::Delete | Action::Create | Action::Mkdir | Action::Copy | Action::Move) {
            self.print(UNKNOWN);
        }
        Status::Likely
    }

    /// A filter without files takes input that a later command might otherwise seem to get.
    fn consume_input(&mut self, files: &[String]) {
        if files.is_empty() && !self.input.is_empty() {
            self.input = UNKNOWN.into();
        }
    }

    fn writer(&mut self, call: &Call) -> Status {
        let files = call.subjects();
        let is_tee = call.name == "tee";
        let text = if is_tee { std::mem::take(&mut self.input) } else { UNKNOWN.into() };
        for file in &files[if call.is("last") { files.len().saturating_sub(1) } else { 0 }..] {
            self.write(if file == "-" { "" } else { file });
            if call.is("removes") {
                self.delete(file, false);
            } else if is_tee && !call.options.has(&["-a", "--append"]) && self.spend(0, text.len()) {
                self.remember_text(file, text.clone());
            }
        }
        self.print(&text);
        Status::Likely
    }

    fn modes(&mut self, call: &Call) {
        // `chmod -x file` has a mode that looks like an option.
        let is_mode = |word: &&String| word.strip_prefix('-').is_some_and(|rest| rest.starts_with(['r', 'w', 'x']));
        let dashed = call.arguments.iter().find(is_mode);
        let operands = &call.options.operands;
        let files = if dashed.is_some() || call.options.has(&["--reference"]) { operands } else { call.subjects() };
        let mode = dashed.or(operands.first()).filter(|_| call.name == "chmod").map_or("", String::as_str);
        let (mut executable, mut unreadable) = (None, false);
        if let Ok(bits) = u32::from_str_radix(mode, 8) {
            (executable, unreadable) = (Some(bits & 0o100 != 0), bits & 0o400 == 0);
        }
        for clause in mode.split(',') {
            let Some(at) = clause.find(['+', '-', '=']).filter(|at| *at == 0 || clause[..*at].contains(['u', 'a']))
            else {
                continue;
            };
            let (operator, has) = (&clause[at..=at], |right: char| clause[at..].contains(right));
            executable = if operator == "=" || has('x') { Some(operator != "-" && has('x')) } else { executable };
            unreadable = if operator == "=" || has('r') { operator == "-" || !has('r') } else { unreadable };
        }
        for file in files {
            self.change_mode(file, Change::Mode { executable, unreadable, deep: call.is("deep") });
        }
    }
}
