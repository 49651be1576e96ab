//! What users can set about the guard. The doc comments become the descriptions in the JSON Schema.

use std::num::NonZeroU32;
use std::sync::OnceLock;

use globset::{GlobBuilder, GlobMatcher};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::shell::{Disk, path};

/// globset panics on a pattern that is too large or too deep to compile.
const MAX_GLOB_BYTES: usize = 1024;
const MAX_BRACES: usize = 16;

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
    /// The same, as globset reads it.
    pattern: String,
    /// Compiled on first use, minding case and ignoring it.
    matchers: [OnceLock<Option<GlobMatcher>>; 2],
}

fn parse(pattern: &str, ignore_case: bool) -> Result<globset::Glob, globset::Error> {
    GlobBuilder::new(pattern).literal_separator(true).empty_alternates(true).case_insensitive(ignore_case).build()
}

impl Glob {
    pub fn matches(&self, relative: &str, ignore_case: bool, disk: &dyn Disk) -> bool {
        let compile = || Some(parse(&disk.composed(&self.pattern), ignore_case).ok()?.compile_matcher());
        let Some(matcher) = self.matchers[usize::from(ignore_case)].get_or_init(compile) else { return false };
        path::ancestors(relative).take_while(|above| *above != ".").any(|path| matcher.is_match(path))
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
        } else if glob.len() > MAX_GLOB_BYTES || glob.matches('{').count() > MAX_BRACES {
            return Err(invalid("it is too long, or has too many braces"));
        }
        let glob = glob.trim_end_matches('/');
        let anchored = glob.trim_start_matches("./").trim_start_matches('/');
        let pattern = if glob.contains('/') { anchored.into() } else { format!("**/{glob}") };
        parse(&pattern, false).map_err(|error| invalid(&error.kind().to_string()))?;
        Ok(Self { source, pattern, matchers: Default::default() })
    }
}

impl From<Glob> for String {
    fn from(glob: Glob) -> String {
        glob.source
    }
}
