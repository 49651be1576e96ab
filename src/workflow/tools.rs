//! Which tools a phase mounts, and which a read-only phase will not run.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::text::{is_any, words};
use super::{Phase, Task, Toolchain};
use crate::shell::pattern::Wildcard;

pub const END_TOOL: &str = "end_phase";
const CORE: &[&str] = &["read", "grep", "find", "ls", "bash", "powershell", "edit", "write"];
/// They act only through other tools, whose calls are judged one by one. The last two are pi-mcp-adapter's and
/// pi-web-access's.
const GATEWAYS: &[&str] = &["codemode", "tool_search", "mcp", "web_enable"];
/// Words in the name of a tool that does not say whether it is read-only.
const READING: &[&str] = &[
    "read", "get", "list", "search", "find", "view", "show", "stat", "info", "grep", "glob", "fetch", "query",
    "describe", "lookup", "resolve", "inspect", "diff", "status", "log", "logs", "docs", "tree", "think", "thinking",
    "ask", "question", "questionnaire", "todo", "extract", "scrape", "crawl", "hover", "definition", "references",
    "symbols", "diagnostics", "count", "websearch", "webfetch", "screenshot", "snapshot",
];
const WRITING: &[&str] = &[
    "write", "edit", "multiedit", "create", "append", "insert", "replace", "patch", "save", "update", "modify", "put",
    "set", "delete", "remove", "rm", "move", "rename", "copy", "add", "apply", "commit", "push", "merge", "post",
    "send", "run", "exec", "execute", "install", "deploy", "drop", "upload", "download", "reset", "checkout", "clear",
    "kill", "stop", "start", "restore", "fix", "format", "sql", "mutate", "close", "cancel", "publish", "mark",
];

#[derive(Clone, Debug, Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
#[tsify(rename = "PhaseTool")]
pub struct Tool {
    pub name: String,
    /// What it says of itself, if anything.
    pub read_only: Option<bool>,
    /// It is one of ToolFlow's own.
    pub is_own: bool,
}

/// As the host's loadout takes it.
#[derive(Debug, Default, PartialEq, Serialize, Tsify)]
pub struct ToolClaim {
    pub forbid: Vec<String>,
    pub require: Vec<String>,
    pub mount: Vec<String>,
    pub unmount: Vec<String>,
}

impl Tool {
    fn only_reads(&self) -> bool {
        // The server's name says nothing about this tool.
        let words = words(self.name.rsplit("__").next().unwrap_or_default());
        let has = |list: &[&str]| words.iter().any(|word| is_any(list, word));
        // In `get_commit` the first word is the verb, but `get_or_create` does both.
        let leads =
            words.first().is_some_and(|word| is_any(&["get", "list", "read", "search", "show", "describe"], word));
        self.read_only.unwrap_or(leads && !has(&["and", "or"]) || (self.is_own || has(READING)) && !has(WRITING))
    }
}

impl Phase {
    fn lists(&self, name: &str) -> bool {
        self.tools.iter().any(|pattern| Wildcard::new(pattern).matches_case(name, true))
    }

    /// Whether the tool may be called at all. A shell is, since each command is judged by itself.
    pub fn admits(&self, tool: &Tool) -> bool {
        match tool.name.as_str() {
            _ if !self.read_only => true,
            "edit" | "write" => false,
            name => {
                name == END_TOOL
                    || is_any(CORE, name)
                    || is_any(GATEWAYS, name)
                    || self.lists(name)
                    || tool.only_reads()
            }
        }
    }
}

/// What the current phase asks of the loadout, given all registered tools.
pub fn claim(task: &Task, tools: &[Tool]) -> ToolClaim {
    let mut claim = ToolClaim::default();
    let Some(phase) = task.phase() else { return claim };
    for tool in tools {
        let name = tool.name.as_str();
        let is_core = is_any(CORE, name);
        let list = match name {
            END_TOOL if task.is_by_hand() => &mut claim.forbid,
            END_TOOL => &mut claim.require,
            _ if !phase.admits(tool) => &mut claim.forbid,
            // A pattern only allows: mounting all that it matches is the router's decision.
            _ if is_core && phase.lists(name) || phase.tools.contains(&tool.name) => &mut claim.mount,
            _ if is_core || task.options.toolchain == Toolchain::Core && !tool.is_own => &mut claim.unmount,
            _ => continue,
        };
        list.push(tool.name.clone());
    }
    claim
}
