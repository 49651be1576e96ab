//! What ToolFlow saved and cost, and how tools fared, added up from events.

pub mod analytics;
pub mod book;
pub mod events;
pub mod savings;
pub mod tally;
