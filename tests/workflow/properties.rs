use serde_json::json;
use toolflow::workflow::{
    Attempt, END_TOOL, Event, Situation, Standing, Task, Tool, ToolClaim, blueprint, brief, claim, status,
};

use super::{check, end, settings};

fn any_event(random: &mut fastrand::Rng) -> Event {
    match random.u8(..14) {
        0..3 => end(vec![check(random.bool(), &["one"])]),
        3 => Event::End(Attempt { summary: "No.".into(), send_back: Some(true), ..Attempt::default() }),
        4 => Event::End(Attempt::default()),
        5 => Event::Stop("Hm.".into()),
        6 => Event::Approve,
        7 => Event::Revise("Again.".into()),
        8 => Event::Enter(random.usize(..6)),
        9 => Event::Fail,
        10 => Event::Reset,
        11 => Event::Resume,
        12 => Event::Baseline(vec![check(random.bool(), &[])]),
        _ => Event::Restored(random.bool().then(|| random.usize(..6)), "id".into()),
    }
}

#[test]
fn no_sequence_of_events_strands_a_task() {
    let tools = ["read", "write", END_TOOL].map(|name| Tool { name: name.into(), ..Tool::default() });
    for seed in 0..1000 {
        let mut random = fastrand::Rng::with_seed(seed);
        let phases: Vec<_> = (0..random.u8(..5))
            .map(|index| json!({ "name": format!("p{index}"), "role": random.choice(["plan", "work", "review"]) }))
            .collect();
        let pipeline = random.choice(["quick", "standard", "approved"]);
        let settings = settings(json!({ "phases": phases, "pipeline": pipeline }));
        let Ok(mut task) = Task::start("1", "Fix it", &settings) else { continue };
        for _ in 0..random.u8(..30) {
            task = task.step(any_event(&mut random)).task;
            assert_eq!(serde_json::from_value::<Task>(json!(task)).unwrap(), task, "seed {seed}");
            assert!(task.is_sound(), "seed {seed}");
            let outcome = task.outcome(None, Vec::new());
            assert_eq!(outcome.text.starts_with("Task complete"), outcome.exit_code == 0, "seed {seed}");
            if outcome.exit_code == 0 {
                let passed = outcome.checks.iter().all(|check| check.standing == Standing::Passed);
                assert!(passed && !outcome.checks.is_empty() && task.phase().is_none(), "seed {seed}");
            }
            let claim = claim(&task, &tools, None);
            match task.phase() {
                Some(phase) => {
                    assert_eq!(claim.require, [END_TOOL], "seed {seed}");
                    assert_eq!(claim.forbid == ["write"], phase.read_only, "seed {seed}");
                    assert!(brief(&task, &Situation::default()).contains(&phase.title()));
                }
                None => assert_eq!(claim, ToolClaim::default(), "seed {seed}"),
            }
        }
        assert!(blueprint(&task, None).contains("Fix it") && status(Some(&task), &[], &[]).contains("Fix it"));
        assert!(task.clone().step(Event::Reset).task.phase().is_none(), "seed {seed}");
        for _ in 0..task.phases.len() {
            task = task.step(end(vec![check(true, &[])])).task.step(Event::Approve).task;
        }
        assert!(task.phase().is_none(), "seed {seed}");
    }
}
