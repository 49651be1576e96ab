//! Where a task stands when the agent stops: for the user in words, and for programs as data and an exit code.

use serde::Serialize;
use tsify::Tsify;

use super::checks::CheckSource;
use super::text::{count, one_line, some_of};
use super::{CheckReport, Ending, MAX_HOLDS, Phase, Role, Standing, Task, Visit, VisitOutcome};

const VERSION: u32 = 1;
const MAX_FILES_LISTED: usize = 20;
const MAX_FLAWS_LISTED: usize = 10;
const MAX_FINDINGS_BYTES: usize = 600;
pub(super) const NO_CHECKS: &str = "No checks were found.";
pub(super) const NAME_A_CHECK: &str = "Name a command that can run in toolflow.workflow.checks.";

/// Each value is the exit code under `-p` and JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum TaskStatus {
    /// The checks ran and passed, and so did every review of the pipeline.
    Complete = 0,
    Error = 1,
    Failing = 2,
    Unverified = 3,
    Stopped = 4,
    Waiting = 5,
}

/// A stored format, which users' programs also read: see docs/tasks.md.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct TaskOutcome {
    pub version: u32,
    pub status: TaskStatus,
    pub exit_code: u8,
    /// The phase in which the task waits.
    pub phase: Option<String>,
    pub checks: Vec<CheckReport>,
    /// Each as `M path`.
    pub changed: Vec<String>,
    /// The files in which uncommitted work of the user's is gone.
    pub lost: Vec<String>,
    /// What the user is told. Its first line says the status.
    pub text: String,
}

impl Task {
    /// Without `changed`, the files are listed as they were at the last attempt to end a phase.
    pub fn outcome(&self, changed: Option<Vec<String>>, lost: Vec<String>) -> TaskOutcome {
        let (status, headline) = self.verdict();
        let changed = changed.or_else(|| Some(self.examined()?.changed.clone())).unwrap_or_default();
        let mut lines = vec![headline];
        if self.ending == Some(Ending::Stopped) {
            lines.extend(self.visits.last().map(|review| one_line(&review.summary, MAX_FINDINGS_BYTES)));
        }
        lines.extend(self.evidence());
        if !changed.is_empty() {
            lines.push(format!("Changed: {}", some_of(&changed, MAX_FILES_LISTED, ", ")));
        }
        if !lost.is_empty() {
            let files = some_of(&lost, MAX_FILES_LISTED, ", ");
            lines.push(format!("Your uncommitted work is gone from {files}. /toolflow rollback start brings it back."));
        }
        lines.extend(self.advice(status).map(String::from));
        TaskOutcome {
            version: VERSION,
            status,
            exit_code: status as u8,
            phase: self.phase().map(|phase| phase.name.clone()),
            checks: self.latest_checks(),
            changed,
            lost,
            text: lines.join("\n"),
        }
    }

    /// The status, and one sentence that says it.
    pub(super) fn verdict(&self) -> (TaskStatus, String) {
        let visit = self.visits.last().expect("a task starts in a phase");
        let title = self.phases[visit.phase].title();
        let attempts =
            if visit.holds == MAX_HOLDS { format!(", which could not end in {MAX_HOLDS} attempts") } else { "".into() };
        match self.ending {
            Some(Ending::Finished) => self.verdict_when_finished(),
            Some(Ending::Stopped) => {
                let rounds = count(self.rounds, "round");
                (TaskStatus::Stopped, format!("Task stopped: {title} still has findings after {rounds}."))
            }
            Some(Ending::Error) => (TaskStatus::Error, "Task stopped on an error.".into()),
            Some(Ending::Reset) => (TaskStatus::Stopped, "Task stopped by you.".into()),
            None if self.awaits_approval => (TaskStatus::Waiting, "Task waiting: the plan needs your approval.".into()),
            None if visit.checks.iter().any(CheckReport::is_failing) => {
                (TaskStatus::Failing, format!("Checks still failing: the task is paused in {title}{attempts}."))
            }
            None => (TaskStatus::Waiting, format!("Task waiting in {title}{attempts}.")),
        }
    }

    fn verdict_when_finished(&self) -> (TaskStatus, String) {
        let checks = self.latest_checks();
        let passed = || checks.iter().filter(|check| check.standing == Standing::Passed);
        let is_gap = |check: &&CheckReport| {
            let is_replaced =
                check.source != CheckSource::Settings && passed().any(|other| other.source > check.source);
            check.standing == Standing::CannotRun && !is_replaced
        };
        if checks.iter().any(CheckReport::is_failing) {
            (TaskStatus::Failing, "Checks still failing: the task has ended, but is not complete.".into())
        } else if passed().next().is_none() {
            (TaskStatus::Unverified, "Nothing verified: the task has ended, but no check has run.".into())
        } else if let Some(check) = checks.iter().find(is_gap) {
            (
                TaskStatus::Unverified,
                format!("Not all verified: `{}` could not run.", one_line(&check.command, usize::MAX)),
            )
        } else if let Some(phase) = self.skipped_phase() {
            (
                TaskStatus::Unverified,
                format!("Not all verified: {} was left before it had passed.", self.phases[phase].title()),
            )
        } else if self.changed_after_end {
            (TaskStatus::Unverified, "Not all verified: the model changed files after the last phase.".into())
        } else {
            (TaskStatus::Complete, "Task complete.".into())
        }
    }

    /// A phase with checks or a review that the user has moved past by hand, or whose pass came before a later change.
    pub(super) fn skipped_phase(&self) -> Option<usize> {
        let has_passed = |index: usize| {
            let mut latest_first = self.visits.iter().rev();
            let latest =
                latest_first.find(|it| it.phase == index || it.phase < index && !self.phases[it.phase].read_only);
            latest.is_some_and(|visit| visit.phase == index && visit.outcome == Some(VisitOutcome::Done))
        };
        let vouches = |phase: &Phase| self.includes(phase) && (phase.role == Role::Review || !phase.checks.is_empty());
        (0..self.phases.len()).find(|&index| vouches(&self.phases[index]) && !has_passed(index))
    }

    fn advice(&self, status: TaskStatus) -> Option<&'static str> {
        let lacks_checks = self.skipped_phase().is_none() && !self.changed_after_end;
        Some(match self.ending {
            None if self.awaits_approval => "/toolflow approve goes ahead, or say what to change.",
            None => "Reply to go on, move on with /toolflow phase <name>, or end it with /toolflow reset.",
            Some(Ending::Error) => "/toolflow resume picks it up. A plain reply goes on without its phases and checks.",
            Some(Ending::Finished) if status == TaskStatus::Complete => return None,
            Some(Ending::Finished) if status == TaskStatus::Unverified && lacks_checks => NAME_A_CHECK,
            Some(_) => "/toolflow resume goes on, and /toolflow rollback takes the changes back.",
        })
    }

    /// For each phase that has checks, the last visit in which the model tried to end it, in the order of time.
    fn checked_visits(&self) -> Vec<&Visit> {
        let mut visits: Vec<&Visit> = Vec::new();
        for visit in self.visits.iter().filter(|it| !self.phases[it.phase].checks.is_empty() && !it.summary.is_empty())
        {
            visits.retain(|earlier| earlier.phase != visit.phase);
            visits.push(visit);
        }
        visits
    }

    /// Each check as it last ran.
    pub(super) fn latest_checks(&self) -> Vec<CheckReport> {
        let mut checks: Vec<CheckReport> = Vec::new();
        for check in self.checked_visits().into_iter().flat_map(|visit| &visit.checks) {
            checks.retain(|earlier| earlier.command != check.command);
            checks.push(check.clone());
        }
        checks
    }

    /// What is known of the result apart from the model's word, line by line.
    pub(super) fn evidence(&self) -> Vec<String> {
        let mut lines: Vec<_> = self.latest_checks().iter().map(CheckReport::line).collect();
        let (checked, examined) = (self.checked_visits().pop(), self.examined());
        if checked.is_some() && lines.is_empty() {
            lines.push(NO_CHECKS.into());
        } else if let Some((_, later)) = checked.zip(examined).filter(|(checked, later)| checked.phase < later.phase) {
            let title = self.phases[later.phase].title();
            lines.push(format!("That was before {title}, which can change files and runs no checks."));
        }
        if let Some(visit) = examined.filter(|visit| !visit.flaws.is_empty()) {
            lines.push(format!(
                "Craftsmanship findings that stand:\n- {}",
                some_of(&visit.flaws, MAX_FLAWS_LISTED, "\n- ")
            ));
        }
        lines
    }
}
