use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::disk::HostDisk;
use super::guard::Guard;
use super::{Engine, all_to_rust};
use crate::shell::{self, Disk, Place, ToolCall, path};
use crate::tokens;
use crate::workflow::craft::{self, Flaw, Project};
use crate::workflow::{self, Event, RollbackTarget, Situation, Step, Suspect, Task, Tool, ToolClaim};

fn refused(reason: String) -> JsError {
    JsError::new(&reason)
}

#[wasm_bindgen]
impl Engine {
    /// A task in its first phase, from its flags and text. Nothing is started by this alone, so it serves as a preview.
    #[wasm_bindgen(js_name = newTask)]
    pub fn new_task(&self, id: &str, typed: &str) -> Result<Ts<Task>, JsError> {
        Ok(Task::start(id, typed, &self.settings.workflow).map_err(refused)?.into_ts()?)
    }

    #[wasm_bindgen(js_name = phaseByHand)]
    pub fn phase_by_hand(&self, id: &str, name: &str) -> Result<Ts<Task>, JsError> {
        Ok(Task::by_hand(id, name, &self.settings.workflow).map_err(refused)?.into_ts()?)
    }

    #[wasm_bindgen(js_name = closingWords)]
    pub fn closing_words(&self, answer: &str) -> Result<Option<Ts<workflow::ClosingWords>>, JsError> {
        Ok(workflow::closing_words(answer).map(|words| words.into_ts()).transpose()?)
    }

    #[wasm_bindgen(js_name = phaseNames)]
    pub fn phase_names(&self) -> Vec<String> {
        self.settings.workflow.phases().unwrap_or_default().into_iter().map(|phase| phase.name).collect()
    }

    #[wasm_bindgen(js_name = phaseNamed)]
    pub fn phase_named(&self, task: Ts<Task>, name: &str) -> Result<usize, JsError> {
        task.to_rust()?.phase_named(name).map_err(refused)
    }

    pub fn step(&self, task: Ts<Task>, event: Ts<Event>) -> Result<Ts<Step>, JsError> {
        Ok(task.to_rust()?.step(event.to_rust()?).into_ts()?)
    }

    #[wasm_bindgen(js_name = toolClaim)]
    pub fn tool_claim(&self, task: Ts<Task>, tools: Vec<Ts<Tool>>) -> Result<Ts<ToolClaim>, JsError> {
        Ok(workflow::claim(&task.to_rust()?, &all_to_rust(&tools)?).into_ts()?)
    }

    /// Whether the current phase lets this tool be called at all.
    pub fn admits(&self, task: Ts<Task>, tool: Ts<Tool>) -> Result<bool, JsError> {
        let tool = tool.to_rust()?;
        Ok(task.to_rust()?.phase().is_none_or(|phase| phase.admits(&tool)))
    }

    /// What a call would do to the project at `root`. Nothing is returned for one that was shown only to read.
    pub fn suspects(
        &self,
        call: Ts<ToolCall>,
        place: Ts<Place>,
        root: &str,
        guard: &Guard,
    ) -> Result<Option<Vec<Ts<Suspect>>>, JsError> {
        let Guard { guard, disk } = guard;
        let analysis =
            shell::analyse(&call.to_rust()?, &place.to_rust()?, disk).map_err(|it| refused(it.to_string()))?;
        let suspects = workflow::suspects(&analysis, root, disk, &|path| guard.rule(path).is_some());
        (!analysis.is_read_only()).then(|| suspects.iter().map(|suspect| Ok(suspect.into_ts()?)).collect()).transpose()
    }

    #[wasm_bindgen(js_name = quotableDiff)]
    pub fn quotable_diff(&self, diff: &str, root: &str, guard: &Guard) -> String {
        workflow::withholding(diff, &|path| guard.guard.is_unquotable(&shell::path::join(root, path)))
    }

    pub fn refusal(&self, task: Ts<Task>, tool: &str, deeds: Vec<String>) -> Result<String, JsError> {
        Ok(task.to_rust()?.refusal(tool, deeds))
    }

    #[wasm_bindgen(js_name = wayOut)]
    pub fn way_out(&self, task: Ts<Task>) -> Result<String, JsError> {
        Ok(task.to_rust()?.way_out())
    }

    pub fn brief(&self, task: Ts<Task>, situation: Ts<Situation>) -> Result<String, JsError> {
        Ok(workflow::brief(&task.to_rust()?, &situation.to_rust()?, |text| tokens::estimate(text)))
    }

    #[wasm_bindgen(js_name = changedByOthers)]
    pub fn changed_by_others(&self, timeline: Ts<workflow::Timeline>) -> Result<Option<String>, JsError> {
        Ok(timeline.to_rust()?.others())
    }

    #[wasm_bindgen(js_name = isHandOffWorthwhile)]
    pub fn is_hand_off_worthwhile(&self, dropped: usize, added: usize, kept: usize, cache_breaks: bool) -> bool {
        self.settings.workflow.hand_off && workflow::is_hand_off_worthwhile(dropped, added, kept, cache_breaks)
    }

    #[wasm_bindgen(js_name = keptReadings)]
    pub fn kept_readings(&self, task: Ts<Task>, readings: Ts<workflow::Readings>) -> Result<Vec<usize>, JsError> {
        Ok(workflow::kept_readings(&task.to_rust()?, &readings.to_rust()?))
    }

    /// The commands that ending the current phase runs, or for the baseline those of every phase.
    pub fn checks(
        &self,
        task: Ts<Task>,
        for_baseline: bool,
        cwd: &str,
        root: &str,
        disk: &HostDisk,
    ) -> Result<Vec<String>, JsError> {
        Ok(task.to_rust()?.checks(for_baseline, &self.settings.workflow, &|| workflow::detect_checks(cwd, root, disk)))
    }

    /// `files` are the project's, relative to `root`, each ended by a zero byte.
    pub fn flaws(&self, diff: &str, files: &str, root: &str, disk: &HostDisk) -> Result<Vec<Ts<Flaw>>, JsError> {
        let read = |file: &str| disk.read(&path::join(root, file));
        let project = Project { files: files.split_terminator('\0').collect(), read: &read };
        craft::inspect(diff, &project).iter().map(|flaw| Ok(flaw.into_ts()?)).collect()
    }

    /// Whether what a session holds is a task.
    #[wasm_bindgen(js_name = isTask)]
    pub fn is_task(&self, task: Ts<Task>) -> bool {
        task.to_rust().is_ok_and(|task| task.is_sound())
    }

    #[wasm_bindgen(js_name = rollbackTarget)]
    pub fn rollback_target(&self, task: Ts<Task>, name: &str) -> Result<Ts<RollbackTarget>, JsError> {
        Ok(task.to_rust()?.rollback_target(name).map_err(refused)?.into_ts()?)
    }

    /// One line, such as `✓ Research → ● Implement → ○ Review`.
    pub fn pipeline(&self, task: Ts<Task>) -> Result<String, JsError> {
        Ok(task.to_rust()?.pipeline())
    }

    #[wasm_bindgen(js_name = taskStatus)]
    pub fn task_status(
        &self,
        task: Option<Ts<Task>>,
        mounted: Vec<String>,
        withheld: Vec<String>,
    ) -> Result<String, JsError> {
        Ok(workflow::status(task.map(|task| task.to_rust()).transpose()?.as_ref(), &mounted, &withheld))
    }

    pub fn blueprint(&self, task: Ts<Task>, changed: Option<Vec<String>>) -> Result<String, JsError> {
        Ok(workflow::blueprint(&task.to_rust()?, changed.as_deref()))
    }
}
