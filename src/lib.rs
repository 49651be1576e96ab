//! ToolFlow's engine: every judgement that the extension makes, with no I/O and no clock.
//!
//! `docs/architecture.md` is the map.

pub mod config;
pub mod display;
pub mod doctor;
pub mod guard;
pub mod inspect;
pub mod ledger;
pub mod manual;
pub mod reads;
pub mod report;
pub mod spelling;
pub mod usage;
mod wasm;

pub use toolflow_common::tokens;
pub use toolflow_dehydrate as dehydrate;
pub use toolflow_routing as routing;
pub use toolflow_shell as shell;
pub use toolflow_workflow as workflow;
