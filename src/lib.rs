//! ToolFlow's engine: every judgement that the extension makes, with no I/O and no clock.
//!
//! `docs/architecture.md` is the map.

pub mod config;
pub mod dehydrate;
pub mod guard;
pub mod ledger;
pub mod routing;
pub mod shell;
pub mod tokens;
mod wasm;
