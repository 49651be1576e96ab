//! Estimates for each line of a failed run the chance that it is the one that tells why.
//!
//! The model is a softmax over a weighted sum of features that hold for any tool. dev/examples/tune.rs fits the
//! weights and cross-validates them by project; a feature that does not help there does not belong here.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::dehydrate::judge::{Finding, Judgement, step_at};
use crate::dehydrate::read::{Cue, Line, Log, Role};

pub const FEATURES: usize = 27;
/// Distances past this many lines are all alike.
const FAR: usize = 300;
/// A line is near the end, or under a failure, within about so many lines.
const NEAR_END: f32 = 15.0;
const UNDER: usize = 30;
/// A blank line counts for this share less with each line between.
const BLANK_FADE: f32 = 0.93;

/// A feature's fitted weight, its name, and its value for one line.
pub type Term = (f32, &'static str, f32);

/// The lines that could be quoted, each with its chance.
pub fn chances(log: &Log, judgement: &Judgement, weights: Option<&[f32; FEATURES]>) -> Vec<(usize, f32)> {
    let mut scores = Vec::new();
    describe(log, judgement, |index, terms| {
        let weighted = terms.iter().enumerate().map(|(at, (own, _, value))| value * weights.map_or(*own, |it| it[at]));
        scores.push((index, weighted.sum::<f32>().exp()));
    });
    let total: f32 = scores.iter().map(|(_, score)| score).sum();
    scores.into_iter().map(|(index, score)| (index, score / total)).collect()
}

/// Calls `each` with the features of every line that is neither blank nor a passed test.
pub fn describe(log: &Log, judgement: &Judgement, mut each: impl FnMut(usize, [Term; FEATURES])) {
    let Judgement { findings, steps, copies, .. } = judgement;
    let lines = &log.lines;
    let is_candidate = |line: &Line| !matches!(line.role, Role::Blank | Role::Pass);
    let failures: Vec<usize> = findings.iter().filter(|it| it.is_failure(log)).map(Finding::head).collect();
    let news_below = news_below(lines);
    let blanks = blanks_around(lines);
    let first_word = |line: &Line| log.text(line).split_ascii_whitespace().next();
    let mut first_words = FxHashMap::<_, usize>::default();
    lines
        .iter()
        .filter(|line| is_candidate(line))
        .for_each(|line| *first_words.entry(first_word(line)).or_default() += 1);

    let mut rest = findings.iter().map(|finding| (finding, finding.own_lines(log))).peekable();
    for (index, line) in lines.iter().enumerate().filter(|(_, line)| is_candidate(line)) {
        while rest.next_if(|(finding, _)| finding.lines.end <= index).is_some() {}
        let (finding, own_lines) = rest.peek().filter(|(finding, _)| finding.head() <= index).cloned().unzip();
        let is_in = |test: &dyn Fn(&Finding) -> bool| f32::from(finding.is_some_and(test));
        let is_own = own_lines.is_some_and(|own| own.contains(&index));
        let step = step_at(steps, index);
        let start = step.map_or(0, |step| step.start);
        let end = steps.get(steps.partition_point(|step| step.end < index)).map_or(lines.len() - 1, |step| step.end);
        let (above, below) = failures.split_at(failures.partition_point(|&head| head <= index));
        let distance = |head: Option<&usize>| head.map_or(FAR, |head| head.abs_diff(index).min(FAR));
        let is_under = above.last().is_some_and(|&head| lines[head].indent < line.indent && index - head < UNDER);
        #[rustfmt::skip]
        each(index, [
            (-0.55, "progress", f32::from(line.role == Role::Progress)),
            (-0.26, "boilerplate", f32::from(line.role == Role::Boilerplate)),
            (-0.28, "after the failed steps", f32::from(steps.last().is_some_and(|last| last.end < index))),
            (0.40, "mentions trouble", f32::from(line.role == Role::Mention)),
            (0.34, "states a value", f32::from(line.cues.has(Cue::Value))),
            (0.62, "names a place in the user's code", f32::from(line.has_user_location())),
            (0.50, "length", scale(line.text.len() - usize::from(line.indent))),
            (-0.95, "lines like it", scale(copies[index] as usize)),
            (-0.98, "lines that start like it", scale(first_words[&first_word(line)])),
            (-0.40, "like the line above", f32::from(index > 0 && lines[index - 1].template == line.template)),
            (0.72, "blank lines around it", blanks[index]),
            (0.79, "in a finding", is_in(&|_| true)),
            (0.28, "opens a finding", is_in(&|it| it.head() == index)),
            (0.77, "in a test's report", is_in(&|it| it.kind == Role::Heading)),
            (0.81, "in a finding with a place", is_in(&|it| it.location.is_some())),
            (0.43, "in a finding with a message", is_in(&|it| it.message.is_some())),
            (0.72, "in the body of a failure", is_in(&|it| is_own && it.is_failure(log))),
            (0.34, "length of its finding", scale(finding.map_or(0, |it| it.lines.len()))),
            (-0.44, "depth in its finding", scale(finding.map_or(0, |it| index - it.head()))),
            (0.46, "indented under a failure", f32::from(is_under)),
            (-0.76, "lines from the failure above", scale(distance(above.last()))),
            (-0.69, "lines to the failure below", scale(distance(below.first()))),
            (-1.23, "outside the failed steps", f32::from(step.is_none() && judgement.is_ci_job())),
            (-0.43, "lines from the step's start", scale(index - start)),
            (-0.96, "lines to the step's end", scale((lines[end].number - line.number) as usize)),
            (-1.01, "new things said before the step's end", scale(news_below[index] - news_below[end])),
            (0.59, "near the step's end", ((end - index) as f32 / -NEAR_END).exp()),
        ]);
    }
}

/// A count as a value from 0 to about 2.
fn scale(count: usize) -> f32 {
    ((count + 1) as f32).ln() / 4.0
}

/// For each line, how many templates stand from it on, of lines that are not routine.
fn news_below(lines: &[Line]) -> Vec<usize> {
    use Role::*;
    let mut templates = FxHashSet::default();
    let mut counts = vec![0; lines.len()];
    for (line, count) in lines.iter().zip(&mut counts).rev() {
        if !matches!(line.role, Pass | Progress | Blank | Boilerplate | Frame | Logged) {
            templates.insert(line.template);
        }
        *count = templates.len();
    }
    counts
}

/// Tools set their reports off with blank lines, and print their progress without.
fn blanks_around(lines: &[Line]) -> Vec<f32> {
    let fade = |level: &mut f32, line: &Line| {
        *level = *level * BLANK_FADE + if line.role == Role::Blank { 3.0 * (1.0 - BLANK_FADE) } else { 0.0 };
        Some(*level)
    };
    let mut levels: Vec<f32> = lines.iter().scan(0.0, fade).collect();
    levels.iter_mut().rev().zip(lines.iter().rev().scan(0.0, fade)).for_each(|(above, below)| *above += below);
    levels
}
