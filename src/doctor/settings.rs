//! The settings in force, and those that are written down but are not.

use serde_json::Value;

use super::values::{entries, items, json};
use super::{Diagnosis, Installation, SettingsFile};
use crate::config::{self, Settings};
use crate::report::{Line, Report, Tone, counted};
use crate::routing::ToolRouterSettings;
use crate::spelling::is_slip;

const BLOCKS: [&str; 2] = ["toolflow", "toolRouter"];
const LONGEST_VALUE: usize = 300;

/// Each setting's path, value and default.
pub struct InForce(Vec<(String, Value, Value)>);

impl InForce {
    pub fn new(settings: &Settings, found: &Installation) -> Self {
        let (mut values, mut defaults) = (serde_json::json!(settings), serde_json::json!(Settings::default()));
        (values["display"], defaults["display"]) = (json(&found.display.options), json(&found.display.defaults));
        let (router, _) = config::read_block::<ToolRouterSettings>(BLOCKS[1], json(&found.tool_router));
        let mut all = Self(Vec::new());
        all.add(BLOCKS[0].into(), &values, &defaults);
        all.add(BLOCKS[1].into(), &serde_json::json!(router), &serde_json::json!(ToolRouterSettings::default()));
        all
    }

    fn add(&mut self, path: String, value: &Value, default: &Value) {
        if entries(default).next().is_none() {
            return self.0.push((path, value.clone(), default.clone()));
        }
        for (key, value) in entries(value) {
            self.add(format!("{path}.{key}"), value, &default[key]);
        }
    }

    pub fn get(&self, wanted: &str) -> &Value {
        self.0.iter().find(|(path, ..)| path == wanted).map_or(&Value::Null, |(_, value, _)| value)
    }

    pub fn write(&self, found: &Installation, report: &mut Report) {
        report.heading("Settings");
        let files = found.files.iter().filter(|file| file.is_trusted).map(|file| &file.path);
        for path in found.display.inherited.iter().chain(files) {
            report.say(Tone::Muted, format!("From {path}"));
        }
        let lines = |are_default: bool| {
            let chosen = self.0.iter().filter(move |(_, value, default)| (value == default) == are_default);
            chosen.map(move |(path, value, default)| setting(path, value, default).folded_if(are_default))
        };
        report.lines.extend(lines(false));
        report.say(Tone::Plain, counted(lines(true).count(), "setting") + " at the default:");
        report.lines.extend(lines(true));
    }
}

pub fn setting(name: &str, value: &Value, default: &Value) -> Line {
    let shown = |value: &Value| {
        let text = if value.is_null() { "not set".into() } else { value.to_string() };
        text.char_indices().nth(LONGEST_VALUE).map_or(text.clone(), |(end, _)| format!("{}…", &text[..end]))
    };
    let line = Line::of(Tone::Plain, name).and(Tone::Plain, " = ");
    if value == default {
        return line.and(Tone::Plain, shown(value));
    }
    line.and(Tone::Accent, shown(value)).and(Tone::Muted, format!(" (default: {})", shown(default)))
}

pub(super) fn check(in_force: &InForce, problems: &[String], found: &Installation, diagnosis: &mut Diagnosis) {
    for file in &found.files {
        check_file(file, diagnosis);
    }
    for problem in problems {
        let fix = match problem.starts_with("toolflow.toolRouter:") {
            true => "Move toolRouter out of toolflow, to stand beside it.".into(),
            false => format!("Correct or remove it in {}, then /reload.", file_with(problem, &found.files)),
        };
        diagnosis.mistake(&format!("Ignored: {problem}"), &fix);
    }
    for problem in &found.routing {
        let is_about_tools = problem.contains("no installed tool");
        if is_about_tools && !found.connecting.is_empty() {
            continue;
        }
        let fix = if is_about_tools { "Use a name that /tool lists." } else { "Correct or remove it." };
        diagnosis.mistake(&format!("Routing skips: {problem}"), fix);
    }
    if found.connecting.is_empty() {
        check_phases(in_force.get("toolflow.workflow.phases"), &found.tools, diagnosis);
    } else {
        diagnosis.note(
            &format!(
                "Still connecting: {}. The tools that settings name were not checked.",
                found.connecting.join(", ")
            ),
            "Ask again in a moment, or see /mcp.",
        );
    }
    let exempt = items(in_force.get("toolflow.guard.exempt"));
    if let Some(glob) = exempt.iter().filter_map(Value::as_str).find(|glob| ["*", "**", "**/*"].contains(glob)) {
        diagnosis.mistake(
            &format!("toolflow.guard.exempt has {glob}, so the guard protects nothing."),
            "List only the files that need no protection.",
        );
    }
    for (path, _, _) in in_force.0.iter().filter(|(_, value, default)| *value == false && *default == true) {
        if path.ends_with(".enabled") || path.ends_with(".overlay") {
            let feature = path.trim_end_matches(".enabled");
            diagnosis.note(&format!("{feature} is switched off."), &format!("To have it back, remove {path}."));
        }
    }
}

fn check_file(SettingsFile { path, text, is_trusted }: &SettingsFile, diagnosis: &mut Diagnosis) {
    let text = text.trim_start_matches('\u{feff}').trim();
    let settings: Value = match serde_json::from_str(text) {
        Ok(settings) => settings,
        Err(_) if text.is_empty() => return,
        Err(error) => {
            let fix = "Correct it, then /reload. JSON has no comments, and no comma after the last item.";
            return diagnosis.mistake(&format!("{path} is not JSON, so Pi ignores all of it: {error}"), fix);
        }
    };
    for (key, value) in entries(&settings) {
        if BLOCKS.contains(&key.as_str()) {
            if !is_trusted {
                diagnosis.mistake(
                    &format!("The {key} block of {path} is ignored, since the project is not trusted."),
                    "Trust it with /trust and restart Pi, or move the block to your own settings.json.",
                );
            }
            continue;
        }
        let head = key.split('.').next().unwrap_or(key);
        let fix = match BLOCKS.iter().find(|block| is_slip(head, block)) {
            Some(block) if head == key => format!("Spell it {block}."),
            Some(block) => format!("Write it as objects within one another: \"{block}\": {{ … }}."),
            None if is_ours(key, value) => "Move it into \"toolflow\": { … }.".into(),
            None => continue,
        };
        diagnosis.mistake(&format!("ToolFlow does not read {key} at the top of {path}."), &fix);
    }
}

/// Another extension may have a key of the same name, so the value must be valid as ToolFlow's too.
fn is_ours(key: &str, value: &Value) -> bool {
    let mut block = Value::Null;
    block[key] = value.clone();
    config::read(block).1.is_empty()
}

fn check_phases(phases: &Value, tools: &[String], diagnosis: &mut Diagnosis) {
    for phase in items(phases) {
        for name in items(&phase["tools"]).iter().filter_map(Value::as_str) {
            if !name.contains(['*', '?', '[']) && !tools.iter().any(|tool| tool == name) {
                diagnosis.mistake(
                    &format!("The phase {} lists {name}, which is no installed tool.", phase["name"]),
                    "Use a name that /tool lists.",
                );
            }
        }
    }
}

/// The last file that has the setting, since that one wins.
fn file_with<'a>(problem: &str, files: &'a [SettingsFile]) -> &'a str {
    let path = problem.split([':', '[']).next().unwrap_or_default();
    let has = |file: &&SettingsFile| !path.split('.').fold(&json(&file.text), |node, key| &node[key]).is_null();
    files.iter().filter(|file| file.is_trusted).rfind(has).map_or("settings.json", |file| &file.path)
}
