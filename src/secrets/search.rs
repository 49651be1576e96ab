//! One pass over a text: literals first, and patterns only where a literal stands.

use std::ops::Range;

use super::assignments::{self, assigned_at};
use super::forms::{self, FormSearch};
use super::key_blocks;
use super::known::{Known, Scope};
use super::placeholder::{self, Key, placeholders};
use super::prefilter::{FORM, KEY_BLOCK, KNOWN_VALUE, Prefilter, SECRET_NAME};
use super::settings::SecretsSettings;

pub struct Span {
    pub range: Range<usize>,
    pub label: String,
}

pub struct Searcher {
    pub known: Known,
    prefilter: Prefilter,
    settings: SecretsSettings,
    ignored_labels: Vec<String>,
}

impl Searcher {
    pub fn new(settings: SecretsSettings, key: Key) -> Self {
        let mut prefilter = Prefilter::default();
        forms::literals().for_each(|literal| prefilter.add(literal, FORM));
        assignments::STEMS.iter().for_each(|stem| prefilter.add(stem, SECRET_NAME));
        prefilter.add(key_blocks::LITERAL, KEY_BLOCK);
        let ignored_labels = settings.ignore_names.iter().map(|name| placeholder::label(name)).collect();
        Self { known: Known::new(key), prefilter, settings, ignored_labels }
    }

    pub fn ignores(&self, label: &str) -> bool {
        self.ignored_labels.iter().any(|ignored| ignored == label)
    }

    /// From now on the value is found by itself. Says whether it is new.
    pub fn remember(&mut self, label: &str, value: &str) -> bool {
        self.prefilter.add(value, KNOWN_VALUE);
        self.known.add(label, value, self.ignores(label))
    }

    /// Remembers the secrets in a text, and says whether one of them is new.
    pub fn remember_all(&mut self, text: &str, spans: &[Span]) -> bool {
        spans.iter().filter(|span| self.remember(&span.label, &text[span.range.clone()])).count() > 0
    }

    /// The secrets in a text, in order. Those that overlap are joined.
    pub fn search(&self, text: &str) -> Vec<Span> {
        let mut spans = Vec::new();
        // What is masked already, or exempt.
        let mut spared: Vec<_> = placeholders(text).map(|found| found.range).collect();
        let mut add = |label: &str, range: Range<usize>, is_exempt: bool| {
            if is_exempt || self.ignores(label) {
                spared.push(range);
            } else {
                spans.push(Span { range, label: label.into() });
            }
        };
        let mut forms = FormSearch::new(text);
        // Nothing is looked for again within a match of its own kind, which keeps the time linear.
        let (mut from, mut known_until, mut assigned_until) = (0, 0, 0);
        while let Some((at, kinds)) = self.prefilter.next(text.as_bytes(), from) {
            from = at + 1;
            if kinds & KNOWN_VALUE != 0
                && at >= known_until
                && let Some((secret, length)) = self.known.at(text, at)
            {
                known_until = at + length;
                add(&secret.label, at..at + length, secret.scope == Scope::Exempt);
            }
            if kinds & FORM != 0
                && let Some((label, range)) = forms.at(at)
            {
                add(label, range, false);
            }
            if kinds & SECRET_NAME != 0
                && at >= assigned_until
                && let Some((name, range)) = assigned_at(text, at)
            {
                assigned_until = range.end;
                add(&placeholder::label(name), range, false);
            }
            if kinds & KEY_BLOCK != 0 {
                key_blocks::lines_at(text, at)
                    .into_iter()
                    .flatten()
                    .for_each(|line| add(key_blocks::LABEL, line, false));
            }
        }
        for pattern in &self.settings.patterns {
            pattern.find(text, |range| add("SECRET", range, false));
        }
        joined(spans, spared)
    }
}

fn joined(mut spans: Vec<Span>, mut spared: Vec<Range<usize>>) -> Vec<Span> {
    spans.sort_by_key(|span| (span.range.start, usize::MAX - span.range.end));
    spared.sort_by_key(|range| range.start);
    let mut spared = spared.into_iter().peekable();
    let mut joined: Vec<Span> = Vec::new();
    for span in spans {
        while spared.next_if(|range| range.end <= span.range.start).is_some() {}
        match joined.last_mut() {
            _ if spared.peek().is_some_and(|range| range.start < span.range.end) => {}
            Some(last) if span.range.start < last.range.end => last.range.end = last.range.end.max(span.range.end),
            _ => joined.push(span),
        }
    }
    joined
}
