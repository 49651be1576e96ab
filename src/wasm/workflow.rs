use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::Engine;
use super::disk::HostDisk;
use crate::workflow::{self, Task, TaskAnswer, TaskQuery};

fn refused(reason: String) -> JsError {
    JsError::new(&reason)
}

#[wasm_bindgen]
impl Engine {
    /// Answers one query about tasks.
    pub fn task(&self, query: Ts<TaskQuery>, disk: &HostDisk) -> Result<Ts<TaskAnswer>, JsError> {
        Ok(query.to_rust()?.answer(&self.settings.workflow, disk).map_err(refused)?.into_ts()?)
    }

    #[wasm_bindgen(js_name = wayOut)]
    pub fn way_out(&self, task: Ts<Task>) -> Result<String, JsError> {
        Ok(task.to_rust()?.way_out())
    }

    #[wasm_bindgen(js_name = isHandOffWorthwhile)]
    pub fn is_hand_off_worthwhile(&self, dropped: usize, added: usize, kept: usize, cache_breaks: bool) -> bool {
        self.settings.workflow.hand_off && workflow::is_hand_off_worthwhile(dropped, added, kept, cache_breaks)
    }

    #[wasm_bindgen(js_name = keptReadings)]
    pub fn kept_readings(&self, task: Ts<Task>, readings: Ts<workflow::Readings>) -> Result<Vec<usize>, JsError> {
        Ok(workflow::kept_readings(&task.to_rust()?, &readings.to_rust()?))
    }
}
