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

#[derive(Clone, Debug, Default, Serialize, Deserialize, Tsify)]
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

#[derive(Debug, Default, Serialize, Deserialize, Tsify)]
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

impl Statistics {
    /// Adds the records among these whole lines that were made at `since` or later.
    pub fn with(mut self, lines: &str, since: f64) -> Self {
        let mut tools: FxHashMap<_, _> = self.tools.drain(..).map(|tool| (tool.name.clone(), tool)).collect();
        for line in lines.lines().filter(|line| !line.trim_ascii().is_empty()) {
            match serde_json::from_str::<ToolRecord>(line).ok().filter(|record| record.v == VERSION) {
                None => self.unreadable += 1,
                Some(record) if record.at < since => {}
                Some(mut record) if record.kind == RecordKind::Call => {
                    self.calls += 1;
                    tools.entry(record.tools.pop().unwrap_or_default()).or_default().add(&record);
                }
                Some(record) => self.add_decision(record),
            }
        }
        self.tools = tools.into_iter().map(|(name, tool)| ToolStatistics { name, ..tool }).collect();
        self.tools.sort_by(|a, b| b.calls.cmp(&a.calls).then_with(|| a.name.cmp(&b.name)));
        self
    }

    fn add_decision(&mut self, record: ToolRecord) {
        self.decisions += u32::from(record.kind == RecordKind::Decision);
        self.misses += u32::from(record.kind == RecordKind::Miss);
        self.recent.insert(self.recent.partition_point(|later| later.at > record.at), record);
        self.recent.truncate(RECENT);
    }
}

impl ToolStatistics {
    fn add(&mut self, call: &ToolRecord) {
        self.calls += 1;
        let calls = f64::from(self.calls);
        self.success_rate += (f64::from(call.ok == Some(true)) - self.success_rate) / calls;
        self.mean_ms += (call.ms.unwrap_or(0.0) - self.mean_ms) / calls;
        self.cost = call.cost.map(|cost| cost + self.cost.unwrap_or(0.0)).or(self.cost);
    }
}
