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
