//! What a shed takes: from the newest item to the oldest, each call against what is sure to stay.

use rustc_hash::FxHashSet;

use super::Context;
use super::chance::{EDIT_WEIGHTS, NAME_WEIGHTS, chance};
use super::item::{Item, ItemKind, MARKER, Purpose};
use super::lines::{Line, Name, Part, names_in};
use super::rewrite::Fate;
use super::stubs;
use crate::shell::path;
use crate::tokens::estimate;

/// The last steps stay as they are, and so does the text of the files that they used.
const RECENT_STEPS: usize = 3;
/// Until this age a call stays, with a stub for its result. Then it goes whole.
const STUB_STEPS: usize = 8;
/// It is worth holding this many tokens to spare the model one edit from memory, and one look-up of a name.
const EDIT_WORTH: f64 = 9000.0;
const NAME_WORTH: f64 = 900.0;
/// What a stub, or a call's line in the list, takes in any case; and a line's number and indent.
const STUB_TOKENS: usize = 60;
const LISTED_TOKENS: usize = 20;
const QUOTE_TOKENS: usize = 3;
const MOST_OPEN_FAILURES: usize = 3;
/// Two commands that start with the same words count as the same check.
const CHECK_WORDS: usize = 2;
/// Words in the name of a tool whose result is what the user said, or a phase's own account.
const ASKING_WORDS: &[&str] = &["ask", "question", "questions", "questionnaire", "phase"];
const PLANNING_WORDS: &[&str] = &["plan", "plans", "todo", "todos", "blueprint"];

#[derive(Debug, Default)]
pub struct Choice {
    /// One for each item.
    pub fates: Vec<Fate>,
    /// How many turns the model is expected to spend on reading back, and how many tokens it will read.
    pub detours: f64,
    pub tokens_read_back: f64,
}

/// The lines and names that the model will still have.
#[derive(Default)]
struct Held {
    keys: FxHashSet<u64>,
    names: FxHashSet<Name>,
}

impl Held {
    fn add(&mut self, item: &Item, keeps_replaced: bool) {
        let lines = &item.content.lines;
        for line in lines.all.iter().filter(|line| keeps_replaced || !matches!(line.part, Part::Replaced(_))) {
            self.keys.extend(line.key);
            self.names.extend(lines.names_of(line));
        }
    }
}

/// One thing that only an old item shows, with the features from which its chance is worked out. For the fitting.
pub enum Observation {
    Lines(Vec<u64>, [f64; EDIT_WEIGHTS.len()]),
    Name(Name, [f64; NAME_WEIGHTS.len()]),
}

impl Context {
    /// `caution` scales what a need is worth. Without an archive, only what the model can have again may go.
    pub(super) fn choose(&self, caution: f64, has_archive: bool) -> Choice {
        let mut choice = Choice { fates: vec![Fate::Keep; self.items.len()], ..Choice::default() };
        let mut held = self.held_in_any_case();
        let protected = self.protected();
        let mut leaving = Vec::new();
        for item in self.items.iter().rev() {
            if item.kind == ItemKind::Reasoning && item.step < self.step {
                choice.fates[item.id] = Fate::Drop(Vec::new());
            }
            if !self.is_old_call(item) {
                continue;
            }
            let own_lines = self.own_keys(item, &held).count();
            let is_superseded = own_lines == 0 && item.content.lines.all.iter().any(|line| line.key.is_some());
            let is_wanted = (item.is_skill || item.is_pinned) && !is_superseded;
            if is_wanted || protected.contains(&item.id) || !(has_archive || item.is_file_read()) {
                held.add(item, true);
                continue;
            }
            let edit_chance = if item.is_stub || own_lines == 0 {
                0.0
            } else {
                chance(&EDIT_WEIGHTS, self.history.edit_features(item, own_lines, self.step))
            };
            let is_in_use = own_lines > 0 && self.history.last_use_of_files(item) + RECENT_STEPS > self.step;
            let worth = caution * EDIT_WORTH * edit_chance + self.worth_of_names(item, &held, caution);
            let is_young = self.step - item.step < STUB_STEPS || !has_archive;
            let replaced_tokens = item.values(stubs::REPLACED_KEYS).map(estimate).sum::<usize>();
            let freed =
                item.tokens.saturating_sub(replaced_tokens + if is_young { STUB_TOKENS } else { LISTED_TOKENS });
            if item.is_stub && is_young {
                held.add(item, true);
            } else if !item.is_stub && (is_in_use || (worth >= freed as f64 && (is_young || own_lines > 0))) {
                let trims = replaced_tokens > STUB_TOKENS && !item.is_error;
                choice.fates[item.id] = if trims { Fate::Trim } else { Fate::Keep };
                held.add(item, !trims);
            } else {
                choice.detours += edit_chance;
                choice.tokens_read_back += edit_chance * item.tokens as f64;
                // A stub keeps its call, and the list names the files.
                if is_young || !item.paths.is_empty() {
                    names_in(&item.label, |name| _ = held.names.insert(name));
                }
                leaving.push((item, is_young));
            }
        }
        for (item, is_young) in leaving {
            let quotes = self.quotes(item, &mut held, caution);
            choice.fates[item.id] = if is_young { Fate::Stub(quotes) } else { Fate::Drop(quotes) };
        }
        choice
    }

    /// What the two models are asked about, if nothing were shed.
    pub fn observations(&self) -> Vec<Observation> {
        let mut held = self.held_in_any_case();
        let mut found = Vec::new();
        for item in self.items.iter().rev().filter(|item| self.is_old_call(item)) {
            let keys: Vec<u64> = self.own_keys(item, &held).collect();
            if !keys.is_empty() {
                let features = self.history.edit_features(item, keys.len(), self.step);
                found.push(Observation::Lines(keys, features));
            }
            let lines = &item.content.lines;
            let names = lines.all.iter().flat_map(|line| lines.names_of(line)).filter(|name| held.names.insert(**name));
            found.extend(names.map(|&name| Observation::Name(name, self.history.name_features(name, self.step))));
            held.add(item, false);
        }
        found
    }

    pub(super) fn is_old_call(&self, item: &Item) -> bool {
        item.result_entry.is_some() && item.step + RECENT_STEPS <= self.step
    }

    fn held_in_any_case(&self) -> Held {
        let mut held = Held::default();
        self.items.iter().filter(|item| !self.is_old_call(item)).for_each(|item| held.add(item, true));
        held
    }

    /// The lines that an edit could name and that only this item shows.
    fn own_keys(&self, item: &Item, held: &Held) -> impl Iterator<Item = u64> {
        let is_report = |line: &Line| item.access == Purpose::Change && line.part == Part::Text;
        let lines =
            item.content.lines.all.iter().filter(move |it| !matches!(it.part, Part::Replaced(_)) && !is_report(it));
        lines.filter_map(|line| line.key).filter(|key| !held.keys.contains(key) && !self.history.is_replaced(*key))
    }

    fn worth_of_name(&self, name: Name, caution: f64) -> f64 {
        caution * NAME_WORTH * chance(&NAME_WEIGHTS, self.history.name_features(name, self.step))
    }

    /// A name counts for no more than it would cost to quote its line.
    fn worth_of_names(&self, item: &Item, held: &Held, caution: f64) -> f64 {
        let (lines, mut seen) = (&item.content.lines, FxHashSet::default());
        let of_line = |line: &Line| {
            let own = lines.names_of(line).iter().filter(|name| !held.names.contains(name) && seen.insert(**name));
            let worth: f64 = own.map(|name| self.worth_of_name(*name, caution)).sum();
            if worth > 0.0 { worth.min(quote_tokens(item, line)) } else { 0.0 }
        };
        lines.all.iter().map(of_line).sum()
    }

    /// The lines that are worth more than their tokens, because they show names that the model may well use again.
    fn quotes(&self, item: &Item, held: &mut Held, caution: f64) -> Vec<usize> {
        let lines = &item.content.lines;
        let is_worth_quoting = |&at: &usize| {
            let (line, names) = (&lines.all[at], lines.names_of(&lines.all[at]));
            let own = names.iter().filter(|name| !held.names.contains(name));
            let worth: f64 = own.map(|name| self.worth_of_name(*name, caution)).sum();
            let is_quoted = worth > QUOTE_TOKENS as f64
                && !matches!(line.part, Part::Replaced(_))
                && !line.key.is_some_and(|key| self.history.is_replaced(key))
                && worth > quote_tokens(item, line)
                && !stubs::text_of(item, line).contains(MARKER);
            if is_quoted {
                held.names.extend(names);
            }
            is_quoted
        };
        (0..lines.all.len()).filter(is_worth_quoting).collect()
    }

    /// The calls that stay whatever their chance: the user's answers, the plan, open failures, and the text of a new pointer.
    fn protected(&self) -> FxHashSet<usize> {
        let mut protected = FxHashSet::default();
        let (mut checks, mut planners, mut pointed_to) = (FxHashSet::default(), FxHashSet::default(), Vec::new());
        let (mut failures, mut plan_file) = (0, None);
        for item in self.items.iter().rev().filter(|item| item.kind == ItemKind::Call && !item.is_stub) {
            let is_last_run = item.access == Purpose::Run
                && checks.insert(item.label.split(' ').take(CHECK_WORDS).collect::<Vec<_>>());
            let is_open_failure = is_last_run && item.is_error && failures < MOST_OPEN_FAILURES;
            failures += usize::from(is_open_failure);
            let is_other = item.access == Purpose::Other;
            let is_plan = (is_other && item.is_named(PLANNING_WORDS) && planners.insert(&item.name))
                || item.paths.iter().any(|file| is_plan_file(file) && *plan_file.get_or_insert(file) == file);
            let is_answer = is_other && item.is_named(ASKING_WORDS);
            // The next phase has yet to show what it needs of them.
            let is_handed_on =
                self.step < self.handed_on.1 + STUB_STEPS && self.handed_on.0.contains(&item.content.call);
            if is_open_failure || is_handed_on || is_plan || is_answer || pointed_to.contains(&&item.content.call) {
                protected.insert(item.id);
            }
            pointed_to.extend(item.content.points_to.as_ref().filter(|_| !self.is_old_call(item)));
        }
        protected
    }
}

fn quote_tokens(item: &Item, line: &Line) -> f64 {
    (estimate(stubs::text_of(item, line)) + QUOTE_TOKENS) as f64
}

/// Such as `PLAN.md` or `docs/plans/search.md`.
fn is_plan_file(file: &str) -> bool {
    let is_planning = |word: &str| PLANNING_WORDS.iter().any(|planning| word.eq_ignore_ascii_case(planning));
    file.ends_with(".md")
        && (path::name(file).split(['-', '_', '.']).any(is_planning) || is_planning(path::name(path::parent(file))))
}
