//! Spreads worth from each finding, and from the end of each failed step, onto the lines around it.

use super::findings::stride;
use super::steps::Step;
use super::{Finding, Group, Weights};
use crate::dehydrate::read::{Cue, Line, Log, Role};

/// Worth below this is not followed further.
const NEGLIGIBLE: f32 = 0.01;
/// How far above a finding its context is looked for.
const LOOK_BACK: usize = 60;

pub struct Appraisal<'a> {
    log: &'a Log,
    copies: &'a [u32],
    weights: &'a Weights,
    worth: Vec<f32>,
}

impl<'a> Appraisal<'a> {
    pub fn new(log: &'a Log, copies: &'a [u32], weights: &'a Weights) -> Self {
        Self { log, copies, weights, worth: vec![0.0; log.lines.len()] }
    }

    pub fn into_worth(self) -> Vec<f32> {
        self.worth
    }

    pub fn failures(&mut self, findings: &[Finding], groups: &[Group], steps: &[Step]) {
        let w = self.weights;
        let mut strengths: Vec<f32> =
            findings.iter().map(|finding| self.strength(finding) * self.prominence(finding.head(), steps)).collect();
        // In a log that uses none of the usual words, the best of the weak signs must do.
        let best = strengths.iter().copied().fold(w.least_best, f32::max);
        strengths.iter_mut().for_each(|strength| *strength /= best);

        for group in groups {
            // A CI job may say the same in a step that passed and in the one that failed.
            let first = *group
                .members
                .iter()
                .find(|&&member| {
                    group.members.iter().take(50).all(|&other| strengths[other] * 0.5 <= strengths[member])
                })
                .unwrap_or(&group.members[0]);
            self.spread(&findings[first], strengths[first]);
            let others = group.members.iter().filter(|&&member| member != first);
            for (rank, &member) in others.enumerate().take(if group.is_folded() { 8 } else { usize::MAX }) {
                let (finding, strength) = (&findings[member], strengths[member]);
                let is_sure = finding.kind.reports_failure() && !group.is_folded();
                let share = if is_sure { w.alike_named } else { w.alike_folded * w.alike_decay.powi(rank as i32) };
                self.spread(finding, strength * share * w.alike_details);
                for index in [Some(finding.head()), finding.location].into_iter().flatten() {
                    self.raise(index, strength * share);
                }
                self.enclosing(finding.head(), strength * share);
            }
        }
    }

    /// How sure it is that a finding reports the failure.
    fn strength(&self, finding: &Finding) -> f32 {
        let (w, head) = (self.weights, &self.log.lines[finding.head()]);
        let mut strength = match finding.kind {
            Role::Heading if finding.is_explained() => 1.0,
            Role::Heading => w.bare_heading,
            Role::Trace => 1.0,
            Role::Diagnostic if head.cues.has(Cue::Error) || head.cues.has(Cue::ErrorLevel) => 1.0,
            Role::Diagnostic => w.diagnostic,
            Role::Error if finding.location.is_some() => 1.0,
            Role::Error => w.error,
            Role::Logged => w.logged,
            Role::Diff => w.diff,
            Role::Warning => w.warning,
            _ => w.hint,
        };
        if head.red {
            strength += (1.0 - strength) * w.red;
        }
        if !finding.kind.reports_failure() {
            strength /= (self.copies[finding.head()] as f32).powf(w.common_finding);
        }
        strength
    }

    /// How likely the failure is to be reported at this point of the log.
    fn prominence(&self, index: usize, steps: &[Step]) -> f32 {
        let w = self.weights;
        let rank = steps.partition_point(|step| step.end < index);
        let Some(step) = steps.get(rank) else { return w.after_step };
        let nearness = w.far + (1.0 - w.far) * (-((step.end - index) as f32) / w.near_lines).exp();
        let place = if index < step.start {
            w.before_step
        } else if rank > 0 {
            w.later_step
        } else {
            1.0
        };
        place * nearness
    }

    fn spread(&mut self, finding: &Finding, strength: f32) {
        if strength < NEGLIGIBLE * 4.0 {
            return;
        }
        let (log, w) = (self.log, self.weights);
        let (mut distance, mut level, mut last_telling) = (0.0, strength, finding.head());
        self.raise(finding.head(), strength);
        self.lead_up(finding.head(), finding.head().saturating_sub(LOOK_BACK), strength * w.lead_up);
        for index in finding.lines.clone().skip(1) {
            let line = &log.lines[index];
            if Some(index) == finding.message || line.role.reports_failure() || line.cues.has(Cue::Chained) {
                level *= if Some(index) == finding.message { 1.0 } else { w.next_message };
                let share =
                    if line.role == Role::Logged && Some(index) != finding.message { w.logged_detail } else { 1.0 };
                self.raise(index, level * share);
                self.lead_up(index, last_telling + 1, level * w.lead_up_inside);
                (distance, last_telling) = (0.0, index);
            } else {
                distance += stride(line, self.copies[index], w);
                let reach = if finding.kind == Role::Diff { w.diff_reach } else { w.reach };
                self.raise(index, level * self.share(index) * (-distance / reach).exp());
            }
        }
        self.places(finding, strength);
        self.enclosing(finding.head(), strength);
    }

    /// The user's own frames, wherever in the report they stand. Traces run both ways, so both ends count.
    fn places(&mut self, finding: &Finding, strength: f32) {
        let (log, w) = (self.log, self.weights);
        let is_place = |&index: &usize| log.lines[index].has_user_location() && log.lines[index].role != Role::Warning;
        let mut rank = 0;
        let (mut last, mut plain_run) = (None, 0);
        for index in finding.lines.clone() {
            let line = &log.lines[index];
            if line.cues.has(Cue::Chained) || line.role == Role::Trace {
                rank = 0;
            }
            if line.role == Role::Error {
                last.take().inspect(|&last| self.raise(last, strength * w.place));
            }
            plain_run = if matches!(line.role, Role::Plain | Role::Progress) && line.indent == 0 {
                plain_run + 1
            } else {
                plain_run
            };
            if is_place(&index) && (finding.kind == Role::Heading || plain_run < 8) {
                self.raise(index, strength * w.place * w.next_place.powi(rank));
                (rank, last) = (rank + 1, Some(index));
            }
        }
        // An error inside a library's header is the fault of the user's line that led there.
        if finding.kind.reports_failure() && log.lines[finding.head()].cues.has(Cue::Library) {
            (finding.head().saturating_sub(12)..finding.head())
                .rfind(is_place)
                .inspect(|&index| self.raise(index, strength * w.place));
        }
    }

    /// The line above that a finding is indented under: a linter's file name, a test's suite.
    fn enclosing(&mut self, head: usize, strength: f32) {
        let lines = &self.log.lines;
        let parent = (head.saturating_sub(LOOK_BACK)..head)
            .rfind(|&index| lines[index].role != Role::Blank && lines[index].indent < lines[head].indent);
        if let Some(parent) = parent.filter(|&parent| lines[parent].role == Role::Plain) {
            let is_file = !self.log.text(&lines[parent]).trim().contains(' ');
            self.raise(parent, strength * if is_file { self.weights.place } else { self.weights.enclosing });
        }
    }

    /// The lines just above `index`, down to `floor`.
    fn lead_up(&mut self, index: usize, floor: usize, level: f32) {
        self.backwards(floor..index, level, self.weights.lead_up_reach);
    }

    fn backwards(&mut self, lines: std::ops::Range<usize>, level: f32, reach: f32) {
        let mut distance = 0.0;
        for index in lines.rev() {
            let level = level * (-distance / reach).exp();
            if level < NEGLIGIBLE {
                break;
            }
            self.raise(index, level * self.share(index));
            distance += stride(&self.log.lines[index], self.copies[index], self.weights);
        }
    }

    /// What a failed step said last, and its totals.
    pub fn endings(&mut self, findings: &[Finding], steps: &[Step], interrupted: bool) {
        let (log, w) = (self.log, self.weights);
        for (rank, step) in steps.iter().enumerate() {
            let level = w.later_step.powi(rank as i32);
            let within = findings.partition_point(|finding| finding.head() < step.start)
                ..findings.partition_point(|finding| finding.head() < step.end);
            let is_explained =
                findings[within].iter().any(|finding| finding.kind.reports_failure() && finding.is_explained());
            self.backwards(
                step.start..step.end,
                level * if is_explained { w.ending_explained } else { w.ending },
                w.ending_reach,
            );
            self.totals(step.start..step.end, level * w.totals);
            if step.end < log.lines.len() {
                self.raise(step.end, level * w.verdict);
                if log.lines[step.start].role == Role::StepStart {
                    self.raise(step.start, level * w.command);
                }
            }
        }
        // After a time-out, the last lines show what hung.
        self.last_lines(if interrupted { 3 } else { 1 }, if interrupted { 1.0 } else { w.last_line });
    }

    /// A pass is its totals, its distinct warnings, and what else it said only once near the end.
    pub fn pass(&mut self, findings: &[Finding], groups: &[Group]) {
        let log = self.log;
        let has_totals = self.totals(0..log.lines.len(), 1.0);
        let mut warnings: Vec<_> = groups
            .iter()
            .filter(|group| matches!(findings[group.members[0]].kind, Role::Warning | Role::Diagnostic))
            .collect();
        // What is said once matters more than what is said of every file.
        warnings.sort_by_key(|group| group.members.len());
        for (rank, group) in warnings.into_iter().enumerate().take(8) {
            let (finding, level) = (&findings[group.members[0]], 0.8 * 0.7f32.powi(rank as i32));
            self.raise(finding.head(), level);
            finding.location.filter(|&line| line <= finding.head() + 2).inspect(|&line| self.raise(line, level));
            self.enclosing(finding.head(), level);
        }
        if !has_totals {
            self.last_lines(2, 0.8);
            for index in (0..log.lines.len()).filter(|&index| matches!(log.lines[index].role, Role::Plain | Role::Hint))
            {
                self.raise(index, 0.8 / self.copies[index] as f32);
            }
        }
    }

    /// Raises the last totals among `lines`, and returns whether there are any.
    fn totals(&mut self, lines: std::ops::Range<usize>, level: f32) -> bool {
        let log = self.log;
        let (mut passed, mut failed) = (0, 0);
        for index in lines.rev().filter(|&index| log.lines[index].role == Role::Totals) {
            let rank = if log.lines[index].cues.has(Cue::FailedCount) { &mut failed } else { &mut passed };
            self.raise(index, level * self.weights.earlier_totals.powi(*rank));
            *rank += 1;
        }
        passed + failed > 0
    }

    fn last_lines(&mut self, count: usize, level: f32) {
        let log = self.log;
        let said =
            (0..log.lines.len()).rev().filter(|&index| !matches!(log.lines[index].role, Role::Blank | Role::Advice));
        said.take(count).for_each(|index| self.raise(index, level));
    }

    /// The share of its surroundings' worth that a line takes.
    fn share(&self, index: usize) -> f32 {
        let (w, line): (_, &Line) = (self.weights, &self.log.lines[index]);
        let share = match line.role {
            Role::Blank => return 0.0,
            Role::Pass => w.pass,
            Role::Advice => w.advice,
            _ if line.cues.has(Cue::Library) => w.library,
            Role::Source if line.cues.has(Cue::Value) => w.value,
            Role::Source => w.source,
            Role::Frame => w.frame,
            _ if line.cues.has(Cue::Value) || line.red => return w.value,
            Role::Progress => w.progress,
            Role::Warning => w.warning_detail,
            Role::Note => w.note,
            Role::Plain => w.plain,
            _ => w.telling,
        };
        share / (self.copies[index] as f32).powf(w.common_line)
    }

    fn raise(&mut self, index: usize, worth: f32) {
        self.worth[index] = self.worth[index].max(worth);
    }
}
