use serde_json::{Value, json};

use super::{check, shell};

#[test]
fn a_report_is_read_by_its_structure_however_it_is_printed() {
    for count in [300, 3000] {
        let list = |fine: fn(usize) -> Value, bad: Value| {
            (0..count).map(|n| if n == count / 2 { bad.clone() } else { fine(n) }).collect::<Vec<_>>()
        };
        let eslint = list(
            |n| json!({ "filePath": format!("/app/fine{n}.js"), "messages": [], "errorCount": 0 }),
            json!({ "filePath": "/app/cart.js", "messages": [{ "severity": 2, "message": "no total here", "line": 4 }] }),
        );
        let jest = list(
            |n| json!({ "title": format!("fine {n} reports an error"), "status": "passed", "failureMessages": [] }),
            json!({ "title": "adds up", "status": "failed", "failureMessages": ["Error: no total here\n at x"] }),
        );
        let jest =
            json!({ "numFailedTests": 1, "testResults": [{ "name": "/app/cart.js", "assertionResults": jest }] });
        let rubocop = list(
            |n| json!({ "path": format!("fine{n}.rb"), "offenses": [] }),
            json!({ "path": "/app/cart.js", "offenses": [{ "message": "no total here", "location": { "line": 4 } }] }),
        );
        for report in [json!(eslint), jest, json!({ "files": rubocop })] {
            for text in [report.to_string(), format!("> lint\n\n{report:#}\n").replace('\n', "\r\n")] {
                check(
                    shell("./lint", 1).digest(text),
                    &["no total here", "/app/cart.js", "parts of 1 long line"],
                    &["fine"],
                );
            }
        }
    }
}

#[test]
fn one_message_in_many_files_is_quoted_once() {
    let problem = |n| json!({ "filename": format!("m{n}.py"), "fix": { "message": "Remove it" }, "line": n, "message": "unused import", "severity": "error" });
    let lines: String = (1..=90).map(|n| format!("{}\n", problem(n))).collect();
    for text in [lines, json!((1..=90).map(problem).collect::<Vec<_>>()).to_string()] {
        let digest = shell("./lint", 1).digest(text);
        assert!(digest.as_ref().unwrap().matches("unused import").count() <= 2, "{digest:?}");
        check(digest, &["m2.py:2;", "m89.py:89"], &[]);
    }
}

#[test]
fn json_from_a_call_that_succeeded_is_data() {
    let item = |n| json!({ "name": format!("note{n}.md"), "description": "How to do a thing", "status": "failed" });
    let list = json!({ "items": (0..200).map(item).collect::<Vec<_>>() });
    for text in [list.to_string(), format!("{list:#}")] {
        assert_eq!(shell("./export", 0).digest(text), None);
    }
}

#[test]
fn a_loggers_level_says_what_a_line_is() {
    for (routine, trouble) in [("30", "50"), ("200", "400"), ("\"info\"", "\"ERROR\"")] {
        let line = |level: &str, message: &str| format!("{{\"level\":{level},\"msg\":\"{message}\",\"pid\":7}}\n");
        let half = line(routine, "handled error: none was fatal").repeat(3000);
        let digest = shell("node worker.js", 1).digest(format!("{half}{}{half}", line(trouble, "card declined")));
        check(digest, &["card declined"], &["alike", "other error"]);
    }
}

#[test]
fn a_cut_line_is_never_called_complete() {
    check(
        shell("make", 2).digest(format!("error: {}", "word ".repeat(4000))),
        &["parts of 1 long line"],
        &["Left out: 0"],
    );
}
