//! Where `/toolflow rollback <name>` leads.

use serde::Serialize;
use tsify::Tsify;

use super::Task;

const ID_LENGTH: usize = 20;

#[derive(Debug, PartialEq, Eq, Serialize, Tsify)]
pub struct RollbackTarget {
    pub checkpoint: String,
    /// The visit that began with it, if it was named by one.
    pub visit: Option<usize>,
    /// It completes "as they were".
    pub moment: String,
}

impl Task {
    /// `name` is a phase, `start`, `undo` or a checkpoint's id. With none, it is the current phase, or the start once
    /// all is over.
    pub fn rollback_target(&self, name: &str) -> Result<RollbackTarget, String> {
        let outside =
            |id: &str, moment: &str| RollbackTarget { checkpoint: id.into(), visit: None, moment: moment.into() };
        let index = match name.to_ascii_lowercase().as_str() {
            "undo" => {
                let id = self.undo.as_deref().ok_or("there is no rollback to undo.")?;
                return Ok(outside(id, "before the last rollback"));
            }
            id if id.len() == ID_LENGTH && id.bytes().all(|byte| byte.is_ascii_hexdigit()) => {
                return Ok(outside(id, "at that checkpoint"));
            }
            "" if self.ending.is_none() => self.visits.len() - 1,
            "" | "start" => 0,
            name => {
                let phase = self.phase_named(name)?;
                let latest = self.visits.iter().rposition(|visit| visit.phase == phase);
                latest.ok_or_else(|| format!("{} has not been entered.", self.phases[phase].title()))?
            }
        };
        let visit = &self.visits[index];
        let start = format!("the start of {}", self.phases[visit.phase].title());
        let checkpoint = visit.checkpoint.clone().ok_or(format!("the checkpoint from {start} could not be taken."))?;
        Ok(RollbackTarget { checkpoint, visit: Some(index), moment: format!("at {start}") })
    }
}
