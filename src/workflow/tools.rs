//! Which tools a phase mounts, and which a read-only phase will not run.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::text::is_any;
use super::{Phase, Role, Task, Toolchain, WorkflowSettings};
use crate::context::cost::{CacheState, ToolChange};
use crate::policy::Access;
use crate::shell::pattern::Wildcard;

pub const END_TOOL: &str = "end_phase";
const CORE: &[&str] = &["read", "grep", "find", "ls", "bash", "powershell", "edit", "write"];
/// They act only through other tools, whose calls are judged one by one. The last two are pi-mcp-adapter's and
/// pi-web-access's.
const GATEWAYS: &[&str] = &["codemode", "tool_search", "mcp", "web_enable"];
/// In tokens of fresh input: twice rewriting a conversation of about 10,000 tokens.
const MAX_UNMOUNTING_PRICE: f64 = 24_000.0;

#[derive(Clone, Debug, Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
#[tsify(rename = "PhaseTool")]
pub struct Tool {
    pub name: String,
    /// What it says of itself, if anything.
    pub read_only: Option<bool>,
    /// It is one of ToolFlow's own.
    pub is_own: bool,
    /// There is a UI, in which the user can be asked about it.
    pub can_ask: bool,
}

/// As the host's loadout takes it.
#[derive(Debug, Default, PartialEq, Serialize, Tsify)]
pub struct ToolClaim {
    pub forbid: Vec<String>,
    pub require: Vec<String>,
    pub mount: Vec<String>,
    pub unmount: Vec<String>,
}

impl Task {
    /// What to do with a change that the phase may not make.
    pub fn way_out(&self) -> String {
        let then = match self.phase().map(|phase| phase.role) {
            _ if self.is_by_hand() => "Tell the user what should change; /toolflow phase off ends this mode".into(),
            Some(Role::Review) => format!("To have something fixed, send it back with {END_TOOL}"),
            _ => format!("Put what should change in the summary of {END_TOOL}"),
        };
        format!("Do not work around this. {then}. Scratch files can go to a temporary or ignored folder.")
    }
}

impl Phase {
    fn lists(&self, name: &str) -> bool {
        self.tools.iter().any(|pattern| Wildcard::new(pattern).matches_case(name, true))
    }

    /// A shell counts as reading, since each of its commands is judged by itself.
    pub fn access(&self, tool: &Tool) -> Access {
        let name = tool.name.as_str();
        let by_name = Access::by_name(name);
        match tool.read_only {
            _ if name == "edit" || name == "write" => Access::Writes,
            _ if name == END_TOOL || is_any(CORE, name) || is_any(GATEWAYS, name) || self.lists(name) => Access::Reads,
            Some(true) => Access::Reads,
            Some(false) => Access::Writes,
            None if tool.is_own && by_name == Access::Doubtful => Access::Reads,
            None => by_name,
        }
    }

    /// Whether a call of the tool could run.
    pub fn admits(&self, tool: &Tool) -> bool {
        let access = self.access(tool);
        !self.read_only || access == Access::Reads || access == Access::Doubtful && tool.can_ask
    }
}

/// Whether tools can be unmounted now, and mounted again later, without billing a long conversation again.
/// A hand-off that goes with the change takes `handed_off` tokens out of it.
pub fn is_unmounting_cheap(cache: &CacheState, handed_off: usize, settings: &WorkflowSettings) -> bool {
    let tokens = (cache.context_tokens - handed_off as f64).max(1.0);
    // Even if the cache is lost now, it will be warm again when the tools come back.
    let warm = CacheState {
        context_tokens: tokens,
        cached_tokens: tokens,
        idle_seconds: 0.0,
        is_edited: false,
        ..cache.clone()
    };
    let price = warm.tool_change(ToolChange::Remove) + warm.tool_change(ToolChange::Add);
    // With no hand-off, all that the phase goes on to read would be billed again too.
    price <= if settings.hand_off { MAX_UNMOUNTING_PRICE } else { 0.0 }
}

/// What the current phase asks of the loadout, given all registered tools. Those that are `declared` stay so even if the
/// phase will not run them, which keeps the prompt cache.
pub fn claim(task: &Task, tools: &[Tool], declared: Option<&[String]>) -> ToolClaim {
    let mut claim = ToolClaim::default();
    let Some(phase) = task.phase() else { return claim };
    for tool in tools {
        let name = tool.name.as_str();
        let is_core = is_any(CORE, name);
        let is_declared = declared.is_some_and(|names| names.contains(&tool.name));
        let list = match name {
            END_TOOL if task.is_by_hand() && !is_declared => &mut claim.forbid,
            END_TOOL => &mut claim.require,
            _ if !phase.admits(tool) && is_declared => continue,
            _ if !phase.admits(tool) => &mut claim.forbid,
            // A task changes the list anyway, for the tool that ends a phase. A phase on its own need not.
            _ if is_core && task.is_by_hand() && declared.is_some() && !is_declared && phase.lists(name) => continue,
            // A pattern only allows: mounting all that it matches is the router's decision.
            _ if is_core && phase.lists(name) || phase.tools.contains(&tool.name) => &mut claim.mount,
            _ if is_core || task.options.toolchain == Toolchain::Core && !tool.is_own => &mut claim.unmount,
            _ => continue,
        };
        list.push(tool.name.clone());
    }
    claim
}
