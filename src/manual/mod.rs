//! `/tool`: from what the user types to a tool's arguments.
//!
//! ```
//! use toolflow::manual::Signature;
//!
//! let schema = serde_json::json!({ "properties": { "path": { "type": "string" }, "limit": { "type": "number" } } });
//! let read = Signature::new(&schema, &["path".into(), "limit".into()]);
//! assert_eq!(read.parse("'my notes.txt' 5").unwrap(), r#"{"path":"my notes.txt","limit":5}"#);
//! assert_eq!(read.parse("a.txt ten").unwrap_err().field.unwrap(), "limit");
//! ```

mod arguments;
mod field;
mod words;

pub use arguments::{Fault, Signature};
pub use field::Field;

use crate::spelling::is_slip;

const MOST_GUESSES: usize = 3;

/// The tools that a name which is none of them may stand for. An MCP tool is also found without its server.
pub fn guesses<'a>(typed: &str, tools: &'a [String]) -> Vec<&'a str> {
    let short = |name: &str| is_slip(typed, name.rsplit("__").next().unwrap_or(name));
    let tests: [&dyn Fn(&str) -> bool; 2] = [&|name| is_slip(typed, name) || short(name), &|name| name.contains(typed)];
    let passing = |test: &dyn Fn(&str) -> bool| -> Vec<&str> {
        tools.iter().map(String::as_str).filter(|name| test(name)).take(MOST_GUESSES).collect()
    };
    tests.into_iter().map(passing).find(|found| !found.is_empty()).unwrap_or_default()
}
