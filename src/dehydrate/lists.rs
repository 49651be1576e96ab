//! Names the failures that a digest does not quote: under the one that says the same, or else at the end.

use rustc_hash::{FxHashMap, FxHashSet};

use super::judge::{Finding, Group, Place};
use super::read::{Log, Role};
use super::select::Selection;
use crate::tokens;

/// Up to this many like messages are told apart by any word in which they differ.
const FEW: usize = 12;
/// Up to this many places are each given in full. More are given by file, as `a.ts:3:1 and 9,14`.
const FULL_PLACES: usize = 5;
/// The tokens for the lists of a CI job, and the least for any other run.
const LEAST_TOKENS: usize = 120;
/// In bytes. A longer word is no name, or too dear to list.
const LONGEST_WORD: usize = 120;

#[derive(Default)]
pub struct Lists {
    /// The list of the findings that repeat a quoted one, by the index of the line that it follows.
    pub after_line: FxHashMap<usize, String>,
    /// The list of the failures that repeat none, and the numbers of their lines.
    pub unquoted: String,
    pub unquoted_lines: Vec<u64>,
}

/// The findings of one list, and the quoted one that they repeat.
struct List<'a> {
    findings: Vec<&'a Finding>,
    example: Option<(&'a Finding, &'a Group)>,
}

impl Lists {
    pub fn of(selection: &Selection) -> Self {
        let Selection { log, judgement, quoted, .. } = selection;
        let mut lists = vec![List { findings: Vec::new(), example: None }];
        for group in &judgement.groups {
            let members = group.members.iter().map(|&member| &judgement.findings[member]);
            let (shown, hidden): (Vec<_>, Vec<_>) = members.partition(|finding| quoted[finding.head()]);
            // A mention that is quoted only as another finding's context is not worth a count.
            let is_counted = |last: &&&Finding| {
                group.is_problem || !matches!(last.kind, Role::Mention | Role::Section | Role::Diff) || shown.len() > 1
            };
            match shown.last().filter(is_counted) {
                Some(_) if hidden.is_empty() && group.unkept == 0 => {}
                Some(example) => lists.push(List { findings: hidden, example: Some((example, group)) }),
                None if group.is_problem => lists[0].findings.extend(hidden),
                None => {}
            }
        }
        lists[0].findings.sort_by_key(|finding| finding.head());

        let mut left = if judgement.is_ci_job() { LEAST_TOKENS } else { selection.left().max(LEAST_TOKENS) };
        let in_full: Vec<Vec<String>> = lists.iter().map(|list| list.names(log, true)).collect();
        let fits = in_full.iter().flatten().map(|name| tokens::estimate(name) + 1).sum::<usize>() <= left;
        let mut this = Self::default();
        for (list, names) in lists.iter().zip(in_full) {
            let names = joined(if fits { names } else { list.names(log, false) }, &mut left);
            let Some((example, group)) = list.example else {
                this.unquoted_lines = list.findings.iter().map(|finding| log.lines[finding.head()].number).collect();
                this.unquoted = if names.is_empty() { names } else { format!("[Not quoted{names}]\n") };
                continue;
            };
            let count = list.findings.len() as u64 + group.unkept;
            let from = list.findings.first().map(|next| format!(", from L{}", log.lines[next.head()].number));
            let mut lines = if group.is_exact { example.lines.clone() } else { example.own_lines(log) };
            let after = lines.rfind(|&index| quoted[index]).unwrap_or(example.head());
            this.after_line.insert(after, format!("[+{count} alike{}{names}]\n", from.unwrap_or_default()));
        }
        this
    }
}

impl List<'_> {
    /// What sets each finding apart from the example: its test, its place, or else its own words.
    fn names(&self, log: &Log, with_lines: bool) -> Vec<String> {
        if self.example.is_some_and(|(_, group)| !group.is_problem) {
            return Vec::new();
        }
        let example = self.example.map(|(example, _)| example);
        let words =
            |finding: &Finding| log.text(&log.lines[finding.message.unwrap_or(finding.head())]).split([' ', '\t', ',']);
        let mut seen: FxHashSet<String> = example.into_iter().flat_map(words).map(String::from).collect();
        seen.extend(example.map(|example| example.test_name(log)));
        let mut places: FxHashSet<Place> = example.and_then(|example| example.place(log)).into_iter().collect();
        let (mut names, mut by_file) = (Vec::new(), FxHashMap::<&str, (usize, &str)>::default());
        for finding in &self.findings {
            if finding.kind == Role::Heading {
                names.extend(Some(finding.test_name(log)).filter(|name| seen.insert(name.clone())));
            }
            let place = finding.place(log).map(|place| Place { line: place.line.filter(|_| with_lines), ..place });
            if let Some(place @ Place { file, line }) = place.filter(|&place| places.insert(place)) {
                match (by_file.get_mut(file), line) {
                    _ if self.findings.len() <= FULL_PLACES && with_lines => names.push(written(log, finding, place)),
                    (None, _) => {
                        by_file.insert(file, (names.len(), " and "));
                        names.push(if with_lines { written(log, finding, place) } else { file.into() });
                    }
                    (Some((at, separator)), Some(line)) => names[*at].extend([std::mem::replace(separator, ","), line]),
                    (Some(_), None) => {}
                }
            } else if self.example.is_some_and(|(_, group)| !group.is_exact) {
                let is_name = |word: &&str| word.len() <= LONGEST_WORD && is_name(word, self.findings.len() <= FEW);
                names.extend(words(finding).filter(is_name).map(String::from).filter(|word| seen.insert(word.clone())));
            }
        }
        names
    }
}

/// The place as the tool wrote it.
fn written(log: &Log, finding: &Finding, Place { file, line }: Place) -> String {
    let own = finding.location.and_then(|index| log.place(&log.lines[index]));
    match (own, line) {
        (Some(own), Some(line)) if own == file => format!("{file}:{line}"),
        (Some(own), _) if own.contains('(') => format!("{own})"),
        (Some(own), _) => own.into(),
        (None, Some(line)) => format!("{file}:{line}"),
        (None, None) => file.into(),
    }
}

/// Files and identifiers tell like messages apart, and so may a few small numbers. Times and ids do not.
fn is_name(word: &str, numbers_count: bool) -> bool {
    let digits = word.bytes().filter(u8::is_ascii_digit).count();
    if word.contains(char::is_alphabetic) {
        digits * 3 < word.len() && (numbers_count || word.contains(['/', '.', '_']))
    } else {
        numbers_count && (1..=4).contains(&digits) && !word.contains(':')
    }
}

/// As many of the names as the tokens that are `left` allow, after a colon.
fn joined(names: Vec<String>, left: &mut usize) -> String {
    let mut text = String::new();
    for name in names {
        let cost = tokens::estimate(&name) + 1;
        text.push_str(if text.is_empty() { ": " } else { "; " });
        if cost > *left {
            return text + "…";
        }
        *left -= cost;
        text.push_str(&name);
    }
    text
}
