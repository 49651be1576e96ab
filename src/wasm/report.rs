use serde::Deserialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::Engine;
use super::disk::HostDisk;
use crate::doctor::{self, DisplayFacts, Installation};
use crate::inspect::calls;
use crate::inspect::context::{self, ContextFacts};
use crate::inspect::prompt::{self, Preface};
use crate::inspect::stats::{self, StatsFacts};
use crate::ledger::events::SessionEvent;
use crate::policy::{Guard, Project};
use crate::report::Report;
use crate::shell::real_path;
use crate::workflow::unrunnable_checks;

#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum ReportRequest {
    Prompt(Preface),
    Context(ContextFacts),
    /// The events of the branch, and the first call's local time.
    Calls {
        events: Vec<SessionEvent>,
        clock: String,
    },
    Stats(StatsFacts),
    Doctor {
        found: Box<Installation>,
        #[tsify(type = "GuardedProject")]
        project: Project,
    },
    Display(DisplayFacts),
}

#[wasm_bindgen]
impl Engine {
    /// What a command shows the user.
    pub fn report(&self, request: Ts<ReportRequest>, disk: &HostDisk) -> Result<Ts<Report>, JsError> {
        let report = match request.to_rust()? {
            ReportRequest::Prompt(preface) => prompt::report(&preface),
            ReportRequest::Context(facts) => context::report(&facts, self.context.items(), disk),
            ReportRequest::Calls { events, clock } => calls::report(&events, &clock),
            ReportRequest::Stats(facts) => stats::report(&facts),
            ReportRequest::Doctor { found, project } => {
                let guard = Guard::new(&self.settings.guard, &project, disk);
                let cwd = real_path(disk, &project.place.cwd, true);
                let unrunnable = unrunnable_checks(&self.settings.workflow, &cwd, guard.top(), disk);
                doctor::report(&self.settings, &self.problems, &found, &unrunnable)
            }
            ReportRequest::Display(facts) => doctor::display_report(&facts),
        };
        Ok(report.into_ts()?)
    }
}
