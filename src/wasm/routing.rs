use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::Engine;
use crate::config;
use crate::routing::{self, RouterEvent, RouterQuery, RouterReport, RouterUpdate};

/// One session's catalog and mounts.
#[wasm_bindgen]
pub struct Router(routing::Router);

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
    pub fn update(&mut self, event: Ts<RouterEvent>) -> Result<Ts<RouterUpdate>, JsError> {
        Ok(self.0.update(event.to_rust()?).map_err(|reason| JsError::new(&reason))?.into_ts()?)
    }

    /// Changes nothing.
    pub fn report(&self, query: Ts<RouterQuery>) -> Result<Ts<RouterReport>, JsError> {
        Ok(self.0.report(query.to_rust()?).into_ts()?)
    }
}
