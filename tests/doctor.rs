//! The doctor's judgement of facts that are hard to arrange for real. `wasm-tests/doctor.test.js` has the rest.

use serde_json::json;
use toolflow::config;
use toolflow::doctor::{self, DisplayFacts, Installation, Store};

fn examine(change: impl FnOnce(&mut Installation)) -> String {
    let mut found = Installation {
        version: env!("CARGO_PKG_VERSION").into(),
        git: Some("2.40".into()),
        has_ripgrep: true,
        has_fd: true,
        tools: vec!["end_phase".into(), "mount_tools".into()],
        ..Installation::default()
    };
    change(&mut found);
    doctor::report(&config::read(json!(null)).0, &[], &found, &[]).to_string()
}

fn with_store(change: impl FnOnce(&mut Store)) -> String {
    let mut store =
        Store { name: "Logs".into(), path: "/it's".into(), exists: true, is_writable: true, ..Store::default() };
    change(&mut store);
    examine(|found| found.stores.push(store))
}

#[test]
fn an_engine_of_another_version_is_a_mistake() {
    assert!(examine(|_| {}).contains("No likely mistakes"));
    assert!(examine(|found| found.version = "99.0.0".into()).contains("! The engine is not of this version"));
}

#[test]
fn a_store_is_open_only_if_others_can_get_to_it() {
    let with_modes = |mode, outer| with_store(|store| (store.mode, store.outer_mode) = (Some(mode), Some(outer)));
    assert!(with_modes(0o750, 0o755).contains(r"Fix: chmod go-rwx '/it'\''s'"));
    for (mode, outer) in [(0o700, 0o755), (0o755, 0o700), (0o750, 0o701)] {
        assert!(with_modes(mode, outer).contains("No likely mistakes"), "{mode:o} in {outer:o}");
    }
}

#[test]
fn a_store_that_is_unwritable_or_huge_is_named() {
    assert!(with_store(|store| store.is_writable = false).contains("! Logs: /it's cannot be written."));
    let huge = with_store(|store| (store.bytes, store.bound) = (3e9, Some("keepDays".into())));
    assert!(huge.contains("- Logs: 3,000 MB on disk.\n  To keep less, lower keepDays."));
}

#[test]
fn a_tool_is_not_called_missing_while_servers_connect() {
    let report = examine(|found| {
        found.routing = vec!["rule a names no installed tool (b)".into(), "rule c has no match.queryPatterns".into()];
        found.connecting = vec!["mcp__ci".into()];
    });
    assert!(report.contains("1 likely mistake\n! Routing skips: rule c") && report.contains("connecting: mcp__ci."));
}

#[test]
fn each_display_check_fires() {
    let all_off: serde_json::Value = ["read", "bash", "edit", "write", "grep", "find", "ls", "web"]
        .map(|tool| (tool, json!({ "enabled": false })))
        .into_iter()
        .collect();
    let options = json!({
        "spinnerIntervalMs": 49, "expandedBodyMaxLines": 0,
        "registerToolOverrides": all_off, "customToolOverrides": { "bash": {} },
    });
    let facts = DisplayFacts { options: options.to_string(), ..DisplayFacts::default() };
    let report = doctor::display_report(&facts).to_string();
    for start in ["! spinner", "! expandedBody", "! registerTool", "! web is not one", "! bash is one"] {
        assert!(report.contains(start), "{start}\n{report}");
    }
}
