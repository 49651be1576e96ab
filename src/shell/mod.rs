//! What a command does, told from its text: the programs it runs, and its effects on paths, git and packages.
//!
//! The command is walked as a shell would run it, over a picture of the disk that records changes instead of making
//! them. Nothing here knows which paths matter; that is the business of the features that read an [`Analysis`].
//!
//! This is a crate of its own so that the digests, which are compiled for speed, can use it compiled for size.

mod bash;
mod disk;
mod effects;
mod files;
mod machine;
mod operations;
mod parse;
pub mod path;
pub mod pattern;
mod pipelines;
mod powershell;
mod programs;
mod scan;
mod tools;

pub use disk::{Disk, Entry, Kind, Place};
pub use effects::{Analysis, Certainty, Change, Destructive, Effect, PackageWork, StateChange};
pub use files::real_path;
pub use parse::{MAX_BYTES, MAX_NESTING, ParseError, parse};
pub use pipelines::{Invocation, printing_pipelines};
pub use programs::table::examples;
pub use tools::{ToolCall, analyse};
