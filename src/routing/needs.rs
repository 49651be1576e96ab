//! Whether a prompt needs anything beyond the core tools, and which capabilities. A score cannot tell; cues can.

use rustc_hash::FxHashSet;

use super::catalog::{Catalog, field};
use super::lexicon::{Capability, LEXICON, Strength, kind};
use super::prompt::{Clause, Prompt};
use super::words::Term;

/// A prompt of this many words that mentions no code is about something else. Each mention asks for more words.
const WORDS_OF_AN_ERRAND: usize = 5;

/// A server that has a capability, and for each of the capability's slots the tools that fit it.
pub struct Provider {
    pub server: usize,
    pub slots: Vec<Vec<usize>>,
}

pub struct Need {
    pub capability: usize,
    /// The user's words that showed it.
    pub cue: String,
    pub strength: Strength,
}

pub fn of(prompt: &Prompt) -> Vec<Need> {
    let mut needs: Vec<Need> = Vec::new();
    let mentions_code = prompt.code_marks() > 0;
    for sentence in prompt.clauses.chunk_by(|a, b| a.sentence == b.sentence) {
        let terms_of = |is_counted: fn(&Clause) -> bool| -> FxHashSet<Term> {
            let phrases = sentence.iter().filter(|clause| is_counted(clause)).flat_map(|clause| &clause.phrases);
            phrases.flat_map(|phrase| phrase.terms()).collect()
        };
        let (all, outside_code) = (terms_of(|_| true), terms_of(|clause| !clause.is_coding));
        let phrases = || sentence.iter().flat_map(|clause| &clause.phrases);
        let orders_code =
            phrases().find(|phrase| !phrase.is(kind::FILLER)).is_some_and(|first| first.is(kind::CODE_VERB));
        for cue in phrases().flat_map(|phrase| phrase.terms()).filter_map(|term| LEXICON.cues.get(&term)).flatten() {
            let terms = match cue.strength {
                Strength::Sure => &all,
                Strength::Hint if mentions_code || orders_code => continue,
                _ => &outside_code,
            };
            let known = needs.iter().position(|need| need.capability == cue.capability);
            if known.is_some_and(|at| needs[at].strength >= cue.strength)
                || !cue.pattern.iter().all(|it| terms.contains(it))
            {
                continue;
            }
            let bearer = |&term: &Term| phrases().find(|phrase| phrase.terms().any(|it| it == term));
            let words: Vec<&str> = cue.pattern.iter().filter_map(bearer).map(|phrase| phrase.text).collect();
            let need = Need { capability: cue.capability, cue: words.join(" "), strength: cue.strength };
            match known {
                Some(at) => needs[at] = need,
                None => needs.push(need),
            }
        }
    }
    for at in 0..needs.len() {
        for name in &LEXICON.capabilities[needs[at].capability].also {
            let capability = LEXICON.capabilities.iter().position(|it| it.name == *name).expect("`also` names one");
            if needs.iter().all(|need| need.capability != capability) {
                needs.push(Need { capability, cue: needs[at].cue.clone(), strength: needs[at].strength });
            }
        }
    }
    needs
}

/// Whether the prompt, though it has no cue, speaks more of what the tools are about than of code.
pub fn is_about_the_tools(prompt: &Prompt, catalog: &Catalog) -> bool {
    let stands_in = |term, fields| catalog.postings(term).iter().any(|posting| posting.fields & fields != 0);
    let mut seen = FxHashSet::default();
    let (mut evidence, mut words) = (0.0, 0);
    for clause in &prompt.clauses {
        for phrase in clause.phrases.iter().filter(|phrase| !phrase.is(kind::FILLER) && seen.insert(phrase.term)) {
            words += usize::from(!phrase.is(kind::VIA | kind::USE | kind::THEN));
            let fits = |fields| phrase.terms().any(|term| stands_in(term, fields));
            let weight = match () {
                () if phrase.is(kind::TOPIC) && !phrase.is(kind::ACTION) && fits(field::IDENTITY | field::SUMMARY) => {
                    1.0
                }
                () if phrase.kinds != 0 || phrase.text.bytes().all(|byte| byte.is_ascii_digit()) => 0.0,
                () if fits(field::IDENTITY) => 1.0,
                () if fits(field::SUMMARY) => 0.5,
                () => 0.0,
            };
            evidence += if clause.is_coding { 0.5 * weight } else { weight };
        }
    }
    let first = prompt.phrases().find(|phrase| !phrase.is(kind::FILLER));
    let doubts = prompt.code_marks() + usize::from(first.is_some_and(|first| first.is(kind::CODE_VERB)));
    evidence >= (1 + doubts) as f32 || (evidence > 0.0 && words >= WORDS_OF_AN_ERRAND * (1 + doubts) + doubts * doubts)
}

pub fn providers(capability: &Capability, catalog: &Catalog) -> Vec<Provider> {
    let mut providers: Vec<Provider> = Vec::new();
    // Tools without a server are strangers to each other, so each must be named for the capability itself.
    let mut strays = Vec::new();
    for tool in capability.home.iter().flat_map(|pattern| catalog.matching(pattern, field::IDENTITY)) {
        let server = catalog.tools[tool].server;
        if catalog.servers[server].name.is_empty() {
            strays.push(tool);
        }
        if providers.iter().all(|provider| provider.server != server) {
            providers.push(Provider { server, slots: vec![Vec::new(); capability.slots.len()] });
        }
    }
    let brand = |tool: usize| catalog.tools[tool].name.split(['_', '-']).next();
    for (slot, patterns) in capability.slots.iter().enumerate() {
        for (pattern, fields) in
            [field::NAME, field::IDENTITY].iter().flat_map(|&it| patterns.iter().map(move |p| (p, it)))
        {
            let fitting: Vec<usize> = catalog.matching(pattern, fields).collect();
            for provider in providers.iter_mut().filter(|provider| provider.slots[slot].is_empty()) {
                let is_own = |&&tool: &&usize| {
                    catalog.tools[tool].server == provider.server
                        && (!catalog.servers[provider.server].name.is_empty()
                            || strays.iter().any(|&stray| brand(stray) == brand(tool)))
                };
                provider.slots[slot].extend(fitting.iter().filter(is_own));
            }
        }
    }
    providers.retain(|provider| provider.slots.iter().any(|tools| !tools.is_empty()));
    providers
}
