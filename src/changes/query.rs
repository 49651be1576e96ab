//! All that the host asks about changes. Each answer has the name of its question.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tsify::Tsify;

use super::protected::{self, Account, Finding, FromGit, Handled};
use super::repository::{RepositoryChange, RepositoryFinding};
use super::*;
use crate::policy::Guard;

#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum ChangesQuery {
    Roots {},
    Classify {
        folder: String,
        names: Vec<String>,
    },
    Attribute {
        comparison: Comparison,
        moves: Vec<GitMove>,
    },
    Ownership(Comparison),
    Select {
        #[tsify(type = "unknown[]")]
        entries: Vec<Value>,
        target: RestoreTarget,
        paths: Vec<String>,
    },
    Plan {
        changes: Vec<FileChange>,
        present: Vec<Present>,
        purpose: PlanPurpose,
    },
    Describe(Plan),
    Diff {
        plan: Plan,
        is_for_model: bool,
    },
    Judge {
        comparison: Comparison,
        from_git: Vec<FromGit>,
    },
    Account(Vec<Handled>),
    Repository(Box<RepositoryChange>),
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum ChangesAnswer {
    /// The folder that is watched, the repository or folder that it belongs to, and a `.git` that lies outside it.
    Roots {
        top: String,
        project: String,
        git: Option<String>,
    },
    Classify(Vec<PathClass>),
    Attribute(ChangeRecord),
    Ownership(Ownership),
    Select(Option<SelectedChanges>),
    Plan(Plan),
    Describe(Description),
    Diff(String),
    Judge(Vec<Finding>),
    Account(Account),
    Repository(RepositoryFinding),
}

impl ChangesQuery {
    pub fn answer(self, guard: &Guard, blobs: &dyn Blobs) -> Result<ChangesAnswer, String> {
        use ChangesAnswer as Answer;
        Ok(match self {
            Self::Roots {} => {
                let (top, project) = (guard.top().to_string(), guard.root().to_string());
                let git = guard.shared_git.clone().or((top != project).then(|| format!("{project}/.git")));
                Answer::Roots { top, project, git }
            }
            Self::Classify { folder, names } => Answer::Classify(classify(guard, &folder, &names)),
            Self::Attribute { comparison, moves } => Answer::Attribute(attribute(guard, &comparison, &moves, blobs)),
            Self::Ownership(comparison) => Answer::Ownership(ownership(guard, &comparison)),
            Self::Select { entries, target, paths } => {
                Answer::Select(select(&journal::sound(entries), &target, &paths, blobs)?)
            }
            Self::Plan { changes, present, purpose } => Answer::Plan(plan(changes, &present, purpose, blobs)),
            Self::Describe(plan) => Answer::Describe(describe(guard, &plan, blobs)),
            Self::Diff { plan, is_for_model } => Answer::Diff(diff(guard, &plan, is_for_model, blobs)),
            Self::Judge { comparison, from_git } => Answer::Judge(protected::judge(guard, &comparison, &from_git)),
            Self::Repository(change) => Answer::Repository(change.judge()),
            Self::Account(handled) => Answer::Account(protected::account(guard, &handled)),
        })
    }
}
