//! What the model and the user are told. Messages name files, and never quote them.

use rustc_hash::FxHashSet;

use super::{Guard, Refusal, Rule};

pub(super) const MAX_LINES: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operation {
    Write,
    Change,
    Delete,
    Move,
    Mode,
}

pub(super) struct Damage<'a> {
    pub operation: Operation,
    pub path: String,
    pub rule: Rule<'a>,
    /// What the call names: the file, or a folder above it.
    pub scope: String,
}

impl Operation {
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

/// The rule, and the right way to do what the call set out to do.
pub fn explanation(rule: Rule, operation: Operation) -> String {
    match rule {
        Rule::Env => {
            let advice = match operation {
                Operation::Write | Operation::Change => {
                    "Edit .env.example instead, and tell the user which values to set."
                }
                Operation::Move => "Leave the file where it is. Copying it is fine.",
                Operation::Delete | Operation::Mode => "Leave the file as it is.",
            };
            format!("Environment files are protected, since they often hold values that exist nowhere else. {advice}")
        }
        Rule::Git if matches!(operation, Operation::Delete | Operation::Move) => {
            "Everything in .git is protected, since it holds the repository and its history. Leave it to git.".into()
        }
        Rule::Git => "Everything in .git is protected. Use a git command instead, if there is one for this.".into(),
        Rule::Lock(owners) => {
            let owner = owners[0];
            let advice = match operation {
                Operation::Write | Operation::Change => {
                    format!("Change the manifest and run {owner}, which updates the lock file.")
                }
                Operation::Delete => format!("To refresh one, run {owner}, which updates it in place."),
                Operation::Move => "One may move only with its whole folder, within the project.".into(),
                Operation::Mode => "Leave the file as it is.".into(),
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

pub(super) fn distinct(all: impl Iterator<Item = String>) -> Vec<String> {
    let mut seen = FxHashSet::default();
    all.filter(|one| seen.insert(one.clone())).collect()
}

/// The commands that lift the guard from these paths, to follow a colon.
pub(super) fn allowances(shown: impl Iterator<Item = String>) -> String {
    let paths = distinct(shown.take(MAX_LINES));
    let gap = if paths.len() == 1 { " " } else { "\n  " };
    paths.iter().map(|path| format!("{gap}/toolflow allow {path}")).collect::<Vec<_>>().concat()
}

impl Guard<'_> {
    pub(super) fn refusal(&self, damage: &[Damage]) -> Option<Refusal> {
        let rule = damage.first()?.rule.name();
        let operations: Vec<_> =
            damage.iter().map(|one| format!("{} {}", one.operation.verb(), self.shown(&one.path))).collect();
        let cause = format!("it would {}.", operations.join(", "));
        let mut lines = vec![format!("ToolFlow's guard refused this call, and nothing ran: {cause}")];
        lines.extend(distinct(damage.iter().map(|one| explanation(one.rule, one.operation))));
        let commands = allowances(damage.iter().map(|one| self.shown(&one.scope)));
        lines.push(format!("Do not work around this. If it is needed, ask the user, who can type:{commands}"));
        Some(Refusal { reason: lines.join("\n"), cause, rule })
    }
}
