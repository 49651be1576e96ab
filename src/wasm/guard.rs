use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::disk::HostDisk;
use super::{Engine, all_to_rust};
use crate::guard::{self, Account, Actors, Difference, Finding, Folder, Handled, Novelty, Verdict};
use crate::shell::{Place, ToolCall};

/// The guard of one project.
#[wasm_bindgen]
pub struct Guard {
    pub(super) guard: guard::Guard,
    pub(super) disk: HostDisk,
}

#[wasm_bindgen]
impl Engine {
    pub fn guard(&self, place: Ts<Place>, disk: HostDisk) -> Result<Guard, JsError> {
        Ok(Guard { guard: guard::Guard::new(self.settings.guard.clone(), place.to_rust()?, &disk), disk })
    }
}

#[wasm_bindgen]
impl Guard {
    /// The folder whose files are protected.
    pub fn root(&self) -> String {
        self.guard.root().into()
    }

    /// How long displaced versions are kept.
    #[wasm_bindgen(js_name = keepDays)]
    pub fn keep_days(&self) -> u32 {
        self.guard.keep_days()
    }

    pub fn check(&self, call: Ts<ToolCall>) -> Result<Ts<Verdict>, JsError> {
        Ok(self.guard.check(&call.to_rust()?, &self.disk).into_ts()?)
    }

    /// Lifts the guard from a path that the user typed, and returns the name to show. Throws if it is not protected.
    pub fn allow(&mut self, typed: &str) -> Result<String, JsError> {
        self.guard.allow(typed, &self.disk).map_err(|reason| JsError::new(&reason))
    }

    pub fn survey(&self, folder: &str) -> Result<Ts<Folder>, JsError> {
        Ok(self.guard.survey(folder, &self.disk).into_ts()?)
    }

    pub fn judge(
        &self,
        differences: Vec<Ts<Difference>>,
        actors: Vec<Ts<Actors>>,
    ) -> Result<Vec<Ts<Finding>>, JsError> {
        let findings = self.guard.judge(&all_to_rust(&differences)?, &all_to_rust(&actors)?, &self.disk);
        findings.iter().map(|finding| Ok(finding.into_ts()?)).collect()
    }

    pub fn account(&self, handled: Vec<Ts<Handled>>) -> Result<Ts<Account>, JsError> {
        Ok(self.guard.account(&all_to_rust(&handled)?).into_ts()?)
    }

    #[wasm_bindgen(js_name = isAgentsWork)]
    pub fn is_agents_work(&self, novelty: Ts<Novelty>, actors: Vec<Ts<Actors>>) -> Result<bool, JsError> {
        Ok(self.guard.is_agents_work(&novelty.to_rust()?, &all_to_rust(&actors)?))
    }
}
