//! Git's own state after a call in a read-only phase: what changed, whether the call did it, and whether all of it can
//! be put back. Half of it never is, since that would leave a state that never existed.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

const SHORT_ID: usize = 10;
/// The subcommands that can change a ref which they are given by name.
const REF_WRITERS: &[&str] =
    &["branch", "tag", "checkout", "switch", "update-ref", "fetch", "push", "worktree", "rebase", "stash"];
const INDEX_WRITERS: &[&str] = &[
    "add", "stage", "rm", "mv", "apply", "am", "update-index", "read-tree", "reset", "restore", "checkout", "switch",
    "stash", "commit", "merge", "rebase", "cherry-pick", "revert",
];
/// One run of these makes any number of entries in the reflog.
const SEQUENCERS: &[&str] = &["pull", "rebase", "cherry-pick", "revert", "am", "branch"];

#[derive(Debug, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct RefState {
    #[tsify(optional)]
    head: Option<String>,
    /// Missing while HEAD is detached.
    #[tsify(optional)]
    branch: Option<String>,
    /// Each as its name and its id. The stash and what is known of remotes are not among them.
    refs: Vec<(String, String)>,
    /// The branches of other worktrees.
    in_use: Vec<String>,
    /// The latest first.
    stashes: Vec<String>,
    /// A merge, a rebase or the like is in progress.
    is_midway: bool,
}

#[derive(Debug, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct RepositoryChange {
    root: String,
    before: RefState,
    after: RefState,
    /// The subjects of the new entries in HEAD's reflog.
    logged: Vec<String>,
    is_restaged: bool,
    /// The submodules and nested repositories in which git has worked, as they are shown.
    nested: Vec<String>,
    /// What the call's git commands wrote to `GIT_TRACE2_EVENT`.
    trace: String,
}

#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct RepositoryFinding {
    /// What changed, such as `moved main from 1a2b to 3c4d`. Empty if nothing did that matters.
    lines: Vec<String>,
    /// The call's own git commands account for all of it.
    is_by_call: bool,
    /// Why it cannot be put back whole.
    obstacle: Option<String>,
    /// Input for `git update-ref --stdin`, which fails as a whole if a ref has moved again.
    transaction: String,
    new_stashes: usize,
}

/// One of the call's git commands, gathered from the events of its process.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Command {
    sid: String,
    event: String,
    argv: Vec<String>,
    worktree: Option<String>,
    name: String,
    code: Option<i32>,
}

impl Command {
    fn is(&self, names: &[&str]) -> bool {
        names.contains(&self.name.as_str())
    }

    fn has(&self, word: &str) -> bool {
        self.argv.iter().any(|argument| argument == word || argument.ends_with(&format!(":{word}")))
    }

    /// Whether it may have written this entry of HEAD's reflog, such as `checkout: moving from a to b`.
    fn explains(&self, subject: &str) -> bool {
        let action = subject.split([':', ' ']).next().unwrap_or_default().to_ascii_lowercase();
        let target = subject.rsplit(" to ").next().unwrap_or_default();
        let fits = match action.as_str() {
            "checkout" => self.is(&["checkout", "switch"]) && (self.has(target) || self.has("-")),
            "reset" => self.is(&["reset", "stash"]) && (self.has(target) || target == "HEAD"),
            "" => self.is(&["update-ref", "symbolic-ref"]),
            action => self.name == action,
        };
        fits && !self.has("--dry-run") && (self.code == Some(0) || self.is(SEQUENCERS))
    }
}

fn commands_in(root: &str, trace: &str) -> Vec<Command> {
    let mut commands: BTreeMap<String, Command> = BTreeMap::new();
    // A command that was killed may have left half a line.
    for event in trace.lines().filter_map(|line| serde_json::from_str::<Command>(line).ok()) {
        let command = commands.entry(event.sid).or_default();
        match event.event.as_str() {
            "start" => command.argv = event.argv,
            "def_repo" if command.worktree.is_none() => command.worktree = event.worktree,
            "cmd_name" => command.name = event.name,
            "exit" => command.code = event.code,
            _ => {}
        }
    }
    commands.into_values().filter(|command| command.worktree.as_deref() == Some(root)).collect()
}

fn short_name(name: &str) -> &str {
    name.splitn(3, '/').last().unwrap_or(name)
}

fn short_id(id: &str) -> &str {
    id.get(..SHORT_ID).unwrap_or(id)
}

impl RepositoryChange {
    pub fn judge(&self) -> RepositoryFinding {
        let Self { before, after, .. } = self;
        let commands = commands_in(&self.root, &self.trace);
        let ran =
            |names: &[&str]| commands.iter().filter(|command| command.is(names) && command.code == Some(0)).count();
        let is_named = |name: &str| {
            let names_it =
                |command: &Command| command.is(REF_WRITERS) && (command.has(name) || command.has(short_name(name)));
            commands.iter().any(names_it) || name.starts_with("refs/notes/") && ran(&["notes"]) > 0
        };
        let is_in_use = |name: &str| before.in_use.iter().chain(&after.in_use).any(|branch| branch == name);
        let is_fetched =
            |name: &str, old: Option<&str>| name.starts_with("refs/tags/") && old.is_none() && ran(&["fetch"]) > 0;

        let mut ids: BTreeMap<&str, [Option<&str>; 2]> = BTreeMap::new();
        for (side, state) in [before, after].into_iter().enumerate() {
            state.refs.iter().for_each(|(name, id)| ids.entry(name).or_default()[side] = Some(id));
        }
        // Work goes on in other worktrees all the time, and a fetch is allowed.
        ids.retain(|name, [old, new]| old != new && (is_named(name) || !is_in_use(name) && !is_fetched(name, *old)));

        let (mut lines, mut transaction) = (Vec::new(), String::new());
        for (name, change) in &ids {
            let shown = short_name(name);
            let (line, command) = match *change {
                [Some(old), Some(new)] => (
                    format!("moved {shown} from {} to {}", short_id(old), short_id(new)),
                    format!("update {name} {old} {new}"),
                ),
                [Some(old), None] => {
                    (format!("deleted {shown}, which was at {}", short_id(old)), format!("create {name} {old}"))
                }
                [_, new] => (
                    format!("created {shown} at {}", short_id(new.unwrap_or_default())),
                    format!("delete {name} {}", new.unwrap_or_default()),
                ),
            };
            lines.push(line);
            transaction += &format!("option no-deref\n{command}\n");
        }
        let is_switched = before.branch != after.branch || before.branch.is_none() && before.head != after.head;
        let checked_out =
            after.branch.as_deref().map(short_name).or(after.head.as_deref().map(short_id)).unwrap_or_default();
        for (has_happened, line) in [
            (is_switched, format!("checked out {checked_out}")),
            (self.is_restaged, "changed what is staged".into()),
            (before.stashes != after.stashes, "changed the stash".into()),
            (
                before.is_midway != after.is_midway,
                format!("{} a merge or a rebase", if after.is_midway { "began" } else { "ended" }),
            ),
        ] {
            lines.extend(has_happened.then_some(line));
        }
        lines.extend(self.nested.iter().map(|folder| format!("changed the repository in {folder}")));

        let new_stashes = after.stashes.len().saturating_sub(before.stashes.len());
        let obstacle = if before.is_midway || after.is_midway {
            Some("a merge or a rebase cannot be put back whole")
        } else if !self.nested.is_empty() {
            Some("a submodule or a nested repository is part of it")
        } else if !after.stashes.ends_with(&before.stashes) {
            Some("a stash was taken off the list")
        } else {
            ids.keys().any(|name| is_in_use(name)).then_some("another worktree has that branch checked out")
        };

        let is_current =
            |name: &str| [&before.branch, &after.branch].iter().any(|branch| branch.as_deref() == Some(name));
        let is_by_call = self.is_head_explained(&commands, is_switched)
            && ids.keys().all(|name| is_current(name) && !self.logged.is_empty() || is_named(name))
            && new_stashes
                <= commands.iter().filter(|it| it.is(&["stash"]) && !it.has("list") && !it.has("show")).count()
            && (!self.is_restaged || commands.iter().any(|command| command.is(INDEX_WRITERS)));
        RepositoryFinding { lines, is_by_call, obstacle: obstacle.map(String::from), transaction, new_stashes }
    }

    /// The user may have committed too, so each new entry of the reflog needs a command of its own.
    fn is_head_explained(&self, commands: &[Command], is_switched: bool) -> bool {
        let mut unused: Vec<&Command> = commands.iter().collect();
        let is_explained = |subject: &String| {
            let Some(at) = unused.iter().position(|command| command.explains(subject)) else { return false };
            if !unused[at].is(SEQUENCERS) {
                unused.swap_remove(at);
            }
            true
        };
        let has_moved = is_switched || self.before.head != self.after.head;
        self.logged.iter().all(is_explained) && !(has_moved && self.logged.is_empty())
    }
}
