//! The recorded output of real tools, in tests/corpus.

use std::io::Read;

use serde::Deserialize;

use super::shell;

const SNAPSHOTS: [&str; 8] = [
    "cargo-test-three-backtrace", "cargo-test-pass", "etl-big-root-at-top", "eslint-errors-among-warnings",
    "jest-two-failures", "pytest-same-50-fixture", "ruff-undefined-among-unused", "vite-build-chunk-warning",
];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Case {
    pub id: String,
    command: String,
    exit_code: i32,
    kind: String,
    log: String,
    must: Vec<String>,
}

impl Case {
    pub fn output(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        let file = std::fs::File::open(format!("tests/corpus/{}", self.log)).unwrap();
        flate2::read::GzDecoder::new(file).read_to_end(&mut bytes).unwrap();
        bytes
    }

    pub fn digest_of(&self, output: &[u8]) -> Option<String> {
        shell(&self.command, self.exit_code).digest(output)
    }

    fn check_facts(&self, digest: &str) {
        let shown = digest.split_whitespace().collect::<Vec<_>>().join(" ");
        for fact in &self.must {
            assert!(shown.contains(fact), "{}: {fact:?} is missing from:\n{digest}", self.id);
        }
    }
}

pub fn cases() -> Vec<Case> {
    include_str!("../corpus/cases.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn digests_of(kind: &str) -> Vec<(Case, Option<String>)> {
    let cases = cases().into_iter().filter(|case| case.kind == kind);
    cases.map(|case| (case.digest_of(&case.output()), case)).map(|(digest, case)| (case, digest)).collect()
}

#[test]
fn content_passes_whole() {
    let digested = digests_of("content").into_iter().filter(|(_, digest)| digest.is_some());
    assert_eq!(digested.map(|(case, _)| case.id).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn digests_hold_every_fact_in_few_tokens() {
    for (kind, least_digested, most_tokens) in [("failure", 0.9, 400), ("success", 0.8, 170)] {
        let all = digests_of(kind);
        let digests: Vec<_> = all.iter().filter_map(|(case, digest)| Some((case, digest.as_ref()?))).collect();
        digests.iter().for_each(|(case, digest)| case.check_facts(digest));
        let tokens: usize = digests.iter().map(|(_, digest)| toolflow::tokens::estimate(digest)).sum();
        assert!(digests.len() as f64 >= least_digested * all.len() as f64, "{kind}: {} digests", digests.len());
        assert!(tokens / digests.len() <= most_tokens, "{kind}: {} tokens on average", tokens / digests.len());
    }
}

#[test]
fn noise_is_left_out() {
    for (id, text, most) in [
        ("asan-use-after-free", "redzone", 0),
        ("asan-use-after-free", "fa fa", 0),
        ("pytest-collect-eight", "No module named", 1),
        ("pytest-collect-eight", "in <module>", 2),
        ("pytest-fastapi-deep", "await self.app(", 0),
        ("vitest-console-noise", "as planned", 4),
        ("actionlint", "too old", 2),
        ("dune-type", "ocamlopt", 8),
        ("turbo-prefixed", "✓", 0),
    ] {
        let case = cases().into_iter().find(|case| case.id == id).unwrap();
        let digest = case.digest_of(&case.output()).unwrap();
        assert!(digest.matches(text).count() <= most, "{id}: too much of {text:?} in:\n{digest}");
    }
}

#[test]
fn a_runners_labels_hide_no_fact() {
    for id in ["jest-two-failures", "pytest-two-failures", "cargo-test-one-assert", "make-k-error-early"] {
        let case = cases().into_iter().find(|case| case.id == id).unwrap();
        for label in ["web:test: ", "api-1  | ", "[0] ", "#9 12.34 ", "packages/web test: "] {
            let output = String::from_utf8(case.output()).unwrap();
            let labelled: String = output.lines().map(|line| format!("{label}{line}\n")).collect();
            case.check_facts(&case.digest_of(labelled.as_bytes()).unwrap());
        }
    }
}

#[test]
fn snapshots() {
    for id in SNAPSHOTS {
        let case = cases().into_iter().find(|case| case.id == id).unwrap();
        insta::assert_snapshot!(id, case.digest_of(&case.output()).unwrap());
    }
}
