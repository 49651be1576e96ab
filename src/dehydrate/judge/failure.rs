//! What is worth quoting from a run that failed: its findings, each as far as it is sure and prominent.

use super::likeness::{MOST_NAMED, Repeat, repeat};
use super::steps::{Step, is_ci_job};
use super::worth::{DETAIL, NEGLIGIBLE, Worth};
use super::{Finding, Group, Weights};
use crate::dehydrate::read::{Cue, Line, Role};

/// How many members of a folded group can still be named, as examples.
const EXAMPLES: usize = 8;
/// How far above an error in a library's header the user's line that led there may stand.
const INSTANTIATION_LINES: usize = 12;
/// The same for an error that names no place, and whose tool may have named it first.
const HEADER_LINES: usize = 3;
/// Outside a test's report, this many unindented lines since the last frame mean that the program has moved on.
const STRAY_LINES: usize = 8;
/// How many of a long run of like lines are shown before its last.
const LISTED: usize = 6;

/// Standing next to a failure does not make a warning, a repeat or a framework's frame a part of it.
pub fn damp_noise(worth: &mut Worth, findings: &[Finding], groups: &[Group], steps: &[Step]) {
    let (lines, w) = (&worth.log.lines, worth.weights);
    let is_local = !is_ci_job(worth.log, steps);
    for finding in findings {
        if finding.kind == Role::Warning {
            worth.damp(finding.own_lines(worth.log), if is_local { w.local_warning_detail } else { w.warning_detail });
        } else if is_local && finding.location.is_some() {
            worth.damp(finding.lines.clone().filter(|&index| lines[index].cues.has(Cue::Library)), 0.0);
        }
    }
    if is_local {
        let is_reported = findings.iter().any(|finding| finding.is_failure(worth.log));
        let is_noise = |&index: &usize| {
            lines[index].role == Role::Boilerplate
                || is_library_source(lines, index)
                || (is_reported && is_filler(lines, index))
        };
        worth.damp((0..lines.len()).filter(is_noise), 0.0);
    }
    for group in groups {
        let first = &findings[group.members[0]];
        for finding in group.members[1..].iter().map(|&member| &findings[member]) {
            if group.is_folded || (is_local && repeat(worth.log, finding, first).is_some()) {
                worth.damp(finding.own_lines(worth.log), if is_local { 0.0 } else { w.repeat_detail });
            }
        }
    }
}

/// Python prints a line of code under each frame, and carets under that.
fn is_library_source(lines: &[Line], index: usize) -> bool {
    let frame = index.checked_sub(if lines[index].role == Role::Source { 2 } else { 1 }).map(|at| &lines[at]);
    frame.is_some_and(|frame| {
        frame.role == Role::Frame && frame.cues.has(Cue::Library) && lines[index].indent > frame.indent
    }) && lines[index].location.is_none()
}

/// The inside of a long run of like lines, such as the rows that a comparison found equal.
fn is_filler(lines: &[Line], index: usize) -> bool {
    let (line, around) = (&lines[index], lines.get(index.wrapping_sub(LISTED)..index + 2));
    line.role == Role::Plain
        && !line.cues.has(Cue::Value)
        && line.location.is_none()
        && around.is_some_and(|around| around.iter().all(|other| other.template == line.template))
}

pub fn appraise_findings(worth: &mut Worth, findings: &[Finding], groups: &[Group], steps: &[Step]) {
    let (w, is_local) = (worth.weights, !is_ci_job(worth.log, steps));
    // Of more failures than can be named, the first are wanted, as a person would work through them.
    let is_placed = |group: &&Group| findings[group.members[0]].location.is_some();
    let is_crowded = is_local && groups.iter().filter(is_placed).count() > MOST_NAMED;
    let prominence = |finding: &Finding| if is_crowded { 1.0 } else { prominence(finding.head(), steps, w) };
    let weigh = |finding: &Finding| sureness(worth, finding) * prominence(finding);
    let mut strengths: Vec<f32> = findings.iter().map(weigh).collect();
    // What went wrong first is often the cause of the rest, however far from the end it stands.
    if let Some(first) =
        findings.iter().position(|finding| finding.head() >= steps[0].start && finding.is_failure(worth.log))
        && findings[first].head() < steps[0].end
    {
        strengths[first] = strengths[first].max(sureness(worth, &findings[first]) * w.first);
    }
    // In a log that uses none of the usual words, the best of the weak signs must do.
    let best = strengths.iter().copied().fold(w.least_best, f32::max);
    strengths.iter_mut().for_each(|strength| *strength /= best);

    let mut ranked: Vec<(usize, &Group)> = groups.iter().map(|group| (spokesman(group, &strengths), group)).collect();
    // Among equals, one fault that shows in many places comes first.
    ranked.sort_by(|a, b| strengths[b.0].total_cmp(&strengths[a.0]).then(b.1.is_folded.cmp(&a.1.is_folded)));
    for (rank, (first, group)) in ranked.into_iter().enumerate() {
        // Each further failure is told more briefly, and past a dozen they begin to go unnamed.
        let naming = (MOST_NAMED as f32 / (rank + 1) as f32).min(1.0).powf(w.crowding);
        let most = if is_local { w.local_detail } else { w.ci_detail };
        let detail = most / (1.0 + rank as f32).powf(w.later_detail);
        spread(worth, &findings[first], strengths[first] * naming, detail);

        let others = group.members.iter().filter(|&&member| member != first);
        for (rank, &member) in others.enumerate().take(if group.is_folded { EXAMPLES } else { MOST_NAMED }) {
            let finding = &findings[member];
            let is_named = finding.kind != Role::Mention && !group.is_folded;
            let share = if is_named { w.alike_named } else { w.alike_folded * w.alike_decay.powi(rank as i32) };
            let level = strengths[member] * naming * share;
            let is_verbatim = finding.message == Some(finding.head())
                && worth.log.lines[finding.head()].identity == worth.log.lines[findings[first].head()].identity;
            match is_local.then(|| repeat(worth.log, finding, &findings[first])).flatten() {
                // These are named by their places, in the note that counts them.
                _ if is_verbatim => worth.raise_enclosing(finding.head(), level),
                Some(Repeat::Elsewhere) if is_named => {}
                Some(Repeat::UnderAnotherName) => worth.raise(finding.head(), level),
                _ => spread(worth, finding, level, w.alike_detail),
            }
        }
    }
}

/// The first member, unless that stands in a step that passed and another in the one that failed.
fn spokesman(group: &Group, strengths: &[f32]) -> usize {
    let best = group.members.iter().map(|&member| strengths[member]).fold(0.0, f32::max);
    group.members.iter().copied().find(|&member| strengths[member] >= best / 2.0).unwrap_or(group.members[0])
}

/// How sure it is that a finding reports a failure.
fn sureness(worth: &Worth, finding: &Finding) -> f32 {
    let (w, head) = (worth.weights, &worth.log.lines[finding.head()]);
    let sureness = match finding.kind {
        Role::Heading if finding.is_explained() => 1.0,
        Role::Heading => w.bare_heading,
        Role::Trace => 1.0,
        Role::Diagnostic if finding.is_failure(worth.log) => 1.0,
        Role::Diagnostic => w.diagnostic,
        Role::Error if finding.location.is_some() => 1.0,
        Role::Error => w.error,
        Role::Logged => w.logged,
        Role::Diff => w.diff,
        Role::Section => w.section,
        Role::Warning if head.has_user_location() => w.located_warning,
        Role::Warning => w.warning,
        _ if finding.location.is_some_and(|line| line <= finding.head() + 2) => w.located_hint,
        _ => w.hint,
    };
    let sureness = if head.red { sureness + (1.0 - sureness) * w.red } else { sureness };
    match worth.copies[finding.head()] {
        copies @ 2.. if !finding.kind.reports_failure() => sureness / (copies as f32).powf(w.common_finding),
        _ => sureness,
    }
}

/// How likely the failure is to be reported at this point of the log.
fn prominence(index: usize, steps: &[Step], w: &Weights) -> f32 {
    let rank = steps.partition_point(|step| step.end < index);
    let Some(step) = steps.get(rank) else { return w.after_step };
    let nearness = w.far + (1.0 - w.far) * (-((step.end - index) as f32) / w.near_lines).exp();
    nearness * if index < step.start { w.before_step } else { w.later_step.powi(rank.min(1) as i32) }
}

/// Gives a finding's head, messages and places its `strength`, and the lines around them `detail` times that.
fn spread(worth: &mut Worth, finding: &Finding, strength: f32, detail: f32) {
    if strength < NEGLIGIBLE {
        return;
    }
    let (lines, w, head) = (&worth.log.lines, worth.weights, finding.head());
    let is_telling = |&index: &usize| {
        Some(index) == finding.message || lines[index].role.reports_failure() || lines[index].cues.has(Cue::Chained)
    };
    let reach = match finding.kind {
        Role::Diff => w.diff_reach,
        kind if kind.reports_failure() => w.reach,
        _ => w.hint_reach,
    };
    worth.raise(head, strength);
    worth.raise_enclosing(head, strength);
    worth.fade((0..head).rev(), strength * detail * w.lead_up, w.lead_up_reach);

    let (mut level, mut last) = (strength, head);
    for index in (head + 1..finding.lines.end).filter(is_telling) {
        worth.fade(last + 1..index, level * detail, reach);
        let is_first = Some(index) == finding.message;
        level *= if is_first { 1.0 } else { w.next_message };
        worth.raise(index, level * if is_first { 1.0 } else { detail.min(1.0) });
        worth.fade((last + 1..index).rev(), level * detail * w.lead_up_inside, w.lead_up_reach);
        last = index;
    }
    worth.fade(last + 1..finding.lines.end, level * detail, reach);
    raise_places(worth, finding, strength);
    // The lines that differ may stand anywhere in a test's long comparison.
    let differs = |&index: &usize| lines[index].cues.has(Cue::Changed) && finding.kind == Role::Heading;
    for (rank, index) in finding.lines.clone().filter(differs).enumerate() {
        worth.raise(index, (strength * detail.min(1.0) * w.next_change.powi(rank as i32)).min(DETAIL));
    }

    // A crash or a bare error says nothing of its circumstances: the line before it does.
    let is_bare = finding.kind.reports_failure() && lines[head + 1..finding.lines.end].iter().all(|l| l.indent == 0);
    if is_bare && finding.message == Some(head) && head > 0 && !lines[head - 1].role.reports_failure() {
        worth.raise(head - 1, (strength * detail * w.just_before).min(DETAIL));
    }
}

/// The user's own frames, wherever in the report they stand. Traces run both ways, so both ends count.
fn raise_places(worth: &mut Worth, finding: &Finding, strength: f32) {
    let (lines, w, head) = (&worth.log.lines, worth.weights, finding.head());
    let is_place = |&index: &usize| lines[index].has_user_location() && lines[index].role != Role::Warning;
    let (mut rank, mut last, mut strays) = (0, None, 0);
    for index in finding.lines.clone() {
        let line = &lines[index];
        if line.cues.has(Cue::Chained) || line.role == Role::Trace {
            rank = 0;
        }
        if let Some(last) = last.take_if(|_| line.role == Role::Error) {
            worth.raise(last, strength * w.place);
        }
        strays += usize::from(matches!(line.role, Role::Plain | Role::Progress) && line.indent == 0);
        strays *= usize::from(line.role != Role::Frame || strays >= STRAY_LINES);
        if is_place(&index) && (finding.kind == Role::Heading || strays < STRAY_LINES) {
            worth.raise(index, strength * w.place * w.next_place.powi(rank));
            (rank, last) = (rank + 1, Some(index));
        }
    }
    let above = match finding.location {
        _ if lines[head].cues.has(Cue::Library) => INSTANTIATION_LINES,
        Some(place) if place <= head + HEADER_LINES => 0,
        _ => HEADER_LINES,
    };
    let is_header =
        |&index: &usize| is_place(&index) && matches!(lines[index].role, Role::Plain | Role::Note | Role::Mention);
    if let Some(index) = (head.saturating_sub(above)..head).rfind(is_header) {
        worth.raise(index, strength * w.place);
    }
}
