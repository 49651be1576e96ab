//! A session as the ledger and the inspectors see it: model requests, and what changed the context between them.

use serde::Deserialize;
use tsify::Tsify;

use crate::context::cost::Usage;

use crate::dehydrate::Saving;

/// A session's entries form a tree. Its events are listed in the order in which they happened.
#[derive(Debug, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct EventNode {
    /// The index of the event before it on its branch.
    #[tsify(optional)]
    pub parent: Option<usize>,
    pub event: SessionEvent,
}

/// Sizes are in estimated tokens.
#[derive(Debug, Deserialize, Tsify)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum SessionEvent {
    Request(ModelRequest),
    Digest(Saving),
    CacheHit(f64),
    /// `was_free`: the cache was lost anyway.
    Shed {
        saved: f64,
        was_free: bool,
    },
    HandOff(f64),
    /// Reasoning that a change had made invalid left the context.
    StaleReasoning(f64),
    /// ToolFlow's own words, and the calls and results of its own tools.
    Added(f64),
    /// What the model fetched because ToolFlow had left it out.
    ReadBack(f64),
    /// The schemas that are withheld from now on, and those declared on ToolFlow's account.
    Schemas {
        withheld: f64,
        declared: f64,
    },
    /// The size of the prompt's list of unmounted tools, from now on.
    ToolIndex(f64),
    Refusals(f64),
    Restores(f64),
    Compaction,
    /// Another extension's edit of the context.
    ContextEdited,
    BranchSwitched,
    ToolsChanged,
    PromptChanged,
    ThinkingLevelChanged,
}

#[derive(Debug, Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ModelRequest {
    /// Seconds since 1970.
    pub at: f64,
    pub model: String,
    /// The user, or the tools whose results it carried.
    pub started_by: String,
    pub purpose: RequestPurpose,
    pub usage: Usage,
    /// `error` or `aborted`.
    #[tsify(optional)]
    pub failure: Option<String>,
    /// Dollars for a million tokens of each kind.
    #[tsify(optional)]
    pub prices: Option<Usage>,
    #[tsify(optional)]
    pub compaction: Option<CompactionRule>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum RequestPurpose {
    #[default]
    Work,
    /// The model only called ToolFlow's own tools, so Pi alone would have made no such request.
    OwnTool,
    /// The same, for reading back what ToolFlow had left out.
    ReadBack,
    CacheWarming,
    /// A summary or the like, which shares no cache with the conversation.
    Separate,
}

/// At a context of `limit` tokens Pi compacts, and keeps the last `kept`.
#[derive(Clone, Copy, Debug, Deserialize, Tsify)]
pub struct CompactionRule {
    pub limit: f64,
    pub kept: f64,
}
