//! Savings and tool analytics, folded from events.

pub mod analytics;
pub mod book;
pub mod savings;
pub mod statement;

pub use crate::dehydrate::Saving;
