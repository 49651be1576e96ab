//! From typed arguments to JSON.

use serde_json::{Value, json};
use toolflow::manual::Signature;
use toolflow::spelling::guesses;

/// The first `required` of the fields are required.
fn signature(required: usize, fields: &[(&str, Value)]) -> Signature {
    let order: Vec<String> = fields.iter().map(|(name, _)| name.to_string()).collect();
    let properties: Value = fields.iter().cloned().collect();
    let definitions = json!({ "Level": { "enum": ["low", "very high"] }, "Loop": { "$ref": "#/$defs/Loop" } });
    Signature::new(&json!({ "properties": properties, "required": order[..required], "$defs": definitions }), &order)
}

fn tool(name: &str) -> Signature {
    let of = |kind: &str| json!({ "type": kind });
    let list = |kind: &str| json!({ "type": "array", "items": of(kind) });
    match name {
        "bash" => signature(1, &[("command", of("string")), ("timeout", of("number"))]),
        "read" => signature(1, &[("path", of("string")), ("offset", of("number")), ("limit", of("integer"))]),
        "write" => signature(2, &[("path", of("string")), ("content", of("string"))]),
        "search" => signature(1, &[("query", of("string")), ("count", of("integer")), ("exact", of("boolean"))]),
        "files" => signature(1, &[("paths", list("string")), ("limit", of("number"))]),
        "post" => signature(1, &[("data", of("object")), ("rows", list("object"))]),
        "rows" => signature(1, &[("rows", list("object"))]),
        "open" => signature(0, &[]),
        _ => signature(
            0,
            &[
                ("level", json!({ "anyOf": [{ "$ref": "#/$defs/Level" }, of("null")], "default": "low" })),
                ("id", json!({ "type": ["integer", "string"] })),
                ("size", json!({ "oneOf": [{ "const": 1 }, { "const": 2 }] })),
                ("any", json!({ "$ref": "#/$defs/Loop" })),
            ],
        ),
    }
}

fn parse(line: &str) -> Result<Value, String> {
    let (name, rest) = line.split_once(' ').unwrap_or((line, ""));
    tool(name).parse(rest).map(|json| serde_json::from_str(&json).unwrap()).map_err(|fault| fault.message)
}

#[test]
fn lines_become_arguments() {
    for (line, expected) in [
        ("bash git status", json!({ "command": "git status" })),
        ("bash sleep 30", json!({ "command": "sleep 30" })),
        ("bash \"sleep 30\" 5", json!({ "command": "sleep 30", "timeout": 5 })),
        ("bash \"A=1 make\"", json!({ "command": "A=1 make" })),
        ("bash A=1 make", json!({ "command": "A=1 make" })),
        ("bash TIMEOUT=1 make", json!({ "command": "TIMEOUT=1 make" })),
        ("bash make -j2 timeout=5", json!({ "command": "make -j2", "timeout": 5 })),
        ("bash timeout=5 make -j2", json!({ "command": "make -j2", "timeout": 5 })),
        ("bash make timeout=long", json!({ "command": "make timeout=long" })),
        ("bash echo \"a  b\" 'c' | wc\nls", json!({ "command": "echo \"a  b\" 'c' | wc\nls" })),
        ("bash echo \"x timeout=5\"", json!({ "command": "echo \"x timeout=5\"" })),
        ("bash './my script' --fast", json!({ "command": "'./my script' --fast" })),
        ("bash { a; b; }", json!({ "command": "{ a; b; }" })),
        ("bash [ -f x ]", json!({ "command": "[ -f x ]" })),
        ("bash command='ls -l'", json!({ "command": "ls -l" })),
        ("bash {\"command\": \"ls\"}", json!({ "command": "ls" })),
        ("read a.txt 10 20", json!({ "path": "a.txt", "offset": 10, "limit": 20 })),
        ("read limit=2 007", json!({ "path": "007", "limit": 2 })),
        (r"read my\ café.txt", json!({ "path": "my café.txt" })),
        (r"read C:\new\bob's.txt", json!({ "path": r"C:\new\bob's.txt" })),
        (r#"read 'it'\''s "x"'"#, json!({ "path": "it's \"x\"" })),
        ("read a=b.txt", json!({ "path": "a=b.txt" })),
        ("read 'limit=2'", json!({ "path": "limit=2" })),
        ("write a.txt it's  Bob's path=x", json!({ "path": "a.txt", "content": "it's  Bob's path=x" })),
        ("write a.json {\"b\": 1, \"a\": 2}", json!({ "path": "a.json", "content": "{\"b\": 1, \"a\": 2}" })),
        ("write a.txt ''", json!({ "path": "a.txt", "content": "" })),
        ("search cats 5 yes", json!({ "query": "cats", "count": 5, "exact": true })),
        ("search red cats exact=false", json!({ "query": "red cats", "exact": false })),
        ("files a 'b c' 3 limit=2", json!({ "paths": ["a", "b c", "3"], "limit": 2 })),
        ("files [\"a\", \"b\"] 2", json!({ "paths": ["a", "b"], "limit": 2 })),
        ("files paths=a", json!({ "paths": ["a"] })),
        ("post {\"a\": 1}", json!({ "data": { "a": 1 } })),
        ("post {\"a\": 1} {\"b\": 2}", json!({ "data": { "a": 1 }, "rows": [{ "b": 2 }] })),
        ("post data='{\"a\": 1}'", json!({ "data": { "a": 1 } })),
        ("post {\"data\": {}}", json!({ "data": {} })),
        ("open a=1 b=x c='2' d=[1]", json!({ "a": 1, "b": "x", "c": "2", "d": [1] })),
        ("rows {\"a\": 1} {\"a\": 2}", json!({ "rows": [{ "a": 1 }, { "a": 2 }] })),
        ("open", json!({})),
        ("union LOW 7 2 true", json!({ "level": "low", "id": 7, "size": 2, "any": true })),
        ("union null '7'", json!({ "level": null, "id": "7" })),
        ("union id=9007199254740993", json!({ "id": "9007199254740993" })),
    ] {
        assert_eq!(parse(line), Ok(expected), "{line}");
    }
}

#[test]
fn a_fault_names_its_field() {
    for (line, expected) in [
        ("read", "path is required, and takes text"),
        ("read my notes.txt", "offset takes a number, not \"notes.txt\". Put quotes around"),
        ("read a limit=1.5", "limit takes a whole number, not \"1.5\""),
        ("read a 9007199254740993", "offset takes a number, not \"9007199254740993\" (it has too many digits"),
        ("read a limt=5", "limt is no field of this tool. Did you mean limit?"),
        ("read {\"path\": \"a\", \"Limit\": 5}", "Limit is no field of this tool. Did you mean limit?"),
        ("read a 1 2 3", "no field is left for \"3\""),
        ("read a path=b", "path is given twice"),
        ("read 'a b", "path has a quote that is never closed"),
        ("read {\"path\": }", "the arguments are not JSON: expected value at line 1 column 10"),
        ("bash comand=ls", "comand is no field of this tool. Did you mean command?"),
        ("search cats exact=maybe", "exact takes true or false, not \"maybe\""),
        ("search cats count=many", "count takes a whole number, not \"many\""),
        ("search red cats cont=5", "cont is no field of this tool. Did you mean count?"),
        ("files [a,b]", "paths takes a JSON list, not \"[a,b]\" (expected value"),
        ("union middling", "level takes low, very high or null, not \"middling\""),
    ] {
        let fault = parse(line).expect_err(line);
        assert!(fault.starts_with(expected), "{line}: {fault}");
    }
    assert!(parse(&format!("bash {}", "x ".repeat(600_000))).unwrap_err().contains("1 MB"));
    assert!(parse(&format!("open {}", "k=1 ".repeat(2000))).unwrap_err().contains("1,000"));
    assert!(parse(&format!("files {}", "[".repeat(100_000))).unwrap_err().contains("recursion limit"));
}

#[test]
fn a_form_is_read_field_by_field() {
    let fill = |name, answers: &[&str]| tool(name).fill(&answers.iter().map(|it| it.to_string()).collect::<Vec<_>>());
    assert_eq!(fill("read", &["'a' ", "", " 2 "]).unwrap(), r#"{"path":"'a' ","limit":2}"#);
    assert_eq!(fill("write", &["a", "\"\""]).unwrap(), r#"{"path":"a","content":""}"#);
    assert_eq!(fill("write", &["a", ""]).unwrap_err().field.unwrap(), "content");
    let level = &tool("union").fields[0];
    assert_eq!((level.choices.join("|").as_str(), level.default.as_str()), ("low|very high", "low"));
}

#[test]
fn keys_and_choices_are_completed_but_not_within_a_command() {
    let complete = |name, line| tool(name).complete(line).into_iter().map(|(line, _)| line).collect::<Vec<_>>();
    assert_eq!(complete("read", "a.txt "), ["a.txt offset=", "a.txt limit="]);
    assert_eq!(complete("read", "a.txt l"), ["a.txt limit="]);
    assert_eq!(complete("union", "level="), ["level=low", "level=\"very high\""]);
    assert!(complete("union", "level=low").is_empty() && complete("bash", "git t").is_empty());
}

#[test]
fn a_wrong_name_gets_guesses() {
    let tools = ["read", "read_files", "mcp__ci__run_job"].map(String::from);
    assert_eq!(guesses("raed", &tools), ["read"]);
    assert_eq!(guesses("run_jbo", &tools), ["mcp__ci__run_job"]);
    assert!(guesses("deploy", &tools).is_empty());
}

#[test]
fn any_line_gives_an_object_or_a_fault_and_any_quoted_text_arrives_whole() {
    let pieces = [" ", " ", "\"", "'", "\\", "=", "[", "]", "{", "}", ":", "é", "\n", "1", "path", "timeout=", "a"];
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..3000 {
        let text: String = (0..random.usize(..12)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        for name in ["bash", "write", "search", "files", "post", "open", "union"] {
            assert!(parse(&format!("{name} {text}")).map_or(true, |json| json.is_object()), "{name} {text}");
            tool(name).complete(&text);
        }
        let quoted = format!("write a '{}'", text.replace('\'', r"'\''"));
        assert_eq!(parse(&quoted), Ok(json!({ "path": "a", "content": text })), "{quoted}");
    }
}
