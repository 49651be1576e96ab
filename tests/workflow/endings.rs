use toolflow::workflow::{Attempt, CheckRun, CheckSource, Detected, Event, Next, Task, TaskStatus, WorkflowSettings};

use super::{check, end, start};

fn status(task: &Task) -> TaskStatus {
    task.outcome(None, Vec::new()).status
}

fn in_review() -> Task {
    start("Fix it").step(end(vec![])).task.step(end(vec![check(true, &[])])).task
}

fn review(summary: &str, send_back: Option<bool>) -> Next {
    in_review().step(Event::End(Attempt { summary: summary.into(), send_back, ..Attempt::default() })).next
}

#[test]
fn a_review_ends_only_with_one_verdict() {
    assert_eq!(review("It is right.", None), Next::Continue);
    for words in [
        "FAIL. Do not merge.",
        "**Verdict: FAIL** (2 faults)",
        "Looked at all of it.\n## Verdict\nChanges requested\nSee a.rs:3\nThanks",
        "The sum is off by one.\n\nRejected - see above",
        "FAIL: a.txt:1 is open to injection",
    ] {
        assert_eq!(review(words, Some(false)), Next::Continue, "{words}");
    }
    for words in [
        "Passes. Failed: 0",
        "PASS. The test that failed before now passes, and nothing must be fixed.",
        "Right.\n- bad input: rejected\n- empty input: fails, as it should\nNo faults.",
        "Pass. Empty input: rejected.",
    ] {
        assert_eq!(review(words, Some(false)), Next::Moved, "{words}");
    }
}

#[test]
fn an_earlier_failure_and_each_new_one_are_raised_once() {
    let mut task = start("--quick Fix it").step(Event::Baseline(vec![check(false, &["old"])])).task;
    for (failures, said) in
        [(&["old"][..], "mend it"), (&["old", "fresh"], "are new: fresh."), (&["fresh"], "still failing")]
    {
        assert!(task.phase().is_some());
        let step = task.step(end(vec![check(false, failures)]));
        assert!(step.reply.contains(said), "{}", step.reply);
        task = step.task;
    }
    assert_eq!((status(&task), task.phase()), (TaskStatus::Failing, None));
}

#[test]
fn a_check_that_cannot_run_is_no_failure_from_before() {
    for (exit_code, output, cannot_run) in [
        (127, "sh: 1: jest: not found", true),
        (2, "make: tox: No such file or directory\nmake: *** [Makefile:2: test] Error 127", true),
        (1, "/usr/bin/python3: No module named pytest", true),
        (101, "error: no such command: `nextest`", true),
        (5, "=== no tests ran in 0.01s ===", true),
        (0, "Ran 0 tests in 0.000s\n\nOK", true),
        (0, "ℹ tests 0\nℹ pass 0", true),
        (1, "Error: Cannot find module '/p/node_modules/jest/bin/jest.js'", true),
        (1, "./test.sh: line 3: bats: command not found", true),
        (1, "FAIL: expected bash: foo: command not found", false),
        (1, "ModuleNotFoundError: No module named 'app'", false),
        (2, "make: *** [Makefile:2: test] Error 1", false),
    ] {
        let run = || vec![CheckRun { exit_code: Some(exit_code), output: output.into(), ..check(exit_code == 0, &[]) }];
        let begun = start("--quick Fix it").step(Event::Baseline(run()));
        assert_eq!(begun.warning.is_some(), cannot_run, "{output}");
        let failed = begun.task.clone().step(end(vec![check(false, &[])]));
        assert_eq!(failed.reply.contains("already did"), !cannot_run, "{output}");
        let expected = if cannot_run { TaskStatus::Unverified } else { TaskStatus::Failing };
        assert_eq!(status(&begun.task.step(end(run())).task), expected, "{output}");
        // The task itself has broken a check that could run.
        let broken = start("--quick Fix it").step(Event::Baseline(vec![check(true, &[])])).task.step(end(run()));
        assert_eq!(broken.next, Next::Continue, "{output}");
    }
}

#[test]
fn only_a_later_source_stands_in_for_a_check_that_cannot_run() {
    use CheckSource::{Detected, Plan, Recipe, Settings};
    for (missing, passing, expected) in [
        (Recipe, Detected, TaskStatus::Complete),
        (Detected, Plan, TaskStatus::Complete),
        (Detected, Detected, TaskStatus::Unverified),
        (Settings, Detected, TaskStatus::Unverified),
    ] {
        let runs = vec![
            CheckRun { command: "lint".into(), source: missing, missing: true, ..CheckRun::default() },
            CheckRun { source: passing, ..check(true, &[]) },
        ];
        assert_eq!(status(&start("--quick Fix it").step(end(runs)).task), expected, "{missing:?} {passing:?}");
    }
}

#[test]
fn the_plan_gives_only_commands_that_can_verify() {
    for (plan, expected) in [
        ("Steps: run `make all`. Verify: `python3 app.py`", Some("python3 app.py")),
        ("## Verify\r\n```sh\r\n# first\r\n$ npm run dev\r\n$ ./check.sh\r\n```", Some("./check.sh")),
        ("4. **Verification**\n- `cat a.txt` shows `z`\n- `pytest`", Some("pytest")),
        ("Verify: `node cli.js <file>`, `git diff`, `npm install`\n## Risks\n`make clean`", None),
        ("Steps: run `cargo test`", None),
    ] {
        let task = start("Fix it").step(Event::End(Attempt { summary: plan.into(), ..Attempt::default() })).task;
        let next = task.next_check(&[], false, &WorkflowSettings::default(), &Detected::default);
        assert_eq!(next.as_ref().map(|check| check.command.as_str()), expected, "{plan}");
    }
}

#[test]
fn checks_that_the_user_moved_past_do_not_make_a_task_complete() {
    assert_eq!(status(&in_review().step(end(vec![])).task), TaskStatus::Complete);
    let skipped = in_review().step(Event::Enter(1)).task.step(Event::Enter(2)).task.step(end(vec![])).task;
    assert_eq!(status(&skipped), TaskStatus::Unverified);
    assert_eq!(skipped.step(Event::Resume).task.phase().unwrap().name, "implement");
}
