use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::Engine;
use crate::manual::{Fault, Field, Signature};

/// What follows the tool's name in `/tool`, or the form's answer for each field.
#[derive(Deserialize, Tsify)]
#[serde(untagged)]
pub enum TypedArguments {
    Line(String),
    Answers(Vec<String>),
}

#[derive(Serialize, Tsify)]
pub struct Arguments {
    fields: Vec<Field>,
    /// Present unless there is a fault.
    json: Option<String>,
    fault: Option<Fault>,
    /// The ways in which the line could go on.
    completions: Vec<Completion>,
}

#[derive(Serialize, Tsify)]
pub struct Completion {
    line: String,
    field: String,
}

#[wasm_bindgen]
impl Engine {
    /// Takes a tool's schema as JSON text, and the names of its properties in order.
    #[wasm_bindgen(js_name = toolArguments)]
    pub fn tool_arguments(
        &self,
        schema: &str,
        order: Vec<String>,
        typed: Ts<TypedArguments>,
    ) -> Result<Ts<Arguments>, JsError> {
        let signature = Signature::new(&serde_json::from_str(schema).unwrap_or_default(), &order);
        let (result, offers) = match typed.to_rust()? {
            TypedArguments::Line(line) => (signature.parse(&line), signature.complete(&line)),
            TypedArguments::Answers(answers) => (signature.fill(&answers), Vec::new()),
        };
        let completions =
            offers.into_iter().map(|(line, field)| Completion { line, field: field.name.clone() }).collect();
        let (json, fault) = result.map_or_else(|fault| (None, Some(fault)), |json| (Some(json), None));
        Ok(Arguments { completions, fields: signature.fields, json, fault }.into_ts()?)
    }
}
