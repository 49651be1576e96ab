//! Reads a prompt into clauses of phrases, corrects its typos, and notes which clauses only ask for code.

use std::ops::Range;

use super::catalog::{Catalog, field};
use super::lexicon::{LEXICON, kind};
use super::shapes;
use super::words::{self, Term, Word};

/// Of a long prompt only the ends are ranked: the middle is pasted material.
const HEAD_BYTES: usize = 3000;
const TAIL_BYTES: usize = 1000;
/// A longer prompt holds almost any cue by chance, so only sure ones count, in its first and last sentences.
const LONG_BYTES: usize = 1000;
/// Talk about code is full of pages, users and errors, and gets there sooner.
const LONG_BYTES_ABOUT_CODE: usize = 200;
const SENTENCES_AT_AN_END: usize = 2;
/// A longer clause that asks for code also mentions some.
const TERSE: usize = 12;
/// How far into a statement its subject can reach.
const SUBJECT_PHRASES: usize = 3;
/// Each unknown word costs a few hundred look-ups.
const MOST_CORRECTIONS: usize = 8;
const CORRECTED_LENGTHS: Range<usize> = 4..16;

/// A bare number after one of these is that of an issue or a pull request.
const NUMBERED: [&str; 8] = ["pr", "mr", "issue", "approve", "merge", "review", "close", "reopen"];
/// `owner/name` is a repository only after one of these. Elsewhere the slash means "or", or is a path's.
const BEFORE_A_REPOSITORY: &[&str] =
    &["in", "of", "from", "on", "at", "to", "how", "does", "did", "has", "fork", "clone", "repo", "check"];
const QUESTION_WORDS: &[&str] = &["why", "did", "any", "which", "who", "when", "is", "are", "has"];
/// What is done to a system, as opposed to reading it.
const CHANGES: [&str; 5] = ["create", "update", "delete", "send", "run"];

/// A word, a known phrase or a shape.
pub struct Phrase<'a> {
    pub text: &'a str,
    pub term: Term,
    pub kinds: u16,
    pub concepts: &'static [Term],
    /// The terms of its single words, if it has several.
    pub parts: Vec<Term>,
    /// The cue phrases that start here, each with its text.
    pub cues: Vec<(Term, &'a str)>,
}

#[derive(Default)]
pub struct Clause<'a> {
    pub phrases: Vec<Phrase<'a>>,
    /// Clauses that "and" or a comma joins have the same number.
    pub sentence: usize,
    /// Whether it asks for code to be written or explained, so that what it mentions is only the subject.
    pub is_coding: bool,
}

#[derive(Default)]
pub struct Prompt<'a> {
    pub clauses: Vec<Clause<'a>>,
    /// The phrases that a negation rules out.
    pub refused: Vec<Phrase<'a>>,
    pub is_long: bool,
}

impl Phrase<'_> {
    pub fn is(&self, kinds: u16) -> bool {
        self.kinds & kinds != 0
    }

    /// Whether it is an everyday word in talk about code. A library's name is not: it can be a server's too.
    pub fn is_common(&self) -> bool {
        self.is(kind::COMMON) && !self.concepts.contains(&words::concept("library"))
    }

    /// The user's words for one of its terms.
    pub fn text_of(&self, term: Term) -> &str {
        self.cues.iter().find(|cue| cue.0 == term).map_or(self.text, |cue| cue.1)
    }

    pub fn terms(&self) -> impl Iterator<Item = Term> {
        // "updated" and "posts" tell of a change, and do not ask for one.
        let is_told = self.is(kind::ACTION) && is_inflected(self.text);
        let counts = move |&term: &Term| !is_told || !CHANGES.map(words::concept).contains(&term);
        [self.term]
            .into_iter()
            .chain(self.concepts.iter().copied().filter(counts))
            .chain(self.cues.iter().map(|cue| cue.0))
    }
}

fn is_inflected(word: &str) -> bool {
    word.ends_with("ed") || word.ends_with("ing") && word != "ping" || word.ends_with('s') && !word.ends_with("ss")
}

impl Clause<'_> {
    /// Whether a phrase only says which code is meant, as in "the slack client".
    pub fn labels_code(&self, at: usize) -> bool {
        let is_noun = |next: &Phrase| {
            let is_name = next.term == words::shape("<identifier>") || next.term == words::shape("<source>");
            next.is(kind::CODE_NOUN) && !next.is(kind::THING | kind::CODE_VERB) && !is_name
        };
        self.phrases.get(at + 1).is_some_and(is_noun)
    }

    /// Whether it is, for that reason, no sign of a tool. "The prod config" and "the vite config" still are.
    pub fn is_label(&self, at: usize) -> bool {
        let phrase = &self.phrases[at];
        let is_thing = phrase.is(kind::THING) || (phrase.is(kind::TOPIC) && !phrase.is(kind::REMOTE));
        is_thing
            && !phrase.is(kind::ACTION)
            && !phrase.concepts.contains(&words::concept("library"))
            && self.labels_code(at)
    }
}

impl<'a> Prompt<'a> {
    pub fn read(text: &'a str, catalog: &Catalog, is_within_work: bool) -> Self {
        let head = words::head(text, HEAD_BYTES);
        let tail = &text[text.ceil_char_boundary(text.len().saturating_sub(TAIL_BYTES).max(head.len()))..];
        let ends = if head.len() + tail.len() < text.len() { [head, tail] } else { [text, ""] };
        let prompt = Self { is_long: text.len() > LONG_BYTES, ..Self::default() };
        let mut reader = Reader { catalog, prompt, sentence: 0, corrections: 0 };
        ends.into_iter().flat_map(sentences).for_each(|sentence| reader.read_sentence(sentence));
        let mut prompt = reader.prompt;
        let is_about_code = is_within_work || prompt.talks_of_code();
        prompt.is_long |= is_about_code && text.len() > LONG_BYTES_ABOUT_CODE;
        prompt
    }

    pub fn phrases(&self) -> impl Iterator<Item = &Phrase<'a>> {
        self.clauses.iter().flat_map(|clause| &clause.phrases)
    }

    /// Whether the clause is in the middle of a long prompt, where it explains and does not ask.
    pub fn is_background(&self, clause: &Clause) -> bool {
        let last = self.clauses.last().map_or(0, |last| last.sentence);
        self.is_long && clause.sentence.min(last - clause.sentence) >= SENTENCES_AT_AN_END
    }

    /// Whether it opens with a verb such as "add", and asks for code.
    pub fn orders_code(&self) -> bool {
        let first = self.phrases().find(|phrase| !phrase.is(kind::FILLER));
        first.is_some_and(|first| first.is(kind::CODE_VERB)) && self.clauses.iter().any(|clause| clause.is_coding)
    }

    /// One word, such as "folder" or "JSON", can turn up in any request.
    pub fn talks_of_code(&self) -> bool {
        self.code_marks() > 1
    }

    /// How many times it mentions something in code.
    pub fn code_marks(&self) -> usize {
        let nouns = self.phrases().chain(&self.refused).filter(|phrase| phrase.is(kind::CODE_NOUN)).count();
        nouns.max(usize::from(self.clauses.iter().any(|clause| clause.is_coding)))
    }
}

fn sentences(text: &str) -> impl Iterator<Item = &str> {
    let mut start = 0;
    let ends = text.char_indices().filter(|&(at, letter)| match letter {
        '.' | '?' | '!' | ';' => text.as_bytes().get(at + 1).is_some_and(u8::is_ascii_whitespace),
        _ => matches!(letter, '\n' | '。' | '？' | '！' | '；'),
    });
    ends.map(|(at, _)| at).chain([text.len()]).map(move |end| &text[std::mem::replace(&mut start, end)..end])
}

/// The runs of ASCII without spaces, each with where it starts and without the punctuation around it.
pub fn pieces(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split(|letter: char| !letter.is_ascii_graphic()).filter_map(move |run| {
        let piece = run.trim_start_matches(['(', '[', '<', '"', '\'', '`', '*']);
        let piece = piece.trim_end_matches([')', ']', '>', '"', '\'', '`', '*', '.', ',', ';', ':', '?', '!']);
        let piece = piece.strip_suffix("'s").unwrap_or(piece);
        (!piece.is_empty()).then(|| (piece.as_ptr() as usize - text.as_ptr() as usize, piece))
    })
}

fn starts_with_any(text: &str, words: &[&str]) -> bool {
    pieces(text).next().is_some_and(|(_, first)| words.iter().any(|word| word.eq_ignore_ascii_case(first)))
}

/// What a clause starts with. It tells of code where no verb does.
#[derive(Clone, Copy)]
enum Opening {
    /// "the inbox reducer drops items"
    Subject,
    /// One more for the verb before: "add a search box and a filter".
    Object,
    Other,
}

struct Reader<'a, 'c> {
    catalog: &'c Catalog,
    prompt: Prompt<'a>,
    sentence: usize,
    corrections: usize,
}

impl<'a> Reader<'a, '_> {
    fn read_sentence(&mut self, text: &'a str) {
        let words = self.words_of(text);
        let mut clause = Vec::new();
        let (mut at, mut is_negated) = (0, false);
        let mut opening =
            if starts_with_any(text, &["the", "our", "this", "my"]) { Opening::Subject } else { Opening::Other };
        while at < words.len() {
            let (length, phrase) = phrase_at(text, &words[at..]);
            let gap = text.get(words[at.saturating_sub(1)].end..words[at].start).unwrap_or_default();
            if phrase.is(kind::THEN) || gap.contains([',', '，', '、']) {
                self.close(std::mem::take(&mut clause), opening);
                let rest = &text[words[at + length - 1].end..];
                let goes_on = phrase.is(kind::THEN) && starts_with_any(rest, &["a", "an"]);
                opening = if goes_on { Opening::Object } else { Opening::Other };
                is_negated = false;
            }
            is_negated = (is_negated && !phrase.text.eq_ignore_ascii_case("use")) || phrase.is(kind::NEGATION);
            if is_negated {
                self.prompt.refused.push(phrase)
            } else {
                clause.push(phrase)
            }
            at += length;
        }
        self.close(clause, opening);
        self.sentence += usize::from(!words.is_empty());
    }

    fn close(&mut self, phrases: Vec<Phrase<'a>>, opening: Opening) {
        let mut clause = Clause { phrases, sentence: self.sentence, is_coding: false };
        let phrases = &clause.phrases;
        let is_remote = (0..phrases.len()).any(|at| phrases[at].is(kind::REMOTE) && !clause.is_label(at));
        let has = |kinds| phrases.iter().any(|phrase| phrase.is(kinds));
        let first = phrases.iter().find(|phrase| !phrase.is(kind::FILLER | kind::THEN));
        let builds = first.is_some_and(|first| first.is(kind::BUILD)) && !is_remote && phrases.len() <= TERSE;
        // "why did the lint job fail" and "check that the modal closes on escape" order no code.
        let is_question = phrases.first().is_some_and(|first| shapes::is_among(QUESTION_WORDS, first.text));
        let asks_to_check =
            is_question || first.is_some_and(|first| first.concepts.contains(&words::concept("verify")));
        let names_a_file = phrases.iter().any(|phrase| phrase.term == words::shape("<source>"));
        // In "see if the dropdown updates", nobody is told to update anything.
        let is_order =
            |phrase: &Phrase| phrase.is(kind::CODE_VERB) && !(phrase.is(kind::ACTION) && phrase.text.ends_with('s'));
        let is_about_code = match opening {
            Opening::Subject => {
                let mut subject = phrases.iter().filter(|phrase| !phrase.is(kind::FILLER)).take(SUBJECT_PHRASES);
                subject.any(|phrase| phrase.is(kind::CODE_NOUN) && !phrase.is(kind::THING))
            }
            Opening::Object => self.prompt.clauses.last().is_some_and(|before| before.is_coding),
            Opening::Other => false,
        };
        clause.is_coding = builds
            || names_a_file
            || ((is_about_code || has(kind::WISH)) && !is_remote)
            || (phrases.iter().any(is_order) && has(kind::CODE_NOUN) && !asks_to_check);
        if !phrases.is_empty() {
            self.prompt.clauses.push(clause);
        }
    }

    fn words_of(&mut self, text: &str) -> Vec<Word> {
        let mut words = Vec::new();
        let catalog = self.catalog;
        let is_known = |term| LEXICON.kinds(term) != 0 || !catalog.postings(term).is_empty();
        let read = |from: usize, to: usize, words: &mut Vec<Word>| {
            let first = words.len();
            words::split(&text[from..to], is_known, words);
            words[first..].iter_mut().for_each(|word| (word.start, word.end) = (word.start + from, word.end + from));
        };
        let mut done = 0;
        for (start, piece) in pieces(text) {
            let Some(shape) = shapes::of(piece).filter(|_| catalog.named(piece).is_empty()) else { continue };
            // localStorage is no name from the user's code.
            if shape.names == ["<identifier>"] && LEXICON.kinds(words::term(piece.as_bytes())) != 0 {
                continue;
            }
            let before = text[..start].split_whitespace().next_back();
            if shape.names == ["<slug>"] && before.is_some_and(|word| !shapes::is_among(BEFORE_A_REPOSITORY, word)) {
                continue;
            }
            read(done, start, &mut words);
            done = start + piece.len();
            if !shape.readable.is_empty() {
                let from = shape.readable.as_ptr() as usize - text.as_ptr() as usize;
                read(from, from + shape.readable.len(), &mut words);
            }
            let word = |name: &&str| Word { term: words::shape(name), start, end: done, is_ideograph: false };
            words.extend(shape.names.iter().map(word));
        }
        read(done, text.len(), &mut words);

        for at in 0..words.len() {
            let Word { term, start, end, .. } = words[at];
            let letters = &text.as_bytes()[start..end];
            let is_unknown = LEXICON.meaning(term).is_none() && catalog.postings(term).is_empty();
            if is_unknown
                && !self.prompt.is_long
                && CORRECTED_LENGTHS.contains(&letters.len())
                && letters.iter().all(u8::is_ascii_alphabetic)
            {
                self.corrections += 1;
                if self.corrections <= MOST_CORRECTIONS {
                    words[at].term = correct_typo(letters, catalog).unwrap_or(term);
                }
            }
            // "React 19": a library with a version.
            let is_library = |word: &Word| {
                LEXICON.meaning(word.term).is_some_and(|meaning| meaning.concepts.contains(&words::concept("library")))
            };
            let digits = letters.strip_prefix(b"v").unwrap_or(letters);
            let is_version = (1..=2).contains(&digits.len()) && digits.iter().all(u8::is_ascii_digit);
            if is_version && words[at.saturating_sub(2)..at].iter().any(is_library) {
                words[at].term = words::shape("<versioned>");
            }
            // "merge 871" is "merge #871".
            let takes_a_number =
                |word: &Word| NUMBERED.iter().any(|it| it.eq_ignore_ascii_case(&text[word.start..word.end]));
            if letters.len() > 1
                && letters.iter().all(u8::is_ascii_digit)
                && words[..at].last().is_some_and(takes_a_number)
            {
                words[at].term = words::shape("<number>");
            }
        }
        words
    }
}

fn phrase_at<'a>(text: &'a str, words: &[Word]) -> (usize, Phrase<'a>) {
    let lexicon = &*LEXICON;
    let first = words[0];
    let (length, mut term) = lexicon.longest(words).map_or((1, first.term), |(length, term, _)| (length, term));
    let meaning = lexicon.meaning(term);
    let mut parts = Vec::new();
    if first.is_ideograph {
        // Tools are indexed by pairs of characters, since their words are unknown.
        let run = words.iter().take(length + 1).take_while(|word| word.is_ideograph).collect::<Vec<_>>();
        parts.extend(run.windows(2).take((length - 1).max(1)).map(|pair| words::join(pair[0].term, pair[1].term)));
        if meaning.is_none_or(|meaning| meaning.kinds == 0) {
            term = parts.pop().unwrap_or(term);
        }
    } else if length > 1 {
        parts.extend(words[..length].iter().map(|word| word.term));
    }
    let text_of = |length: usize| text.get(first.start..words[length - 1].end).unwrap_or_default();
    let mut phrase = Phrase {
        text: text_of(length),
        kinds: meaning.map_or(0, |meaning| meaning.kinds),
        concepts: meaning.map_or(&[], |meaning| &meaning.concepts),
        cues: lexicon.phrases(words).filter(|phrase| phrase.0 >= length).map(|it| (it.1, text_of(it.0))).collect(),
        term,
        parts,
    };
    // "on GitHub" marks its clause as remote, and still means GitHub.
    for &part in phrase.parts.iter().filter(|_| phrase.kinds == kind::REMOTE) {
        let concepts = lexicon.meaning(part).map_or(&[][..], |meaning| &meaning.concepts);
        phrase.cues.extend([part].iter().chain(concepts).map(|&term| (term, phrase.text)));
    }
    if phrase.is(kind::CODE_NOUN) {
        phrase.cues.push((words::shape("<code>"), phrase.text));
    }
    if phrase.text.starts_with(|letter: char| letter.is_ascii_digit()) {
        phrase.cues.push((words::shape("<figure>"), phrase.text));
    }
    (length, phrase)
}

/// The known word that one typo would turn into `word`. With no dictionary to say that `word` is
/// wrong at all, the typos that often turn one real word into another are allowed only in long words.
fn correct_typo(word: &[u8], catalog: &Catalog) -> Option<Term> {
    let known = |letters: &[u8]| {
        let term = words::term(letters);
        let is_name = || catalog.postings(term).iter().any(|posting| posting.fields & field::IDENTITY != 0);
        (LEXICON.meaning(term).is_some() || is_name()).then_some(term)
    };
    let mut buffer = Vec::with_capacity(word.len() + 1);
    let mut edit = |at: usize, removed: usize, added: &[u8]| {
        buffer.clear();
        buffer.extend(word[..at].iter().chain(added).chain(&word[at + removed..]));
        known(&buffer)
    };
    let length = word.len();
    (0..length - 1)
        .find_map(|at| edit(at, 2, &[word[at + 1], word[at]]))
        .or_else(|| (1..length).filter(|&at| length > 6 || word[at] == word[at - 1]).find_map(|at| edit(at, 1, &[])))
        .or_else(|| (1..length - 1).find_map(|at| edit(at, 0, &[word[at]])))
        .or_else(|| {
            let edits = [(0, 5), (1, 8)].into_iter().filter(|&(_, shortest)| length >= shortest);
            let mut places = edits.flat_map(|(removed, _)| (1..length).map(move |at| (at, removed)));
            places.find_map(|(at, removed)| (b'a'..=b'z').find_map(|letter| edit(at, removed, &[letter])))
        })
}
