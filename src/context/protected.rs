//! The calls that stay whatever their chance of being needed.

use rustc_hash::FxHashSet;

use super::Context;
use super::item::{Item, ItemKind, Purpose};
use crate::shell::path;

const MOST_OPEN_FAILURES: usize = 3;
/// Two commands that start with the same words count as the same check.
const CHECK_WORDS: usize = 2;
/// Words in the name of a tool whose result is what the user said, or a phase's own account.
const ASKING_WORDS: &[&str] = &["ask", "question", "questions", "questionnaire", "phase"];
const PLANNING_WORDS: &[&str] = &["plan", "plans", "todo", "todos", "blueprint"];
/// The next phase gets this many steps to show what it needs of the calls that a hand-off has left it.
const HANDED_ON_STEPS: usize = 8;

#[derive(Debug, Default)]
pub struct HandedOn {
    pub calls: Vec<String>,
    pub step: usize,
}

impl Context {
    /// Instructions, pinned files, the plan, the user's answers, open failures, and the text of a new pointer.
    pub(super) fn protected(&self) -> FxHashSet<usize> {
        let calls = || self.items.iter().rev().filter(|item| item.kind == ItemKind::Call && !item.is_stub);
        let plan_file = calls().flat_map(|call| &call.paths).find(|file| is_plan_file(file));
        let (mut asked, mut planners, mut checks) = (FxHashSet::default(), FxHashSet::default(), FxHashSet::default());
        let (mut pointed_to, mut failures) = (Vec::new(), 0);
        let is_protected = |call: &&Item| {
            let content = &call.content;
            let is_wanted = call.is_skill || call.is_pinned || plan_file.is_some_and(|file| call.paths.contains(file));
            // Of two equal calls, the newer one has the text as it is now.
            let is_wanted = is_wanted && !call.is_error && content.points_to.is_none();
            let is_wanted = is_wanted && asked.insert(&self.items[call.id].content.arguments);
            let is_other = call.access == Purpose::Other;
            let is_plan = is_other && call.is_named(PLANNING_WORDS) && planners.insert(call.name.clone());
            let is_answer = is_other && call.is_named(ASKING_WORDS);
            let check = || call.label.split(' ').take(CHECK_WORDS).collect::<String>();
            let is_last_run = call.access == Purpose::Run && checks.insert(check());
            let is_open_failure = is_last_run && call.is_error && failures < MOST_OPEN_FAILURES;
            failures += usize::from(is_open_failure);
            let is_handed_on =
                self.step < self.handed_on.step + HANDED_ON_STEPS && self.handed_on.calls.contains(&content.call);
            let is_pointed_to = pointed_to.contains(&content.call);
            pointed_to.extend(content.points_to.clone().filter(|_| !self.is_old_call(call)));
            is_wanted || is_plan || is_answer || is_open_failure || is_handed_on || is_pointed_to
        };
        calls().filter(is_protected).map(|call| call.id).collect()
    }
}

/// Such as `PLAN.md` or `docs/plans/search.md`.
fn is_plan_file(file: &str) -> bool {
    let is_planning = |word: &str| PLANNING_WORDS.iter().any(|planning| word.eq_ignore_ascii_case(planning));
    file.ends_with(".md")
        && (path::name(file).split(['-', '_', '.']).any(is_planning) || is_planning(path::name(path::parent(file))))
}
