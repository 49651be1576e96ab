//! ToolFlow's engine: every judgement that the extension makes. It has no clock, and sees the disk only through a trait.
//!
//! `docs/architecture.md` is the map.

pub mod changes;
pub mod config;
pub mod context;
pub mod dehydrate;
pub mod display;
pub mod doctor;
pub mod inspect;
pub mod ledger;
pub mod manual;
pub mod policy;
pub mod report;
pub mod routing;
pub mod secrets;
pub mod shell;
pub mod spelling;
pub mod store;
pub mod tokens;
pub mod tool_names;
mod wasm;
pub mod workflow;
