use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::Engine;
use crate::doctor::{self, DisplayFacts, Installation};
use crate::report::Report;

#[wasm_bindgen]
impl Engine {
    pub fn doctor(&self, installation: Ts<Installation>) -> Result<Ts<Report>, JsError> {
        Ok(doctor::report(&self.settings, &self.problems, &installation.to_rust()?).into_ts()?)
    }

    #[wasm_bindgen(js_name = displayDoctor)]
    pub fn display_doctor(&self, display: Ts<DisplayFacts>) -> Result<Ts<Report>, JsError> {
        Ok(doctor::display_report(&display.to_rust()?).into_ts()?)
    }
}
