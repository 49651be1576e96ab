//! A read-only phase's verdicts. Nothing here is run.

use serde_json::json;
use toolflow::policy::{Access, ReadOnlyPhase};
use toolflow::shell;

use crate::sandbox::{Sandbox, bash};

#[test]
fn only_scratch_files_may_change_and_no_remote_system() {
    let sandbox = Sandbox::with(&[
        ".gitignore = \u{FEFF}uploads/\r\ndist/\r\n*.db\n*.log\n!keep.log\n*.local\nenv/\n",
        "uploads/contract.txt",
        "shop.db",
        "settings.local",
        "dist/app.js",
        "dist/cache.db",
        "dist/tracked.js",
        "old.log",
        "keep.log",
        "env/pyvenv.cfg",
        r#"package.json = {"scripts": {"ship": "vercel --prod"}}"#,
    ]);
    assert!(sandbox.run("git init -q && git add -f dist/tracked.js"));
    let guard = sandbox.guard(json!({}));
    let phase = ReadOnlyPhase { title: "Review".into(), advice: String::new() };
    for (command, expected) in [
        ("rm -rf uploads", "delete uploads."),
        ("echo > uploads/contract.txt", "change uploads/contract.txt."),
        ("sqlite3 shop.db 'drop table t'", "change shop.db."),
        ("mv settings.local dist/", "move settings.local."),
        ("rm keep.log", "delete keep.log."),
        ("rm -r dist", "delete dist."),
        ("sort --out=keep.log old.log", "change keep.log."),
        ("git fetch origin main:main", "run git fetch."),
        ("cd $TMPDIR && git push", "change a remote system (git push)."),
        ("terraform -chdir=infra apply", "change a remote system (terraform apply)."),
        ("helm -n web upgrade app .", "change a remote system (helm upgrade)."),
        ("npx wrangler deploy", "change a remote system (wrangler deploy)."),
        ("python3 -m twine upload dist/*", "change a remote system (twine upload)."),
        ("npm run ship", "change a remote system (vercel)."),
        ("rsync -a dist/ web.example.test:/srv", "change a remote system (rsync)."),
        ("rm -r dist/app.js dist/cache.db old.log env; touch uploads/new new.db", ""),
        ("git fetch --all --prune; git remote update; git push --dry-run", ""),
        ("terraform plan; terraform state list; helm list; gh pr merge --help; aws sts get-caller-identity", ""),
    ] {
        let analysis = shell::analyse(&bash(command), &sandbox.place, &sandbox);
        let refusal = guard.now().check_read_only(&phase, "bash", Access::Reads, &analysis);
        let cause = refusal.map(|it| it.cause.replace("Review is read-only: it would ", "")).unwrap_or_default();
        assert_eq!(cause, expected, "{command}");
    }
}

#[test]
fn a_tool_reads_only_if_its_name_plainly_says_so() {
    let reading = [
        "mcp__run__get_commit", "webSearch", "git_status", "mcp__acme__acme_list_users", "issue_read", "actions_get",
        "browser_snapshot",
    ];
    let doubtful =
        ["resolve_issue", "log_work", "query", "reorder_list_items", "get_and_burn", "todo_complete", "browser_click"];
    let writing = [
        "change_status", "mcp__search__delete_index", "get_or_create", "search_replace", "mark_read", "save_search",
        "git_commit",
    ];
    for (names, expected) in [(reading, Access::Reads), (doubtful, Access::Doubtful), (writing, Access::Writes)] {
        assert_eq!(names.map(Access::by_name), [expected; 7], "{names:?}");
    }
}
