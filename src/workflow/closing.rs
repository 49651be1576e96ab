//! Reads the model's own words: a closing line, a review's verdict, a question to the user.

use serde::Serialize;
use tsify::Tsify;

use super::text::{has_any, is_any};

const ASKING: &[&str] =
    &["let me know", "please confirm", "please choose", "please tell me", "please provide", "please clarify"];
const VERDICT_LABELS: &[&str] = &["final verdict", "overall", "result", "review", "status", "verdict"];
const REJECTIONS: &[&str] = &[
    "blocked", "changes requested", "changes required", "do not merge", "don't merge", "fail", "failed", "fails",
    "needs changes", "needs work", "not approved", "not ready", "reject", "rejected", "request changes",
    "review failed", "send back",
];

/// How the model ends a phase when the user's `--tools` leaves it no tool for that.
#[derive(Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ClosingWords {
    pub summary: String,
    pub send_back: Option<bool>,
}

/// ```
/// let closing = toolflow::workflow::closing_words("Two faults.\n**SEND BACK**.\n").unwrap();
/// assert_eq!((closing.summary.as_str(), closing.send_back), ("Two faults.", Some(true)));
/// assert_eq!(toolflow::workflow::closing_words("I will write END PHASE"), None);
/// ```
pub fn closing_words(answer: &str) -> Option<ClosingWords> {
    let is_markup = |it: char| it.is_whitespace() || "*_`.".contains(it);
    let answer = answer.trim_end_matches(is_markup);
    let (summary, last) = answer.rsplit_once('\n').unwrap_or(("", answer));
    let send_back = match last.trim_start_matches(is_markup) {
        "END PHASE" => None,
        "REVIEW PASSED" => Some(false),
        "SEND BACK" => Some(true),
        _ => return None,
    };
    Some(ClosingWords { summary: summary.into(), send_back })
}

/// Whether a review's words turn the change down. A strict schema makes a model fill in `sendBack`, meant or not.
pub(super) fn is_rejection(summary: &str) -> bool {
    let summary = summary.to_lowercase();
    let lines: Vec<_> = summary.lines().filter(|line| !line.trim().is_empty()).collect();
    // A verdict stands first, last or under its name. Elsewhere the same words describe tests.
    let holds_verdict =
        |&at: &usize| at == 0 || at == lines.len() - 1 || lines[at - 1..=at].iter().any(|it| it.contains("verdict"));
    let mut clauses =
        (0..lines.len()).filter(holds_verdict).flat_map(|at| lines[at].split(['.', ',', ';', '!', '—', '(']));
    clauses.any(|clause| {
        let mut parts = clause.split(" - ").flat_map(|it| it.split(':')).map(|it| it.trim_matches(is_punctuation));
        let first = parts.find(|part| !is_any(VERDICT_LABELS, part)).unwrap_or_default();
        // `Failed: 0` is a count.
        is_any(REJECTIONS, first) && parts.next() != Some("0")
    })
}

fn is_punctuation(letter: char) -> bool {
    !letter.is_alphanumeric()
}

/// A question may be followed by a list of choices, or by one closing line.
pub(super) fn is_question(words: &str) -> bool {
    let is_choice = |line: &&str| line.starts_with(['-', '*', '•']) && !line.starts_with("**") || is_numbered(line);
    let lines = || words.lines().map(str::trim).filter(|line| !line.is_empty()).rev();
    let choices = lines().take_while(is_choice).count();
    lines().take(choices + 2).any(|line| {
        let asks = line.trim_end_matches(['*', '_', ')', '"']).ends_with(['?', '؟']) || line.contains('？');
        asks || line.contains("? ") && !line.contains(" ? ") || has_any(ASKING, &line.to_ascii_lowercase())
    })
}

fn is_numbered(line: &str) -> bool {
    matches!(line.as_bytes(), [first, b'.' | b')', ..] if first.is_ascii_alphanumeric())
}
