//! Results of Pi's `read`: which lines one holds, and when a repeat of it can be a pointer.
//!
//! ```
//! let text = "b\nc\n\n[7 more lines in file. Use offset=4 to continue.]";
//! let passage = toolflow::context::reads::Passage::of_read(text, 2).unwrap();
//! assert_eq!((passage.first, passage.last, passage.file_lines), (2, 3, Some(10)));
//! ```

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::tokens::estimate;

/// A pointer can cost the model a turn, so it must at least halve the tokens.
const LEAST_GAIN: usize = 2;

/// A run of a file's lines.
pub struct Passage<'a> {
    pub text: &'a str,
    pub first: usize,
    pub last: usize,
    pub file_lines: Option<usize>,
}

impl<'a> Passage<'a> {
    pub fn whole(text: &'a str) -> Self {
        Self::to_the_end(text, 1)
    }

    /// Pi ends a partial read with a note, and so does a batch. There is no passage if even one line was too long.
    pub fn of_read(result: &'a str, first: usize) -> Option<Self> {
        let (before, note) = result.rsplit_once('\n').unwrap_or(("", result));
        let number = |text: &str| text.split(|it: char| !it.is_ascii_digit()).next()?.parse::<usize>().ok();
        let partial = |text: &'a str, file_lines: &dyn Fn(usize) -> Option<usize>| {
            let last = first + line_breaks(text);
            Some(Self { text, first, last, file_lines: file_lines(last) })
        };
        let body = before.strip_suffix('\n').unwrap_or(before);
        match note.strip_prefix('[').filter(|_| note.ends_with(']')) {
            Some(note) if note.starts_with("Showing lines ") => partial(body, &|_| number(note.split_once(" of ")?.1)),
            Some(note) if note.contains(" more lines in file. ") => {
                partial(body, &|last| last.checked_add(number(note)?))
            }
            Some(note) if note.starts_with("Cut to fit the batch. ") => partial(before, &|_| None),
            Some(note) if before.is_empty() && note.starts_with("Line ") && note.contains(" limit. Use bash: ") => None,
            _ => Some(Self::to_the_end(result, first)),
        }
    }

    pub fn is_whole(&self) -> bool {
        self.first == 1 && self.file_lines == Some(self.last)
    }

    fn to_the_end(text: &'a str, first: usize) -> Self {
        let last = first + line_breaks(text.strip_suffix('\n').unwrap_or(text));
        Self { text, first, last, file_lines: Some(last) }
    }
}

fn line_breaks(text: &str) -> usize {
    text.matches('\n').count()
}

/// A `read`, and the latest one in the model's context that began at the same line of the same file.
#[derive(Debug, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Repeat {
    /// As the model wrote it.
    pub path: String,
    pub first_line: usize,
    pub text: String,
    pub earlier_text: String,
    /// Seconds from the earlier result to the file's last change. Missing when the file is not on this disk.
    #[tsify(optional)]
    pub changed_after: Option<f64>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct Pointer {
    pub text: String,
    /// Estimated tokens.
    pub saved: usize,
}

/// After a pointer the earlier text is that pointer, so asking again gives the file.
pub fn pointer(Repeat { path, first_line, text, earlier_text, changed_after }: &Repeat) -> Option<Pointer> {
    let is_unchanged = text == earlier_text && changed_after.is_some_and(|after| after <= 0.0);
    let Passage { first, last, .. } = Passage::of_read(text, *first_line).filter(|_| is_unchanged)?;
    let path = path.replace(char::is_control, " ");
    let pointer = format!(
        "[Unchanged: lines {first}-{last} of {path} are as you read them above. To get them anew, read again.]"
    );
    let (whole, short) = (estimate(text), estimate(&pointer));
    (whole >= LEAST_GAIN * short).then(|| Pointer { text: pointer, saved: whole - short })
}
