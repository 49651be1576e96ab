//! The installed tools, indexed by the words of their names, servers, descriptions and parameters.

use std::cell::OnceCell;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tsify::Tsify;

use super::lexicon::{LEXICON, kind};
use super::words::{self, Term, Word};
use crate::tokens;

/// Only this much of a description and of a schema is indexed, so that a huge one gains nothing and costs little.
const DESCRIPTION_BYTES: usize = 600;
const SCHEMA_BYTES: usize = 400;
const SUMMARY_BYTES: usize = 200;
const NAME_BYTES: usize = 128;
/// What a declaration costs besides its name, description and schema.
const FRAME_TOKENS: usize = 8;
/// A full stop this early ends an abbreviation, not the first sentence.
const SHORTEST_SUMMARY: usize = 12;

/// What a word counts for, by where it stands.
mod weight {
    pub const NAME: f32 = 3.0;
    pub const SERVER: f32 = 1.5;
    pub const SUMMARY: f32 = 1.5;
    pub const DETAIL: f32 = 0.6;
    pub const SERVER_DESCRIPTION: f32 = 0.4;
    pub const SCHEMA: f32 = 0.3;
    /// The share that a repeated word adds.
    pub const REPEAT: f32 = 0.3;

    /// Among many words each says less, as with BM25's length normalisation.
    pub fn dilution(words: usize, is_name: bool) -> f32 {
        let usual_length = if is_name { 10.0 } else { 40.0 };
        (0.7 + words as f32 / usual_length).min(2.0)
    }
}

/// Where a term stands in a tool, as bits.
pub mod field {
    pub const NAME: u8 = 1;
    pub const SERVER: u8 = 2;
    /// The description's first sentence.
    pub const SUMMARY: u8 = 4;
    pub const DETAIL: u8 = 8;
    pub const IDENTITY: u8 = NAME | SERVER;
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Exposure {
    /// Declared unless routing unmounts it.
    #[default]
    Direct,
    /// Undeclared unless routing mounts it.
    Deferred,
    /// Mounted only when named or by a rule.
    Codemode,
    /// Never mounted or unmounted, though a rule can prefer it.
    Core,
}

#[derive(Clone, Debug, Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ToolSpec {
    pub name: String,
    /// The namespace, or nothing.
    pub server: String,
    pub server_description: String,
    pub description: String,
    /// The JSON Schema, as text.
    pub parameters: String,
    pub exposure: Exposure,
    /// MCP's `destructiveHint`.
    #[tsify(optional)]
    pub destructive: Option<bool>,
}

pub struct Tool {
    pub name: String,
    /// Where the server's own name for the tool starts in `name`.
    short_from: usize,
    pub server: usize,
    pub exposure: Exposure,
    pub tokens: usize,
    pub summary: String,
    pub name_words: usize,
    /// By its name.
    pub deletes: bool,
    /// By its name or its annotation.
    pub is_destructive: bool,
    parameters: String,
    is_declarable: OnceCell<bool>,
}

pub struct Server {
    /// Without `mcp__`. Empty for the tools that have neither a namespace nor a shared prefix.
    pub name: String,
    pub tools: Vec<usize>,
}

pub struct Posting {
    pub tool: u32,
    pub weight: f32,
    pub fields: u8,
}

#[derive(Default)]
pub struct Catalog {
    pub tools: Vec<Tool>,
    pub servers: Vec<Server>,
    /// The tokens of all schemas beyond Pi's own.
    pub extra_tokens: usize,
    postings: FxHashMap<Term, Vec<Posting>>,
    /// Tools by the keys of their full and their short names.
    by_name: FxHashMap<Term, Vec<usize>>,
}

impl ToolSpec {
    /// What stands for a missing namespace, if other tools share it: the `github` of `github_get_issue`.
    fn prefix(&self) -> Option<&str> {
        if !self.server.is_empty() || self.exposure == Exposure::Core {
            return None;
        }
        let name = self.name.strip_prefix("mcp__").unwrap_or(&self.name);
        let (word, rest) = name.split_once('_')?;
        let kinds = LEXICON.kinds(words::term(word.as_bytes()));
        let is_verb = kinds & (kind::ACTION | kind::CODE_VERB | kind::USE) != 0 && kinds & kind::THING == 0;
        // The `web` of `web_search` is part of what the tool does.
        let next = words::term(rest.split('_').next()?.as_bytes());
        let is_phrase = kinds & kind::THING != 0 && LEXICON.kinds(words::join(words::term(word.as_bytes()), next)) != 0;
        (!is_verb && !is_phrase && !word.is_empty() && !rest.is_empty())
            .then(|| &self.name[..self.name.len() - rest.len() - 1])
    }
}

impl Tool {
    pub fn short_name(&self) -> &str {
        &self.name[self.short_from..]
    }

    /// Providers refuse a whole request for one odd parameter name, which is why Pi keeps such a tool undeclared.
    pub fn is_declarable(&self) -> bool {
        let check = || serde_json::from_str(&self.parameters).is_ok_and(|schema| has_plain_names(&schema));
        matches!(self.exposure, Exposure::Direct | Exposure::Core) || *self.is_declarable.get_or_init(check)
    }

    /// Whether evidence alone can mount it.
    pub fn is_routed(&self) -> bool {
        matches!(self.exposure, Exposure::Direct | Exposure::Deferred)
    }
}

fn has_plain_names(schema: &Value) -> bool {
    let is_plain = |name: &str| {
        (1..=64).contains(&name.len())
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte))
    };
    match schema {
        Value::Array(items) => items.iter().all(has_plain_names),
        Value::Object(fields) => fields.iter().all(|(key, value)| match (key.as_str(), value) {
            ("properties", Value::Object(named)) => {
                named.iter().all(|(name, it)| is_plain(name) && has_plain_names(it))
            }
            ("const" | "enum" | "default" | "examples", _) => true,
            _ => has_plain_names(value),
        }),
        _ => true,
    }
}

impl Catalog {
    pub fn new(specs: Vec<ToolSpec>) -> Self {
        let mut catalog = Self::default();
        let mut servers: FxHashMap<Term, usize> = FxHashMap::default();
        let mut scratch = Vec::new();
        let mut prefix_counts: FxHashMap<Term, usize> = FxHashMap::default();
        for prefix in specs.iter().filter_map(ToolSpec::prefix) {
            *prefix_counts.entry(words::name_key(prefix)).or_default() += 1;
        }
        for spec in specs {
            let id = catalog.tools.len();
            let prefix = spec.prefix().filter(|prefix| prefix_counts[&words::name_key(prefix)] > 1);
            let (namespace, separator) = prefix.map_or((&*spec.server, "__"), |prefix| (prefix, "_"));
            let server_name = namespace.strip_prefix("mcp__").unwrap_or(namespace);
            let server = *servers.entry(words::name_key(server_name)).or_insert_with(|| {
                catalog.servers.push(Server { name: server_name.into(), tools: Vec::new() });
                catalog.servers.len() - 1
            });
            catalog.servers[server].tools.push(id);
            let short =
                spec.name.strip_prefix(namespace).and_then(|rest| rest.strip_prefix(separator)).unwrap_or(&spec.name);
            for name in [Some(spec.name.as_str()), (short != spec.name).then_some(short)].into_iter().flatten() {
                catalog.by_name.entry(words::name_key(name)).or_default().push(id);
            }

            let description = words::head(spec.description.trim_start(), DESCRIPTION_BYTES);
            let (summary, detail) = description.split_at(summary_length(description));
            let mut index = |text, fields, weight| catalog.index(id, text, fields, weight, &mut scratch);
            let name_words = index(words::head(short, NAME_BYTES), field::NAME, weight::NAME);
            if spec.exposure != Exposure::Core {
                index(words::head(server_name, NAME_BYTES), field::SERVER, weight::SERVER);
                index(summary, field::SUMMARY, weight::SUMMARY);
                index(detail, field::DETAIL, weight::DETAIL);
                index(words::head(&spec.server_description, SUMMARY_BYTES), field::DETAIL, weight::SERVER_DESCRIPTION);
                index(words::head(&spec.parameters, SCHEMA_BYTES), 0, weight::SCHEMA);
            }
            let deletes = catalog.has(id, words::concept("delete"), field::NAME);
            let texts = [&spec.name, &spec.description, &spec.parameters];
            catalog.tools.push(Tool {
                short_from: spec.name.len() - short.len(),
                tokens: FRAME_TOKENS + texts.into_iter().map(tokens::estimate).sum::<usize>(),
                summary: summary.into(),
                name: spec.name,
                exposure: spec.exposure,
                parameters: spec.parameters,
                is_declarable: OnceCell::new(),
                server,
                name_words,
                is_destructive: deletes || spec.destructive == Some(true),
                deletes,
            });
        }
        let extras = catalog.tools.iter().filter(|tool| tool.exposure != Exposure::Core);
        catalog.extra_tokens = extras.map(|tool| tool.tokens).sum();
        catalog
    }

    /// Returns the number of words. Schemas, whose `fields` are 0, are most of the text and get no synonyms.
    fn index(&mut self, tool: usize, text: &str, fields: u8, weight: f32, words: &mut Vec<Word>) -> usize {
        let lexicon = &*LEXICON;
        words.clear();
        words::split(text, |term| lexicon.kinds(term) != 0, words);
        let weight = weight / weight::dilution(words.len(), fields == field::NAME);
        let mut add = |term, weight| {
            let postings = self.postings.entry(term).or_default();
            match postings.last_mut() {
                Some(last) if last.tool == tool as u32 => {
                    last.weight =
                        last.weight.max(weight) + weight::REPEAT * weight.min(last.weight) / last.weight.max(1.0);
                    last.fields |= fields;
                }
                _ => postings.push(Posting { tool: tool as u32, weight, fields }),
            }
        };
        let mut phrase_end = 0;
        for (at, word) in words.iter().enumerate() {
            match words.get(at + 1) {
                _ if fields == 0 && SCHEMA_WORDS.contains(&word.term) => {}
                _ if !word.is_ideograph => add(word.term, weight),
                Some(next) if next.is_ideograph && next.start == word.end => {
                    add(words::join(word.term, next.term), weight)
                }
                _ => {}
            }
            if fields != 0
                && at >= phrase_end
                && let Some((length, phrase, meaning)) = lexicon.longest(&words[at..])
            {
                phrase_end = at + length;
                meaning.concepts.iter().for_each(|&concept| add(concept, weight));
                if length > 1 && meaning.kinds & kind::FILLER == 0 && !word.is_ideograph {
                    add(phrase, weight);
                }
            }
        }
        words.len()
    }

    pub fn postings(&self, term: Term) -> &[Posting] {
        self.postings.get(&term).map_or(&[], Vec::as_slice)
    }

    pub fn has(&self, tool: usize, term: Term, fields: u8) -> bool {
        let postings = self.postings(term);
        postings
            .binary_search_by_key(&(tool as u32), |posting| posting.tool)
            .is_ok_and(|at| postings[at].fields & fields != 0)
    }

    /// The tools that have every term of `pattern` in `fields`.
    pub fn matching<'a>(&'a self, pattern: &'a [Term], fields: u8) -> impl Iterator<Item = usize> + 'a {
        let rarest = pattern.iter().map(|&term| self.postings(term)).min_by_key(|postings| postings.len());
        let tools = rarest.unwrap_or_default().iter().filter(move |posting| posting.fields & fields != 0);
        tools
            .map(|posting| posting.tool as usize)
            .filter(move |&tool| pattern.iter().all(|&term| self.has(tool, term, fields)))
    }

    /// The tools with this full name, or else with this name on their server.
    pub fn named(&self, name: &str) -> &[usize] {
        let tools = self.by_name.get(&words::name_key(name)).map_or(&[][..], Vec::as_slice);
        tools.iter().find(|&&tool| self.tools[tool].name == name).map_or(tools, std::slice::from_ref)
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.named(name).first().copied().filter(|&tool| self.tools[tool].name == name)
    }

    pub fn server(&self, name: &str) -> Option<usize> {
        let key = words::name_key(name.strip_prefix("mcp__").unwrap_or(name));
        self.servers.iter().position(|server| !server.name.is_empty() && words::name_key(&server.name) == key)
    }
}

static SCHEMA_WORDS: LazyLock<[Term; 6]> = LazyLock::new(|| {
    ["type", "string", "description", "object", "properties", "required"].map(|word| words::term(word.as_bytes()))
});

fn summary_length(description: &str) -> usize {
    let text = words::head(description, SUMMARY_BYTES);
    let ends = |&(at, letter): &(usize, char)| {
        matches!(letter, '\n' | '。') || (letter == '.' && text.as_bytes().get(at + 1) == Some(&b' '))
    };
    text.char_indices().skip(SHORTEST_SUMMARY).find(ends).map_or(text.len(), |(at, _)| at)
}
