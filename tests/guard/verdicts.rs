//! Each line of the case files is a verdict and a call in the sample project. `⏎` is a line end.
//!
//! The verdict is `allow` (shown to be harmless), `watch` (runs under the second layer), or the file that the refusal names.

use serde_json::json;
use toolflow::shell::ToolCall;

use crate::sandbox::{Sandbox, bash, call};

fn check(cases: &str, to_call: impl Fn(&str) -> ToolCall) {
    let sandbox = Sandbox::repository();
    let guard = sandbox.guard(json!({}));
    let mut wrong = Vec::new();
    for line in cases.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let (expected, text) = line.split_once(" | ").expect(line);
        let text = text.replace('⏎', "\n").replace("{ROOT}", &sandbox.place.cwd);
        let (expected, actual) = (expected.trim(), sandbox.verdict(&guard, &to_call(&text)));
        let named = actual.split_once("/toolflow allow ").map(|(_, file)| file);
        if actual != expected && named.is_none_or(|file| toolflow::shell::path::below(expected, file).is_none()) {
            wrong.push(format!("{line}\n    gave {}", named.unwrap_or(&actual)));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn bash_commands() {
    check(include_str!("cases/bash.txt"), bash);
}

#[test]
fn powershell_commands() {
    check(include_str!("cases/powershell.txt"), |command| call("powershell", json!({ "command": command })));
}

#[test]
fn other_tools() {
    check(include_str!("cases/tools.txt"), |text| {
        let (tool, input) = text.split_once(' ').unwrap();
        call(tool, serde_json::from_str(input).unwrap())
    });
}

#[test]
fn a_refusal_names_the_file_the_rule_and_the_right_way() {
    let sandbox = Sandbox::repository();
    let verdict = sandbox.verdict(&sandbox.guard(json!({})), &bash("echo KEY=new > .env; rm crate/Cargo.lock"));
    insta::assert_snapshot!(verdict, @r"
    ToolFlow's guard refused this call, and nothing ran: it would change .env, delete crate/Cargo.lock.
    Environment files are protected, since they hold settings and secrets that git cannot bring back. Edit .env.example instead, and tell the user which values to set.
    Lock files are protected. Change the manifest and run cargo, which updates the lock file.
    Do not work around this. If it is needed, ask the user, who can type: /toolflow allow .env
    ");
}

#[test]
fn the_shell_prefix_and_the_read_only_hint_count() {
    let sandbox = Sandbox::plain();
    let guard = sandbox.guard(json!({}));
    let prefixed = ToolCall { shell_prefix: Some("cd api".into()), ..bash("rm yarn.lock") };
    assert!(sandbox.verdict(&guard, &prefixed).contains("delete api/yarn.lock"));
    let reader = ToolCall { read_only: true, ..call("write_preview", json!({ "path": ".env" })) };
    assert_eq!(sandbox.verdict(&guard, &reader), "allow");
}
