//! Scores every tool for a prompt by its words, much as BM25 does.

use super::best_first;
use super::catalog::{Catalog, field};
use super::lexicon::kind;
use super::prompt::{Phrase, Prompt};
use super::words::{Term, concept};

const MOST_PHRASES: usize = 80;
/// Rarity is judged as if the catalog had at least this many tools.
const SMALLEST_CATALOG: usize = 50;
/// How quickly more weight for one term stops counting, as in BM25.
const SATURATION: f32 = 1.5;
const SYNONYM: f32 = 0.7;
const PART_OF_A_PHRASE: f32 = 0.4;
/// "look at" fits every tool that gets something.
const VERB_ALONE: f32 = 0.15;
/// The share of its server's best score that each tool gets, since a server's tools are used together.
const SERVER_SHARE: f32 = 0.3;
/// In a server with more tools than this, each gets less of that share.
const SMALL_SERVER: f32 = 12.0;
const VERB: f32 = 0.7;
/// A word and its synonyms are one piece of evidence, so the weaker of two hits adds only this share.
const SECOND_HIT: f32 = 0.25;
/// A tool's score is scaled from the first of these to the second, as the prompt covers more of its name.
const NAME_COVERAGE: (f32, f32) = (0.8, 1.3);
/// What a tool's score is scaled by if its name has this verb and the prompt does not.
const UNASKED_VERBS: [(&str, f32); 3] = [("delete", 0.4), ("update", 0.75), ("create", 0.85)];
/// How much better another server's tool must fit a word that the chosen servers fit too.
const CLEARLY_BETTER: f32 = 1.1;

pub struct Ranking<'a> {
    /// Those that fit some tool.
    phrases: Vec<&'a Phrase<'a>>,
    /// For each phrase, the tools that it fits and how well.
    hits: Vec<Vec<(u32, f32)>>,
    /// What the sum of a tool's hits is multiplied by.
    factors: Vec<f32>,
    sums: Vec<f32>,
}

impl<'a> Ranking<'a> {
    pub fn new(prompt: &'a Prompt<'a>, catalog: &Catalog) -> Self {
        let mut phrases: Vec<&Phrase> = Vec::new();
        for phrase in prompt.phrases() {
            let fits = || weighted(phrase).any(|(term, _)| !catalog.postings(term).is_empty());
            if phrases.len() < MOST_PHRASES
                && !is_idle(phrase)
                && phrases.iter().all(|it| it.term != phrase.term)
                && fits()
            {
                phrases.push(phrase);
            }
        }
        let count = catalog.tools.len();
        let (mut sums, mut name_hits) = (vec![0.0; count], vec![0_u8; count]);
        let (mut scores, mut in_name) = (vec![0.0_f32; count], vec![false; count]);
        let mut has_subject = vec![false; count];
        let mut hits = Vec::new();
        for phrase in &phrases {
            let mut touched = Vec::new();
            for (term, weight) in weighted(phrase) {
                let postings = catalog.postings(term);
                let rarity = (1.0 + (count.max(SMALLEST_CATALOG) as f32) / (postings.len() as f32 + 0.5)).ln();
                for posting in postings {
                    let tool = posting.tool as usize;
                    let score = weight * rarity * posting.weight / (posting.weight + SATURATION);
                    if scores[tool] == 0.0 {
                        touched.push((posting.tool, 0.0));
                    }
                    scores[tool] = scores[tool].max(score) + SECOND_HIT * scores[tool].min(score);
                    in_name[tool] |= posting.fields & field::NAME != 0;
                }
            }
            for (tool, score) in &mut touched {
                let tool = *tool as usize;
                *score = std::mem::take(&mut scores[tool]);
                sums[tool] += *score;
                has_subject[tool] |= is_subject(phrase);
                name_hits[tool] += u8::from(std::mem::take(&mut in_name[tool]));
            }
            hits.push(touched);
        }
        let covered =
            |(tool, hits): (&super::catalog::Tool, u8)| (f32::from(hits) / tool.name_words.max(1) as f32).min(1.0);
        let (least, most) = NAME_COVERAGE;
        let factors = catalog.tools.iter().zip(name_hits).map(|pair| least + (most - least) * covered(pair)).collect();
        let mut ranking = Self { phrases, hits, factors, sums };
        (0..count).filter(|&tool| !has_subject[tool]).for_each(|tool| ranking.scale(tool, VERB_ALONE));
        for (action, factor) in UNASKED_VERBS {
            if !prompt.phrases().any(|phrase| phrase.concepts.contains(&concept(action))) {
                catalog.matching(&[concept(action)], field::NAME).for_each(|tool| ranking.scale(tool, factor));
            }
        }
        ranking
    }

    pub fn scale(&mut self, tool: usize, factor: f32) {
        self.factors[tool] *= factor;
    }

    pub fn score(&self, tool: usize) -> f32 {
        self.sums[tool] * self.factors[tool]
    }

    /// The user's words that count most for the tool.
    pub fn words_for(&self, tool: usize) -> String {
        let score =
            |(at, hits): (usize, &Vec<(u32, f32)>)| Some((hits.iter().find(|hit| hit.0 as usize == tool)?.1, at));
        let best = best_first(self.hits.iter().enumerate().filter_map(score).collect());
        best.iter().take(3).map(|&at| self.phrases[at].text).collect::<Vec<_>>().join(", ")
    }

    /// For each tool, whether it is about some subject of the prompt, and fits it better than the tools that
    /// `is_there` accepts. The words in `answered` do not count.
    pub fn adds_to(&self, catalog: &Catalog, is_there: &dyn Fn(usize) -> bool, answered: &[Term]) -> Vec<bool> {
        // A lone tool brings no server with it, so its own score is left to decide.
        let mut adds: Vec<bool> =
            catalog.tools.iter().map(|tool| catalog.servers[tool.server].name.is_empty()).collect();
        for (phrase, hits) in self.phrases.iter().zip(&self.hits) {
            if !is_subject(phrase) || answered.contains(&phrase.term) {
                continue;
            }
            let served = hits.iter().filter(|hit| is_there(hit.0 as usize)).fold(0.0, |best, hit| hit.1.max(best));
            for &(tool, _) in hits.iter().filter(|hit| hit.1 > CLEARLY_BETTER * served) {
                let tool = tool as usize;
                adds[tool] = adds[tool]
                    || weighted(phrase).any(|(term, _)| catalog.has(tool, term, field::IDENTITY | field::SUMMARY));
            }
        }
        adds
    }

    /// The tools that `is_wanted` accepts, best first, each after its score.
    pub fn best(&self, catalog: &Catalog, is_wanted: &dyn Fn(usize) -> bool) -> Vec<(f32, usize)> {
        let mut scored = Vec::new();
        for server in &catalog.servers {
            let best = server.tools.iter().map(|&tool| self.score(tool)).fold(0.0, f32::max);
            // Tools that have no server are unrelated.
            let closeness = if server.name.is_empty() { 0.0 } else { SMALL_SERVER / server.tools.len() as f32 };
            let share = SERVER_SHARE * best * closeness.min(1.0);
            scored.extend(server.tools.iter().map(|&it| (self.score(it) + share * self.factors[it].min(1.0), it)));
        }
        scored.retain(|&(score, tool)| score > 0.0 && is_wanted(tool));
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        scored
    }
}

/// Whether the tool's name or summary has a telling word of the prompt, two everyday ones, or all of them.
pub fn is_about(tool: usize, prompt: &Prompt, catalog: &Catalog) -> bool {
    let fits = |it: &&Phrase| weighted(it).any(|(term, _)| catalog.has(tool, term, field::IDENTITY | field::SUMMARY));
    let (hits, misses): (Vec<_>, Vec<_>) = prompt.phrases().filter(|it| !is_idle(it) && is_subject(it)).partition(fits);
    hits.iter().any(|phrase| !phrase.is_common()) || hits.len() > 1 || (misses.is_empty() && !hits.is_empty())
}

fn is_idle(phrase: &Phrase) -> bool {
    phrase.is(kind::FILLER | kind::VIA | kind::USE | kind::THEN) && phrase.concepts.is_empty()
}

fn is_subject(phrase: &Phrase) -> bool {
    phrase.is(kind::TOPIC | kind::THING) || !phrase.is(kind::ACTION)
}

fn weighted<'p>(phrase: &'p Phrase) -> impl Iterator<Item = (Term, f32)> + 'p {
    let weight = if phrase.is(kind::ACTION) && !phrase.is(kind::TOPIC) { VERB } else { 1.0 };
    // A word in another script reaches English tools only through its concepts.
    let synonym = if phrase.text.is_ascii() { SYNONYM } else { 1.0 };
    let concepts = phrase.concepts.iter().map(move |&term| (term, weight * synonym));
    [(phrase.term, weight)].into_iter().chain(concepts).chain(phrase.parts.iter().map(|&term| (term, PART_OF_A_PHRASE)))
}
