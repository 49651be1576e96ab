//! How the model ends a phase when the user's `--tools` leaves it no tool for that: with a last line.

use serde::Serialize;
use tsify::Tsify;

#[derive(Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ClosingWords {
    pub summary: String,
    pub send_back: bool,
}

/// ```
/// let closing = toolflow::workflow::closing_words("Two faults.\n**SEND BACK**.\n").unwrap();
/// assert_eq!((closing.summary.as_str(), closing.send_back), ("Two faults.", true));
/// assert_eq!(toolflow::workflow::closing_words("I will write END PHASE"), None);
/// ```
pub fn closing_words(answer: &str) -> Option<ClosingWords> {
    let is_markup = |it: char| it.is_whitespace() || "*_`.".contains(it);
    let answer = answer.trim_end_matches(is_markup);
    let (summary, last) = answer.rsplit_once('\n').unwrap_or(("", answer));
    let last = last.trim_start_matches(is_markup);
    matches!(last, "END PHASE" | "SEND BACK")
        .then(|| ClosingWords { summary: summary.into(), send_back: last == "SEND BACK" })
}
