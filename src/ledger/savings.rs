//! What a session saved. Every request sends the whole context again, so each is set against the request that Pi
//! alone would have made in its place.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::Saving;
use crate::usage::Usage;

/// One thing that happened in a session, whose entries form a tree.
#[derive(Debug, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Happening {
    /// The index of the one before it on its branch.
    #[tsify(optional)]
    pub after: Option<usize>,
    /// It was copied from the session that this one is a fork of, and was counted there.
    pub is_inherited: bool,
    pub deed: Deed,
}

/// The numbers are estimated tokens.
#[derive(Debug, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Deed {
    Request(ModelRequest),
    Digest(Saving),
    CacheHit(f64),
    /// A hand-off took this out of the context.
    Dropped(f64),
    HandOff,
    /// ToolFlow's own words, and the calls and results of its own tools.
    Added(f64),
    /// What the model fetched because ToolFlow had left it out.
    ReadBack(f64),
    /// The schemas that are now withheld, and those declared on ToolFlow's account.
    Schemas(f64, f64),
    /// The size of the prompt's list of unmounted tools, from now on.
    Index(f64),
    Compaction,
    Refusal,
    Restores(f64),
}

#[derive(Debug, Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ModelRequest {
    pub usage: Usage,
    /// Dollars for a million tokens of each kind.
    #[tsify(optional)]
    pub prices: Option<Usage>,
    /// The size of context at which Pi compacts.
    #[tsify(optional)]
    pub limit: Option<f64>,
    /// Set when the model spent the turn on nothing else, so that Pi alone would have made no such request.
    #[tsify(optional)]
    pub errand: Option<Errand>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Errand {
    OwnTool,
    ReadBack,
}

/// A stored format. The tokens are summed over requests.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Tally {
    pub requests: f64,
    /// Input tokens, as providers counted them.
    pub sent: f64,
    /// In the order of `Way`. What costs is negative.
    pub saved: [f64; WAYS],
    /// In the order of `Count`.
    pub counts: [f64; COUNTS],
    pub priced_requests: f64,
    pub microdollars: f64,
}

pub enum Way {
    Digests,
    CacheHits,
    HandOffs,
    Schemas,
    Added,
    ReadBack,
}
pub const WAYS: usize = 6;

pub enum Count {
    Digests,
    CacheHits,
    HandOffs,
    Refusals,
    Restores,
}
pub const COUNTS: usize = 5;

impl Tally {
    pub fn add(&mut self, other: &Tally) {
        let others = other.saved.iter().chain(&other.counts);
        self.saved.iter_mut().chain(&mut self.counts).zip(others).for_each(|(sum, part)| *sum += part);
        self.requests += other.requests;
        self.sent += other.sent;
        self.priced_requests += other.priced_requests;
        self.microdollars += other.microdollars;
    }

    pub fn net(&self) -> f64 {
        self.saved.iter().sum()
    }
}

/// How the context at one point of a branch differs from Pi's own.
#[derive(Clone, Copy, Default)]
struct Standing {
    messages: [f64; WAYS],
    withheld: f64,
    declared: f64,
    index: f64,
    /// The input of the last request, and of the last that Pi would have made.
    last: Option<(f64, f64)>,
    /// ToolFlow has changed the start of the context since the last request.
    upset_cache: bool,
    provider_caches: bool,
}

/// Abandoned branches were paid for too, so every request counts, each against its own past.
pub fn tally(happenings: &[Happening]) -> Tally {
    let mut tally = Tally::default();
    let mut standings: Vec<Standing> = Vec::with_capacity(happenings.len());
    for Happening { after, is_inherited, deed } in happenings {
        let mut standing = after.and_then(|at| standings.get(at).copied()).unwrap_or_default();
        let part = standing.step(deed);
        if !is_inherited {
            tally.add(&part);
        }
        standings.push(standing);
    }
    tally.saved = tally.saved.map(f64::round);
    tally.microdollars = tally.microdollars.round();
    tally
}

impl Standing {
    fn step(&mut self, deed: &Deed) -> Tally {
        let mut part = Tally::default();
        let mut count = |what: Count, number: f64| part.counts[what as usize] += number;
        match *deed {
            Deed::Request(ref request) => return self.request(request),
            Deed::Digest(Saving { baseline_tokens, sent_tokens, .. }) => {
                count(Count::Digests, 1.0);
                self.messages[Way::Digests as usize] += baseline_tokens as f64 - sent_tokens as f64;
            }
            Deed::CacheHit(tokens) => {
                count(Count::CacheHits, 1.0);
                self.messages[Way::CacheHits as usize] += tokens;
            }
            Deed::Dropped(tokens) => self.messages[Way::HandOffs as usize] += tokens,
            Deed::HandOff => {
                count(Count::HandOffs, 1.0);
                self.upset_cache = true;
            }
            Deed::Added(tokens) => self.messages[Way::Added as usize] -= tokens,
            Deed::ReadBack(tokens) => self.messages[Way::ReadBack as usize] -= tokens,
            Deed::Schemas(withheld, declared) => {
                (self.withheld, self.declared, self.upset_cache) = (withheld, declared, true);
            }
            Deed::Index(tokens) => self.index = tokens,
            // Pi keeps a set number of recent tokens, so afterwards the conversation is as large either way.
            Deed::Compaction => (self.messages, self.last) = (Default::default(), None),
            Deed::Refusal => count(Count::Refusals, 1.0),
            Deed::Restores(files) => count(Count::Restores, files),
        }
        part
    }

    fn request(&mut self, ModelRequest { usage, prices, limit, errand }: &ModelRequest) -> Tally {
        let sent = usage.whole_input();
        let mut part = Tally { requests: 1.0, sent, ..Tally::default() };
        let preface = self.withheld - self.declared - self.index;
        // Past the limit Pi alone would have compacted, and sent the old results no more than ToolFlow does.
        if limit.is_some_and(|limit| sent + preface + self.messages.iter().sum::<f64>() > limit) {
            self.messages = Default::default();
        }
        match errand {
            Some(Errand::OwnTool) => part.saved[Way::Added as usize] = -sent,
            Some(Errand::ReadBack) => part.saved[Way::ReadBack as usize] = -sent,
            None => {
                part.saved = self.messages;
                part.saved[Way::Schemas as usize] = self.withheld;
                part.saved[Way::Added as usize] -= self.declared + self.index;
            }
        }
        let baseline = (sent + part.net()).max(0.0);

        if let Some(prices) = prices.filter(|prices| prices.whole_input() > 0.0) {
            let cached = self.cached_for_pi(usage, preface).clamp(0.0, baseline);
            let uncached = usage.input + usage.cache_write;
            let paid = usage.input * prices.input + usage.cache_write * prices.cache_write;
            let price = if uncached > 0.0 { paid / uncached } else { prices.input };
            let wasted_output = if errand.is_some() { usage.output * prices.output } else { 0.0 };
            part.priced_requests = 1.0;
            part.microdollars =
                (cached - usage.cache_read) * prices.cache_read + (baseline - cached) * price - paid - wasted_output;
        }
        let last_baseline = if errand.is_some() { self.last.map_or(0.0, |last| last.1) } else { baseline };
        self.provider_caches |= usage.cache_read + usage.cache_write > 0.0;
        (self.last, self.upset_cache) = (Some((sent, last_baseline)), false);
        part
    }

    /// How much of its request Pi alone would have read from the cache.
    fn cached_for_pi(&self, usage: &Usage, preface: f64) -> f64 {
        match self.last {
            Some((_, baseline)) if self.upset_cache && self.provider_caches => baseline,
            Some((sent, baseline)) if usage.cache_read >= sent / 2.0 && sent > 0.0 => {
                usage.cache_read + (baseline - sent) * (usage.cache_read / sent).min(1.0)
            }
            // The tools come first, so whatever hits the cache at all has them in it.
            _ if usage.cache_read > 0.0 => usage.cache_read + preface,
            _ => 0.0,
        }
    }
}
