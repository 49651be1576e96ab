//! What each call did to the disk, and plans to take some of it back.
//!
//! The host watches the paths that `scope` picks, and reports what differs after a call. `attribution` decides which of
//! that is the call's work, and makes a `record` of it. `journal` finds the records that a command means, and `plan`
//! reverses them around what others have changed since. `protected` is the guard's policy on the same differences.
//!
//! ```
//! let (agents, original, edited_since) = (b"a\nAGENT\nc\n", b"a\nb\nc\n", b"a\nAGENT\nc\nuser\n");
//! assert_eq!(toolflow::changes::merge(agents, edited_since, original).unwrap(), b"a\nb\nc\nuser\n");
//! ```

mod attribution;
mod journal;
mod ownership;
mod plan;
pub mod protected;
mod query;
mod record;
mod report;
mod repository;
mod scope;
mod text;

pub use attribution::{Comparison, GitMove, Observation, attribute};
pub use journal::{JournalEntry, RestoreCause, RestoreTarget, SelectedChanges, select};
pub use ownership::{Ownership, ownership};
pub use plan::{Plan, PlanPurpose, Present, plan};
pub use query::{ChangesAnswer, ChangesQuery};
pub use record::{Blobs, ChangeRecord, FileChange, Left, ReasonLeft, Version};
pub use report::{Description, describe, diff};
pub use scope::{PathClass, classify};
pub use text::merge;
