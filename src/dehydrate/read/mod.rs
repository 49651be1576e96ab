//! From a stream of bytes to classified lines, in bounded memory: stream -> clean -> classify -> context.

mod clean;
mod context;
mod cues;
mod keywords;
mod label;
mod line;
mod location;
mod normalize;
mod pytest;
mod simd;
mod stream;

use std::ops::Range;

use rustc_hash::FxHashMap;

pub use cues::Cue;
use line::Classifier;
pub use line::{Line, Role};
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
    text: String,
}

impl Log {
    pub fn text(&self, line: &Line) -> &str {
        self.slice(&line.text)
    }

    /// The line as its job printed it, without a runner's label.
    pub fn unlabelled(&self, line: &Line) -> &str {
        &self.text(line)[usize::from(line.label)..]
    }

    pub fn place(&self, line: &Line) -> Option<&str> {
        line.location.as_ref().map(|range| self.slice(range))
    }

    #[inline(never)]
    pub fn slice(&self, range: &Range<u32>) -> &str {
        &self.text[range.start as usize..range.end as usize]
    }

    /// Whether lines of the output were left out just above this one, which is not the first.
    pub fn follows_gap(&self, index: usize) -> bool {
        self.lines[index].number > self.lines[index - 1].number + 1
    }

    /// Whether every line of the output is in `lines`.
    pub fn is_complete(&self) -> bool {
        self.lines.len() as u64 == self.total_lines
    }
}
