//! Corrects what a line seemed to be on its own, by the lines next to it.

use super::{Cue, Log, Role};

pub fn apply(log: &mut Log) {
    for index in 1..log.lines.len() {
        let (above, line) = (&log.lines[index - 1], &log.lines[index]);
        let is_under = line.indent > above.indent;
        if above.cues.has(Cue::Value) && is_under && log.text(above).ends_with(": |-") {
            // TAP puts a long value under its key, as `actual: |-` and then the value.
            log.lines[index].cues.add(Cue::Value);
        } else if line.cues.has(Cue::Legend) || (above.cues.has(Cue::Legend) && line.indent > 0) {
            log.lines[index].cues.add(Cue::Legend);
            log.lines[index].role = Role::Boilerplate;
        } else if above.cues.has(Cue::ConsoleError) && matches!(line.role, Role::Error | Role::Plain) {
            log.lines[index].role = if line.role == Role::Error { Role::Logged } else { Role::Warning };
        } else if line.cues.has(Cue::Pointer) && line.location.is_some() {
            // Drawn in ASCII, a diagnostic's severity is one sign.
            match log.unlabelled(above).trim_ascii_start().as_bytes() {
                [b'!', b' ', ..] => log.lines[index - 1].role = Role::Warning,
                [b'x', b' ', ..] => log.lines[index - 1].cues.add(Cue::Error),
                _ => {}
            }
        }
    }
}
