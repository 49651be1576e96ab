//! Searches for better weights on labelled logs, and prints them for src/dehydrate/judge/weights.rs.
//!
//!     cargo run --release --example tune -- [--rounds N] [--all] CASES.jsonl...
//!
//! One project in three is held out and only reported, unless `--all` is given.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;

use serde::Deserialize;
use toolflow::dehydrate::{Call, Log, Weights, tuning};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Label {
    id: String,
    set: String,
    project: Option<String>,
    kind: String,
    exit_code: i32,
    log: String,
    must: Vec<String>,
}

struct Case {
    label: Label,
    log: Log,
    held_out: bool,
}

#[derive(Default)]
struct Score {
    cases: f64,
    recall: f64,
    all_shown: f64,
    any_shown: f64,
    tokens: f64,
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let rounds = arguments.iter().position(|a| a == "--rounds").map_or(0, |at| arguments[at + 1].parse().unwrap());
    let use_all = arguments.iter().any(|argument| argument == "--all");
    let files = arguments.iter().filter(|argument| argument.ends_with(".jsonl"));
    let cases: Vec<Case> = files.flat_map(|file| load(Path::new(file))).collect();
    let training: Vec<&Case> = cases.iter().filter(|case| use_all || !case.held_out).collect();

    let mut weights = Weights::default();
    for round in 0..rounds {
        improve(&mut weights, &training, 1.0 + 0.6 / (1.0 + round as f32));
    }
    for (name, value, _) in weights.knobs().into_iter().filter(|_| rounds > 0) {
        println!("{name} = {value:.2}");
    }
    for held_out in [false, true] {
        let part: Vec<&Case> = cases.iter().filter(|case| case.held_out == held_out).collect();
        for (set, Score { cases, recall, all_shown, any_shown, tokens }) in score(&part, &weights) {
            let [recall, all, any] = [recall, all_shown, any_shown].map(|sum| 100.0 * sum / cases);
            let (part, tokens) = (if held_out { "held out" } else { "" }, tokens / cases);
            eprintln!(
                "{set:10} {part:8} {cases:4} cases  recall {recall:5.1}  all {all:5.1}  any {any:5.1}  ~{tokens:.0} tokens"
            );
        }
    }
}

fn load(file: &Path) -> Vec<Case> {
    let text = std::fs::read_to_string(file).unwrap();
    let labels = text.lines().map(|line| serde_json::from_str::<Label>(line).unwrap());
    let failures = labels.filter(|label| label.kind == "failure").map(|label| {
        let mut bytes = Vec::new();
        let compressed = std::fs::File::open(file.with_file_name(&label.log)).unwrap();
        flate2::read::GzDecoder::new(compressed).read_to_end(&mut bytes).unwrap();
        let name = label.project.as_ref().unwrap_or(&label.id);
        let held_out = name.bytes().map(usize::from).sum::<usize>() % 3 == 0;
        Case { log: tuning::read(&bytes), held_out, label }
    });
    failures.collect()
}

/// One pass of coordinate ascent. A change must win clearly, so that noise moves nothing.
fn improve(weights: &mut Weights, cases: &[&Case], step: f32) {
    let mut best = merit(cases, weights);
    for knob in 0..weights.knobs().len() {
        for factor in [step, 1.0 / step, step.powi(3), step.powi(-3)] {
            let mut trial = weights.clone();
            let (_, value, range) = trial.knobs().swap_remove(knob);
            *value = (*value * factor).clamp(*range.start(), *range.end());
            let merit = merit(cases, &trial);
            if merit > best + 0.04 {
                (best, *weights) = (merit, trial);
                break;
            }
        }
    }
}

/// Points of recall less a price for tokens, which is steep past what a digest should take on average.
fn merit(cases: &[&Case], weights: &Weights) -> f64 {
    let merits = score(cases, weights).into_iter().map(|(set, score)| {
        let (shown, usual_tokens, price, importance) = match set.as_str() {
            "logchunks" => (0.8 * score.recall + 0.2 * score.any_shown, 770.0, 8.0, 1.0),
            "cidiff" | "logdx" => (score.recall, 1400.0, 4.0, 0.2),
            _ => (0.5 * (score.recall + score.all_shown), 330.0, 3.0, 0.4),
        };
        let spending = score.tokens / score.cases / usual_tokens;
        importance * (100.0 * shown / score.cases - price * spending - 10.0 * (spending - 1.0).max(0.0))
    });
    merits.sum()
}

fn score(cases: &[&Case], weights: &Weights) -> BTreeMap<String, Score> {
    let mut scores = BTreeMap::<String, Score>::new();
    for Case { label, log, .. } in cases {
        let status = format!("Command exited with code {}", label.exit_code);
        let call = Call { is_shell: true, failed: label.exit_code != 0, status, ..Call::default() };
        let digest = tuning::digest(log, &call, weights);
        let shown = digest.split_whitespace().collect::<Vec<_>>().join(" ");
        let found = label.must.iter().filter(|fact| shown.contains(*fact)).count();
        let score = scores.entry(label.set.clone()).or_default();
        score.cases += 1.0;
        score.recall += found as f64 / label.must.len() as f64;
        score.all_shown += f64::from(found == label.must.len());
        score.any_shown += f64::from(found > 0);
        score.tokens += toolflow::tokens::estimate(&digest) as f64;
    }
    scores
}
