//! The guard: which files are protected, which calls are refused, and what to do about damage that got through.
//!
//! `shell` says what a call does; `policy` says which paths matter; `before` and `after` are the two layers.
//! `own` excepts what the agent made itself, and `messages` words the outcome.

mod after;
mod before;
mod messages;
mod own;
mod policy;
mod settings;

pub use after::{Difference, Finding, Folder, Handled, Remedy, Watched};
pub use before::{Actors, Verdict};
pub use messages::Account;
pub use own::Novelty;
pub use policy::{Guard, Rule};
pub use settings::GuardSettings;
