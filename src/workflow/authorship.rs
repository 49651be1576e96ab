//! Which of a task's changes are not the agent's. A review would otherwise have the user's own edits "cleaned up".

use serde::Deserialize;
use tsify::Tsify;

use super::text::some_of;

const MOST_NAMED: usize = 20;
/// A file's time comes from a clock that lags by a tick, and some file systems keep only whole or even seconds.
const LAG_MS: f64 = 20.0;
const COARSE_LAG_MS: f64 = 2000.0;

/// Times are milliseconds since 1970.
#[derive(Debug, Default, Deserialize, Tsify)]
pub struct Timeline {
    /// The changed files that exist, each with the time of its last change.
    pub files: Vec<(String, f64)>,
    /// When each of the agent's messages with calls that can write began and ended, in order.
    pub calls: Vec<(f64, f64)>,
}

impl Timeline {
    /// Names the files that the agent did not change last, if there are any.
    pub fn others(&self) -> Option<String> {
        let is_in_call = |at: f64| {
            let lag = if at % 1000.0 == 0.0 { COARSE_LAG_MS } else { LAG_MS };
            // The log's times are cut to the millisecond.
            let next = self.calls.partition_point(|&(_, end)| end + 1.0 < at);
            self.calls.get(next).is_some_and(|&(start, _)| start - lag <= at)
        };
        let others: Vec<_> = self.files.iter().filter(|(_, at)| !is_in_call(*at)).map(|it| it.0.clone()).collect();
        (!others.is_empty()).then(|| some_of(&others, MOST_NAMED, ", "))
    }

    pub(super) fn caution(&self) -> Option<String> {
        let names = self.others()?;
        Some(format!(
            "Last changed while none of your calls ran, so probably by the user: {names}. Keep what the user wrote, \
            and do not send it back as a fault. If it looks wrong, tell them."
        ))
    }
}
