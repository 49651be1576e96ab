//! Whether a call may run. `shell` says what the call does, and `protection` which paths matter.

mod generated;
mod gitignore;
mod irreversible;
mod messages;
mod protection;
mod read_only;
mod settings;
mod tool_access;
mod verdict;

pub use generated::{CACHE_MARKERS, is_build_output};
pub use irreversible::{MAX_KEPT_BYTES, MAX_KEPT_FILE_BYTES, MAX_KEPT_FILES};
pub(crate) use messages::{MAX_LINES, allowances, distinct};
pub use messages::{Operation, Question, Refusal, explanation};
pub use protection::{Allowance, Guard, Project, Rule};
pub use read_only::ReadOnlyPhase;
pub use settings::{Glob, GuardSettings};
pub use tool_access::Access;
