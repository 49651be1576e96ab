//! What the model is told at a phase's start. With `recap` it is the hand-off, which stands in for all earlier work.

use serde::Deserialize;
use tsify::Tsify;

use super::text::some_of;
use super::{Architecture, Craftsmanship, END_TOOL, Phase, Role, Task, VisitOutcome, craft};

const MOST_PATHS: usize = 60;

/// What the host knows beyond the task's state.
#[derive(Debug, Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Situation {
    /// The earlier phases are not in the context, or soon will not be.
    pub recap: bool,
    /// What the user has said during the task that the context no longer holds.
    pub words: Vec<String>,
    pub changed: Vec<String>,
    /// The files that changed during the task while none of the agent's calls ran.
    pub by_others: Vec<String>,
    pub archives: Vec<String>,
    pub diff: DiffPlace,
    /// False when the user's `--tools` leaves out the tool that ends a phase.
    pub has_end_tool: bool,
}

/// Where Review finds the diff. A brief never quotes it: only a tool's result passes other extensions' hooks.
#[derive(Debug, Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum DiffPlace {
    #[default]
    Unknown,
    Empty,
    LastResult,
    Archive(String),
}

pub fn brief(task: &Task, situation: &Situation) -> String {
    let Some(phase) = task.phase() else { return String::new() };
    let mut parts = Vec::new();
    if situation.recap && !task.is_by_hand() {
        recap(task, situation, &mut parts);
    }
    let mode = if phase.read_only { " (read-only)" } else { "" };
    parts.push(format!("# ToolFlow phase: {}{mode}\n{}", phase.title(), phase.instructions));
    if phase.read_only {
        let rule = "Tools that write are off. Commands that change project files or git state are refused or undone. Reading, tests, and \
            output to ignored or temporary folders are fine. Leave databases and installed packages alone: \
            those cannot be put back.";
        parts.push(rule.into());
    }
    if task.is_by_hand() {
        parts.push("The user entered this phase by hand, and will end it. Do what they ask within it.".into());
        return parts.join("\n\n");
    }
    // Pi drops the words after a template's name that no blank takes.
    if task
        .text
        .strip_prefix('/')
        .and_then(|it| it.split_once(char::is_whitespace))
        .is_some_and(|it| !it.0.contains('/'))
    {
        parts.push(format!("The user's command, all of whose words belong to the task: {}", task.text));
    }
    parts.push(architecture(task.options.architecture).into());
    if task.options.craftsmanship != Craftsmanship::Off && craft::is_ui_task(&task.text, &task.plan) {
        parts.push(craft::UI_GUIDANCE.into());
    }
    if phase.role == Role::Review {
        parts.push(changes(&situation.diff));
    }
    // A review would otherwise have the user's own edits "cleaned up".
    if !situation.by_others.is_empty() {
        parts.push(format!(
            "Last changed while none of your calls ran, so probably by the user: {}. Keep what the user wrote, \
            and do not send it back as a fault. If it looks wrong, tell them.",
            some_of(&situation.by_others, MOST_PATHS, ", ")
        ));
    }
    parts.push(ending(task, phase, situation.has_end_tool));
    parts.join("\n\n")
}

fn recap(task: &Task, situation: &Situation, parts: &mut Vec<String>) {
    parts.push("# ToolFlow hand-off\nThis stands in for the task's earlier reasoning and tool output.".into());
    let mut add = |title: &str, body: &str| {
        if !body.trim().is_empty() {
            parts.push(format!("## {title}\n{}", body.trim()));
        }
    };
    add("The user's words", &situation.words.join("\n\n"));
    add("Plan and decisions", &task.plan);
    for visit in task.visits.iter().filter(|visit| visit.summary != task.plan) {
        let title = task.phases[visit.phase].title();
        match visit.outcome {
            Some(VisitOutcome::SentBack) => add(&format!("{title} sent back these findings"), &visit.summary),
            Some(VisitOutcome::Done) => add(&format!("{title} reported"), &visit.summary),
            _ => {}
        }
    }
    add("Checks, as ToolFlow last ran them", &task.evidence().join("\n"));
    add("Files changed", &some_of(&situation.changed, MOST_PATHS, "\n"));
    let checks = task.examined().into_iter().flat_map(|visit| &visit.checks);
    let mut archives: Vec<_> =
        checks.filter_map(|it| Some(format!("{} ({})", it.archive.as_ref()?, it.command))).collect();
    let of_checks = archives.clone();
    let is_listed = |it: &str| of_checks.iter().any(|listed| listed.split(' ').next() == it.split(' ').next());
    archives.extend(situation.archives.iter().rev().filter(|it| !is_listed(it)).cloned());
    add("Full logs", &some_of(&archives, 10, "\n"));
}

fn architecture(architecture: Architecture) -> &'static str {
    match architecture {
        Architecture::Minimal => "Scope: the smallest change that does the task, with no refactoring.",
        Architecture::Follow => "Scope: follow the project's existing structure and conventions.",
        Architecture::Free => "Scope: the code may be restructured where that gives a better design.",
    }
}

fn changes(diff: &DiffPlace) -> String {
    match diff {
        DiffPlace::Unknown => {
            "ToolFlow has no diff of the task, so find the changes yourself, with git if you can.".into()
        }
        DiffPlace::Empty => "No file has changed since the task began.".into(),
        DiffPlace::LastResult => format!("The diff since the task began is in the result of {END_TOOL} above."),
        DiffPlace::Archive(path) => format!("Read the diff since the task began: it is in {path}"),
    }
}

fn ending(task: &Task, phase: &Phase, has_tool: bool) -> String {
    let summary = match phase.role {
        Role::Plan => {
            "the plan, under the headings Steps, Files, Decisions and Verify. Under Verify, put in backticks a command that exits 0 only if the work is right, if there is one"
        }
        Role::Work => "what you changed, and any decision that departs from the plan",
        Role::Review => "your verdict, or each fault that must be fixed, with file:line",
    };
    let mut text = match (has_tool, phase.role == Role::Review) {
        (true, false) => format!("When done, call {END_TOOL}. Its summary is {summary}."),
        (true, true) => format!(
            "When done, call {END_TOOL}. Its summary is {summary}. Set sendBack: true if there are any, false if the change passes."
        ),
        (false, false) => format!("When done, reply with {summary}, and END PHASE as the last line."),
        (false, true) => {
            format!("When done, reply with {summary}. The last line is REVIEW PASSED, or SEND BACK for faults.")
        }
    };
    if task.visit().is_some_and(|visit| task.phase_from(visit.phase + 1).is_some()) {
        text += " The next phase may see only that, so put in all that it needs.";
    }
    if !phase.checks.is_empty() {
        text += " ToolFlow then runs the project's checks.";
    }
    text
}
