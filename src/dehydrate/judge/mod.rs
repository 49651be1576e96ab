//! Decides what a log reports: its failed steps, its findings, and which of those repeat another.

mod content;
mod findings;
mod names;
mod repeats;
mod steps;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Call;
use super::read::{Cue, Log, Role};
pub use content::{counts_tests, is_log};
pub use findings::Finding;
pub use names::{Place, starts_with_number};
pub use repeats::Group;
pub use steps::{Step, step_at};

/// A line with this many copies is a part of the background.
pub const COMMON: u32 = 4;

pub struct Judgement {
    /// Whether the call failed or its output reports a failure.
    pub failing: bool,
    /// The failed steps of a CI job. Any other log has none.
    pub steps: Vec<Step>,
    pub findings: Vec<Finding>,
    pub groups: Vec<Group>,
    /// The lines that only name once more a test that failed.
    pub listed_again: FxHashSet<usize>,
    /// For each line, how common its template is.
    pub copies: Vec<u32>,
}

impl Judgement {
    pub fn is_ci_job(&self) -> bool {
        !self.steps.is_empty()
    }

    /// The one line that best says why the run failed.
    pub fn cause<'a>(&self, log: &'a Log) -> Option<&'a str> {
        let failures = || self.findings.iter().filter(|finding| finding.is_failure(log));
        let mentions = self.findings.iter().filter(|finding| finding.kind == Role::Mention);
        let telling = failures()
            .find_map(|finding| finding.message)
            .or(failures().chain(mentions).next().map(Finding::head))
            .or(log.lines.iter().rposition(|line| !matches!(line.role, Role::Blank | Role::Pass)))?;
        Some(log.text(&log.lines[telling]).trim())
    }

    pub fn first_of(&self, group: &Group) -> &Finding {
        &self.findings[group.members[0]]
    }
}

pub fn judge(log: &Log, call: &Call) -> Judgement {
    let copies = copies(log);
    let steps = steps::failed_steps(log, call.failed);
    let findings = findings::find(log, &copies);
    let failing = call.failed || !steps.is_empty() || reports_failure(log, &findings);
    let listed_again = repeats::listed_again(log, &findings);
    let groups = repeats::group(log, &findings, &listed_again, &steps, failing);
    Judgement { failing, steps, findings, groups, listed_again, copies }
}

/// Tests that pass may log the errors that they provoke, so beside passing totals only a full report counts.
fn reports_failure(log: &Log, findings: &[Finding]) -> bool {
    let mut totals = log.lines.iter().filter(|line| line.role == Role::Totals).peekable();
    let has_totals = totals.peek().is_some();
    let is_report = |finding: &Finding| match finding.kind {
        Role::Heading | Role::Diagnostic => true,
        _ => finding.location.or(finding.header).is_some(),
    };
    totals.any(|line| line.cues.has(Cue::FailedCount))
        || findings.iter().any(|finding| finding.is_failure(log) && (!has_totals || is_report(finding)))
}

/// A list of like lines is one thing said, so a line that follows its like counts for little.
fn copies(log: &Log) -> Vec<u32> {
    const WHOLE: u32 = 8;
    let runs = || log.lines.chunk_by(|a, b| a.template == b.template);
    let mut counts = FxHashMap::<u64, u32>::default();
    for run in runs() {
        *counts.entry(run[0].template).or_default() += WHOLE - 1 + run.len() as u32;
    }
    runs().flat_map(|run| std::iter::repeat_n(counts[&run[0].template] / WHOLE, run.len())).collect()
}
