//! Cuts a log into findings: each a line that reports something, and the lines that elaborate it.

use std::ops::Range;

use super::Weights;
use crate::dehydrate::read::{Cue, Line, Log, Role};

/// A test's report may run this far past its last telling line: pytest prints whole functions.
const REPORT_REACH: f32 = 200.0;
const MESSAGE_REACH: f32 = 40.0;

pub struct Finding {
    /// Indexes of its lines. The first is its head.
    pub lines: Range<usize>,
    /// The role of its head.
    pub kind: Role,
    /// The first line that says what went wrong, which may be the head.
    pub message: Option<usize>,
    /// The first line that names a place in the user's code.
    pub location: Option<usize>,
}

impl Finding {
    pub fn head(&self) -> usize {
        self.lines.start
    }

    /// Whether it is sure enough to count as a failure whatever the exit code says.
    pub fn is_failure(&self, log: &Log) -> bool {
        match self.kind {
            Role::Heading => {
                self.is_explained() || !log.lines[self.head()].cues.has(Cue::Value) && self.names_failure(log)
            }
            Role::Diagnostic => log.lines[self.head()].cues.has(Cue::Error),
            kind => kind.reports_failure(),
        }
    }

    /// Numbered lists look like headings, so a bare one must also use a word of failure or a mark.
    fn names_failure(&self, log: &Log) -> bool {
        !log.text(&log.lines[self.head()]).trim_start().starts_with(|first: char| first.is_ascii_digit())
    }

    /// Whether it says what went wrong or where, and not only that something did.
    pub fn is_explained(&self) -> bool {
        self.message.is_some() || self.location.is_some_and(|line| line > self.head())
    }
}

/// How far one line carries the reader away from the finding above it.
pub fn stride(line: &Line, copies: u32, weights: &Weights) -> f32 {
    match line.role {
        Role::Blank => weights.stride_blank,
        Role::Frame | Role::Source | Role::Advice => weights.stride_frame,
        _ if line.red => weights.stride_red,
        Role::Pass => weights.stride_pass,
        Role::Progress if !line.cues.has(Cue::Value) => weights.stride_progress,
        Role::Warning => weights.stride_warning,
        _ if copies > 4 => weights.stride_common,
        _ if line.indent > 0 || line.cues.has(Cue::Value) => weights.stride_indented,
        _ => 1.0,
    }
}

pub fn find(log: &Log, copies: &[u32], weights: &Weights) -> Vec<Finding> {
    let mut findings: Vec<Finding> = Vec::new();
    // The distance from the last telling line of the last finding, while that is open.
    let mut distance = None;
    for (index, line) in log.lines.iter().enumerate() {
        let role = role_in_context(log, index);
        let follows_gap = index > 0 && line.number > log.lines[index - 1].number + 1;
        let open = findings.last_mut().zip(distance).filter(|_| !follows_gap);
        let is_message = matches!(role, Role::Error | Role::Diagnostic | Role::Logged | Role::Warning);
        let finding = match open {
            Some((finding, so_far)) if belongs(log, finding, so_far, index, role) => {
                let is_telling = role.reports_failure() || line.cues.has(Cue::Chained);
                distance = Some(if is_telling { 0.0 } else { so_far + stride(line, copies[index], weights) });
                finding.lines.end = index + 1;
                finding
            }
            _ if role.reports_failure() || matches!(role, Role::Warning | Role::Hint | Role::Diff) => {
                distance = Some(0.0);
                findings.push(Finding { lines: index..index + 1, kind: role, message: None, location: None });
                findings.last_mut().expect("just pushed")
            }
            _ => {
                distance = None;
                continue;
            }
        };
        let states_values = finding.kind == Role::Heading && index > finding.head() && is_value(line);
        if (is_message && (role != Role::Warning || finding.kind == role)) || states_values {
            finding.message.get_or_insert(index);
        }
        if line.has_user_location() {
            finding.location.get_or_insert(index);
        }
    }
    findings
}

fn is_value(line: &Line) -> bool {
    line.cues.has(Cue::Value) && matches!(line.role, Role::Plain | Role::Hint)
}

/// Some linters print a bare message, and mark it only by the ` --> place` on the next line.
fn role_in_context(log: &Log, index: usize) -> Role {
    let points_here =
        log.lines.get(index + 1).is_some_and(|next| next.cues.has(Cue::Pointer) && next.location.is_some());
    match log.lines[index].role {
        Role::Plain | Role::Hint | Role::Progress if points_here => Role::Diagnostic,
        role => role,
    }
}

fn belongs(log: &Log, finding: &Finding, distance: f32, index: usize, role: Role) -> bool {
    let (line, head) = (&log.lines[index], &log.lines[finding.head()]);
    let is_report = matches!(finding.kind, Role::Heading | Role::Trace);
    if distance > if is_report { REPORT_REACH } else { MESSAGE_REACH } {
        return false;
    }
    let is_sure = finding.kind.reports_failure();
    let is_nested = line.indent > head.indent && distance < 8.0;
    let awaits_message = is_report && finding.message.is_none();
    match role {
        Role::Totals | Role::Section | Role::StepFailed | Role::StepPassed | Role::Heading => false,
        Role::Pass => !is_report && distance < 2.0,
        _ if line.cues.has(Cue::Chained) => is_sure,
        Role::Trace => {
            awaits_message || (is_sure && distance < 1.0) || log.lines[index.saturating_sub(2)].cues.has(Cue::Chained)
        }
        Role::Diagnostic => finding.kind == Role::Heading && (awaits_message || is_nested) && distance < 8.0,
        Role::Error => {
            let continues = is_nested
                || finding.kind == Role::Logged
                    && distance < 1.0
                    && line.role != head.role
                    && !line.cues.has(Cue::ErrorLevel);
            let traced = log.lines[finding.head()..index].iter().rev().take(3).any(|above| above.role == Role::Frame)
                && is_report;
            awaits_message
                || traced
                || (is_sure && continues)
                || (finding.kind == Role::Heading
                    && line.location.is_none()
                    && (distance < 12.0 || log.text(line).starts_with("E ")))
        }
        Role::Logged => {
            is_sure
                && distance < 3.0
                && line.shape != head.shape
                && (finding.kind != Role::Logged || log.lines[index - 1].cues.has(Cue::ErrorLevel))
        }
        Role::Warning => is_sure && (finding.kind == Role::Heading && distance < 8.0 || is_nested),
        Role::Hint => {
            distance < if is_sure { 12.0 } else { 2.0 } && (finding.kind != Role::Hint || line.shape != head.shape)
                || (awaits_message && distance < 40.0)
        }
        Role::Diff => is_sure && distance < 8.0 || finding.kind == Role::Diff && !log.text(line).starts_with("diff"),
        _ => true,
    }
}
