//! What a digest shows, and what it says of the rest.

use serde_json::json;

use super::{Run, check, passes, shell};

#[test]
fn the_threshold_is_forty_lines() {
    let log = |lines: usize| format!("error: boom\n{}", passes(lines - 1));
    assert_eq!(shell("make", 2).digest(log(40)), None);
    check(shell("make", 2).digest(log(41)), &["Command exited with code 2\n", "error: boom", "of 41 lines"], &[]);
}

#[test]
fn twelve_distinct_errors_are_all_named() {
    let names = ["alpha", "beta", "gamma", "delta", "zeta", "eta", "theta", "iota", "kappa", "mu", "nu", "xi"];
    let errors = names.map(|name| format!("src/{name}.c:3:1: error: '{name}' undeclared"));
    let log: String = errors.iter().map(|error| format!("{error}\n{}", passes(300))).collect();
    check(shell("make -k", 2).digest(log), &errors.each_ref().map(String::as_str), &[]);
}

#[test]
fn one_message_with_different_values_is_different_failures() {
    let error = |line, found| {
        format!(
            "error[E0308]: mismatched types\n --> src/a.rs:{line}:5\n  |\n{line} |     x\n  |     ^ expected `u8`, found `{found}`\n\n"
        )
    };
    let digest = shell("cargo build", 101).digest(error(3, "bool") + &error(9, "char") + &passes(80));
    assert_eq!(digest.as_ref().unwrap().matches("mismatched types").count(), 2);
    check(digest, &["found `bool`", "found `char`", "src/a.rs:9:5"], &["alike"]);
}

#[test]
fn fifty_alike_become_one_and_a_count() {
    let log: String = (1..=50).map(|n| format!("src/m{n}.ts({n},5): error TS2339: No 'amount' on 'Row'.\n")).collect();
    let digest = shell("tsc", 2).digest(log).unwrap();
    let quoted = digest.matches("TS2339").count();
    assert!(quoted <= 3 && digest.contains(&format!("[+{} alike", 50 - quoted)), "{digest}");
}

#[test]
fn a_cause_at_the_top_or_in_the_middle_of_a_huge_log_is_found_and_counted() {
    let consequences: String = (0..30_000).map(|n| format!("12:00:01 ERROR batch {n} rejected\n")).collect();
    let log = format!("{}db.py:9: error: no schema\n{consequences}{}", passes(40_000), passes(20_000));
    let digest = shell("./import", 1).digest(log).unwrap();
    assert!(digest.find("db.py:9: error: no schema") < digest.find("batch 0 rejected"), "{digest}");
    let counted = format!("[+{} alike", 30_000 - digest.matches(" rejected").count());
    check(Some(digest), &["no schema", &counted, "of 90001 lines"], &[]);
}

#[test]
fn the_users_frames_are_shown_and_the_frameworks_are_not() {
    let frames = "    at run (/app/node_modules/runner/index.js:10:5)\n".repeat(30);
    let log =
        format!("{}TypeError: x is not a function\n{frames}    at total (/app/src/cart.js:5:23)\n{frames}", passes(50));
    check(shell("npm test", 1).digest(log), &["TypeError", "src/cart.js:5:23"], &["node_modules"]);
}

#[test]
fn a_pass_is_a_few_lines_and_keeps_its_warning() {
    let log = format!(
        "warning: key expires in 3 days\n{}✓ reports 3 errors\ntest result: ok. 201 passed; 0 failed\n",
        passes(200)
    );
    let digest = shell("cargo test", 0).digest(log);
    assert!(digest.as_ref().unwrap().lines().count() <= 6);
    check(digest, &["exited with code 0", "key expires", "201 passed"], &["handles_error", "reports 3", "other error"]);
}

#[test]
fn what_a_program_prints_after_its_build_is_kept() {
    let results: String = (0..25).map(|n| format!("region {n}: {} orders\n", n * 7)).collect();
    let log = format!("{}    Finished `dev` profile in 4s\n{results}", "   Compiling a v1.0.0\n".repeat(200));
    check(shell("cargo run", 0).digest(log), &[&results], &[]);
}

#[test]
fn a_debugging_print_is_kept() {
    let log = format!("{}  console.log\n    total is 41\n\n{}Tests: 200 passed\n", passes(100), passes(100));
    check(shell("jest", 0).digest(log), &["total is 41"], &[]);
}

#[test]
fn an_unknown_language_is_found_by_being_odd() {
    let work = |from: usize| (from..from + 60).map(|n| format!("käsitelty rivi {n}\n")).collect::<String>();
    check(shell("./tuonti", 3).digest(work(0) + "tiedostoa hinnat ei löydy\n" + &work(60)), &["ei löydy"], &[]);
}

#[test]
fn after_a_time_out_the_last_lines_show_what_hung() {
    let mut run = shell("cargo test", 1);
    (run.call.interrupted, run.call.status) = (true, "Command timed out after 5 seconds".into());
    check(run.digest(passes(100) + "test cart::waits_for_lock ... "), &["timed out after 5", "waits_for_lock"], &[]);
}

#[test]
fn the_failed_step_of_a_ci_job_is_preferred() {
    let step = |name: &str, said: &str| format!("##[group]Run {name}\n##[endgroup]\n{}{said}\n", passes(80));
    let log = step("warm-cache", "lookup did not match, going on") + &step("lint", "README.md is not formatted");
    let log = log + "##[error]Process completed with exit code 1.\nPost job cleanup.\n" + &passes(50);
    let stamped: String = log.lines().map(|line| format!("2026-04-22T16:27:50.8673728Z {line}\n")).collect();
    let with_room_for_one = Run { settings: json!({ "budgetTokens": 16 }), ..shell("./ci.sh", 1) };
    check(with_room_for_one.digest(stamped), &["\nREADME.md is not formatted"], &["did not match", "2026-04-22"]);
}

#[test]
fn a_failed_run_that_only_repeats_one_complaint_shows_it() {
    let rows: String = (1..=60).map(|n| format!("row {n}: invalid date\n")).collect();
    for log in [rows.clone(), rows + "Validation failed\n"] {
        check(shell("./validate", 1).digest(log), &["row 1: invalid date\n", " alike, from L"], &[]);
    }
}

#[test]
fn values_under_their_keys_are_quoted_and_a_place_only_once() {
    let failure = |n: usize| {
        format!(
            "not ok {n} should be deeply equivalent\n  ---\n    operator: deepEqual\n    expected: |-\n      [ {n} ]\n    \
            actual: |-\n      {{ got{n}: 0 }}\n    at: Test.run (/app/test/a.js:{n}:7)\n    stack: |-\n      \
            Error: should be deeply equivalent\n          at Test.run (/app/test/a.js:{n}:7)\n  ...\n{}",
            passes(30)
        )
    };
    let digest = shell("npm test", 1).digest((11..17).map(failure).collect::<String>()).unwrap();
    for n in 11..17 {
        assert!(digest.contains(&format!("[ {n} ]")) && digest.contains(&format!("got{n}:")), "{digest}");
        assert_eq!(digest.matches(&format!("a.js:{n}:7")).count(), 1, "{digest}");
    }
}

#[test]
fn a_failed_test_keeps_its_place_below_a_dump_of_the_page() {
    let page = "    <td\n      class=\"cell\"\n    >\n      Tea\n    </td>\n".repeat(120);
    let log = format!(
        " FAIL  src/a.test.tsx > lists\nTestingLibraryElementError: Unable to find an element\n<body>\n{page}</body>\n \
        ❯ src/a.test.tsx:23:40\n{}\n FAIL  src/a.test.tsx > sorts\nAssertionError: expected 1 to be 2\n ❯ src/a.test.tsx:31:9\n{}",
        passes(20),
        passes(60)
    );
    check(shell("npm test", 1).digest(log), &["src/a.test.tsx:23:40", "src/a.test.tsx:31:9"], &[]);
}

#[test]
fn a_value_without_letters_is_quoted() {
    for (expected, actual) in [("{ '%': '' }", "[]"), ("{}", "\"?\"")] {
        let values = format!("    expected: |-\n      {expected}\n    actual: |-\n      {actual}\n");
        let log = format!("{}not ok 7 parses\n  ---\n{values}  ...\n{}", passes(40), passes(40));
        check(shell("npm test", 1).digest(log), &[&values], &[]);
    }
}

#[test]
fn an_expected_value_comes_with_the_actual_one() {
    let failure = |n: usize| {
        let items = "'b', ".repeat(n % 7);
        format!(
            "not ok {n} case {} works\n  ---\n    expected: |-\n      {{ a{n}: [ {items}'' ] }}\n    actual: |-\n      \
            {{ a{n}: [ {items}null ] }}\n    at: Test.run (/app/test/a.js:{n}:7)\n  ...\n{}",
            "xyz".repeat(n),
            passes(9)
        )
    };
    let digest = shell("npm test", 1).digest((1..19).map(failure).collect::<String>()).unwrap();
    let counts: Vec<_> = (1..19).map(|n| digest.matches(&format!("{{ a{n}: ")).count()).collect();
    assert!(counts.contains(&2) && !counts.contains(&1), "{digest}");
}

#[test]
fn carets_come_only_under_their_line() {
    let error = |n: usize| {
        let (name, pad) = ("abcdefghijklmnopqrstuvwxyz"[n..].to_string(), " ".repeat(n));
        format!(
            "a.c:{n}:9: error: bad {name}\n   {n:2} | {pad}total = weigh(first, second, {name}) + shipping(third, fourth, fifth);\n      | {pad}^~~\n"
        )
    };
    let digest = shell("make", 2).digest((1..25).map(error).collect::<String>() + &passes(90)).unwrap();
    let lines: Vec<_> = digest.lines().collect();
    assert!(lines.windows(2).all(|pair| !pair[1].ends_with("^~~") || pair[0].contains("total = ")), "{digest}");
}

#[test]
fn one_message_with_different_details_keeps_each() {
    let error = |line, key| {
        format!("src/a.ts({line},1): error TS2769: No overload matches this call.\n  Property '{key}' is absent.\n")
    };
    let log = error(3, "sku") + &error(9, "qty") + &error(14, "sku") + &error(20, "tax") + &passes(80);
    check(shell("tsc", 2).digest(log), &["'sku'", "'qty'", "'tax'", "src/a.ts(14,1"], &["(14,1): error"]);
}
