//! What a read-only phase makes of a call before it runs. The host then drops the suspects that git ignores.

use crate::shell::{Analysis, Certainty, Change, Disk, path};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::text::{add_new, is_any, some_of};
use super::{END_TOOL, Phase, Role, Task};

const MOST_NAMED: usize = 5;
/// Being ignored makes these no scratch files: no build brings them back, and no checkpoint holds them.
const DATABASES: &[&str] = &["db", "sqlite", "sqlite3", "duckdb"];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Suspect {
    /// Such as `delete src/a.js`.
    pub deed: String,
    /// It is harmless if git ignores any of these paths, which are relative to the project.
    pub excuses: Vec<String>,
}

/// `matters` tells the files that count even though they are ignored, such as `.env`.
pub fn suspects(analysis: &Analysis, root: &str, disk: &dyn Disk, matters: &dyn Fn(&str) -> bool) -> Vec<Suspect> {
    let mut found = Vec::new();
    for effect in analysis.effects.iter().filter(|effect| effect.certainty > Certainty::Doubtful) {
        let takes_away = matches!(effect.change, Change::Delete | Change::Move { .. });
        let holds_project = takes_away && path::below(&effect.path, root).is_some();
        let Some(relative) = path::below(root, &effect.path).or(holds_project.then_some("")) else { continue };
        let verb = match effect.change {
            _ if analysis.transient.contains(&effect.path) => continue,
            Change::Write if effect.changes_nothing(disk) => continue,
            Change::Create => "create",
            Change::Write => "change",
            Change::Delete => "delete",
            Change::Move { .. } => "move",
            Change::Mode { .. } => "change the mode of",
        };
        let mut excuses = Vec::new();
        let extension = relative.rsplit_once('.').map(|(_, extension)| extension.to_ascii_lowercase());
        let is_database = extension.is_some_and(|it| is_any(DATABASES, &it)) && disk.entry(&effect.path).is_some();
        let may_be_excused = !relative.is_empty() && !matters(&effect.path);
        if may_be_excused && is_database {
            excuses.extend(relative.rsplit_once('/').map(|(folder, _)| format!("{folder}/")));
        } else if may_be_excused {
            excuses.push(relative.to_string());
            // What does not exist yet may be a folder, which rules such as `dist/` match only by its slash.
            excuses.extend(disk.entry(&effect.path).is_none().then(|| format!("{relative}/")));
        }
        found.push(Suspect {
            deed: format!("{verb} {}", if relative.is_empty() { "the project" } else { relative }),
            excuses,
        });
    }

    let mut repositories: Vec<&str> = Vec::new();
    for upkeep in &analysis.state_changes {
        if is_any(&["git init", "git clone"], &upkeep.command) {
            repositories.push(&upkeep.folder);
        }
        let Some(relative) = path::below(root, &upkeep.folder) else { continue };
        // From an ignored folder, git still acts on the project's repository, unless that folder has its own.
        let mut within = path::ancestors(&upkeep.folder).take_while(|folder| *folder != root);
        let is_apart = !upkeep.command.starts_with("git ") && !relative.is_empty()
            || within.any(|folder| repositories.contains(&folder) || disk.entry(&path::join(folder, ".git")).is_some());
        let excuses = if is_apart { vec![format!("{relative}/")] } else { Vec::new() };
        found.push(Suspect { deed: format!("run {}", upkeep.command), excuses });
    }
    found
}

impl Task {
    /// Why a call is refused: for these deeds, or with none, because the tool is not read-only.
    pub fn refusal(&self, tool: &str, deeds: Vec<String>) -> String {
        let mut distinct = Vec::new();
        add_new(&mut distinct, deeds.into_iter().take(100));
        let cause = match distinct.is_empty() {
            true => format!("{tool} is not a read-only tool"),
            false => format!("it would {}", some_of(&distinct, MOST_NAMED, ", ")),
        };
        let title = self.phase().map(Phase::title).unwrap_or_default();
        format!("{title} is read-only, so nothing ran: {cause}.\n{}", self.way_out())
    }

    /// What to do with a change that the phase may not make.
    pub fn way_out(&self) -> String {
        let then = match self.phase().map(|phase| phase.role) {
            _ if self.is_by_hand() => "Tell the user what should change; /toolflow phase off ends this mode".into(),
            Some(Role::Review) => format!("To have something fixed, send it back with {END_TOOL}"),
            _ => format!("Put what should change in the summary of {END_TOOL}"),
        };
        format!("Do not work around this. {then}. Scratch files can go to a temporary or ignored folder.")
    }
}
