//! Which of several servers a prompt means.

use serde_json::json;
use toolflow::routing::{Router, ToolSpec, Wanted};

use crate::{check, names, request, router, router_of, specs};

/// The catalog with its `jira` under a name that the lexicon lacks.
fn with_unknown_tracker() -> Router {
    let rename = |spec: ToolSpec| ToolSpec {
        name: spec.name.replace("jira", "zorbo"),
        server: spec.server.replace("jira", "zorbo"),
        ..spec
    };
    router_of(specs().into_iter().map(rename).collect(), json!({}), json!(null))
}

/// As pi-mcp-adapter registers them: `forge_get_issue`, with no namespace.
fn prefixed(name: &str) -> String {
    name.trim_start_matches("mcp__").replacen("__", "_", 1)
}

fn with_prefixes(more: &[&str]) -> Router {
    let flatten = |spec: ToolSpec| ToolSpec { name: prefixed(&spec.name), server: String::new(), ..spec };
    let plain = |&name: &&str| ToolSpec { name: name.into(), parameters: "{}".into(), ..ToolSpec::default() };
    router_of(specs().into_iter().map(flatten).chain(more.iter().map(plain)).collect(), json!({}), json!(null))
}

#[test]
fn a_key_means_the_tracker_and_a_number_the_forge() {
    let router = with_unknown_tracker();
    let tracker = ["zorbo/get_issue", "zorbo/add_comment", "-forge/get_issue", "-forge/add_issue_comment"];
    check(&router, "look into PAY-12 and comment on the issue with what you found", &tracker);
    check(&router, "comment on #12", &["forge/add_issue_comment", "-zorbo/add_comment", "-zorbo/get_issue"]);
    check(&router, "comment on PAY-12 and on #12", &["forge/add_issue_comment", "zorbo/add_comment"]);
    check(&router, "fix PAY-12 and open a merge request", &["zorbo/get_issue", "forge/create_merge_request"]);
}

#[test]
fn with_no_tracker_a_ticket_is_the_forges() {
    let specs = specs().into_iter().filter(|spec| spec.server != "mcp__jira").collect();
    check(&router_of(specs, json!({}), json!(null)), "pick up PAY-12", &["forge/get_issue"]);
}

#[test]
fn another_server_comes_only_for_a_word_that_is_left_over() {
    let router = router(json!(null));
    check(&router, "PAY-12", &["jira/get_issue", "-forge/search_issues"]);
    check(&router, "PAY-12 is about this lichen, which is it", &["jira/get_issue", "herbarium/identify_lichen"]);
}

#[test]
fn a_shared_prefix_stands_for_a_namespace() {
    let (spaced, flat) = (router(json!(null)), with_prefixes(&[]));
    for text in ["comment on PAY-12", "why is ci red", "take a screenshot", "use herbarium", "call get_tides"] {
        let expected: Vec<String> = names(&spaced.explain(&request(text))).iter().map(|name| prefixed(name)).collect();
        assert!(!expected.is_empty());
        assert_eq!(names(&flat.explain(&request(text))), expected, "{text}");
    }
    let (mounted, _) = with_prefixes(&[]).load(&Wanted { names: vec!["meteo".into()], ..Wanted::default() });
    assert_eq!(mounted, ["meteo_get_forecast", "meteo_get_tides"]);
}

#[test]
fn a_verb_or_a_lone_prefix_is_no_server() {
    let index = with_prefixes(&["get_moon", "get_sun", "quux_lookup", "_a", "_b", "mcp__star_rise", "mcp__star_set"]);
    let index = index.index.unwrap();
    let others = index.lines().find(|line| line.starts_with("other:")).unwrap();
    assert!(others.ends_with(" get_moon get_sun quux_lookup _a _b"), "{index}");
    assert!(index.contains("\nstar: rise set"), "{index}");
}

#[test]
fn the_first_word_of_a_phrase_is_no_server() {
    let index = with_prefixes(&["web_search", "web_enable"]).index.unwrap();
    assert!(index.contains(" web_search web_enable"), "{index}");
}
