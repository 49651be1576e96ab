use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::{Engine, all_to_rust};
use crate::config;
use crate::routing::{self, Decision, Mounts, Request, ToolRegistration, ToolRow, ToolSpec, Wanted};

/// One session's catalog and mounts. Its methods are described in `routing`.
#[wasm_bindgen]
pub struct Router(routing::Router);

#[derive(Serialize, Tsify)]
pub struct Loaded {
    mounted: Vec<String>,
    /// For the model.
    text: String,
}

#[wasm_bindgen]
impl Engine {
    /// Takes the `toolRouter` key of Pi's settings as JSON text, whatever it holds.
    pub fn router(&self, json: &str) -> Router {
        let block = serde_json::from_str(json).unwrap_or_else(|error| error.to_string().into());
        let (block, problems) = config::read_block("toolRouter", block);
        Router(routing::Router::new(self.settings.routing.clone(), block, problems))
    }
}

#[wasm_bindgen]
impl Router {
    #[wasm_bindgen(getter, js_name = isEnabled)]
    pub fn is_enabled(&self) -> bool {
        self.0.is_enabled()
    }

    #[wasm_bindgen(getter, js_name = isOn)]
    pub fn is_on(&self) -> bool {
        self.0.is_on()
    }

    #[wasm_bindgen(getter, js_name = extraTokens)]
    pub fn extra_tokens(&self) -> usize {
        self.0.extra_tokens()
    }

    #[wasm_bindgen(getter, js_name = retentionDays)]
    pub fn retention_days(&self) -> u32 {
        self.0.retention_days()
    }

    #[wasm_bindgen(getter, js_name = keepsRecords)]
    pub fn keeps_records(&self) -> bool {
        self.0.keeps_records()
    }

    #[wasm_bindgen(js_name = setCatalog)]
    pub fn set_catalog(&mut self, tools: Vec<Ts<ToolSpec>>) -> Result<(), JsError> {
        self.0.set_catalog(all_to_rust(&tools)?);
        Ok(())
    }

    #[wasm_bindgen(js_name = setOff)]
    pub fn set_off(&mut self, names: Vec<String>) {
        self.0.set_off(&names);
    }

    pub fn register(&mut self, registration: Ts<ToolRegistration>) -> Result<(), JsError> {
        self.0.register(registration.to_rust()?);
        Ok(())
    }

    pub fn problems(&self, strategies: Vec<String>) -> Vec<String> {
        self.0.problems(&strategies)
    }

    pub fn consulted(&self, strategies: Vec<String>) -> Vec<String> {
        self.0.consulted(strategies)
    }

    pub fn explain(&self, request: Ts<Request>) -> Result<Ts<Decision>, JsError> {
        Ok(self.0.explain(&request.to_rust()?).into_ts()?)
    }

    pub fn route(&mut self, request: Ts<Request>) -> Result<Ts<Decision>, JsError> {
        Ok(self.0.route(&request.to_rust()?).into_ts()?)
    }

    pub fn index(&self) -> Option<String> {
        self.0.index()
    }

    /// As JSON text, like `mountsJson`: each prompt asks, and one string crosses far faster than many.
    #[wasm_bindgen(js_name = mountedJson)]
    pub fn mounted_json(&self) -> Result<String, JsError> {
        Ok(serde_json::to_string(&self.0.mounted())?)
    }

    #[wasm_bindgen(js_name = mountsJson)]
    pub fn mounts_json(&self) -> Result<String, JsError> {
        Ok(serde_json::to_string(self.0.mounts())?)
    }

    pub fn restore(&mut self, mounts: Ts<Mounts>) -> Result<(), JsError> {
        self.0.restore(mounts.to_rust()?);
        Ok(())
    }

    pub fn adopt(&mut self, names: Vec<String>) {
        self.0.adopt(&names);
    }

    pub fn rows(&self) -> Result<Vec<Ts<ToolRow>>, JsError> {
        self.0.rows().iter().map(|row| Ok(row.into_ts()?)).collect()
    }

    pub fn pin(&mut self, name: &str, is_pinned: bool) -> Result<Vec<String>, JsError> {
        self.0.pin(name, is_pinned).map_err(|reason| JsError::new(&reason))
    }

    pub fn load(&mut self, wanted: Ts<Wanted>) -> Result<Ts<Loaded>, JsError> {
        let (mounted, text) = self.0.load(&wanted.to_rust()?);
        Ok(Loaded { mounted, text }.into_ts()?)
    }

    #[wasm_bindgen(js_name = loadCalled)]
    pub fn load_called(&mut self, name: &str) -> Result<Option<Ts<Loaded>>, JsError> {
        Ok(self.0.load_called(name).map(|(mounted, text)| Loaded { mounted, text }.into_ts()).transpose()?)
    }

    pub fn admit(&mut self, name: &str) -> Option<String> {
        self.0.admit(name)
    }

    pub fn refund(&mut self, name: &str) {
        self.0.refund(name);
    }

    #[wasm_bindgen(js_name = resetSpending)]
    pub fn reset_spending(&mut self) {
        self.0.reset_spending();
    }

    #[wasm_bindgen(js_name = costOf)]
    pub fn cost_of(&self, name: &str) -> Option<f64> {
        self.0.cost_of(name)
    }

    #[wasm_bindgen(js_name = fallBack)]
    pub fn fall_back(&mut self, name: &str) -> Result<Option<Ts<Loaded>>, JsError> {
        Ok(self.0.fall_back(name).map(|(next, text)| Loaded { mounted: vec![next], text }.into_ts()).transpose()?)
    }
}
