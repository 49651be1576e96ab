//! What the second layer makes of a difference.

use serde_json::json;
use toolflow::policy::Remedy::{PutBack, Report, Revert};
use toolflow::policy::{Actors, Difference, Watched};

use crate::sandbox::Sandbox;

#[test]
fn each_difference_gets_its_remedy() {
    let sandbox = Sandbox::repository();
    let guard = sandbox.guard(json!({ "protect": ["*.pem"] }));
    for (file, facts, expected) in [
        (".env", "script deleted", Some(PutBack)),
        (".env", "script", Some(Revert)),
        (".env", "npm", Some(Revert)),
        (".env", "git deleted", Some(PutBack)),
        (".env", "git deleted tracked", None),
        (".env", "script deleted tracked", Some(PutBack)),
        (".env", "script deleted relocated", None),
        (".env", "script forgotten", Some(Report)),
        (".env", "git deleted tracked orphaned", Some(PutBack)),
        ("key.pem", "git deleted tracked orphaned", Some(PutBack)),
        ("package-lock.json", "git deleted tracked orphaned", None),
        (".env", "script own", None),
        ("package-lock.json", "script own deleted", None),
        ("package-lock.json", "blind own", Some(Revert)),
        ("key.pem", "script", Some(Revert)),
        ("package-lock.json", "script", Some(Report)),
        ("package-lock.json", "script npm", None),
        ("package-lock.json", "script npm deleted", Some(PutBack)),
        ("package-lock.json", "git", None),
        ("package-lock.json", "blind", Some(Revert)),
        ("package-lock.json", "blind script", Some(Report)),
        ("package-lock.json", "blind npm", None),
        ("crate/Cargo.lock", "script npm", Some(Report)),
        (".gitignore", "script", None),
        (".gitignore", "script deleted", Some(PutBack)),
        (".git/config", "script", Some(Report)),
        (".git/config", "git", None),
        (".git/HEAD", "script git deleted", Some(PutBack)),
        (".git/hooks/pre-push", "script git", Some(Report)),
        (".git/index", "script forgotten", None),
        (".git/index", "script forgotten deleted", Some(Report)),
        ("gone/.git/HEAD", "script deleted", Some(Report)),
    ] {
        let has = |fact| facts.contains(fact);
        let managers = has("npm").then(|| "npm".into()).into_iter().collect();
        let difference = Difference {
            file: Watched {
                path: sandbox.path(file),
                protected_as: sandbox.path(file),
                is_kept: !has("forgotten"),
                unit: sandbox.path(file),
                is_noisy: false,
            },
            is_deleted: has("deleted"),
            is_remembered: !has("forgotten"),
            is_relocated: has("relocated"),
            follows_git: has("tracked"),
            is_orphaned: has("orphaned"),
            is_own: has("own"),
        };
        let findings = guard.now().judge(
            &[difference],
            &[Actors {
                git: has("git"),
                managers,
                others: has("script") || has("blind"),
                blind: has("blind"),
                scripts: has("script"),
            }],
        );
        assert_eq!(findings.first().map(|finding| finding.remedy), expected, "{file}: {facts}");
    }
}

#[test]
fn a_survey_skips_what_programs_can_make_again() {
    let sandbox = Sandbox::with(&[
        "a/.env", "a/x", "node_modules/.env", "venv/pyvenv.cfg", "venv/.env", "out/CACHEDIR.TAG", "out/.env",
    ]);
    let guard = sandbox.guard(json!({}));
    let folders = guard.now().survey(guard.now().root()).folders;
    let files: Vec<_> =
        folders.iter().flat_map(|folder| guard.now().survey(folder).files).map(|file| file.path).collect();
    assert_eq!(files, [sandbox.path("a/.env")]);
}
