//! pytest prints whole functions in its reports, and whole tracebacks among its warnings. Neither reports anything.

use memchr::memchr_iter;

use super::cues::Cues;
use super::{Cue, Line, Log, Role};

/// A shorter way from a test's name to its error is worth reading.
const LONG_LISTING: usize = 24;
/// In bytes. A report that is longer is cut as any other.
pub const LONGEST_REPORT: usize = 24 * 1024;

/// Whether the line is `___ name ___`, which opens a test's report.
pub fn opens_report(text: &[u8]) -> bool {
    text.starts_with(b"_") && text.trim_ascii_end().ends_with(b"_")
}

/// The next report's name does, or the next section's.
fn ends_report(text: &[u8]) -> bool {
    text.starts_with(b"__") || text.starts_with(b"==")
}

/// How much of what follows a report's first line belongs to the report.
pub fn report_length(rest: &[u8]) -> Option<usize> {
    memchr_iter(b'\n', rest).map(|at| at + 1).find(|&at| ends_report(&rest[at..]))
}

pub fn apply(log: &mut Log) {
    let mut is_in_report = false;
    for index in 0..log.lines.len() {
        let line = &log.lines[index];
        if matches!(line.role, Role::Heading | Role::Section | Role::Totals) {
            is_in_report = line.role == Role::Heading && opens_report(log.unlabelled(line).as_bytes());
        }
        if is_in_report && (line.role == Role::Heading || line.cues.has(Cue::Chained)) {
            quiet_listing(log, index);
        } else if line.role == Role::Section && log.text(line).contains("= warnings summary =") {
            quiet_warnings(log, index);
        } else if line.cues.has(Cue::ErrorLevel)
            && log.unlabelled(line).starts_with("ERROR ")
            && log.text(line).contains(".py::")
        {
            // The summary names a test that could not be set up.
            log.lines[index].role = Role::Heading;
        }
    }
}

fn quiet(line: &mut Line) {
    if line.role != Role::Blank {
        (line.role, line.cues, line.location) = (Role::Boilerplate, Cues::default(), None);
    }
}

/// Between a test's name and its first `E` line, only the frames and the marked lines tell anything.
fn quiet_listing(log: &mut Log, head: usize) {
    let is_error = |index: usize| log.unlabelled(&log.lines[index]).starts_with("E ");
    let is_end = |&index: &usize| {
        let text = log.unlabelled(&log.lines[index]);
        is_error(index)
            || log.follows_gap(index)
            || ends_report(text.as_bytes())
            || log.lines[index].cues.has(Cue::Chained)
    };
    let Some(end) = (head + 1..log.lines.len()).find(is_end) else { return };
    // Of a report whose error was not kept, only the name is of use.
    let is_cut = log.follows_gap(end);
    if !is_cut && (!is_error(end) || end - head <= LONG_LISTING) {
        return;
    }
    let is_frame =
        |line: &Line| line.indent == 0 && line.location.as_ref().is_some_and(|at| at.start == line.text.start);
    // Where the error arose in a function that the test called, the error says what went wrong, and not the call.
    let is_deep = log.lines[head + 1..end].iter().any(is_frame);
    for index in head + 1..end {
        let is_marked = log.unlabelled(&log.lines[index]).starts_with('>');
        let line = &mut log.lines[index];
        if is_cut || !(is_marked || is_frame(line)) {
            quiet(line);
        } else if is_deep {
            (line.role, line.cues) = (Role::Frame, line.cues.without(Cue::Value));
        }
    }
}

fn quiet_warnings(log: &mut Log, section: usize) {
    let is_end = |&index: &usize| log.follows_gap(index) || log.unlabelled(&log.lines[index]).starts_with(['=', '-']);
    let end = (section + 1..log.lines.len()).find(is_end).unwrap_or(log.lines.len());
    for index in section + 1..end {
        let line = &mut log.lines[index];
        if line.indent > 0 && line.location.is_some() && line.role != Role::Frame {
            line.role = Role::Warning;
        } else if line.indent > 0 {
            quiet(line);
        }
    }
}
