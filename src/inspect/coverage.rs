//! The map of which lines of which files the model has, and whether they are still so on disk.

use rustc_hash::FxHashMap;
use serde::Deserialize;
use tsify::Tsify;

use super::{UNFOLDED_ROWS, shortened};
use crate::context::reads::Passage;
use crate::report::{Line, Report, Tone, counted};
use crate::shell::Disk;

const CELLS: usize = 16;
const LISTED_RANGES: usize = 4;
/// The coarsest file systems round a file's time by this many seconds.
const CLOCK_SLACK: f64 = 2.0;

/// A file's text in the context.
#[derive(Debug, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Excerpt {
    pub origin: Origin,
    pub path: String,
    /// The path as the user knows it.
    pub shown: String,
    pub first_line: usize,
    pub text: String,
    /// Seconds from the reading to the file's last change. Missing when there is no such file.
    #[tsify(optional)]
    pub changed_after: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Origin {
    ContextFile,
    Skill,
    Attachment,
    Read,
}

type Range = (usize, usize);

struct File<'a> {
    latest: &'a Excerpt,
    /// Unknown when every reading was cut short with no count of the rest.
    lines: Option<usize>,
    current: Vec<Range>,
    stale: Vec<Range>,
    /// Read once, and only when the file's time leaves a doubt.
    on_disk: Option<Option<String>>,
}

pub fn draw(report: &mut Report, excerpts: &[Excerpt], skills: &[String], disk: &dyn Disk) {
    let mut files: Vec<File> = Vec::new();
    let mut places = FxHashMap::default();
    for excerpt in excerpts {
        let is_read = excerpt.origin == Origin::Read;
        let passage = if is_read {
            Passage::of_read(&excerpt.text, excerpt.first_line)
        } else {
            Some(Passage::whole(&excerpt.text))
        };
        let Some(passage) = passage else { continue };
        let at = *places.entry(excerpt.path.as_str()).or_insert(files.len());
        if at == files.len() {
            files.push(File { latest: excerpt, lines: None, current: Vec::new(), stale: Vec::new(), on_disk: None });
        }
        let file = &mut files[at];
        let is_current = excerpt.changed_after.is_some_and(|after| {
            let on_disk = &mut file.on_disk;
            after < -CLOCK_SLACK
                || still_holds(excerpt, &passage, on_disk.get_or_insert_with(|| disk.read(&excerpt.path)))
        });
        // In the note after a partial read, Pi counts a file's last line break as one more line.
        let lines = passage.file_lines.filter(|&lines| lines == passage.last || file.lines != lines.checked_sub(1));
        (file.latest, file.lines) = (excerpt, lines.or(file.lines));
        if is_current { &mut file.current } else { &mut file.stale }.push((passage.first, passage.last));
    }

    match files.len() {
        0 => report.say(Tone::Title, "No file is in the context"),
        count => report.push(
            Line::of(Tone::Title, format!("{} in the context  ", counted(count, "file")))
                .and(Tone::Success, "█")
                .and(Tone::Muted, " as on disk  ")
                .and(Tone::Warning, "▒")
                .and(Tone::Muted, " changed since  · not there"),
        ),
    }
    let count = files.len();
    for (at, file) in files.into_iter().enumerate() {
        let is_old = file.latest.origin == Origin::Read && at + UNFOLDED_ROWS < count;
        report.push(row(file).folded_if(is_old));
    }
    if !skills.is_empty() {
        let title = format!("{} advertised, by name and description: ", counted(skills.len(), "skill"));
        report.push(Line::of(Tone::Muted, title).and(Tone::Plain, shortened(&skills.join(", "), 2000)));
    }
}

/// A whole file is judged by its text. Of one read in part, only the time tells whether the rest has changed.
fn still_holds(excerpt: &Excerpt, passage: &Passage, on_disk: &Option<String>) -> bool {
    let is_older = excerpt.changed_after.is_some_and(|after| after <= 0.0);
    let Some(on_disk) = on_disk else { return is_older };
    let bare = |text: &str| text.trim_start_matches('\u{feff}').trim().replace("\r\n", "\n");
    match excerpt.origin {
        // Pi leaves a skill's front matter out.
        Origin::Skill => bare(on_disk).ends_with(&bare(passage.text)),
        _ if passage.is_whole() => bare(on_disk) == bare(passage.text),
        _ => is_older && on_disk.contains(passage.text),
    }
}

fn row(File { latest, lines, current, stale, .. }: File) -> Line {
    let all = merged([current.as_slice(), &stale].concat());
    let (current, stale) = (merged(current), merged(stale));
    let covers = |ranges: &[Range], (from, to): Range| ranges.iter().any(|&(first, last)| first <= from && to <= last);
    let touches = |ranges: &[Range], (from, to): Range| ranges.iter().any(|&(first, last)| first <= to && from <= last);
    let known = lines.unwrap_or(all.last().map_or(1, |range| range.1)).max(1);
    // A file that has shrunk and been read again is current, whatever lay beyond its new end.
    let is_changed = stale.iter().any(|&(first, last)| !covers(&current, (first.min(known), last.min(known))));

    let mut line = Line::default();
    for cell in 0..CELLS {
        let from = (cell as u64 * known as u64 / CELLS as u64) as usize + 1;
        let span = (from, (((cell as u64 + 1) * known as u64 / CELLS as u64) as usize).max(from));
        line = match (touches(&current, span), touches(&stale, span)) {
            (true, _) => line.and(Tone::Success, "█"),
            (false, true) => line.and(Tone::Warning, "▒"),
            (false, false) => line.and(Tone::Muted, "·"),
        };
    }

    let mut ranges: Vec<_> = all.iter().take(LISTED_RANGES).map(|(first, last)| format!("{first}-{last}")).collect();
    if all.len() > LISTED_RANGES {
        ranges.push(format!("{} more", all.len() - LISTED_RANGES));
    }
    let extent = match (latest.origin, lines) {
        (Origin::ContextFile, _) => "context file".into(),
        (Origin::Skill, _) => "loaded skill".into(),
        (Origin::Attachment, _) => "attached".into(),
        (Origin::Read, Some(lines)) if covers(&all, (1, lines)) => format!("all {}", counted(lines, "line")),
        (Origin::Read, Some(lines)) => format!("lines {} of {lines}", ranges.join(", ")),
        (Origin::Read, None) => format!("lines {}", ranges.join(", ")),
    };
    let skill = if latest.origin == Origin::Read && latest.path.ends_with("/SKILL.md") { "loaded skill, " } else { "" };
    let mark = match latest.changed_after {
        None => "  not on disk now",
        Some(_) if is_changed => "  changed since",
        Some(_) => "",
    };
    line.and(Tone::Plain, format!(" {}  ", shortened(&latest.shown, 200)))
        .and(Tone::Muted, format!("{skill}{extent}"))
        .and(Tone::Warning, mark)
}

fn merged(mut ranges: Vec<Range>) -> Vec<Range> {
    ranges.sort_by_key(|range| *range);
    ranges.dedup_by(|next, kept| {
        let joins = next.0 <= kept.1 + 1;
        if joins {
            kept.1 = kept.1.max(next.1);
        }
        joins
    });
    ranges
}
