//! Commands that are huge, deep, endless or broken.

use serde_json::json;

use crate::sandbox::{Sandbox, bash, call};

fn nested(open: &str, middle: &str, close: &str, depth: usize) -> String {
    [open.repeat(depth), middle.into(), close.repeat(depth)].concat()
}

#[test]
fn past_a_limit_a_command_is_refused_with_the_reason_or_watched() {
    let sandbox = Sandbox::plain();
    let guard = sandbox.guard(json!({}));
    for (command, expected) in [
        ("x".repeat((1 << 20) + 1), "longer than"),
        (nested("echo $(", "x", ")", 5000), "nests deeper"),
        (nested("echo \"$(", "x", ")\"", 5000), "nests deeper"),
        (nested("echo ${a:-", "x", "}", 5000), "nests deeper"),
        (nested("if :; then ", ":", "; fi", 5000), "nests deeper"),
        (format!("{}rm .env", "if :; then echo if for; fi\n".repeat(200)), "delete .env"),
        (nested("a && ", "a", "", 20_000), "nests deeper"),
        (nested("a; ", "a", "", 20_000), "nests deeper"),
        (nested("( ", "x", " )", 5000), "nests deeper"),
        (nested("echo $(", "rm .env", ")", 20), "delete .env"),
        (format!("echo '{}'; rm .env", "(".repeat(5000)), "delete .env"),
        (format!("cat <<'E'\n{}\nE\nrm .env", "{(".repeat(5000)), "delete .env"),
        (format!("{}rm .env", "echo x\n".repeat(10_000)), "delete .env"),
        (nested("eval ", "x", "", 5000), "watch"),
        (nested("env ", "x", "", 5000), "watch"),
        ("f() { f; f; }; f".into(), "watch"),
        ("a=x; for i in {1..99}; do a=$a$a; done".into(), "watch"),
        ("for i in {1..999}; do for j in {1..999}; do :; done; done".into(), "watch"),
        ("while :; do while :; do :; done; done".into(), "allow"),
        (format!("{}rm .env", "true && ".repeat(1000)), "delete .env"),
        (format!("rm {}", "{a,b}".repeat(40)), "watch"),
        (format!("ls {}", "[".repeat(500_000)), "allow"),
        ("rm {1..99999999999}".into(), "watch"),
        (format!("rm {{{}..1}}", "0".repeat(70_000)), "watch"),
        (format!("a={}; b=${{a//x/{}}}", "x".repeat(256), "y".repeat(900_000)), "watch"),
        (format!("printf '%s{}' {}", "x".repeat(65_534), "{1..4096} ".repeat(16)), "allow"),
        (format!("patch -p{} <<E\n--- a\n+++ a\nE", usize::MAX), "watch"),
        ("echo 'sh x' > x; sh x".into(), "watch"),
        ("ln -s loop loop; echo > loop".into(), "watch"),
        ("echo 'unclosed".into(), "watch"),
    ] {
        let verdict = guard.verdict(&bash(&command));
        assert!(verdict.contains(expected), "{command:.60}: {verdict}");
    }
    let deep = call("powershell", json!({ "command": nested("(", "x", ")", 5000) }));
    assert_eq!(guard.verdict(&deep), "watch");
}

#[test]
fn a_listed_folder_may_end_in_several_slashes() {
    let sandbox = Sandbox::with(&["d/é", "d/.env"]);
    let listed = call("powershell", json!({ "command": r"Get-ChildItem d\\ | Remove-Item" }));
    assert!(sandbox.guard(json!({})).verdict(&listed).contains("delete d/.env"));
}

#[test]
fn mangled_commands_never_panic() {
    const SCRAPS: &[&str] = &[
        "é", "\\", "'", "\"", "`", "$", "${", "$(", "(", ")", "{", "}", "[", "\n", "-", "=", "<<", "\u{FFFF}", " ",
        "@", ",",
    ];
    let sandbox = Sandbox::plain();
    let guard = sandbox.guard(json!({}));
    let lines = [include_str!("cases/bash.txt"), include_str!("cases/powershell.txt")].into_iter().flat_map(str::lines);
    let mut seeds: Vec<_> = lines.filter_map(|line| Some(line.split_once(" | ")?.1.replace('⏎', "\n"))).collect();
    seeds.extend(toolflow::shell::examples().map(|(command, _)| command.to_string()));
    // These would start a process each.
    seeds.retain(|seed| !seed.contains("git "));
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..crate::properties::rounds() * 10 {
        let mut command = random.choice(&seeds).unwrap().clone();
        for _ in 0..random.usize(1..4) {
            let start = command.ceil_char_boundary(random.usize(..=command.len()));
            let end = command.ceil_char_boundary(start + random.usize(..4));
            command.replace_range(start..end, random.choice(SCRAPS).unwrap());
        }
        for tool in ["bash", "powershell"] {
            let checked = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
                guard.verdict(&call(tool, json!({ "command": command })))
            }));
            assert!(checked.is_ok(), "{tool}: {command:?}");
        }
    }
}
