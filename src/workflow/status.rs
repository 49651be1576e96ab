//! The text of `/toolflow status`.

use super::text::{count, one_line, some_of};
use super::{Ending, Task, TaskStatus, VisitOutcome};

const MOST_TOOLS: usize = 40;

impl Task {
    pub(super) fn state(&self) -> String {
        match (self.ending, self.phase()) {
            (Some(Ending::Finished), _) => match self.verdict().0 {
                TaskStatus::Complete => "complete".into(),
                TaskStatus::Failing => "ended with checks still failing".into(),
                _ => "ended, but not verified".into(),
            },
            (Some(Ending::Stopped), _) => format!("stopped with findings after {}", count(self.rounds, "round")),
            (Some(Ending::Error), _) => "stopped on an error".into(),
            (Some(Ending::Reset), _) | (_, None) => "ended by the user".into(),
            _ if self.awaits_approval => "the plan awaits approval".into(),
            (_, Some(phase)) => format!(
                "in {}{}{}",
                phase.title(),
                if phase.read_only { ", read-only" } else { "" },
                if self.rounds > 0 {
                    format!(", round {} of {}", self.rounds + 1, self.review_rounds)
                } else {
                    String::new()
                }
            ),
        }
    }

    /// Such as `✓ Research → ● Implement → ○ Review`.
    pub fn pipeline(&self) -> String {
        let now = self.visit().map(|visit| visit.phase);
        let mut steps = Vec::new();
        for (index, phase) in self.phases.iter().enumerate() {
            let last = self.visits.iter().rfind(|visit| visit.phase == index);
            let mark = match last.and_then(|visit| visit.outcome) {
                _ if now == Some(index) => "●",
                Some(VisitOutcome::SentBack) => "✗",
                Some(VisitOutcome::Done) if now.is_none_or(|now| index < now) => "✓",
                _ if self.includes(phase) => "○",
                _ => continue,
            };
            steps.push(format!("{mark} {}", phase.title()));
        }
        steps.join(" → ")
    }
}

pub fn status(task: Option<&Task>, mounted: &[String], withheld: &[String]) -> String {
    let mut lines = Vec::new();
    let row = |label: &str, text: &str| format!("{label:<10}{text}");
    match task.filter(|task| task.ending.is_none() || !task.is_by_hand()) {
        None => lines.push("No task is running. /toolflow <task> starts one.".into()),
        Some(task) => {
            let text = if task.is_by_hand() { "none; /toolflow phase off leaves the phase" } else { &task.text };
            lines.push(row("Task", &one_line(text, 200)));
            lines.push(row("Pipeline", &task.pipeline()));
            lines.push(row("State", &task.state()));
            if !task.is_by_hand() {
                lines.push(row("Options", &task.options.summary()));
            }
            let evidence = task.evidence().join("\n");
            let labels = ["Checks"].into_iter().chain(std::iter::repeat(""));
            lines.extend(labels.zip(evidence.lines()).map(|(label, line)| row(label, line)));
        }
    }
    lines
        .push(row("Mounted", &if mounted.is_empty() { "no tools".into() } else { some_of(mounted, MOST_TOOLS, ", ") }));
    if !withheld.is_empty() {
        lines.push(row("Withheld", &some_of(withheld, MOST_TOOLS, ", ")));
    }
    lines.join("\n")
}
