//! Whether a call may run. `shell` says what the call does, and `protection` which paths matter.

mod account;
mod after;
mod gitignore;
mod messages;
mod own;
mod protection;
mod settings;
mod verdict;

pub use account::Account;
pub use after::{Actors, Difference, Finding, Folder, Handled, Remedy, Watch, Watched};
pub use messages::{Operation, explanation};
pub use own::Novelty;
pub use protection::{Allowance, Guard, Project, Rule, is_build_output};
pub use settings::GuardSettings;
pub use verdict::Refusal;
