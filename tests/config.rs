use serde_json::{Value, json};
use toolflow::config::{self, Settings};

/// Reads `given`, and checks that it has the effect of `valid` and that each problem starts as expected.
#[track_caller]
fn check(given: Value, valid: Value, expected: &[&str]) {
    let (settings, problems) = config::read(given);
    let valid: Settings = serde_json::from_value(valid).unwrap();
    assert_eq!(json!(settings), json!(valid));
    assert_eq!(problems.len(), expected.len(), "{problems:#?}");
    for (problem, start) in problems.iter().zip(expected) {
        assert!(problem.starts_with(start), "{problem}");
    }
}

#[test]
fn none_is_needed() {
    check(json!(null), json!({}), &[]);
}

#[test]
fn each_problem_is_named_and_the_rest_stays_in_force() {
    check(
        json!({ "dehydrate": { "archive": { "maxAgeDays": -1 }, "budgetTokens": 500, "enabled": "no", "tresholdLines": 9 } }),
        json!({ "dehydrate": { "budgetTokens": 500 } }),
        &[
            "toolflow.dehydrate.archive.maxAgeDays: invalid value: integer `-1`",
            "toolflow.dehydrate.enabled: invalid type: string \"no\", expected a boolean",
            "toolflow.dehydrate.tresholdLines: unknown field `tresholdLines`",
        ],
    );
}

#[test]
fn bad_patterns_are_named_by_their_own_index() {
    check(
        json!({ "dehydrate": { "keep": ["(", "fine", 3, ".*"] } }),
        json!({ "dehydrate": { "keep": ["fine"] } }),
        &[
            "toolflow.dehydrate.keep[0]: \"(\" is not a valid regular expression: found open group",
            "toolflow.dehydrate.keep[2]: invalid type",
            "toolflow.dehydrate.keep[3]: \".*\" would match everything",
        ],
    );
}

#[test]
fn a_block_of_the_wrong_type_is_named() {
    check(json!(false), json!({}), &["toolflow: invalid type: boolean `false`, expected an object"]);
    check(json!({ "dehydrate": null }), json!({}), &["toolflow.dehydrate: invalid type: null"]);
    check(json!({ "dehydrate": [false] }), json!({}), &["toolflow.dehydrate: invalid type: list, expected an object"]);
    check(json!({ "Dehydrate": {} }), json!({}), &["toolflow.Dehydrate: unknown field"]);
}

#[test]
fn a_tool_override_is_a_switch_or_an_object() {
    let display = |tools: Value| json!({ "display": { "customToolOverrides": tools } });
    check(
        display(json!({ "a": true, "b": { "outputMode": "loud" }, "c": "yes", "d": { "enabled": false } })),
        display(json!({ "a": { "enabled": true, "outputMode": "summary" }, "b": true, "d": false })),
        &["toolflow.display.customToolOverrides.c: expected true, false"],
    );
}

#[test]
fn endless_problems_end() {
    let (_, problems) = config::read(json!({ "dehydrate": { "keep": vec![0; 10_000] } }));
    assert_eq!(problems.len(), 101);
}

#[test]
fn the_committed_schema_is_current() {
    assert!(config::schema() == include_str!("../settings.schema.json"), "run `npm run build`");
}
