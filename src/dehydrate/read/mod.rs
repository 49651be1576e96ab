//! From a stream of bytes to classified lines, in bounded memory: stream -> clean -> classify -> context.

mod clean;
mod context;
mod cues;
pub mod json;
mod keywords;
mod label;
mod line;
mod location;
mod normalize;
mod pytest;
mod simd;
mod stream;
mod unusual;

use std::ops::Range;

use rustc_hash::FxHashMap;

pub use cues::Cue;
#[cfg(not(target_arch = "wasm32"))]
pub use cues::phrases;
use line::Classifier;
pub use line::{Line, Role};
pub use location::file_in;
pub use stream::Stream;

/// The lines of a log that can matter: all of a usual log, and the ends and trouble spots of a huge one.
#[derive(Default)]
pub struct Log {
    pub lines: Vec<Line>,
    pub total_lines: u64,
    pub total_bytes: u64,
    /// For each template, how many lines of trouble were counted and not kept, because enough like them were.
    pub repeats: FxHashMap<u64, u64>,
    /// Whether there was more distinct trouble than memory was allowed for.
    pub overflowed: bool,
    /// Whether only the ends and the trouble spots are in `lines`.
    pub is_partial: bool,
    /// Whether any of the lines are the records of a JSON report.
    pub has_json: bool,
    text: String,
}

impl Log {
    pub fn read(bytes: &[u8]) -> Self {
        let mut stream = Stream::default();
        stream.feed(bytes);
        stream.finish()
    }

    pub fn text(&self, line: &Line) -> &str {
        self.slice(&line.text)
    }

    /// The line as its job printed it, without a runner's label.
    pub fn unlabelled(&self, line: &Line) -> &str {
        &self.text(line)[usize::from(line.label)..]
    }

    /// Whether the line starts with a number, as the unmarked lines of a code frame do.
    pub fn is_numbered(&self, line: &Line) -> bool {
        self.unlabelled(line).trim_start().starts_with(|first: char| first.is_ascii_digit())
    }

    pub fn place(&self, line: &Line) -> Option<&str> {
        line.location.as_ref().map(|range| self.slice(range))
    }

    pub fn slice(&self, range: &Range<u32>) -> &str {
        &self.text[range.start as usize..range.end as usize]
    }

    /// Whether lines of the output were left out just above this one, which is not the first.
    pub fn follows_gap(&self, index: usize) -> bool {
        self.lines[index].number > self.lines[index - 1].number + 1
    }
}

/// At most `length` bytes of `text`, with a mark where it was cut.
pub fn shortened(text: &str, length: usize) -> String {
    if text.len() <= length { text.into() } else { format!("{}…", &text[..text.floor_char_boundary(length)]) }
}
