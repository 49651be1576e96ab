//! Where the context goes: the reports of `/show-sysprompt`, `/show-context` and `/llm-stats`.

pub mod calls;
pub mod context;
mod coverage;
pub mod prompt;

use crate::report::grouped;

/// Rows past this many are folded.
const UNFOLDED_ROWS: usize = 30;

fn estimated(tokens: usize) -> String {
    format!("~{}", grouped(tokens as u64))
}

/// One line of at most `width` characters.
fn shortened(text: &str, width: usize) -> String {
    let mut line: String = text.chars().map(|it| if it.is_whitespace() { ' ' } else { it }).take(width + 1).collect();
    if line.chars().count() > width {
        line = line.chars().take(width - 1).chain(['…']).collect();
    }
    line
}

/// The indexes of `sizes`, the largest first.
fn largest_first(sizes: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut sizes: Vec<_> = sizes.enumerate().collect();
    sizes.sort_by(|a, b| b.1.cmp(&a.1));
    sizes.into_iter().map(|(at, _)| at).collect()
}
