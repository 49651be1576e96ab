//! Whether a finished phase's work leaves the context, and what of it stays.

use serde::Deserialize;
use tsify::Tsify;

use super::{Role, Task};

/// A smaller saving is not worth the loss of what the model had read.
const LEAST_SAVING: usize = 2000;
/// Carrying more through the next phase costs as much as the turns that would read it again.
const MOST_KEPT: usize = 4000;

/// The turns of the finished phase that did nothing but read files.
#[derive(Debug, Default, Deserialize, Tsify)]
pub struct Readings {
    pub turns: Vec<Reading>,
}

#[derive(Debug, Deserialize, Tsify)]
pub struct Reading {
    pub paths: Vec<String>,
    pub tokens: usize,
}

/// Whether to replace `dropped` tokens with `added` ones, when `kept` tokens after the first edit must be cached anew.
pub fn is_hand_off_worthwhile(dropped: usize, added: usize, kept: usize, cache_breaks_anyway: bool) -> bool {
    // Writing a token to the cache costs what about twelve reads do, and a phase makes about as many requests.
    let rewritten = if cache_breaks_anyway { 0 } else { kept + added };
    dropped >= added + rewritten + LEAST_SAVING
}

/// The indexes of the turns that stay. The model would only read again the files that it was just told to change.
pub fn kept_readings(task: &Task, Readings { turns }: &Readings) -> Vec<usize> {
    let [.., ended, opened] = &task.visits[..] else { return Vec::new() };
    // What a phase that can write has read may be out of date, and a review is to look afresh.
    if !task.phases[ended.phase].read_only || task.phases[opened.phase].role != Role::Work {
        return Vec::new();
    }
    let is_apart = |letter: char| letter.is_whitespace() || "`'\"*,;:()[]".contains(letter);
    let named: Vec<&str> = ended.summary.split(is_apart).map(|word| word.trim_end_matches('.')).collect();
    let is_named = |path: &String| named.iter().any(|name| ends_in(path, name) || ends_in(name, path));
    let mut wanted: Vec<usize> = (0..turns.len()).filter(|&at| turns[at].paths.iter().any(is_named)).collect();
    // Each saves one turn, so the small ones come first.
    wanted.sort_by_key(|&at| turns[at].tokens);
    let mut spent = 0;
    wanted.retain(|&at| {
        spent += turns[at].tokens;
        spent <= MOST_KEPT
    });
    wanted
}

fn ends_in(path: &str, tail: &str) -> bool {
    let head = path.strip_suffix(tail).filter(|_| !tail.is_empty());
    head.is_some_and(|head| head.is_empty() || head.ends_with(['/', '\\']))
}
