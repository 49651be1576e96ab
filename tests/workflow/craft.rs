use toolflow::workflow::craft::{Project, inspect, is_ui_task};

type Files<'a> = &'a [(&'a str, &'a str)];

/// Whether adding the files to a project that has the others gives a finding that starts so.
fn finds(added: Files, others: Files, finding: &str) -> bool {
    let part = |(path, text): &(&str, &str)| {
        let lines: String = text.lines().map(|line| format!("+{line}\n")).collect();
        format!(
            "diff --git a/{path} b/{path}\nnew file mode 100644\n--- /dev/null\n+++ b/{path}\n@@ -0,0 +1,9 @@\n{lines}"
        )
    };
    let all = || added.iter().chain(others);
    let read = |wanted: &str| all().find(|(path, _)| *path == wanted).map(|(_, text)| text.to_string());
    let project = Project { files: all().map(|(path, _)| *path).collect(), read: &read };
    inspect(&added.iter().map(part).collect::<String>(), &project).iter().any(|flaw| flaw.text.contains(finding))
}

#[test]
fn faults_are_found_at_their_line() {
    for (path, text, finding) in [
        ("a.rs", "fn a() {\n    todo!()\n}", "a.rs:2: placeholder stub"),
        ("a.ts", "throw new Error('Not implemented');", "a.ts:1: placeholder stub"),
        ("a.py", "def a():\r\n    pass\r\n", "a.py:2: placeholder stub"),
        ("a.go", "x := 1 // TODO: more", "a.go:1: placeholder stub"),
        ("a.test.js", "test.skip('adds', () => {})", "a.test.js:1: this keeps a test"),
        ("test_a.py", "@pytest.mark.skip\ndef test_a(): assert a()", "test_a.py:1: this keeps a test"),
        ("sum.js", "export function sum() {}", "sum.js:1: changed code with no runnable test: sum"),
        ("a.html", "<p>Lorem Ipsum</p>", "a.html:1: placeholder text"),
        ("a.html", "<img src=\"https://placehold.co/40\">", "a.html:1: placeholder image"),
        ("a.html", "<img src=\"icons/cart.png\">", "a.html:1: raster artwork"),
        ("a.html", "<div>\n<input>\n<button>", "a.html:1: unstyled"),
        ("a.css", "a {\n  padding: 8px 13px;\n}", "a.css:2: spacing off"),
        ("a.tsx", "<a style={{ marginTop: 10, top: 0 }} />", "a.tsx:1: spacing off"),
        ("a.css", "a { background: #ccc; color: black; border: 1px solid #333 }", "a.css:1: monochrome"),
        ("a.svg", "<svg><rect width=\"90\"/></svg>", "a.svg:1: crude artwork"),
    ] {
        assert!(finds(&[(path, text)], &[], finding), "{finding}");
    }
}

#[test]
fn sound_work_is_left_alone() {
    for (path, text, finding) in [
        ("a.js", "const label = '// TODO: buy milk';", "stub"),
        ("a.py", "@abstractmethod\ndef a(self):\n    raise NotImplementedError", "stub"),
        ("a.py", "except OSError:\n    pass", "stub"),
        ("a.rs", "fn a() {}\n#[test]\nfn b() { a() }", "test"),
        ("a.css", "a { margin: 0 auto; padding: 4px 1.5rem; color: #05f; background: #fff }", ":"),
        ("a.html", "<input placeholder=\"Name\">", ":"),
        ("test_a.py", "@pytest.mark.skipif(WINDOWS)\ndef test_a(): assert a()", "keeps"),
        ("vendor/a.js", "// TODO", ":"),
    ] {
        assert!(!finds(&[(path, text)], &[], finding), "{text}");
    }
    let sum = ("sum.js", "export function sum() {}");
    assert!(!finds(&[sum, ("sum.test.js", "assert.equal(sum(), 0)")], &[], "test"));
    assert!(finds(&[sum, ("sum.test.js", "sum()")], &[], "no runnable test"));
}

#[test]
fn the_projects_own_design_wins() {
    let added = [("a.css", "a { padding: 10px }")];
    assert!(!finds(&added, &[("tailwind.config.js", "")], "spacing"));
    assert!(!finds(&added, &[("old.css", "b { margin: 10px }")], "spacing"));
    assert!(finds(&added, &[("old.css", "b { margin: 16px }")], "spacing"));
}

#[test]
fn only_ui_tasks_get_guidance() {
    assert!(is_ui_task("Add a dark theme", "") && is_ui_task("Fix it", "Files: `src/App.tsx`."));
    assert!(!is_ui_task("Fix the page size of the build cache", "Files: cache.rs"));
}
