//! The chance that the model needs something again: two logistic models, and the history that they draw on.
//!
//! `dev/examples/fit_shedding.rs` fits the weights to recorded conversations. Counts enter as ln(1 + count).

use rustc_hash::{FxHashMap, FxHashSet};

use super::item::{Item, ItemKind, Purpose};
use super::lines::{Name, Part};

/// That the model edits a line which only this call shows, before anything shows it anew.
pub const EDIT_WEIGHTS: [(&str, f64); 7] = [
    ("constant", -4.20),
    ("steps since the call", -0.39),
    ("steps since the model last drew on it", -0.17),
    ("lines that nothing newer shows", 0.74),
    ("is a write or an edit", 1.54),
    ("is the output of a run", -2.34),
    ("is the output of another tool", -2.59),
];

/// That the model writes a rare name, before anything shows it anew.
pub const NAME_WEIGHTS: [(&str, f64); 5] = [
    ("constant", -0.52),
    ("steps in which the model wrote it", 1.19),
    ("steps since it last appeared", -0.57),
    ("has a digit", -0.77),
    ("steps in the conversation", -0.31),
];

/// Using a name counts as drawing on an output only if no more than this many have shown it.
const MOST_SOURCES_DRAWN_ON: usize = 2;

pub fn chance<const N: usize>(weights: &[(&str, f64); N], features: [f64; N]) -> f64 {
    let sum: f64 = weights.iter().zip(features).map(|((_, weight), feature)| weight * feature).sum();
    1.0 / (1.0 + (-sum).exp())
}

#[derive(Clone, Copy, Debug, Default)]
struct Mentions {
    /// The steps in which the model or the user wrote it, and the last of them.
    uses: usize,
    last_use: usize,
    /// The steps whose output showed it, and the last of them.
    sources: usize,
    last_source: usize,
}

/// What has been written and shown so far. It outlasts the items that it was learnt from.
#[derive(Debug, Default)]
pub struct History {
    names: FxHashMap<Name, Mentions>,
    /// The last step that read or changed each file.
    files: FxHashMap<String, usize>,
    /// The lines that edits have taken out of files.
    replaced: FxHashSet<u64>,
}

impl History {
    /// Call it for an item once it is complete: for a call, when its result has come.
    pub(super) fn learn(&mut self, item: &Item) {
        let lines = &item.content.lines;
        for line in &lines.all {
            let is_shown = item.kind == ItemKind::Call && line.part == Part::Text;
            for name in lines.names_of(line) {
                let it = self.names.entry(*name).or_default();
                let (count, last) =
                    if is_shown { (&mut it.sources, &mut it.last_source) } else { (&mut it.uses, &mut it.last_use) };
                *count += usize::from(*count == 0 || *last != item.step);
                *last = item.step;
            }
            match (line.key, line.part) {
                _ if item.paths.is_empty() || item.is_error => {}
                (Some(key), Part::Replaced(_)) => _ = self.replaced.insert(key),
                (Some(key), _) => _ = self.replaced.remove(&key),
                (None, _) => {}
            }
        }
        self.files.extend(item.paths.iter().map(|path| (path.clone(), item.step)));
    }

    pub(super) fn is_replaced(&self, key: u64) -> bool {
        self.replaced.contains(&key)
    }

    /// Whether the model or the user has written the name.
    pub(super) fn was_used(&self, name: &Name) -> bool {
        self.names.get(name).is_some_and(|it| it.uses > 0)
    }

    pub(super) fn last_use_of_files(&self, item: &Item) -> usize {
        item.paths.iter().filter_map(|path| self.files.get(path)).fold(item.step, |last, &step| last.max(step))
    }

    /// In the order of [`EDIT_WEIGHTS`].
    pub(super) fn edit_features(&self, item: &Item, own_lines: usize, now: usize) -> [f64; 7] {
        let lines = &item.content.lines;
        let shown = lines.all.iter().filter(|line| line.part == Part::Text).flat_map(|line| lines.names_of(line));
        let drawn_on = shown.filter_map(|name| self.names.get(name)).filter(|it| it.sources <= MOST_SOURCES_DRAWN_ON);
        let last_use = drawn_on.fold(self.last_use_of_files(item), |last, it| last.max(it.last_use));
        let is = |purpose| f64::from(item.access == purpose);
        let (age, idle) = (log(now.saturating_sub(item.step)), log(now.saturating_sub(last_use)));
        [1.0, age, idle, log(own_lines), is(Purpose::Change), is(Purpose::Run), is(Purpose::Other)]
    }

    /// In the order of [`NAME_WEIGHTS`].
    pub(super) fn name_features(&self, name: Name, now: usize) -> [f64; 5] {
        let it = self.names.get(&name).copied().unwrap_or_default();
        let age = now.saturating_sub(it.last_use.max(it.last_source));
        [1.0, log(it.uses), log(age), f64::from(name.has_digit()), log(now)]
    }
}

fn log(count: usize) -> f64 {
    (count as f64).ln_1p()
}
