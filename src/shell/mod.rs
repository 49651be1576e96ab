//! Command text, parsed as bash: what it runs, and what of that reaches the terminal.

mod parse;
mod pipelines;

pub use parse::{MAX_BYTES, MAX_NESTING, ParseError, parse};
pub use pipelines::{Invocation, printing_pipelines};
