//! Every failure is named, however many there are, and each command keeps its result.

use super::{check, passes, shell};

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|n| line(n) + "\n").collect()
}

/// A different word for each number, without digits.
fn word(n: usize) -> String {
    [n / 26, n % 26].iter().map(|&letter| char::from(b'a' + letter as u8)).collect::<String>() + "qx"
}

#[test]
fn each_of_more_failures_than_the_budget_holds_is_named_by_its_file_or_test() {
    type Text = fn(usize) -> String;
    let table: [(usize, Text, Text); 7] = [
        (
            300,
            |n| format!("src/{}.ts({n},5): error TS2304: Cannot find name '{}'.", word(n / 3), word(n)),
            |n| word(n / 3) + ".ts",
        ),
        (
            4000,
            |n| format!("src/{}.ts({n},5): error TS2304: Cannot find name 'row'.", word(n / 50)),
            |n| word(n / 50) + ".ts",
        ),
        (90, |n| format!("/app/{}.js\n  {n}:9  error  'row' is not defined  no-undef\n", word(n)), |n| word(n) + ".js"),
        (
            120,
            |n| format!("--- FAIL: Test{0} (0.00s)\n    a_test.go:{n}: the {0} row has no price at all", word(n)),
            |n| format!("Test{}", word(n)),
        ),
        (
            150,
            |n| format!("FAILED tests/test_cart.py::test_{} - AssertionError: assert {n} == 0", word(n)),
            |n| format!("test_{}", word(n)),
        ),
        (80, |n| format!("cp: cannot stat 'assets/{}.png': No such file or directory", word(n)), |n| word(n) + ".png"),
        (80, |n| format!("would reformat /home/dev/shop/{}.py", word(n)), |n| word(n) + ".py"),
    ];
    for (count, line, name) in table {
        let digest = shell("./check", 1).digest(passes(100) + "✖ task check:\n" + &lines(count, line)).unwrap();
        assert!(toolflow::tokens::estimate(&digest) < 2300, "{digest}");
        (0..count).for_each(|n| assert!(digest.contains(&name(n)), "{} is missing from:\n{digest}", name(n)));
    }
}

#[test]
fn one_message_is_quoted_once_and_its_places_are_listed() {
    let log = lines(30, |n| format!("src/{}.c:{}:3: error: 'total' undeclared", word(n / 10), n + 1));
    let digest = shell("make", 2).digest(log + "src/tax.c:4:1: error: 'rate' undeclared\n" + &passes(60));
    assert_eq!(digest.as_ref().unwrap().matches("'total'").count(), 1);
    check(digest, &["[+29 alike, from L2: src/aaqx.c:2:3 and 3,4,", "; src/abqx.c:11:3 and 12,", "'rate'"], &[]);
}

#[test]
fn the_marked_line_and_the_fix_come_before_their_neighbours() {
    let report = |n| {
        format!(
            "src/{0}.ts:3:8 lint/style/useConst  FIXABLE  ━━━━━━━━━━\n\n  × This let is never assigned again.\n\n    \
            2 │ before({0});\n  > 3 │ let {0} = 1;\n      │ ^^^\n    4 │ after({0});\n\n  i Safe fix: Use const.\n\n    \
            2 2 │   before({0});\n    3   │ - let·{0}·=·1;\n      3 │ + const·{0}·=·1;\n",
            word(n)
        )
    };
    let shown = ["> 3 │ let aaqx", "> 3 │ let aeqx", "Safe fix: Use const", "+ const·aeqx"];
    check(shell("npm run lint", 1).digest(lines(5, report)), &shown, &["before(", "after("]);
}

#[test]
fn each_command_keeps_its_result() {
    let tests = passes(70) + "test result: ok. 70 passed; 0 failed\n";
    for result in [
        "[fix/tax 3f2a9c1] Round the tax down",
        "   66a8eab..0c1d2e3  main -> main",
        "https://example.com/shop/pull/12",
        "remote:      https://example.com/shop/pull/new/tax",
        "+ left-pad@1.3.0",
        "  - Installing requests (2.32.3)",
        "✓ Run CI (4121) completed with 'success'",
        "Tests:       12 passed, 12 total",
    ] {
        for log in
            [format!("{tests}{result}\n"), format!("{result}\n{tests}"), format!("{tests}{result}\n{}", passes(70))]
        {
            check(shell("./release", 0).digest(log), &[result, "70 passed"], &["handles_error_5 "]);
        }
    }
    let failing = format!("[main 3f2a9c1] Round\n{tests}a.c:1:1: error: no x\n");
    check(shell("git commit -am Round && make", 2).digest(failing), &["[main 3f2a9c1]", "70 passed", "no x"], &[]);
}

#[test]
fn a_watched_run_keeps_its_verdict_and_its_failed_step() {
    let screen = "Refreshing run status every 3 seconds.\n\n* main CI · 41\nJOBS\n* build (ID 7)\n  ✓ Set up job\n  * Run tests\n\n";
    let last = "X main CI · 41\nJOBS\nX build in 2m (ID 7)\n  ✓ Set up job\n  X Run tests\n  ✓ Complete job\n\n";
    let verdict = "X Run CI (41) completed with 'failure'";
    let log = format!("{}{last}{verdict}\n", screen.repeat(1000));
    check(shell("gh run watch 41 --exit-status", 1).digest(log), &[verdict, "X Run tests"], &[]);
}

#[test]
fn an_unusual_line_or_a_place_in_the_middle_of_a_large_log_is_weighed() {
    let routines: [fn(usize) -> String; 3] = [
        |n| format!("12:00:{:02} served order {n} in {}ms", n % 60, n % 90),
        |n| format!("copying src/{}/{}.py to the build", word(n % 601), word(n % 499)),
        |n| format!("worker.go:41: job {:x} is done", n * 2_654_435_761),
    ];
    for routine in routines {
        for odd in
            ["12:00:07 the ledger is 40 cents short after 9ms", "copying stopped near lib/sync.rb:88 in the build"]
        {
            let half = lines(9000, routine);
            check(shell("./worker", 1).digest(format!("{half}{odd}\n{half}")), &[&format!("\n{odd}\n")], &[]);
        }
    }
}

#[test]
fn a_failure_behind_exit_code_0_does_not_open_as_a_success() {
    let opening =
        |ending: &str| shell("make | cat", 0).digest(passes(80) + ending).unwrap().lines().next().unwrap().to_string();
    assert!(opening("a.c:1:1: error: no x\n").starts_with("The output reports errors"));
    assert!(opening("79 passed, 1 failed\n").starts_with("The output reports errors"));
    for ending in ["80 passed, 0 failed\n", "✖ 3 problems (0 errors, 3 warnings)\n", "ERROR retrying\n80 passed\n"] {
        assert_eq!(opening(ending), "Command exited with code 0", "{ending}");
    }
}
