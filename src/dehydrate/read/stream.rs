//! Reads a log of any size in bounded memory.
//!
//! The start and the end are kept whole. Of what lies between, only the surroundings of lines that report trouble
//! or are unusual stay.

use std::ops::Range;

use memchr::{memchr, memchr_iter, memmem, memrchr, memrchr_iter};
use rustc_hash::FxHashMap;

use super::clean::CUT_MARK;
use super::keywords::next_keyword;
use super::unusual::UnusualLines;
use super::{Classifier, Line, Log, Role, context, json, pytest};
use crate::dehydrate::pattern::LogPattern;

const KB: usize = 1024;
const HEAD: usize = 8 * KB;
const TAIL: usize = 40 * KB;
/// The middle is sifted in batches of this size, so the result does not depend on how the input was cut.
const BATCH: usize = 32 * KB;
/// How far a line is followed from a hit, and how much context may stand on each side of it.
const LINE_REACH: usize = KB;
const CONTEXT: usize = 8 * KB;
/// Lines of one template are only counted once this many are kept.
const COPIES: u64 = 13;
/// Past this many, lines of the middle that begin as warnings are not even read.
const MOST_WARNINGS: usize = 1000;
/// Room for the middle. Mentions may use only the first part, and past the second a failure comes without context.
const ROOM_FOR_MENTIONS: usize = 192 * KB;
const ROOM_FOR_REPORTS: usize = 512 * KB;
const ROOM_FOR_CONTEXT: usize = 1024 * KB;
const ROOM: usize = 1536 * KB;

/// Why a line of the middle is looked at. Of several reasons, the first counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reason {
    UsersPattern,
    Unusual,
    Keyword,
}

/// A run of raw lines. Either end may lie inside a very long line.
struct Excerpt {
    first_line: u64,
    starts_mid_line: bool,
    bytes: Vec<u8>,
    /// The offset in the log at which it ends.
    end: u64,
}

#[derive(Default)]
pub struct Stream {
    keep: Vec<LogPattern>,
    /// The unsifted end of the log, after a little that is sifted but may yet be wanted as context.
    window: Vec<u8>,
    window_offset: u64,
    lines_before_window: u64,
    sifted: usize,
    excerpts: Vec<Excerpt>,
    kept_bytes: usize,
    /// Offsets in the log: where the last wanted range ends, and where sifting began.
    kept_to: u64,
    sifted_from: u64,
    /// For each template, how many sifted lines of trouble had it.
    seen: FxHashMap<u64, u64>,
    warnings: usize,
    overflowed: bool,
    unusual: Option<UnusualLines>,
    classifier: Classifier,
    scratch: Vec<u8>,
}

impl Stream {
    pub fn new(keep: Vec<LogPattern>) -> Self {
        Self { keep, ..Self::default() }
    }

    pub fn feed(&mut self, chunk: &[u8]) {
        self.window.extend_from_slice(chunk);
        // A JSON report can only be read whole.
        let awaits_report = self.window.len() < HEAD + json::MAX_REPORT_BYTES && self.report_start().is_some();
        if !awaits_report {
            self.sift(false);
        }
    }

    fn report_start(&self) -> Option<usize> {
        json::report_start(self.window.get(..HEAD).filter(|_| self.unusual.is_none())?)
    }

    fn sift(&mut self, is_last: bool) {
        let mut wanted = Vec::new();
        while self.window.len() - self.sifted >= BATCH + TAIL {
            self.sift_batch(BATCH, &mut wanted);
        }
        // Once a log has a middle, that ends just where the tail starts.
        if is_last && self.unusual.is_some() && self.window.len() - self.sifted > TAIL {
            self.sift_batch(self.window.len() - self.sifted - TAIL, &mut wanted);
        }
        if !wanted.is_empty() || self.sifted > 2 * CONTEXT {
            self.retire(&wanted, self.sifted - 2 * CONTEXT);
        }
    }

    /// Whether the output has more than so many lines or bytes.
    pub fn exceeds(&self, lines: u32, bytes: u32) -> bool {
        let all_but_last = &self.window[..self.window.len().saturating_sub(1)];
        self.total_bytes() > u64::from(bytes) || self.lines_before_window + newlines(all_but_last) >= u64::from(lines)
    }

    fn total_bytes(&self) -> u64 {
        self.window_offset + self.window.len() as u64
    }

    pub fn finish(mut self) -> Log {
        self.sift(true);
        let total_bytes = self.total_bytes();
        let open_line = self.window.last().is_some_and(|&byte| byte != b'\n');
        let rest = self.line_around(self.sifted).start..self.window.len();
        let sifted = self.sifted_from..self.window_offset + self.sifted as u64;
        self.retire(std::slice::from_ref(&rest), rest.end);

        let mut log =
            Log { total_bytes, overflowed: self.overflowed, is_partial: self.excerpts.len() > 1, ..Log::default() };
        log.total_lines = self.lines_before_window + u64::from(open_line);
        log.repeats = self.seen.into_iter().filter(|&(_, count)| count > COPIES).collect();
        let mut text = Vec::with_capacity(self.excerpts.iter().map(|excerpt| excerpt.bytes.len()).sum());
        log.lines.reserve(self.excerpts.iter().map(|excerpt| newlines(&excerpt.bytes) as usize + 1).sum());
        for mut excerpt in self.excerpts {
            let offset = excerpt.end - excerpt.bytes.len() as u64;
            if excerpt.starts_mid_line {
                excerpt.bytes.splice(..0, CUT_MARK.trim_start().bytes());
            }
            let is_open = excerpt.bytes.last().is_some_and(|&byte| byte != b'\n');
            let ends_mid_line = is_open && excerpt.end < total_bytes;
            if is_open {
                excerpt.bytes.extend(if ends_mid_line { CUT_MARK.as_bytes() } else { b"" });
                excerpt.bytes.push(b'\n');
            }
            let (mut start, mut number) = (0, excerpt.first_line);
            while let Some(length) = memchr(b'\n', &excerpt.bytes[start..]) {
                let (rest, end) = (&excerpt.bytes[start..], start + length + 1);
                if json::opens_report(&rest[..length])
                    && let Some((length, records)) = json::read_report(rest)
                {
                    log.lines.extend(records.iter().map(|it| self.classifier.read_record(it, number, &mut text)));
                    log.has_json = true;
                    (start, number) = (start + length, number + newlines(&rest[..length]));
                    continue;
                }
                let mut line = self.classifier.read(&rest[..length], number, &mut text);
                line.is_cut |= (start == 0 && excerpt.starts_mid_line) || (end == excerpt.bytes.len() && ends_mid_line);
                if sifted.contains(&(offset + start as u64)) {
                    log.repeats.entry(line.template).and_modify(|unkept| *unkept = unkept.saturating_sub(1));
                }
                log.lines.push(line);
                (start, number) = (end, number + 1);
            }
        }
        log.text = String::from_utf8(text).expect("each line was cleaned");
        context::apply(&mut log);
        pytest::apply(&mut log);
        log
    }

    /// Adds to `wanted` the parts of the next batch that are worth keeping.
    fn sift_batch(&mut self, length: usize, wanted: &mut Vec<Range<usize>>) {
        let first = wanted.len();
        let end = self.line_around(self.sifted + length).end;
        if self.unusual.is_none() {
            self.sifted = self.head_end();
            self.sifted_from = self.sifted as u64;
            self.want(0..self.sifted, wanted);
            self.unusual.insert(UnusualLines::default()).find(&self.window, 0..self.sifted.min(end));
        }
        for (line, reason) in self.candidates(self.sifted..end) {
            if let Some(range) = self.worth_keeping(line, reason) {
                self.want(range, wanted);
            }
        }
        wanted[first..].sort_by_key(|range| range.start);
        self.sifted = self.sifted.max(end);
    }

    /// The head takes in the whole of a report that starts in it.
    fn head_end(&self) -> usize {
        let json_end = self.report_start().and_then(|start| Some(start + json::read_report(&self.window[start..])?.0));
        let end = self.line_around(HEAD.max(json_end.unwrap_or(0))).end;
        let is_in_pytest_report = json_end.is_none() && memmem::find(&self.window[..end], b"_\n").is_some();
        is_in_pytest_report.then(|| self.report_end(end)).flatten().unwrap_or(end)
    }

    /// The lines of a batch that may be worth keeping, in order.
    fn candidates(&mut self, batch: Range<usize>) -> Vec<(Range<usize>, Reason)> {
        let unusual = self.unusual.get_or_insert_default().find(&self.window, batch.clone());
        let mut found: Vec<_> = unusual.into_iter().map(|at| (self.line_around(at), Reason::Unusual)).collect();
        for pattern in &self.keep {
            let mut at = batch.start;
            while let Some(end) = (at < batch.end).then(|| pattern.match_end(&self.window[..batch.end], at)).flatten() {
                let line = self.line_around(end.saturating_sub(1).max(at));
                at = line.end;
                found.push((line, Reason::UsersPattern));
            }
        }
        // The search looks a little past the batch, for a keyword that straddles its end.
        let mut at = batch.start.min(batch.end);
        while let Some(hit) = next_keyword(&self.window[..batch.end + LINE_REACH], at).filter(|&hit| hit < batch.end) {
            let line = self.line_around(hit);
            at = line.end;
            let is_warning = self.window[hit..hit + 4].eq_ignore_ascii_case(b"warn");
            self.warnings += usize::from(is_warning);
            found.extend((!is_warning || self.warnings <= MOST_WARNINGS).then_some((line, Reason::Keyword)));
        }
        found.sort_by_key(|(line, reason)| (line.start, *reason));
        found.dedup_by_key(|(line, _)| line.start);
        found
    }

    fn want(&mut self, range: Range<usize>, wanted: &mut Vec<Range<usize>>) {
        let [start, end] = [range.start, range.end].map(|at| self.window_offset + at as u64);
        self.kept_bytes += end.saturating_sub(start.max(self.kept_to)) as usize;
        self.kept_to = self.kept_to.max(end);
        wanted.push(range);
    }

    fn worth_keeping(&mut self, range: Range<usize>, reason: Reason) -> Option<Range<usize>> {
        if reason == Reason::UsersPattern && self.kept_bytes < ROOM_FOR_CONTEXT {
            return Some(range);
        }
        self.scratch.clear();
        let line = self.classifier.read(&self.window[range.clone()], 0, &mut self.scratch);
        let is_new = reason == Reason::Unusual && !self.seen.contains_key(&line.template);
        let (room, context) = allowance(&line, is_new)?;
        if line.role == Role::Heading
            && pytest::opens_report(&self.window[range.clone()])
            && let Some(end) = self.report_end(range.end)
        {
            return Some(range.start..end);
        }
        if let Some(count) = self.seen.get_mut(&line.template) {
            *count += 1;
            if *count > COPIES {
                // Its test or its file may still be one to name.
                let has_name = line.role == Role::Heading || line.role == Role::Diagnostic;
                return (has_name && self.kept_bytes < ROOM_FOR_REPORTS).then_some(range);
            }
        }
        if self.kept_bytes >= room {
            self.overflowed |= room == ROOM;
            return None;
        }
        self.seen.entry(line.template).or_insert(1);
        Some(if self.kept_bytes < ROOM_FOR_CONTEXT { self.with_context(range, context) } else { range })
    }

    /// Where the pytest report ends that goes on at `at`. Its error may stand hundreds of lines below its name.
    fn report_end(&self, at: usize) -> Option<usize> {
        let rest = self.window[at..].get(..pytest::LONGEST_REPORT).filter(|_| self.kept_bytes < ROOM_FOR_REPORTS)?;
        Some(at + pytest::report_length(rest)?)
    }

    /// The line that holds `at`, with its line end, or as much of it as is within reach.
    fn line_around(&self, at: usize) -> Range<usize> {
        let (from, to) = (at.saturating_sub(LINE_REACH / 4), (at + LINE_REACH).min(self.window.len()));
        let start = memrchr(b'\n', &self.window[from..at]).map_or(from, |found| from + found + 1);
        start..memchr(b'\n', &self.window[at..to]).map_or(to, |found| at + found + 1)
    }

    fn with_context(&self, line: Range<usize>, (above, below): (usize, usize)) -> Range<usize> {
        let from = line.start.saturating_sub(CONTEXT);
        let before = memrchr_iter(b'\n', &self.window[from..line.start]).take(above + 1).last();
        let after = memchr_iter(b'\n', &self.window[line.end..line.end + CONTEXT]).take(below).last();
        before.map_or(line.start, |found| from + found + 1)..after.map_or(line.end, |found| line.end + found + 1)
    }

    /// Copies the wanted ranges out of the window, and drops its first `length` bytes.
    fn retire(&mut self, wanted: &[Range<usize>], length: usize) {
        let (mut counted_to, mut line) = (0, self.lines_before_window + 1);
        for range in wanted {
            let kept_to = self.excerpts.last().map(|last| last.end);
            let overlap = kept_to.and_then(|end| end.checked_sub(self.window_offset + range.start as u64));
            if overlap.is_none() {
                line += newlines(&self.window[counted_to..range.start]);
                counted_to = range.start;
                let starts_mid_line = range.start > 0 && self.window[range.start - 1] != b'\n';
                let end = self.window_offset + range.start as u64;
                self.excerpts.push(Excerpt { first_line: line, starts_mid_line, bytes: Vec::new(), end });
            }
            let excerpt = self.excerpts.last_mut().expect("continued or just begun");
            let fresh = self.window.get(range.start + overlap.unwrap_or(0) as usize..range.end).unwrap_or_default();
            excerpt.bytes.extend_from_slice(fresh);
            excerpt.end += fresh.len() as u64;
        }
        self.lines_before_window += newlines(&self.window[..length]);
        self.window.drain(..length);
        self.window_offset += length as u64;
        self.sifted = self.sifted.saturating_sub(length);
    }
}

/// The room within which a line of the middle is kept, and the lines of context above and below it.
fn allowance(line: &Line, is_unusual: bool) -> Option<(usize, (usize, usize))> {
    match line.role {
        Role::StepFailed => Some((ROOM, (200, 48))),
        role if role.reports_failure() || role == Role::StepPassed => Some((ROOM, (24, 48))),
        Role::Mention | Role::ExitNotice | Role::Totals => Some((ROOM_FOR_MENTIONS, (8, 32))),
        Role::Warning => Some((ROOM_FOR_MENTIONS, (1, 6))),
        Role::Pass | Role::Blank => None,
        _ => is_unusual.then_some((ROOM_FOR_MENTIONS, (4, 6))),
    }
}

fn newlines(bytes: &[u8]) -> u64 {
    memchr_iter(b'\n', bytes).count() as u64
}
