//! Cuts a log into findings: each a line that reports something, and the lines that elaborate it.

use std::ops::Range;

use super::COMMON;
use crate::dehydrate::read::{Cue, Line, Log, Role, file_in};

// Distances from a finding's last telling line, in ordinary lines.
const ADJACENT: f32 = 1.0;
const CLOSE: f32 = 3.0;
const NEAR: f32 = 10.0;
const MESSAGE_REACH: f32 = 40.0;
/// A test's report may run this far between telling lines: pytest prints whole functions.
const REPORT_REACH: f32 = 200.0;

pub struct Finding {
    /// Indexes of its lines. The first is its head.
    pub lines: Range<usize>,
    /// The role of its head.
    pub kind: Role,
    /// The first line that says what went wrong, which may be the head.
    pub message: Option<usize>,
    /// The first line that names a place in the user's code.
    pub location: Option<usize>,
    /// The file's name that it is indented under, as in ESLint's report.
    pub header: Option<usize>,
}

impl Finding {
    pub fn head(&self) -> usize {
        self.lines.start
    }

    /// Whether it is sure enough to count as a failure whatever the exit code says.
    pub fn is_failure(&self, log: &Log) -> bool {
        let head = &log.lines[self.head()];
        match self.kind {
            // Any numbered list looks like a list of failed tests.
            Role::Heading => self.is_explained() || !log.is_numbered(head),
            Role::Diagnostic => head.cues.has(Cue::Error) || head.cues.has(Cue::ErrorLevel),
            kind => kind.reports_failure(),
        }
    }

    /// Whether it says what went wrong or where, and not only that something did.
    pub fn is_explained(&self) -> bool {
        self.message.is_some() || self.location.is_some_and(|line| line > self.head())
    }

    pub fn has_column(&self, log: &Log) -> bool {
        has_column(log, &log.lines[self.head()])
    }

    /// Some runners print what a test said first, and then that it failed.
    pub fn precedes_failed_test(&self, log: &Log) -> bool {
        let is_verdict = |line: &&Line| {
            matches!(line.role, Role::Heading | Role::Pass | Role::Totals) && !line.cues.has(Cue::Started)
        };
        log.lines[self.lines.end..]
            .iter()
            .take(REPORT_REACH as usize)
            .find(is_verdict)
            .is_some_and(|line| line.role == Role::Heading)
    }

    /// Its lines up to the first that could as well be the program's next word.
    pub fn own_lines(&self, log: &Log) -> Range<usize> {
        let is_other = |&index: &usize| {
            let line = &log.lines[index];
            line.indent == 0 && matches!(line.role, Role::Plain | Role::Progress | Role::Mention | Role::Warning)
        };
        let last_telling = self.message.max(self.location.filter(|_| self.is_report())).unwrap_or(self.head());
        self.head()..(last_telling + 1..self.lines.end).find(is_other).unwrap_or(self.lines.end)
    }

    /// Whether its message is expected further down.
    fn is_report(&self) -> bool {
        matches!(self.kind, Role::Heading | Role::Trace)
    }

    fn take(&mut self, index: usize, line: &Line, role: Role) {
        self.lines.end = index + 1;
        let is_message = match role {
            Role::Error | Role::Diagnostic | Role::Logged => true,
            Role::Warning => self.kind == Role::Warning,
            Role::Plain | Role::Mention => self.kind == Role::Heading && line.cues.has(Cue::Value),
            _ => false,
        };
        self.message = self.message.or(is_message.then_some(index));
        self.location = self.location.or(line.has_user_location().then_some(index));
    }

    /// Whether the line at `index`, so far from the last telling one, is still a part of this.
    fn continues(&self, log: &Log, index: usize, role: Role, distance: f32) -> bool {
        let (line, above, head) = (&log.lines[index], &log.lines[index - 1], &log.lines[self.head()]);
        if log.follows_gap(index) || distance > if self.is_report() { REPORT_REACH } else { MESSAGE_REACH } {
            return false;
        }
        let is_sure = self.kind.reports_failure();
        let is_test = self.kind == Role::Heading;
        let is_nested = is_sure && line.indent > head.indent && distance < NEAR;
        let awaits_message = self.is_report() && self.message.is_none();
        let just_above = || log.lines[self.head()..index].iter().rev().take(3);
        match role {
            Role::Totals | Role::Section | Role::StepFailed | Role::StepPassed | Role::Heading => false,
            Role::Pass => !self.is_report() && distance < CLOSE,
            _ if line.cues.has(Cue::Chained) => is_sure,
            Role::Trace => {
                awaits_message || (is_sure && distance < ADJACENT) || just_above().any(|l| l.cues.has(Cue::Chained))
            }
            // A task's failure may be followed by a whole linter's report, whose lines are findings of their own.
            Role::Diagnostic if !awaits_message && has_column(log, line) => false,
            Role::Diagnostic => is_test && (awaits_message || is_nested) && distance < NEAR,
            // Each item of a list of like complaints is a finding of its own.
            Role::Error if above.template == line.template && !log.unlabelled(line).starts_with("E ") => false,
            Role::Mention
                if above.template == line.template && line.indent == 0 && file_in(log.text(line)).is_some() =>
            {
                false
            }
            Role::Error => {
                let ends_trace = self.is_report() && just_above().any(|line| line.role == Role::Frame);
                let is_logged_exception =
                    self.kind == Role::Logged && distance < ADJACENT && !line.cues.has(Cue::ErrorLevel);
                let is_assertion = is_test && (distance < NEAR || log.unlabelled(line).starts_with("E "));
                awaits_message || is_nested || ends_trace || is_logged_exception || is_assertion
            }
            Role::Logged if self.kind == Role::Logged => {
                above.cues.has(Cue::ErrorLevel) && line.template != head.template
            }
            Role::Logged => is_sure && distance < CLOSE && line.template != above.template,
            Role::Warning => is_nested || (is_test && distance < NEAR),
            Role::Mention if is_sure && above.role == Role::Frame => true,
            Role::Mention if is_sure => distance < if awaits_message { MESSAGE_REACH } else { NEAR },
            Role::Mention if self.kind == Role::Warning => line.indent > 0 && distance < CLOSE,
            Role::Mention => self.kind == Role::Diff || (distance < CLOSE && line.template != head.template),
            Role::Diff if self.kind == Role::Diff => !log.text(line).starts_with("diff"),
            Role::Diff => is_sure && distance < NEAR,
            // A linter has gone on to the next file.
            Role::Plain => self.is_report() || line.indent >= head.indent || above.role != Role::Blank,
            _ => true,
        }
    }
}

/// Whether a line gives a line number and a column, or is a title, as compilers and linters write them.
fn has_column(log: &Log, line: &Line) -> bool {
    line.cues.has(Cue::Title) || log.place(line).is_some_and(|place| place.matches([':', ',']).count() > 1)
}

/// How far one line carries the reader away from the finding above it.
fn stride(line: &Line, copies: u32) -> f32 {
    match line.role {
        Role::Frame | Role::Source | Role::Boilerplate => 0.0,
        Role::Blank => 1.5,
        Role::Pass => NEAR,
        _ if line.red => 1.0,
        Role::Progress | Role::Warning if !line.cues.has(Cue::Value) => CLOSE,
        _ if line.indent > 0 || line.cues.has(Cue::Value) => 0.4,
        _ if copies >= COMMON => CLOSE,
        _ => 1.0,
    }
}

pub fn find(log: &Log, copies: &[u32]) -> Vec<Finding> {
    let mut findings: Vec<Finding> = Vec::new();
    let (mut distance, mut header) = (0.0, None);
    for (index, line @ &Line { role, .. }) in log.lines.iter().enumerate() {
        if line.indent == 0 && role != Role::Blank {
            let text = log.unlabelled(line);
            header = (role == Role::Plain && !text.contains(' ') && file_in(text).is_some()).then_some(index);
        }
        let open = findings.last().filter(|finding| finding.lines.end == index);
        let is_under_header = header.is_some() && log.is_numbered(line) && matches!(role, Role::Error | Role::Warning);
        if !is_under_header && open.is_some_and(|finding| finding.continues(log, index, role, distance)) {
            // Testing Library prints the whole page between a test's message and its place.
            let is_page = open.is_some_and(|finding| finding.kind == Role::Heading && finding.location.is_none())
                && log.text(line).trim_ascii_start().starts_with("</");
            let is_telling = role.reports_failure() || line.cues.has(Cue::Chained) || is_page;
            distance = if is_telling { 0.0 } else { distance + stride(line, copies[index]) };
        } else if role.reports_failure() || matches!(role, Role::Warning | Role::Mention | Role::Diff | Role::Section) {
            let header = header.filter(|_| line.location.is_none());
            findings.push(Finding { lines: index..index, kind: role, message: None, location: None, header });
            distance = 0.0;
        } else {
            continue;
        }
        findings.last_mut().expect("open or just begun").take(index, line, role);
    }
    findings
}
