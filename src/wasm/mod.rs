//! The boundary: the only code that exports to JavaScript. Each feature adds its methods to `Engine` in a file here.

mod changes;
mod context;
mod dehydrate;
mod disk;
mod manual;
mod policy;
mod report;
mod routing;
mod secrets;
mod store;
mod workflow;

use std::cell::RefCell;

use js_sys::WebAssembly::RuntimeError;
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::config::{self, Settings};
use crate::context::Context;
use crate::dehydrate::Dehydrator;
use crate::secrets::Masker;

/// Left alone, a panic traps with no more than "unreachable".
#[wasm_bindgen(start, private)]
fn report_panics() {
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_val(RuntimeError::new(&panic.to_string()).into())));
}

#[derive(Serialize, Tsify)]
pub struct Configuration {
    /// The settings in force, with every default filled in.
    settings: Settings,
    /// What was wrong with them, each with its path.
    problems: Vec<String>,
}

#[wasm_bindgen]
pub struct Engine {
    settings: Settings,
    problems: Vec<String>,
    dehydrator: Dehydrator,
    masker: RefCell<Option<Masker>>,
    context: Context,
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
        Engine {
            dehydrator: Dehydrator::new(settings.dehydrate.clone()),
            masker: RefCell::default(),
            context: Context::default(),
            settings,
            problems,
        }
    }

    pub fn configuration(&self) -> Result<Ts<Configuration>, JsError> {
        Ok(Configuration { settings: self.settings.clone(), problems: self.problems.clone() }.into_ts()?)
    }

    /// The names that `typed`, which is none of them, may be a slip for.
    pub fn guesses(&self, typed: &str, names: Vec<String>) -> Vec<String> {
        crate::spelling::guesses(typed, &names).into_iter().map(String::from).collect()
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
