//! Reads git's unified diff, and fits it to a budget.

use super::text::fenced;
use crate::tokens;

const MAX_QUOTED_TOKENS: usize = 12_000;

pub struct FileDiff<'a> {
    pub path: String,
    pub is_new: bool,
    /// The lines of the new file that the diff shows.
    pub lines: Vec<Line<'a>>,
    /// Its whole part of the diff.
    pub text: &'a str,
}

#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub number: usize,
    pub is_added: bool,
    /// Trimmed.
    pub text: &'a str,
}

impl<'a> FileDiff<'a> {
    pub fn added(&self) -> impl Iterator<Item = &Line<'a>> {
        self.lines.iter().filter(|line| line.is_added)
    }

    fn new(text: &'a str) -> Self {
        let mut file = Self { path: String::new(), is_new: false, lines: Vec::new(), text };
        let mut next = None;
        for line in text.lines() {
            if let Some(ranges) = line.strip_prefix("@@ ") {
                next = ranges.split('+').nth(1).and_then(|range| range.split([',', ' ']).next()?.parse().ok());
            } else if let Some(number) = next {
                if line.starts_with(['+', ' ']) {
                    file.lines.push(Line { number, is_added: line.starts_with('+'), text: line[1..].trim() });
                    next = Some(number + 1);
                }
            } else if let Some(name) = line.strip_prefix("+++ ") {
                file.path = path_in(name, "b/").into();
            } else {
                file.is_new |= line.starts_with("new file mode");
            }
        }
        file
    }
}

fn path_in<'a>(name: &'a str, side: &str) -> &'a str {
    name.trim_end_matches('\t').trim_matches('"').strip_prefix(side).unwrap_or_default()
}

pub fn files(diff: &str) -> Vec<FileDiff<'_>> {
    let mut start = 0;
    let ends = diff.match_indices("\ndiff --git ").map(|(at, _)| at + 1).chain([diff.len()]);
    ends.map(|end| FileDiff::new(&diff[std::mem::replace(&mut start, end)..end])).collect()
}

/// The diff as Review is shown it. `archive` holds all of it.
pub fn quote(diff: &str, archive: Option<&str>) -> String {
    let (shown, is_whole) = fit(diff, MAX_QUOTED_TOKENS);
    let rest = match archive {
        _ if is_whole => String::new(),
        Some(archive) => format!("\nIt is cut short. All of it is in {archive}"),
        None => "\nIt is cut short. Read the files for the rest.".into(),
    };
    format!("## The diff since the task began\n{}{rest}", fenced("diff", shown.trim_end_matches('\n')))
}

/// The diff within about `budget` tokens, and whether that is all of it. Small files stay whole, and large ones are cut.
fn fit(diff: &str, budget: usize) -> (String, bool) {
    /// Less of a file than this tells a reviewer nothing.
    const LEAST_SHARE: usize = 200;
    let mut files = files(diff);
    // A deleted folder must not crowd out what was written.
    files.sort_by_key(|file| file.path.is_empty());
    let costs: Vec<_> = files.iter().map(|file| tokens::estimate(file.text)).collect();
    let total = |share: usize| costs.iter().map(|cost| *cost.min(&share)).sum::<usize>();
    if total(usize::MAX) <= budget {
        return (diff.into(), true);
    }
    let mut share = budget;
    while share > LEAST_SHARE && total(share) > budget {
        share = share * 9 / 10;
    }
    let (mut text, mut spent) = (String::new(), 0);
    for (index, file) in files.iter().enumerate() {
        if spent >= budget {
            text += &format!("[{} more files]\n", files.len() - index);
            break;
        }
        let (mut lines, limit) = (file.text.split_inclusive('\n'), spent + share);
        while let Some(line) = lines.next() {
            let cost = tokens::estimate(line);
            if costs[index] > share && spent + cost > limit {
                text += &format!("[{} more lines of this file]\n", lines.count() + 1);
                break;
            }
            spent += cost;
            text += line;
        }
    }
    (text, false)
}
