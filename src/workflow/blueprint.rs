//! The text of BLUEPRINT.md. Whatever the user, the model or a tool wrote stays text in it.

use super::outcome::NO_CHECKS;
use super::text::{fenced, one_line};
use super::{Pipeline, Role, Task, VisitOutcome};

/// `changed` is what differs now from the task's start, if that can be told.
pub fn blueprint(task: &Task, changed: Option<&[String]>) -> String {
    let mut parts = vec![
        format!("# Blueprint\n\n## Task\n\n{}", fenced("text", &task.text)),
        format!("State: {}. Options: {}.", escaped(&task.state()), task.options.summary()),
        format!("## Pipeline\n\n{}", fenced("mermaid", &mermaid(task))),
        "## Plan and decisions".into(),
        if task.plan.is_empty() { "No plan was made.".into() } else { fenced("markdown", &task.plan) },
        "## Phases".into(),
    ];
    for (index, visit) in task.visits.iter().enumerate() {
        let phase = &task.phases[visit.phase];
        let outcome = match visit.outcome {
            Some(VisitOutcome::Done) if phase.role == Role::Review => "passed",
            Some(VisitOutcome::Done) => "done",
            Some(VisitOutcome::SentBack) => "sent back",
            Some(VisitOutcome::Left) => "left unfinished",
            None => "in progress",
        };
        let mode = if phase.read_only { "Read-only. " } else { "" };
        let (title, tools) = (escaped(&phase.title()), escaped(&visit.tools.join(", ")));
        parts.push(format!("### {}. {title}: {outcome}\n\n{mode}Tools: {tools}.", index + 1));
        if !visit.summary.is_empty() && visit.summary != task.plan {
            parts.push(fenced("markdown", &visit.summary));
        }
    }

    let examined = task.examined();
    let changed = changed.or(examined.map(|visit| &visit.changed[..])).unwrap_or_default();
    parts.push("## Files".into());
    parts.push(if changed.is_empty() { "No change is recorded.".into() } else { fenced("text", &changed.join("\n")) });
    parts.push("## Checks".into());
    let checks = task.latest_checks().into_iter();
    let checks: Vec<_> = checks.map(|check| format!("- {}: {}", escaped(&check.command), check.result())).collect();
    parts.push(match examined {
        None => "None has run yet.".into(),
        Some(_) if checks.is_empty() => NO_CHECKS.into(),
        Some(_) => checks.join("\n"),
    });
    if let Some(visit) = examined.filter(|visit| !visit.flaws.is_empty()) {
        parts.push(format!("Craftsmanship findings that stand:\n\n{}", fenced("text", &visit.flaws.join("\n"))));
    }
    parts.join("\n\n") + "\n"
}

fn mermaid(task: &Task) -> String {
    let (mut lines, mut previous) = (vec!["flowchart LR".to_string()], None::<usize>);
    for (index, phase) in task.phases.iter().enumerate() {
        if !task.includes(phase) && task.visits.iter().all(|visit| visit.phase != index) {
            continue;
        }
        let entity = |letter: char| match letter {
            _ if letter.is_ascii_punctuation() => format!("#{};", letter as u32),
            _ => letter.into(),
        };
        let label: String = phase.title().chars().map(entity).collect();
        lines.push(format!("p{index}[\"{label}{}\"]", if phase.read_only { " (read-only)" } else { "" }));
        if let Some(previous) = previous.replace(index) {
            let is_gated = task.options.pipeline == Pipeline::Approved && task.phases[previous].role == Role::Plan;
            lines.push(format!("p{previous} -->{} p{index}", if is_gated { "|approval|" } else { "" }));
        }
        if let Some(fixer) = task.fixer_before(index).filter(|_| phase.role == Role::Review) {
            lines.push(format!("p{index} -.->|findings| p{fixer}"));
        }
    }
    lines.join("\n  ")
}

fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for letter in one_line(text, usize::MAX).chars() {
        escaped.extend("\\`*_[]<>#|&~!".contains(letter).then_some('\\'));
        escaped.push(letter);
    }
    escaped
}
