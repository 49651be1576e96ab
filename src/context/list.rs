//! The short list that remains of the calls that went whole. Each shed takes the last one's list into its own.

use rustc_hash::FxHashMap;

use super::item::{Item, MARKER, Purpose};
use super::lines::Part;
use super::stubs::{self, Archive};
use super::verdict::verdict;
use crate::report::counted;

const OPENING: &str = "Old calls were taken out of your context";
const PLACE: &str = " → ";
/// Each verb, in the order of the list, with how many of its newest rows stay. A row with quoted lines always does.
/// Changes come first, since a compaction's summary is made from the start of a result only.
const VERBS: [(&str, usize); 5] = [("changed", 60), ("ran", 12), ("called", 4), ("read", 30), ("searched", 0)];
const FAILED: &str = " (failed at the time)";

/// The result of the call that carries the list is its own stub, and then the list.
pub fn split(item: &Item) -> Option<(&str, &str)> {
    let (stub, list) = item.content.text.split_once("\n\n").filter(|_| item.is_stub)?;
    list.strip_prefix(MARKER)?.trim_start().starts_with(OPENING).then_some((stub, list))
}

pub fn is_list(item: &Item) -> bool {
    split(item).is_some()
}

#[derive(Default)]
struct Row {
    heading: String,
    quotes: Vec<String>,
    is_wanted: bool,
}

/// Oldest first. A row that comes again moves to the end, and leaves an empty one behind.
#[derive(Default)]
pub struct List {
    rows: Vec<Row>,
    places: FxHashMap<String, usize>,
}

impl List {
    pub fn add(&mut self, call: &Item, quotes: &[usize], archive: &Archive) {
        if is_list(call) {
            return self.add_list(call, quotes);
        }
        let subject = match (call.access, &call.paths[..]) {
            // A read or an edit that failed has changed nothing, and says nothing.
            (Purpose::Change | Purpose::Read, _) if call.is_error => return,
            (Purpose::Change, [_]) => return self.add_file("changed", &call.label, stubs::quoted(call, quotes)),
            (Purpose::Read, [_]) => return self.add_file("read", &call.label, stubs::quoted(call, quotes)),
            (Purpose::Run, _) => "ran".into(),
            (Purpose::Other, _) => format!("called {}", call.name),
            _ => "searched".into(),
        };
        for file in &call.content.files {
            self.add_file(if call.access == Purpose::Read { "read" } else { "changed" }, file, Vec::new());
        }
        let mut heading = format!("{subject} {}{}", call.label, if call.is_error { FAILED } else { "" });
        heading.extend(archive.place_of(call).map(|place| format!("{PLACE}{place}")));
        heading.extend(verdict(call).iter().flat_map(|line| [" | ", line]));
        let mut lines = stubs::quoted(call, quotes);
        lines.retain(|line| !heading.contains(line.trim_start()));
        self.push(Row { heading, quotes: lines, is_wanted: !quotes.is_empty() });
    }

    fn add_file(&mut self, verb: &str, file: &str, quotes: Vec<String>) {
        self.push(Row { heading: format!("{verb} {file}"), quotes, is_wanted: false });
    }

    pub fn text(&self, folder: &str) -> String {
        let mut lines = vec![format!(
            "{MARKER} {OPENING}. Listed are the files that they changed or read and the latest \
             commands. Read a file again before you edit it. All calls and outputs are in the logs in {folder}/, \
             at the line after →. Indented are scattered single lines, as they were then.]"
        )];
        for (verb, most) in VERBS {
            let rows: Vec<&Row> = self.rows.iter().filter(|row| row.heading.starts_with(verb)).collect();
            let first_new = rows.len().saturating_sub(most);
            let stays = |&(at, row): &(usize, &&Row)| at >= first_new || row.is_wanted || !row.quotes.is_empty();
            let staying: Vec<&&Row> = rows.iter().enumerate().filter(stays).map(|(_, row)| row).collect();
            if verb == VERBS[0].0 && staying.len() < rows.len() {
                lines.push(format!("and before these, {}", counted(rows.len() - staying.len(), "more changed file")));
            }
            lines.extend(staying.iter().flat_map(|row| [&row.heading].into_iter().chain(&row.quotes)).cloned());
        }
        lines.join("\n")
    }

    fn add_list(&mut self, list: &Item, quotes: &[usize]) {
        let mut wanted = quotes
            .iter()
            .map(|&at| &list.content.lines.all[at])
            .filter(|line| line.part == Part::Text)
            .map(|line| line.number)
            .peekable();
        for (number, line) in list.content.text.split('\n').enumerate() {
            let is_wanted = wanted.next_if_eq(&number).is_some();
            if !line.starts_with(' ') {
                self.push(Row { heading: line.into(), quotes: Vec::new(), is_wanted });
            } else if let Some(row) = self.rows.last_mut().filter(|_| is_wanted) {
                row.quotes.push(line.into());
            }
        }
    }

    fn push(&mut self, mut row: Row) {
        let subject = row.heading.split(PLACE).next().unwrap_or_default().trim_end_matches(FAILED);
        // That a file was changed says that it was read.
        let changed = subject
            .strip_prefix("read ")
            .map(|file| format!("changed {file}"))
            .filter(|it| self.places.contains_key(it));
        let read = subject.strip_prefix("changed ").and_then(|file| self.places.remove(&format!("read {file}")));
        let earlier = self.places.insert(changed.clone().unwrap_or_else(|| subject.into()), self.rows.len());
        for at in earlier.into_iter().chain(read) {
            let earlier = std::mem::take(&mut self.rows[at]);
            // An earlier run's lines would pass for this one's.
            if !row.heading.starts_with("ran ") {
                row.quotes.splice(..0, earlier.quotes);
            }
        }
        self.rows.push(Row { heading: changed.unwrap_or(row.heading), ..row });
    }
}
