use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::disk::HostDisk;
use super::{Engine, all_to_rust};
use crate::policy::{
    self, Account, Actors, Difference, Finding, Folder, GuardSettings, Handled, Novelty, Project, Watch,
};
use crate::shell::Analysis;

/// The guard of one project, for the comparison after a call.
#[wasm_bindgen]
pub struct Guard {
    settings: GuardSettings,
    project: Project,
    disk: HostDisk,
}

#[wasm_bindgen]
impl Engine {
    pub fn guard(&self, project: Ts<Project>, disk: HostDisk) -> Result<Guard, JsError> {
        Ok(Guard { settings: self.settings.guard.clone(), project: project.to_rust()?, disk })
    }
}

impl Guard {
    pub(super) fn policy(&self) -> policy::Guard<'_> {
        policy::Guard::new(&self.settings, &self.project, &self.disk)
    }
}

#[wasm_bindgen]
impl Guard {
    /// The folder whose files are protected.
    pub fn root(&self) -> String {
        self.policy().root().into()
    }

    /// How long displaced versions are kept.
    #[wasm_bindgen(js_name = keepDays)]
    pub fn keep_days(&self) -> u32 {
        self.policy().keep_days()
    }

    pub fn watch(&self, analysis: Ts<Analysis>) -> Result<Option<Ts<Watch>>, JsError> {
        Ok(self.policy().watch(&analysis.to_rust()?).map(|watch| watch.into_ts()).transpose()?)
    }

    pub fn survey(&self, folder: &str) -> Result<Ts<Folder>, JsError> {
        Ok(self.policy().survey(folder).into_ts()?)
    }

    pub fn judge(
        &self,
        differences: Vec<Ts<Difference>>,
        actors: Vec<Ts<Actors>>,
    ) -> Result<Vec<Ts<Finding>>, JsError> {
        let findings = self.policy().judge(&all_to_rust(&differences)?, &all_to_rust(&actors)?);
        findings.iter().map(|finding| Ok(finding.into_ts()?)).collect()
    }

    pub fn account(&self, handled: Vec<Ts<Handled>>) -> Result<Ts<Account>, JsError> {
        Ok(self.policy().account(&all_to_rust(&handled)?).into_ts()?)
    }

    #[wasm_bindgen(js_name = isAgentsWork)]
    pub fn is_agents_work(&self, novelty: Ts<Novelty>, actors: Vec<Ts<Actors>>) -> Result<bool, JsError> {
        Ok(self.policy().is_agents_work(&novelty.to_rust()?, &all_to_rust(&actors)?))
    }
}
