//! Decides what each line of a log is worth: steps -> findings -> likeness -> worth.

mod findings;
mod likeness;
mod shape;
mod steps;
mod weights;
mod worth;

use rustc_hash::FxHashMap;

use super::Call;
use super::read::{Cue, Log, Role};
pub use findings::Finding;
pub use likeness::Group;
pub use shape::is_log;
pub use weights::Weights;

pub struct Judgement {
    /// Whether the call failed or its output reports a failure.
    pub failing: bool,
    pub findings: Vec<Finding>,
    /// Findings that are alike, by their indexes.
    pub groups: Vec<Group>,
    /// For each line, from 0 to about 1.
    pub worth: Vec<f32>,
}

pub fn judge(log: &Log, call: &Call, weights: &Weights) -> Judgement {
    let copies = copies(log);
    let steps = steps::failed_steps(log);
    let findings = findings::find(log, &copies, weights);
    let groups = likeness::group(log, &findings);
    let failing = call.failed
        || findings.iter().any(|finding| finding.is_failure(log))
        || log.lines.iter().any(|line| line.role == Role::Totals && line.cues.has(Cue::FailedCount));

    let mut appraisal = worth::Appraisal::new(log, &copies, weights);
    if failing {
        appraisal.failures(&findings, &groups, &steps);
        appraisal.endings(&findings, &steps, call.interrupted);
    }
    if !call.failed {
        appraisal.pass(&findings, &groups);
    }
    Judgement { failing, worth: appraisal.into_worth(), findings, groups }
}

/// For each line, how many lines of the log have its shape. What a program says once matters more.
fn copies(log: &Log) -> Vec<u32> {
    let mut counts = FxHashMap::<u64, u32>::with_capacity_and_hasher(log.lines.len(), Default::default());
    for line in &log.lines {
        *counts.entry(line.shape).or_default() += 1;
    }
    log.lines.iter().map(|line| counts[&line.shape]).collect()
}
