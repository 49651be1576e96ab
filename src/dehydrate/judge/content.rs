//! Tells a log from data. In doubt about a call that succeeded, it is data.

use super::{Finding, Judgement};
use crate::dehydrate::Call;
use crate::dehydrate::intent::Intent;
use crate::dehydrate::read::{Cue, Line, Log, Role};

/// Totals count as a run's last word when they stand among this many last lines.
const CLOSING_LINES: usize = 16;
/// How many lines that are not plainly a log's a log may have anyway.
const MOST_UNKNOWN: usize = 30;
/// Usage text opens within this many lines.
const USAGE_START: usize = 12;
/// How many lines after its head are taken to be a test's report, or a diagnostic's details.
const REPORT_LINES: usize = 60;
const DIAGNOSTIC_LINES: usize = 10;

pub fn is_log(log: &Log, judgement: &Judgement, call: &Call, intent: Intent) -> bool {
    if !call.truncated && (is_usage(log) || is_table(log, judgement)) {
        return false;
    }
    if (call.is_shell && call.failed) || judgement.is_ci_job() {
        return true;
    }
    let (unknown, has_report) = survey(log, judgement);
    // Any JSON may have titles and descriptions.
    if log.has_json {
        return call.is_shell && call.truncated && has_report;
    }
    // Of a run that was asked for details only the passed tests go, so however much else there is does no harm.
    if intent == Intent::Report
        && log.lines.iter().any(is_marked_test)
        && log.lines.iter().any(|line| line.role == Role::Totals)
    {
        return true;
    }
    let said = log.lines.iter().filter(|line| line.role != Role::Blank);
    let total = said.clone().count();
    if said.clone().filter(|line| is_marked_test(line)).count() * 5 > total * 3 {
        // Ticks and crosses with no reason and no totals are a checklist.
        let is_cross = |finding: &Finding| finding.kind == Role::Heading && !finding.is_explained();
        let is_checklist = !judgement.findings.is_empty()
            && judgement.findings.iter().all(is_cross)
            && !log.lines.iter().any(|line| line.role == Role::Totals);
        return call.truncated || !is_checklist;
    }
    // A table's rows follow one another, while each suite's totals follow its tests.
    let rows = log.lines.windows(2).filter(|pair| pair.iter().all(|line| line.role == Role::Totals)).count();
    let are_rows = rows >= CLOSING_LINES.max(total / 4);
    let totals: Vec<&Line> = said.rev().take(CLOSING_LINES).filter(|line| line.role == Role::Totals).collect();
    if totals.is_empty() || are_rows {
        // Where Pi would cut the output anyway, passing it on could lose the failure.
        return (has_report && (call.truncated || call.failed || unknown * 2 <= total))
            || (unknown <= MOST_UNKNOWN && unknown * 4 < total && (call.truncated || !breaks_off(log)));
    }
    // Some runners print each test as a bare sentence, and only the count at the end shows what those were.
    let tests = totals
        .iter()
        .map(|line| log.text(line))
        .filter(|text| counts_tests(text))
        .filter_map(largest_count)
        .max()
        .unwrap_or(0);
    // Under a runner's totals, a line that says PASS is a test and no table's row.
    let is_closed = totals.iter().any(|line| line.cues.has(Cue::Totals));
    let passes = log.lines.iter().filter(|line| is_closed && line.role == Role::Pass && !is_marked_test(line)).count();
    let unexplained = unknown.saturating_sub(if tests <= total { tests.max(passes) } else { passes });
    (has_report && totals.iter().any(|line| line.cues.has(Cue::FailedCount)))
        || unexplained * 3 <= total
        || (unexplained <= MOST_UNKNOWN && unexplained * 3 <= total * 2)
}

/// A program that was called wrongly answers with how to call it.
fn is_usage(log: &Log) -> bool {
    let Some(start) = log.lines.iter().take(USAGE_START).position(|line| line.cues.has(Cue::Usage)) else {
        return false;
    };
    let rest = &log.lines[start..];
    let is_run = |line: &&Line| matches!(line.role, Role::Pass | Role::Totals | Role::Trace);
    rest.iter().filter(|line| line.indent > 0).count() * 2 > rest.len()
        && rest.iter().filter(is_run).count() * 10 < rest.len()
}

/// Rows in columns, from a program that may exit with an error for what they show.
fn is_table(log: &Log, judgement: &Judgement) -> bool {
    let is_row = |line: &&Line| {
        let has_columns = |text: &str| {
            ["\t", " | ", "│", "  "]
                .iter()
                .any(|gap| text.trim().split(gap).filter(|cell| !cell.is_empty()).count() > 2)
        };
        line.role == Role::Plain && line.location.is_none() && has_columns(log.unlabelled(line))
    };
    let plain = log.lines.iter().filter(|line| line.role == Role::Plain).count();
    let is_most = |count: usize| count * 3 > log.lines.len() * 2;
    is_most(plain)
        && !judgement.findings.iter().any(|finding| finding.is_failure(log) && finding.location.is_some())
        && is_most(log.lines.iter().filter(is_row).count())
}

/// A job ends on a word of its own. A logger's lines or sentences that merely stop were printed to be read.
fn breaks_off(log: &Log) -> bool {
    let mut said = log.lines.iter().rev().filter(|line| line.role != Role::Blank);
    said.next().is_some_and(|last| {
        let is_stamped = matches!(
            log.text(last).as_bytes(),
            [b'0'..=b'9' | b'{', ..] | [b'[', b'1' | b'2', b'0'..=b'9', b'0'..=b'9', b'0'..=b'9', ..]
        );
        (is_stamped || (last.role == Role::Progress && !last.cues.has(Cue::Progress)))
            && said.any(|line| line.template == last.template)
    })
}

/// How many lines could be data, and whether any failure is reported with its place.
fn survey(log: &Log, judgement: &Judgement) -> (usize, bool) {
    use Role::*;
    let has_diff = log.lines.iter().any(|line| line.role == Diff);
    let could_be_data = |line: &Line| match line.role {
        // A table's rows may say PASS or "3 errors".
        Pass => !is_marked_test(line),
        // `+ ` starts a shell's trace, and an added line too.
        Progress if has_diff => line.cues.has(Cue::Changed),
        // Outside a diagnostic, a note is an answer, as to `reveal_type`.
        Note => line.has_user_location(),
        Blank | Progress | Warning | Logged | Boilerplate | Trace | ExitNotice | Section => false,
        _ => true,
    };
    let mut unknown: Vec<bool> = log.lines.iter().map(could_be_data).collect();
    let mut has_report = false;
    for finding in judgement.findings.iter().filter(|finding| finding.location.is_some() && finding.is_explained()) {
        let has_title = log.lines[finding.head()].cues.has(Cue::Title);
        has_report |= finding.is_failure(log);
        if finding.is_failure(log) || finding.kind == Warning || has_title {
            let length = if finding.kind == Heading || has_title { REPORT_LINES } else { DIAGNOSTIC_LINES };
            unknown[finding.lines.clone()].iter_mut().take(length).for_each(|unknown| *unknown = false);
        }
    }
    (unknown.into_iter().filter(|&unknown| unknown).count(), has_report)
}

fn is_marked_test(line: &Line) -> bool {
    line.cues.has(Cue::PassMark) || line.cues.has(Cue::Started)
}

pub fn counts_tests(totals: &str) -> bool {
    let totals = totals.to_ascii_lowercase();
    ["test", "pass", "example", "assertion", "scenario", "spec"].iter().any(|word| totals.contains(word))
}

fn largest_count(totals: &str) -> Option<usize> {
    totals.split([' ', ',', '(', ')']).filter_map(|word| word.parse().ok()).max()
}
