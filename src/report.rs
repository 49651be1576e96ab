//! What a command shows the user: lines of toned text, which TypeScript colours or prints plain.
//!
//! ```
//! use toolflow::report::{Line, Report, Tone};
//!
//! let mut report = Report::titled("Stores");
//! report.push(Line::of(Tone::Plain, "logs ").and(Tone::Warning, "open to others"));
//! assert_eq!(report.to_string(), "Stores\nlogs open to others\n");
//! ```

use std::fmt;

use serde::Serialize;
use tsify::Tsify;

/// With a version beside it, a stored format.
#[derive(Debug, Default, Serialize, Tsify)]
pub struct Report {
    pub lines: Vec<Line>,
}

#[derive(Debug, Default, Serialize, Tsify)]
pub struct Line {
    pub spans: Vec<(Tone, String)>,
    /// In the terminal, it shows only while the chat is expanded.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[tsify(optional)]
    pub folded: bool,
    /// In a table, the columns that hold the row's label. A narrow terminal cuts that sooner than wrap the figures.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub label: Option<(usize, usize)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Tone {
    Plain,
    Title,
    Muted,
    Accent,
    Success,
    Warning,
    Error,
}

impl Report {
    pub fn titled(title: impl AsRef<str>) -> Self {
        Self { lines: vec![Line::of(Tone::Title, title)] }
    }

    pub fn sentence(text: impl AsRef<str>) -> Self {
        Self { lines: vec![Line::of(Tone::Plain, text)] }
    }

    pub fn push(&mut self, line: Line) {
        self.lines.push(line);
    }

    pub fn say(&mut self, tone: Tone, text: impl AsRef<str>) {
        self.push(Line::of(tone, text));
    }

    /// Starts a part, after a blank line.
    pub fn heading(&mut self, title: impl AsRef<str>) {
        self.push(Line::default());
        self.say(Tone::Title, title);
    }
}

impl Line {
    pub fn of(tone: Tone, text: impl AsRef<str>) -> Self {
        Self::default().and(tone, text)
    }

    pub fn and(mut self, tone: Tone, text: impl AsRef<str>) -> Self {
        match (self.spans.last_mut(), text.as_ref()) {
            (_, "") => {}
            (Some((last, joined)), text) if *last == tone => joined.push_str(text),
            (_, text) => self.spans.push((tone, text.into())),
        }
        self
    }

    pub fn in_table(self, label_from: usize, label_width: usize) -> Self {
        Self { label: Some((label_from, label_from + label_width)), ..self }
    }

    pub fn folded_if(self, folded: bool) -> Self {
        Self { folded, ..self }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.lines.iter().try_for_each(|line| {
            line.spans.iter().try_for_each(|(_, text)| out.write_str(text))?;
            out.write_str("\n")
        })
    }
}

/// `1,234,567`
pub fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// `1 call`, `1,200 calls`
pub fn counted(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number as u64), if number == 1 { "" } else { "s" })
}
