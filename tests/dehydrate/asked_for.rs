//! What the model asked to see stays, while the routine lines around it go.

use super::{check, passes, shell};

fn rows(count: usize, row: impl Fn(usize) -> String) -> String {
    (0..count).map(|n| row(n) + "\n").collect()
}

#[test]
fn coverage_prints_and_skip_reasons_stay_without_the_passed_tests() {
    let coverage = rows(150, |n| format!("shop/part_{n}.py      {}     {}    {}%   12-{n}", n + 40, n % 7, n % 100));
    let skipped = "test db::connects ... ignored, needs DATABASE_URL\n";
    for (command, detail) in [
        ("pytest -v --cov=shop", coverage.as_str()),
        ("npm run test:coverage", &coverage),
        ("cargo test -- --nocapture", "Loading 3 rows\nLoading 4 rows\n"),
        ("pytest -v -rs", skipped),
    ] {
        let log = format!("{}{detail}{}400 passed in 1.2s\n", passes(200), passes(200));
        check(shell(command, 0).digest(log), &[detail, "400 passed"], &["handles_error_5 "]);
    }
}

#[test]
fn output_that_was_cut_down_loses_only_its_routine() {
    let notes = rows(12, |n| format!("{} sleeps in the west wing", "zq".repeat(n + 1)));
    let log = format!("{notes}{}a.c:1:1: error: no x\n", passes(40));
    check(shell("make 2>&1 | tail -60", 0).digest(log), &[&notes, "no x"], &["handles_error_5 "]);
    let errors = rows(200, |n| format!("a.c:{n}:1: error: no {}", "x".repeat(n + 1)));
    assert_eq!(shell("make 2>&1 | head -200", 0).digest(errors), None);
}

#[test]
fn usage_rows_and_polls_are_content() {
    let options = rows(60, |n| format!("  --option-{n} VALUE   fails on an invalid value"));
    let table = rows(60, |n| format!("pkg-{n}    1.{n}.0    2.{n}.0    behind"));
    let poll = rows(60, |n| format!("Waiting for job {n}...")) + "Finished `job`\n";
    for (command, exit_code, output) in [
        ("./tool --bad", 2, format!("error: unknown option --bad\n\nUsage: tool [OPTIONS]\n\n{options}")),
        ("./outdated", 1, table),
        ("for i in $(seq 60); do ./job; sleep 5; done", 0, poll),
    ] {
        assert_eq!(shell(command, exit_code).digest(output), None, "{command}");
    }
}
