//! Tool analytics, folded from lines of JSON that any number of Pis append. A line that is torn, or from a later
//! release, is passed over and harms no other.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

const VERSION: u32 = 1;
const RECENT: usize = 50;

/// A stored format. It has no place for a prompt, an argument or a result.
#[derive(Clone, Debug, Serialize, Deserialize, Tsify)]
pub struct ToolRecord {
    #[tsify(type = "1")]
    pub v: u32,
    /// Milliseconds since 1970.
    pub at: f64,
    pub kind: RecordKind,
    /// The one that was called, or those that were selected or mounted.
    pub tools: Vec<String>,
    #[tsify(optional)]
    pub ok: Option<bool>,
    #[tsify(optional)]
    pub ms: Option<f64>,
    #[tsify(optional)]
    pub cost: Option<f64>,
    #[tsify(optional)]
    pub strategy: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum RecordKind {
    Call,
    Decision,
    /// The model had to mount a tool by itself, for the first time since a decision.
    Miss,
    /// It did so again.
    Mount,
    Fallback,
}

#[derive(Clone, Debug, Default, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ToolStatistics {
    pub name: String,
    pub calls: u32,
    /// From 0 to 1.
    pub success_rate: f64,
    pub mean_ms: f64,
    /// Missing when no call had a price.
    #[tsify(optional)]
    pub cost: Option<f64>,
}

#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Statistics {
    /// The most called first.
    pub tools: Vec<ToolStatistics>,
    pub calls: u32,
    pub decisions: u32,
    /// The decisions after which the model had to mount by itself.
    pub misses: u32,
    /// Decisions, mounts and fallbacks, the latest first.
    pub recent: Vec<ToolRecord>,
    pub unreadable: u32,
}

#[derive(Default)]
struct Totals {
    calls: u32,
    successes: u32,
    ms: f64,
    cost: Option<f64>,
}

#[derive(Default)]
pub struct Analytics {
    since: f64,
    tools: FxHashMap<String, Totals>,
    decisions: u32,
    misses: u32,
    recent: Vec<ToolRecord>,
    unreadable: u32,
}

impl Analytics {
    /// Counts the records made at `since` or later.
    pub fn new(since: f64) -> Self {
        Self { since, ..Self::default() }
    }

    /// Takes whole lines.
    pub fn feed(&mut self, lines: &str) {
        for line in lines.lines().filter(|line| !line.trim_ascii().is_empty()) {
            match serde_json::from_str::<ToolRecord>(line) {
                Ok(record) if record.v == VERSION && record.at < self.since => {}
                Ok(record) if record.v == VERSION => self.add(record),
                _ => self.unreadable += 1,
            }
        }
    }

    fn add(&mut self, mut record: ToolRecord) {
        if record.kind == RecordKind::Call {
            let totals = self.tools.entry(record.tools.pop().unwrap_or_default()).or_default();
            totals.calls += 1;
            totals.successes += u32::from(record.ok == Some(true));
            totals.ms += record.ms.unwrap_or(0.0);
            totals.cost = record.cost.map(|cost| cost + totals.cost.unwrap_or(0.0)).or(totals.cost);
            return;
        }
        self.decisions += u32::from(record.kind == RecordKind::Decision);
        self.misses += u32::from(record.kind == RecordKind::Miss);
        self.recent.insert(self.recent.partition_point(|later| later.at > record.at), record);
        self.recent.truncate(RECENT);
    }

    pub fn statistics(&self) -> Statistics {
        let row = |(name, totals): (&String, &Totals)| ToolStatistics {
            name: name.clone(),
            calls: totals.calls,
            success_rate: f64::from(totals.successes) / f64::from(totals.calls),
            mean_ms: totals.ms / f64::from(totals.calls),
            cost: totals.cost,
        };
        let mut tools: Vec<_> = self.tools.iter().map(row).collect();
        tools.sort_by(|a, b| b.calls.cmp(&a.calls).then_with(|| a.name.cmp(&b.name)));
        Statistics {
            calls: tools.iter().map(|row| row.calls).sum(),
            tools,
            decisions: self.decisions,
            misses: self.misses,
            recent: self.recent.clone(),
            unreadable: self.unreadable,
        }
    }
}
