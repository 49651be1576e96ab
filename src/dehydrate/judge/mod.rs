//! Decides what each line of a log is worth: steps -> findings -> likeness -> worth.

mod content;
mod failure;
mod findings;
mod likeness;
mod steps;
mod success;
mod surroundings;
mod weights;
mod worth;

use rustc_hash::FxHashMap;

use super::Call;
use super::read::{Cue, Log, Role};
pub use content::is_log;
pub use findings::Finding;
pub use likeness::Group;
pub use weights::Weights;
pub use worth::ESSENTIAL;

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
    let failing = call.failed || reports_failure(log, &findings);
    let is_placed = findings.iter().any(|finding| finding.location.is_some() && finding.is_failure(log));

    let mut worth = worth::Worth::new(log, &copies, weights);
    if failing {
        failure::damp_noise(&mut worth, &findings, &groups, &steps);
        failure::appraise_findings(&mut worth, &findings, &groups, &steps);
        surroundings::appraise_endings(&mut worth, &findings, &steps, call.interrupted);
        surroundings::appraise_oddities(&mut worth, &steps, is_placed);
        if !is_placed && !steps::is_ci_job(log, &steps) {
            surroundings::appraise_novelties(&mut worth);
        }
        if !findings.iter().any(|finding| finding.is_failure(log)) && !steps::is_ci_job(log, &steps) {
            surroundings::appraise_complaints(&mut worth, &findings, &groups);
            surroundings::appraise_outliers(&mut worth);
        }
    }
    // A run that fails with no error to point at may have been told to fail on its warnings.
    if !call.failed || !(is_placed || steps::is_ci_job(log, &steps)) {
        success::appraise_warnings(&mut worth, &findings, &groups);
    }
    if !call.failed {
        success::appraise_results(&mut worth);
    }
    success::appraise_prints(&mut worth);
    Judgement { failing, worth: worth.of_line, findings, groups }
}

/// Tests that pass may log the errors that they provoke, so beside passing totals only a full report counts.
fn reports_failure(log: &Log, findings: &[Finding]) -> bool {
    let mut totals = log.lines.iter().filter(|line| line.role == Role::Totals).peekable();
    let has_totals = totals.peek().is_some();
    let is_report = |finding: &Finding| finding.kind == Role::Heading || finding.location.is_some();
    totals.any(|line| line.cues.has(Cue::FailedCount))
        || findings.iter().any(|finding| finding.is_failure(log) && (!has_totals || is_report(finding)))
}

/// For each line, how common its template is: what a program says once matters more.
/// A list of like lines is one thing said, so a line that follows its like counts for little.
fn copies(log: &Log) -> Vec<u32> {
    const WHOLE: u32 = 8;
    let mut counts = FxHashMap::<u64, u32>::with_capacity_and_hasher(log.lines.len(), Default::default());
    let mut previous = None;
    for line in &log.lines {
        *counts.entry(line.template).or_default() += if previous == Some(line.template) { 1 } else { WHOLE };
        previous = Some(line.template);
    }
    log.lines.iter().map(|line| counts[&line.template] / WHOLE).collect()
}
