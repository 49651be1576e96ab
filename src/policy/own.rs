//! The agent's own files: those that one of its calls made, and that nobody else has changed since.

use serde::Deserialize;
use tsify::Tsify;

use super::{Actors, Guard, Rule};

/// A protected file that appeared during a call, or one of the agent's own that changed during it.
#[derive(Debug, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Novelty {
    pub path: String,
    /// The call was known to write this very path.
    pub is_named: bool,
    /// Its folder was made during the call too.
    pub is_in_new_folder: bool,
}

impl Rule<'_> {
    /// Whether the content is a person's to write. Otherwise it is a program's, even in a file of the agent's own.
    pub(super) fn is_handwritten(self) -> bool {
        !matches!(self, Self::Lock(_) | Self::Git)
    }

    pub(super) fn may_hold_secrets(self) -> bool {
        matches!(self, Self::Env | Self::Custom(_))
    }
}

impl Guard<'_> {
    /// Whether the calls account for it. The user may save a `.env` while a script runs, so a script alone does not.
    pub fn is_agents_work(&self, novelty: &Novelty, actors: &[Actors]) -> bool {
        let Some(rule) = self.protection(&novelty.path) else { return false };
        let program_ran = actors.iter().any(|one| one.git || one.scripts || !one.managers.is_empty());
        novelty.is_named || novelty.is_in_new_folder || program_ran && !rule.may_hold_secrets()
    }
}
