//! Messages as they come from Pi, and the items that they hold.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::lines::Lines;
use crate::shell::{Invocation, Place, path, printing_pipelines};
use crate::tokens::estimate;
use crate::tool_names;

/// Every stub starts with this. `core/context/records.ts` has it too, so that a call is checked without the engine.
pub const MARKER: &str = "[toolflow-shed:";
pub const IMAGE_TOKENS: usize = 1200;
/// Providers count up to this many tokens for one of the estimate's. Output beyond that was hidden reasoning.
const TOKENIZER_RATIO: f64 = 1.2;
const CALL_OVERHEAD_TOKENS: usize = 8;
const MAX_LABEL_BYTES: usize = 120;
const FILE_PRINTERS: &[&str] = &["cat", "sed", "nl", "head", "tail", "bat", "get-content"];
const INSTRUCTION_FILES: &[&str] = &["SKILL.md", "AGENTS.md", "AGENTS.override.md", "CLAUDE.md"];

/// What one entry of the session gives the model.
#[derive(Debug, Default, Deserialize, Tsify)]
#[serde(default, rename_all = "camelCase")]
pub struct ContextMessage {
    pub entry: String,
    pub role: Speaker,
    /// How many answers of the model there have been, this one included.
    pub step: usize,
    /// When it was made.
    pub seconds: f64,
    /// A note's `customType`, or the id of the call that a result answers.
    pub name: String,
    pub blocks: Vec<ContextBlock>,
    pub is_error: bool,
    /// For a pointer of the read cache, the call whose result has the text.
    pub points_to: Option<String>,
    /// The provider's counts for an answer.
    pub output_tokens: f64,
    pub reasoning_tokens: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Speaker {
    #[default]
    User,
    Model,
    Tool,
    Note,
    Shell,
    Summary,
}

#[derive(Debug, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum ContextBlock {
    Text(String),
    Reasoning(String),
    Image,
    /// Each value in the arguments, at any depth, with the nearest key above it.
    Call {
        id: String,
        name: String,
        arguments: Vec<(String, String)>,
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum ItemKind {
    #[default]
    User,
    Text,
    Reasoning,
    /// A call together with its result.
    Call,
    /// An extension's message.
    Note,
    /// A `!` command of the user's.
    Shell,
    Summary,
}

/// What a call was for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Purpose {
    Read,
    Change,
    Search,
    Run,
    #[default]
    Other,
}

/// The smallest thing that can leave the context by itself.
#[derive(Debug, Default, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Item {
    /// Its place in the list, which holds until history next changes.
    pub id: usize,
    pub entry: String,
    #[tsify(optional)]
    pub result_entry: Option<String>,
    pub step: usize,
    pub kind: ItemKind,
    /// A call's tool, or a note's `customType`.
    pub name: String,
    /// A call's path, or the start of its command or arguments.
    pub label: String,
    /// The files that a call read or changed.
    pub paths: Vec<String>,
    pub access: Purpose,
    /// For a call, the arguments and the result together.
    pub tokens: usize,
    pub result_tokens: usize,
    pub is_stub: bool,
    pub is_error: bool,
    /// A skill or a context file that the model loaded.
    pub is_skill: bool,
    pub is_pinned: bool,
    #[serde(skip)]
    pub(super) content: Content,
}

#[derive(Debug, Default)]
pub(super) struct Content {
    /// Its place among the blocks of its message.
    pub block: usize,
    pub seconds: f64,
    pub call: String,
    pub arguments: Vec<(String, String)>,
    /// Its `paths` as the model is told them.
    pub files: Vec<String>,
    /// For a call, the result.
    pub text: String,
    pub images: usize,
    pub points_to: Option<String>,
    pub lines: Lines,
}

impl ContextMessage {
    /// The one count of tokens.
    pub fn tokens(&self) -> usize {
        self.block_tokens().iter().sum()
    }

    pub(super) fn block_tokens(&self) -> Vec<usize> {
        let of_block = |block: &ContextBlock| match block {
            ContextBlock::Text(text) | ContextBlock::Reasoning(text) => estimate(text),
            ContextBlock::Image => IMAGE_TOKENS,
            ContextBlock::Call { arguments, .. } => argument_tokens(arguments.iter().map(|(_, value)| value.as_str())),
        };
        let mut tokens: Vec<usize> = self.blocks.iter().map(of_block).collect();
        // Providers show a summary of the reasoning or none of it, and bill all of it again with each request.
        if let Some(first) = self.blocks.iter().position(|block| matches!(block, ContextBlock::Reasoning(_))) {
            let unseen = self.output_tokens / TOKENIZER_RATIO - tokens.iter().sum::<usize>() as f64;
            let counted =
                if self.reasoning_tokens > 0.0 { self.reasoning_tokens - tokens[first] as f64 } else { unseen };
            tokens[first] += counted.max(0.0) as usize;
        }
        tokens
    }

    /// The text of all its blocks, and the number of its images.
    pub(super) fn take_text(&mut self) -> (String, usize) {
        let images = self.blocks.iter().filter(|block| matches!(block, ContextBlock::Image)).count();
        let texts = self.blocks.drain(..).filter_map(|block| match block {
            ContextBlock::Text(text) => Some(text),
            _ => None,
        });
        (texts.reduce(|all, text| all + "\n" + &text).unwrap_or_default(), images)
    }
}

pub(super) fn argument_tokens<'a>(values: impl Iterator<Item = &'a str>) -> usize {
    CALL_OVERHEAD_TOKENS + values.map(|value| estimate(value) + 1).sum::<usize>()
}

impl Item {
    /// For a call, its result.
    pub fn text(&self) -> &str {
        &self.content.text
    }

    pub(super) fn values<'a>(&'a self, keys: &'a [&str]) -> impl Iterator<Item = &'a str> {
        self.content.arguments.iter().filter(|(key, _)| keys.contains(&key.as_str())).map(|(_, value)| value.as_str())
    }

    /// Whether its result is a file's text, which the model can read afresh.
    pub(super) fn is_file_read(&self) -> bool {
        matches!(self.name.as_str(), "read" | "read_files") && !self.is_error
    }

    pub(super) fn is_named(&self, words: &[&str]) -> bool {
        tool_names::words(&self.name).iter().any(|word| words.contains(&word.as_str()))
    }

    /// Works out from a call's arguments what it was for.
    pub(super) fn classify(&mut self, place: &Place) {
        let named = || self.values(&["path", "paths"]).map(String::from).collect();
        let command = self.values(&["command"]).next();
        let (access, files) = match (self.name.as_str(), command) {
            ("read" | "read_files", _) => (Purpose::Read, named()),
            ("write" | "edit" | "edit_files", _) => (Purpose::Change, named()),
            ("grep" | "find" | "ls" | "grep_files" | "find_files", _) => (Purpose::Search, Vec::new()),
            ("bash" | "powershell", Some(command)) => purpose_of(command),
            _ => (Purpose::Other, Vec::new()),
        };
        let paths: Vec<String> = files.iter().map(|file| absolute(file, place)).collect();
        let shown = paths.iter().map(|it| path::below(&place.cwd, it).unwrap_or(it).replace(char::is_control, " "));
        let shown: Vec<String> = shown.collect();
        self.label = match (&shown[..], command) {
            ([file], _) if access != Purpose::Run => file.clone(),
            (_, Some(command)) => one_line(vec![without_cd(command)]),
            _ => one_line(self.content.arguments.iter().map(|(_, value)| value.as_str()).collect()),
        };
        self.content.files = shown;
        let has_instructions = |file: &String| {
            INSTRUCTION_FILES.contains(&path::name(file)) || (file.contains("/skills/") && file.ends_with(".md"))
        };
        self.is_skill = self.is_named(&["skill"]) || (access == Purpose::Read && paths.iter().any(has_instructions));
        (self.access, self.paths) = (access, paths);
    }
}

fn absolute(file: &str, place: &Place) -> String {
    let file = file.strip_prefix("file://").unwrap_or(file);
    path::tidy(
        &file.strip_prefix("~/").map_or_else(|| place.join(&place.cwd, file), |rest| place.join(&place.home, rest)),
    )
}

fn purpose_of(command: &str) -> (Purpose, Vec<String>) {
    let pipelines = printing_pipelines(command).unwrap_or_default();
    let sources: Vec<&Invocation> =
        pipelines.iter().filter_map(|stages| stages.first()).filter(|first| !first.is_quiet()).collect();
    let prints_files =
        |source: &&Invocation| FILE_PRINTERS.contains(&source.program.as_str()) && !edits_in_place(source);
    let is_file = |word: &&String| !word.starts_with('-') && word.contains('.') && !word.contains([' ', '*', '$', ',']);
    let files: Vec<String> =
        sources.iter().copied().filter(prints_files).flat_map(|it| &it.arguments).filter(is_file).cloned().collect();
    if sources.is_empty() || !sources.iter().all(|source| prints_files(source) || source.shows_content()) {
        // The usual way to write a file from the shell.
        let written =
            command.split("cat >").skip(1).filter_map(|rest| rest.trim_start_matches('>').split_whitespace().next());
        (
            Purpose::Run,
            written.map(|file| file.trim_matches(['"', '\'']).to_string()).filter(|file| is_file(&file)).collect(),
        )
    } else if files.is_empty() {
        (Purpose::Search, files)
    } else {
        (Purpose::Read, files)
    }
}

fn edits_in_place(source: &Invocation) -> bool {
    source.program == "sed" && !source.shows_content()
}

fn without_cd(command: &str) -> &str {
    let rest = command.strip_prefix("cd ").and_then(|rest| rest.split_once(" && "));
    rest.filter(|(folder, _)| !folder.contains('\n')).map_or(command, |(_, rest)| rest)
}

fn one_line(texts: Vec<&str>) -> String {
    let mut line = String::new();
    for word in texts.into_iter().flat_map(str::split_whitespace) {
        line.extend([if line.is_empty() { "" } else { " " }, word]);
        if line.len() > MAX_LABEL_BYTES {
            line.truncate(line.floor_char_boundary(MAX_LABEL_BYTES));
            return line + "…";
        }
    }
    line
}
