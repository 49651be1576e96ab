//! What a session saved. Every request sends the whole context again, so each is set against its baseline: the
//! request that Pi alone would have made in its place.

use super::events::{CompactionRule, EventNode, ModelRequest, RequestPurpose, SessionEvent};
use super::tally::{Counts, Saved, Tally};
use crate::context::cost::Usage;

/// Of the events from the index `from` on. Abandoned branches were paid for too, so every request counts, each against
/// its own past.
pub fn tally(nodes: &[EventNode], from: usize) -> Tally {
    let mut tally = Tally::default();
    let mut differences: Vec<Difference> = Vec::with_capacity(nodes.len());
    for (index, EventNode { parent, event }) in nodes.iter().enumerate() {
        let mut difference = parent.and_then(|parent| differences.get(parent).copied()).unwrap_or_default();
        let part = difference.apply(event);
        if index >= from {
            tally = tally.plus(&part);
        }
        differences.push(difference);
    }
    tally
}

/// How the context at one point of a branch differs from Pi's own.
#[derive(Clone, Copy, Default)]
struct Difference {
    messages: Saved,
    withheld_schemas: f64,
    declared_schemas: f64,
    tool_index: f64,
    /// The first request's input, which is little more than the system prompt and the tools.
    first_sent: Option<f64>,
    last: Option<LastRequest>,
    /// ToolFlow has changed the start of the context since the last request.
    broke_cache: bool,
    provider_caches: bool,
}

#[derive(Clone, Copy)]
struct LastRequest {
    sent: f64,
    baseline: f64,
}

impl Difference {
    fn apply(&mut self, event: &SessionEvent) -> Tally {
        use SessionEvent::*;
        let mut counts = Counts::default();
        match *event {
            Request(ref request) => return self.request(request),
            Digest(ref saving) => {
                counts.digests = 1.0;
                self.messages.digests += saving.baseline_tokens as f64 - saving.sent_tokens as f64;
            }
            CacheHit(tokens) => {
                counts.cache_hits = 1.0;
                self.messages.read_cache += tokens;
            }
            Shed { saved, was_free } => {
                counts.sheds = 1.0;
                self.messages.shedding += saved;
                self.broke_cache |= !was_free;
            }
            HandOff(tokens) => {
                counts.hand_offs = 1.0;
                self.messages.hand_offs += tokens;
                self.broke_cache = true;
            }
            StaleReasoning(tokens) => self.messages.shedding += tokens,
            Added(tokens) => self.messages.added -= tokens,
            ReadBack(tokens) => {
                counts.read_backs = 1.0;
                self.messages.read_back -= tokens;
            }
            Schemas { withheld, declared } => {
                (self.withheld_schemas, self.declared_schemas) = (withheld, declared);
                self.broke_cache = true;
            }
            ToolIndex(tokens) => self.tool_index = tokens,
            Refusals(calls) => counts.refusals = calls,
            Restores(files) => counts.restores = files,
            // Pi keeps a set number of recent tokens, so afterwards the conversation is as large either way.
            Compaction => (self.messages, self.last) = (Saved::default(), None),
            ContextEdited | BranchSwitched | ToolsChanged | PromptChanged | ThinkingLevelChanged => {}
        }
        Tally { counts, ..Tally::default() }
    }

    fn request(&mut self, request: &ModelRequest) -> Tally {
        let ModelRequest { usage, purpose, .. } = request;
        let sent = usage.whole_input();
        let never_arrived = request.failure.is_some() && sent == 0.0;
        if never_arrived || matches!(purpose, RequestPurpose::CacheWarming | RequestPurpose::Separate) {
            return Tally::default();
        }
        let first_sent = *self.first_sent.get_or_insert(sent);
        if let Some(CompactionRule { limit, kept }) = request.compaction
            && sent + self.preface() + self.messages.net() > limit
        {
            // Pi alone would have compacted here. Its context is then smaller than one that was only shed.
            let shedding = if self.messages.shedding > 0.0 { (first_sent + kept - sent).min(0.0) } else { 0.0 };
            (self.messages, self.last) = (Saved { shedding, ..Saved::default() }, None);
        }
        let saved = match purpose {
            RequestPurpose::OwnTool => Saved { added: -sent, ..Saved::default() },
            RequestPurpose::ReadBack => Saved { read_back: -sent, ..Saved::default() },
            _ => {
                let added = self.messages.added - self.declared_schemas - self.tool_index;
                Saved { schemas: self.withheld_schemas, added, ..self.messages }
            }
        };
        let is_extra = *purpose != RequestPurpose::Work;
        let baseline = (sent + saved.net()).max(0.0);
        let mut part = Tally { requests: 1.0, sent, saved, ..Tally::default() };

        if let Some(prices) = request.prices.filter(|prices| prices.whole_input() > 0.0) {
            let fresh = usage.input + usage.cache_write;
            let paid_fresh = usage.input * prices.input + usage.cache_write * prices.cache_write;
            let paid_output = usage.output * prices.output;
            let paid = paid_fresh + usage.cache_read * prices.cache_read + paid_output;
            let fresh_price = if fresh > 0.0 { paid_fresh / fresh } else { prices.input };
            let cached = self.cached_for_pi(usage).clamp(0.0, baseline);
            let for_pi = cached * prices.cache_read + (baseline - cached) * fresh_price + paid_output;
            part.priced_requests = 1.0;
            part.paid_microdollars = paid.round();
            part.microdollars = (if is_extra { -paid } else { for_pi - paid }).round();
        }
        let baseline = if is_extra { self.last.map_or(0.0, |last| last.baseline) } else { baseline };
        self.provider_caches |= usage.cache_read + usage.cache_write > 0.0;
        (self.last, self.broke_cache) = (Some(LastRequest { sent, baseline }), false);
        part
    }

    /// What ToolFlow saves before the first message.
    fn preface(&self) -> f64 {
        self.withheld_schemas - self.declared_schemas - self.tool_index
    }

    /// How much of its request Pi alone would have read from the cache.
    fn cached_for_pi(&self, usage: &Usage) -> f64 {
        match self.last {
            Some(last) if self.broke_cache && self.provider_caches => last.baseline,
            Some(LastRequest { sent, baseline }) if usage.cache_read >= sent / 2.0 && sent > 0.0 => {
                usage.cache_read + (baseline - sent) * (usage.cache_read / sent).min(1.0)
            }
            // The tools come first, so whatever hits the cache at all has them in it.
            _ if usage.cache_read > 0.0 => usage.cache_read + self.preface(),
            _ => 0.0,
        }
    }
}
