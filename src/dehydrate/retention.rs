//! Decides which archived logs to delete.

use serde::Deserialize;
use tsify::Tsify;

use super::settings::ArchiveSettings;

const SECONDS_PER_DAY: f64 = 86_400.0;
const GRACE_SECONDS: f64 = 600.0;

#[derive(Debug, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ArchivedLog {
    pub name: String,
    pub bytes: u64,
    pub age_seconds: f64,
}

/// The logs that are too old, and the oldest of those that pass the total size.
pub fn expired(mut logs: Vec<ArchivedLog>, limits: &ArchiveSettings) -> Vec<String> {
    logs.sort_by(|a, b| a.age_seconds.total_cmp(&b.age_seconds));
    let mut room = u64::from(limits.max_total_megabytes.get()) * 1_000_000;
    let mut names = Vec::new();
    for (rank, log) in logs.into_iter().enumerate() {
        let too_old = log.age_seconds > f64::from(limits.max_age_days.get()) * SECONDS_PER_DAY;
        // The model may still be reading the newest ones, so they stay whatever their size.
        if too_old || (rank > 0 && log.age_seconds > GRACE_SECONDS && log.bytes > room) {
            names.push(log.name);
        }
        room = room.saturating_sub(log.bytes);
    }
    names
}
