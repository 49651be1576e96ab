use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::Engine;
use crate::reads::{self, Pointer, Repeat};

#[wasm_bindgen]
impl Engine {
    /// What to send in place of a repeated read, if anything.
    pub fn pointer(&self, repeat: Ts<Repeat>) -> Result<Option<Ts<Pointer>>, JsError> {
        Ok(reads::pointer(&repeat.to_rust()?).map(|pointer| pointer.into_ts()).transpose()?)
    }
}
