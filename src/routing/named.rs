//! The tools and servers that a prompt names. "use tavily" names one; "rename the fetch helper" does not.

use super::catalog::{Catalog, Exposure, field};
use super::lexicon::{LEXICON, kind};
use super::prompt::{self, Clause, Phrase, Prompt};
use super::words;

/// A word that stands in the names of more servers' tools than this is no brand.
const MOST_SERVERS: usize = 3;

#[derive(Default)]
pub struct Named {
    /// Named one by one.
    pub tools: Vec<usize>,
    /// Named by their server or brand, with the user's word for it.
    pub groups: Vec<(String, Vec<usize>)>,
    /// Ruled out: "don't use tavily".
    pub refused: Vec<usize>,
}

pub fn find(text: &str, prompt: &Prompt, catalog: &Catalog) -> Named {
    let mut named = Named::default();
    for clause in &prompt.clauses {
        for (at, phrase) in clause.phrases.iter().enumerate() {
            let (group, is_server) = tools_called(phrase, catalog);
            let is_new = !group.is_empty() && named.groups.iter().all(|(_, known)| *known != group);
            if is_new && is_meant(clause, at, is_server, prompt) {
                named.groups.push((phrase.text.into(), group));
            }
        }
    }
    let refused = prompt.refused.iter().filter(|phrase| !phrase.is_common() && !phrase.is(kind::NEGATION));
    named.refused = refused.flat_map(|phrase| tools_called(phrase, catalog).0).collect();

    let place = |text: &str| text.as_ptr() as usize;
    let mut before = "";
    for (_, piece) in prompt::pieces(text) {
        let is_compound = piece.contains(['_', '-']) || piece.bytes().skip(1).any(|byte| byte.is_ascii_uppercase());
        let is_ordered = ["use", "using", "call", "invoke"].iter().any(|word| word.eq_ignore_ascii_case(before));
        before = piece;
        // Only the ends of a long prompt have clauses, and an order counts wherever it stands.
        if let Some(server) = (is_ordered && prompt.is_cut).then(|| catalog.server(piece)).flatten()
            && let tools = &catalog.servers[server].tools
            && named.groups.iter().all(|(_, known)| known != tools)
            && !named.refused.contains(&tools[0])
            && LEXICON.kinds(words::term(piece.as_bytes())) & kind::COMMON == 0
        {
            named.groups.push((piece.into(), tools.clone()));
        }
        let tools = if is_compound || is_ordered { catalog.named(piece.trim_end_matches('(')) } else { &[] };
        let Some(&first) = tools.first() else { continue };
        let starts_here = |phrase: &Phrase| place(phrase.text) == place(piece);
        let is_in_code = prompt.clauses.iter().any(|clause| clause.is_coding && clause.phrases.iter().any(starts_here));
        // `createIssue` in a request for code is the user's own function.
        let is_exact =
            piece == catalog.tools[first].name || (is_compound && piece == catalog.tools[first].short_name());
        if prompt.refused.iter().any(starts_here) {
            named.refused.extend(tools);
        } else if !is_in_code || (is_exact && (is_ordered || piece.contains("__"))) || (is_ordered && is_compound) {
            let is_wanted =
                |tool: &&usize| catalog.tools[**tool].exposure != Exposure::Core && !named.tools.contains(tool);
            named.tools.extend(tools.iter().filter(is_wanted).collect::<Vec<_>>());
        }
    }
    named
}

/// The tools whose server, or else whose own name, holds the phrase; and whether it was the server.
fn tools_called(phrase: &Phrase, catalog: &Catalog) -> (Vec<usize>, bool) {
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
    // "search" alone does not name brave-search.
    let is_whole = |server: &usize| words::name_key(&catalog.servers[*server].name) == words::name_key(phrase.text);
    if servers.len() > MOST_SERVERS || phrase.is_common() {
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

fn is_meant(clause: &Clause, at: usize, is_server: bool, prompt: &Prompt) -> bool {
    let phrase = &clause.phrases[at];
    let before = clause.phrases[..at].iter().rfind(|phrase| phrase.kinds != kind::FILLER);
    let follows = |kinds| before.is_some_and(|before| before.is(kinds));
    let is_called_a_tool = clause.phrases.get(at + 1).is_some_and(|next| next.is(kind::USED));
    let is_ordered = follows(kind::USE) && !before.is_some_and(|before| before.text.eq_ignore_ascii_case("with"));
    match () {
        () if phrase.is_common() && !phrase.is(kind::TOPIC) => {
            is_called_a_tool || (follows(kind::USE) && prompt.code_marks() == 0)
        }
        () if is_called_a_tool || (is_ordered && (is_server || !clause.is_coding)) => true,
        () if !is_server || clause.labels_code(at) => false,
        // "fix the crash from Sentry in auth.ts", but not "add Sentry to main.ts".
        () if clause.is_coding => follows(kind::VIA) && !before.is_some_and(|it| it.text.eq_ignore_ascii_case("to")),
        () => true,
    }
}
