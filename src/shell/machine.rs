//! The state of a command that is being followed. Shells and programs add their behaviour in their own files.

use std::rc::Rc;

use rable::Node;
use rustc_hash::FxHashMap;

use super::files::Files;
use super::{Analysis, Certainty, Change, Destructive, Disk, Effect, Entry, Kind, Place, path};

/// Stands in a word or a stream for text that only running the command would tell. It is not a character.
pub const UNKNOWN: &str = "\u{FFFF}";
/// Commands followed and entries listed. Past this the rest is opaque.
const MAX_STEPS: usize = 60_000;
const MAX_TRANSIENT: usize = 100;
/// Bytes of text expanded, read and printed. Past this the rest is opaque.
const MAX_TEXT: usize = 16 << 20;
/// Compound commands, substitutions, functions and scripts inside one another. Past this the inside is opaque.
const MAX_DEPTH: usize = 100;
const MAX_PATH_BYTES: usize = 4096;

pub fn is_known(text: &str) -> bool {
    !text.contains(UNKNOWN)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Success,
    Failure,
    /// A program that is run in the hope that it succeeds.
    Likely,
    /// A test that could go either way.
    Unknown,
}

impl From<bool> for Status {
    fn from(success: bool) -> Self {
        if success { Self::Success } else { Self::Failure }
    }
}

impl std::ops::Not for Status {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Success => Self::Failure,
            Self::Failure => Self::Success,
            _ => Self::Unknown,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Jump {
    Continue,
    Break,
    Return,
    Exit,
}

/// What a subshell gets a copy of.
#[derive(Clone, Default)]
pub struct Scope {
    /// As `cd` keeps it, with links unresolved.
    pub cwd: String,
    pub pushed: Vec<String>,
    /// Every variable is a list. An empty one is unset.
    pub variables: FxHashMap<String, Rc<[String]>>,
    /// The values that local variables hide until their function returns.
    pub shadowed: Vec<(String, Rc<[String]>)>,
    /// From `$0` on.
    pub arguments: Vec<String>,
    pub functions: FxHashMap<String, Rc<Node>>,
    /// The names given to `shopt -s`.
    pub options: Vec<String>,
    /// Code that was not followed may have set any variable.
    pub has_unseen_variables: bool,
}

pub struct Machine<'a> {
    pub place: &'a Place,
    pub files: Files<'a>,
    pub analysis: Analysis,
    pub scope: Scope,
    pub input: String,
    pub output: String,
    pub jump: Option<Jump>,
    pub certainty: Certainty,
    /// What runs now counts on an earlier program's success.
    pub is_assumed: bool,
    /// A branch that may or may not be taken has left the script or loop.
    pub may_have_jumped: bool,
    pub in_script: bool,
    /// Files may exist that `files` does not show.
    pub has_unseen_files: bool,
    pub temporaries: usize,
    is_thorough: bool,
    skipped_a_read: bool,
    met_unknown_text: bool,
    steps: usize,
    text: usize,
    depth: usize,
}

impl<'a> Machine<'a> {
    /// Most commands are settled without a look into files or trees. Only one that lacked what such a look would have
    /// told is followed a second time, thoroughly.
    pub fn analyse(place: &'a Place, disk: &'a dyn Disk, follow: impl Fn(&mut Machine)) -> Analysis {
        let mut machine = Self::new(place, disk, false);
        follow(&mut machine);
        if machine.skipped_a_read && machine.met_unknown_text {
            machine = Self::new(place, disk, true);
            follow(&mut machine);
        }
        let created = machine.analysis.effects.iter().filter(|effect| effect.change == Change::Create);
        let gone = created.take(MAX_TRANSIENT).filter(|effect| machine.files.kind(&effect.path).is_none());
        machine.analysis.transient = gone.map(|effect| effect.path.clone()).collect();
        machine.analysis
    }

    fn new(place: &'a Place, disk: &'a dyn Disk, is_thorough: bool) -> Self {
        Self {
            place,
            files: Files::new(disk),
            analysis: Analysis::default(),
            scope: Scope { cwd: place.cwd.clone(), arguments: vec!["bash".into()], ..Scope::default() },
            input: String::new(),
            output: String::new(),
            jump: None,
            certainty: Certainty::Sure,
            is_assumed: false,
            may_have_jumped: false,
            in_script: false,
            has_unseen_files: false,
            temporaries: 0,
            is_thorough,
            skipped_a_read: false,
            met_unknown_text: false,
            steps: 0,
            text: 0,
            depth: 0,
        }
    }

    /// Whether to pay for a look into a file or a tree.
    pub fn may_read_disk(&mut self) -> bool {
        self.skipped_a_read = true;
        self.is_thorough
    }

    /// Something runs that cannot be followed.
    pub fn opaque(&mut self) -> Status {
        (self.analysis.opaque, self.analysis.runs_unknown_code, self.has_unseen_files) = (true, true, true);
        self.print(UNKNOWN);
        Status::Likely
    }

    /// Something could be followed if a word or a text were known.
    pub fn unknown_text(&mut self) -> Status {
        self.met_unknown_text = true;
        self.opaque()
    }

    /// A known program changes a path that is not known.
    pub fn unknown_path(&mut self) {
        (self.analysis.opaque, self.met_unknown_text, self.has_unseen_files) = (true, true, true);
    }

    /// Counts work, and tells whether there is room for it.
    pub fn spend(&mut self, steps: usize, text: usize) -> bool {
        (self.steps, self.text) = (self.steps.saturating_add(steps), self.text.saturating_add(text));
        let has_room = self.steps <= MAX_STEPS && self.text <= MAX_TEXT;
        self.analysis.opaque |= !has_room;
        self.analysis.runs_unknown_code |= !has_room;
        has_room
    }

    pub fn print(&mut self, text: &str) {
        if self.spend(0, text.len()) {
            self.output += text;
        }
    }

    pub fn nested(&mut self, run: impl FnOnce(&mut Self) -> Status) -> Status {
        if self.depth >= MAX_DEPTH || !self.spend(1, 0) {
            return self.opaque();
        }
        self.depth += 1;
        let status = run(self);
        self.depth -= 1;
        status
    }

    pub fn subshell(&mut self, run: impl FnOnce(&mut Self) -> Status) -> Status {
        self.spend(0, self.scope.variables.len() * 64);
        let (scope, may_have_jumped) = (self.scope.clone(), self.may_have_jumped);
        let status = self.nested(run);
        (self.scope, self.may_have_jumped, self.jump) = (scope, may_have_jumped, None);
        status
    }

    /// What `run` prints.
    pub fn capture(&mut self, run: impl FnOnce(&mut Self) -> Status) -> (String, Status) {
        let outer = std::mem::take(&mut self.output);
        let status = run(self);
        (std::mem::replace(&mut self.output, outer), status)
    }

    /// Follows a branch that may or may not be taken. Whatever it sets is unknown afterwards.
    pub fn perhaps(&mut self, run: impl FnOnce(&mut Self) -> Status) -> Status {
        self.spend(0, self.scope.variables.len() * 64);
        let (before, certainty) = (self.scope.clone(), self.certainty);
        self.certainty = certainty.min(if self.in_script { Certainty::Doubtful } else { Certainty::Possible });
        if !self.capture(run).0.is_empty() {
            self.print(UNKNOWN);
        }
        self.certainty = certainty;
        self.may_have_jumped |= self.jump.take().is_some();
        for (name, value) in &mut self.scope.variables {
            if before.variables.get(name) != Some(value) {
                *value = [UNKNOWN.into()].into();
            }
        }
        if self.scope.cwd != before.cwd {
            self.scope.cwd = UNKNOWN.into();
        }
        if self.scope.arguments != before.arguments {
            self.scope.arguments = vec![UNKNOWN.into(); 10];
        }
        Status::Unknown
    }

    /// Follows what is only a guess.
    pub fn doubtfully(&mut self, run: impl FnOnce(&mut Self) -> Status) -> Status {
        let in_script = std::mem::replace(&mut self.in_script, true);
        let status = self.perhaps(run);
        self.in_script = in_script;
        status
    }

    pub fn record(&mut self, path: String, change: Change) {
        let certainty = if self.in_script && self.may_have_jumped { Certainty::Doubtful } else { self.certainty };
        if certainty != Certainty::Sure {
            (self.met_unknown_text, self.has_unseen_files) = (true, true);
        }
        self.analysis.effects.push(Effect { path, change, certainty, only_where: None });
    }

    pub fn mark(&mut self, destructive: Destructive) {
        if self.certainty > Certainty::Doubtful {
            self.analysis.destructive = self.analysis.destructive.max(Some(destructive));
        }
    }

    pub fn variable(&self, name: &str) -> Rc<[String]> {
        const SET_BY_BASH: [&str; 10] =
            ["RANDOM", "SRANDOM", "SECONDS", "LINENO", "PPID", "UID", "EUID", "OSTYPE", "HOSTNAME", "PIPESTATUS"];
        let value = match name {
            _ if self.scope.variables.contains_key(name) => return self.scope.variables[name].clone(),
            "PWD" => Some(self.scope.cwd.clone()),
            "IFS" => Some(" \t\n".into()),
            "BASH_SOURCE" => self.scope.arguments.first().cloned(),
            _ if SET_BY_BASH.contains(&name) || name.starts_with("BASH") || name == "_" => Some(UNKNOWN.into()),
            _ => self.files.disk.variable(name).or_else(|| self.scope.has_unseen_variables.then(|| UNKNOWN.into())),
        };
        value.into_iter().collect()
    }

    pub fn set(&mut self, name: &str, value: impl Into<String>) {
        self.scope.variables.insert(name.into(), [value.into()].into());
    }

    /// A word as an absolute path, unless it or the folder that it starts from is unknown.
    pub fn absolute(&self, word: &str) -> Option<String> {
        Some(self.place.join(&self.scope.cwd, word)).filter(|path| is_known(path) && path.len() <= MAX_PATH_BYTES)
    }

    pub fn real(&self, word: &str, follow_last: bool) -> Option<String> {
        Some(self.files.resolve(&self.absolute(word)?, follow_last))
    }

    /// What a word leads to, through links.
    pub fn entry(&self, word: &str) -> Option<Entry> {
        self.files.entry(&self.real(word, true).filter(|_| !word.is_empty())?)
    }

    pub fn is_folder(&self, word: &str) -> bool {
        self.entry(word).is_some_and(|entry| entry.kind == Kind::Folder)
    }

    pub fn list(&mut self, word: &str) -> Vec<(String, Kind)> {
        let folder = self.real(word, true).filter(|_| self.spend(1, 0));
        let names = folder.map(|folder| self.files.list(&folder)).unwrap_or_default();
        self.spend(names.len(), 0);
        names
    }

    /// The text of a file, which may be unknown.
    pub fn read(&mut self, word: &str) -> String {
        let text = self.real(word, true).filter(|_| self.spend(1, 0)).and_then(|real| self.files.read(&real));
        text.filter(|text| self.spend(0, text.len())).unwrap_or_else(|| UNKNOWN.into())
    }

    /// As `read`, for a text that most commands only pass on to the terminal.
    pub fn read_if_needed(&mut self, word: &str) -> String {
        if self.may_read_disk() { self.read(word) } else { UNKNOWN.into() }
    }

    /// Runs one of the listings that `Disk::ask` allows.
    pub fn ask(&mut self, program: &str, arguments: &[String]) -> Option<String> {
        // A process costs as much as a great many steps.
        let is_ready = arguments.iter().all(|word| is_known(word)) && self.spend(MAX_STEPS / 16, 0);
        self.files.disk.ask(&self.real(".", true).filter(|_| is_ready)?, program, arguments)
    }

    pub fn change_folder(&mut self, word: &str) -> Status {
        let target = self.absolute(word).map(|path| path::tidy(&path));
        let status = match &target {
            Some(folder) if self.is_folder(folder) => Status::Success,
            Some(_) if !self.has_unseen_files => return Status::Failure,
            _ => Status::Likely,
        };
        let left = std::mem::replace(&mut self.scope.cwd, target.unwrap_or_else(|| UNKNOWN.into()));
        self.set("OLDPWD", left);
        status
    }
}
