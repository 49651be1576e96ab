use serde_json::json;
use toolflow::workflow::{Attempt, Event, Next, Pipeline, Task, Tool, blueprint};

use super::{check, end, settings, start};

#[test]
fn flags_come_first_and_the_rest_is_the_task() {
    let task = start("--Pipeline=quick --architecture FREE -- --strict should\nwork");
    assert_eq!((task.options.pipeline, task.text.as_str()), (Pipeline::Quick, "--strict should\nwork"));
    assert_eq!(start("Add --quick").options.pipeline, Pipeline::Standard);
}

#[test]
fn a_question_pauses_and_anything_else_is_reminded() {
    for (words, next) in [
        ("Which one?", Next::AwaitAnswer),
        ("**Which one?**\n1. This\n2. That\n3. Neither", Next::AwaitAnswer),
        ("用哪一个？", Next::AwaitAnswer),
        ("Let me know if that suits.", Next::AwaitAnswer),
        ("I changed it to `a ? b : c`.", Next::Continue),
        ("", Next::Continue),
    ] {
        assert_eq!(start("Fix it").step(Event::Stop(words.into())).next, next, "{words}");
    }
}

#[test]
fn phases_that_cannot_be_used_are_named() {
    for (name, problem) in [(" ", "is empty"), ("undo", "own"), ("Build", "earlier phase")] {
        let settings = settings(json!({ "phases": [{ "name": "build" }, { "name": name }] }));
        let error = Task::start("1", "Fix it", &settings).unwrap_err();
        assert!(error.starts_with("toolflow.workflow.phases[1].name") && error.contains(problem), "{error}");
    }
}

#[test]
fn a_tool_that_does_not_say_is_judged_by_its_name() {
    let task = start("Fix it");
    let admits = |name: &str| task.phase().unwrap().admits(&Tool { name: name.into(), ..Tool::default() });
    assert!(["mcp__run__get_commit", "webSearch", "codemode"].into_iter().all(admits));
    assert!(!["mcp__search__delete_index", "get_or_create", "subagent", "edit"].into_iter().any(admits));
}

#[test]
fn text_cannot_leave_its_place_in_the_blueprint() {
    let settings = settings(json!({ "phases": [{ "name": "a\"] <b>" }] }));
    let text = blueprint(&Task::start("1", "Fix\n```\n# it", &settings).unwrap(), None);
    assert!(text.contains("````text\nFix\n```\n# it\n````") && text.contains("p0[\"A#34;#93; #60;b#62;\"]"), "{text}");
    assert!(!text.contains("<b>"));
}

#[test]
fn a_rollback_names_a_phase_or_the_start() {
    let taken = |task: Task, id: &str| task.step(Event::Checkpoint(id.into())).task;
    let task = taken(taken(start("Fix it"), "first").step(end(vec![])).task, "second");
    let target = |task: &Task, name: &str| task.rollback_target(name).map_or_else(|error| error, |it| it.checkpoint);
    assert_eq!(["", "Research", "start"].map(|name| target(&task, name)), ["second", "first", "first"]);
    assert_eq!(target(&task, "review"), "Review has not been entered.");
    let task = task.step(Event::Restored(Some(0), "replaced".into())).task;
    assert_eq!(target(&task, ""), "the checkpoint from the start of Research could not be taken.");
    let task = task.step(Event::Reset).task;
    assert_eq!(target(&task, ""), "first");
}

#[test]
fn a_remark_does_not_replace_a_waiting_plan_and_a_revision_does() {
    let say = |summary: &str| Event::End(Attempt { summary: summary.into(), ..Attempt::default() });
    let waiting = start("--approve Fix it").step(say("Round in cart.js, then add a test for half a cent.")).task;
    let plan = waiting.clone().step(say("Approved.")).task.step(Event::Approve).task.plan;
    assert!(plan.starts_with("Round in cart.js") && plan.ends_with("Approved."), "{plan}");
    assert_eq!(waiting.step(Event::Revise("Simpler".into())).task.step(say("Use cents.")).task.plan, "Use cents.");
}

#[test]
fn a_finished_task_resumes_in_the_phase_that_was_rolled_back_to() {
    let implementing = start("Fix it").step(end(vec![])).task.step(Event::Checkpoint("a".into())).task;
    let done = implementing.step(end(vec![])).task.step(end(vec![])).task;
    let restored = done.step(Event::Restored(Some(1), "b".into())).task;
    assert!(restored.phase().is_none());
    assert_eq!(restored.rollback_target("implement").unwrap().checkpoint, "a");
    assert_eq!(restored.step(Event::Resume).task.phase().unwrap().name, "implement");
}

#[test]
fn the_report_keeps_the_checks_of_a_phase_before_one_that_has_none() {
    let settings = settings(json!({ "phases": [{ "name": "implement" }, { "name": "docs", "checks": [] }] }));
    let task = Task::start("1", "Fix it", &settings).unwrap().step(end(vec![check(true, &[])])).task;
    let notice = task.step(end(vec![])).task.outcome(None, Vec::new()).text;
    assert!(notice.contains("`make test` passed.\nThat was before Docs"), "{notice}");
}
