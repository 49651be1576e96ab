use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::Engine;
use crate::manual::{self, Fault, Field};

/// One tool's fields. Its methods are described in `manual`.
#[wasm_bindgen]
pub struct Signature(manual::Signature);

/// Has one of the two.
#[derive(Serialize, Tsify)]
pub struct Arguments {
    json: Option<String>,
    fault: Option<Fault>,
}

#[derive(Serialize, Tsify)]
pub struct Completion {
    line: String,
    field: String,
}

#[wasm_bindgen]
impl Engine {
    /// Takes a tool's schema as JSON text, and the names of its properties in order.
    pub fn signature(&self, schema: &str, order: Vec<String>) -> Signature {
        Signature(manual::Signature::new(&serde_json::from_str(schema).unwrap_or_default(), &order))
    }

    #[wasm_bindgen(js_name = toolsMeant)]
    pub fn tools_meant(&self, typed: &str, tools: Vec<String>) -> Vec<String> {
        manual::guesses(typed, &tools).into_iter().map(String::from).collect()
    }
}

#[wasm_bindgen]
impl Signature {
    pub fn fields(&self) -> Result<Vec<Ts<Field>>, JsError> {
        self.0.fields.iter().map(|field| Ok(field.into_ts()?)).collect()
    }

    pub fn parse(&self, line: &str) -> Result<Ts<Arguments>, JsError> {
        arguments(self.0.parse(line))
    }

    pub fn fill(&self, answers: Vec<String>) -> Result<Ts<Arguments>, JsError> {
        arguments(self.0.fill(&answers))
    }

    pub fn complete(&self, line: &str) -> Result<Vec<Ts<Completion>>, JsError> {
        let offers = self.0.complete(line).into_iter();
        offers.map(|(line, field)| Ok(Completion { line, field: field.name.clone() }.into_ts()?)).collect()
    }
}

fn arguments(result: Result<String, Fault>) -> Result<Ts<Arguments>, JsError> {
    let arguments = match result {
        Ok(json) => Arguments { json: Some(json), fault: None },
        Err(fault) => Arguments { json: None, fault: Some(fault) },
    };
    Ok(arguments.into_ts()?)
}
