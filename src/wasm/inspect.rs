use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::disk::HostDisk;
use super::{Engine, all_to_rust};
use crate::inspect::calls::{self, ModelCall};
use crate::inspect::context::{self, Context};
use crate::inspect::prompt::{self, Preface};
use crate::reads::{self, Pointer, Repeat};
use crate::report::Report;

#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(js_name = promptReport)]
    pub fn prompt_report(&self, preface: Ts<Preface>) -> Result<Ts<Report>, JsError> {
        Ok(prompt::report(&preface.to_rust()?).into_ts()?)
    }

    #[wasm_bindgen(js_name = contextReport)]
    pub fn context_report(&self, context: Ts<Context>, disk: &HostDisk) -> Result<Ts<Report>, JsError> {
        Ok(context::report(&context.to_rust()?, disk).into_ts()?)
    }

    /// `clock` is the first call's local time.
    #[wasm_bindgen(js_name = callsReport)]
    pub fn calls_report(&self, calls: Vec<Ts<ModelCall>>, clock: &str) -> Result<Ts<Report>, JsError> {
        Ok(calls::report(&all_to_rust(&calls)?, clock).into_ts()?)
    }

    /// What to send in place of a repeated read, if anything.
    pub fn pointer(&self, repeat: Ts<Repeat>) -> Result<Option<Ts<Pointer>>, JsError> {
        Ok(reads::pointer(&repeat.to_rust()?).map(|pointer| pointer.into_ts()).transpose()?)
    }
}
