//! What the features share, so that the module holds one copy of it.

pub mod names;
pub mod regex;
pub mod sort;
pub mod tokens;
