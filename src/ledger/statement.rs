//! The text of `/toolflow stats`.

use super::Saving;
use super::book::Totals;
use super::savings::{Count, Deed, Happening, Tally, Way, tally};
use crate::report::{Line, Report, Tone, counted, grouped};

/// `others` is missing when the ledger is switched off.
pub fn statement(happenings: &[Happening], others: Option<Totals>) -> Report {
    let session = tally(happenings);
    let mut columns = vec![("Session", session.clone())];
    if let Some(Totals { project, all, .. }) = &others {
        for (title, others) in [("Project", project), ("All time", all)] {
            let mut sum = session.clone();
            sum.add(others);
            columns.push((title, sum));
        }
    }
    let mut report = Report::default();
    digests(&mut report, happenings);
    if columns.iter().any(|(_, tally)| tally.requests > 0.0) {
        table(&mut report, &columns, session.requests > 0.0);
    } else if report.lines.is_empty() {
        report.say(Tone::Plain, "The model has not been called yet, so there is nothing to count.");
    }
    match others.map(|others| others.unreadable) {
        None => report.say(Tone::Muted, "toolflow.ledger.enabled is false, so other sessions are not counted."),
        Some(0) => {}
        Some(lines) => {
            report.say(Tone::Warning, format!("Left out: {} of the ledger.", counted(lines, "unreadable line")))
        }
    }
    report
}

fn digests(report: &mut Report, happenings: &[Happening]) {
    let savings: Vec<_> = happenings
        .iter()
        .filter_map(
            |it| if let Deed::Digest(saving) = &it.deed { Some(saving).filter(|_| !it.is_inherited) } else { None },
        )
        .collect();
    if savings.is_empty() {
        return;
    }
    let sum = |field: fn(&Saving) -> u64| savings.iter().map(|saving| field(saving)).sum::<u64>();
    let (baseline_bytes, baseline_tokens) = (sum(|s| s.baseline_bytes), sum(|s| s.baseline_tokens));
    let (sent_bytes, sent_tokens) = (sum(|s| s.sent_bytes), sum(|s| s.sent_tokens));
    let saved_tokens = baseline_tokens.saturating_sub(sent_tokens);
    let row = |label: &str, bytes: u64, tokens: u64| {
        let (bytes, tokens) = (grouped(bytes), format!("~{}", grouped(tokens)));
        Line::of(Tone::Plain, format!("{label:<19}{bytes:>11} bytes {tokens:>10} tokens")).in_table(0, 19)
    };
    let lines = grouped(sum(|s| s.log_lines));
    report.say(Tone::Title, format!("Digests in this session: {} (from {lines} lines of output)", savings.len()));
    report.push(row("Pi would have sent", baseline_bytes, baseline_tokens));
    report.push(row("ToolFlow sent", sent_bytes, sent_tokens));
    let saved = row("Saved", baseline_bytes.saturating_sub(sent_bytes), saved_tokens);
    report.push(saved.and(Tone::Plain, format!(" ({}%)", 100 * saved_tokens / baseline_tokens.max(1))));
    report.push(Line::default());
}

fn table(report: &mut Report, columns: &[(&str, Tally)], has_begun: bool) {
    if !has_begun {
        report.say(Tone::Plain, "The model has not been called in this session yet.");
    }
    let titles: String = columns.iter().map(|(title, _)| format!("{title:>16}")).collect();
    report.push(Line::of(Tone::Title, format!("{:<26}{titles}", "Input tokens, all requests")).in_table(0, 26));
    let mut row = |tone, label: &str, cell: &dyn Fn(&Tally) -> String| {
        let cells: String = columns.iter().map(|(_, tally)| format!("{:>16}", cell(tally))).collect();
        report.push(Line::of(tone, format!("{label:<26}{cells}").trim_end()).in_table(0, 26));
    };
    let exact = |number: f64| grouped(number as u64);

    row(Tone::Plain, "Pi alone", &|tally| estimated(tally.sent + tally.net()));
    row(Tone::Plain, "With ToolFlow", &|tally| exact(tally.sent));
    let ways = [
        ("  saved by digests", Way::Digests as usize),
        ("  by the read cache", Way::CacheHits as usize),
        ("  by unmounted schemas", Way::Schemas as usize),
        ("  by hand-offs", Way::HandOffs as usize),
        ("  added by ToolFlow", Way::Added as usize),
        ("  read back by the model", Way::ReadBack as usize),
    ];
    for (label, way) in ways {
        row(Tone::Muted, label, &|tally| estimated(tally.saved[way]));
    }
    row(Tone::Title, "Net saving", &|tally| estimated(tally.net()));
    row(Tone::Plain, "  as a share", &|tally| match tally.sent + tally.net() {
        baseline if tally.sent > 0.0 && baseline > 0.0 => format!("{}%", (100.0 * tally.net() / baseline) as i64),
        _ => String::new(),
    });
    let is_priced = columns.iter().any(|(_, tally)| tally.priced_requests > 0.0);
    if is_priced {
        row(Tone::Plain, "  in money", &|tally| {
            if tally.priced_requests > 0.0 { money(tally.microdollars) } else { "no prices".into() }
        });
    }
    row(Tone::Plain, "", &|_| String::new());
    row(Tone::Plain, "Requests", &|tally| exact(tally.requests));
    if is_priced && columns.iter().any(|(_, tally)| tally.priced_requests < tally.requests) {
        row(Tone::Muted, "  to models with prices", &|tally| exact(tally.priced_requests));
    }
    let counts = [
        ("Digests", Count::Digests as usize),
        ("Read cache hits", Count::CacheHits as usize),
        ("Hand-offs", Count::HandOffs as usize),
        ("Calls refused", Count::Refusals as usize),
        ("Files restored", Count::Restores as usize),
    ];
    for (label, count) in counts {
        row(Tone::Plain, label, &|tally| exact(tally.counts[count]));
    }
    report.say(Tone::Muted, "A turn spent only on ToolFlow's tools or on reading back costs its whole request.");
    let prices = if is_priced { " Cached tokens count at their own price." } else { "" };
    report.say(Tone::Muted, format!("~ marks an estimate.{prices}"));
}

fn estimated(tokens: f64) -> String {
    match tokens as i64 {
        0 => "0".into(),
        tokens => format!("{}~{}", if tokens < 0 { "-" } else { "" }, grouped(tokens.unsigned_abs())),
    }
}

fn money(microdollars: f64) -> String {
    let sign = if microdollars < 0.0 { "-" } else { "" };
    match (microdollars.abs() / 100.0).round() as u64 {
        0 => "$0.00".into(),
        tiny @ ..1000 => format!("{sign}~$0.{tiny:04}"),
        rest => format!("{sign}~${}.{:02}", grouped((rest + 50) / 10_000), (rest + 50) / 100 % 100),
    }
}
