//! The commands that act on the shell itself.

use crate::shell::machine::{Jump, Machine, Status, UNKNOWN, is_known};
use crate::shell::programs::options::Options;

pub const DECLARATIONS: [&str; 5] = ["export", "local", "declare", "typeset", "readonly"];

impl Machine<'_> {
    /// Runs a builtin or a program.
    pub fn command(&mut self, words: &[String]) -> Status {
        let Some((name, arguments)) = words.split_first() else { return Status::Success };
        let operands = || Options::parse(arguments, |_| false).operands;
        match name.as_str() {
            ":" | "true" => Status::Success,
            "false" => Status::Failure,
            "cd" | "pushd" => {
                let folder = match operands().into_iter().next() {
                    None => self.expand_text("~"),
                    Some(word) if word == "-" => self.expand_text("${OLDPWD:-.}"),
                    Some(word) if arguments[0] == "-P" => self.real(&word, true).unwrap_or(word),
                    Some(word) => word,
                };
                let left = self.scope.cwd.clone();
                let status = self.change_folder(&folder);
                self.scope.pushed.extend((name == "pushd" && status != Status::Failure).then_some(left));
                status
            }
            "popd" => self.scope.pushed.pop().map_or(Status::Failure, |folder| self.change_folder(&folder)),
            "test" | "[" => {
                let words: Vec<&str> = arguments.iter().map(String::as_str).collect();
                self.test(words.strip_suffix(&["]"]).unwrap_or(&words))
            }
            "exit" => self.leave(Jump::Exit, arguments),
            "return" => self.leave(Jump::Return, arguments),
            "break" => self.leave(Jump::Break, &[]),
            "continue" => self.leave(Jump::Continue, &[]),
            "eval" => {
                self.scope.has_unseen_variables |= !is_known(&arguments.concat());
                self.bash(&arguments.join(" "))
            }
            "source" | "." => {
                let Some((file, rest)) = arguments.split_first() else { return Status::Failure };
                let rest = if rest.is_empty() { self.expand("\"$@\"") } else { rest.to_vec() };
                let text = if file == "/dev/stdin" { self.input.clone() } else { self.read(file) };
                self.scope.has_unseen_variables |= !is_known(&text);
                self.with_arguments(&rest, |machine| machine.as_script(|machine| machine.bash(&text)))
            }
            // The action is followed now, though it runs later.
            "trap" => match operands().as_slice() {
                [action, _, ..] if action != "-" => {
                    self.subshell(|machine| machine.perhaps(|machine| machine.bash(action)));

                    self.analysis.opaque |= !action.is_empty();
                    Status::Success
                }
                _ => Status::Success,
            },
            "set" => {
                let start = arguments.iter().position(|word| word == "--").map(|at| at + 1);
                if let Some(start) = start.or(arguments.first().filter(|word| !word.starts_with(['-', '+'])).map(|_| 0))
                {
                    self.scope.arguments.splice(1.., arguments[start..].iter().cloned());
                }
                Status::Success
            }
            "shift" => {
                let count = arguments.first().and_then(|count| count.parse().ok()).unwrap_or(1usize);
                let fits = count < self.scope.arguments.len();
                fits.then(|| self.scope.arguments.drain(1..=count)).is_some().into()
            }
            "shopt" => {
                let names = operands();
                self.scope.options.retain(|option| !names.contains(option));
                self.scope.options.extend(names.into_iter().filter(|_| arguments[0].contains('s')));
                Status::Success
            }
            "unset" => {
                for name in operands() {
                    self.scope.functions.remove(&name);
                    let value = (name == "IFS").then(|| " \t\n".to_string());
                    self.scope.variables.insert(name, value.into_iter().collect());
                }
                Status::Success
            }
            "let" => self.arithmetic(&arguments.join(" ")),
            "getopts" => {
                for name in arguments.iter().skip(1).take(1).map(String::as_str).chain(["OPTARG", "OPTIND"]) {
                    self.set(name, UNKNOWN);
                }
                Status::Unknown
            }
            "read" | "mapfile" | "readarray" => self.read_input(name == "read", arguments),
            _ => self.program(words),
        }
    }

    fn leave(&mut self, jump: Jump, arguments: &[String]) -> Status {
        if self.is_assumed {
            self.may_have_jumped = true;
        } else {
            self.jump = Some(jump);
        }
        arguments.first().and_then(|code| code.parse::<u8>().ok()).map_or(Status::Unknown, |code| (code == 0).into())
    }

    fn read_input(&mut self, one_line: bool, arguments: &[String]) -> Status {
        let values: &[&str] =
            if one_line { &["-d", "-p", "-t", "-n", "-N", "-u", "-a", "-i"] } else { &["-d", "-n", "-O", "-s", "-u"] };
        let options = Options::parse(arguments, |flag| values.contains(&flag));
        let mut names: Vec<&str> = options.value(&["-a"]).into_iter().collect();
        names.extend(options.operands.iter().map(String::as_str));
        if names.is_empty() {
            names.push(if one_line { "REPLY" } else { "MAPFILE" });
        }
        if !is_known(&self.input) || options.has(&["-n", "-N", "-u", "-s", "-O"]) {
            names.iter().for_each(|name| self.set(name, UNKNOWN));
            return Status::Unknown;
        }
        self.spend(0, self.input.len() / 64);
        let end = options.value(&["-d"]).map_or('\n', |end| end.chars().next().unwrap_or('\0'));
        if !one_line {
            let lines = std::mem::take(&mut self.input).split_terminator(end).map(String::from).collect();
            self.scope.variables.insert(names[0].into(), lines);
            return Status::Success;
        }
        let length = self.input.find(end).map(|at| at + end.len_utf8());
        let line: String = self.input.drain(..length.unwrap_or(self.input.len())).collect();
        let separators = self.variable("IFS").concat();
        let separates = |letter: char| separators.contains(letter);
        let mut rest = line.trim_end_matches(end);
        if options.has(&["-a"]) {
            let fields = rest.split(separates).filter(|field| !field.is_empty()).map(String::from).collect();
            self.scope.variables.insert(names[0].into(), fields);
            return length.is_some().into();
        }
        for (index, name) in names.iter().enumerate() {
            rest = rest.trim_matches(|letter: char| letter.is_whitespace() && separates(letter));
            let (field, after) = rest.split_once(separates).filter(|_| index + 1 < names.len()).unwrap_or((rest, ""));
            self.set(name, field);
            rest = after;
        }
        length.is_some().into()
    }
}
