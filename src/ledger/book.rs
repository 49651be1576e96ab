//! The stored ledger: lines of JSON, each with one session's tally so far. A session's last line counts, so writing
//! twice does no harm, and a line that is torn or from a later release harms no other.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::savings::Tally;

const VERSION: u32 = 1;

/// A stored format. `project` is a hash of the folder's path.
#[derive(Serialize, Deserialize)]
struct Entry {
    v: u32,
    session: String,
    project: String,
    tally: Tally,
}

pub fn line(session: &str, project: &str, tally: Tally) -> String {
    let entry = Entry { v: VERSION, session: session.into(), project: project.into(), tally };
    serde_json::to_string(&entry).unwrap_or_default()
}

#[derive(Debug, Default)]
pub struct Totals {
    pub project: Tally,
    pub all: Tally,
    pub unreadable: usize,
}

/// Of every session but `except`, whose own entries are more recent than its lines.
pub fn totals(lines: &str, except: &str, project: &str) -> Totals {
    let mut totals = Totals::default();
    let mut sessions = FxHashMap::default();
    for line in lines.lines().map(|line| line.trim_start_matches('\u{feff}').trim()).filter(|line| !line.is_empty()) {
        match serde_json::from_str::<Entry>(line) {
            Ok(entry) if entry.v == VERSION => {
                sessions.insert(entry.session, (entry.project == project, entry.tally));
            }
            _ => totals.unreadable += 1,
        }
    }
    sessions.remove(except);
    for (is_here, tally) in sessions.values() {
        totals.all.add(tally);
        if *is_here {
            totals.project.add(tally);
        }
    }
    totals
}
