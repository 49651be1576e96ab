//! What the model and the user are told. Messages name files, and never quote them.

use serde::Serialize;
use tsify::Tsify;

use super::{Guard, Handled, Remedy, Rule};

const MAX_LINES: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Deed {
    Write,
    Change,
    Delete,
    Move,
    Mode,
}

pub(super) struct Damage<'a> {
    pub deed: Deed,
    pub path: String,
    pub rule: Rule<'a>,
    /// What the call names: the file, or a folder above it.
    pub scope: String,
}

/// What happened during a call, for each of its two readers.
#[derive(Debug, Serialize, Tsify)]
pub struct Account {
    pub model: String,
    pub user: String,
    /// How many files were put back.
    pub restored: usize,
}

impl Deed {
    fn verb(self) -> &'static str {
        match self {
            Self::Write => "write",
            Self::Change => "change",
            Self::Delete => "delete",
            Self::Move => "move away",
            Self::Mode => "change the mode of",
        }
    }
}

/// The rule, and the right way to what the deed was for.
fn explanation(rule: Rule, deed: Deed) -> String {
    match rule {
        Rule::Env => {
            let advice = match deed {
                Deed::Write | Deed::Change => "Edit .env.example instead, and tell the user which values to set.",
                Deed::Move => "Leave the file where it is. Copying it is fine.",
                Deed::Delete | Deed::Mode => "Leave the file as it is.",
            };
            format!("Environment files are protected, since they often hold values that exist nowhere else. {advice}")
        }
        Rule::Git if matches!(deed, Deed::Delete | Deed::Move) => {
            "Everything in .git is protected, since it holds the repository and its history. Leave it to git.".into()
        }
        Rule::Git => "Everything in .git is protected. Use a git command instead, if there is one for this.".into(),
        Rule::Lock(owners) => {
            let owner = owners.split(' ').next().unwrap_or_default();
            let advice = match deed {
                Deed::Write | Deed::Change => {
                    format!("Change the manifest and run {owner}, which updates the lock file.")
                }
                Deed::Delete => format!("To refresh one, run {owner}, which updates it in place."),
                Deed::Move => "One may move only with its whole folder, within the project.".into(),
                Deed::Mode => "Leave the file as it is.".into(),
            };
            format!("Lock files are protected. {advice}")
        }
        Rule::RepositorySetting => {
            ".gitignore, .gitattributes and the files in .github may be edited, but not deleted, moved or renamed."
                .into()
        }
        Rule::Custom(glob) => format!("The user's settings protect {glob:?}."),
    }
}

fn distinct(all: impl Iterator<Item = String>) -> Vec<String> {
    let mut kept = Vec::new();
    for one in all {
        kept.extend((!kept.contains(&one)).then_some(one));
    }
    kept
}

/// The commands that lift the guard from these paths, to follow a colon.
fn allowances(shown: impl Iterator<Item = String>) -> String {
    let paths = distinct(shown.take(MAX_LINES));
    let gap = if paths.len() == 1 { " " } else { "\n  " };
    paths.iter().map(|path| format!("{gap}/toolflow allow {path}")).collect::<Vec<_>>().concat()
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
            _ => "and the guard left it so, since that may be a tool's own work. Check that it was meant".into(),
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

impl Guard {
    pub(super) fn refusal(&self, damage: &[Damage]) -> String {
        let deeds: Vec<_> = damage.iter().map(|one| format!("{} {}", one.deed.verb(), self.shown(&one.path))).collect();
        let mut lines =
            vec![format!("ToolFlow's guard refused this call, and nothing ran: it would {}.", deeds.join(", "))];
        lines.extend(distinct(damage.iter().map(|one| explanation(one.rule, one.deed))));
        let commands = allowances(damage.iter().map(|one| self.shown(&one.scope)));
        lines.push(format!("Do not work around this. If it is needed, ask the user, who can type:{commands}"));
        lines.join("\n")
    }

    pub fn account(&self, handled: &[Handled]) -> Account {
        let mut model =
            vec!["ToolFlow's guard: protected files differed after this call, or one beside it.".to_string()];
        let mut user = vec!["ToolFlow's guard: protected files differed after the agent's call.".to_string()];
        model.extend(outcomes(handled, false));
        user.extend(outcomes(handled, true));
        let restored = handled.iter().filter(|one| one.is_restored).map(|one| &one.finding);
        let count = restored.clone().count();
        if count > 0 {
            model.extend(distinct(restored.clone().filter_map(|one| {
                let deed = if one.is_deleted { Deed::Delete } else { Deed::Change };
                Some(explanation(self.rule(&one.protected_as)?, deed))
            })));
            let commands = allowances(restored.map(|one| one.shown.clone()));
            model.push(format!("If the change is needed, ask the user, who can type:{commands}"));
            user.push(format!("To let the agent make this change, type:{commands}"));
        }
        Account { model: model.join("\n"), user: user.join("\n"), restored: count }
    }
}
