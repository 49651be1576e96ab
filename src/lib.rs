//! ToolFlow's engine: every judgement that the extension makes, with no I/O and no clock.
//!
//! `docs/architecture.md` is the map.

pub mod config;
pub mod dehydrate;
pub mod display;
pub mod doctor;
pub mod guard;
pub mod ledger;
pub mod manual;
pub mod report;
pub mod spelling;
pub mod tokens;
mod wasm;

pub use toolflow_routing as routing;
pub use toolflow_shell as shell;
pub use toolflow_workflow as workflow;
