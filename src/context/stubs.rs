//! What the model is shown in place of a call, and the archive that has the rest.

use rustc_hash::FxHashMap;
use serde::Serialize;
use tsify::Tsify;

use super::item::{Item, MARKER, Purpose};
use super::lines::{Line, Part};
use super::verdict::verdict;
use crate::report::counted;
use crate::shell::path;

pub const REPLACED_KEYS: &[&str] = &["oldText"];
const BODY_KEYS: &[&str] = &["content", "oldText", "newText"];
/// A longer argument is cut to its start. A path or a usual command is shorter.
const LONGEST_ARGUMENT_BYTES: usize = 400;
const ARGUMENT_START_BYTES: usize = 160;
const LONGEST_BODY_BYTES: usize = 200;

pub fn text_of<'a>(item: &'a Item, line: &Line) -> &'a str {
    let text = match line.part {
        Part::Argument(at) | Part::Replaced(at) => &item.content.arguments[at].1,
        Part::Text => &item.content.text,
    };
    text[line.bytes.clone()].trim()
}

/// The chosen lines, indented. Those of a file have their numbers.
pub fn quoted(item: &Item, quotes: &[usize]) -> Vec<String> {
    let first = item.values(&["offset"]).next().and_then(|offset| offset.parse().ok()).unwrap_or(1_usize).max(1);
    let is_numbered = item.name == "read" && !item.is_stub;
    let quote = |line: &Line| match line.part {
        Part::Text if is_numbered => format!("  {}: {}", first.saturating_add(line.number), text_of(item, line)),
        _ => format!("  {}", text_of(item, line)),
    };
    quotes.iter().map(|&at| quote(&item.content.lines.all[at])).collect()
}

/// The arguments that change, by their index. With `only_replaced`, an edit keeps the text that it wrote.
pub fn shortened_arguments(item: &Item, only_replaced: bool, archive: &Archive) -> Vec<(usize, String)> {
    let shorten = |key: &str, value: &str| {
        let lines = || counted(line_count(value), "line");
        if value.contains(MARKER) || (only_replaced && !REPLACED_KEYS.contains(&key)) {
            None
        } else if item.access == Purpose::Change && BODY_KEYS.contains(&key) {
            // With no stub beside it, the marker itself says where the text is.
            let section = archive.sections.get(&item.id).filter(|_| only_replaced);
            let place = section.map(|it| format!(", in {} from line {}", archive.path, it.first_line));
            (value.len() > LONGEST_BODY_BYTES).then(|| format!("{MARKER} {}{}]", lines(), place.unwrap_or_default()))
        } else {
            let start = &value[..value.floor_char_boundary(ARGUMENT_START_BYTES)];
            (value.len() > LONGEST_ARGUMENT_BYTES).then(|| format!("{start}… {MARKER} the rest of {}]", lines()))
        }
    };
    let arguments = item.content.arguments.iter().enumerate();
    arguments.filter_map(|(at, (key, value))| Some((at, shorten(key, value)?))).collect()
}

/// The result of a call that stays.
pub fn stub(item: &Item, quotes: &[usize], archive: &Archive) -> String {
    let what = match (item.content.images, line_count(&item.content.text)) {
        (0, lines) => counted(lines, "line"),
        (images, _) => counted(images, "image"),
    };
    let account = match archive.sections.get(&item.id) {
        None => format!("{what} of this file stood here. Read it again if you need it."),
        Some(section) => {
            let back = format!("read {} with offset {} and limit {}", archive.path, section.first_line, section.lines);
            match item.access {
                Purpose::Change if !item.is_error => {
                    format!("this change was made. The file has it; for the call, {back}.")
                }
                _ if item.is_error => format!("this call failed. For the call and its {what}, {back}."),
                _ => format!("{what} stood here. To get that back, {back}."),
            }
        }
    };
    let verdict: Vec<String> = verdict(item).iter().map(|line| format!("  {line}")).collect();
    let mut lines = quoted(item, quotes);
    lines.retain(|line| !verdict.contains(line));
    lines.extend(verdict);
    let heading = format!("{MARKER} {account}{}]", if lines.is_empty() { "" } else { " Some of its lines:" });
    [vec![heading], lines].concat().join("\n")
}

fn line_count(text: &str) -> usize {
    memchr::memchr_iter(b'\n', text.as_bytes()).count() + usize::from(!text.ends_with('\n'))
}

/// A file that must be in the archive before history is changed.
#[derive(Debug, Serialize, Tsify)]
#[serde(untagged)]
pub enum ArchiveFile {
    Text {
        path: String,
        text: String,
    },
    /// The image with this index among those of a result.
    Image {
        path: String,
        entry: String,
        image: usize,
    },
}

#[derive(Debug)]
pub struct Section {
    pub first_line: usize,
    pub lines: usize,
}

/// One text for all the calls of a batch, since a file for each would take ten times as long.
#[derive(Debug, Default)]
pub struct Archive {
    pub path: String,
    /// By item.
    pub sections: FxHashMap<usize, Section>,
    text: String,
    lines: usize,
    images: Vec<ArchiveFile>,
}

impl Archive {
    /// `path` ends in `-<number>.log`, and the numbers after it are free for images.
    pub fn of<'a>(path: &str, calls: impl Iterator<Item = &'a Item>) -> Self {
        let mut archive = Self { path: path.into(), ..Self::default() };
        calls.for_each(|call| archive.add(call));
        archive
    }

    /// Such as `3f2a-7.log:120`.
    pub fn place_of(&self, item: &Item) -> Option<String> {
        self.sections.get(&item.id).map(|section| format!("{}:{}", path::name(&self.path), section.first_line))
    }

    pub fn into_files(self) -> Vec<ArchiveFile> {
        let text = (!self.text.is_empty()).then_some(ArchiveFile::Text { path: self.path, text: self.text });
        text.into_iter().chain(self.images).collect()
    }

    fn add(&mut self, call: &Item) {
        let start = self.text.len();
        self.text.extend(["=== ", &call.name, "\n"]);
        for (key, value) in &call.content.arguments {
            self.text.extend([key.as_str(), if value.contains('\n') { ":\n" } else { ": " }, value, "\n"]);
        }
        self.text.extend([if call.is_error { "--- error\n" } else { "--- result\n" }, &call.content.text, "\n"]);
        for image in 0..call.content.images {
            let (stem, number) = self.path.trim_end_matches(".log").rsplit_once('-').unwrap_or_default();
            let path = format!("{stem}-{}.log", number.parse().unwrap_or(0_usize) + self.images.len() + 1);
            self.text.extend(["[An image. To see it, read ", &path, "]\n"]);
            self.images.push(ArchiveFile::Image { path, entry: call.result_entry.clone().unwrap_or_default(), image });
        }
        let lines = line_count(&self.text[start..]);
        self.sections.insert(call.id, Section { first_line: self.lines + 1, lines });
        self.lines += lines;
    }
}
