//! What the guard makes of a difference after a call, and which paths are watched for one.

use serde_json::json;
use toolflow::changes::protected::Remedy::{PutBack, Report, Revert};
use toolflow::changes::protected::{FromGit, judge};
use toolflow::changes::{Comparison, FileChange, Observation, PathClass, Version, classify};
use toolflow::shell::{Analysis, Kind, PackageWork};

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
        (".env", "script new", None),
        (".env", "script forgotten", Some(Report)),
        (".env", "git deleted tracked orphaned", Some(PutBack)),
        ("key.pem", "git deleted tracked orphaned", Some(PutBack)),
        ("package-lock.json", "git deleted tracked orphaned", None),
        (".env", "script own", None),
        ("package-lock.json", "script own deleted", None),
        ("package-lock.json", "xargs own", Some(Revert)),
        ("key.pem", "script", Some(Revert)),
        ("package-lock.json", "script", Some(Report)),
        ("package-lock.json", "script npm", None),
        ("package-lock.json", "script npm deleted", Some(PutBack)),
        ("package-lock.json", "git", None),
        ("package-lock.json", "xargs", Some(Revert)),
        ("package-lock.json", "xargs script", Some(Report)),
        ("package-lock.json", "xargs npm", None),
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
        let version = |id: &str| Version { kind: Kind::File, id: id.into(), mode: 0o644, owner: (0, 0), inode: None };
        let change = FileChange {
            path: sandbox.path(file),
            before: (!has("new")).then(|| version(if has("forgotten") { "~unread" } else { "earlier" })),
            after: (!has("deleted")).then(|| version("later")),
            ..FileChange::default()
        };
        let class = if file.ends_with("index") { PathClass::GitCache } else { PathClass::Protected };
        let npm = PackageWork { manager: "npm".into(), changes_dependencies: true };
        let analysis = Analysis {
            git_changes: has("git").then(|| "reset".into()).into_iter().collect(),
            package_work: has("npm").then_some(npm).into_iter().collect(),
            opaque: has("script") || has("xargs"),
            runs_unknown_code: has("script"),
            ..Analysis::default()
        };
        let observations = vec![Observation { change, class, was_own: has("own"), ..Observation::default() }];
        let from_git = has("tracked").then(|| FromGit { path: sandbox.path(file), is_orphaned: has("orphaned") });
        let findings = judge(&guard.now(), &Comparison { observations, analyses: vec![analysis] }, from_git.as_slice());
        assert_eq!(findings.first().map(|finding| finding.remedy), expected, "{file}: {facts}");
    }
}

#[test]
fn each_path_has_its_class() {
    use PathClass::*;
    let sandbox = Sandbox::with(&[".gitignore = /build/\n/data/\n/tmp/\n*.log"]);
    let guard = sandbox.guard(json!({}));
    for (folder, names, expected) in [
        (
            "",
            "a.rs build/ data/ node_modules/ .env .git/",
            vec![Project, Disposable, Ignored, Disposable, Protected, GitFolder],
        ),
        ("", "app.db app.db-wal run.log .a.rs.swp", vec![Live, Live, Disposable, OnDemand]),
        ("tmp", "notes.md cache/", vec![OnDemand, Disposable]),
        ("src", "build/ Cargo.lock", vec![Project, Protected]),
        ("venv", "pyvenv.cfg .env", vec![Disposable, Disposable]),
        (".git", "HEAD index packed-refs hooks/ ORIG_HEAD", vec![Protected, GitCache, GitTrace, GitFolder, OnDemand]),
    ] {
        let names: Vec<_> = names.split(' ').map(String::from).collect();
        assert_eq!(classify(&guard.now(), sandbox.path(folder).trim_end_matches('/'), &names), expected, "{names:?}");
    }
}
