//! Corrects what a line seemed to be on its own, by the lines next to it.

use super::{Cue, Log, Role};

pub fn apply(log: &mut Log) {
    for index in 1..log.lines.len() {
        let (above, line) = (&log.lines[index - 1], &log.lines[index]);
        let is_pointer = line.cues.has(Cue::Pointer) && line.location.is_some();
        let is_bare = matches!(above.role, Role::Plain | Role::Mention | Role::Progress);
        if above.cues.has(Cue::Value) && line.indent > above.indent && log.text(above).ends_with(": |-") {
            // TAP puts a long value under its key, as `actual: |-` and then the value.
            log.lines[index].cues.add(Cue::Value);
        } else if line.cues.has(Cue::Legend) || (above.cues.has(Cue::Legend) && line.indent > 0) {
            log.lines[index].cues.add(Cue::Legend);
            log.lines[index].role = Role::Boilerplate;
        } else if above.cues.has(Cue::ConsoleError) && matches!(line.role, Role::Error | Role::Plain) {
            log.lines[index].role = if line.role == Role::Error { Role::Logged } else { Role::Warning };
        } else if is_pointer || (is_bare && line.cues.has(Cue::ErrorAbove)) {
            // Some tools print a bare message, or one sign for its severity, and mark it only by the next line.
            let sign = log.unlabelled(above).trim_ascii_start().as_bytes().first_chunk().copied();
            let above = &mut log.lines[index - 1];
            match sign {
                Some([b'!', b' ']) => above.role = Role::Warning,
                Some([b'x', b' ']) => above.role = Role::Error,
                _ if is_bare => above.role = if is_pointer { Role::Diagnostic } else { Role::Error },
                _ => {}
            }
        } else if index >= 2
            && above.role == Role::Blank
            && log.lines[index - 2].cues.has(Cue::Title)
            && line.indent > 0
        {
            // Under a title, a cross or an exclamation mark opens the message and names no test.
            if line.role == Role::Heading {
                log.lines[index - 2].cues.add(Cue::Error);
            }
            log.lines[index].role = Role::Note;
            log.lines[index].cues.add(Cue::Value);
        }
    }
}
