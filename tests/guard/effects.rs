//! What commands do, whatever is protected.

use toolflow::shell::{self, Analysis, Certainty, Change};

use crate::sandbox::{Sandbox, bash};

fn described(analysis: &Analysis, sandbox: &Sandbox) -> String {
    let effects = analysis.effects.iter().map(|effect| {
        let doubt = if effect.certainty == Certainty::Sure { "" } else { "?" };
        match &effect.change {
            Change::Create => format!("create{doubt} {}", effect.path),
            Change::Write => format!("write{doubt} {}", effect.path),
            Change::Delete => format!("delete{doubt} {}", effect.path),
            Change::Move { to } => format!("move{doubt} {} {}", effect.path, to.as_deref().unwrap_or("?")),
            Change::Mode { .. } => format!("mode{doubt} {}", effect.path),
        }
    });
    let git = analysis.git_changes.iter().map(|name| format!("git {name}"));
    let packages = analysis.package_work.iter();
    let packages = packages
        .map(|work| format!("{} {}", if work.changes_dependencies { "installs" } else { "builds" }, work.manager));
    let remote = analysis.remote_changes.iter().map(|command| format!("remote {command}"));
    let all: Vec<_> =
        effects.chain(git).chain(packages).chain(remote).chain(analysis.opaque.then(|| "opaque".into())).collect();
    all.join(", ").replace(&sandbox.path(""), "")
}

fn check<'a>(examples: impl IntoIterator<Item = (&'a str, &'a str)>) {
    let sandbox = Sandbox::with(&["a", "b", "d/c"]);
    assert!(sandbox.run("git init -q && git add -A"));
    let wrong = examples.into_iter().filter_map(|(command, expected)| {
        let actual = described(&shell::analyse(&bash(command), &sandbox.place, &sandbox), &sandbox);
        (actual != expected).then(|| format!("{command} => {actual}, not {expected}"))
    });
    assert_eq!(wrong.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn the_table_of_programs_holds_its_examples() {
    assert!(shell::examples().count() > 50);
    check(shell::examples());
}

#[test]
fn later_commands_see_what_earlier_ones_did() {
    check([
        ("mv d e; rm e/c", "move d e, create e, delete d/c"),
        ("mkdir e; mv a e; rm -r e", "create e, move a e/a, create e/a, delete a"),
        ("cp -r d e; rm e/c", "create e"),
        ("ln -s a l; echo > l", "create l, write a"),
        ("rm a; [ -f a ] && rm b", "delete a"),
        ("touch n; echo > n; rm n", "create n"),
    ]);
}

#[test]
fn what_is_not_certain_is_marked() {
    check([
        ("mystery || rm a", "delete? a, opaque"),
        ("mystery && rm a", "delete a, opaque"),
        ("rm $(mystery)", "opaque"),
        ("if mystery; then f=a; else f=b; fi; rm $f", "opaque"),
        ("git switch -c x && git stash list", "git switch"),
        ("git some-alias", "git some-alias, opaque"),
    ]);
}

#[test]
fn what_only_looks_like_reading_is_not_taken_for_it() {
    check([
        ("python3 -mpip install requests", "installs pip"),
        ("python3 -mvenv env", "opaque"),
        ("flutter pub get", "installs flutter"),
        ("npm run get", "builds npm, opaque"),
        ("npm config get registry; npm pkg get name", ""),
    ]);
}

#[test]
fn a_sequence_can_count_down() {
    check([("mv {b..a}", "move b a, write a"), ("touch {10..9}", "create 10, create 9")]);
}

#[test]
fn pipelines_share_the_table_of_wrappers() {
    let programs = |command| -> Vec<String> {
        shell::printing_pipelines(command).unwrap().into_iter().flatten().map(|stage| stage.program).collect()
    };
    assert_eq!(programs("sudo -u x env A=1 timeout -k 5 60 npx -y jest | tail"), ["jest", "tail"]);
    assert_eq!(programs("bash -lc 'uv run pytest'; xargs -n1 cat; env"), ["pytest", "cat", "env"]);
}
