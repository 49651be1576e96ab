//! What belongs to a failure beside its name: the marked code, its values and causes, the user's frames, the fix.

use super::Selection;
use crate::dehydrate::judge::Finding;
use crate::dehydrate::read::{Cue, Line, Log, Role};

/// The most lines of each kind that are taken from one failure.
const MOST_MARKED: usize = 6;
const MOST_VALUES: usize = 12;
const MOST_CAUSES: usize = 8;
const MOST_FRAMES: usize = 2;
const MOST_FIX_LINES: usize = 4;
/// So many of the lines within reach after a head or a message are taken to explain it.
const EXPLAINING_LINES: usize = 2;
const EXPLAINING_REACH: usize = 6;
/// A code frame without a margin is a line and its carets.
const BARE_FRAME: usize = 2;

/// Whether the line is marked as in `> 12 | total += 1`.
pub fn has_arrow(log: &Log, index: usize) -> bool {
    log.unlabelled(&log.lines[index]).trim_start().starts_with("> ")
}

fn is_carets(log: &Log, index: usize) -> bool {
    log.lines.get(index).is_some_and(|line| {
        let marks = log.unlabelled(line).trim_start_matches([' ', '\t', '|', '│', ':', '·']);
        line.role == Role::Source && (marks.starts_with(['^', '~']) || (marks.starts_with('-') && marks.contains('^')))
    })
}

/// The lines that a tool marks in its code frames, with the carets under them. Some print the frame above the error.
pub fn marked_code<'a>(log: &'a Log, finding: &'a Finding) -> impl Iterator<Item = usize> {
    let head = finding.head();
    let has_frame_above = finding.kind == Role::Error && head >= BARE_FRAME && is_carets(log, head - 1);
    let start = if has_frame_above { head - BARE_FRAME } else { head };
    let end = finding.own_lines(log).end.max(head + 1 + BARE_FRAME).min(finding.lines.end);
    let is_marked = move |&index: &usize| {
        let is_code = log.lines[index].role == Role::Source || finding.message == Some(index + 1);
        let is_library = index > 0 && log.lines[index - 1].cues.has(Cue::Library);
        (is_code && has_arrow(log, index)) || is_carets(log, index) || (is_carets(log, index + 1) && !is_library)
    };
    (start..end).filter(is_marked).take(MOST_MARKED)
}

pub fn quote_details(selection: &mut Selection, finding: &Finding, is_noise: &[bool]) {
    let (log, lines) = (selection.log, &selection.log.lines);
    // A test's report is all its own. After any other finding, the program may have gone on.
    let own_end = finding.own_lines(log).end;
    let body_end = if finding.kind == Role::Heading { finding.lines.end } else { own_end };
    let up_to =
        |end: usize, test: fn(&Line) -> bool| (finding.head() + 1..end).filter(move |&index| test(&lines[index]));

    for start in [Some(finding.head()), finding.message].into_iter().flatten() {
        let next =
            (start + 1..finding.lines.end).take(EXPLAINING_REACH).take_while(|&index| lines[index].role != Role::Frame);
        let said = next.filter(|&index| !is_noise[index] && log.text(&lines[index]).contains(char::is_alphabetic));
        let said = said.take_while(|&index| index < own_end || lines[index].role != Role::Progress);
        selection.quote_all(said.take(if start + 1 < own_end { EXPLAINING_LINES } else { 1 }));
    }
    let is_value = |line: &Line| {
        line.cues.has(Cue::Changed)
            || (line.cues.has(Cue::Value) && !matches!(line.role, Role::Source | Role::Boilerplate))
    };
    selection.quote_all(up_to(body_end, is_value).take(MOST_VALUES));
    let is_cause = |line: &Line| line.role.reports_failure() || line.cues.has(Cue::Chained);
    selection.quote_new(up_to(finding.lines.end, is_cause).take(MOST_CAUSES));
    // Traces run both ways, so both ends count.
    let mut frames = up_to(body_end, Line::has_user_location).filter(|&index| !is_noise[index]);
    selection.quote_new(frames.clone().take(MOST_FRAMES).chain(frames.next_back()));
    if let Some(fix) = up_to(finding.lines.end, |line| line.cues.has(Cue::Fix) && line.role != Role::Boilerplate).next()
    {
        quote_fix(selection, fix, finding.lines.end);
    }
}

/// A suggestion, and the code under it: of a diff, only the lines that change.
fn quote_fix(selection: &mut Selection, fix: usize, end: usize) {
    let lines = &selection.log.lines;
    let is_change = |&index: &usize| lines[index].cues.has(Cue::Changed);
    let below = (fix + 1..end).skip_while(|&index| lines[index].role == Role::Blank);
    let code = below.take_while(|index| lines[*index].role == Role::Source || is_change(index));
    let is_diff = code.clone().any(|index| is_change(&index));
    selection.quote(fix);
    selection.quote_all(code.filter(|index| !is_diff || is_change(index)).take(MOST_FIX_LINES));
}
