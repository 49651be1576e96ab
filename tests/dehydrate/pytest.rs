//! pytest's long reports, in logs large enough to be sifted.

use super::{Run, check, shell};

/// One typo, far below each test's name, fails the first `failing` of 200 tests.
fn log(failing: usize) -> String {
    let mut log = String::from("===== test session starts =====\n===== FAILURES =====\n");
    for n in 0..failing {
        log += &format!("_____ test_sum[{n}] _____\n\nexpected = 'case {n}'\n\n    def test_sum(expected):\n");
        log += &"        rows.append({'price': 1, 'count': 2})\n".repeat(40);
        log += &format!(">       assert total(rows, {n})\n\ntests/test_cart.py:{}: \n_ _ _ _ _ _ _ _\n\n", 9 + n);
        log += &"        if row is None:\n            raise NotImplementedError\n".repeat(15);
        log += ">       return totl\nE       NameError: name 'totl' is not defined\n\ncart.py:71: NameError\n";
    }
    log += "===== short test summary info =====\n";
    log.extend((0..failing).map(|n| format!("FAILED tests/test_cart.py::test_sum[{n}]\n")));
    log + &format!("===== {failing} failed, {} passed in 1.20s =====\n", 200 - failing)
}

#[test]
fn one_fault_that_fails_many_tests_is_told_once_with_its_place() {
    for failing in [20, 60, 190] {
        let digest = shell("pytest", 1).digest(log(failing));
        assert!(digest.as_ref().is_some_and(|text| text.len() < 800 + 20 * failing), "{digest:?}");
        let shown = ["NameError: name 'totl' is not defined", "cart.py:71", "> return totl", "test_sum[0]"];
        check(digest.map(|text| text.replace(">       ", "> ")), &shown, &["NotImplementedError", "rows.append"]);
    }
}

#[test]
fn tests_whose_reports_were_only_counted_are_still_compared() {
    let previous = shell("pytest", 1).outcome(log(190)).findings;
    check(Run { previous, ..shell("pytest", 1) }.digest(log(60)), &["130 fixed", "60 still failing"], &[" new ("]);
}

#[test]
fn a_traceback_among_the_warnings_is_no_failure() {
    let log = "tests/test_a.py::test_a PASSED\n".repeat(60)
        + "===== warnings summary =====\ntests/test_a.py::test_a\n  /app/a.py:3: UserWarning: ignored in close\n\n  \
        Traceback (most recent call last):\n    File \"/app/a.py\", line 9, in close\n      int('x')\n  ValueError: bad\n\n\
        ===== 60 passed, 1 warning in 0.10s =====\n";
    let outcome = shell("pytest", 0).outcome(log);
    assert!(outcome.findings.is_some_and(|findings| findings.passed));
    check(outcome.digest.map(|digest| digest.text), &["a.py:3: UserWarning", "60 passed"], &["Traceback"]);
}
