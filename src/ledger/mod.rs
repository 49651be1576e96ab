//! Savings and tool analytics, folded from events.

pub mod analytics;
pub mod book;
pub mod savings;
pub mod statement;

use crate::dehydrate::Saving;
