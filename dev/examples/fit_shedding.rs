//! Fits the weights in `src/context/chance.rs` to recorded conversations.
//!
//! `cargo run --example fit_shedding -- FOLDER [PROJECT]...` leaves out the recordings whose names hold one of the
//! projects, so that `npm run bench -- replay` can score those as unseen. The format is in `dev/bench/replay/recordings.ts`.

use std::collections::{HashMap, HashSet};
use std::error::Error;
use std::fs;
use std::io::read_to_string;
use std::path::Path;

use flate2::read::GzDecoder;
use serde::Deserialize;
use serde_json::Value;
use toolflow::context::chance::{EDIT_WEIGHTS, NAME_WEIGHTS};
use toolflow::context::lines::{Lines, Name, Part, names_in};
use toolflow::context::{Context, ContextBlock, ContextMessage, Observation, Speaker};
use toolflow::shell::Place;

/// A need counts if it comes within this many steps, which is about two sheds.
const HORIZON: usize = 50;
const STEPS_BETWEEN_LOOKS: usize = 6;
/// Few names are ever needed, so one in this many of the others stands for the rest.
const THINNING: usize = 20;
const ROUNDS: usize = 12;
const RIDGE: f64 = 3.0;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Turn {
    role: String,
    text: String,
    calls: Vec<Call>,
    kept_steps: Option<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Call {
    tool: String,
    input: Value,
    output: String,
    is_error: bool,
}

struct Sample {
    features: Vec<f64>,
    was_needed: bool,
    weight: f64,
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (folder, held_out) = arguments.split_first().ok_or("usage: fit_shedding FOLDER [PROJECT]...")?;
    let mut well_known = HashSet::new();
    names_in(&fs::read_to_string(Path::new(folder).join("well-known.txt")).unwrap_or_default(), |name| {
        well_known.insert(name);
    });
    let mut files: Vec<_> = fs::read_dir(folder)?.map(|entry| entry.map(|it| it.path())).collect::<Result<_, _>>()?;
    files.sort();
    let (mut edits, mut names) = (Vec::new(), Vec::new());
    for file in files {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        if !name.ends_with(".jsonl.gz") || held_out.iter().any(|project| name.contains(project)) {
            continue;
        }
        let text = read_to_string(GzDecoder::new(fs::File::open(&file)?))?;
        let turns: Vec<Turn> = text.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
        for conversation in turns.chunk_by(|_, next| next.kept_steps.is_none()) {
            observe(conversation, &well_known, &mut edits, &mut names);
        }
    }
    for (samples, labels) in [(edits, &EDIT_WEIGHTS[..]), (names, &NAME_WEIGHTS[..])] {
        println!("// {} samples, {} needed", samples.len(), samples.iter().filter(|it| it.was_needed).count());
        for ((label, _), weight) in labels.iter().zip(fit(&samples, labels.len())) {
            println!("    ({label:?}, {weight:.2}),");
        }
    }
    Ok(())
}

fn observe(turns: &[Turn], well_known: &HashSet<Name>, edits: &mut Vec<Sample>, names: &mut Vec<Sample>) {
    let place = Place { cwd: "/".into(), home: "/".into(), ignores_case: false, windows: false };
    let (mut context, mut step) = (Context::default(), 0);
    for (at, turn) in turns.iter().enumerate() {
        step += usize::from(turn.role == "assistant");
        context.add(messages_of(turn, at, step), &place);
        if turn.role != "assistant" || step % STEPS_BETWEEN_LOOKS != 0 || at + STEPS_BETWEEN_LOOKS > turns.len() {
            continue;
        }
        let (needed_names, needed_keys) = needs_of(&turns[at + 1..turns.len().min(at + 1 + HORIZON)]);
        for (count, observation) in context.observations().into_iter().enumerate() {
            match observation {
                Observation::Lines(keys, features) => {
                    let was_needed = keys.iter().any(|key| needed_keys.get(key) == Some(&true));
                    edits.push(Sample { features: features.into(), was_needed, weight: 1.0 });
                }
                Observation::Name(name, features) => {
                    let was_needed = needed_names.get(&name) == Some(&true) && !well_known.contains(&name);
                    let weight = if was_needed { 1.0 } else { THINNING as f64 };
                    if was_needed || count % THINNING == 0 {
                        names.push(Sample { features: features.into(), was_needed, weight });
                    }
                }
            }
        }
    }
}

/// For each name and line in these turns, whether the model needed it before anything showed it.
fn needs_of(turns: &[Turn]) -> (HashMap<Name, bool>, HashMap<u64, bool>) {
    let (mut names, mut keys) = (HashMap::new(), HashMap::new());
    let mut note = |text: &str, is_written: bool, is_replaced: bool| {
        let mut lines = Lines::default();
        lines.add(Part::Text, text);
        for line in &lines.all {
            lines.names_of(line).iter().for_each(|&name| _ = names.entry(name).or_insert(is_written));
            line.key.into_iter().for_each(|key| _ = keys.entry(key).or_insert(is_replaced));
        }
    };
    for turn in turns {
        note(&turn.text, turn.role == "assistant", false);
        for call in &turn.calls {
            let mut values = values_of("", &call.input);
            values.sort_by_key(|(key, _)| key != "oldText");
            values.iter().for_each(|(key, value)| note(value, true, key == "oldText" && !call.is_error));
        }
        turn.calls.iter().for_each(|call| note(&call.output, false, false));
    }
    (names, keys)
}

fn messages_of(turn: &Turn, at: usize, step: usize) -> Vec<ContextMessage> {
    let message = |role, name: String, blocks| ContextMessage {
        entry: format!("{at} {name}"),
        role,
        step,
        name,
        blocks,
        ..Default::default()
    };
    let calls = turn.calls.iter().enumerate().map(|(id, Call { tool, input, .. })| {
        let mut arguments = values_of("", input);
        arguments.sort_by_key(|(key, _)| key == "newText");
        ContextBlock::Call { id: id.to_string(), name: tool.clone(), arguments }
    });
    let results = turn.calls.iter().enumerate().map(|(id, call)| ContextMessage {
        is_error: call.is_error,
        ..message(Speaker::Tool, id.to_string(), vec![ContextBlock::Text(call.output.clone())])
    });
    let role = if turn.role == "assistant" { Speaker::Model } else { Speaker::User };
    let blocks = [ContextBlock::Text(turn.text.clone())].into_iter().chain(calls).collect();
    [message(role, String::new(), blocks)].into_iter().chain(results).collect()
}

fn values_of(key: &str, json: &Value) -> Vec<(String, String)> {
    match json {
        Value::Object(fields) => fields.iter().flat_map(|(key, value)| values_of(key, value)).collect(),
        Value::Array(values) => values.iter().flat_map(|value| values_of(key, value)).collect(),
        Value::String(text) => vec![(key.into(), text.clone())],
        _ => vec![(key.into(), json.to_string())],
    }
}

/// Logistic regression by Newton's method, with no step longer than 1.
fn fit(samples: &[Sample], size: usize) -> Vec<f64> {
    let mut weights = vec![0.0; size];
    for _ in 0..ROUNDS {
        // The Hessian, with the gradient as its last column.
        let mut rows = vec![vec![0.0; size + 1]; size];
        for Sample { features, was_needed, weight } in samples {
            let chance = 1.0 / (1.0 + (-features.iter().zip(&weights).map(|(x, w)| x * w).sum::<f64>()).exp());
            for (row, x) in rows.iter_mut().zip(features) {
                row.iter_mut().zip(features).for_each(|(cell, y)| *cell += weight * chance * (1.0 - chance) * x * y);
                row[size] += weight * (f64::from(*was_needed) - chance) * x;
            }
        }
        for at in 1..size {
            rows[at][at] += RIDGE;
            rows[at][size] -= RIDGE * weights[at];
        }
        for at in 0..size {
            let pivot = rows[at].clone();
            for (_, row) in rows.iter_mut().enumerate().filter(|(other, _)| *other != at) {
                let factor = row[at] / pivot[at];
                row.iter_mut().zip(&pivot).for_each(|(cell, above)| *cell -= factor * above);
            }
        }
        let steps: Vec<f64> = (0..size).map(|at| rows[at][size] / rows[at][at]).collect();
        let longest = steps.iter().fold(1.0_f64, |longest, step| longest.max(step.abs()));
        weights.iter_mut().zip(steps).for_each(|(weight, step)| *weight += step / longest);
    }
    weights
}
