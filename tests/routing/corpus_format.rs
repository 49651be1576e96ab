//! Catalogs and labelled tasks, and how routing scores on them.

use serde::Deserialize;
use serde_json::Value;
use toolflow::routing::{Decision, Exposure, Request, Router, ToolSpec};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    server: String,
    name: String,
    description: Option<String>,
    input_schema: Value,
    #[serde(default)]
    annotations: Value,
}

#[derive(Deserialize)]
struct Case {
    task: String,
    /// Each is `server/tool`, or a list of those of which any will do.
    needs: Vec<Value>,
    /// Above 0, the task is a reply in a conversation that has used Pi's own tools.
    #[serde(default)]
    step: usize,
}

/// In percent, but for the mean `tokens`.
pub struct Score {
    pub recall: f64,
    pub all_mounted: f64,
    pub left_bare: f64,
    pub tokens: f64,
    pub misses: Vec<String>,
}

fn pi_name(key: &str) -> String {
    format!("mcp__{}", key.replacen('/', "__", 1).replace(|letter: char| !letter.is_ascii_alphanumeric(), "_"))
}

/// `catalog` is a JSON list of MCP tools with their `server`, or one of them on each line.
pub fn specs(catalog: &str) -> Vec<ToolSpec> {
    let spec = |entry: Entry| ToolSpec {
        name: pi_name(&format!("{}/{}", entry.server, entry.name)),
        server: pi_name(&entry.server),
        description: entry.description.unwrap_or_default(),
        parameters: entry.input_schema.to_string(),
        destructive: entry.annotations["destructiveHint"].as_bool(),
        ..ToolSpec::default()
    };
    let lines = || catalog.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    serde_json::from_str::<Vec<Entry>>(catalog).unwrap_or_else(|_| lines()).into_iter().map(spec).collect()
}

pub fn bash() -> ToolSpec {
    ToolSpec { name: "bash".into(), exposure: Exposure::Core, ..ToolSpec::default() }
}

pub fn score(catalog: &str, cases: &str) -> Score {
    let mut router = Router::default();
    router.set_catalog([specs(catalog), vec![bash()]].concat());
    let [mut recall, mut all_mounted, mut left_bare, mut tokens] = [const { Vec::new() }; 4];
    let mut misses = Vec::new();
    for Case { task, needs, step } in cases.lines().map(|line| serde_json::from_str(line).unwrap()) {
        let called = if step > 0 { vec![bash().name] } else { Vec::new() };
        let Decision { mut tools, added, .. } =
            router.explain(&Request { text: task.clone(), called, ..<_>::default() });
        tools.retain(|tool| added.contains(&tool.name));
        let is_met = |need: &&Value| {
            let choices = need.as_array().map_or(std::slice::from_ref(*need), Vec::as_slice);
            choices.iter().any(|key| tools.iter().any(|tool| tool.name == pi_name(key.as_str().unwrap())))
        };
        let unmet: Vec<String> = needs.iter().filter(|need| !is_met(need)).map(Value::to_string).collect();
        let is_right = if needs.is_empty() { tools.is_empty() } else { unmet.is_empty() };
        tokens.push(tools.iter().map(|tool| tool.tokens as f64).sum());
        if needs.is_empty() {
            left_bare.push(100.0 * f64::from(is_right));
        } else {
            recall.push(100.0 - 100.0 * unmet.len() as f64 / needs.len() as f64);
            all_mounted.push(100.0 * f64::from(is_right));
        }
        if !is_right {
            let got: Vec<_> =
                tools.iter().take(10).map(|tool| format!("{} ({})", &tool.name[5..], tool.reason)).collect();
            misses.push(format!("{task}\n  lacks {}\n  has {}", unmet.join(" "), got.join(", ")));
        }
    }
    let mean = |values: Vec<f64>| values.iter().sum::<f64>() / values.len() as f64;
    Score {
        recall: mean(recall),
        all_mounted: mean(all_mounted),
        left_bare: mean(left_bare),
        tokens: mean(tokens),
        misses,
    }
}
