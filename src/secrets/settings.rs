//! What users can set about masking. The doc comments become the descriptions in the JSON Schema.

use std::ops::Range;

use regex_lite::Regex;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::policy::Glob;

#[derive(Clone, Debug, Serialize, Deserialize, Tsify)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "camelCase", expecting = "an object")]
pub struct SecretsSettings {
    /// Set to false to send secrets as they are. Placeholders from earlier in a conversation still work.
    pub enabled: bool,
    /// Regular expressions for further secrets, matched within a line. If one has a group, that is the secret.
    #[tsify(type = "string[]")]
    pub patterns: Vec<SecretPattern>,
    /// Names to leave alone, as a placeholder shows them: a variable's, or a kind such as `JWT`.
    pub ignore_names: Vec<String>,
    /// Globs. Matching files are read unmasked, and their values do not count as secrets elsewhere.
    #[tsify(type = "string[]")]
    pub ignore_paths: Vec<Glob>,
}

impl Default for SecretsSettings {
    fn default() -> Self {
        Self { enabled: true, patterns: Vec::new(), ignore_names: Vec::new(), ignore_paths: Vec::new() }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(try_from = "String", into = "String")]
pub struct SecretPattern {
    regex: Regex,
    /// What every match starts with, if anything. Only the lines that hold it are given to the regex, which is slow.
    prefix: String,
}

impl SecretPattern {
    pub(super) fn find(&self, text: &str, mut found: impl FnMut(Range<usize>)) {
        let mut start = 0;
        for line in text.split_inclusive('\n') {
            if line.contains(&self.prefix) {
                let matches = self.regex.captures_iter(line.trim_end_matches(['\r', '\n']));
                for secret in matches.filter_map(|groups| groups.get(1).or(groups.get(0))).filter(|it| !it.is_empty()) {
                    found(start + secret.start()..start + secret.end());
                }
            }
            start += line.len();
        }
    }
}

impl TryFrom<String> for SecretPattern {
    type Error = String;

    fn try_from(source: String) -> Result<Self, String> {
        let regex = Regex::new(&source).map_err(|error| format!("{source:?} is not a valid pattern: {error}"))?;
        if regex.is_match("") {
            return Err(format!("{source:?} is not a valid pattern: it matches empty text"));
        }
        let body = source.trim_start_matches('^').trim_start_matches(r"\b");
        let mut prefix: String = body.chars().take_while(|it| it.is_alphanumeric() || "_-=: ".contains(*it)).collect();
        if source.contains('|') {
            prefix.clear();
        } else if body[prefix.len()..].starts_with(['?', '*', '{']) {
            prefix.pop();
        }
        Ok(Self { regex, prefix })
    }
}

impl From<SecretPattern> for String {
    fn from(pattern: SecretPattern) -> String {
        pattern.regex.as_str().into()
    }
}
