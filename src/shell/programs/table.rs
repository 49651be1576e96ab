//! Reads `table.txt`.
//!
//! A field is a list of options, or `always`:
//!
//! | Field | The options that... |
//! |---|---|
//! | `values`, `attached` | take a value, or take one only in the same word |
//! | `output` | name a file that is written |
//! | `when`, `unless` | turn the action on, or off |
//! | `script` | give the code that is otherwise the first operand |
//! | `into`, `chdir` | name the destination folder, or the working folder |
//! | `deep`, `keeps`, `replaces`, `removes`, `last` | descend, spare what exists, replace links, delete the source, write only the last operand |
//! | `runs`, `opaque` | make it do more than the row says |
//! | `manages` | let it update its lock file on the way |
//!
//! `skip` counts operands that are not acted on, `suffix` is a compressor's, `language` names an editor's scripts,
//! `scripts` a manager's file of scripts, and `installs` and `reads` list its subcommands.
//!
//! These tell the digests whether output was asked for:
//!
//! | Field | Meaning |
//! |---|---|
//! | `prints` | `content` that it was asked to show; its `input`, so that a log stays that log; `little`; what its `code` prints; a query's `rows` |
//! | `shows` | the subcommands and options with which it prints content |
//! | `silent`, `selects` | the options with which it prints nothing, or only chosen lines of its input |

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::options::{Options, Takes};

const TABLE: &str = include_str!("table.txt");
const FIELDS: &[&str] = &[
    "values", "attached", "output", "when", "unless", "script", "into", "chdir", "deep", "keeps", "replaces",
    "removes", "last", "runs", "opaque", "manages", "skip", "suffix", "language", "scripts", "installs", "reads",
    "prints", "shows", "silent", "selects",
];
const WITH_VALUES: [&str; 5] = ["values", "output", "script", "into", "chdir"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    /// Opaque. The row only says what it prints.
    Unknown,
    /// Changes nothing but its `output`.
    Read,
    /// As `Read`, and what it prints is worked out.
    Print,
    Grep,
    Delete,
    /// Makes the files that are missing.
    Create,
    Mkdir,
    Mode,
    /// Opens its operands for writing.
    Write,
    /// Puts edited copies in the place of its operands.
    Edit,
    /// Writes its operands if its commands say so.
    Editor,
    /// Writes its first operand if its SQL says so.
    Database,
    Dd,
    Rename,
    Copy,
    Move,
    Link,
    Rsync,
    Compress,
    Tar,
    Zip,
    Unzip,
    /// Takes an archive and a folder.
    Extract,
    Patch,
    Find,
    Xargs,
    /// Runs its operands as a command.
    Wrap,
    Shell,
    Powershell,
    /// An interpreter of another language.
    Code,
    Git,
    Manager,
}

#[derive(Clone)]
pub struct Row {
    pub action: Action,
    fields: Vec<(&'static str, Vec<&'static str>)>,
}

struct Table {
    rows: Vec<Row>,
    by_name: FxHashMap<&'static str, usize>,
}

static PROGRAMS: LazyLock<Table> = LazyLock::new(|| {
    let mut table = Table { rows: Vec::new(), by_name: FxHashMap::default() };
    for line in TABLE.lines().filter(|line| !line.is_empty() && !line.starts_with('#') && example(line).is_none()) {
        let mut columns = line.split('|').map(str::trim);
        if let Some(names) = columns.next().filter(|names| !names.is_empty()) {
            let action = serde_json::from_value(columns.next().into()).expect("a row names an action");
            table.by_name.extend(names.split(' ').map(|name| (name, table.rows.len())));
            table.rows.push(Row { action, fields: Vec::new() });
        }
        for field in columns.flat_map(str::split_whitespace) {
            let (name, list) = field.split_once('=').filter(|(name, _)| FIELDS.contains(name)).expect("a known field");
            table.rows.last_mut().expect("fields follow a row").fields.push((name, list.split(',').collect()));
        }
    }
    table
});

fn example(line: &str) -> Option<(&str, &str)> {
    line.strip_prefix("    ")?.split_once(" =>").map(|(command, effects)| (command, effects.trim()))
}

/// Each example of the table: a command and its effects.
pub fn examples() -> impl Iterator<Item = (&'static str, &'static str)> {
    TABLE.lines().filter_map(example)
}

/// In lower case, without its folder or `.exe`.
pub fn program_name(path: &str) -> String {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path).to_ascii_lowercase();
    name.trim_end_matches(".exe").trim_end_matches(".cmd").to_string()
}

/// The row for a command, and the arguments that it describes.
pub fn find(words: &[String]) -> Option<(&'static Row, &[String])> {
    let name = program_name(words.first()?);
    if let Some(row) = words.get(1).and_then(|word| named(&format!("{name}:{word}"))) {
        return Some((row, &words[2..]));
    }
    Some((row_of(&name)?, &words[1..]))
}

/// The row of a program, with or without its version, as in `python3.12`.
pub fn row_of(program: &str) -> Option<&'static Row> {
    named(program).or_else(|| named(program.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.')))
}

fn named(name: &str) -> Option<&'static Row> {
    PROGRAMS.by_name.get(name).map(|index| &PROGRAMS.rows[*index])
}

impl Row {
    pub fn list(&self, name: &str) -> &[&'static str] {
        self.fields.iter().find(|(field, _)| *field == name).map_or(&[], |(_, list)| list)
    }

    /// A field that holds one word.
    pub fn field(&self, name: &str) -> Option<&'static str> {
        self.list(name).first().copied()
    }

    pub fn lists(&self, name: &str, word: &str) -> bool {
        self.list(name).contains(&word)
    }

    /// Whether one of the field's options is given.
    pub fn is(&self, name: &str, options: &Options) -> bool {
        self.lists(name, "always") || options.has(self.list(name))
    }

    pub fn value<'o>(&self, name: &str, options: &'o Options) -> Option<&'o str> {
        options.value(self.list(name))
    }

    pub fn options(&self, arguments: &[String]) -> Options {
        use Action::{Code, Git, Shell, Wrap, Xargs};
        let takes = |flag: &str| match () {
            () if self.lists("attached", flag) => Takes::Attached,
            () if WITH_VALUES.iter().any(|field| self.lists(field, flag)) => Takes::Value,
            () => Takes::Nothing,
        };
        Options::parse_with(arguments, takes, matches!(self.action, Code | Git | Shell | Wrap | Xargs))
    }

    /// The operands that are acted on.
    pub fn subjects<'o>(&self, options: &'o Options) -> &'o [String] {
        let skip = self.field("skip").and_then(|count| count.parse().ok()).unwrap_or(0);
        options.operands.get(skip..).unwrap_or_default()
    }

    /// The command that a wrapper runs, without the assignments before it.
    pub fn wrapped<'o>(&self, options: &'o Options) -> &'o [String] {
        let words = self.subjects(options);
        &words[words.iter().take_while(|word| word.contains('=') || *word == "-").count()..]
    }
}
