//! What the model has in its context: one list of items, one count of tokens, and one way to replace an item.
//!
//! The host adds each message once. A shed goes `choose` (what), `rewrite` (how) and `plan` (whether, by `cost`).

pub mod chance;
mod choose;
pub mod cost;
mod item;
pub mod lines;
mod list;
mod plan;
mod protected;
pub mod reads;
mod rewrite;
mod stubs;
mod verdict;

pub use choose::Observation;
pub use item::{ContextBlock, ContextMessage, Item, ItemKind, MARKER, Purpose, Speaker};
pub use plan::{ContextChange, ContextPlan, ShedLevel, ShedSettings, ShedTrigger};
pub use rewrite::{ContextEdit, NewBlock};
pub use stubs::ArchiveFile;

use crate::shell::{Place, path};
use chance::History;
use item::Content;
use lines::Part;
use protected::HandedOn;

#[derive(Debug, Default)]
pub struct Context {
    items: Vec<Item>,
    /// Of all items.
    tokens: usize,
    /// How many answers the model has given.
    step: usize,
    history: History,
    /// The first step at which a shed is weighed again.
    next_look: usize,
    handed_on: HandedOn,
}

impl Context {
    pub fn of(messages: Vec<ContextMessage>, place: &Place) -> Self {
        let mut context = Self::default();
        context.add(messages, place);
        context
    }

    pub fn items(&self) -> &[Item] {
        &self.items
    }

    pub fn add(&mut self, messages: Vec<ContextMessage>, place: &Place) {
        for message in messages {
            for id in self.add_message(message, place) {
                self.history.learn(&self.items[id]);
            }
        }
    }

    /// Takes the messages as they are after an edit. What was learnt from the earlier ones stays.
    pub fn reload(&mut self, messages: Vec<ContextMessage>, place: &Place) {
        (self.items, self.tokens) = (Vec::new(), 0);
        for message in messages {
            self.add_message(message, place);
        }
    }

    /// Marks what belongs to these files and folders.
    pub fn pin(&mut self, pins: &[String]) {
        for item in &mut self.items {
            item.is_pinned = item.paths.iter().any(|file| pins.iter().any(|pin| path::below(pin, file).is_some()));
        }
    }

    /// Returns the items that the message completes.
    fn add_message(&mut self, mut message: ContextMessage, place: &Place) -> Vec<usize> {
        self.step = self.step.max(message.step);
        let kind = match message.role {
            Speaker::Model => return self.add_answer(message, place),
            Speaker::Tool => return self.add_result(message).into_iter().collect(),
            Speaker::User => ItemKind::User,
            Speaker::Note => ItemKind::Note,
            Speaker::Shell => ItemKind::Shell,
            Speaker::Summary => ItemKind::Summary,
        };
        let (tokens, (text, images)) = (message.tokens(), message.take_text());
        let content = Content { text, images, ..Content::default() };
        vec![self.push(&message, Item { kind, name: message.name.clone(), tokens, content, ..Item::default() })]
    }

    fn add_answer(&mut self, mut message: ContextMessage, place: &Place) -> Vec<usize> {
        let (sizes, blocks) = (message.block_tokens(), std::mem::take(&mut message.blocks));
        let mut complete = Vec::new();
        for (index, (block, tokens)) in blocks.into_iter().zip(sizes).enumerate() {
            let mut item = Item { kind: ItemKind::Text, tokens, ..Item::default() };
            item.content.block = index;
            match block {
                ContextBlock::Text(text) => item.content.text = text,
                ContextBlock::Reasoning(_) => item.kind = ItemKind::Reasoning,
                ContextBlock::Image => item.content.images = 1,
                ContextBlock::Call { id, name, arguments } => {
                    (item.kind, item.name, item.content.call, item.content.arguments) =
                        (ItemKind::Call, name, id, arguments);
                    item.classify(place);
                }
            }
            let is_complete = item.kind != ItemKind::Call;
            complete.extend(Some(self.push(&message, item)).filter(|_| is_complete));
        }
        complete
    }

    /// A result whose call is not in the context is no item, and Pi does not send it.
    fn add_result(&mut self, mut message: ContextMessage) -> Option<usize> {
        let of_this_step = self.items.iter_mut().rev().take_while(|item| item.step == message.step);
        let call =
            of_this_step.filter(|item| item.content.call == message.name && item.result_entry.is_none()).last()?;
        call.result_tokens = message.tokens();
        call.tokens += call.result_tokens;
        self.tokens += call.result_tokens;
        (call.content.text, call.content.images) = message.take_text();
        call.content.lines.add(Part::Text, &call.content.text);
        call.is_stub = call.content.text.starts_with(MARKER);
        call.content.points_to = message.points_to.filter(|_| !call.is_stub);
        (call.result_entry, call.is_error) = (Some(message.entry), message.is_error);
        if list::is_list(call) {
            // The call only carries the list.
            (call.paths, call.is_skill) = (Vec::new(), false);
        }
        Some(call.id)
    }

    fn push(&mut self, message: &ContextMessage, mut item: Item) -> usize {
        (item.id, item.entry, item.step) = (self.items.len(), message.entry.clone(), message.step);
        let content = &mut item.content;
        content.seconds = message.seconds;
        for (at, (key, value)) in content.arguments.iter().enumerate() {
            let is_replaced = stubs::REPLACED_KEYS.contains(&key.as_str());
            content.lines.add(if is_replaced { Part::Replaced(at) } else { Part::Argument(at) }, value);
        }
        content.lines.add(Part::Text, &content.text);
        self.tokens += item.tokens;
        self.items.push(item);
        self.items.len() - 1
    }
}
