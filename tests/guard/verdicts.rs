//! Each line of the case files is a verdict and a call in the sample project. `⏎` is a line end.
//!
//! The verdict is `allow` (shown to be harmless), `watch` (runs under the second layer), or the file that the refusal names.

use serde_json::json;
use toolflow::shell::ToolCall;

use crate::sandbox::{Sandbox, bash, call};

fn first_named(refusal: &str) -> Option<&str> {
    let deeds = refusal.lines().next()?.split_once("it would ")?.1.strip_suffix('.')?;
    let verbs = ["change the mode of ", "change ", "delete ", "move away ", "write "];
    verbs.iter().find_map(|verb| deeds.split(", ").next()?.strip_prefix(verb))
}

fn check(cases: &str, to_call: impl Fn(&str) -> ToolCall) {
    let sandbox = Sandbox::repository();
    let guard = sandbox.guard(json!({}));
    let mut wrong = Vec::new();
    for line in cases.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let (expected, text) = line.split_once(" | ").expect(line);
        let text = text.replace('⏎', "\n").replace("{ROOT}", &sandbox.place.cwd);
        let (expected, actual) = (expected.trim(), guard.verdict(&to_call(&text)));
        let named = first_named(&actual);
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
    let verdict = sandbox.guard(json!({})).verdict(&bash("echo KEY=new > .env; rm crate/Cargo.lock"));
    insta::assert_snapshot!(verdict, @r"
    ToolFlow's guard refused this call, and nothing ran: it would change .env, delete crate/Cargo.lock.
    Environment files are protected, since they often hold values that exist nowhere else. Edit .env.example instead, and tell the user which values to set.
    Lock files are protected. To refresh one, run cargo, which updates it in place.
    Do not work around this. If it is needed, ask the user, who can type:
      /toolflow allow .env
      /toolflow allow crate/Cargo.lock
    ");
}

#[test]
fn a_refusal_fits_the_deed_and_its_allowances_are_enough() {
    let sandbox = Sandbox::repository();
    for (command, expected) in [
        ("rm -rf .git", "it would delete .git.\n"),
        ("rm -rf api", "type: /toolflow allow api"),
        ("mv api ..", "type: /toolflow allow api"),
        ("rm .env .env.local", "Leave the file as it is."),
        ("git mv .github/workflows/ci.yml test.yml", "not deleted, moved or renamed"),
        ("git mv package-lock.json src/", "only with its whole folder"),
    ] {
        let mut guard = sandbox.guard(json!({}));
        let refusal = guard.verdict(&bash(command));
        assert!(refusal.contains(expected), "{refusal}");
        for (_, path) in refusal.lines().filter_map(|line| line.split_once("/toolflow allow ")) {
            guard.allow(path).unwrap();
        }
        assert_eq!(guard.verdict(&bash(command)), "watch", "{command}");
    }
}

#[test]
fn the_shell_prefix_and_the_read_only_hint_count() {
    let sandbox = Sandbox::plain();
    let guard = sandbox.guard(json!({}));
    let prefixed = ToolCall { shell_prefix: Some("cd api".into()), ..bash("rm yarn.lock") };
    assert!(guard.verdict(&prefixed).contains("delete api/yarn.lock"));
    let reader = ToolCall { read_only: true, ..call("write_preview", json!({ "path": ".env" })) };
    assert_eq!(guard.verdict(&reader), "allow");
}
