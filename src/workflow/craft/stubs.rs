//! Code that stands in for work that was not done.

use super::{Flaws, LONGEST_LINE, is_test};
use crate::workflow::diff::FileDiff;
use crate::workflow::text::{has_any, is_any, starts_with_any};

const MARKERS: &[&str] = &["TODO", "FIXME", "XXX"];
const ADMISSIONS: &[&str] = &[
    "your code here", "code goes here", "logic goes here", "implementation goes here", "implement this",
    "implement me", "implement later", "to be implemented", "not implemented yet", "not yet implemented",
    "rest of the code", "rest of the implementation", "... existing code", "... rest of", "in a real implementation",
    "in a real app", "placeholder implementation", "placeholder for now", "stub for now",
];
/// At the start of a line. Skips on a condition, such as the platform, are left alone.
const SKIPS: &[&str] = &[
    "test.skip(\"", "test.skip('", "it.skip(", "describe.skip(", "xit(", "xtest(", "xdescribe(", "test.only(",
    "it.only(", "describe.only(", "@pytest.mark.skip(", "@pytest.mark.xfail", "@unittest.skip(", "#[ignore",
    "@Disabled(", "@Ignore(",
];
const BARE_SKIPS: &[&str] = &["@pytest.mark.skip", "@unittest.skip", "@Disabled", "@Ignore"];
const THROWING: &[&str] = &["throw ", "raise ", "panic", "fatalerror", "fail "];
const UNDONE: &[&str] =
    &["notimplemented", "not implemented", "not yet implemented", "unimplemented", "\"todo", "'todo", "implement me"];

pub(super) fn inspect(file: &FileDiff, flaws: &mut Flaws) {
    let is_test = is_test(&file.path);
    let is_python = file.path.ends_with(".py");
    for (index, line) in file.lines.iter().enumerate() {
        if !line.is_added || line.text.len() > LONGEST_LINE {
            continue;
        }
        let (code, comment) = split(line.text, is_python);
        let lower = code.to_ascii_lowercase();
        let above = &file.lines[index.saturating_sub(4)..index];
        // An abstract method has no body on purpose, and a test's doubles leave out what the test does not use.
        let declares = |line: &str| has_any(&["abstract", "@overload", "Protocol", "(ABC", "ubclass"], line);
        let may_be_empty = is_test || declares(code) || above.iter().any(|line| declares(line.text));
        let throws = has_any(THROWING, &lower) && has_any(UNDONE, &lower) && !has_any(&["except ", "catch"], &lower)
            || has_any(&["todo!(", "unimplemented!(", "TODO()"], &without_strings(code));
        let ends_body = file
            .lines
            .get(index + 1)
            .is_none_or(|next| next.text.is_empty() || starts_with_any(&["def ", "@"], next.text));
        let is_hollow = is_python
            && (is_any(&["pass", "..."], code)
                && comment.is_empty()
                && ends_body
                && above.last().is_some_and(|line| is_def(line.text))
                || is_def(code.trim_end_matches("pass").trim_end()) && code.ends_with("pass"));
        let is_vacuous = is_test
            && starts_with_any(&["assert True", "assert(true)", "assert!(true)", "expect(true).toBe(true)"], code);
        if is_marked(comment) || is_vacuous || !may_be_empty && (throws || is_hollow) {
            flaws.add(&file.path, line.number, "placeholder stub", line.text);
        } else if starts_with_any(SKIPS, code) || is_any(BARE_SKIPS, code) {
            flaws.add(&file.path, line.number, "this keeps a test from counting", line.text);
        }
    }
}

fn is_def(line: &str) -> bool {
    starts_with_any(&["def ", "async def "], line) && line.ends_with(':') && !line.contains("def __")
}

fn is_marked(comment: &str) -> bool {
    let text = comment.trim_start_matches(['/', '*', '#', '-', '!', ' ']);
    let first = text.split(|letter: char| !letter.is_ascii_alphabetic()).next().unwrap_or_default();
    let lower = text.trim_end_matches(['*', '/', '}', '.', ' ']).to_ascii_lowercase();
    is_any(MARKERS, first)
        || lower.starts_with("todo:")
        || is_any(&["stub", "placeholder"], &lower)
        || has_any(ADMISSIONS, &lower)
}

/// The code and the comment of a line.
fn split(line: &str, is_python: bool) -> (&str, &str) {
    if line.starts_with("* ") {
        return ("", line);
    }
    let blanked = without_strings(line);
    let openers: &[&str] = if is_python { &["#"] } else { &["//", "/*", "# ", "-- "] };
    let start = openers.iter().filter_map(|opener| blanked.find(opener)).min().unwrap_or(line.len());
    (line[..start].trim_end(), &line[start..])
}

/// With spaces for what is between quotes, so that positions stay the same.
fn without_strings(line: &str) -> String {
    let (mut blanked, mut quote, mut is_escaped) = (String::new(), None, false);
    for (at, letter) in line.char_indices() {
        let Some(open) = quote else {
            blanked.push(letter);
            quote = Some(letter).filter(|_| "\"'`".contains(letter) && line[at + 1..].contains(letter));
            continue;
        };
        blanked.extend(std::iter::repeat_n(' ', letter.len_utf8()));
        quote = quote.filter(|_| is_escaped || letter != open);
        is_escaped = !is_escaped && letter == '\\';
    }
    blanked
}
