//! The text of `/toolflow stats`.

use serde::Deserialize;
use tsify::Tsify;

use crate::dehydrate::Saving;
use crate::ledger::book::Book;
use crate::ledger::events::{EventNode, SessionEvent};
use crate::ledger::savings::tally;
use crate::ledger::tally::Tally;
use crate::report::{Line, Report, Tone, counted, grouped};

#[derive(Debug, Default, Deserialize, Tsify)]
pub struct StatsFacts {
    pub nodes: Vec<EventNode>,
    /// How many of them were copied from the session that this one is a fork of, and were counted there.
    pub inherited: usize,
    /// How many of them the ledger has already.
    pub recorded: usize,
    pub project: String,
    /// The stored lines, unless the ledger is switched off.
    #[tsify(optional)]
    pub ledger: Option<String>,
}

pub fn report(StatsFacts { nodes, inherited, recorded, project, ledger }: &StatsFacts) -> Report {
    let session = tally(nodes, *inherited);
    let book = ledger.as_deref().map(Book::read);
    let mut columns = vec![("Session", session)];
    if let Some(book) = &book {
        let unrecorded = tally(nodes, *recorded);
        columns.push(("Project", book.project(project).plus(&unrecorded)));
        columns.push(("All time", book.all_time().plus(&unrecorded)));
    }
    let mut report = Report::sentence(headline(&session));
    if columns.iter().any(|(_, tally)| tally.requests > 0.0) {
        table(&mut report, &columns);
    }
    digests(&mut report, nodes.get(*inherited..).unwrap_or_default());
    match book.map(|book| book.unreadable.len()) {
        None => report.say(Tone::Muted, "toolflow.ledger.enabled is false, so other sessions are not counted."),
        Some(0) => {}
        Some(lines) => {
            report.say(Tone::Warning, format!("Left out: {} of the ledger.", counted(lines, "unreadable line")))
        }
    }
    report
}

/// In money if every request has a price, and otherwise in tokens.
fn headline(session: &Tally) -> String {
    if session.requests == 0.0 {
        return "The model has not been called yet in this session, so it has nothing to count.".into();
    }
    let is_priced = session.priced_requests == session.requests;
    let (saved, spent) =
        if is_priced { (session.microdollars, session.paid_microdollars) } else { (session.saved.net(), session.sent) };
    let percent = (100.0 * saved / (spent + saved).max(1.0)).abs().round();
    let (amount, verb) = match is_priced {
        true => (dollars(saved.abs()), "cost"),
        false => (format!("{} input tokens", grouped(saved.abs() as u64)), "sent"),
    };
    match saved > 0.0 {
        _ if percent == 0.0 => {
            format!("So far this session has {verb} about as much as it would have without ToolFlow.")
        }
        true => {
            format!("ToolFlow has saved about {amount} in this session, {percent}% of what Pi alone would have {verb}.")
        }
        false => format!(
            "ToolFlow has added about {amount} to this session, {percent}% more than Pi alone would have {verb}."
        ),
    }
}

fn digests(report: &mut Report, nodes: &[EventNode]) {
    let savings: Vec<&Saving> = (nodes.iter())
        .filter_map(|node| if let SessionEvent::Digest(saving) = &node.event { Some(saving) } else { None })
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
    report.heading(format!("Digests in this session: {} (from {lines} lines of output)", savings.len()));
    report.push(row("Pi would have sent", baseline_bytes, baseline_tokens));
    report.push(row("ToolFlow sent", sent_bytes, sent_tokens));
    let saved = row("Saved", baseline_bytes.saturating_sub(sent_bytes), saved_tokens);
    report.push(saved.and(Tone::Plain, format!(" ({}%)", 100 * saved_tokens / baseline_tokens.max(1))));
}

fn table(report: &mut Report, columns: &[(&str, Tally)]) {
    report.push(Line::default());
    let titles: String = columns.iter().map(|(title, _)| format!("{title:>16}")).collect();
    report.push(Line::of(Tone::Title, format!("{:<26}{titles}", "Input tokens, all requests")).in_table(0, 26));
    let mut row = |tone, label: &str, cell: &dyn Fn(&Tally) -> String| {
        let cells: String = columns.iter().map(|(_, tally)| format!("{:>16}", cell(tally))).collect();
        report.push(Line::of(tone, format!("{label:<26}{cells}").trim_end()).in_table(0, 26));
    };
    let exact = |number: f64| grouped(number as u64);

    row(Tone::Plain, "Pi alone", &|tally| estimated(tally.sent + tally.saved.net()));
    row(Tone::Plain, "With ToolFlow", &|tally| exact(tally.sent));
    row(Tone::Muted, "  saved by shedding", &|tally| estimated(tally.saved.shedding));
    row(Tone::Muted, "  saved by digests", &|tally| estimated(tally.saved.digests));
    row(Tone::Muted, "  by the read cache", &|tally| estimated(tally.saved.read_cache));
    row(Tone::Muted, "  by unmounted schemas", &|tally| estimated(tally.saved.schemas));
    row(Tone::Muted, "  by hand-offs", &|tally| estimated(tally.saved.hand_offs));
    row(Tone::Muted, "  added by ToolFlow", &|tally| estimated(tally.saved.added));
    row(Tone::Muted, "  read back by the model", &|tally| estimated(tally.saved.read_back));
    row(Tone::Title, "Net saving", &|tally| estimated(tally.saved.net()));
    row(Tone::Plain, "  as a share", &|tally| match tally.sent + tally.saved.net() {
        baseline if tally.sent > 0.0 && baseline > 0.0 => {
            format!("{}%", (100.0 * tally.saved.net() / baseline).round() as i64)
        }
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
    row(Tone::Plain, "Sheds", &|tally| exact(tally.counts.sheds));
    row(Tone::Plain, "Calls that read back", &|tally| exact(tally.counts.read_backs));
    row(Tone::Plain, "Digests", &|tally| exact(tally.counts.digests));
    row(Tone::Plain, "Read cache hits", &|tally| exact(tally.counts.cache_hits));
    row(Tone::Plain, "Hand-offs", &|tally| exact(tally.counts.hand_offs));
    row(Tone::Plain, "Calls refused", &|tally| exact(tally.counts.refusals));
    row(Tone::Plain, "Files restored", &|tally| exact(tally.counts.restores));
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
    match microdollars {
        0.0 => "$0.00".into(),
        ..0.0 => format!("-~{}", dollars(-microdollars)),
        _ => format!("~{}", dollars(microdollars)),
    }
}

fn dollars(microdollars: f64) -> String {
    let decimals = if microdollars < 100_000.0 { 4 } else { 2 };
    format!("${:.decimals$}", microdollars / 1e6)
}
