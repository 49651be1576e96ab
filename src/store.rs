//! The one retention rule, for everything that ToolFlow keeps on disk.
//!
//! ```
//! use toolflow::store::{Kept, Limits, expired};
//!
//! let log = |path: &str, age_seconds| Kept { path: path.into(), bytes: 100, age_seconds, in_use: false };
//! let limits = Limits { max_age_days: 1.0, max_megabytes: None };
//! assert_eq!(expired(vec![log("new", 60.0), log("old", 90_000.0)], limits), ["old"]);
//! ```

use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

const SECONDS_PER_DAY: f64 = 86_400.0;
/// What is younger than this may have just been named to the model, so the cap spares it.
const GRACE_SECONDS: f64 = 600.0;

#[derive(Clone, Debug, Serialize, Deserialize, Tsify)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "camelCase", expecting = "an object")]
pub struct StoreSettings {
    /// When the snapshots of all projects together take more than this, the oldest are deleted.
    #[tsify(type = "number")]
    pub max_snapshot_megabytes: NonZeroU32,
}

impl Default for StoreSettings {
    fn default() -> Self {
        Self { max_snapshot_megabytes: NonZeroU32::new(1000).expect("1000 is positive") }
    }
}

/// Something that can be deleted by itself.
#[derive(Debug, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Kept {
    pub path: String,
    pub bytes: u64,
    /// Since it was last written or used.
    pub age_seconds: f64,
    /// An open session needs it.
    #[serde(default)]
    pub in_use: bool,
}

#[derive(Clone, Copy, Debug, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Limits {
    pub max_age_days: f64,
    #[tsify(optional)]
    pub max_megabytes: Option<f64>,
}

/// The paths to delete: what is too old, and the oldest of what passes the cap. What is in use always stays, and the
/// cap spares the newest. Of items with one age, the later in the list go first.
pub fn expired(mut items: Vec<Kept>, limits: Limits) -> Vec<String> {
    items.sort_by(|a, b| b.in_use.cmp(&a.in_use).then(a.age_seconds.total_cmp(&b.age_seconds)));
    let mut room = limits.max_megabytes.map_or(u64::MAX, |megabytes| (megabytes * 1e6) as u64);
    let mut paths = Vec::new();
    for (rank, item) in items.into_iter().enumerate() {
        let is_too_old = item.age_seconds > limits.max_age_days * SECONDS_PER_DAY;
        let is_past_cap = item.bytes > room && rank > 0 && item.age_seconds > GRACE_SECONDS;
        room = room.saturating_sub(item.bytes);
        if !item.in_use && (is_too_old || is_past_cap) {
            paths.push(item.path);
        }
    }
    paths
}
