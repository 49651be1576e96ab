//! The project's checks: which they are, and what a run means beside the one from before the task.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::settings::PROJECT_CHECKS;
use super::text::add_new;
use super::{Task, WorkflowSettings};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
pub struct CheckRun {
    pub command: String,
    pub passed: bool,
    /// The shell could not find a program.
    #[serde(default)]
    pub missing: bool,
    /// A digest, or all of a short output.
    pub output: String,
    /// The names of the failed tests, or the errors.
    pub failures: Vec<String>,
    /// The full log, if `output` is not all of it.
    pub archive: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Standing {
    Passed,
    Failed,
    FailedBefore,
    /// It failed before the task, and now has other failures.
    Worse,
    CannotRun,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct CheckReport {
    pub command: String,
    pub standing: Standing,
    pub archive: Option<String>,
}

impl CheckRun {
    pub(super) fn report(&self, before: Option<&Self>) -> CheckReport {
        let standing = match before {
            _ if self.passed => Standing::Passed,
            Some(before) if before.missing && self.missing => Standing::CannotRun,
            Some(before) if !before.passed && self.failures_beyond(Some(before)).next().is_some() => Standing::Worse,
            Some(before) if !before.passed => Standing::FailedBefore,
            _ => Standing::Failed,
        };
        CheckReport { command: self.command.clone(), standing, archive: self.archive.clone() }
    }

    pub(super) fn failures_beyond(&self, before: Option<&Self>) -> impl Iterator<Item = String> {
        let is_new = move |name: &&String| before.is_some_and(|before| !before.failures.contains(name));
        self.failures.iter().filter(is_new).cloned()
    }
}

impl CheckReport {
    pub(super) fn result(&self) -> &'static str {
        match self.standing {
            Standing::Passed => "passed",
            Standing::Failed => "failed",
            Standing::FailedBefore => "failed, as it already did before the task",
            Standing::Worse => "failed, with failures that it did not have before the task",
            Standing::CannotRun => "could not run, so nothing was verified",
        }
    }

    pub(super) fn line(&self) -> String {
        format!("`{}` {}.", self.command, self.result())
    }
}

impl Task {
    /// The commands that ending the current phase runs, or for the baseline those of every phase.
    pub fn checks(
        &self,
        for_baseline: bool,
        settings: &WorkflowSettings,
        detect: &dyn Fn() -> Vec<String>,
    ) -> Vec<String> {
        let own: Vec<_> = self.phases.iter().flat_map(|phase| &phase.checks).collect();
        let due = if for_baseline { own.clone() } else { self.phase().iter().flat_map(|it| &it.checks).collect() };
        let mut commands = Vec::new();
        for check in due {
            if check != PROJECT_CHECKS {
                add_new(&mut commands, [check.clone()]);
            } else if let Some(checks) = &settings.checks {
                add_new(&mut commands, checks.iter().cloned());
            } else {
                // Deleting a check does not get a task past it.
                let earlier = self.baseline.iter().flatten().map(|run| &run.command).filter(|it| !own.contains(it));
                add_new(&mut commands, earlier.cloned().chain(detect()));
            }
        }
        commands.retain(|command| !command.trim().is_empty());
        commands
    }
}
