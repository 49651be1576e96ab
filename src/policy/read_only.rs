//! A read-only phase's verdict on a call before it runs.

use super::messages::cause_of;
use super::{Access, Allowance, Guard, Question, Refusal, is_build_output};
use crate::shell::{Analysis, Change, Effect, Kind, StateChange, path};

pub struct ReadOnlyPhase {
    pub title: String,
    /// What the model can do with a change that it may not make.
    pub advice: String,
}

impl ReadOnlyPhase {
    fn refusal(&self, cause: String, rule: &'static str) -> Refusal {
        let reason = format!("{} is read-only, so nothing ran: {cause}\n{}", self.title, self.advice);
        Refusal { reason, cause: format!("{} is read-only: {cause}", self.title), rule, question: None }
    }
}

impl Guard<'_> {
    pub fn check_read_only(
        &self,
        phase: &ReadOnlyPhase,
        tool: &str,
        access: Access,
        analysis: &Analysis,
    ) -> Option<Refusal> {
        if access == Access::Writes {
            return Some(phase.refusal(format!("{tool} is not a read-only tool."), "tool"));
        }
        let on_files = analysis.likely_effects().filter_map(|effect| self.project_change(effect, analysis));
        let on_state = analysis.state_changes.iter().filter(|change| self.is_projects_state(change, analysis));
        let on_state = on_state.map(|change| format!("run {}", change.command));
        let remote =
            analysis.remote_changes.iter().map(|command| format!("change a remote system ({})", self.shown(command)));
        let mut actions = on_files.chain(on_state).chain(remote).peekable();
        if actions.peek().is_some() {
            return Some(phase.refusal(cause_of(actions), "change"));
        }
        let key = format!("tool:{tool}");
        (access == Access::Doubtful && !self.is_allowed(&key)).then(|| {
            let refusal = phase.refusal(format!("{tool} does not say that it only reads."), "doubtful tool");
            let question = Question {
                text: format!("{} is read-only, and {tool} does not say that it only reads.", phase.title),
                allowances: vec![Allowance { shown: tool.into(), keys: vec![key] }],
                declined: format!("{} The user was asked, and did not allow it.", refusal.reason),
            };
            Refusal { question: Some(question), ..refusal }
        })
    }

    /// Such as `delete src/a.js`.
    fn project_change(&self, effect: &Effect, analysis: &Analysis) -> Option<String> {
        let verb = match effect.change {
            Change::Create => "create",
            Change::Write => "change",
            Change::Delete => "delete",
            Change::Move { .. } => "move",
            Change::Mode { .. } => "change the mode of",
        };
        let takes_away = matches!(effect.change, Change::Delete | Change::Move { .. });
        if takes_away && self.within(&effect.path, self.top()).is_some() {
            return Some(format!("{verb} the project"));
        }
        let relative = self.within(self.top(), &effect.path)?;
        let is_harmless = analysis.transient.contains(&effect.path)
            || self.is_scratch(effect, relative)
            || effect.changes_nothing(self.disk);
        (!is_harmless).then(|| format!("{verb} {}", self.shown(&effect.path)))
    }

    /// Being ignored is not enough: a local database or a folder of uploads is ignored, and no build brings it back.
    fn is_scratch(&self, Effect { path, change, .. }: &Effect, relative: &str) -> bool {
        if self.protection(path).is_some() {
            return false;
        }
        if *change == Change::Create {
            return self.is_ignored(path, false) || self.is_ignored(path, true);
        }
        let is_folder = self.disk.entry(path).is_some_and(|entry| entry.kind == Kind::Folder);
        let is_generated = || is_build_output(relative) || self.is_marked(path) || self.disk.is_agents_own(path);
        self.is_ignored(path, is_folder) && is_generated() && !self.is_tracked_anyway(path)
    }

    fn is_projects_state(&self, StateChange { command, folder }: &StateChange, analysis: &Analysis) -> bool {
        let Some(relative) = self.within(self.top(), folder) else { return false };
        let is_repository = |folder: &str| {
            let is_made = |other: &StateChange| {
                other.folder == folder && matches!(other.command.as_str(), "git init" | "git clone")
            };
            analysis.state_changes.iter().any(is_made) || self.disk.entry(&path::join(folder, ".git")).is_some()
        };
        // From an ignored folder, git still acts on the project's repository, unless that folder has its own.
        let is_apart = !command.starts_with("git ")
            || path::ancestors(folder).take_while(|above| above.len() > self.top().len()).any(is_repository);
        relative.is_empty() || !is_apart || !self.is_ignored(folder, true)
    }
}
