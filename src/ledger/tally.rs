//! The sums that the ledger stores. Version 1 wrote `saved` and `counts` as arrays, which serde reads into the fields
//! in their order, so a new field goes last.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Tally {
    pub requests: f64,
    /// Input tokens, as providers counted them.
    pub sent: f64,
    pub saved: Saved,
    pub counts: Counts,
    pub priced_requests: f64,
    /// What the priced requests saved.
    pub microdollars: f64,
    /// What they cost.
    pub paid_microdollars: f64,
}

/// Input tokens against Pi alone. What costs is negative.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Saved {
    pub digests: f64,
    pub read_cache: f64,
    pub hand_offs: f64,
    pub schemas: f64,
    pub added: f64,
    pub read_back: f64,
    pub shedding: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Counts {
    pub digests: f64,
    pub cache_hits: f64,
    pub hand_offs: f64,
    pub refusals: f64,
    pub restores: f64,
    pub sheds: f64,
    pub read_backs: f64,
}

impl Saved {
    pub fn net(&self) -> f64 {
        self.digests + self.read_cache + self.hand_offs + self.schemas + self.added + self.read_back + self.shedding
    }
}

impl Tally {
    pub fn plus(self, other: &Tally) -> Tally {
        Tally {
            requests: self.requests + other.requests,
            sent: self.sent + other.sent,
            saved: Saved {
                digests: self.saved.digests + other.saved.digests,
                read_cache: self.saved.read_cache + other.saved.read_cache,
                hand_offs: self.saved.hand_offs + other.saved.hand_offs,
                schemas: self.saved.schemas + other.saved.schemas,
                added: self.saved.added + other.saved.added,
                read_back: self.saved.read_back + other.saved.read_back,
                shedding: self.saved.shedding + other.saved.shedding,
            },
            counts: Counts {
                digests: self.counts.digests + other.counts.digests,
                cache_hits: self.counts.cache_hits + other.counts.cache_hits,
                hand_offs: self.counts.hand_offs + other.counts.hand_offs,
                refusals: self.counts.refusals + other.counts.refusals,
                restores: self.counts.restores + other.counts.restores,
                sheds: self.counts.sheds + other.counts.sheds,
                read_backs: self.counts.read_backs + other.counts.read_backs,
            },
            priced_requests: self.priced_requests + other.priced_requests,
            microdollars: self.microdollars + other.microdollars,
            paid_microdollars: self.paid_microdollars + other.paid_microdollars,
        }
    }
}
