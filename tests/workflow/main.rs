//! Tasks, from the engine's public interface.

mod craft;
mod detection;
mod endings;
mod properties;
mod transitions;

use serde_json::{Value, json};
use toolflow::workflow::{Attempt, CheckRun, Event, Task, WorkflowSettings};

fn settings(workflow: Value) -> WorkflowSettings {
    let (settings, problems) = toolflow::config::read(json!({ "workflow": workflow }));
    assert_eq!(problems, [""; 0]);
    settings.workflow
}

fn start(typed: &str) -> Task {
    Task::start("1", typed, &WorkflowSettings::default()).unwrap()
}

fn end(checks: Vec<CheckRun>) -> Event {
    Event::End(Attempt { summary: "Done.".into(), send_back: Some(false), checks, ..Attempt::default() })
}

fn check(passed: bool, failures: &[&str]) -> CheckRun {
    let failures = failures.iter().map(|name| name.to_string()).collect();
    CheckRun { command: "make test".into(), passed, failures, ..CheckRun::default() }
}
