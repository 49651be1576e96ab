//! Fits the weights in src/dehydrate/select/scorer.rs to labelled logs, and cross-validates them by project.
//!
//!     cargo run --release --example tune -- [--cues] CASES.jsonl...
//!
//! Each project's digests are scored with weights that were fitted without it. `--cues` instead lists the phrases of
//! cues.txt that no log has.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;
use std::path::Path;

use serde::Deserialize;
use toolflow::dehydrate::Call;
use toolflow::dehydrate::tuning::{FEATURES, Run};

const FOLDS: usize = 5;
const STEPS: usize = 60;
const LEARNING_RATE: f32 = 0.12;
/// Pulls the weights towards zero. With less, they fit the known projects and miss others.
const WEIGHT_DECAY: f32 = 0.03;

type Vector = [f32; FEATURES];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Label {
    id: String,
    set: String,
    project: Option<String>,
    command: String,
    kind: String,
    exit_code: i32,
    log: String,
    must: Vec<String>,
}

struct Case {
    label: Label,
    /// For local runs, the tool.
    project: String,
    run: Run,
    lines: Vec<Vector>,
    /// Each line's share of the facts.
    shares: Vec<f32>,
}

fn main() {
    let files = std::env::args().filter(|argument| argument.ends_with(".jsonl"));
    let mut cases: Vec<Case> = files.flat_map(|file| load(Path::new(&file))).collect();
    if std::env::args().any(|argument| argument == "--cues") {
        let mut used = BTreeMap::<String, bool>::new();
        cases.iter().flat_map(|case| case.run.cues()).for_each(|(cue, has)| *used.entry(cue).or_default() |= has);
        return used.iter().filter(|(_, is_used)| !**is_used).for_each(|(cue, _)| println!("{cue}"));
    }
    cases.retain(|case| case.label.kind == "failure");

    let projects: BTreeSet<&str> = cases.iter().map(|case| case.project.as_str()).collect();
    let fold_of = |case: &Case| projects.range(..case.project.as_str()).count() % FOLDS;
    let mut sums = BTreeMap::<&str, [f64; 5]>::new();
    for fold in 0..FOLDS {
        let (held_out, training): (Vec<&Case>, Vec<&Case>) = cases.iter().partition(|case| fold_of(case) == fold);
        let weights = fit(&training);
        for case in held_out {
            let sums = sums.entry(&case.label.set).or_default();
            sums.iter_mut().zip(score(case, &weights)).for_each(|(sum, figure)| *sum += figure);
        }
    }
    for (set, sums @ [count, ..]) in sums {
        let [_, recall, all, any, tokens] = sums.map(|sum| sum / count);
        println!("{set:10} {count:4} cases  recall {recall:5.1}  all {all:5.1}  any {any:5.1}  ~{tokens:.0} tokens");
    }
    let mut names = [""; FEATURES];
    cases[0].run.describe(|_, terms| names = terms.map(|(_, name, _)| name));
    fit(&cases.iter().collect::<Vec<_>>())
        .iter()
        .zip(names)
        .for_each(|(weight, name)| println!("({weight:.2}, {name:?}"));
}

fn load(file: &Path) -> Vec<Case> {
    let text = std::fs::read_to_string(file).unwrap();
    let cases = text.lines().map(|line| serde_json::from_str::<Label>(line).unwrap()).map(|label| {
        let mut output = Vec::new();
        let compressed = std::fs::File::open(file.with_file_name(&label.log)).unwrap();
        flate2::read::GzDecoder::new(compressed).read_to_end(&mut output).unwrap();
        let (input, status) = (label.command.clone(), format!("Command exited with code {}", label.exit_code));
        let run =
            Run::read(Call { is_shell: true, input, failed: label.exit_code != 0, status, ..Call::default() }, &output);

        let (mut texts, mut lines) = (Vec::new(), Vec::new());
        run.describe(|text, terms| {
            texts.push(folded(text));
            lines.push(terms.map(|(_, _, value)| value));
        });
        let mut shares = vec![0.0; lines.len()];
        for fact in &label.must {
            let holders: Vec<usize> = (0..texts.len()).filter(|&at| texts[at].contains(fact)).collect();
            holders.iter().for_each(|&at| shares[at] += 1.0 / (holders.len() * label.must.len()) as f32);
        }
        let project = label.project.clone().unwrap_or_else(|| label.id.split('-').next().unwrap().into());
        Case { label, project, run, lines, shares }
    });
    cases.collect()
}

fn folded(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Minimises the cross-entropy between each log's chances and its lines' shares of the facts, with Adam.
fn fit(cases: &[&Case]) -> Vector {
    // A project's logs are much alike, so each further one counts for less. Local runs are mostly served by rules.
    let importance = |case: &&Case| {
        let siblings = cases.iter().filter(|other| other.project == case.project).count();
        (if case.label.project.is_some() { 1.0 } else { 0.3 }) / (siblings as f32).sqrt()
    };
    let importances: Vec<f32> = cases.iter().map(importance).collect();
    let total: f32 = importances.iter().sum();
    let [mut weights, mut mean, mut variance] = [[0.0; FEATURES]; 3];
    for step in 1..=STEPS {
        let mut gradient = weights.map(|weight| WEIGHT_DECAY * weight);
        for (case, importance) in cases.iter().zip(&importances) {
            let odds =
                |line: &Vector| line.iter().zip(&weights).map(|(value, weight)| value * weight).sum::<f32>().exp();
            let odds: Vec<f32> = case.lines.iter().map(odds).collect();
            let per_odds = case.shares.iter().sum::<f32>() / odds.iter().sum::<f32>();
            for ((line, odds), share) in case.lines.iter().zip(odds).zip(&case.shares) {
                let error = (odds * per_odds - share) * importance / total;
                gradient.iter_mut().zip(line).for_each(|(slope, value)| *slope += error * value);
            }
        }
        let rate = LEARNING_RATE * (1.0 - step as f32 / (STEPS + 1) as f32);
        for (at, slope) in gradient.into_iter().enumerate() {
            mean[at] = 0.8 * mean[at] + 0.2 * slope;
            variance[at] = 0.95 * variance[at] + 0.05 * slope * slope;
            weights[at] -= rate * mean[at] / ((variance[at] / (1.0 - 0.95f32.powi(step as i32))).sqrt() + 1e-6);
        }
    }
    weights
}

/// One for the case, its recall, whether all and any of its facts are shown, in percent, and the digest's tokens.
fn score(case: &Case, weights: &Vector) -> [f64; 5] {
    let digest = case.run.digest(Some(weights));
    let shown = folded(&digest);
    let recall =
        case.label.must.iter().filter(|fact| shown.contains(*fact)).count() as f64 / case.label.must.len() as f64;
    let [all, any] = [recall == 1.0, recall > 0.0].map(f64::from);
    [1.0, 100.0 * recall, 100.0 * all, 100.0 * any, toolflow::tokens::estimate(&digest) as f64]
}
