//! The input is a settings.json. What is read from it is put to use, and must read back with no problem.
#![no_main]

#[path = "../../../tests/guard/volume.rs"]
mod volume;

use serde_json::{Value, json};
use toolflow::config;
use toolflow::dehydrate::{Call, Closing, Dehydrator};
use toolflow::policy::{Guard, Project};
use toolflow::routing::Router;
use toolflow::shell::Place;
use toolflow::workflow::{self, Attempt, Event, Task};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Ok(file) = serde_json::from_slice::<Value>(data) else { return };
    let (settings, _) = config::read(file["toolflow"].clone());
    assert_eq!(config::read(json!(settings)).1, [""; 0], "the settings in force are not valid");

    let (rules, problems) = config::read_block("toolRouter", file["toolRouter"].clone());
    Router::new(settings.routing, rules, problems).problems(&[]);

    let disk = volume::Volume::new(
        Place { cwd: "/app".into(), home: "/me".into(), ignores_case: true, windows: false },
        &[".env"],
    );
    let project = Project { place: disk.place.clone(), allowed: Vec::new() };
    Guard::new(&settings.guard, &project, &disk).rule("/app/secrets/clé.pem");

    let call = Call { tool: "bash".into(), is_shell: true, input: "make".into(), failed: true, ..Call::default() };
    if let Some(mut digester) = Dehydrator::new(settings.dehydrate).start(call) {
        let log = "seed: 1\nok\na.c:1:1: error: no\n".repeat(3);
        digester.feed(log.as_bytes());
        digester.finish(&Closing::default(), log.as_bytes());
    }

    let Ok(mut task) = Task::start("1", "Fix it", &settings.workflow) else { return };
    for turn in 0..8 {
        let attempt = Attempt { summary: "Done.".into(), send_back: Some(turn % 2 == 0), ..Attempt::default() };
        task = task.step(Event::End(attempt)).task.step(Event::Approve).task;
        workflow::status(Some(&task), &[], &[]);
    }
    workflow::blueprint(&task, None);
});
