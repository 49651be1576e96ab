use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::Engine;
use super::disk::HostDisk;
use crate::policy::{Allowance, Guard, Project, ReadOnlyPhase, Refusal};
use crate::shell::{self, Analysis, Place, ToolCall};
use crate::workflow::{Task, Tool};

#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum PolicyRequest {
    /// The guard's verdict on a call.
    Guard(Analysis),
    /// That of the task's current phase, which is read-only.
    ReadOnly { analysis: Analysis, tool: Tool, task: Box<Task> },
    /// What the user typed after `/toolflow allow`. Throws if there is nothing to lift.
    Allow(String),
}

#[derive(Default, Serialize, Tsify)]
pub struct PolicyAnswer {
    refusal: Option<Refusal>,
    allowance: Option<Allowance>,
}

#[wasm_bindgen]
impl Engine {
    pub fn analyse(&self, call: Ts<ToolCall>, place: Ts<Place>, disk: &HostDisk) -> Result<Ts<Analysis>, JsError> {
        Ok(shell::analyse(&call.to_rust()?, &place.to_rust()?, disk).into_ts()?)
    }

    pub fn policy(
        &self,
        request: Ts<PolicyRequest>,
        project: Ts<Project>,
        disk: &HostDisk,
    ) -> Result<Ts<PolicyAnswer>, JsError> {
        let project = project.to_rust()?;
        let guard = Guard::new(&self.settings.guard, &project, disk);
        let mut answer = PolicyAnswer::default();
        match request.to_rust()? {
            PolicyRequest::Guard(analysis) => answer.refusal = guard.check(&analysis),
            PolicyRequest::ReadOnly { analysis, tool, task } => {
                answer.refusal = task.phase().and_then(|phase| {
                    let wording = ReadOnlyPhase { title: phase.title(), advice: task.way_out() };
                    guard.check_read_only(&wording, &tool.name, phase.access(&tool), &analysis)
                });
            }
            PolicyRequest::Allow(typed) => {
                answer.allowance = Some(guard.allowance(&typed).map_err(|reason| JsError::new(&reason))?)
            }
        }
        Ok(answer.into_ts()?)
    }
}
