//! Text -> words, each reduced to a number that its other forms share. Prompts and tools are read alike.
//!
//! Chinese and Japanese have no spaces, so each of their characters is a word and their words are phrases.

use std::hash::Hasher;

use fnv::FnvHasher;

/// The hash of a stem, a phrase, a concept or a shape.
pub type Term = u64;

/// Longer runs of letters are keys and hashes, of which the start is enough.
const LONGEST_WORD: usize = 32;
/// These keep a concept's or a shape's term apart from that of the word with the same letters.
const CONCEPT_SEED: u64 = 1 << 40;
const SHAPE_SEED: u64 = 1 << 41;

#[derive(Clone, Copy)]
pub struct Word {
    pub term: Term,
    /// Where it is in the text, in bytes.
    pub start: usize,
    pub end: usize,
    pub is_ideograph: bool,
}

fn hash(seed: u64, bytes: &[u8]) -> Term {
    let mut hasher = FnvHasher::with_key(FnvHasher::default().finish() ^ seed);
    hasher.write(bytes);
    hasher.finish()
}

pub fn concept(name: &str) -> Term {
    hash(CONCEPT_SEED, name.as_bytes())
}

pub fn shape(name: &str) -> Term {
    hash(SHAPE_SEED, name.as_bytes())
}

/// The term of a phrase and one more word. The empty phrase is 0.
pub fn join(phrase: Term, word: Term) -> Term {
    if phrase == 0 { word } else { hash(phrase, &word.to_le_bytes()) }
}

/// The term of one word, in any letter case.
pub fn term(word: &[u8]) -> Term {
    let mut buffer = [0; LONGEST_WORD];
    let length = word.len().min(LONGEST_WORD);
    for (lower, byte) in buffer.iter_mut().zip(word) {
        *lower = byte.to_ascii_lowercase();
    }
    hash(0, stem(&mut buffer[..length]))
}

/// Strips English inflections only: "creates", "created" and "creating" meet, "creation" stays apart.
fn stem(word: &mut [u8]) -> &[u8] {
    let mut end = match *word {
        [] | [_] | [_, _] | [_, _, _] | [b'n', b'e', b'w', b's'] => return word,
        [.., b's' | b'u' | b'i', b's'] => word.len(),
        [.., b's'] => word.len() - 1,
        _ => word.len(),
    };
    let suffix = match word[..end] {
        [.., b'e', b'e', b'd'] => 0,
        [_, _, _, .., b'i', b'n', b'g'] => 3,
        [_, _, _, .., b'e', b'd'] => 2,
        _ => 0,
    };
    if suffix > 0 && word[..end - suffix].iter().any(|letter| b"aeiouy".contains(letter)) {
        end -= suffix;
        if end > 3 && word[end - 1] == word[end - 2] && !b"lsfz".contains(&word[end - 1]) {
            end -= 1;
        } else if is_short_syllable(&word[..end]) {
            word[end] = b'e';
            end += 1;
        }
    } else if end > 3 && word[end - 1] == b'e' && !is_short_syllable(&word[..end - 1]) {
        end -= 1;
    }
    if end > 3 && word[end - 1] == b'y' {
        word[end - 1] = b'i';
    }
    &word[..end]
}

/// "not" and "plan": a final e makes another word of these.
fn is_short_syllable(word: &[u8]) -> bool {
    let is_vowel = |letter: &u8| b"aeiou".contains(letter);
    let [start @ .., vowel, last] = word else { return false };
    !start.is_empty() && !start.iter().any(is_vowel) && is_vowel(vowel) && !is_vowel(last) && !b"wxy".contains(last)
}

/// Appends the words of `text`. A word in camel case is split unless it `is_known` whole, as "GitHub" is.
pub fn split(text: &str, is_known: impl Fn(Term) -> bool, words: &mut Vec<Word>) {
    let bytes = text.as_bytes();
    let articles = [term(b"a"), term(b"an"), term(b"the")];
    let mut push = |term, start, end, is_ideograph| {
        if !articles.contains(&term) {
            words.push(Word { term, start, end, is_ideograph });
        }
    };
    let mut at = 0;
    while at < bytes.len() {
        let start = at;
        if bytes[at].is_ascii() && !bytes[at].is_ascii_alphanumeric() {
            at += 1;
            continue;
        }
        let mut capitals = 0;
        while at < bytes.len() && bytes[at].is_ascii_alphanumeric() {
            capitals += usize::from(at > start && bytes[at].is_ascii_uppercase());
            at += 1;
        }
        if bytes.get(at).is_some_and(|byte| !byte.is_ascii()) {
            let mut rest = text[at..].chars();
            let next = rest.next().unwrap_or_default();
            if is_letter(next) {
                at = text[at..].find(|letter| !is_letter(letter)).map_or(text.len(), |length| at + length);
                push(term(text[start..at].chars().filter_map(plain).collect::<String>().as_bytes()), start, at, false);
                continue;
            }
            if at == start {
                at += next.len_utf8();
                if is_ideograph(next) {
                    push(hash(0, &bytes[start..at]), start, at, true);
                }
                continue;
            }
        }
        let whole = term(&bytes[start..at]);
        if capitals == 0 || is_known(whole) {
            push(whole, start, at, false);
            continue;
        }
        let mut from = start;
        for to in start + 1..=at {
            if to == at || starts_hump(&bytes[to - 1..at]) {
                push(term(&bytes[from..to]), from, to, false);
                from = to;
            }
        }
    }
}

/// Whether a new word starts at the second byte: "getURL", "URLParser", but not "URLs".
fn starts_hump(bytes: &[u8]) -> bool {
    match bytes {
        [b'a'..=b'z', b'A'..=b'Z', ..] => true,
        [_, b'A'..=b'Z', b's'] => false,
        [_, b'A'..=b'Z', next, ..] => next.is_ascii_lowercase(),
        _ => false,
    }
}

pub fn is_ideograph(letter: char) -> bool {
    matches!(letter, '\u{3041}'..='\u{30fa}' | 'ー' | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7a3}')
}

/// The letters of alphabets that put spaces between words, their accents, and the full-width forms of ASCII.
fn is_letter(letter: char) -> bool {
    letter.is_ascii_alphanumeric()
        || matches!(letter, 'À'..='\u{1fff}' | '０'..='９' | 'Ａ'..='Ｚ' | 'ａ'..='ｚ') && !matches!(letter, '×' | '÷')
}

/// The letter in lower case and without its accent.
fn plain(letter: char) -> Option<char> {
    const LATIN_1: &[u8; 32] = b"aaaaaaaceeeeiiiidnooooo-ouuuuyts";
    match letter {
        '\u{300}'..='\u{36f}' => None,
        'À'..='ÿ' => Some(char::from(LATIN_1[letter as usize % 32])),
        '０'..='ｚ' => char::from_u32(letter as u32 - 0xfee0),
        _ => letter.to_lowercase().next(),
    }
}

/// The start of `text`, at most `bytes` long.
pub fn head(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

/// A name with its case and separators evened out, so that `Get-Issue` and `get_issue` are equal.
pub fn name_key(name: &str) -> Term {
    name.bytes().filter(|byte| !b"-_./ ".contains(byte)).fold(0, |key, byte| hash(key, &[byte.to_ascii_lowercase()]))
}
