//! Groups the findings that say the same, so that a message is quoted once and its other places are listed.

use std::hash::{BuildHasher, Hash, Hasher};

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet, FxHasher};

use super::names::message_words;
use super::{Finding, Step, step_at};
use crate::dehydrate::read::{Cue, Line, Log, Role, file_in, json};

/// How many lines after a message may tell it from another with the same words.
const DETAIL_LINES: usize = 12;
/// How many names that end alike a name is compared with.
const MOST_COMPARED: usize = 200;

#[derive(Default)]
pub struct Group {
    /// Indexes of findings, in the log's order.
    pub members: Vec<usize>,
    /// How many more stand in parts of a huge log that were not kept.
    pub unkept: u64,
    /// Whether the members' words are the very same, or may differ in numbers and names.
    pub is_exact: bool,
    /// Whether it is among the reasons why the run failed, so that each member must be named.
    pub is_problem: bool,
}

pub fn group(
    log: &Log,
    findings: &[Finding],
    listed_again: &FxHashSet<usize>,
    steps: &[Step],
    failing: bool,
) -> Vec<Group> {
    let is_in_scope = |finding: &Finding| steps.is_empty() || step_at(steps, finding.head()).is_some();
    let is_specific = |finding: &Finding| is_exact(log, finding) && finding.is_failure(log) && finding.is_explained();
    // A run that fails with no test or place to point at may have been told to fail on its warnings.
    let warnings_count = steps.is_empty() && !findings.iter().any(is_specific);
    let has_tests = findings.iter().any(|finding| finding.kind == Role::Heading && finding.is_failure(log));
    let is_problem = |finding: &Finding| match finding.kind {
        // A linter's report counts whatever the exit code. What a test logs with its place counts only if it fails.
        Role::Diagnostic if !finding.is_failure(log) => {
            !log.lines[finding.head()].cues.has(Cue::Library)
                && (finding.has_column(log) || (failing && (!has_tests || finding.precedes_failed_test(log))))
        }
        _ if !failing => false,
        Role::Warning => warnings_count,
        Role::Mention => warnings_count && file_in(log.text(&log.lines[finding.head()])).is_some(),
        _ => finding.is_failure(log),
    };

    let mut groups: Vec<Group> = Vec::new();
    let mut by_key = FxHashMap::<(u64, bool), usize>::default();
    let mut unkept = log.repeats.clone();
    for (index, finding) in findings.iter().enumerate().filter(|(_, it)| !listed_again.contains(&it.head())) {
        let is_problem = is_in_scope(finding) && is_problem(finding);
        let group = *by_key.entry((key(log, finding), is_problem)).or_insert_with(|| {
            groups.push(Group { is_exact: is_exact(log, finding), is_problem, ..Group::default() });
            groups.len() - 1
        });
        groups[group].members.push(index);
        groups[group].unkept += unkept.remove(&log.lines[finding.head()].template).unwrap_or(0);
    }
    groups
}

/// A failed test or an error with a place is a thing to mend. What is only logged varies in its times and ids.
fn is_exact(log: &Log, finding: &Finding) -> bool {
    match finding.kind {
        Role::Heading => true,
        // Loggers start their lines with a place too, but give no column.
        Role::Diagnostic => finding.is_failure(log) || finding.has_column(log) || finding.precedes_failed_test(log),
        Role::Error | Role::Trace => finding.location.or(finding.header).is_some(),
        _ => false,
    }
}

fn key(log: &Log, finding: &Finding) -> u64 {
    let message = finding.message.unwrap_or(finding.head());
    if !is_exact(log, finding) {
        return log.lines[message].template;
    }
    if let Some(message) = json::member(log.text(&log.lines[message]), &["message", "msg", "text"]) {
        return FxBuildHasher.hash_one(message);
    }
    // Every assertion may have the same message, and the values that matter come after it.
    let is_detail = |line: &&Line| match line.role {
        Role::Source => !log.is_numbered(line) && log.text(line).contains(char::is_alphabetic),
        Role::Blank | Role::Frame | Role::Boilerplate | Role::ExitNotice => false,
        // The line of code that a linter quotes has carets under it, and no margin.
        _ => line.location.is_none() || line.role.reports_failure(),
    };
    let own = &log.lines[message + 1..finding.own_lines(log).end.max(message + 1)];
    let is_carets = |line: &Line| line.role == Role::Source && log.text(line).ends_with(['^', '~']);
    let is_code = |at: usize| own.get(at + 1).is_some_and(is_carets);
    let details = own.iter().enumerate().filter(|&(at, line)| is_detail(&line) && !is_code(at)).take(DETAIL_LINES);
    let mut hasher = FxHasher::default();
    message_words(log, &log.lines[message]).for_each(|word| word.hash(&mut hasher));
    details.for_each(|(_, line)| line.identity.hash(&mut hasher));
    hasher.finish()
}

/// Runners name a failed test up to three times. These are the lines with bare names that add neither a test nor a file.
pub fn listed_again(log: &Log, findings: &[Finding]) -> FxHashSet<usize> {
    let tests = findings.iter().filter(|finding| finding.kind == Role::Heading);
    let (reports, bare): (Vec<_>, Vec<_>) = tests.partition(|finding| finding.is_explained());
    let file_name = |finding: &Finding| finding.place(log)?.file.rsplit('/').next();
    let mut files: FxHashSet<&str> = reports.iter().filter_map(|finding| file_name(finding)).collect();
    // A list may leave out the suite's name, or put the file's before it.
    let mut by_last_word = FxHashMap::<String, Vec<String>>::default();
    let mut is_new = |finding: &Finding| {
        let name = format!(" {}", finding.test_name(log));
        let known = by_last_word.entry(name.rsplit(' ').next().unwrap_or_default().into()).or_default();
        let is_same = |other: &String| other.ends_with(&name) || name.strip_prefix(" test") == Some(other);
        let is_new = !known.iter().rev().take(MOST_COMPARED).any(is_same);
        known.push(name);
        is_new
    };
    reports.iter().for_each(|finding| _ = is_new(finding));
    // The closing list may have messages too, so it goes first.
    let adds_nothing = |finding: &&Finding| {
        let has_new_file = file_name(finding).is_some_and(|file| files.insert(file));
        !is_new(finding) && !has_new_file
    };
    bare.into_iter().rev().filter(adds_nothing).map(Finding::head).collect()
}
