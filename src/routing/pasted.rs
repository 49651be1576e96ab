//! Tells the user's own words from what is pasted or attached: code, logs, quotations and tagged blocks.

/// Stands in for pasted code or output. It is an identifier, so the prompt still counts as being about code.
const PLACEHOLDER: &str = "pasted_code\n";
/// Each tag that is never closed costs a search of the rest of the prompt.
const MOST_UNCLOSED_TAGS: usize = 8;
const OUTPUT_PREFIXES: &[&str] =
    &[">", "$ ", "|", "{", "}", "@@", "+++", "diff --git", "npm ERR!", "Traceback (", "File \""];
const LOG_LEVELS: &[&str] =
    &["DEBUG", "INFO", "WARN", "WARNING", "ERROR", "FATAL", "FAIL", "FAILED", "PASS", "Uncaught"];
/// A log line's time, level or error name is among its first words.
const LOG_HEAD_WORDS: usize = 3;

pub fn own_words(text: &str) -> String {
    let (mut own, mut rest, mut unclosed) = (String::new(), text, 0);
    while let Some(line) = rest.split_inclusive('\n').next() {
        let closing_tag = tag_name(line).filter(|_| unclosed < MOST_UNCLOSED_TAGS).map(|name| format!("</{name}>"));
        if let Some((_, after)) = closing_tag.as_ref().and_then(|tag| rest.split_once(tag)) {
            rest = after;
        } else if let Some(fence) = line.find("```") {
            own += &line[..fence];
            own += "\n";
            own += PLACEHOLDER;
            rest = rest[fence..].trim_start_matches('`').split_once("```").map_or("", |(_, after)| after);
        } else {
            unclosed += usize::from(closing_tag.is_some());
            if !is_output(line) {
                own += line;
            } else if !own.ends_with(PLACEHOLDER) {
                own += PLACEHOLDER;
            }
            rest = &rest[line.len()..];
        }
    }
    own.trim().into()
}

/// The `file` of a line that starts with `<file name="a.ts">`.
fn tag_name(line: &str) -> Option<&str> {
    let (name, _) = line.trim_start().strip_prefix('<')?.split_once(['>', ' '])?;
    (!name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))).then_some(name)
}

fn is_output(line: &str) -> bool {
    let text = line.trim_start();
    let is_stack_frame = text.starts_with("at ") && (text.len() < line.len() || text.trim_end().ends_with(')'));
    let is_log_head = |(at, word): (usize, &str)| {
        let bare = word.trim_matches(|letter: char| !letter.is_ascii_alphanumeric());
        let is_time = bare.starts_with(|letter: char| letter.is_ascii_digit()) && bare.matches(':').count() >= 2;
        let is_error = ["Error:", "error:", "Exception:", "warning:", "Warning:"].iter().any(|end| word.ends_with(end));
        // "this error: …" is the user's own.
        is_time || (at == 0 && is_error) || (LOG_LEVELS.contains(&bare) && (at == 0 || bare != word))
    };
    is_stack_frame
        || OUTPUT_PREFIXES.iter().any(|prefix| text.starts_with(prefix))
        || text.split_whitespace().take(LOG_HEAD_WORDS).enumerate().any(is_log_head)
}
