//! What the host tells the router, and what it can ask.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{Decision, Mounts, Request, Router, ToolRegistration, ToolRow, ToolSpec, Wanted};

#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum RouterEvent {
    Catalog(Vec<ToolSpec>),
    /// The tools that someone switched off, or that the phase forbids.
    SwitchedOff(Vec<String>),
    Restore(Mounts),
    /// The tools that the model was sent before routing started, and those that it has called.
    Adopt {
        declared: Vec<String>,
        called: Vec<String>,
    },
    Register(ToolRegistration),
    /// A task starts, or outside one a prompt.
    StartTask,
    Route(Box<Request>),
    Pin(String),
    Unpin(String),
    /// A call of `mount_tools`.
    Load(Wanted),
    /// The model called a tool that it does not have.
    UnmountedCall(String),
    /// A call is about to run. If the update has a `text`, that is why it must not.
    Call(String),
    /// Something else has refused that call.
    CallRefused(String),
    CallFailed(String),
}

#[derive(Default, Serialize, Tsify)]
pub struct RouterUpdate {
    /// The tools that the event mounted, pinned or unpinned.
    tools: Vec<String>,
    /// For the model.
    text: Option<String>,
    decision: Option<Decision>,
    /// Of the call.
    cost: Option<f64>,
    /// Missing when it has not changed.
    state: Option<RouterState>,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct RouterState {
    is_enabled: bool,
    /// Whether the extra tools are past the threshold.
    is_on: bool,
    extra_tokens: usize,
    /// The list of tool names for the system prompt.
    index: Option<String>,
    mounted: Vec<String>,
    /// What to store in the session.
    mounts: Mounts,
    keeps_records: bool,
    retention_days: u32,
}

#[derive(Default, Deserialize, Tsify)]
#[serde(default, rename_all = "camelCase")]
pub struct RouterQuery {
    explain: Option<Request>,
    list_tools: bool,
    /// The names of the registered strategies.
    strategies: Vec<String>,
}

#[derive(Serialize, Tsify)]
pub struct RouterReport {
    decision: Option<Decision>,
    tools: Vec<ToolRow>,
    /// What is skipped in the settings.
    problems: Vec<String>,
    /// The strategies to consult.
    strategies: Vec<String>,
}

impl Router {
    pub fn update(&mut self, event: RouterEvent) -> Result<RouterUpdate, String> {
        let mounts_before = self.mounts.clone();
        let is_reset = matches!(event, RouterEvent::Catalog(_) | RouterEvent::Restore(_));
        let mut update = RouterUpdate::default();
        let mut answer = None;
        match event {
            RouterEvent::Catalog(tools) => self.set_catalog(tools),
            RouterEvent::SwitchedOff(names) => self.set_off(&names),
            RouterEvent::Restore(mounts) => self.mounts = mounts,
            RouterEvent::Adopt { declared, called } => self.adopt(&declared, &called),
            RouterEvent::Register(tool) => self.register(tool),
            RouterEvent::StartTask => self.start_task(),
            RouterEvent::Route(request) => update.decision = Some(self.route(&request)),
            RouterEvent::Pin(name) => update.tools = self.pin(&name, true)?,
            RouterEvent::Unpin(name) => update.tools = self.pin(&name, false)?,
            RouterEvent::Load(wanted) => answer = Some(self.load(&wanted)),
            RouterEvent::UnmountedCall(name) => answer = self.load_called(&name),
            RouterEvent::Call(name) => (update.text, update.cost) = (self.admit(&name), self.cost_of(&name)),
            RouterEvent::CallRefused(name) => self.refund(&name),
            RouterEvent::CallFailed(name) => answer = self.fall_back(&name).map(|(next, text)| (vec![next], text)),
        }
        if let Some((tools, text)) = answer {
            (update.tools, update.text) = (tools, Some(text));
        }
        update.state = (is_reset || self.mounts != mounts_before).then(|| RouterState {
            is_enabled: self.is_enabled(),
            is_on: self.is_on(),
            extra_tokens: self.catalog.extra_tokens,
            index: self.index.clone(),
            mounted: self.mounted(),
            mounts: self.mounts.clone(),
            keeps_records: self.rules_block.analytics.enabled && self.is_enabled(),
            retention_days: self.rules_block.analytics.retention_days.get(),
        });
        Ok(update)
    }

    pub fn report(&self, query: RouterQuery) -> RouterReport {
        RouterReport {
            decision: query.explain.map(|request| self.explain(&request)),
            tools: if query.list_tools { self.rows() } else { Vec::new() },
            problems: self.problems(&query.strategies),
            strategies: self.consulted(query.strategies),
        }
    }
}
