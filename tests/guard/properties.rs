//! Generated commands get a verdict, and then really run in a throwaway folder. Every path in them stays inside it.

use std::collections::BTreeMap;

use fastrand::Rng;
use serde_json::json;
use toolflow::shell::{self, Disk, Kind};

use crate::sandbox::{Sandbox, bash};

const FILES: &[&str] =
    &[".env", ".env.example", "yarn.lock", "notes", "api/.env", "api/main", "src/code", "link -> .env", "door -> api"];
const PROTECTED: [&str; 3] = [".env", "yarn.lock", "api/.env"];
const FILE_WORDS: &[&str] = &[
    ".env", "./.env", "'.env'", ".e\"n\"v", "src/../.env", "\"$PWD\"/.env", ".env.example", "yarn.lock", "notes",
    "notes", "new", "new", "api/.env", "api/main", "src/code", "src/.env", "link", "door/.env", "door/main",
    "$(echo notes)", "${X:-yarn.lock}", "\"$TMPDIR\"/x",
];
const MANY_WORDS: &[&str] =
    &["*.lock", "n*", ".env*", "api/*", "*/.env", "{notes,yarn.lock}", "api", "src", "door", "$(ls src/*)"];
const FOLDERS: &[&str] = &["api", "src", "door", ".", "\"$TMPDIR\""];
const ACTIONS: &[&str] = &[
    "echo x > F",
    "echo x >> F",
    "echo x | tee -a F",
    "truncate -s 1 F",
    "dd if=/dev/null of=F",
    "sed -i s/text/x/ F",
    "sed -i s/absent/x/ F",
    "rm -f M",
    "rm -rf M",
    "unlink F",
    "cp .env.example F",
    "cp -n notes F",
    "cp F \"$TMPDIR\"",
    "mv F \"$TMPDIR\"/moved",
    "mv notes F",
    "ln -sf nowhere F",
    "touch F",
    "cat M",
    "grep -c x M",
    "wc -l < F",
    "sort F",
    "echo 'rm .env'",
    "ls M # > .env",
    "find D -name .env -delete",
    "find D -name '*.lock' -exec rm {} +",
    "find D -type f -name 'm*' | xargs rm -f",
    "echo M | xargs rm -f",
    "for f in M; do rm -f \"$f\"; done",
    "f=F; : > \"$f\"",
];
const FRAMES: &[&str] = &[
    "@", "@", "(@\n)", "{ @\n}", "(cd D && @\n)", "cd D; @", "true || { @\n}", "false || { @\n}",
    "if [ -f F ]; then @\nfi", "[ -e F ] || { @\n}", "g() { @\n}; g", "g() { @\n}", "echo \"$(@\n)\"",
    "bash <<'END'\n@\nEND", "cat <<'END'\n@\nEND", "for i in 1; do @\ndone", "case a in a) @\n;; esac",
];

/// `TOOLFLOW_ROUNDS` asks for a longer run.
pub fn rounds() -> u64 {
    std::env::var("TOOLFLOW_ROUNDS").map_or(500, |count| count.parse().unwrap())
}

fn pick(random: &mut Rng, choices: &[&'static str]) -> &'static str {
    choices[random.usize(..choices.len())]
}

/// Puts a word in the place of each `F`, `M` and `D` that stands by itself.
fn filled(template: &str, random: &mut Rng) -> String {
    let fill = |piece: &str| {
        let word = match piece.trim_end_matches([' ', '=', ';']) {
            "M" if random.bool() => pick(random, MANY_WORDS),
            "F" | "M" => pick(random, FILE_WORDS),
            "D" => pick(random, FOLDERS),
            _ => return piece.to_string(),
        };
        format!("{word}{}", &piece[1..])
    };
    template.split_inclusive([' ', '=', ';']).map(fill).collect()
}

fn statement(random: &mut Rng) -> String {
    let action = filled(pick(random, ACTIONS), random);
    filled(pick(random, FRAMES), random).replace('@', &action)
}

fn snapshot(sandbox: &Sandbox, folder: &str, files: &mut BTreeMap<String, String>) {
    for (name, kind) in sandbox.list(&sandbox.path(folder)) {
        let (name, path) = (format!("{folder}{name}"), sandbox.path(&format!("{folder}{name}")));
        match kind {
            Kind::Folder => snapshot(sandbox, &format!("{name}/"), files),
            Kind::Link => _ = files.insert(name, format!("-> {:?}", sandbox.entry(&path).unwrap().target)),
            Kind::File => _ = files.insert(name, sandbox.read(&path).unwrap()),
        }
    }
}

struct Trial {
    is_refused: bool,
    is_opaque: bool,
    is_harmful: bool,
    /// Files that changed though no effect covers them.
    unforeseen: Vec<String>,
}

fn trial(command: &str) -> Trial {
    let sandbox = Sandbox::with(FILES);
    let is_refused = sandbox.guard(json!({})).verdict(&bash(command)).contains("refused");
    let analysis = shell::analyse(&bash(command), &sandbox.place, &sandbox);
    let (mut before, mut after) = Default::default();
    snapshot(&sandbox, "", &mut before);
    sandbox.run(command);
    snapshot(&sandbox, "", &mut after);
    let is_changed = |name: &str| before.get(name) != after.get(name);
    let is_foreseen = |name: &str| {
        analysis.effects.iter().any(|effect| shell::path::below(&effect.path, &sandbox.path(name)).is_some())
    };
    let unforeseen =
        before.keys().chain(after.keys()).filter(|name| is_changed(name) && !is_foreseen(name)).cloned().collect();
    Trial { is_refused, is_opaque: analysis.opaque, is_harmful: PROTECTED.into_iter().any(is_changed), unforeseen }
}

#[test]
fn one_statement_is_refused_exactly_when_it_does_harm() {
    let (mut harmful, mut wrong) = (0, Vec::new());
    for seed in 0..rounds() {
        let command = statement(&mut Rng::with_seed(seed));
        let trial = trial(&command);
        harmful += u64::from(trial.is_harmful);
        if trial.is_refused != trial.is_harmful {
            wrong.push(format!("harmful: {}, {command:?}", trial.is_harmful));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert!(
        (rounds() / 10..rounds() / 2).contains(&harmful),
        "the generator must yield both kinds, not {harmful} harmful"
    );
}

#[test]
fn whatever_a_sequence_changes_was_foreseen_unless_it_is_opaque() {
    let (mut followed, mut wrong) = (0, Vec::new());
    for seed in 0..rounds() {
        let mut random = Rng::with_seed(seed + 1_000_000);
        let command = (0..3).map(|_| statement(&mut random)).collect::<Vec<_>>().join("\n");
        let trial = trial(&command);
        followed += u64::from(!trial.is_opaque);
        if !trial.is_opaque && (!trial.unforeseen.is_empty() || trial.is_harmful && !trial.is_refused) {
            wrong.push(format!("{:?}, {command:?}", trial.unforeseen));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert!(followed > rounds() * 3 / 4, "only {followed} were followed to the end");
}
