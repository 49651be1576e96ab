//! The boundary: the only code that exports to JavaScript. Each feature adds its methods to `Engine` in a file here.

mod dehydrate;
mod disk;
mod doctor;
mod guard;
mod inspect;
mod ledger;
mod manual;
mod routing;
mod store;
mod workflow;

use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::config::{self, Settings};
use crate::dehydrate::Dehydrator;

#[wasm_bindgen]
pub struct Engine {
    settings: Settings,
    problems: Vec<String>,
    dehydrator: Dehydrator,
}

#[wasm_bindgen]
impl Engine {
    /// Takes the `toolflow` key of Pi's settings as JSON text, whatever it holds.
    #[wasm_bindgen(constructor)]
    pub fn new(json: &str) -> Engine {
        let (settings, problems) = match serde_json::from_str(json) {
            Ok(json) => config::read(json),
            Err(error) => (Settings::default(), vec![format!("toolflow: {error}")]),
        };
        Engine { dehydrator: Dehydrator::new(settings.dehydrate.clone()), settings, problems }
    }

    /// The settings in force, with every default filled in.
    pub fn settings(&self) -> Result<Ts<Settings>, JsError> {
        Ok(self.settings.into_ts()?)
    }

    /// What was wrong with the settings, each with its path.
    pub fn problems(&self) -> Vec<String> {
        self.problems.clone()
    }

    /// Whether `typed` is `name`, or nearly.
    #[wasm_bindgen(js_name = isSlip)]
    pub fn is_slip(&self, typed: &str, name: &str) -> bool {
        crate::spelling::is_slip(typed, name)
    }

    /// An estimate of what the text costs.
    pub fn tokens(&self, text: &str) -> usize {
        crate::tokens::estimate(text)
    }

    #[wasm_bindgen(js_name = jsonTokens)]
    pub fn json_tokens(&self, json: &str) -> usize {
        crate::tokens::estimate_json(json)
    }
}

fn all_to_rust<T>(values: &[Ts<T>]) -> Result<Vec<T>, JsError>
where
    T: Tsify + serde::de::DeserializeOwned,
    T::JsType: Clone,
{
    values.iter().map(|value| Ok(value.to_rust()?)).collect()
}
