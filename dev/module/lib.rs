//! The engine as a module. Cargo skips link-time optimisation for a crate that is also a Rust library, as the
//! engine is for its tests, so this one does nothing but link it.

extern crate toolflow;
