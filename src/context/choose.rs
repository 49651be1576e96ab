//! What a shed takes: from the newest item to the oldest, each call against what is sure to stay.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Context;
use super::chance::{EDIT_WEIGHTS, NAME_WEIGHTS, chance};
use super::item::{Item, ItemKind, MARKER, Purpose};
use super::lines::{Line, Name, Part, is_declaration, names_in};
use super::list::is_list;
use super::rewrite::Fate;
use super::stubs;
use crate::tokens::estimate;

/// The last steps stay as they are, and so does the text of the files that they used.
const RECENT_STEPS: usize = 3;
/// Until this age a call stays, with a stub for its result. Then it goes whole.
const STUB_STEPS: usize = 5;
/// A model that has read many files comes back to few of them, so only this many reads stay on the chance of it.
const MOST_SPARE_READS: usize = 10;
/// It is worth holding this many tokens to spare the model one edit from memory, and one look-up of a name.
const EDIT_WORTH: f64 = 11_500.0;
const NAME_WORTH: f64 = 800.0;
/// What a stub, or a call's line in the list, takes in any case; and a line's number and indent.
const STUB_TOKENS: usize = 60;
const LISTED_TOKENS: usize = 20;
const QUOTE_TOKENS: usize = 3;
const LONGEST_QUOTE_BYTES: usize = 160;
/// An edit keeps a shorter text that it replaced.
const TRIMMED_FROM_TOKENS: usize = 80;

#[derive(Debug, Default)]
pub struct Choice {
    /// One for each item.
    pub fates: Vec<Fate>,
    /// How many turns the model is expected to spend on reading back, and how many tokens it will read.
    pub detours: f64,
    pub tokens_read_back: f64,
}

impl Choice {
    fn expect(&mut self, item: &Item, chance: f64) {
        self.detours += chance;
        self.tokens_read_back += chance * item.tokens as f64;
    }
}

/// In tokens.
type Worths = FxHashMap<Name, f64>;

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
        let (mut leaving, mut spare_reads) = (Vec::new(), 0);
        for item in self.items.iter().rev() {
            if item.kind == ItemKind::Reasoning && item.step < self.step {
                choice.fates[item.id] = Fate::Drop(Vec::new());
            }
            if !self.is_old_call(item) {
                continue;
            }
            if protected.contains(&item.id) || !(has_archive || item.is_file_read()) {
                held.add(item, true);
                continue;
            }
            let own_lines = self.own_keys(item, &held).count();
            let edit_chance = if item.is_stub || own_lines == 0 {
                0.0
            } else {
                chance(&EDIT_WEIGHTS, self.history.edit_features(item, own_lines, self.step))
            };
            let is_in_use = own_lines > 0 && self.history.last_use_of_files(item) + RECENT_STEPS > self.step;
            let names = self.worth_of_names(item, &held, caution);
            let worth = caution * EDIT_WORTH * edit_chance + self.worth_of_quoting(item, &names);
            let is_young = self.step - item.step < STUB_STEPS || !has_archive;
            let replaced_tokens = item.values(stubs::REPLACED_KEYS).map(estimate).sum::<usize>();
            let freed =
                item.tokens.saturating_sub(replaced_tokens + if is_young { STUB_TOKENS } else { LISTED_TOKENS });
            let is_worth_keeping = !item.is_stub && worth >= freed as f64 && (is_young || own_lines > 0);
            let is_spare_read = is_worth_keeping && !is_in_use && item.access == Purpose::Read;
            spare_reads += usize::from(is_spare_read);
            let is_surplus = is_spare_read && spare_reads > MOST_SPARE_READS;
            if item.is_stub && is_young {
                held.add(item, true);
            } else if (is_in_use && !item.is_stub) || (is_worth_keeping && !is_surplus) {
                let trims = replaced_tokens >= TRIMMED_FROM_TOKENS && !item.is_error;
                choice.fates[item.id] = if trims { Fate::Trim } else { Fate::Keep };
                held.add(item, !trims);
            } else {
                choice.expect(item, edit_chance);
                // A stub keeps its call, and the list names the files.
                if is_young || !item.paths.is_empty() {
                    names_in(&item.label, |name| _ = held.names.insert(name));
                }
                leaving.push((item, is_young, names));
            }
        }
        for (item, is_young, names) in leaving {
            let quotes = self.quotes(item, &names, &mut held);
            let missed = names.iter().filter(|(name, _)| !held.names.contains(name)).map(|(_, worth)| worth);
            choice.expect(item, missed.sum::<f64>() / (caution * NAME_WORTH));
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

    /// For each name that only this item shows. One look brings back all of a call's, so together they are worth one at most.
    fn worth_of_names(&self, item: &Item, held: &Held, caution: f64) -> Worths {
        let (lines, mut chances) = (&item.content.lines, Worths::default());
        for &name in lines.all.iter().flat_map(|line| lines.names_of(line)).filter(|name| !held.names.contains(name)) {
            chances.entry(name).or_insert_with(|| chance(&NAME_WEIGHTS, self.history.name_features(name, self.step)));
        }
        let expected: f64 = chances.values().sum();
        let share = if is_list(item) { 1.0 } else { -(-expected).exp_m1() / expected };
        chances.values_mut().for_each(|chance| *chance *= caution * NAME_WORTH * share);
        chances
    }

    /// The lines that are worth more than their tokens, because they show names that the model may well use again.
    fn quotes(&self, item: &Item, worths: &Worths, held: &mut Held) -> Vec<usize> {
        let lines = &item.content.lines;
        let is_worth_quoting = |&at: &usize| {
            let (line, names) = (&lines.all[at], lines.names_of(&lines.all[at]));
            let worth: f64 =
                names.iter().filter(|name| !held.names.contains(name)).filter_map(|name| worths.get(name)).sum();
            let is_quoted =
                worth > QUOTE_TOKENS as f64 && worth > quote_tokens(item, line) && self.stands_alone(item, line);
            if is_quoted {
                held.names.extend(names);
            }
            is_quoted
        };
        (0..lines.all.len()).filter(is_worth_quoting).collect()
    }

    /// Whether a line tells a reader something without its neighbours: a declaration, a search's hit, a line of a report,
    /// or the use of a name that the model works with.
    fn stands_alone(&self, item: &Item, line: &Line) -> bool {
        let text = stubs::text_of(item, line);
        let is_gone =
            matches!(line.part, Part::Replaced(_)) || line.key.is_some_and(|key| self.history.is_replaced(key));
        let is_used = || item.content.lines.names_of(line).iter().any(|name| self.history.was_used(name));
        let is_code = matches!(item.access, Purpose::Read | Purpose::Change | Purpose::Run) && !item.is_stub;
        text.len() <= LONGEST_QUOTE_BYTES
            && !is_gone
            && !text.contains(MARKER)
            && (!is_code || is_declaration(text) || is_used())
    }

    /// A name counts once, and for no more than it would cost to quote its line.
    fn worth_of_quoting(&self, item: &Item, worths: &Worths) -> f64 {
        let (lines, mut left) = (&item.content.lines, worths.clone());
        let of_line = |line: &Line| {
            let worth: f64 = lines.names_of(line).iter().filter_map(|name| left.remove(name)).sum();
            let can_quote = worth > QUOTE_TOKENS as f64 && self.stands_alone(item, line);
            if can_quote { worth.min(quote_tokens(item, line)) } else { worth }
        };
        lines.all.iter().map(of_line).sum()
    }
}

fn quote_tokens(item: &Item, line: &Line) -> f64 {
    (estimate(stubs::text_of(item, line)) + QUOTE_TOKENS) as f64
}
