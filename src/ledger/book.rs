//! The stored ledger: lines of JSON that any number of Pis append. A line that is torn, or from a later release, harms
//! no other.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::tally::Tally;
use crate::store::{self, Kept, Limits};

/// Lines of version 2 add up. One of version 1 holds all of a session so far, so only that session's last counts.
const VERSION: u32 = 2;
/// Past these, a project loses its own line, and counts only towards all time.
const PROJECT_LIMITS: Limits = Limits { max_age_days: 365.0, max_megabytes: Some(0.1) };
const OTHER_PROJECTS: &str = "other";

/// A stored format.
#[derive(Serialize, Deserialize)]
struct Entry {
    v: u32,
    /// Seconds since 1970.
    at: Option<f64>,
    /// Only in version 1.
    #[serde(default, skip_serializing)]
    session: String,
    /// A hash of the folder's path.
    project: String,
    tally: Tally,
}

pub fn line(project: &str, tally: Tally, at: f64) -> String {
    let entry = Entry { v: VERSION, at: Some(at.round()), session: String::new(), project: project.into(), tally };
    serde_json::to_string(&entry).expect("numbers and strings can be written")
}

#[derive(Default)]
pub struct Book<'a> {
    /// Each one's sum, and when it was last added to.
    projects: BTreeMap<String, (Tally, Option<f64>)>,
    pub unreadable: Vec<&'a str>,
}

impl<'a> Book<'a> {
    pub fn read(lines: &'a str) -> Self {
        let mut book = Self::default();
        let (mut entries, mut sessions) = (Vec::new(), BTreeMap::new());
        for line in lines.lines().map(|line| line.trim_start_matches('\u{feff}').trim()).filter(|it| !it.is_empty()) {
            match serde_json::from_str::<Entry>(line) {
                Ok(entry) if entry.v == VERSION => entries.push(entry),
                Ok(entry) if entry.v == 1 => drop(sessions.insert(entry.session.clone(), entry)),
                _ => book.unreadable.push(line),
            }
        }
        for entry in sessions.into_values().chain(entries) {
            let (sum, at) = book.projects.entry(entry.project).or_default();
            (*sum, *at) = (sum.plus(&entry.tally), entry.at);
        }
        book
    }

    pub fn project(&self, project: &str) -> Tally {
        self.projects.get(project).map(|(sum, _)| *sum).unwrap_or_default()
    }

    pub fn all_time(&self) -> Tally {
        self.projects.values().fold(Tally::default(), |all, (sum, _)| all.plus(sum))
    }

    /// The same totals in a line for each project. Torn lines go, and those of a later release stay.
    pub fn condensed(mut self, now: f64) -> String {
        let kept = self.projects.iter().map(|(project, &(sum, at))| Kept {
            path: project.clone(),
            bytes: line(project, sum, now).len() as u64,
            age_seconds: now - at.unwrap_or(now),
            in_use: project == OTHER_PROJECTS,
        });
        for project in store::expired(kept.collect(), PROJECT_LIMITS) {
            let (sum, _) = self.projects.remove(&project).unwrap_or_default();
            let (others, _) = self.projects.entry(OTHER_PROJECTS.into()).or_default();
            *others = others.plus(&sum);
        }
        let own = self.projects.iter().map(|(project, &(sum, at))| line(project, sum, at.unwrap_or(now)));
        let later = self.unreadable.iter().filter(|line| serde_json::from_str::<serde::de::IgnoredAny>(line).is_ok());
        own.chain(later.map(ToString::to_string)).map(|line| line + "\n").collect()
    }
}
