//! Reads `table.txt`.
//!
//! A field is a list of options, or `always`:
//!
//! | Field | The options that... |
//! |---|---|
//! | `flags` | do nothing that matters here, with letters run together; or `any`. An option that the row lacks makes it opaque |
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
//! These tell whether it changes a remote system. `a:b` stands for two operands in a row, and `a` also for `a-b`:
//!
//! | Field | Meaning |
//! |---|---|
//! | `changes`, `reads` | subcommands. The first of `depth` operands that is listed decides, and an empty entry stands for none |
//! | `uploads` | the subcommands that change their last operand, if it is remote |
//! | `method`, `sends` | the options that name an HTTP method, or give a body |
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
use crate::shell::machine::UNKNOWN;

const TABLE: &str = include_str!("table.txt");
const FIELDS: &[&str] = &[
    "values", "attached", "output", "when", "unless", "script", "into", "chdir", "deep", "keeps", "replaces",
    "removes", "last", "runs", "opaque", "manages", "skip", "suffix", "language", "scripts", "installs", "reads",
    "prints", "shows", "silent", "selects", "flags", "changes", "depth", "uploads", "method", "sends",
];
const WITH_VALUES: [&str; 7] = ["values", "output", "script", "into", "chdir", "method", "sends"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    /// Opaque. The row only says what it prints, or what it does to a remote system.
    Unknown,
    /// As `Unknown`, and whatever is not listed in `reads` changes a remote system.
    Remote,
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
            let fields = &mut table.rows.last_mut().expect("fields follow a row").fields;
            match fields.iter_mut().find(|(known, _)| *known == name) {
                Some((_, items)) => items.extend(list.split(',')),
                None => fields.push((name, list.split(',').collect())),
            }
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
        let takes = |flag: &str| match () {
            () if self.lists("attached", flag) => Takes::Attached,
            () if WITH_VALUES.iter().any(|field| self.lists(field, flag)) => Takes::Value,
            () => Takes::Nothing,
        };
        Options::parse_with(arguments, takes, self.stops_at_operand())
    }

    /// Whether the row accounts for every option, and for each word that might turn out to be one.
    pub fn knows(&self, options: &Options) -> bool {
        let is_among_letters = |flag: &str| {
            let letter = flag.strip_prefix('-').filter(|letter| letter.len() == 1);
            let mut groups = self.list("flags").iter().filter(|group| !group.starts_with("--")).chain(&["0123456789"]);
            letter.is_some_and(|letter| groups.any(|group| group.contains(letter)))
        };
        let is_listed = |flag: &str| self.items().any(|item| item == flag) || is_among_letters(flag);
        let may_hide_option = !self.stops_at_operand() && options.operands.iter().any(|word| word.starts_with(UNKNOWN));
        self.lists("flags", "any") || options.flags().all(is_listed) && !may_hide_option
    }

    /// With the long options written out, of which getopt takes any start that is unambiguous.
    pub fn unabbreviated(&self, arguments: &[String]) -> Vec<String> {
        let written_out = |word: &str| {
            let start = word.split('=').next().filter(|start| start.len() > 2 && start.starts_with("--"))?;
            let mut candidates = self.items().filter(|item| item.starts_with(start));
            let option = candidates.next().filter(|first| candidates.all(|other| other == *first))?;
            Some(format!("{option}{}", &word[start.len()..]))
        };
        let are_options = |word: &&String| *word != "--" && !self.stops_at_operand() && !self.lists("flags", "any");
        let (options, rest) = arguments.split_at(arguments.iter().take_while(are_options).count());
        options
            .iter()
            .map(|word| written_out(word).unwrap_or_else(|| word.clone()))
            .chain(rest.iter().cloned())
            .collect()
    }

    fn items(&self) -> impl Iterator<Item = &'static str> {
        self.fields.iter().flat_map(|(_, list)| list).copied()
    }

    /// Whether what follows its first operand is for another program.
    fn stops_at_operand(&self) -> bool {
        matches!(self.action, Action::Code | Action::Git | Action::Shell | Action::Wrap | Action::Xargs)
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
