//! The regular expressions in users' settings.

use regex_automata::util::syntax;
use regex_automata::{Input, meta};
use serde::{Deserialize, Serialize};

/// A regular expression in the syntax of Rust's regex crate, with ASCII classes. Start it with (?i) to ignore case.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(try_from = "String", into = "String")]
pub struct Pattern(regex_lite::Regex);

impl Pattern {
    pub(super) fn any_matches(patterns: &[Pattern], text: &str) -> bool {
        patterns.iter().any(|pattern| pattern.0.is_match(text))
    }
}

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(source: String) -> Result<Self, String> {
        let regex = regex_lite::RegexBuilder::new(&source).multi_line(true).crlf(true).build();
        let regex = regex.map_err(|reason| format!("{source:?} is not a valid regular expression: {reason}"))?;
        if regex.is_match("") && regex.is_match("\x01") {
            return Err(format!("{source:?} would match everything"));
        }
        Ok(Self(regex))
    }
}

impl From<Pattern> for String {
    fn from(pattern: Pattern) -> String {
        pattern.0.as_str().into()
    }
}

/// A regular expression in the syntax of Rust's regex crate, with ASCII classes. Start it with (?i) to ignore case.
// This one searches whole logs, which regex-lite reads at only 6 MB a second. globset links the faster engine anyway.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(try_from = "String", into = "String")]
pub struct LogPattern {
    source: String,
    regex: meta::Regex,
}

impl LogPattern {
    /// Where the first match at or after `from` ends.
    pub(super) fn match_end(&self, bytes: &[u8], from: usize) -> Option<usize> {
        Some(self.regex.search_half(&Input::new(bytes).range(from..).earliest(true))?.offset())
    }
}

impl TryFrom<String> for LogPattern {
    type Error = String;

    fn try_from(source: String) -> Result<Self, String> {
        let source = String::from(Pattern::try_from(source)?);
        let syntax = syntax::Config::new().unicode(false).utf8(false).multi_line(true).crlf(true);
        let regex = meta::Builder::new().configure(meta::Config::new().utf8_empty(false)).syntax(syntax).build(&source);
        let regex = regex.map_err(|_| format!("{source:?} is too large, or has a class that is not ASCII"))?;
        Ok(Self { source, regex })
    }
}

impl From<LogPattern> for String {
    fn from(pattern: LogPattern) -> String {
        pattern.source
    }
}
