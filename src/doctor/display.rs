//! The display options, which `/toolflow display` also shows by themselves.

use super::settings::setting;
use super::values::{entries, json};
use super::{Diagnosis, DisplayFacts};
use crate::report::{Report, Tone};

pub const PIS_TOOLS: [&str; 8] = ["read", "bash", "powershell", "edit", "write", "grep", "find", "ls"];

pub fn report(facts: &DisplayFacts) -> Report {
    let mut report = Report::titled("Display options");
    if let Some(path) = &facts.inherited {
        report.say(Tone::Muted, format!("Read from {path}, then from toolflow.display."));
    }
    let defaults = json(&facts.defaults);
    for (name, value) in entries(&json(&facts.options)) {
        report.push(setting(name, value, &defaults[name]));
    }
    let mut diagnosis = Diagnosis::default();
    check(facts, &mut diagnosis);
    diagnosis.write(&mut report);
    report
}

pub(super) fn check(facts: &DisplayFacts, diagnosis: &mut Diagnosis) {
    let options = json(&facts.options);
    let (built_in, custom) = (&options["registerToolOverrides"], &options["customToolOverrides"]);
    if options["spinnerIntervalMs"].as_u64().is_some_and(|interval| interval < 50) {
        diagnosis.mistake(
            "spinnerIntervalMs is under 50, which redraws the screen more than a spinner needs.",
            "Set toolflow.display.spinnerIntervalMs to 80.",
        );
    }
    if options["expandedBodyMaxLines"] == 0 {
        diagnosis.mistake(
            "expandedBodyMaxLines is 0, so an expanded call shows no output.",
            "Set toolflow.display.expandedBodyMaxLines to 200.",
        );
    }
    if PIS_TOOLS.iter().all(|&tool| tool == "powershell" || built_in[tool]["enabled"] == false) {
        diagnosis.mistake(
            "registerToolOverrides leaves all of Pi's tools with Pi's rows.",
            "Set one to true, or set toolflow.display.enabled to false.",
        );
    }
    for (list, is_for_pis, verb, other) in
        [(built_in, true, "is not", "customToolOverrides"), (custom, false, "is", "registerToolOverrides")]
    {
        for (tool, _) in entries(list).filter(|(tool, _)| PIS_TOOLS.contains(&tool.as_str()) != is_for_pis) {
            diagnosis.mistake(
                &format!("{tool} {verb} one of Pi's tools, so its override does nothing."),
                &format!("List it in toolflow.display.{other}."),
            );
        }
    }
    for problem in &facts.problems {
        let path = facts.inherited.as_deref().unwrap_or_default();
        diagnosis.mistake(&format!("Ignored: {problem}"), &format!("Correct or remove it in {path}, then /reload."));
    }
}
