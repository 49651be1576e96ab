//! Whatever it holds, output that the model asked to read is not digested.

use toolflow::dehydrate::Call;

use super::{Run, passes, shell};

fn failing_log() -> String {
    format!("{}src/cart.c:7:3: error: 'total' undeclared\n", passes(100))
}

#[test]
fn reading_commands_pass_whole() {
    for command in [
        "cat build.log",
        "/usr/bin/tail -n 500 build.log",
        "sed -n '1,200p' build.log",
        "cd logs && head -200 ci.txt | tail -150",
        "for f in *.log; do echo \"== $f\"; cat \"$f\"; done",
        "make 2>&1 | grep -v warning",
        "make 2>&1 | sed -n '100,300p' | cat",
        "make > log 2>&1; tail -100 log",
        "cat notes.md && make",
        "find . -name '*.log' | xargs -n 1 cat",
        "sudo -u app timeout 5 cat /var/log/app.log",
        "bash -lc 'git -C app log --stat'",
        "LC_ALL=C diff -u a b",
        "cargo test --help",
        "docker logs web",
        "gunzip -c build.log.gz",
        "unzip -p logs.zip build.txt",
        "ruff check --diff .",
        "echo \"$(<build.log)\"",
        "printf '%s\\n' \"$(tail -200 build.log)\"",
        "curl -s localhost:8080/log",
        "python3 show.py .pi/toolflow/runs/5f0c27ab-1.log",
        "Get-Content .\\build.log | Select-Object -Last 200",
    ] {
        for exit_code in [0, 1] {
            assert_eq!(shell(command, exit_code).digest(failing_log()), None, "{command}");
        }
    }
}

#[test]
fn runs_are_digested_whatever_their_name() {
    for command in [
        "./ci.sh",
        "make test || true",
        "cargo test 2>&1 | cat",
        "npm test 2>&1 | tee log | tail -200",
        "cat > t.py <<'END'\nprint(1)\nEND\npytest",
        "sed -i s/a/b/ x.c && make",
        "cat cases.txt | ./run-cases",
        "pytest $(find tests -name 'test_*.py')",
        "git ls-files | xargs eslint",
        "grep -q x Makefile && make",
        "mkdir -p logs && rm -f old.log && make",
        "gunzip data.gz && make",
        "pytest tests/list_test.py",
        "cargo test list",
        "echo \"$(date)\"; make; echo $?",
        "python3.12 -m pytest -c ci.ini",
        "node --test",
        "echo 'cat is not run' && make",
        "(unbalanced",
        &format!("{}make{}", "$(".repeat(5000), ")".repeat(5000)),
    ] {
        assert!(shell(command, 0).digest(failing_log()).is_some(), "{command:.60}");
    }
}

#[test]
fn inline_code_and_queries_are_whole_unless_they_exit_with_an_error() {
    for command in [
        "python3 -c 'print(log)'",
        "node - <<'END'\nshow()\nEND",
        "sqlite3 app.db 'SELECT line FROM log'",
        "python3.12 -u - <<'END'\nshow()\nEND",
        "npx tsx -e 'show()'",
        "node --input-type=module -e 'show()'",
    ] {
        assert_eq!(shell(command, 0).digest(failing_log()), None, "{command}");
        assert!(shell(command, 1).digest(failing_log()).is_some(), "{command}");
    }
}

#[test]
fn what_is_named_to_show_is_whole_unless_it_exits_with_an_error() {
    for command in ["make logs", "npm run list:jobs", "python tools/show_run.py", "./dump-state.sh", "lnav -n app.log"]
    {
        assert_eq!(shell(command, 0).digest(failing_log()), None, "{command}");
        assert!(shell(command, 1).digest(failing_log()).is_some(), "{command}");
    }
}

#[test]
fn data_from_an_unknown_program_passes_whole() {
    let rows = |row: fn(usize) -> String| (0..120).map(|n| row(n) + "\n").collect::<String>();
    for data in [
        rows(|n| format!("{n},job_{n},{}", ["PASS", "FAILED", "ERROR"][n % 3])),
        rows(|n| format!("job-{n} | PASS | {n} errors")),
        rows(|n| format!("{n}) Remember to buy item {n}")),
        rows(|n| format!("src/file{n}.rs:{n}: TODO handle the error")),
        rows(|n| format!("{{\"id\":{n},\"error\":\"timed out\"}}")),
        "@@ -0,0 +1,120 @@\n".to_string() + &rows(|n| format!("+    total += {n};")),
        rows(|n| format!("order {n}: total={}", n * 3)) + "120 orders, 12 failed\n",
        format!("[{}0]", "12345,".repeat(5000)),
    ] {
        assert_eq!(shell("./report", 0).digest(&data), None, "{data:.80}");
    }
}

#[test]
fn other_tools_are_digested_only_when_their_output_is_a_log() {
    let tool = |name: &str, failed| Run { call: Call { tool: name.into(), failed, ..Call::default() }, ..shell("", 0) };
    for name in ["mcp__ci__get_job_logs", "mcp__file_server__run_tests", "runBuild"] {
        assert!(tool(name, false).digest(failing_log()).is_some(), "{name}");
    }
    for name in ["read", "grep", "mcp__github__get_file_contents", "webFetch", "mcp__fs__read_text_file"] {
        assert_eq!(tool(name, false).digest(failing_log()), None, "{name}");
    }
    let prose = "The request was not accepted, for a reason that takes a while to explain.\n".repeat(60);
    assert_eq!(tool("mcp__crm__update", true).digest(prose), None);
}

#[test]
fn a_codemode_script_reads_if_its_calls_do() {
    for (code, is_read) in [
        ("text(await tools.read({ path: 'app.log' }))", true),
        ("text((await tools.bash({ command: \"grep -n sku app.log\" })).output)", true),
        ("text(await tools.bash({command:`cat ${name}`}))", true),
        ("text((await tools.bash({ command: 'make test' })).output)", false),
    ] {
        let input = serde_json::json!({ "code": code }).to_string();
        let run = Run { call: Call { tool: "codemode".into(), input, ..Call::default() }, ..shell("", 0) };
        assert_eq!(run.digest(failing_log()).is_none(), is_read, "{code}");
    }
}
