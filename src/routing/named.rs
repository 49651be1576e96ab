//! The tools and servers that a prompt names. "use tavily" names one; "rename the fetch helper" does not.

use super::catalog::{Catalog, Exposure, field};
use super::lexicon::{LEXICON, Strength, kind};
use super::prompt::{self, Clause, Phrase, Prompt};
use super::shapes::is_among;
use super::words;

/// A word that stands in the names of more servers' tools than this is no brand.
const MOST_SERVERS: usize = 3;
const ORDERS: &[&str] = &["use", "using", "call", "invoke"];
const NEGATIONS: &[&str] = &["not", "don't", "dont", "never", "without", "avoid"];

#[derive(Default)]
pub struct Named {
    /// Named one by one.
    pub tools: Vec<usize>,
    pub groups: Vec<Group>,
    /// Ruled out: "don't use tavily".
    pub refused: Vec<usize>,
}

/// Tools that are named by their server or brand.
pub struct Group {
    pub word: String,
    pub tools: Vec<usize>,
    /// "use sentry" is explicit, and "the crash in sentry" a cue.
    pub strength: Strength,
}

/// `own_words` are those that `prompt` was read from. In the rest of `text`, such as a skill, only orders count.
pub fn find(text: &str, own_words: &str, prompt: &Prompt, catalog: &Catalog) -> Named {
    let mut named = Named::default();
    for clause in prompt.clauses.iter().filter(|clause| !prompt.is_background(clause)) {
        for (at, phrase) in clause.phrases.iter().enumerate() {
            let is_pointed_at = clause.phrases[..at].last().is_some_and(|before| before.is(kind::USE | kind::VIA));
            let (group, is_server) = tools_called(phrase, is_pointed_at, catalog);
            let is_new = !group.is_empty() && named.groups.iter().all(|known| known.tools != group);
            if is_new && let Some(strength) = how_meant(clause, at, is_server, prompt) {
                named.groups.push(Group { word: phrase.text.into(), tools: group, strength });
            }
        }
    }
    let refused = prompt.refused.iter().filter(|phrase| !phrase.is_common() && !phrase.is(kind::NEGATION));
    named.refused = refused.flat_map(|phrase| tools_called(phrase, true, catalog).0).collect();
    find_by_spelling(text, own_words, prompt, catalog, &mut named);
    named
}

/// Names as they are written, which phrases do not keep: `get_issue`, or what follows "use".
fn find_by_spelling(text: &str, own_words: &str, prompt: &Prompt, catalog: &Catalog, named: &mut Named) {
    let place = |text: &str| text.as_ptr() as usize;
    let mut before = [""; 2];
    let pasted = if text.trim() == own_words { "" } else { text };
    let own_pieces = prompt::pieces(own_words).map(|(_, piece)| (piece, true));
    for (piece, is_own) in own_pieces.chain(prompt::pieces(pasted).map(|(_, piece)| (piece, false))) {
        let is_background = !is_own || prompt.is_long;
        let is_compound = piece.contains(['_', '-']) || piece.bytes().skip(1).any(|byte| byte.is_ascii_uppercase());
        let is_ordered = is_among(ORDERS, before[1]) && !is_among(NEGATIONS, before[0]);
        before = [before[1], piece];
        // An order counts wherever it stands.
        if let Some(server) = (is_ordered && is_background).then(|| catalog.server(piece)).flatten()
            && let tools = &catalog.servers[server].tools
            && named.groups.iter().all(|known| known.tools != *tools)
            && !named.refused.contains(&tools[0])
            && LEXICON.kinds(words::term(piece.as_bytes())) & kind::COMMON == 0
        {
            named.groups.push(Group { word: piece.into(), tools: tools.clone(), strength: Strength::Explicit });
        }
        let may_name = match is_background {
            true => is_compound && (is_ordered || (is_own && piece.contains('_'))),
            false => is_compound || is_ordered,
        };
        let tools = if may_name { catalog.named(piece.trim_end_matches('(')) } else { &[] };
        let Some(&first) = tools.first() else { continue };
        let starts_here = |phrase: &Phrase| place(phrase.text) == place(piece);
        let is_in_code = prompt.clauses.iter().any(|clause| clause.is_coding && clause.phrases.iter().any(starts_here));
        // `createIssue` in a request for code is the user's own function.
        let is_exact =
            piece == catalog.tools[first].name || (is_compound && piece == catalog.tools[first].short_name());
        if prompt.refused.iter().any(starts_here) {
            named.refused.extend(tools);
        } else if (is_ordered && (is_exact || is_compound || !is_in_code))
            || (is_exact && (!is_in_code || piece.contains("__")))
        {
            let is_wanted = |&&tool: &&usize| {
                let is_stray = catalog.tools[tool].is_destructive && is_background && !is_ordered;
                catalog.tools[tool].exposure != Exposure::Core && !named.tools.contains(&tool) && !is_stray
            };
            named.tools.extend(tools.iter().filter(is_wanted).collect::<Vec<_>>());
        }
    }
}

/// The tools whose server, or else whose own name, holds the phrase; and whether it was the server.
fn tools_called(phrase: &Phrase, is_pointed_at: bool, catalog: &Catalog) -> (Vec<usize>, bool) {
    if phrase.is(kind::FILLER | kind::USED | kind::USE | kind::VIA) {
        return (Vec::new(), false);
    }
    let term = [phrase.term];
    let mut tools: Vec<usize> = catalog.matching(&term, field::SERVER).collect();
    let is_server = !tools.is_empty();
    if !is_server && !phrase.is_common() {
        tools.extend(catalog.matching(&term, field::NAME));
    }
    let mut servers: Vec<usize> = tools.iter().map(|&tool| catalog.tools[tool].server).collect();
    servers.dedup();
    // "search" alone does not name brave-search, nor "price" an asset-price server.
    let is_whole = |server: &usize| words::name_key(&catalog.servers[*server].name) == words::name_key(phrase.text);
    if servers.len() > MOST_SERVERS || phrase.is_common() || (phrase.is(kind::TOPIC) && !is_pointed_at) {
        tools.retain(|&tool| is_whole(&catalog.tools[tool].server));
    }
    // An extension's tools have no server, and carry its name in front: tavily_search.
    let leads = |&tool: &usize| {
        let tool = &catalog.tools[tool];
        let first = tool.name.split(['_', '-']).next().unwrap_or_default();
        catalog.servers[tool.server].name.is_empty() && words::term(first.as_bytes()) == phrase.term
    };
    let is_brand = is_server || tools.iter().all(leads);
    (tools, is_brand)
}

fn how_meant(clause: &Clause, at: usize, is_server: bool, prompt: &Prompt) -> Option<Strength> {
    let phrase = &clause.phrases[at];
    let before = clause.phrases[..at].iter().rfind(|phrase| phrase.kinds != kind::FILLER);
    let follows = |kinds| before.is_some_and(|before| before.is(kinds));
    let is_called_a_tool = clause.phrases.get(at + 1).is_some_and(|next| next.is(kind::USED));
    let is_ordered = follows(kind::USE) && !before.is_some_and(|before| before.text.eq_ignore_ascii_case("with"));
    let is_meant = match () {
        () if phrase.is_common() && !phrase.is(kind::TOPIC) => {
            is_called_a_tool || (follows(kind::USE) && prompt.code_marks() == 0)
        }
        () if is_called_a_tool || (is_ordered && (is_server || !clause.is_coding)) => true,
        () if !is_server || clause.labels_code(at) => false,
        // "fix the crash from Sentry in auth.ts", but not "add Sentry to main.ts".
        () if clause.is_coding || prompt.is_long => {
            follows(kind::VIA) && !before.is_some_and(|it| it.text.eq_ignore_ascii_case("to"))
        }
        () => true,
    };
    let is_explicit = is_ordered || (is_called_a_tool && is_server);
    is_meant.then_some(if is_explicit { Strength::Explicit } else { Strength::Cue })
}
