mod analytics;
mod bad_input;
mod corpus_format;
mod mounts;
mod prompts;
mod rules;
mod servers;
mod stray_words;

use serde_json::{Value, json};
use toolflow::config;
use toolflow::routing::{Decision, Request, Router, ToolSpec};

/// Invented servers, written for these tests.
const CATALOG: &str = include_str!("catalog.jsonl");

fn specs() -> Vec<ToolSpec> {
    corpus_format::specs(CATALOG)
}

fn router_of(specs: Vec<ToolSpec>, routing: Value, block: Value) -> Router {
    let (block, problems) = config::read_block("toolRouter", block);
    let mut router = Router::new(serde_json::from_value(routing).unwrap(), block, problems);
    router.set_catalog(specs);
    router
}

fn router(block: Value) -> Router {
    router_of(specs(), json!({}), block)
}

fn request(text: &str) -> Request {
    Request { text: text.into(), ..Request::default() }
}

/// `mcp__forge__get_issue` for `forge/get_issue`.
fn full(name: &str) -> String {
    name.split_once('/').map_or(name.into(), |(server, tool)| format!("mcp__{server}__{tool}"))
}

fn names(decision: &Decision) -> Vec<String> {
    decision.tools.iter().map(|tool| tool.name.clone()).collect()
}

/// Each expected name must be selected, or with a leading `-` must not. With none expected, nothing may be.
#[track_caller]
fn check(router: &Router, text: &str, expected: &[&str]) {
    let selected = names(&router.explain(&request(text)));
    let text: String = text.chars().take(100).collect();
    assert!(!expected.is_empty() || selected.is_empty(), "{text}: {selected:?}");
    for name in expected {
        let is_selected = selected.contains(&full(name.trim_start_matches('-')));
        assert_eq!(is_selected, !name.starts_with('-'), "{text}: {name} in {selected:?}");
    }
}
