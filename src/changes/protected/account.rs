//! What the model and the user are told after a call.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{Finding, Remedy};
use crate::policy::{Guard, MAX_LINES, Operation, allowances, distinct, explanation};

/// A finding, and what came of it.
#[derive(Debug, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Handled {
    pub finding: Finding,
    pub is_restored: bool,
    /// Where the version is that is not in the project now.
    #[tsify(optional)]
    pub kept_at: Option<String>,
    #[tsify(optional)]
    pub error: Option<String>,
}

/// What happened during a call, for each of its two readers.
#[derive(Debug, Serialize, Tsify)]
pub struct Account {
    pub model: String,
    pub user: String,
    /// How many files were put back.
    pub restored: usize,
}

/// A line for each file. `is_for_user` picks the reader.
fn outcomes(handled: &[Handled], is_for_user: bool) -> Vec<String> {
    let mut lines = Vec::new();
    for Handled { finding, is_restored, kept_at, error } in handled.iter().take(MAX_LINES) {
        let outcome = match (is_restored, error, finding.remedy) {
            (true, ..) => "and has been put back".into(),
            (_, Some(error), Remedy::PutBack | Remedy::Revert) => format!("and could not be put back ({error})"),
            (.., Remedy::Revert) if is_for_user => "and you chose to keep the change".into(),
            (.., Remedy::Revert) => "and the user chose to keep the change".into(),
            _ if finding.is_deleted && is_for_user => "and cannot be put back".into(),
            _ if finding.is_deleted => "and cannot be put back. Tell the user now".into(),
            _ => "and was not put back, since that may be a tool's own work. Check that it was meant".into(),
        };
        let version = if *is_restored { "changed" } else { "earlier" };
        let kept = match (kept_at, error) {
            (Some(place), _) => format!(" The {version} version is at {place}"),
            (None, Some(error)) if finding.remedy == Remedy::Report => format!(" No copy could be kept ({error})."),
            _ => String::new(),
        };
        let fate = if finding.is_deleted { "deleted" } else { "changed" };
        lines.push(format!("- {} was {fate}, {outcome}.{kept}", finding.shown));
    }
    if let Some(rest) = handled.get(MAX_LINES..).filter(|rest| !rest.is_empty()) {
        let restored = rest.iter().filter(|one| one.is_restored).count();
        lines.push(format!(
            "- {} more, of which {restored} have been put back. /toolflow displaced lists the versions kept.",
            rest.len()
        ));
    }
    lines
}

pub fn account(guard: &Guard, handled: &[Handled]) -> Account {
    let mut model = vec!["ToolFlow's guard: protected files differed after this call, or one beside it.".to_string()];
    let mut user = vec!["ToolFlow's guard: protected files differed after the agent's call.".to_string()];
    model.extend(outcomes(handled, false));
    user.extend(outcomes(handled, true));
    let restored = handled.iter().filter(|one| one.is_restored).map(|one| &one.finding);
    let count = restored.clone().count();
    if count > 0 {
        model.extend(distinct(restored.clone().filter_map(|one| {
            let operation = if one.is_deleted { Operation::Delete } else { Operation::Change };
            Some(explanation(guard.rule(&one.protected_as)?, operation))
        })));
        let commands = allowances(restored.map(|one| one.shown.clone()));
        model.push(format!("If the change is needed, ask the user, who can type:{commands}"));
        user.push(format!("To let the agent make this change, type:{commands}"));
    }
    Account { model: model.join("\n"), user: user.join("\n"), restored: count }
}
