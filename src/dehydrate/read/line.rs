//! Says what one line is, from that line alone.

use std::hash::BuildHasher;
use std::ops::Range;

use memchr::memmem;
use rustc_hash::FxBuildHasher;

use super::clean::{Cleaned, clean_line};
use super::cues::{self, Cue, Cues};
use super::keywords::next_keyword;
use super::normalize::NormalizedLine;
use super::{json, label, location};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Empty, a rule, or a CI system's marker.
    Blank,
    Plain,
    Pass,
    Progress,
    /// Names a failed test or target.
    Heading,
    /// Opens a stack trace whose message comes last.
    Trace,
    /// States a failure.
    Error,
    /// A message that starts with its place, as compilers and linters print them.
    Diagnostic,
    /// Logged at the level of an error, but with no such word in the message.
    Logged,
    /// May state a failure, or only mention one.
    Mention,
    Diff,
    Warning,
    Frame,
    Source,
    Note,
    Boilerplate,
    /// Passes on a failure that was reported before.
    ExitNotice,
    Totals,
    Section,
    StepStart,
    StepFailed,
    StepPassed,
}

impl Role {
    pub fn reports_failure(self) -> bool {
        matches!(self, Self::Heading | Self::Trace | Self::Error | Self::Diagnostic | Self::Logged)
    }
}

#[derive(Clone, Debug)]
pub struct Line {
    /// Its number in the archive, from 1.
    pub number: u64,
    pub role: Role,
    pub cues: Cues,
    pub red: bool,
    /// Whether it holds only a part of what was printed.
    pub is_cut: bool,
    /// The length of a runner's label, after which the indent is measured.
    pub label: u16,
    pub indent: u16,
    /// Ranges of the log's text.
    pub text: Range<u32>,
    pub location: Option<Range<u32>>,
    /// Equal for lines that differ only in numbers, paths and identifiers.
    pub template: u64,
    /// Equal for lines that differ only in their indent.
    pub identity: u64,
}

impl Line {
    /// Whether it names a place in the user's own code.
    pub fn has_user_location(&self) -> bool {
        self.location.is_some() && !self.cues.has(Cue::Library)
    }
}

const PASS_SLOTS: usize = 16;

#[derive(Default)]
pub struct Classifier {
    normalized: NormalizedLine,
    found: Vec<cues::Found>,
    /// The templates and cues of recent passed tests.
    passes: [Option<(u64, Cues)>; PASS_SLOTS],
}

impl Classifier {
    /// Cleans `raw` onto the end of `text`, and classifies it.
    pub fn read(&mut self, raw: &[u8], number: u64, text: &mut Vec<u8>) -> Line {
        let start = text.len();
        let Cleaned { red, is_cut } = clean_line(raw, text);
        let label = label::length(&text[start..]);
        let trimmed = text[start + label..].trim_ascii_start();
        let offset = text.len() - trimmed.len();
        self.normalized.read(without_spelled_colours(trimmed).as_ref().map_or(trimmed, |plain| plain.as_bytes()));
        let template = self.normalized.template();
        // Most of a log is passed tests. A line that differs from one only in harmless names is another.
        let slot = (template >> (u64::BITS - PASS_SLOTS.ilog2())) as usize;
        let (role, cues, location) = match self.passes[slot] {
            Some((known, cues)) if known == template && next_keyword(self.normalized.padded(), 0).is_none() => {
                (Role::Pass, cues, None)
            }
            _ => self.classify(trimmed),
        };
        if role == Role::Pass && (cues.has(Cue::PassMark) || cues.has(Cue::Started)) {
            self.passes[slot] = Some((template, cues));
        }
        Line {
            number,
            role,
            cues,
            red,
            is_cut,
            label: label as u16,
            indent: (offset - start - label) as u16,
            text: start as u32..text.len() as u32,
            location: location.map(|at| (offset + at.start) as u32..(offset + at.end) as u32),
            template,
            identity: FxBuildHasher.hash_one(trimmed),
        }
    }

    /// The role, the cues and the place of the line that was just normalized.
    fn classify(&mut self, trimmed: &[u8]) -> (Role, Cues, Option<Range<usize>>) {
        let location = location::find(trimmed);
        let body_start = self.normalized.body_start();
        let mut cues = cues::find(&self.normalized, body_start, &mut self.found);
        let (tags, body) = self.normalized.bytes().split_at(body_start);
        let leads_with_location = location.as_ref().is_some_and(|at| {
            let words = |text: &[u8]| text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).count();
            let mut message = trimmed[at.end..].iter().skip_while(|byte| b":)] ".contains(byte));
            words(&trimmed[..at.start]) <= words(tags) && message.any(|&byte| byte == b' ')
        });
        let role = match role_of(cues, body, location.is_some(), leads_with_location) {
            Role::Blank if !cues.has(Cue::Marker) && is_bare_value(trimmed) => Role::Plain,
            role => json::role_of_line(trimmed).unwrap_or(role),
        };
        // An error in JSON that names a file is a linter's.
        let file = || json::member(str::from_utf8(trimmed).ok()?, &["filename", "file_name", "filePath", "file"]);
        if role == Role::Logged
            && let Some(file) = file().filter(|file| location::file_in(file) == Some(file))
            && let Some(start) = memmem::find(trimmed, file.as_bytes())
        {
            [Cue::Error, Cue::Title].into_iter().for_each(|cue| cues.add(cue));
            return (Role::Diagnostic, cues, Some(start..start + file.len()));
        }
        (role, cues, location)
    }

    /// The same for a record of a JSON report, whose structure has told what it is.
    pub fn read_record(&mut self, record: &json::Record, number: u64, text: &mut Vec<u8>) -> Line {
        let line = self.read(record.text.as_bytes(), number, text);
        let location = record.file.as_ref().and_then(|file| {
            let start = line.text.start + memmem::find(&text[line.text.start as usize..], file.as_bytes())? as u32;
            Some(start..start + file.len() as u32)
        });
        let mut cues = Cues::default();
        cues.add(Cue::Title);
        if record.is_error {
            cues.add(Cue::Error);
        }
        Line { role: record.role, cues, is_cut: true, location, ..line }
    }
}

/// The first rule that applies wins.
fn role_of(cues: Cues, body: &[u8], has_location: bool, leads_with_location: bool) -> Role {
    use Cue::*;
    let has = |cue| cues.has(cue);
    let has_file = || str::from_utf8(body).ok().and_then(location::file_in).is_some();
    match () {
        _ if has(Marker) || !body.iter().any(is_wordy) && !has(Progress) && !is_caret_line(body) => Role::Blank,
        _ if has(StepFailed) => Role::StepFailed,
        _ if has(StepPassed) => Role::StepPassed,
        _ if has(StepStart) => Role::StepStart,
        _ if has(Section) => Role::Section,
        _ if has(Boilerplate) => Role::Boilerplate,
        _ if (has(Source) && !has(Heading) && !has(Columns)) || is_caret_line(body) => Role::Source,
        // A passed test's name can read like anything: `✓ reports 3 errors`.
        _ if (has(PassMark) || has(Started)) && !has(MarkedTotals) => Role::Pass,
        _ if has(Pass) && !has(Heading) && !has(FailedCount) && !has(Totals) && !has(MarkedTotals) => Role::Pass,
        _ if has(ExitNotice) && !has(Error) => Role::ExitNotice,
        _ if has(Heading) && !has(FailedCount) && !has(MarkedTotals) => Role::Heading,
        _ if (has(Totals) || has(MarkedTotals) || has(FailedCount)) && !has(Error) && !leads_with_location => {
            Role::Totals
        }
        _ if has(Title) && has_file() => Role::Diagnostic,
        _ if has(Trace) => Role::Trace,
        _ if has(Note) && !has(Error) && !has(Warning) => Role::Note,
        _ if has(Warning) && !has(ErrorLevel) && !(has(Error) && says_error_first(body)) => Role::Warning,
        _ if has(Frame) && !has(Error) && (has_location || !body.first().is_some_and(u8::is_ascii_uppercase)) => {
            Role::Frame
        }
        _ if leads_with_location => Role::Diagnostic,
        _ if has(Error) => Role::Error,
        _ if has(ErrorLevel) => Role::Logged,
        _ if has(Diff) => Role::Diff,
        _ if has(Mention) => Role::Mention,
        _ if has(Progress) || starts_with_gerund(body) => Role::Progress,
        _ => Role::Plain,
    }
}

fn is_wordy(byte: &u8) -> bool {
    // 0xe2 leads the box-drawing characters, and 0x80 to 0xbf continue any character.
    byte.is_ascii_alphanumeric() || (*byte >= 0xc0 && *byte != 0xe2)
}

/// `[]`, `{ '%': '' }` or the end of a tag has no letter, and is no rule.
fn is_bare_value(text: &[u8]) -> bool {
    let has_quotes = |quote: u8| text.iter().filter(|&&byte| byte == quote).count() % 2 == 0 && text.contains(&quote);
    matches!(text, b">" | b"/>")
        || has_quotes(b'\'')
        || has_quotes(b'"')
        || text.windows(2).any(|pair| pair == b"[]" || pair == b"{}")
}

fn is_caret_line(body: &[u8]) -> bool {
    body.iter().all(|byte| matches!(byte, b'^' | b'~' | b'-' | b'|' | b' ')) && body.contains(&b'^')
}

/// Tells `error: use of deprecated item` from `warning: cannot find config`.
fn says_error_first(body: &[u8]) -> bool {
    let at = |word: &[u8]| body.windows(word.len()).position(|window| window.eq_ignore_ascii_case(word));
    body.starts_with(b"E ")
        || at(b"error").or(at(b"fatal")).is_some_and(|error| at(b"warn").is_none_or(|warn| error < warn))
}

/// "Compiling", "uploading": how programs announce their work.
fn starts_with_gerund(body: &[u8]) -> bool {
    let length = body.iter().position(|&byte| !byte.is_ascii_alphabetic() && byte != b'-').unwrap_or(body.len());
    length > 4
        && body[0] != b'-'
        && body[..length].ends_with(b"ing")
        && matches!(body[length..], [b' ', ..] | [b'.', b'.', ..])
}

/// GitHub's CLI writes colour codes out as `^[[31m`. They are quoted as they stand, but must not hide a cue.
fn without_spelled_colours(text: &[u8]) -> Option<String> {
    memchr::memrchr(b'^', text).filter(|&at| text[at..].starts_with(b"^[["))?;
    let (first, rest) = str::from_utf8(text).ok()?.split_once("^[[")?;
    let after_codes = rest.split("^[[").map(|piece| piece.split_once('m').map_or(piece, |(_, after)| after));
    Some(std::iter::once(first).chain(after_codes).collect::<String>().trim().to_string())
}
