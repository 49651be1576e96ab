//! `/toolflow doctor`: judges what the host has found out about an installation.

mod clashes;
mod display;
mod facts;
mod settings;
mod stores;
mod values;

pub use display::report as display_report;
pub use facts::{DisplayFacts, Extension, Installation, SettingsFile, Store};

use crate::config::Settings;
use crate::report::{Line, Report, Tone, counted};

const ENGINE_VERSION: &str = env!("CARGO_PKG_VERSION");

/// Likely mistakes, and what is probably meant but explains why something does not happen.
#[derive(Default)]
struct Diagnosis {
    mistakes: Vec<(String, String)>,
    notes: Vec<(String, String)>,
}

impl Diagnosis {
    fn mistake(&mut self, what: &str, fix: &str) {
        self.mistakes.push((what.into(), fix.into()));
    }

    fn note(&mut self, what: &str, fix: &str) {
        self.notes.push((what.into(), fix.into()));
    }

    fn write(&self, report: &mut Report) {
        report.heading(match self.mistakes.len() {
            0 => "No likely mistakes".into(),
            count => counted(count, "likely mistake"),
        });
        for (tone, mark, lead, list) in
            [(Tone::Warning, "! ", "  Fix: ", &self.mistakes), (Tone::Plain, "- ", "  ", &self.notes)]
        {
            for (what, fix) in list {
                report.push(Line::of(tone, mark).and(tone, what));
                report.push(Line::of(Tone::Muted, lead).and(Tone::Muted, fix));
            }
        }
    }
}

/// `problems` are those that reading the `settings` met. `unrunnable` are the project's checks that lack a program.
pub fn report(
    settings: &Settings,
    problems: &[String],
    found: &Installation,
    unrunnable: &[(String, String)],
) -> Report {
    let in_force = settings::InForce::new(settings, found);
    let mut diagnosis = Diagnosis::default();
    check_programs(found, settings, &mut diagnosis);
    for (check, program) in unrunnable.iter().filter(|_| settings.workflow.enabled) {
        diagnosis.mistake(
            &format!(
                "The check `{check}` cannot run, because {program} is missing. It would verify nothing in a task."
            ),
            &format!("Install {program}, or name another command in toolflow.workflow.checks."),
        );
    }
    clashes::check(found, &mut diagnosis);
    settings::check(&in_force, problems, found, &mut diagnosis);
    display::check(&found.display, &mut diagnosis);
    stores::check(&found.stores, &mut diagnosis);

    let Installation { version, build, pi, runtime, .. } = found;
    let git = found.git.as_ref().map_or("no git".into(), |version| format!("git {version}"));
    let mut report = Report::titled("ToolFlow doctor");
    report
        .say(Tone::Plain, format!("ToolFlow {version}, engine {ENGINE_VERSION} ({build}), Pi {pi}, {runtime}, {git}"));
    in_force.write(found, &mut report);
    stores::write(&found.stores, &mut report);
    report.heading("Debug log");
    let is_logging = settings.debug || in_force.get("toolflow.display.debug") == true;
    let state = if is_logging { "On: " } else { "Off. With toolflow.debug set to true, decisions go to " };
    report.push(Line::of(Tone::Plain, state).and(Tone::Plain, &found.debug_log));
    // Last, since in a terminal the end is what stays in view.
    diagnosis.write(&mut report);
    report
}

fn check_programs(found: &Installation, settings: &Settings, diagnosis: &mut Diagnosis) {
    if found.version != ENGINE_VERSION {
        diagnosis.mistake("The engine is not of this version of ToolFlow.", "Install ToolFlow again, then /reload.");
    }
    if found.git.is_none() {
        diagnosis.mistake(
            "git does not run, so undo copies every file, and cannot tell a pull from the agent's edits.",
            "Install git, and put it on the PATH that Pi starts with.",
        );
    }
    for (program, tool, is_found) in [("ripgrep", "grep", found.has_ripgrep), ("fd", "find", found.has_fd)] {
        if !is_found {
            diagnosis.mistake(
                &format!(
                    "{program} is missing, so Pi's {tool} tool, which tasks mount, fails unless Pi can download it."
                ),
                &format!("Install {program}, and put it on the PATH that Pi starts with."),
            );
        }
    }
    for (tool, is_needed, loss) in [
        ("end_phase", settings.workflow.enabled, "the model cannot end a task's phase"),
        ("mount_tools", settings.routing.enabled, "tools are not routed"),
    ] {
        if is_needed && !found.tools.iter().any(|name| name == tool) {
            diagnosis.note(
                &format!("--tools or --exclude-tools leaves out {tool}, so {loss}."),
                &format!("To change that, allow {tool}."),
            );
        }
    }
}
