//! What the model and the user are told. Messages name files, and never quote them.

use rustc_hash::FxHashSet;
use serde::Serialize;
use tsify::Tsify;

use super::{Allowance, Rule};

const MAX_NAMED: usize = 5;
pub(crate) const MAX_LINES: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operation {
    Write,
    Change,
    Delete,
    Move,
    Mode,
}

#[derive(Debug, PartialEq, Eq, Serialize, Tsify)]
pub struct Refusal {
    /// For the model.
    pub reason: String,
    /// For the call's row.
    pub cause: String,
    /// Names the first rule that the call breaks, and nothing of the call.
    pub rule: &'static str,
    /// How the user can overrule it, where there is a UI.
    pub question: Option<Question>,
}

#[derive(Debug, PartialEq, Eq, Serialize, Tsify)]
#[tsify(rename = "PolicyQuestion")]
pub struct Question {
    pub text: String,
    /// What a yes allows.
    pub allowances: Vec<Allowance>,
    /// What the model is told after a no.
    pub declined: String,
}

/// One thing that a call must not do.
pub(super) struct Objection {
    /// Such as `delete .env`.
    pub action: String,
    pub explanation: String,
    pub rule: &'static str,
    pub allowance: Allowance,
}

impl Operation {
    pub(super) fn verb(self) -> &'static str {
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

pub(crate) fn distinct(all: impl Iterator<Item = String>) -> Vec<String> {
    let mut seen = FxHashSet::default();
    all.filter(|one| seen.insert(one.clone())).collect()
}

/// The commands that lift the guard from these paths, to follow a colon.
pub(crate) fn allowances(shown: impl Iterator<Item = String>) -> String {
    let paths = distinct(shown.take(MAX_LINES));
    let gap = if paths.len() == 1 { " " } else { "\n  " };
    paths.iter().map(|path| format!("{gap}/toolflow allow {path}")).collect::<Vec<_>>().concat()
}

/// `it would delete a, change b and 3 more.`
pub(super) fn cause_of(actions: impl Iterator<Item = String>) -> String {
    let mut actions = distinct(actions);
    let unnamed = actions.drain(actions.len().min(MAX_NAMED)..).count();
    let more = if unnamed > 0 { format!(" and {unnamed} more") } else { String::new() };
    format!("it would {}{more}.", actions.join(", "))
}

pub(super) fn refusal(objections: Vec<Objection>) -> Option<Refusal> {
    let rule = objections.first()?.rule;
    let cause = cause_of(objections.iter().map(|one| one.action.clone()));
    let explanations = distinct(objections.iter().map(|one| one.explanation.clone())).join("\n");
    let commands = allowances(objections.iter().take(MAX_NAMED).map(|one| one.allowance.shown.clone()));
    let head = format!(
        "ToolFlow's guard refused this call, and nothing ran: {cause}\n{explanations}\nDo not work around this."
    );
    // The first sentence of an explanation gives the rule, and the rest is advice for the model.
    let rules = distinct(
        objections.iter().filter_map(|one| one.explanation.split_inclusive(". ").next()).map(|it| it.trim_end().into()),
    );
    let question = Question {
        text: format!("ToolFlow's guard stopped the agent's call: {cause}\n{}", rules.join("\n")),
        allowances: objections.into_iter().map(|one| one.allowance).collect(),
        declined: format!("{head} The user was asked, and did not allow it."),
    };
    let reason = format!("{head} If it is needed, ask the user, who can type:{commands}");
    Some(Refusal { reason, cause, rule, question: Some(question) })
}
