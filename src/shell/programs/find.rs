//! `find`: which entries its expression selects, and what it then does with them.

use std::collections::VecDeque;
use std::iter::Peekable;
use std::slice::Iter;

use regex_lite::Regex;

use super::options::is_among;
use crate::shell::bash::both;
use crate::shell::machine::{Machine, Status, UNKNOWN, is_known};
use crate::shell::pattern::{self, Wildcard};
use crate::shell::{Certainty, Kind, path};

const MAX_WORDS: usize = 256;
/// Leaves steps for what is then done to the entries.
const MAX_ENTRIES: usize = 20_000;
const WITHOUT_VALUE: &[&str] = &["-readable", "-writable", "-executable", "-nouser", "-nogroup", "-quit"];
const SWITCHES: &[&str] =
    &["-true", "-xdev", "-mount", "-depth", "-noleaf", "-daystart", "-follow", "-ignore_readdir_race", "-nowarn"];

enum Test<'a> {
    All(Vec<Test<'a>>),
    Any(Vec<Test<'a>>),
    Not(Box<Test<'a>>),
    Name {
        glob: Wildcard,
        whole: bool,
        ignore_case: bool,
    },
    Regex(Regex),
    Type(&'a str),
    Empty,
    /// `-size`, `-mtime` or `-mmin`, and its argument.
    Measure(&'a str, &'a str),
    Fixed(Status),
    Prune,
    Print(&'a str),
    Delete,
    /// `batch` is the place of the paths that `{} +` gathers.
    Run {
        command: Vec<String>,
        in_its_folder: bool,
        batch: Option<usize>,
    },
}

struct Search<'a> {
    words: Peekable<Iter<'a, String>>,
    depths: (usize, usize),
    acts: bool,
    outputs: Vec<&'a str>,
    batches: Vec<(Vec<String>, Vec<String>)>,
    is_pruned: bool,
    /// Deleted after the walk, deepest first.
    to_delete: Vec<(String, bool)>,
}

impl<'a> Search<'a> {
    fn value(&mut self) -> &'a str {
        self.words.next().map_or("", String::as_str)
    }

    fn any(&mut self) -> Test<'a> {
        let mut choices = vec![Vec::new()];
        while let Some(word) = self.words.next_if(|word| *word != ")") {
            match word.as_str() {
                "-o" | "-or" => choices.push(Vec::new()),
                "-a" | "-and" => {}
                word => choices.last_mut().expect("it starts with one").push(self.one(word)),
            }
        }
        self.words.next();
        Test::Any(choices.into_iter().map(Test::All).collect())
    }

    fn one(&mut self, word: &'a str) -> Test<'a> {
        self.acts |= is_among(&["-print", "-print0", "-printf", "-ls", "-fls", "-delete"], word)
            || ["-exec", "-ok", "-fprint"].iter().any(|start| word.starts_with(start));
        match word {
            "(" => self.any(),
            "!" | "-not" => {
                let next = self.value();
                Test::Not(Box::new(self.one(next)))
            }
            "-name" | "-iname" | "-path" | "-ipath" | "-wholename" => match self.value() {
                glob if is_known(glob) => Test::Name {
                    glob: Wildcard::new(glob),
                    whole: !is_among(&["-name", "-iname"], word),
                    ignore_case: word.starts_with("-i"),
                },
                _ => Test::Fixed(Status::Unknown),
            },
            "-regex" => {
                let source = self.value();
                let source =
                    if source.contains("\\(") { pattern::extended(source).replace("\\+", "+") } else { source.into() };
                pattern::regex(&format!("^(?:{source})$")).map_or(Test::Fixed(Status::Unknown), Test::Regex)
            }
            "-type" => Test::Type(self.value()),
            "-empty" => Test::Empty,
            "-size" | "-mtime" | "-mmin" => Test::Measure(word, self.value()),
            "-prune" => Test::Prune,
            "-delete" => Test::Delete,
            "-print" => Test::Print("\n"),
            "-print0" => Test::Print("\0"),
            "-false" => Test::Fixed(Status::Failure),
            "-exec" | "-execdir" | "-ok" | "-okdir" => {
                let mut command: Vec<String> = Vec::new();
                let ends = |word: &str, command: &[String]| {
                    word == ";" || word == "+" && command.last().is_some_and(|last| last == "{}")
                };
                while let Some(word) = self.words.next_if(|word| !ends(word, &command)) {
                    command.push(word.clone());
                }
                let in_its_folder = word.ends_with("dir");
                let batch = (self.value() == "+" && !in_its_folder).then_some(self.batches.len());
                self.batches.extend(batch.map(|_| (command[..command.len() - 1].to_vec(), Vec::new())));
                Test::Run { command, in_its_folder, batch }
            }
            _ if is_among(SWITCHES, word) => Test::Fixed(Status::Success),
            _ if is_among(WITHOUT_VALUE, word) || !word.starts_with('-') => Test::Fixed(Status::Unknown),
            "-ls" => Test::Print(UNKNOWN),
            _ => {
                let value = self.value();
                match word {
                    "-mindepth" => self.depths.0 = value.parse().unwrap_or(0),
                    "-maxdepth" => self.depths.1 = value.parse().unwrap_or(usize::MAX),
                    "-printf" => {
                        return Test::Print(match value {
                            r"%p\n" => "\n",
                            r"%p\0" => "\0",
                            _ => UNKNOWN,
                        });
                    }
                    "-fprint" | "-fprint0" | "-fls" | "-fprintf" => {
                        self.outputs.push(value);
                        self.words.next_if(|_| word == "-fprintf");
                    }
                    "-regextype" => {}
                    _ => return Test::Fixed(Status::Unknown),
                }
                Test::Fixed(Status::Success)
            }
        }
    }
}

impl Machine<'_> {
    pub(super) fn find(&mut self, arguments: &[String]) -> Status {
        let (flags, arguments) =
            arguments.split_at(arguments.iter().take_while(|word| is_among(&["-H", "-L", "-P", "-E"], word)).count());
        let is_start = |word: &&String| !word.starts_with('-') && !is_among(&["(", "!"], word);
        let (starts, words) = arguments.split_at(arguments.iter().take_while(is_start).count());
        if words.len() > MAX_WORDS {
            return self.opaque();
        }
        let words = words.iter().peekable();
        let (outputs, batches, to_delete) = Default::default();
        let mut search =
            Search { words, depths: (0, usize::MAX), acts: false, outputs, batches, is_pruned: false, to_delete };
        let mut test = search.any();
        if !search.acts {
            test = Test::All(vec![test, Test::Print("\n")]);
        }
        search.outputs.iter().for_each(|file| self.write(file));
        let starts = if starts.is_empty() { &[".".to_string()] } else { starts };
        // One unknown entry stands for all, which is enough unless something is done to it.
        let can_walk = self.may_read_disk() && starts.iter().all(|start| self.absolute(start).is_some());
        if can_walk {
            self.walk(starts, &test, &mut search);
        }
        if !can_walk || self.has_unseen_files || flags.iter().any(|flag| flag == "-L") {
            self.evaluate(&test, UNKNOWN, None, &mut search);
        }
        for (command, paths) in search.batches.into_iter().filter(|(_, paths)| !paths.is_empty()) {
            self.spawn(&[command, paths].concat());
        }
        for (entry, is_sure) in search.to_delete.into_iter().rev() {
            let delete = |machine: &mut Self| {
                machine.delete(&entry, false);
                Status::Likely
            };
            if is_sure {
                delete(self)
            } else {
                self.doubtfully(delete)
            };
        }
        Status::Likely
    }

    /// Level by level, so that what lies near the top is seen before the limit on steps is met.
    fn walk(&mut self, starts: &[String], test: &Test, search: &mut Search) {
        let kind_of = |start: &String| self.files.kind(&self.real(start, false)?);
        let mut pending: VecDeque<_> =
            starts.iter().filter_map(|start| Some((start.clone(), kind_of(start)?, 0))).collect();
        let mut listed = 0;
        while let Some((entry, kind, depth)) = pending.pop_front() {
            search.is_pruned = false;
            if depth >= search.depths.0 {
                self.evaluate(test, &entry, Some(kind), search);
            }
            if kind != Kind::Folder || search.is_pruned || depth >= search.depths.1 {
                continue;
            }
            if listed > MAX_ENTRIES {
                self.has_unseen_files = true;
                continue;
            }
            let names = self.list(&entry);
            listed += names.len();
            pending.extend(names.into_iter().map(|(name, kind)| (path::join(&entry, &name), kind, depth + 1)));
        }
    }

    /// Without a kind, the entry is the unknown one.
    fn evaluate(&mut self, test: &Test, entry: &str, kind: Option<Kind>, search: &mut Search) -> Status {
        match (test, kind) {
            (Test::All(tests) | Test::Any(tests), _) => {
                let flip = |status: Status| if matches!(test, Test::Any(_)) { !status } else { status };
                let mut so_far = Status::Success;
                for inner in tests {
                    let mut next = Status::Unknown;
                    let mut evaluate = |machine: &mut Self| {
                        next = machine.evaluate(inner, entry, kind, search);
                        next
                    };
                    match so_far {
                        Status::Failure => break,
                        Status::Success => evaluate(self),
                        _ => self.doubtfully(evaluate),
                    };
                    so_far = both(so_far, flip(next));
                }
                flip(so_far)
            }
            (Test::Not(inner), _) => !self.evaluate(inner, entry, kind, search),
            (Test::Fixed(status), _) => *status,
            (Test::Prune, _) => {
                search.is_pruned = true;
                Status::Success
            }
            (Test::Print(end), _) => {
                self.print(&format!("{entry}{end}"));
                Status::Success
            }
            (Test::Delete, _) => {
                search.to_delete.push((entry.into(), self.certainty > Certainty::Doubtful));
                Status::Success
            }
            (Test::Run { batch: Some(batch), .. }, _) => {
                let is_sure = self.certainty > Certainty::Doubtful;
                search.batches[*batch].1.push(if is_sure { entry.into() } else { UNKNOWN.into() });
                Status::Success
            }
            (Test::Run { command, in_its_folder, .. }, _) => {
                let is_moved = *in_its_folder && kind.is_some();
                let name = if is_moved { format!("./{}", path::name(entry)) } else { entry.into() };
                let words: Vec<String> = command.iter().map(|word| word.replace("{}", &name)).collect();
                let folder = if is_moved {
                    path::parent(entry)
                } else if *in_its_folder {
                    UNKNOWN
                } else {
                    "."
                };
                self.in_folder(folder, |machine| machine.spawn(&words))
            }
            (_, None) => Status::Unknown,
            (Test::Name { glob, whole, ignore_case }, _) => {
                glob.matches_case(if *whole { entry } else { path::name(entry) }, *ignore_case).into()
            }
            (Test::Regex(regex), _) => regex.is_match(entry).into(),
            (Test::Type(letters), Some(kind)) => letters.contains(['f', 'd', 'l'][kind as usize]).into(),
            (Test::Empty, Some(Kind::Folder)) => self.list(entry).is_empty().into(),
            (Test::Empty, _) => self.measure(entry, "-size", "0").unwrap_or(Status::Unknown),
            (Test::Measure(what, amount), _) => self.measure(entry, what, amount).unwrap_or(Status::Unknown),
        }
    }

    fn measure(&self, word: &str, what: &str, amount: &str) -> Option<Status> {
        let entry = self.files.entry(&self.real(word, false).filter(|real| !self.files.is_rewritten(real))?)?;
        let actual = match (what, amount.chars().last()?) {
            ("-mtime", _) => (entry.age_seconds / 86400.0).floor(),
            ("-mmin", _) => entry.age_seconds / 60.0,
            (_, 'c') => entry.bytes,
            (_, unit) => (entry.bytes / "kMG".find(unit).map_or(512.0, |power| f64::from(1024 << (10 * power)))).ceil(),
        };
        let bound = f64::from(amount.trim_matches(|letter: char| !letter.is_ascii_digit()).parse::<u32>().ok()?);
        Some(Status::from(match amount.as_bytes()[0] {
            b'+' => actual > bound,
            b'-' => actual < bound,
            _ => actual.ceil() == bound,
        }))
    }
}
