//! The user's routing rules: patterns for the prompt, and a chain of tools for when one matches.

use regex_lite::{Regex, RegexBuilder};

use super::catalog::Catalog;
use super::settings::RuleSettings;
use super::{best_first, words};

pub struct Rule {
    pub name: String,
    patterns: Vec<Regex>,
    preferred: Vec<String>,
}

/// The rules that can match, highest priority first. What is skipped is named in `problems`.
pub fn compile(rules: &[RuleSettings], problems: &mut Vec<String>) -> Vec<Rule> {
    let order = best_first(rules.iter().enumerate().map(|(at, rule)| (rule.priority as f32, at)).collect());
    let compile = |at: usize| {
        let RuleSettings { name, r#match, preferred_tools, .. } = &rules[at];
        let name = if name.is_empty() { format!("#{}", at + 1) } else { words::head(name, 80).into() };
        let mut patterns = Vec::new();
        for source in &r#match.query_patterns {
            match pattern(source) {
                Ok(regex) => patterns.push(regex),
                Err(reason) => {
                    problems.push(format!("rule {name}: the pattern \"{}\" {reason}", words::head(source, 80)))
                }
            }
        }
        if r#match.query_patterns.is_empty() {
            problems.push(format!("rule {name} has no match.queryPatterns"));
        }
        (!patterns.is_empty()).then(|| Rule { name, patterns, preferred: preferred_tools.clone() })
    };
    order.into_iter().filter_map(compile).collect()
}

fn pattern(source: &str) -> Result<Regex, String> {
    if source.is_empty() {
        return Err("is empty".into());
    }
    // regex-lite ignores the case of ASCII only, so other letters are lowered here and in the prompt.
    let regex = RegexBuilder::new(&lower_non_ascii(source)).case_insensitive(true).build();
    regex.map_err(|reason| format!("is not a valid regular expression: {reason}"))
}

fn lower_non_ascii(text: &str) -> String {
    let lower = |letter: char| if letter.is_ascii() { letter } else { letter.to_lowercase().next().unwrap_or(letter) };
    text.chars().map(lower).collect()
}

pub fn matching<'a>(rules: &'a [Rule], text: &str) -> impl Iterator<Item = &'a Rule> {
    let text = if rules.is_empty() { String::new() } else { lower_non_ascii(text) };
    rules.iter().filter(move |rule| rule.patterns.iter().any(|pattern| pattern.is_match(&text)))
}

impl Rule {
    /// The installed tools that it prefers, in its order.
    pub fn chain(&self, catalog: &Catalog) -> Vec<usize> {
        self.preferred.iter().flat_map(|name| catalog.named(name)).copied().collect()
    }

    pub fn problem(&self, catalog: &Catalog) -> Option<String> {
        let describe = || format!("rule {} names no installed tool ({})", self.name, self.preferred.join(", "));
        self.chain(catalog).is_empty().then(describe)
    }
}
