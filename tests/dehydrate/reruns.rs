use serde_json::json;

use super::{Run, passes, shell};

fn failed_tests(names: &[&str], line: usize) -> String {
    let report = |name| format!("---- {name} stdout ----\nthread '{name}' panicked at src/cart.rs:{line}:9:\nboom\n\n");
    let reports: String = names.iter().map(report).collect();
    format!("{}{reports}test result: FAILED. {} passed; {} failed\n", passes(80), 82 - names.len(), names.len())
}

fn compiler_errors(names: &[&str], line: usize) -> String {
    passes(80) + &names.iter().map(|name| format!("a.c:{line}:1: error: no {name}\n")).collect::<String>()
}

/// The comparison that the second run gets, in its digest or beside its output.
fn compare(first: &str, second: Run, output: &str) -> Option<String> {
    let previous = shell("check", 1).outcome(first).findings;
    let outcome = Run { previous, ..second }.outcome(output);
    let text = outcome.digest.map(|digest| digest.text).or(outcome.note)?;
    text.lines().find_map(|line| line.strip_prefix("Since the last run: ")).map(String::from)
}

#[test]
fn one_line_says_what_changed() {
    let first = failed_tests(&["adds", "rounds"], 5);
    let all_pass = passes(82) + "test result: ok. 82 passed; 0 failed\n";
    let table = [
        (&first, 1, failed_tests(&["rounds", "ships"], 8), "1 fixed (adds); 1 new (ships); 1 still failing (rounds)."),
        (&first, 1, first.clone(), "2 still failing (adds, rounds)."),
        (&first, 0, all_pass, "2 fixed (adds, rounds)."),
        (&first, 0, "82 passed\n".into(), "2 fixed (adds, rounds)."),
        (&first, 0, "81 passed, 1 skipped in 1s\n".into(), "2 no longer reported (adds, rounds)."),
        (&first, 0, "# pass 82\n# fail 0\n# skipped 2\n".into(), "2 no longer reported (adds, rounds)."),
        (&first, 0, "80 passed\n".into(), "2 no longer reported (adds, rounds)."),
        (&first, 1, compiler_errors(&["x"], 3), "2 no longer reported (adds, rounds); 1 new (a.c error: no x)."),
        (&compiler_errors(&["x"], 3), 1, first.clone(), "1 fixed (a.c error: no x); 2 new (adds, rounds)."),
        (
            &compiler_errors(&["x", "y"], 3),
            1,
            compiler_errors(&["y"], 9),
            "1 fixed (a.c error: no x); 1 still failing (a.c error: no y).",
        ),
    ];
    for (first, exit_code, second, expected) in table {
        assert_eq!(compare(first, shell("check", exit_code), &second).as_deref(), Some(expected));
    }
}

#[test]
fn nothing_is_called_fixed_by_a_run_that_did_not_finish() {
    let mut stopped = shell("check", 1);
    stopped.call.interrupted = true;
    let comparison = compare(&failed_tests(&["adds", "rounds"], 5), stopped, &failed_tests(&["adds"], 5));
    assert_eq!(comparison.unwrap(), "1 no longer reported (rounds); 1 still failing (adds).");
}

#[test]
fn there_is_no_comparison_when_it_would_be_a_guess_or_noise() {
    let first = failed_tests(&["adds"], 5);
    assert_eq!(compare(&first, shell("check", 1), &passes(80)), None);
    assert_eq!(compare("a.c:1:1: error: no x\n", shell("check", 0), "done\n"), None);
    assert_eq!(compare(&first, Run { settings: json!({ "compareReruns": false }), ..shell("check", 1) }, &first), None);
}

#[test]
fn the_third_identical_failure_in_a_row_says_so() {
    let (long, other) = (failed_tests(&["adds"], 5), failed_tests(&["adds"], 5).replace("boom", "error: left 3"));
    let table: [(&[&str], &[bool]); 4] = [
        (&[&long, &long, &long, &long], &[false, false, true, true]),
        (&[&long, &long, &other, &other, &other], &[false, false, false, false, true]),
        (&["no luck in 0.31s\n", "no luck in 0.52s\n", "no luck in 0.12s\n"], &[false, false, true]),
        (&["no luck\n", "no luck\n", "no chance\n"], &[false, false, false]),
    ];
    for (outputs, expected) in table {
        let mut previous = None;
        let says_so = outputs.iter().map(|output| {
            let outcome = Run { previous: previous.take(), ..shell("check", 1) }.outcome(output);
            previous = outcome.findings;
            outcome.digest.map(|digest| digest.text).or(outcome.note).is_some_and(|text| text.contains("in a row"))
        });
        assert_eq!(says_so.collect::<Vec<_>>(), expected, "{outputs:?}");
    }
}
