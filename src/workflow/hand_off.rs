//! What of a finished phase's work leaves the context. Whether that pays is for the cost rule to say.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{END_TOOL, Task};
use crate::context::{Item, ItemKind, Purpose};
use crate::shell::path;

/// The types of the messages that open a phase, and of the task's other messages to the model.
const BRIEF: &str = "toolflow-phase";
const NOTE: &str = "toolflow-note";
/// A plan that names more than this is better served by reading each file when its turn comes.
const MAX_KEPT_READ_TOKENS: usize = 24_000;
const MIN_REQUESTS_LEFT: usize = 5;

#[derive(Debug, Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct TaskHistory {
    /// The ids of the session's entries since the task began.
    pub entries: HashSet<String>,
    /// What the task has changed, each as `M path`.
    pub changed: Vec<String>,
    /// The last call's result holds the diff for the review that opens.
    pub keeps_last_call: bool,
}

#[derive(Debug, Default, Serialize, Tsify)]
pub struct HandOff {
    /// The ids of the items that go, and their size.
    pub items: Vec<usize>,
    pub tokens: usize,
    /// How many requests are likely to profit.
    pub requests: usize,
}

impl Task {
    /// What gives way to the brief of the phase that has just opened.
    pub fn hand_off(&self, items: &[Item], history: &TaskHistory) -> HandOff {
        let items: Vec<_> = items.iter().filter(|item| history.entries.contains(&item.entry)).collect();
        let mut kept = self.reads_to_keep(&items, &history.changed);
        if history.keeps_last_call {
            kept.extend(
                items.iter().rfind(|item| item.kind == ItemKind::Call && item.name == END_TOOL).map(|it| it.id),
            );
        }
        let goes = |at: usize| match items[at].kind {
            ItemKind::Reasoning => true,
            // The user's answer would make no sense without the question.
            ItemKind::Text => {
                let next = items[at + 1..].iter().find(|next| !matches!(next.kind, ItemKind::Text | ItemKind::Note));
                next.is_none_or(|next| next.kind != ItemKind::User)
            }
            ItemKind::Call => !items[at].is_skill && !items[at].is_pinned && !kept.contains(&items[at].id),
            ItemKind::Note => [BRIEF, NOTE].contains(&items[at].name.as_str()),
            _ => false,
        };
        let going: Vec<_> = (0..items.len()).filter(|&at| goes(at)).map(|at| items[at]).collect();
        // The rest of the task is taken to last as long as what has been done.
        let steps = items.last().zip(items.first()).map_or(0, |(last, first)| last.step - first.step);
        HandOff {
            items: going.iter().map(|item| item.id).collect(),
            tokens: going.iter().map(|item| item.tokens).sum(),
            requests: steps.max(MIN_REQUESTS_LEFT),
        }
    }

    /// The model would only read again the files that the plan or the last report names.
    fn reads_to_keep(&self, items: &[&Item], changed: &[String]) -> HashSet<usize> {
        let [.., ended, _] = &self.visits[..] else { return HashSet::new() };
        let is_apart = |letter: char| letter.is_whitespace() || "`'\"*,;:()[]#".contains(letter);
        let words = self.plan.split(is_apart).chain(ended.summary.split(is_apart));
        let named: Vec<_> =
            words.map(|word| word.trim_end_matches('.').trim_start_matches("./").replace('\\', "/")).collect();
        let is_named = |file: &String| named.iter().any(|name| ends_in(file, name));
        // Nothing has changed since a read-only phase began. An earlier read of a changed file may be out of date.
        let last_brief = items.iter().rposition(|item| item.kind == ItemKind::Note && item.name == BRIEF);
        let current_from = if self.phases[ended.phase].read_only { last_brief.unwrap_or(0) } else { items.len() };
        let is_changed =
            |file: &String| changed.iter().any(|line| line.split_once(' ').is_some_and(|it| ends_in(file, it.1)));
        let is_wanted = |&(at, item): &(usize, &&Item)| {
            let is_read = item.access == Purpose::Read && !item.is_stub && !item.is_error;
            is_read && item.paths.iter().any(is_named) && (at >= current_from || !item.paths.iter().any(is_changed))
        };
        let mut wanted: Vec<_> = items.iter().enumerate().filter(is_wanted).map(|(_, item)| item).collect();
        // Each saves one call, so the small ones come first.
        wanted.sort_by_key(|item| item.tokens);
        let mut total = 0;
        let fits = |item: &&&Item| {
            total += item.tokens;
            total <= MAX_KEPT_READ_TOKENS
        };
        wanted.into_iter().take_while(fits).map(|item| item.id).collect()
    }
}

/// Whether `name` is the file's path, or its last parts.
fn ends_in(file: &str, name: &str) -> bool {
    !path::name(name).is_empty() && file.strip_suffix(name).is_some_and(|head| head.is_empty() || head.ends_with('/'))
}
