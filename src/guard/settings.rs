//! What users can set about the guard. The doc comments become the descriptions in the JSON Schema.

use std::num::NonZeroU32;

use glob::{MatchOptions, Pattern};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::shell::{path, pattern};

#[derive(Clone, Debug, Serialize, Deserialize, Tsify)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "camelCase", expecting = "an object")]
pub struct GuardSettings {
    /// Set to false to let every call through unchecked.
    pub enabled: bool,
    /// Globs. Matching files are protected as `.env` is.
    #[tsify(type = "string[]")]
    pub protect: Vec<Glob>,
    /// Globs. Matching files are not protected, whatever else they match.
    #[tsify(type = "string[]")]
    pub exempt: Vec<Glob>,
    /// How long displaced versions of files are kept.
    #[tsify(type = "number")]
    pub keep_days: NonZeroU32,
}

impl Default for GuardSettings {
    fn default() -> Self {
        Self {
            enabled: true,
            protect: Vec::new(),
            exempt: Vec::new(),
            keep_days: NonZeroU32::new(30).expect("positive"),
        }
    }
}

/// A glob as in .gitignore, with `{a,b}`. One without a slash matches at any depth, and a folder covers its contents.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(try_from = "String", into = "String")]
pub struct Glob {
    pub(super) source: String,
    patterns: Vec<Pattern>,
}

impl Glob {
    pub(super) fn matches(&self, relative: &str, ignore_case: bool) -> bool {
        let options =
            MatchOptions { case_sensitive: !ignore_case, require_literal_separator: true, ..MatchOptions::new() };
        let matches = |path: &str| self.patterns.iter().any(|pattern| pattern.matches_with(path, options));
        path::ancestors(relative).take_while(|above| *above != ".").any(matches)
    }
}

impl TryFrom<String> for Glob {
    type Error = String;

    fn try_from(source: String) -> Result<Self, String> {
        let invalid = |reason: &str| format!("{source:?} is not a valid glob: {reason}");
        let glob = source.trim().replace('\\', "/");
        if glob.trim_matches(['/', '.']).is_empty() {
            return Err(invalid("it names nothing"));
        } else if glob.starts_with('!') {
            return Err(invalid("list it under `exempt` instead of starting it with `!`"));
        } else if glob.starts_with("~/") || glob.split('/').any(|name| name == "..") {
            return Err(invalid("it must lie within the project"));
        } else if glob.matches('{').count() != glob.matches('}').count() {
            return Err(invalid("its braces do not pair"));
        }
        let compile = |glob: &String| {
            let glob = glob.trim_end_matches('/');
            let anchored = glob.trim_start_matches("./").trim_start_matches('/');
            Pattern::new(&if glob.contains('/') { anchored.into() } else { format!("**/{glob}") })
        };
        let choices = pattern::braces(&glob).ok_or_else(|| invalid("it has too many alternatives"))?;
        let patterns = choices.iter().map(compile).collect::<Result<_, _>>().map_err(|error| invalid(error.msg))?;
        Ok(Self { source, patterns })
    }
}

impl From<Glob> for String {
    fn from(glob: Glob) -> String {
        glob.source
    }
}
