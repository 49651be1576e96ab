use toolflow::shell::{Disk, Entry, Kind, path};
use toolflow::workflow::{WorkflowSettings, detect_checks, unrunnable_checks};

/// Files under `/p`.
struct Files<'a>(&'a [(&'a str, &'a str)]);

impl Disk for Files<'_> {
    fn entry(&self, path: &str) -> Option<Entry> {
        self.read(path).map(|_| Entry {
            kind: Kind::File,
            bytes: 1.0,
            age_seconds: 0.0,
            executable: false,
            target: None,
        })
    }

    fn list(&self, folder: &str) -> Vec<(String, Kind)> {
        let within = self.0.iter().filter(|(name, _)| path::parent(&format!("/p/{name}")) == path::tidy(folder));
        within.map(|(name, _)| (path::name(name).into(), Kind::File)).collect()
    }

    fn read(&self, path: &str) -> Option<String> {
        self.0.iter().find(|(name, _)| format!("/p/{name}") == path::tidy(path)).map(|(_, text)| text.to_string())
    }

    fn variable(&self, _: &str) -> Option<String> {
        Some("/p/bin".into())
    }

    fn ask(&self, _: &str, _: &str, _: &[String]) -> Option<String> {
        None
    }
}

#[test]
fn checks_are_detected() {
    let check = |files, expected: &[&str]| {
        let found = detect_checks("/p", "/p", &Files(files));
        assert_eq!(Vec::from_iter(found.recipe.into_iter().chain(found.others)), expected);
    };
    check(&[("package.json", "\u{feff}{\"scripts\":{\"test\":\"jest\",\"lint\":\"eslint --fix\"}}")], &["npm test"]);
    check(&[("package.json", r#"{"scripts":{"lint":"biome"}}"#), ("pnpm-lock.yaml", "")], &["pnpm run lint"]);
    check(&[("package.json", r#"{"scripts":{"test":"echo no test specified"}}"#)], &[]);
    const VITE: &str = r#"{"scripts":{"build":"tsc -b && vite build","test":"vitest"}}"#;
    check(&[("package.json", VITE), ("tsconfig.json", "{}")], &["npm run build", "npm test"]);
    check(&[("Makefile", "all:\r\ntest: all\r\n"), ("go.mod", "")], &["make test", "go test ./..."]);
    check(&[("Makefile", "test := 1"), ("go.mod", ""), ("Cargo.toml", "")], &["cargo test", "go test ./..."]);
    check(&[("tests/test_a.py", "def test_a(): pass"), ("uv.lock", "")], &["uv run python -m pytest"]);
    check(&[("test_a.py", "class A(TestCase)")], &["python3 -m unittest discover -s . -p '*test*.py'"]);
    assert_eq!(detect_checks("/p/src", "/p", &Files(&[("Cargo.toml", "")])).others, ["cd ../ && cargo test"]);
}

#[test]
fn a_check_that_lacks_its_program_is_told_from_the_files() {
    const JEST: (&str, &str) = ("package.json", r#"{"scripts":{"test":"CI=1 jest --ci"}}"#);
    let cases: [(&[_], &[&str]); 6] = [
        (&[("Cargo.toml", "")], &["cargo"]),
        (&[("Cargo.toml", ""), ("bin/cargo", "")], &[]),
        (&[JEST, ("bin/npm", "")], &["jest"]),
        (&[JEST, ("bin/npm", ""), ("node_modules/.bin/jest", "")], &[]),
        (&[("Makefile", "test:\r\n\t@tox -q\r\n"), ("bin/make", "")], &["tox"]),
        (&[("Makefile", "test: venv\n\tvenv/bin/tox\n"), ("bin/make", "")], &[]),
    ];
    for (files, missing) in cases {
        let found = unrunnable_checks(&WorkflowSettings::default(), "/p", "/p", &Files(files));
        assert_eq!(Vec::from_iter(found.iter().map(|(_, program)| program)), missing, "{files:?}");
    }
}
