//! The one way in which history changes: from a fate for each item to edits of the session that any provider accepts.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;
use serde::Serialize;
use tsify::Tsify;

use super::Context;
use super::item::{Item, ItemKind, Purpose, argument_tokens};
use super::list::{List, is_list, split};
use super::stubs::{self, Archive};
use crate::shell::path;
use crate::tokens::estimate;

/// Ends a text that has been moved, since some providers join an answer's blocks with nothing between.
const PARAGRAPH_END: &str = "\n\n";

/// With the lines that are quoted, as indexes into the item's own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fate {
    Keep,
    /// An edit stays without the text that it replaced.
    Trim,
    Stub(Vec<usize>),
    Drop(Vec<usize>),
}

/// An entry's new content. With none, it leaves the context.
#[derive(Debug, Serialize, Tsify)]
pub struct ContextEdit {
    pub entry: String,
    pub blocks: Vec<NewBlock>,
}

#[derive(Debug, Serialize, Tsify)]
#[serde(untagged)]
pub enum NewBlock {
    /// One of the entry's own, with new values for some of a call's arguments.
    Own {
        index: usize,
        arguments: Vec<(usize, String)>,
    },
    Text {
        text: String,
    },
}

#[derive(Debug, Default, Serialize, Tsify)]
pub struct ReplacedCounts {
    /// Results that became stubs, writes and edits that lost text, blocks of reasoning, and calls that went whole.
    pub results: usize,
    pub bodies: usize,
    pub reasoning: usize,
    pub calls: usize,
}

#[derive(Debug, Default)]
pub struct Rewrite {
    pub edits: Vec<ContextEdit>,
    pub archive: Archive,
    /// The tokens of all items afterwards.
    pub tokens: usize,
    pub first_changed: usize,
    pub counts: ReplacedCounts,
    pub archived: Vec<String>,
    pub files_read: Vec<String>,
    pub files_changed: Vec<String>,
}

/// The texts of answers that have lost all their calls. They join the next answer, as not every provider takes two in a row.
#[derive(Default)]
struct Loose {
    entry: String,
    blocks: Vec<String>,
    is_last_open: bool,
}

impl Loose {
    /// A text that was moved before stays a block of its own, so that the cache can still find it.
    fn push(&mut self, text: &str) {
        let was_moved = text.ends_with(PARAGRAPH_END);
        match self.blocks.last_mut().filter(|_| self.is_last_open && !was_moved) {
            Some(last) => last.extend([text, PARAGRAPH_END]),
            None => self.blocks.push([text, if was_moved { "" } else { PARAGRAPH_END }].concat()),
        }
        self.is_last_open = !was_moved;
    }

    fn take(&mut self) -> Vec<NewBlock> {
        self.blocks.drain(..).map(|text| NewBlock::Text { text }).collect()
    }

    /// Before a message of the user's, the texts stay as one answer.
    fn settle(&mut self, edits: &mut [ContextEdit]) {
        if let Some(edit) =
            edits.iter_mut().rev().take_while(|_| !self.blocks.is_empty()).find(|it| it.entry == self.entry)
        {
            edit.blocks = self.take();
        }
    }
}

impl Context {
    /// `None` if nothing changes.
    pub(super) fn rewrite(&self, mut fates: Vec<Fate>, binds_reasoning: bool, archive_path: &str) -> Option<Rewrite> {
        let carrier = self.mend(&mut fates, binds_reasoning)?;
        let changed = || self.items.iter().filter(|item| fates[item.id] != Fate::Keep);
        let calls = || changed().filter(|item| item.kind == ItemKind::Call);
        // A list is kept in the next one, and a file is read afresh.
        let archived = || calls().filter(|call| !call.is_file_read() && !is_list(call));
        let files = |purpose| {
            let paths =
                calls().filter(|it| it.access == purpose && !it.is_error && !is_list(it)).flat_map(|it| &it.paths);
            paths.cloned().collect::<BTreeSet<_>>().into_iter().collect()
        };
        let mut rewrite = Rewrite {
            archive: Archive::of(archive_path, archived()),
            archived: archived().filter_map(|call| call.result_entry.clone()).collect(),
            first_changed: changed().next()?.id,
            files_read: files(Purpose::Read),
            files_changed: files(Purpose::Change),
            ..Rewrite::default()
        };
        let mut list = List::default();
        for call in calls() {
            if let Fate::Drop(quotes) = &fates[call.id] {
                list.add(call, quotes, &rewrite.archive);
            }
        }
        let list = carrier.map(|id| {
            let call = &self.items[id];
            let earlier = split(call).map_or(call.content.text.as_str(), |(stub, _)| stub);
            let stub = if call.is_stub { earlier.into() } else { stubs::stub(call, &[], &rewrite.archive) };
            (id, format!("{stub}\n\n{}", list.text(path::parent(archive_path))))
        });
        let mut loose = Loose::default();
        for message in self.items.chunk_by(|a, b| a.entry == b.entry) {
            rewrite.add_message(message, &fates, list.as_ref(), &mut loose);
        }
        loose.settle(&mut rewrite.edits);
        Some(rewrite)
    }

    /// Makes the fates sound, and returns the call that stays to carry the list, if one is needed.
    fn mend(&self, fates: &mut [Fate], binds_reasoning: bool) -> Option<Option<usize>> {
        let mut gone = FxHashSet::default();
        for item in self.items.iter().filter(|item| item.kind == ItemKind::Call) {
            if fates[item.id] != Fate::Keep {
                gone.insert(&item.content.call);
            } else if item.content.points_to.as_ref().is_some_and(|target| gone.contains(target)) {
                fates[item.id] = Fate::Stub(Vec::new());
            }
        }
        let dropped =
            || self.items.iter().filter(|it| it.kind == ItemKind::Call && matches!(fates[it.id], Fate::Drop(_)));
        let carrier = dropped().rfind(|call| !call.is_error).or_else(|| dropped().next_back()).map(|call| call.id);
        let first = fates.iter().position(|fate| *fate != Fate::Keep)?;
        for message in self.items.chunk_by(|a, b| a.entry == b.entry).filter(|it| it[it.len() - 1].id >= first) {
            let stays = |item: &Item| !matches!(fates[item.id], Fate::Drop(_)) || Some(item.id) == carrier;
            let has = |kind| message.iter().any(|item| item.kind == kind && stays(item));
            let had_calls = message.iter().any(|item| item.kind == ItemKind::Call);
            // Providers refuse reasoning that leads to nothing.
            let leads_nowhere = !has(if had_calls { ItemKind::Call } else { ItemKind::Text });
            for item in message.iter().filter(|item| item.kind == ItemKind::Reasoning) {
                if leads_nowhere || (binds_reasoning && item.id > first) {
                    fates[item.id] = Fate::Drop(Vec::new());
                }
            }
        }
        Some(carrier)
    }
}

impl Rewrite {
    fn add_message(&mut self, items: &[Item], fates: &[Fate], list: Option<&(usize, String)>, loose: &mut Loose) {
        let entry = items[0].entry.clone();
        let own = |item: &Item, arguments| NewBlock::Own { index: item.content.block, arguments };
        let mut blocks: Vec<(&Item, NewBlock)> = Vec::new();
        let mut is_changed = false;
        for item in items {
            let fate = &fates[item.id];
            let list = list.filter(|(carrier, _)| *carrier == item.id).map(|(_, text)| text.clone());
            self.count(item, fate);
            let result = match fate {
                Fate::Keep => {
                    self.tokens += item.tokens;
                    blocks.push((item, own(item, Vec::new())));
                    continue;
                }
                Fate::Drop(_) if list.is_none() => {
                    self.edits.extend(item.result_entry.clone().map(|entry| ContextEdit { entry, blocks: Vec::new() }));
                    is_changed = true;
                    continue;
                }
                Fate::Trim => None,
                Fate::Stub(quotes) => Some(stubs::stub(item, quotes, &self.archive)),
                Fate::Drop(_) => list,
            };
            let shortened = stubs::shortened_arguments(item, result.is_none(), &self.archive);
            let mut values: Vec<&str> = item.content.arguments.iter().map(|(_, value)| value.as_str()).collect();
            shortened.iter().for_each(|(at, value)| values[*at] = value);
            self.tokens += argument_tokens(values.into_iter()) + result.as_ref().map_or(item.result_tokens, estimate);
            let result = item.result_entry.clone().zip(result);
            self.edits.extend(result.map(|(entry, text)| ContextEdit { entry, blocks: vec![NewBlock::Text { text }] }));
            is_changed |= !shortened.is_empty();
            blocks.push((item, own(item, shortened)));
        }
        let is_call = |item: &Item| item.kind == ItemKind::Call;
        if !matches!(items[0].kind, ItemKind::Text | ItemKind::Reasoning | ItemKind::Call) && !blocks.is_empty() {
            loose.settle(&mut self.edits);
        } else if items.iter().any(is_call) && !blocks.iter().any(|(item, _)| is_call(item)) {
            let texts = blocks.iter().map(|(item, _)| item.content.text.as_str());
            texts.filter(|text| !text.trim().is_empty()).for_each(|text| loose.push(text));
            loose.entry.clone_from(&entry);
            self.edits.push(ContextEdit { entry, blocks: Vec::new() });
        } else if is_changed || !loose.blocks.is_empty() {
            // Reasoning must come first in an answer.
            let place = blocks.iter().take_while(|(item, _)| item.kind == ItemKind::Reasoning).count();
            let mut blocks: Vec<NewBlock> = blocks.into_iter().map(|(_, block)| block).collect();
            if !blocks.is_empty() {
                blocks.splice(place..place, loose.take());
            }
            self.edits.push(ContextEdit { entry, blocks });
        }
    }

    fn count(&mut self, item: &Item, fate: &Fate) {
        match (item.kind, fate) {
            (ItemKind::Reasoning, Fate::Drop(_)) => self.counts.reasoning += 1,
            (ItemKind::Call, Fate::Drop(_)) => self.counts.calls += usize::from(!is_list(item)),
            (ItemKind::Call, Fate::Trim | Fate::Stub(_)) if item.access == Purpose::Change => self.counts.bodies += 1,
            (ItemKind::Call, Fate::Stub(_)) => self.counts.results += 1,
            _ => {}
        }
    }
}
