use serde_json::{Value, json};

use super::{Run, check, passes, shell};

fn digest(settings: Value, log: &str) -> Option<String> {
    Run { settings, ..shell("make test", 2) }.digest(log)
}

#[test]
fn switches_thresholds_and_exemptions() {
    let log = format!("error: boom\n{}", passes(99));
    for off in [
        json!({ "enabled": false }),
        json!({ "thresholdLines": 100 }),
        json!({ "exemptCommands": ["^make\\b"] }),
        json!({ "exemptTools": ["(?i)^BASH$"] }),
    ] {
        assert_eq!(digest(off.clone(), &log), None, "{off}");
    }
    for on in [
        json!({ "thresholdLines": 99 }),
        json!({ "thresholdLines": 100, "thresholdBytes": 1000 }),
        json!({ "exemptCommands": ["^cargo"], "exemptTools": ["^mcp"] }),
    ] {
        check(digest(on, &log), &["error: boom"], &[]);
    }
}

#[test]
fn keep_finds_its_lines_anywhere_and_drop_hides_its_own() {
    for around in [50, 50_000] {
        let log = format!("{0}seed: 4242\n{0}error: flaky mirror\nerror: boom\n{0}", passes(around));
        let settings = json!({ "keep": ["^seed: \\d+$"], "drop": ["mirror", "seed"] });
        check(digest(settings, &log), &[&format!("L{}:\nseed: 4242", around + 1), "error: boom"], &["mirror"]);
    }
}

#[test]
fn a_small_budget_goes_to_the_first_failures_and_points_at_the_rest() {
    let log: String = ('a'..='t').map(|name| format!("{name}.c:1:1: error: no {name}\n{}", passes(9))).collect();
    let digest = digest(json!({ "budgetTokens": 60 }), &log);
    assert!(toolflow::tokens::estimate(digest.as_ref().unwrap()) < 140);
    check(digest, &["error: no a", "other errors (L"], &["error: no j"]);
}
