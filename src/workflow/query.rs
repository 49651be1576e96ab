//! All that the host asks about tasks, as one tagged request. Each answer carries the tag of its query.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tsify::Tsify;

use super::craft::{self, Flaw, Project};
use super::{
    Check, CheckRun, ClosingWords, Event, HandOff, Situation, Step, Task, TaskHistory, TaskOutcome, Tool, ToolClaim,
    WorkflowSettings, blueprint, brief, claim, closing_words, detect_checks, diff, is_unmounting_cheap, status,
};
use crate::context::Item;
use crate::context::cost::CacheState;
use crate::shell::{Disk, path};

#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum TaskQuery {
    /// A task in its first phase, from its flags and text. This alone starts nothing, so it serves as a preview.
    Start {
        id: String,
        typed: String,
    },
    ByHand {
        id: String,
        phase: String,
    },
    /// Whether what a session holds is a task.
    IsTask(#[tsify(type = "unknown")] Value),
    Step {
        task: Task,
        #[tsify(type = "TaskEvent")]
        event: Event,
    },
    PhaseNames {},
    PhaseNamed {
        task: Task,
        name: String,
    },
    RollbackTarget {
        task: Task,
        name: String,
    },
    ClosingWords(String),
    Claim {
        task: Task,
        #[tsify(type = "PhaseTool[]")]
        tools: Vec<Tool>,
        #[tsify(optional)]
        declared: Option<Vec<String>>,
    },
    IsUnmountingCheap {
        cache: CacheState,
        handed_off: usize,
    },
    HandOff {
        task: Task,
        history: TaskHistory,
    },
    Brief {
        task: Task,
        situation: Situation,
    },
    NextCheck {
        task: Task,
        done: Vec<CheckRun>,
        for_baseline: bool,
        cwd: String,
        root: String,
    },
    /// The diff as Review is shown it. `archive` holds all of it.
    QuoteDiff {
        diff: String,
        archive: Option<String>,
    },
    Outcome {
        task: Task,
        changed: Option<Vec<String>>,
        lost: Vec<String>,
    },
    /// `files` are the project's, relative to `root`, each ended by a zero byte.
    Flaws {
        diff: String,
        files: String,
        root: String,
    },
    Pipeline(Task),
    WayOut(Task),
    Status {
        task: Option<Task>,
        mounted: Vec<String>,
        withheld: Vec<String>,
    },
    Blueprint {
        task: Task,
        changed: Option<Vec<String>>,
    },
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum TaskAnswer {
    Start(Task),
    ByHand(Task),
    IsTask(bool),
    Step(Step),
    PhaseNames(Vec<String>),
    PhaseNamed(usize),
    RollbackTarget(super::RollbackTarget),
    ClosingWords(Option<ClosingWords>),
    Claim(ToolClaim),
    IsUnmountingCheap(bool),
    HandOff(HandOff),
    Brief(String),
    NextCheck(Option<Check>),
    QuoteDiff(String),
    Outcome(TaskOutcome),
    Flaws(Vec<Flaw>),
    Pipeline(String),
    WayOut(String),
    Status(String),
    Blueprint(String),
}

impl TaskQuery {
    /// An error is a sentence for the user.
    pub fn answer(self, settings: &WorkflowSettings, context: &[Item], disk: &dyn Disk) -> Result<TaskAnswer, String> {
        use TaskAnswer as Answer;
        Ok(match self {
            Self::Start { id, typed } => Answer::Start(Task::start(&id, &typed, settings)?),
            Self::ByHand { id, phase } => Answer::ByHand(Task::by_hand(&id, &phase, settings)?),
            Self::IsTask(stored) => Answer::IsTask(Task::deserialize(stored).is_ok_and(|task| task.is_sound())),
            Self::Step { task, event } => Answer::Step(task.step(event)),
            Self::PhaseNames {} => {
                Answer::PhaseNames(settings.phases().unwrap_or_default().into_iter().map(|it| it.name).collect())
            }
            Self::PhaseNamed { task, name } => Answer::PhaseNamed(task.phase_named(&name)?),
            Self::RollbackTarget { task, name } => Answer::RollbackTarget(task.rollback_target(&name)?),
            Self::ClosingWords(reply) => Answer::ClosingWords(closing_words(&reply)),
            Self::Claim { task, tools, declared } => Answer::Claim(claim(&task, &tools, declared.as_deref())),
            Self::IsUnmountingCheap { cache, handed_off } => {
                Answer::IsUnmountingCheap(is_unmounting_cheap(&cache, handed_off, settings))
            }
            Self::HandOff { task, history } => Answer::HandOff(task.hand_off(context, &history)),
            Self::Brief { task, situation } => Answer::Brief(brief(&task, &situation)),
            Self::NextCheck { task, done, for_baseline, cwd, root } => {
                Answer::NextCheck(task.next_check(&done, for_baseline, settings, &|| detect_checks(&cwd, &root, disk)))
            }
            Self::QuoteDiff { diff, archive } => Answer::QuoteDiff(diff::quote(&diff, archive.as_deref())),
            Self::Outcome { task, changed, lost } => Answer::Outcome(task.outcome(changed, lost)),
            Self::Flaws { diff, files, root } => {
                let read = |file: &str| disk.read(&path::join(&root, file));
                Answer::Flaws(craft::inspect(
                    &diff,
                    &Project { files: files.split_terminator('\0').collect(), read: &read },
                ))
            }
            Self::WayOut(task) => Answer::WayOut(task.way_out()),
            Self::Pipeline(task) => Answer::Pipeline(task.pipeline()),
            Self::Status { task, mounted, withheld } => Answer::Status(status(task.as_ref(), &mounted, &withheld)),
            Self::Blueprint { task, changed } => Answer::Blueprint(blueprint(&task, changed.as_deref())),
        })
    }
}
