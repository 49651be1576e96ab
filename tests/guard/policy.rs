//! Settings, allowances, and the bounds of a project.

use serde_json::json;
use toolflow::policy::Rule;

use crate::sandbox::{Guarded, Sandbox, bash};

fn is_refused(guard: &Guarded, command: &str) -> bool {
    guard.verdict(&bash(command)).contains("refused")
}

#[test]
fn users_add_and_exempt_globs() {
    let sandbox = Sandbox::plain();
    let guard = sandbox
        .guard(json!({ "protect": ["*.{pem,key}", "/secrets/", "db\\*.sql"], "exempt": ["api/.env", "starter"] }));
    for (file, expected) in [
        ("a/b/x.key", Some(Rule::Custom("*.{pem,key}"))),
        ("secrets/a/b", Some(Rule::Custom("/secrets/"))),
        ("db/a.sql", Some(Rule::Custom("db\\*.sql"))),
        ("src/secrets/a", None),
        ("db/old/a.sql", None),
        ("api/.env", None),
        ("starter/.env", None),
        ("a/.env.production", Some(Rule::Env)),
        ("a/.env.local.sample", None),
        (".envrc", None),
        ("a/b/.git", Some(Rule::Git)),
        ("mirror.git/HEAD", None),
    ] {
        assert_eq!(guard.now().rule(&sandbox.path(file)), expected, "{file}");
    }
}

#[test]
fn a_bad_glob_is_named_and_everything_else_stays_in_force() {
    let (settings, problems) =
        toolflow::config::read(json!({ "guard": { "protect": ["a[", "*.pem", "!b"], "exempt": ["{c", ""] } }));
    assert_eq!(problems.len(), 4);
    assert!(
        problems.iter().any(|problem| problem.starts_with(r#"toolflow.guard.protect[0]: "a[" is not a valid glob"#))
    );
    let sandbox = Sandbox::with(&[".env", "x.pem"]);
    let mut guard = sandbox.guard(json!({}));
    guard.settings = settings.guard;
    assert!(is_refused(&guard, "rm .env") && is_refused(&guard, "rm x.pem"));
}

#[test]
fn an_allowance_covers_its_path_and_no_other() {
    let sandbox = Sandbox::plain();
    let mut guard = sandbox.guard(json!({}));
    assert_eq!(guard.allow("@.env").unwrap(), ".env");
    assert_eq!(guard.allow("\"my app/\"").unwrap(), "my app");
    assert!(guard.allow(".evn").unwrap_err().contains("not protected"));
    assert!(!is_refused(&guard, "echo > links/env; rm -r .env 'my app'"));
    assert!(is_refused(&guard, "rm .env.local"));
}

#[test]
fn case_counts_only_where_the_file_system_minds_it() {
    let mut sandbox = Sandbox::plain();
    let spellings = [sandbox.path(".ENV"), sandbox.path("cargo.LOCK"), sandbox.path(".Git/x").to_uppercase()];
    for ignores_case in [false, true] {
        sandbox.place.ignores_case = ignores_case;
        let guard = sandbox.guard(json!({}));
        assert!(spellings.iter().all(|path| guard.now().rule(path).is_some() == ignores_case));
    }
}

#[test]
fn the_project_is_the_repository_around_the_working_folder() {
    let mut sandbox = Sandbox::repository();
    assert!(sandbox.run("git worktree add -q ../tree"));
    sandbox.place.cwd = sandbox.path("src");
    assert!(is_refused(&sandbox.guard(json!({})), "rm ../.env"));

    sandbox.place.cwd = sandbox.path("../tree");
    let guard = sandbox.guard(json!({}));
    for command in ["rm .git", "echo > ../project/.git/config", "rm -r \"$(git rev-parse --git-dir)\""] {
        assert!(is_refused(&guard, command), "{command}");
    }
}

#[test]
fn an_env_file_that_is_a_link_is_protected_too() {
    let sandbox = Sandbox::with(&["../home/shared", ".env -> ../home/shared"]);
    assert!(is_refused(&sandbox.guard(json!({})), "echo > .env"));
}

#[test]
fn copies_in_ignored_build_folders_and_committed_templates_are_not_protected() {
    let sandbox = Sandbox::with(&[".gitignore = /build/\n.env*\n!.env.tpl\nprivate/\n", ".env.dist", ".env.defaults"]);
    assert!(sandbox.run("git init -q && git add -f .env.dist"));
    let guard = sandbox.guard(json!({ "protect": ["*.pem"] }));
    let is_protected = |file| guard.now().rule(&sandbox.path(file)).is_some();
    let free =
        ["build/dep/.git/HEAD", "build/dep/.gitignore", "build/.env", "build/yarn.lock", ".env.dist", ".env.tpl"];
    assert_eq!(free.map(is_protected), [false; 6]);
    assert_eq!(["src/build/.env", "private/.env", "build/key.pem", ".env.defaults"].map(is_protected), [true; 4]);
}
