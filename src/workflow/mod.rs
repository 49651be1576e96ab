//! Tasks in phases: the state machine, what each phase may do, and all that the model and the user are told.
//!
//! A [`Task`] is plain data that the host stores in the session. [`Task::step`] is the only way in which it changes.
//!
//! ```
//! use toolflow::workflow::{Attempt, Event, Next, Task, WorkflowSettings};
//!
//! let task = Task::start("1", "--quick Add a --json flag", &WorkflowSettings::default()).unwrap();
//! assert_eq!(task.phase().unwrap().name, "implement");
//! let step = task.step(Event::End(Attempt { summary: "Added.".into(), ..Attempt::default() }));
//! assert_eq!(step.next, Next::Moved);
//! assert!(step.task.phase().is_none() && step.reply.contains("Nothing verified"));
//! ```

mod attempt;
mod blueprint;
mod brief;
mod checks;
mod closing;
pub mod craft;
mod detect;
mod diff;
mod hand_off;
mod machine;
mod options;
mod outcome;
mod prerequisites;
mod query;
mod rollback;
mod settings;
mod status;
mod task;
mod text;
mod tools;

pub use attempt::{Attempt, PhaseFinding};
pub use blueprint::blueprint;
pub use brief::{DiffPlace, Situation, brief};
pub use checks::{Check, CheckReport, CheckRun, CheckSource, Standing};
pub use closing::{ClosingWords, closing_words};
pub use detect::{Detected, detect_checks};
pub use hand_off::{HandOff, TaskHistory};
pub use machine::{Event, MAX_HOLDS, Next, Step};
pub use options::{Architecture, Craftsmanship, Options, Pipeline, Toolchain};
pub use outcome::{TaskOutcome, TaskStatus};
pub use prerequisites::unrunnable_checks;
pub use query::{TaskAnswer, TaskQuery};
pub use rollback::RollbackTarget;
pub use settings::{Phase, Role, WorkflowSettings};
pub use status::status;
pub use task::{Ending, Task, Visit, VisitOutcome};
pub use tools::{END_TOOL, Tool, ToolClaim, claim, is_unmounting_cheap};
