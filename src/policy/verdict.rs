//! The guard's verdict on a call before it runs.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::messages::{Objection, explanation, refusal};
use super::{Allowance, Guard, Operation, Refusal, Rule};
use crate::shell::{Analysis, Change, Effect, Kind, path};

/// Entries looked at in the folders that one call deletes or moves. The rest is left to the comparison afterwards.
const MAX_ENTRIES: usize = 50_000;
pub(super) const LONG_COMMANDS: &str = "long-commands";

struct Damage<'a> {
    operation: Operation,
    path: String,
    rule: Rule<'a>,
    /// What the call names: the file, or a folder above it.
    scope: String,
}

impl Guard<'_> {
    /// Why the call must not run, if there is a reason.
    pub fn check(&self, analysis: &Analysis) -> Option<Refusal> {
        let mut objections = Vec::new();
        if let Some(limit) = analysis.too_complex.as_ref().filter(|_| !self.is_allowed(LONG_COMMANDS)) {
            objections.push(Objection {
                action: "run a command that is too complex to check".into(),
                explanation: format!("It is past a limit: {limit}. Split it up, or write it to a script with the write tool and run that."),
                rule: "too complex",
                allowance: Allowance::named(LONG_COMMANDS),
            });
        }
        let (mut seen, mut budget) = (FxHashSet::default(), MAX_ENTRIES);
        let damage = analysis.likely_effects().filter_map(|effect| self.damage(effect, analysis, &mut budget));
        objections.extend(damage.filter(|one| seen.insert(one.path.clone())).map(|one| Objection {
            action: format!("{} {}", one.operation.verb(), self.shown(&one.path)),
            explanation: explanation(one.rule, one.operation),
            rule: one.rule.name(),
            allowance: self.allowance_for(&one.scope),
        }));
        objections.extend(self.irreversible(analysis));
        refusal(objections)
    }

    fn damage(&self, effect: &Effect, analysis: &Analysis, budget: &mut usize) -> Option<Damage<'_>> {
        let (path, disk) = (effect.path.as_str(), self.disk);
        let itself = |operation, rule| Damage { operation, path: path.into(), rule, scope: path.into() };
        let is_own = |file: &str| disk.is_agents_own(self.split_at_git(file).0);
        let mut first = |operation, is_harmed: &dyn Fn(&str, Rule) -> bool| {
            let is_spared =
                |file: &str, rule: Rule| (operation != Operation::Mode || rule.is_handwritten()) && is_own(file);
            let (file, rule) =
                self.first_protected(path, budget, &|file, rule| is_harmed(file, rule) && !is_spared(file, rule))?;
            // Which file of a repository comes first says nothing about what is lost.
            let git = self.split_at_git(&file).0;
            let named = if self.within(git, path).is_some() { path } else { git };
            let scope = if self.within(path, &self.root).is_some() { &self.root } else { path };
            Some(Damage { operation, path: named.into(), rule, scope: scope.into() })
        };
        match &effect.change {
            Change::Create => {
                let rule = self.rule(path).filter(|rule| *rule == Rule::Git)?;
                disk.entry(self.split_at_git(path).0).map(|_| itself(Operation::Write, rule))
            }
            Change::Write => {
                let rule =
                    self.rule(path).filter(|rule| *rule != Rule::RepositorySetting && !effect.changes_nothing(disk))?;
                // What is written through a link lands in a file that may be anybody's.
                let is_file = || disk.entry(path).is_some_and(|entry| entry.kind == Kind::File);
                (!(rule.is_handwritten() && is_own(path) && is_file())).then(|| itself(Operation::Change, rule))
            }
            Change::Delete => first(Operation::Delete, &|file, rule| {
                rule != Rule::RepositorySetting || !is_made_again(file, analysis)
            }),
            Change::Move { to } => first(Operation::Move, &|file, rule| {
                // A file keeps its protection, and its meaning, when only an ordinary folder above it is renamed.
                let arrives =
                    |to: &String| self.protection(&format!("{to}{}", file.get(path.len()..).unwrap_or_default()));
                let is_pinned =
                    self.rule(path).is_some_and(|own| file == path || !matches!(own, Rule::Custom(_) | Rule::Env));
                is_pinned || to.as_ref().is_some_and(|to| arrives(to) != Some(rule))
            }),
            Change::Mode { executable, unreadable, deep } if *unreadable || executable.is_some() => {
                first(Operation::Mode, &|file, rule| {
                    let flips = || disk.entry(file).is_some_and(|entry| *executable == Some(!entry.executable));
                    rule != Rule::RepositorySetting && (*deep || file == path) && (*unreadable || flips())
                })
            }
            Change::Mode { .. } => None,
        }
    }

    /// The topmost protected file at or under a path that is harmed.
    fn first_protected(
        &self,
        start: &str,
        budget: &mut usize,
        is_harmed: &dyn Fn(&str, Rule) -> bool,
    ) -> Option<(String, Rule<'_>)> {
        let mut pending = VecDeque::new();
        for area in [&self.root].into_iter().chain(&self.shared_git) {
            if self.within(area, start).is_some() {
                pending.extend(self.disk.entry(start).map(|entry| (start.to_string(), entry.kind)));
            } else if self.within(start, area).is_some() {
                pending.push_back((area.clone(), Kind::Folder));
            }
        }
        while let Some((entry, kind)) = pending.pop_front() {
            if kind != Kind::Folder {
                match self.rule(&entry) {
                    Some(rule) if is_harmed(&entry, rule) => return Some((entry, rule)),
                    _ => {}
                }
            } else if *budget > 0 {
                let names = self.own_entries(&entry);
                *budget = budget.saturating_sub(names.len() + 1);
                pending.extend(names.into_iter().map(|(name, kind)| (path::join(&entry, &name), kind)));
            }
        }
        None
    }
}

/// Deleting a file and writing it anew is an edit.
fn is_made_again(file: &str, analysis: &Analysis) -> bool {
    let last = analysis.effects.iter().rfind(|effect| path::below(&effect.path, file).is_some());
    last.is_some_and(|effect| effect.path == file && effect.change == Change::Create)
}
