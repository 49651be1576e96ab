//! The lines that add nothing, and so what is left of note.

use super::Selection;
use crate::dehydrate::intent::Intent;
use crate::dehydrate::read::{Cue, Line, Log, Role};

/// The inside of a run of so many like lines is filler.
const LONG_RUN: usize = 6;

/// Everything but the routine, for a model that asked for details or has cut the output down itself.
pub fn quote_all_else(selection: &mut Selection, intent: Intent) {
    let (log, judgement) = (selection.log, selection.judgement);
    let is_noise = noise(selection);
    let is_of_note = |&index: &usize| match log.lines[index].role {
        Role::Pass => log.lines[index].cues.has(Cue::Skipped),
        Role::Boilerplate => false,
        // What a test prints may look like progress, or like anything else.
        _ if intent == Intent::Report && !judgement.failing => true,
        Role::Progress if is_in_long_run(log, index) => log.lines[index].cues.has(Cue::Value),
        _ => !is_noise[index],
    };
    let lines = (0..log.lines.len()).filter(is_of_note);
    if judgement.failing { selection.quote_new(lines) } else { selection.quote_all(lines) }
}

pub fn is_in_long_run(log: &Log, index: usize) -> bool {
    let run = log.lines.get(index.wrapping_sub(LONG_RUN)..index + 2);
    run.is_some_and(|run| run.iter().all(|line| line.template == log.lines[index].template))
}

/// For each line, whether it adds nothing to what the rules have quoted: a repeat, a library's frame, unmarked code.
pub fn noise(selection: &Selection) -> Vec<bool> {
    let Selection { log, judgement, quoted, .. } = selection;
    let mut is_noise: Vec<bool> = log.lines.iter().map(|line| line.role == Role::Boilerplate).collect();
    let is_library_frame = |line: &Line| line.cues.has(Cue::Library) && matches!(line.role, Role::Frame | Role::Plain);
    for (finding, index) in judgement.findings.iter().flat_map(|it| it.lines.clone().skip(1).map(move |at| (it, at))) {
        let (above, line) = (&log.lines[index - 1], &log.lines[index]);
        // Python prints a line of code under each frame.
        let is_library_code = is_library_frame(above) && line.indent > above.indent && line.location.is_none();
        let is_unmarked_code = line.role == Role::Source && log.is_numbered(line) && !line.cues.has(Cue::Changed);
        let first_place =
            finding.location.filter(|&first| first < index).and_then(|first| log.place(&log.lines[first]));
        let repeats_place = line.role == Role::Frame && first_place.is_some() && log.place(line) == first_place;
        is_noise[index] |= repeats_place || is_library_frame(line) || is_library_code || is_unmarked_code;
    }
    for group in judgement.groups.iter().filter(|group| group.is_problem && quoted[judgement.first_of(group).head()]) {
        for finding in group.members.iter().map(|&member| &judgement.findings[member]).filter(|it| !quoted[it.head()]) {
            is_noise[finding.own_lines(log)].fill(true);
        }
    }
    judgement.listed_again.iter().for_each(|&index| is_noise[index] = true);
    is_noise
}
