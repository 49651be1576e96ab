//! Whether a prompt needs anything beyond the core tools, and which capabilities. A score cannot tell; cues can.

use rustc_hash::FxHashSet;

use super::catalog::{Catalog, field};
use super::lexicon::{Capability, LEXICON, Strength, kind};
use super::prompt::{Clause, Phrase, Prompt};
use super::words::{self, Term};

/// A prompt of this many words that mentions no code is about something else. Each mention asks for more words.
const WORDS_WITHOUT_CODE: usize = 5;
/// This many words near to one capability call for it. A long sentence asks for more.
const LEAST_NEAR: usize = 2;
const WORDS_PER_CHANCE_HIT: usize = 20;
/// The words of a cue must stand within this many phrases of its first.
const CUE_REACH: usize = 9;
/// These count even in the middle of a long prompt.
const LINKS_AND_KEYS: [&str; 5] = ["<pr>", "<issue>", "<run>", "<ticket>", "<incident>"];

/// A server that has a capability, and for each of the capability's slots the tools that fit it.
pub struct Provider {
    pub server: usize,
    pub slots: Vec<Vec<usize>>,
}

pub struct Need {
    pub capability: usize,
    /// The user's words that showed it.
    pub cue: String,
    pub terms: Vec<Term>,
    pub strength: Strength,
}

impl Need {
    pub fn new(capability: usize, cue: &str, strength: Strength) -> Self {
        Self { capability, cue: cue.into(), terms: Vec::new(), strength }
    }

    pub fn is_about_code(&self) -> bool {
        LEXICON.capabilities[self.capability].name == "code navigation"
    }

    fn add(&mut self, word: &str, term: Term) {
        self.cue += if self.terms.is_empty() { "" } else { " " };
        self.cue += word;
        self.terms.push(term);
    }
}

/// With `may_guess`, hints and words that are only near to a capability count too.
pub fn of(prompt: &Prompt, may_guess: bool) -> Vec<Need> {
    let mut needs: Vec<Need> = Vec::new();
    let may_hint = may_guess && prompt.code_marks() == 0;
    for sentence in prompt.clauses.chunk_by(|a, b| a.sentence == b.sentence) {
        let mut placed: Vec<(&Phrase, bool)> = Vec::new();
        for clause in sentence {
            let is_code = |at| clause.is_coding || clause.is_label(at);
            placed.extend(clause.phrases.iter().enumerate().map(|(at, phrase)| (phrase, is_code(at))));
        }
        let phrases = || placed.iter().map(|(phrase, _)| phrase);
        let orders_code =
            phrases().find(|phrase| !phrase.is(kind::FILLER)).is_some_and(|first| first.is(kind::CODE_VERB));
        let is_background = prompt.is_background(&sentence[0]);
        let known_before = needs.len();
        for (at, phrase) in phrases().enumerate() {
            let nearby = &placed[at.saturating_sub(CUE_REACH)..placed.len().min(at + CUE_REACH + 1)];
            let is_link = |term: &Term| LINKS_AND_KEYS.map(words::shape).contains(term);
            let counts = |term: &Term| !is_background || is_link(term);
            for cue in phrase.terms().filter(counts).filter_map(|term| LEXICON.cues.get(&term)).flatten() {
                let strength = match cue.strength {
                    Strength::Hint if !may_hint || orders_code => continue,
                    Strength::Cue if prompt.is_long => continue,
                    Strength::Sure if is_background => Strength::Cue,
                    Strength::Sure if is_link(&cue.pattern[0]) => Strength::Link,
                    strength => strength,
                };
                let counted = nearby.iter().filter(|(_, is_code)| !is_code || cue.strength == Strength::Sure);
                let phrase_with = |&term: &Term| counted.clone().find(|it| it.0.terms().any(|it| it == term));
                let Some(found) = cue.pattern.iter().map(phrase_with).collect::<Option<Vec<_>>>() else { continue };
                let mut need = Need::new(cue.capability, "", strength);
                found
                    .iter()
                    .zip(&cue.pattern)
                    .for_each(|((phrase, _), &term)| need.add(phrase.text_of(term), phrase.term));
                match needs.iter_mut().find(|known| known.capability == cue.capability) {
                    Some(known) if known.strength < strength => *known = need,
                    Some(_) => {}
                    None => needs.push(need),
                }
            }
        }
        let is_open = needs[known_before..].iter().all(|need| need.strength == Strength::Hint);
        if may_guess
            && is_open
            && !prompt.orders_code()
            && !(orders_code && sentence[0].is_coding)
            && !phrases().any(|it| it.is(kind::WISH))
        {
            guess(sentence, &mut needs);
        }
    }
    for at in 0..needs.len() {
        for name in &LEXICON.capabilities[needs[at].capability].also {
            let capability = LEXICON.capabilities.iter().position(|it| it.name == *name).expect("`also` names one");
            if needs.iter().all(|need| need.capability != capability) {
                needs.push(Need::new(capability, &needs[at].cue, needs[at].strength));
            }
        }
    }
    needs
}

/// For a sentence with no cue, adds the capabilities that most of its words are near to.
fn guess(sentence: &[Clause], needs: &mut Vec<Need>) {
    let words: usize = sentence.iter().map(|clause| clause.phrases.len()).sum();
    let (mut most, known_before) = (LEAST_NEAR + words / WORDS_PER_CHANCE_HIT, needs.len());
    for (capability, Capability { near, .. }) in LEXICON.capabilities.iter().enumerate() {
        if near.is_empty() {
            continue;
        }
        let mut need = Need::new(capability, "", Strength::Hint);
        for clause in sentence {
            for (at, phrase) in clause.phrases.iter().enumerate() {
                let term = phrase.terms().find(|term| near.contains(term) && !clause.is_label(at));
                // Two words of one kind say no more than one.
                if let Some(term) = term.filter(|term| !need.terms.contains(term)) {
                    need.add(phrase.text, term);
                }
            }
        }
        let weight = need.terms.len();
        if weight > most {
            most = weight;
            needs.truncate(known_before);
        }
        if weight == most && needs.iter().all(|known| known.capability != capability) {
            needs.push(need);
        }
    }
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
    let code_mentions = prompt.code_marks() + usize::from(first.is_some_and(|first| first.is(kind::CODE_VERB)));
    evidence >= (1 + code_mentions) as f32
        || (evidence > 0.0 && words >= WORDS_WITHOUT_CODE * (1 + code_mentions) + code_mentions * code_mentions)
}

pub fn providers(capability: &Capability, catalog: &Catalog) -> Vec<Provider> {
    let Capability { home, last, .. } = &LEXICON.capabilities[capability.home_from];
    let mut providers: Vec<Provider> = Vec::new();
    // Tools without a server are unrelated, so each must be named for the capability itself.
    let mut serverless = Vec::new();
    for tool in home.iter().flat_map(|pattern| catalog.matching(pattern, field::IDENTITY)) {
        let server = catalog.tools[tool].server;
        if catalog.servers[server].name.is_empty() {
            serverless.push(tool);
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
                            || serverless.iter().any(|&other| brand(other) == brand(tool)))
                };
                provider.slots[slot].extend(fitting.iter().filter(is_own));
            }
        }
    }
    for tool in capability.described.iter().flat_map(|pattern| catalog.matching(pattern, field::NAME | field::SUMMARY))
    {
        let server = catalog.tools[tool].server;
        match providers.iter_mut().find(|provider| provider.server == server) {
            Some(provider) if provider.slots[0].is_empty() => provider.slots[0].push(tool),
            Some(_) => {}
            None => providers.push(Provider { server, slots: vec![vec![tool]] }),
        }
    }
    let mut lasts = Vec::new();
    for pattern in last {
        catalog.matching(pattern, field::IDENTITY).for_each(|tool| lasts.push(catalog.tools[tool].server));
    }
    let has_tools = |provider: &Provider| provider.slots.iter().any(|tools| !tools.is_empty());
    let is_first = |provider: &Provider| has_tools(provider) && !lasts.contains(&provider.server);
    let any_is_first = providers.iter().any(is_first);
    providers.retain(|provider| if any_is_first { is_first(provider) } else { has_tools(provider) });
    providers
}
