//! What ToolFlow keeps on disk: how much, and who can read it.

use super::{Diagnosis, Store};
use crate::report::{Line, Report, Tone, counted, grouped};

const LARGE_BYTES: f64 = 2e9;
/// The room that a store takes is named beside its size once it is this much more.
const NOTABLE_OVERHEAD_BYTES: f64 = 1e6;

pub(super) fn check(stores: &[Store], diagnosis: &mut Diagnosis) {
    for store in stores {
        let Store { name, path, .. } = store;
        // As a shell needs it, since a fix is there to be pasted.
        let quoted = format!("'{}'", path.replace('\'', r"'\''"));
        if store.is_linked {
            diagnosis.mistake(&format!("{name}: a link leads to {path}, so nothing is stored."), "Remove the link.");
        } else if !store.is_writable {
            let fix = if store.exists { "Make it yours and writable." } else { "Make the folder above it writable." };
            diagnosis.mistake(&format!("{name}: {path} cannot be written."), fix);
        }
        if store.is_open() {
            diagnosis.mistake(&format!("{name}: other users have access."), &format!("chmod go-rwx {quoted}"));
        }
        if let Some(bound) = store.bound.as_ref().filter(|_| store.bytes > LARGE_BYTES) {
            diagnosis
                .note(&format!("{name}: {} on disk.", size(store.bytes)), &format!("To keep less, lower {bound}."));
        }
    }
}

pub fn write(stores: &[Store], report: &mut Report) {
    report.heading("Stores");
    for store in stores.iter().filter(|store| store.exists) {
        let mut amount = format!("{}: {} in {}", store.name, size(store.bytes), counted(store.files as usize, "file"));
        if store.disk_bytes - store.bytes > NOTABLE_OVERHEAD_BYTES {
            amount += &format!(" ({} on disk)", size(store.disk_bytes));
        }
        let access = store.mode.map(|mode| format!(", mode {mode:03o}"));
        let tone = if store.is_open() { Tone::Warning } else { Tone::Plain };
        report.push(Line::of(Tone::Plain, amount).and(tone, access.unwrap_or_default()));
        report.say(Tone::Muted, format!("  {}", store.path));
    }
    let unused: Vec<&str> = stores.iter().filter(|store| !store.exists).map(|store| store.name.as_str()).collect();
    if !unused.is_empty() {
        report.say(Tone::Muted, format!("Nothing yet: {}", unused.join(", ")));
    }
}

impl Store {
    /// The group or others may use it, and may also pass through the folder that holds it.
    fn is_open(&self) -> bool {
        let (mode, outer) = (self.mode.unwrap_or(0), self.outer_mode.unwrap_or(0o777));
        [0, 3].iter().any(|class| mode >> class & 7 != 0 && outer >> class & 1 != 0)
    }
}

fn size(bytes: f64) -> String {
    match bytes as u64 {
        bytes @ ..10_000 => counted(bytes as usize, "byte"),
        bytes @ ..10_000_000 => grouped(bytes / 1000) + " KB",
        bytes => grouped(bytes / 1_000_000) + " MB",
    }
}
