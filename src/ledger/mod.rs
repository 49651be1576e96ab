//! Savings and tool analytics, folded from events.

pub mod analytics;
pub mod book;
pub mod savings;
pub mod statement;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// What one digest replaced. The baseline is the text that Pi would have sent, not the whole log.
#[derive(Clone, Debug, Default, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Saving {
    pub log_lines: u64,
    pub log_bytes: u64,
    pub baseline_bytes: u64,
    pub baseline_tokens: u64,
    pub sent_bytes: u64,
    pub sent_tokens: u64,
}
