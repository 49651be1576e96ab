use serde_json::{Value, json};
use toolflow::routing::Router;

use crate::{check, full, names, request, router};

fn rule(patterns: &[&str], tools: &[&str]) -> Value {
    json!({ "name": "sea", "match": { "queryPatterns": patterns }, "preferredTools": tools })
}

fn first(router: &Router, text: &str) -> String {
    names(&router.explain(&request(text))).remove(0)
}

fn register(router: &mut Router, tool: Value) {
    router.register(serde_json::from_value(tool).unwrap());
}

#[test]
fn a_rule_mounts_its_first_installed_tool_and_holds_the_rest_back() {
    let router =
        router(json!({ "routingRules": [rule(&["^ebb", "marée", "潮"], &["gone", "get_tides", "get_forecast"])] }));
    for text in ["Ebb and weather", "MARÉE", "看潮"] {
        check(&router, text, &["meteo/get_tides", "-meteo/get_forecast"]);
    }
    check(&router, "rename webb", &[]);
    assert_eq!(router.problems(&[]), [""; 0]);
}

#[test]
fn the_rule_with_the_higher_priority_comes_first() {
    let mut urgent = rule(&["ebb"], &["list_pods"]);
    urgent["priority"] = json!(9);
    assert_eq!(
        first(&router(json!({ "routingRules": [rule(&["ebb"], &["get_tides"]), urgent] })), "ebb"),
        full("cluster/list_pods")
    );
}

#[test]
fn what_is_wrong_is_named_and_the_rest_holds() {
    let router = router(json!({
        "defaultStrategy": "cheapest",
        "toolCosts": { "search": -1 },
        "routingRules": [rule(&["(", "", "ebb"], &["get_tides"]), rule(&["x"], &["gone"]), 7, { "preferredTools": ["search"] }],
    }));
    check(&router, "ebb", &["meteo/get_tides"]);
    assert_eq!(
        router.problems(&[]),
        [
            "toolRouter.routingRules[2]: invalid type: integer `7`, expected an object",
            "toolRouter.toolCosts.search: expected a number of 0 or more",
            "rule sea: the pattern \"(\" is not a valid regular expression: found open group without closing ')'",
            "rule sea: the pattern \"\" is empty",
            "rule #3 has no match.queryPatterns",
            "rule sea names no installed tool (gone)",
            "toolRouter.defaultStrategy: no strategy is called cheapest",
        ]
    );
}

#[test]
fn each_strategy_chooses_by_its_own_measure() {
    let choice = |strategy: &str, text: &str| {
        let mut router = router(
            json!({ "defaultStrategy": strategy, "routingRules": [rule(&["ebb"], &["list_pods", "get_tides", "get_forecast"])] }),
        );
        register(&mut router, json!({ "name": "get_tides", "cost": 0.5 }));
        register(&mut router, json!({ "name": "get_forecast", "cost": 2, "capabilities": ["weather"] }));
        first(&router, text)
    };
    assert_eq!(choice("priority", "ebb and rain"), full("cluster/list_pods"));
    assert_eq!(choice("cost", "ebb and rain"), full("meteo/get_tides"), "an unknown price is not a low one");
    assert_eq!(choice("capability", "ebb and rain"), full("meteo/get_forecast"));
}

#[test]
fn weights_and_costs_choose_between_rivals_without_a_rule() {
    for (name, other) in [("kagi/web_search", "tavily/search"), ("tavily/search", "kagi/web_search")] {
        assert_eq!(first(&router(json!({ "toolWeights": { full(name): 5 } })), "google it"), full(name));
        let costs = json!({ "defaultStrategy": "cost", "toolCosts": { full(name): 1, full(other): 2 } });
        assert_eq!(first(&router(costs), "google it"), full(name));
    }
}

#[test]
fn strict_matching_mounts_nothing_on_words_alone() {
    let mut router =
        router(json!({ "defaultStrategy": "capability", "strategies": { "capability": { "strictMatching": true } } }));
    check(&router, "which lichen is this", &[]);
    register(&mut router, json!({ "name": "identify_lichen", "capabilities": ["lichen"] }));
    check(&router, "which lichen is this", &["herbarium/identify_lichen", "-herbarium/list_specimens"]);
}

#[test]
fn the_cost_limit_is_exact_and_offers_a_free_way() {
    let (paid, free) = (full("tavily/search"), full("kagi/web_search"));
    let mut router =
        router(json!({ "strategies": { "cost": { "maxCostPerTask": 0.3 } }, "toolCosts": { &paid: 0.1 } }));
    assert_eq!([(); 3].map(|()| router.admit(&paid)), [None, None, None]);
    let refusal = router.admit(&paid).unwrap();
    assert!(refusal.contains("has spent 0.3 of its maxCostPerTask of 0.3") && refusal.contains(&free), "{refusal}");
    assert_eq!(router.admit(&free), None);
    router.refund(&paid);
    assert_eq!(router.admit(&paid), None);
    router.start_task();
    assert_eq!(router.admit(&paid), None);
}

#[test]
fn a_chain_is_walked_once() {
    let mut router = router(json!({ "routingRules": [rule(&["ebb"], &["get_tides", "get_forecast", "list_pods"])] }));
    let mut next = |name: &str| router.fall_back(&full(name)).map(|(next, _)| next);
    assert_eq!(next("meteo/get_tides"), Some(full("meteo/get_forecast")));
    assert_eq!(next("meteo/get_forecast"), Some(full("cluster/list_pods")));
    assert_eq!(next("cluster/list_pods"), None);
    assert_eq!(next("tavily/search"), Some(full("kagi/web_search")));
    assert_eq!(next("forge/create_issue"), None, "another tracker is not the same job");
}

#[test]
fn fallbacks_can_be_switched_off() {
    let mut router = router(json!({ "strategies": { "priority": { "fallbackEnabled": false } } }));
    assert_eq!(router.fall_back(&full("tavily/search")), None);
}
