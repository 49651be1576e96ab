//! Whether a change of history pays now, for a shed and for a hand-off alike.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::Context;
use super::cost::{CacheState, Prefixes};
use super::item::{Item, ItemKind};
use super::protected::HandedOn;
use super::rewrite::{ContextEdit, Fate, ReplacedCounts, Rewrite};
use super::stubs::{Archive, ArchiveFile};

/// A shorter conversation is never touched, and a smaller batch is not worth the loss of what the model had read.
const SHORT_CONVERSATION_TOKENS: f64 = 25_000.0;
const LEAST_SHED_TOKENS: f64 = 6000.0;
const LEAST_FREE_SHED_TOKENS: f64 = 3000.0;
const LEAST_HAND_OFF_TOKENS: f64 = 2000.0;
/// Waiting gathers a larger batch for the same price. The total is least when a shed is made as soon as it would have
/// paid for itself over about half the steps since the last one.
const WAITING_SHARE: f64 = 0.6;
/// The conversation may end at once, so the first shed risks no more than this share of what it has cost.
const FIRST_STAKE: f64 = 0.05;
/// The share of the expected reading back that counts against a shed. The rest would be due after a later one too.
const REGRET_SHARE: f64 = 0.3;
/// The share of that which falls due at once, and so is part of the first stake.
const EARLY_REGRET_SHARE: f64 = 0.12;
/// Each call's chance is worked out alone, so their sum is held to this share of the coming requests.
const MOST_DETOURS_SHARE: f64 = 0.25;
/// Choosing takes a millisecond or two, so after a shed was found too dear the next look waits.
const STEPS_BETWEEN_LOOKS: usize = 2;
/// A shed takes a compaction's place only if it leaves the context below this share of the limit.
const ROOM_SHARE: f64 = 0.75;
const REMEMBERED_REQUESTS: usize = 80;

/// How readily what the model may still need is shed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub enum ShedLevel {
    Careful,
    #[default]
    Balanced,
    Bold,
}

impl ShedLevel {
    fn caution(self) -> f64 {
        match self {
            Self::Careful => 2.5,
            Self::Balanced => 1.0,
            Self::Bold => 0.5,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, Tsify)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, expecting = "an object")]
pub struct ShedSettings {
    /// Set to false to keep everything in the context.
    pub enabled: bool,
    /// `careful` keeps more of what the model may need again, and `bold` less.
    pub level: ShedLevel,
}

impl Default for ShedSettings {
    fn default() -> Self {
        Self { enabled: true, level: ShedLevel::default() }
    }
}

#[derive(Debug, Deserialize, Tsify)]
#[serde(tag = "reason", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum ContextChange {
    /// If it pays. With `limit`, Pi is about to compact unless the context falls below that many tokens.
    Shed {
        #[tsify(optional)]
        limit: Option<f64>,
        /// The user has asked, so the price does not count.
        is_asked: bool,
    },
    /// These items, in ascending order, go if that pays although the caller adds `added_tokens` in their place.
    HandOff {
        items: Vec<usize>,
        added_tokens: f64,
        /// How many requests will profit, if the caller knows better.
        #[tsify(optional)]
        requests: Option<f64>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum ShedTrigger {
    Size,
    CacheLost,
    Compaction,
    User,
}

#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ContextPlan {
    pub edits: Vec<ContextEdit>,
    pub archive: Vec<ArchiveFile>,
    /// The entries of the results that the archive has.
    pub archived: Vec<String>,
    #[tsify(optional)]
    pub trigger: Option<ShedTrigger>,
    pub tokens_before: usize,
    pub saved: f64,
    /// The tokens that the next request can still read from the cache.
    pub cached_tokens: f64,
    pub counts: ReplacedCounts,
    pub files_read: Vec<String>,
    pub files_changed: Vec<String>,
}

/// A rewrite with its price.
struct Priced {
    rewrite: Rewrite,
    saved: f64,
    unchanged: f64,
    /// How much more the next request costs. It is negative if the cache was lost anyway.
    price: f64,
}

impl Context {
    /// `archive` is the path of the next free log, or `None` if none can be written.
    pub fn plan(
        &mut self,
        change: &ContextChange,
        level: ShedLevel,
        cache: &CacheState,
        archive: Option<&str>,
    ) -> Option<ContextPlan> {
        let (priced, trigger) = match change {
            ContextChange::HandOff { items, added_tokens, requests } => {
                let later = self.items.iter().skip(*items.first()?);
                let kept = later.filter(|item| item.kind == ItemKind::Call && items.binary_search(&item.id).is_err());
                self.handed_on =
                    HandedOn { calls: kept.map(|item| item.content.call.clone()).collect(), step: self.step };
                let priced =
                    self.price(self.fates_of_hand_off(items, archive.is_some()), *added_tokens, cache, archive)?;
                let gain = cache.read(priced.saved) * requests.unwrap_or_else(|| cache.requests_left());
                (priced.saved >= LEAST_HAND_OFF_TOKENS && gain >= priced.price).then_some((priced, None))?
            }
            ContextChange::Shed { is_asked: true, .. } => {
                // Who asks wants room.
                let choice = self.choose(level.caution() * ShedLevel::Bold.caution(), archive.is_some());
                let priced = self.price(choice.fates, 0.0, cache, archive)?;
                (priced.saved > 0.0).then_some((priced, Some(ShedTrigger::User)))?
            }
            ContextChange::Shed { limit: Some(limit), .. } => {
                let at = |caution| self.price(self.choose(caution, archive.is_some()).fates, 0.0, cache, archive);
                // Even the boldest shed keeps more than a compaction would.
                let mut sheds = [level.caution(), ShedLevel::Bold.caution() / 2.0].into_iter().filter_map(at);
                (sheds.find(|it| cache.context_tokens - it.saved <= ROOM_SHARE * limit)?, Some(ShedTrigger::Compaction))
            }
            ContextChange::Shed { .. } => {
                let trigger = if cache.is_lost() { ShedTrigger::CacheLost } else { ShedTrigger::Size };
                (self.shed_if_it_pays(level, cache, archive)?, Some(trigger))
            }
        };
        let Priced { rewrite, saved, unchanged, .. } = priced;
        let Rewrite { edits, archive, archived, counts, files_read, files_changed, .. } = rewrite;
        let (archive, tokens_before, cached_tokens) =
            (archive.into_files(), self.tokens, unchanged.min(cache.cached_tokens));
        Some(ContextPlan {
            edits,
            archive,
            archived,
            trigger,
            tokens_before,
            saved,
            cached_tokens,
            counts,
            files_read,
            files_changed,
        })
    }

    /// The files that a plan had for these results, for when they have been deleted.
    pub fn archive(&self, path: &str, results: &[String]) -> Vec<ArchiveFile> {
        let results: rustc_hash::FxHashSet<&String> = results.iter().collect();
        let calls = self.items.iter().filter(|item| item.result_entry.as_ref().is_some_and(|it| results.contains(it)));
        Archive::of(path, calls).into_files()
    }

    fn shed_if_it_pays(&mut self, level: ShedLevel, cache: &CacheState, archive: Option<&str>) -> Option<Priced> {
        let least = if cache.is_lost() { LEAST_FREE_SHED_TOKENS } else { LEAST_SHED_TOKENS };
        let requests = cache.requests_left().min(WAITING_SHARE * cache.steps_since_change as f64);
        let is_first = cache.steps_since_change == cache.steps;
        let pays = |saved: f64, price: f64, regret: f64| {
            let is_affordable = !is_first || price + EARLY_REGRET_SHARE * regret <= FIRST_STAKE * cache.spent();
            saved >= least && is_affordable && cache.read(saved) * (requests - 1.0) >= price + regret
        };
        let is_due = cache.is_lost() || archive.is_none() || self.step >= self.next_look;
        if cache.context_tokens < SHORT_CONVERSATION_TOKENS || !is_due {
            return None;
        }
        // Most looks end here: it would not pay even if all that can go went.
        let can_go = |item: &&Item| item.kind == ItemKind::Reasoning || self.is_old_call(item);
        let most = self.items.iter().filter(can_go).map(|item| item.tokens as f64).sum();
        let first = self.items.iter().find(can_go)?;
        if !pays(most, cache.rewrite(cache.context_tokens - most, self.unchanged_before(first.id, cache)), 0.0) {
            return None;
        }
        self.next_look = self.step + STEPS_BETWEEN_LOOKS;
        let choice = self.choose(level.caution(), archive.is_some());
        let share = REGRET_SHARE * (MOST_DETOURS_SHARE * cache.requests_left() / choice.detours).min(1.0);
        let regret = share * (choice.detours * cache.extra_turn() + cache.write(choice.tokens_read_back));
        self.price(choice.fates, 0.0, cache, archive).filter(|it| pays(it.saved, it.price, regret))
    }

    fn fates_of_hand_off(&self, items: &[usize], has_archive: bool) -> Vec<Fate> {
        let mut fates = vec![Fate::Keep; self.items.len()];
        for item in items.iter().filter_map(|&id| self.items.get(id)).filter(|item| !item.is_skill && !item.is_pinned) {
            fates[item.id] = match item.kind {
                ItemKind::User | ItemKind::Shell | ItemKind::Summary => Fate::Keep,
                ItemKind::Call if item.result_entry.is_none() => Fate::Keep,
                ItemKind::Call if !has_archive && item.is_file_read() => Fate::Stub(Vec::new()),
                ItemKind::Call if !has_archive => Fate::Keep,
                _ => Fate::Drop(Vec::new()),
            };
        }
        fates
    }

    fn price(&self, fates: Vec<Fate>, added: f64, cache: &CacheState, archive: Option<&str>) -> Option<Priced> {
        let rewrite = self.rewrite(fates, cache.model.binds_reasoning(), archive.unwrap_or_default())?;
        let saved = self.tokens as f64 - rewrite.tokens as f64 - added;
        let unchanged = self.unchanged_before(rewrite.first_changed, cache);
        Some(Priced { price: cache.rewrite(cache.context_tokens - saved, unchanged), rewrite, saved, unchanged })
    }

    /// The tokens that the provider will find in its cache if this item is the first to change.
    fn unchanged_before(&self, id: usize, cache: &CacheState) -> f64 {
        let before = |id: usize| cache.context_tokens - self.items[id..].iter().map(|it| it.tokens as f64).sum::<f64>();
        let (item, last) = (&self.items[id], &self.items[self.items.len() - 1]);
        let ends_a_known_request = self.step - item.step < cache.steps_since_change.min(REMEMBERED_REQUESTS)
            && last.content.seconds - item.content.seconds + cache.idle_seconds < cache.model.cache_lifetime();
        let first_call = || self.items.iter().position(|it| matches!(it.kind, ItemKind::Call | ItemKind::Reasoning));
        let unchanged = match cache.model.prefixes() {
            Prefixes::Any => before(id),
            Prefixes::Marked | Prefixes::RequestEnds if ends_a_known_request => before(id),
            Prefixes::Marked => before(first_call().filter(|&first| first <= id).unwrap_or(0)),
            Prefixes::RequestEnds => 0.0,
            Prefixes::Unknown => before(0),
        };
        unchanged.max(0.0)
    }
}
