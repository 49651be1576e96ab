//! Savings, folded from the records that digests leave in a Pi session.

pub mod analytics;

pub use crate::dehydrate::Saving;

/// The text of `/toolflow stats`.
pub fn report(savings: &[Saving]) -> String {
    if savings.is_empty() {
        return "No log has been digested in this session yet.".into();
    }
    let sum = |field: fn(&Saving) -> u64| savings.iter().map(field).sum::<u64>();
    let (baseline_bytes, baseline_tokens) = (sum(|s| s.baseline_bytes), sum(|s| s.baseline_tokens));
    let (sent_bytes, sent_tokens) = (sum(|s| s.sent_bytes), sum(|s| s.sent_tokens));
    let saved_tokens = baseline_tokens.saturating_sub(sent_tokens);
    let row = |label: &str, bytes: u64, tokens: u64| {
        format!("{label:<19}{:>11} bytes {:>10} tokens", grouped(bytes), format!("~{}", grouped(tokens)))
    };
    [
        format!("Digests in this session: {} (from {} lines of output)", savings.len(), grouped(sum(|s| s.log_lines))),
        row("Pi would have sent", baseline_bytes, baseline_tokens),
        row("ToolFlow sent", sent_bytes, sent_tokens),
        row("Saved", baseline_bytes.saturating_sub(sent_bytes), saved_tokens)
            + &format!(" ({}%)", 100 * saved_tokens / baseline_tokens.max(1)),
        "Bytes are counted and tokens estimated, once for each result.".into(),
    ]
    .join("\n")
}

fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}
