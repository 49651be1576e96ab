//! Guesses at what a mistyped name was meant to be.
//!
//! ```
//! use toolflow::spelling::is_slip;
//!
//! assert!(is_slip("limt", "limit") && is_slip("Raed", "read") && !is_slip("if", "id"));
//! ```

const MOST_GUESSES: usize = 3;

/// The names that `typed` may be a slip for. An MCP tool is also found without its server.
pub fn guesses<'a>(typed: &str, names: &'a [String]) -> Vec<&'a str> {
    let is_meant = |name: &&str| is_slip(typed, name) || name.rsplit("__").next().is_some_and(|it| is_slip(typed, it));
    names.iter().map(String::as_str).filter(is_meant).take(MOST_GUESSES).collect()
}

/// Whether the two differ only by case and a few slips. A slip adds, drops, changes or swaps letters.
pub fn is_slip(typed: &str, name: &str) -> bool {
    let slips = match name.len() {
        ..3 => 0,
        3..7 => 1,
        _ => 2,
    };
    is_within(slips, typed.as_bytes(), name.as_bytes())
}

fn is_within(slips: u8, a: &[u8], b: &[u8]) -> bool {
    let same = a.iter().zip(b).take_while(|(a, b)| a.eq_ignore_ascii_case(b)).count();
    let (a, b) = (&a[same..], &b[same..]);
    if slips == 0 || a.is_empty() || b.is_empty() {
        return a.len().max(b.len()) <= slips.into();
    }
    let skip = |in_a: usize, in_b: usize| is_within(slips - 1, &a[in_a..], &b[in_b..]);
    skip(1, 0) || skip(0, 1) || skip(1, 1) || (a.get(1) == b.first() && b.get(1) == a.first() && skip(2, 2))
}
