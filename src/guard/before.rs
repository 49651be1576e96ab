//! The first layer: a verdict on a call before it runs.

use std::collections::VecDeque;

use crate::tool_names;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::messages::{Damage, Deed};
use super::{Guard, Rule};
use crate::shell::{self, Analysis, Certainty, Change, Disk, Effect, Kind, ToolCall, path};

/// Entries looked at in the folders that one call deletes or moves. The rest is left to the second layer.
const MAX_ENTRIES: usize = 50_000;
const MAX_NAMED: usize = 5;

#[derive(Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Verdict {
    /// It was shown to harm nothing.
    Allow,
    /// It runs, and the protected files are compared afterwards. `created` are the paths that it makes, which
    /// may hold new ones, and the agent's own files that it writes.
    Watch { actors: Actors, created: Vec<String> },
    Refuse {
        reason: String,
        /// Names the first rule that it breaks, and nothing of the call.
        rule: &'static str,
    },
}

/// Who is at work in a call, which decides whose changes are expected.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
pub struct Actors {
    pub git: bool,
    pub managers: Vec<String>,
    /// Anything else that changes files or is opaque.
    pub others: bool,
    /// Known programs change paths that are not known.
    pub blind: bool,
    /// Code that may run a package manager or git by itself.
    pub scripts: bool,
}

impl Guard {
    pub fn check(&self, call: &ToolCall, disk: &dyn Disk) -> Verdict {
        let analysis = match shell::analyse(call, &self.place, disk) {
            Ok(analysis) => analysis,
            Err(error) => {
                let advice = "Split it up, or write it to a script with the write tool and run that.";
                return Verdict::Refuse {
                    reason: format!("ToolFlow's guard refused this call, and nothing ran: {error}. {advice}"),
                    rule: "too complex",
                };
            }
        };
        let (mut damage, mut budget) = (Vec::<Damage>::new(), MAX_ENTRIES);
        for effect in analysis.effects.iter().filter(|effect| effect.certainty > Certainty::Doubtful) {
            let found = self.damage(effect, &analysis, disk, &mut budget);
            damage.extend(found.filter(|new| damage.iter().all(|known| known.path != new.path)));
            if damage.len() == MAX_NAMED {
                break;
            }
        }
        if let Some(first) = damage.first() {
            return Verdict::Refuse { reason: self.refusal(&damage), rule: first.rule.name() };
        }
        let created = analysis.effects.iter().filter(|effect| match effect.change {
            Change::Write => self.rule_by_name(&effect.path).is_some() && disk.is_agents_own(&effect.path),
            _ => effect.change == Change::Create,
        });
        let created: Vec<String> = created.map(|effect| effect.path.clone()).collect();
        // Pi's own file tools do exactly what they say. What a program does to files is only modelled, so it is checked.
        let is_exact = matches!(call.tool.as_str(), "write" | "edit") && !analysis.opaque;
        if analysis.is_read_only() || is_exact && created.iter().all(|path| self.rule(path).is_none()) {
            return Verdict::Allow;
        }
        let actors = Actors {
            // A tool such as `git_checkout` is git at work, as the command would be.
            git: !analysis.git_changes.is_empty() || tool_names::words(&call.tool).iter().any(|word| word == "git"),
            blind: analysis.opaque && !analysis.runs_unknown_code,
            scripts: analysis.runs_unknown_code,
            others: analysis.opaque || !analysis.effects.is_empty(),
            managers: analysis.package_work.into_iter().map(|work| work.manager).collect(),
        };
        Verdict::Watch { actors, created }
    }

    fn damage(&self, effect: &Effect, analysis: &Analysis, disk: &dyn Disk, budget: &mut usize) -> Option<Damage<'_>> {
        let path = effect.path.as_str();
        let itself = |deed, rule| Damage { deed, path: path.into(), rule, scope: path.into() };
        let is_own = |file: &str| disk.is_agents_own(self.split_at_git(file).0);
        let mut first = |deed, is_harmed: &dyn Fn(&str, Rule) -> bool| {
            let is_spared = |file: &str, rule: Rule| (deed != Deed::Mode || rule.is_handwritten()) && is_own(file);
            let (file, rule) = self
                .first_protected(path, disk, budget, &|file, rule| is_harmed(file, rule) && !is_spared(file, rule))?;
            // Which file of a repository comes first says nothing about what is lost.
            let git = self.split_at_git(&file).0;
            let named = if self.within(git, path).is_some() { path } else { git };
            let scope = if self.within(path, &self.root).is_some() { &self.root } else { path };
            Some(Damage { deed, path: named.into(), rule, scope: scope.into() })
        };
        match &effect.change {
            Change::Create => {
                let rule = self.rule(path).filter(|rule| *rule == Rule::Git)?;
                disk.entry(self.split_at_git(path).0).map(|_| itself(Deed::Write, rule))
            }
            Change::Write => {
                let rule = self.rule(path).filter(|rule| *rule != Rule::RepositorySetting && !effect.is_idle(disk))?;
                // What is written through a link lands in a file that may be anybody's.
                let is_file = || disk.entry(path).is_some_and(|entry| entry.kind == Kind::File);
                (!(rule.is_handwritten() && is_own(path) && is_file())).then(|| itself(Deed::Change, rule))
            }
            Change::Delete => {
                first(Deed::Delete, &|file, rule| rule != Rule::RepositorySetting || !is_made_again(file, analysis))
            }
            Change::Move { to } => first(Deed::Move, &|file, rule| {
                // A file keeps its protection, and its meaning, when only an ordinary folder above it is renamed.
                let arrives =
                    |to: &String| self.rule_by_name(&format!("{to}{}", file.get(path.len()..).unwrap_or_default()));
                let is_pinned =
                    self.rule(path).is_some_and(|own| file == path || !matches!(own, Rule::Custom(_) | Rule::Env));
                is_pinned || to.as_ref().is_some_and(|to| arrives(to) != Some(rule))
            }),
            Change::Mode { executable, unreadable, deep } if *unreadable || executable.is_some() => {
                first(Deed::Mode, &|file, rule| {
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
        disk: &dyn Disk,
        budget: &mut usize,
        is_harmed: &dyn Fn(&str, Rule) -> bool,
    ) -> Option<(String, Rule<'_>)> {
        let mut pending = VecDeque::new();
        for area in [&self.root].into_iter().chain(&self.shared_git) {
            if self.within(area, start).is_some() {
                pending.extend(disk.entry(start).map(|entry| (start.to_string(), entry.kind)));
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
                let names = self.own_entries(&entry, disk);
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
