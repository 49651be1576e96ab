//! From a call of any of Pi's tools to its effects.

use crate::tool_names::words;
use serde::Deserialize;
use serde_json::Value;
use tsify::Tsify;

use super::machine::Machine;
use super::operations::Transfer;
use super::parse::check_limits;
use super::programs::options::is_among;
use super::{Analysis, Disk, ParseError, Place, path};

/// Words in a tool's name, by what they say that it does to its path.
const DELETING: &[&str] = &["delete", "remove", "rm", "unlink", "trash", "rmdir", "erase"];
const MOVING: &[&str] = &["move", "mv", "rename"];
const COPYING: &[&str] = &["copy", "cp", "duplicate"];
const WRITING: &[&str] = &[
    "write", "edit", "multiedit", "create", "append", "prepend", "insert", "replace", "patch", "save", "update",
    "overwrite", "truncate", "modify", "put", "set",
];
const READING: &[&str] =
    &["read", "get", "list", "search", "find", "view", "show", "stat", "info", "grep", "cat", "open", "upload", "diff"];
const RUNNING: &[&str] = &["bash", "shell", "sh", "exec", "execute", "run", "terminal", "command", "process"];
/// Words in an argument's name.
const PATH_WORDS: &[&str] = &[
    "path", "paths", "file", "files", "filename", "filepath", "dir", "directory", "folder", "uri", "target", "source",
    "src", "from", "notebook",
];
const DESTINATION_WORDS: &[&str] = &["destination", "dest", "dst", "to", "new", "output", "out", "save"];
/// Arguments which show that the path is on another machine.
const REMOTE_KEYS: &[&str] = &["owner", "repo", "repository", "bucket", "host", "project_id", "container"];

#[derive(Clone, Debug, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ToolCall {
    pub tool: String,
    /// The arguments as JSON text.
    pub input: String,
    /// The tool says of itself that it changes nothing.
    pub read_only: bool,
    /// Pi's `shellCommandPrefix`.
    #[tsify(optional)]
    pub shell_prefix: Option<String>,
}

/// What a call would do. A command that does not parse, or is past the limits, is opaque.
pub fn analyse(call: &ToolCall, place: &Place, disk: &dyn Disk) -> Analysis {
    match follow(call, place, disk) {
        Ok(analysis) => {
            Analysis { is_exact: matches!(call.tool.as_str(), "write" | "edit") && !analysis.opaque, ..analysis }
        }
        Err(limit) => Analysis {
            too_complex: Some(limit.to_string()),
            opaque: true,
            runs_unknown_code: true,
            ..Analysis::default()
        },
    }
}

fn follow(call: &ToolCall, place: &Place, disk: &dyn Disk) -> Result<Analysis, ParseError> {
    let input: Value = serde_json::from_str(&call.input).unwrap_or_default();
    let command = input["command"].as_str().or(input["cmd"].as_str());
    match (call.tool.as_str(), command) {
        ("bash", Some(command)) => {
            let script = call.shell_prefix.as_ref().map_or(command.into(), |prefix| format!("{prefix}\n{command}"));
            check_limits(&script)?;
            Ok(Machine::analyse(place, disk, |machine| _ = machine.bash(&script)))
        }
        ("powershell", Some(command)) if command.len() > super::MAX_BYTES => Err(ParseError::TooLong),
        ("powershell", Some(command)) => Ok(Machine::analyse(place, disk, |machine| _ = machine.powershell(command))),
        ("write" | "edit", _) if input["path"].is_string() => Ok(Machine::analyse(place, disk, |machine| {
            machine.write(&machine.as_pi_resolves(input["path"].as_str().unwrap_or_default(), call.tool == "edit"));
        })),
        _ if call.read_only => Ok(Analysis::default()),
        _ => Ok(Machine::analyse(place, disk, |machine| machine.other_tool(&call.tool, &input, command))),
    }
}

fn has_word(words: &[String], list: &[&str]) -> bool {
    words.iter().any(|word| is_among(list, word))
}

/// Every text in the arguments, with the name that it stands under.
fn texts<'a>(key: &'a str, value: &'a Value, found: &mut Vec<(&'a str, &'a str)>) {
    match value {
        Value::String(text) => found.push((key, text)),
        Value::Array(items) => items.iter().for_each(|item| texts(key, item, found)),
        Value::Object(fields) => fields.iter().for_each(|(key, value)| texts(key, value, found)),
        _ => {}
    }
}

fn percent_decoded(text: &str) -> String {
    let mut pieces = text.split('%');
    let mut bytes = pieces.next().unwrap_or_default().as_bytes().to_vec();
    for piece in pieces {
        let byte = piece.get(..2).and_then(|hex| u8::from_str_radix(hex, 16).ok());
        bytes.push(byte.unwrap_or(b'%'));
        bytes.extend(piece[if byte.is_some() { 2 } else { 0 }..].bytes());
    }
    String::from_utf8_lossy(&bytes).into()
}

impl Machine<'_> {
    /// Pi takes `~` and `file://`, and removes `..` before it follows any link.
    fn as_pi_resolves(&self, word: &str, must_exist: bool) -> String {
        let word = &self.place.slashed(word);
        let word = match (word.strip_prefix("file://"), word.strip_prefix('~')) {
            (Some(url), _) => {
                let path = percent_decoded(url.trim_start_matches("localhost").split(['?', '#']).next().unwrap_or(url));
                match path.strip_prefix('/') {
                    _ if !self.place.windows => path,
                    Some(local) => local.into(),
                    None if path.get(1..2) == Some(":") => path,
                    None => format!("//{path}"),
                }
            }
            (_, Some(rest)) if rest.is_empty() || rest.starts_with('/') => format!("{}{rest}", self.place.home),
            _ => word.into(),
        };
        let written = path::tidy(&self.place.join(&self.place.cwd, &word));
        // For a file that must exist, Pi also tries plain spaces and curly apostrophes.
        let spaced = written.replace(|letter: char| letter.is_whitespace() && !letter.is_ascii(), " ");
        let spellings = [written.clone(), written.replace('\'', "\u{2019}"), spaced];
        spellings.into_iter().find(|spelling| must_exist && self.entry(spelling).is_some()).unwrap_or(written)
    }

    /// Goes by the names of the tool and of its arguments. Whatever they say, the tool stays opaque.
    fn other_tool(&mut self, tool: &str, input: &Value, command: Option<&str>) {
        (self.analysis.opaque, self.analysis.runs_unknown_code) = (true, true);
        // A tool such as `git_checkout` is git at work, as the command would be.
        self.analysis.git_changes.extend(has_word(&words(tool), &["git"]).then(|| tool.into()));
        let mut arguments = Vec::new();
        texts("", input, &mut arguments);
        let is_dry = input["dryRun"] == true || input["dry_run"] == true;
        if is_dry || arguments.iter().any(|(key, _)| is_among(REMOTE_KEYS, key)) {
            return;
        }
        let mut verbs = words(tool);
        // One tool for several things names the one meant in an argument.
        let action = ["action", "operation", "command"].iter().find_map(|key| input[key].as_str());
        if let Some(action) = action.filter(|action| !action.contains(' ')) {
            verbs.splice(..0, words(action));
        }
        if let Some(command) = command.filter(|_| has_word(&words(tool), RUNNING)) {
            let folder = ["cwd", "workdir", "directory"].iter().find_map(|key| input[key].as_str()).unwrap_or(".");
            self.in_folder(folder, |machine| machine.bash(command));
            return;
        }
        let (mut subjects, mut destinations) = (Vec::new(), Vec::new());
        let verb = verbs.iter().find_map(|word| {
            [DELETING, MOVING, COPYING, WRITING, READING].into_iter().find(|list| is_among(list, word))
        });
        let transfers = verb == Some(MOVING) || verb == Some(COPYING);
        for (key, text) in arguments {
            let key = words(key);
            let is_path = key.last().is_some_and(|last| is_among(PATH_WORDS, last));
            if text.contains('\n') {
                if has_word(&verbs, &["patch"]) && has_word(&key, &["patch", "diff", "input"]) {
                    self.apply_diff(text, Some(usize::from(text.contains("+++ b/"))));
                }
            } else if has_word(&key, DESTINATION_WORDS) && (is_path || transfers || key == ["destination"])
                || transfers && key[0] == "target"
            {
                destinations.push(self.as_pi_resolves(text, false));
            } else if is_path && (transfers || !has_word(&key, &["source", "src", "from", "input", "template"])) {
                subjects.push(self.as_pi_resolves(text, false));
            }
        }
        // `delete_lines` edits its file, and `rename_symbol` does not move it.
        let is_about_files =
            words(tool).len() == 1 || has_word(&verbs, &["file", "files", "path", "dir", "directory", "folder", "fs"]);
        for subject in &subjects {
            match (verb, destinations.first()) {
                (Some(MOVING | COPYING), Some(to)) => {
                    let how = Transfer { moves: verb == Some(MOVING), deep: true, ..Transfer::default() };
                    self.transfer(subject, &self.landing(subject, to), how);
                }
                (Some(DELETING), _) if is_about_files => self.delete(subject, true),
                (Some(WRITING | DELETING), None) => self.write(subject),
                _ => {}
            }
        }
        destinations.iter().filter(|_| !transfers).for_each(|destination| self.write(destination));
    }
}
