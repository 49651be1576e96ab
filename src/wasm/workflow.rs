use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::Engine;
use super::disk::HostDisk;
use crate::workflow::{TaskAnswer, TaskQuery};

fn refused(reason: String) -> JsError {
    JsError::new(&reason)
}

#[wasm_bindgen]
impl Engine {
    /// Answers one query about tasks.
    pub fn task(&self, query: Ts<TaskQuery>, disk: &HostDisk) -> Result<Ts<TaskAnswer>, JsError> {
        Ok(query.to_rust()?.answer(&self.settings.workflow, self.context.items(), disk).map_err(refused)?.into_ts()?)
    }
}
