//! A task's state. All of it is a stored format: see docs/architecture.md before changing it.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{CheckReport, CheckRun, Options, Phase, Pipeline, Role, WorkflowSettings};

/// Version 1 reads as this one: it had `complete` for `finished`, and its checks had fewer fields.
pub(super) const VERSION: u32 = 2;
/// Every stored state holds all the visits, so without a limit the session would grow with their square.
const MAX_VISITS: usize = 16;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Task {
    pub version: u32,
    pub id: String,
    /// The user's words. Empty for phases that were entered by hand with no task.
    pub text: String,
    pub options: Options,
    /// Copied from the settings, so that a change to them cannot strand the task.
    pub phases: Vec<Phase>,
    pub review_rounds: usize,
    /// Each stay in a phase. The last is the current one, unless the task has ended.
    pub visits: Vec<Visit>,
    /// How many earlier stays have been dropped from `visits`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dropped_visits: Option<usize>,
    pub plan: String,
    pub awaits_approval: bool,
    /// The checks as they ran before anything was changed.
    pub baseline: Option<Vec<CheckRun>>,
    /// The keys of the findings that are raised only once, and have been.
    pub raised: Vec<String>,
    /// How often a review has found faults since the task was started or resumed.
    pub rounds: usize,
    pub ending: Option<Ending>,
    /// The model changed the project after the last phase, in the same run.
    #[serde(default)]
    pub changed_after_end: bool,
    /// The checkpoint of what the last rollback replaced, and the phase that it left.
    pub undo: Option<String>,
    pub undo_phase: Option<usize>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Visit {
    /// An index into the task's phases.
    pub phase: usize,
    /// The files as they were at its start.
    pub checkpoint: Option<String>,
    pub tools: Vec<String>,
    pub outcome: Option<VisitOutcome>,
    /// What the model ended it with.
    pub summary: String,
    pub checks: Vec<CheckReport>,
    /// The craftsmanship findings that still stood at the last attempt to end it.
    pub flaws: Vec<String>,
    /// What the task had changed by then, each as `M path`.
    pub changed: Vec<String>,
    /// The attempts to end it that were turned down, since the user last had a say.
    pub holds: usize,
    pub reminded: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum VisitOutcome {
    Done,
    SentBack,
    /// The user moved on, or the task ended.
    Left,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Ending {
    /// It went through its last phase. [`Task::outcome`] says whether that makes it complete.
    #[serde(alias = "complete")]
    Finished,
    /// The review's findings still stand.
    Stopped,
    Error,
    Reset,
}

impl Task {
    /// `typed` is the task's text, after any flags.
    pub fn start(id: &str, typed: &str, settings: &WorkflowSettings) -> Result<Self, String> {
        let mut task = Self::new(id, settings)?;
        task.text = task.options.read_flags(typed)?.into();
        if task.text.is_empty() {
            return Err("say what the task is, after any flags.".into());
        }
        let first = task.phase_from(0).ok_or("the quick pipeline needs a phase whose role is work.")?;
        task.enter(first);
        Ok(task)
    }

    /// A phase on its own, with no task.
    pub fn by_hand(id: &str, name: &str, settings: &WorkflowSettings) -> Result<Self, String> {
        let mut task = Self::new(id, settings)?;
        task.enter(task.phase_named(name)?);
        Ok(task)
    }

    fn new(id: &str, settings: &WorkflowSettings) -> Result<Self, String> {
        Ok(Self {
            version: VERSION,
            id: id.into(),
            text: String::new(),
            options: settings.options(),
            phases: settings.phases()?,
            review_rounds: settings.review_rounds.get() as usize,
            visits: Vec::new(),
            dropped_visits: None,
            plan: String::new(),
            awaits_approval: false,
            baseline: None,
            raised: Vec::new(),
            rounds: 0,
            ending: None,
            changed_after_end: false,
            undo: None,
            undo_phase: None,
        })
    }

    /// The stay in the current phase, if there is one.
    pub fn visit(&self) -> Option<&Visit> {
        self.visits.last().filter(|_| self.ending.is_none())
    }

    pub fn phase(&self) -> Option<&Phase> {
        self.phases.get(self.visit()?.phase)
    }

    pub fn is_by_hand(&self) -> bool {
        self.text.is_empty()
    }

    pub fn phase_named(&self, name: &str) -> Result<usize, String> {
        let name = name.trim().to_ascii_lowercase();
        self.phases.iter().position(|phase| phase.name == name).ok_or_else(|| {
            let names: Vec<_> = self.phases.iter().map(|phase| phase.name.as_str()).collect();
            format!("there is no phase {name:?}. The phases are {}.", names.join(", "))
        })
    }

    /// Whether a task that was read back is one that `step` could have made, as far as the engine relies on that.
    pub fn is_sound(&self) -> bool {
        let mut indexes = self.visits.iter().map(|visit| visit.phase).chain(self.undo_phase);
        !self.visits.is_empty() && indexes.all(|phase| phase < self.phases.len())
    }

    /// Whether the pipeline leads through this phase.
    pub fn includes(&self, phase: &Phase) -> bool {
        self.options.pipeline != Pipeline::Quick || phase.role == Role::Work
    }

    pub(super) fn phase_from(&self, start: usize) -> Option<usize> {
        (start..self.phases.len()).find(|index| self.includes(&self.phases[*index]))
    }

    /// Where a review's findings go: the nearest phase before it that can act on them.
    pub(super) fn fixer_before(&self, review: usize) -> Option<usize> {
        self.phases[..review].iter().rposition(|phase| !phase.read_only)
    }

    /// The last visit in which the project was examined.
    pub(super) fn examined(&self) -> Option<&Visit> {
        let is_examined = |visit: &&Visit| !self.phases[visit.phase].read_only && !visit.summary.is_empty();
        self.visits.iter().rfind(is_examined)
    }

    pub(super) fn current(&mut self) -> &mut Visit {
        self.visits.last_mut().expect("a task starts in a phase")
    }

    pub(super) fn enter(&mut self, phase: usize) {
        self.leave(VisitOutcome::Left);
        (self.ending, self.changed_after_end) = (None, false);
        self.visits.push(Visit { phase, ..Visit::default() });
        let is_superseded = |at: &usize| {
            let (visit, later) = (&self.visits[*at], &self.visits[at + 1..]);
            later.iter().any(|it| it.phase == visit.phase && (visit.summary.is_empty() || !it.summary.is_empty()))
        };
        if self.visits.len() > MAX_VISITS
            && let Some(oldest) = (1..self.visits.len() - 2).find(is_superseded)
        {
            self.visits.remove(oldest);
            *self.dropped_visits.get_or_insert(0) += 1;
        }
    }

    pub(super) fn leave(&mut self, outcome: VisitOutcome) {
        self.awaits_approval = false;
        if let Some(visit) = self.visits.last_mut() {
            visit.outcome.get_or_insert(outcome);
        }
    }
}
