//! Where `/toolflow rollback <name>` leads.

use serde::Serialize;
use tsify::Tsify;

use super::Task;

#[derive(Debug, PartialEq, Eq, Serialize, Tsify)]
pub struct RollbackTarget {
    pub checkpoint: String,
    /// The visit that began with it.
    pub visit: usize,
    /// It completes "as they were".
    pub moment: String,
}

impl Task {
    /// `name` is a phase or `start`. With none, it is the current phase, or the start once all is over.
    pub fn rollback_target(&self, name: &str) -> Result<RollbackTarget, String> {
        let index = match name.to_ascii_lowercase().as_str() {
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
        Ok(RollbackTarget { checkpoint, visit: index, moment: format!("at {start}") })
    }
}
