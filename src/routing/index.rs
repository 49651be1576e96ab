//! The list of tool names for the system prompt. It holds no description, so a server can put no prose there.
//!
//! It lists the mounted tools too: a list that shrank with each mount would be sent again each time.

use super::catalog::Server;
use super::{LOADER, Router};
use crate::tokens;

const LONGEST_NAME: usize = 64;
/// The colon, the count of what is left out, and the line's end.
const LINE_TOKENS: usize = 4;
/// A lower-case word shorter than this is one token.
const LETTERS_PER_TOKEN: usize = 11;

impl Router {
    /// Nothing when no tool is routed by evidence, since Pi lists `codemode` servers itself.
    pub(super) fn list_names(&self) -> Option<String> {
        let groups: Vec<Group> = self.catalog.servers.iter().filter_map(|server| self.group(server)).collect();
        if groups.is_empty() || !self.is_on() {
            return None;
        }
        let heading = format!("More tools, by server. Get any that you lack with {LOADER}.");
        let mut left = (self.settings.index_tokens as usize).saturating_sub(tokens::estimate(&heading));
        // First each server's name and size, then names in turns, so that a large server starves no small one.
        let listed =
            groups.iter().take_while(|group| pay(&mut left, tokens::estimate(&group.title) + LINE_TOKENS)).count();
        let mut shown = vec![0; listed];
        for turn in 0.. {
            let mut has_grown = false;
            for (group, shown) in groups.iter().zip(&mut shown).filter(|(_, shown)| **shown == turn) {
                if group.names.get(turn).is_some_and(|name| pay(&mut left, price(name))) {
                    *shown += 1;
                    has_grown = true;
                }
            }
            if !has_grown {
                break;
            }
        }
        let mut lines = vec![heading];
        for (Group { title, names }, shown) in groups.iter().zip(shown) {
            let rest = if shown < names.len() { format!(" +{}", names.len() - shown) } else { String::new() };
            lines.push(format!(
                "{title}:{}{rest}",
                names[..shown].iter().flat_map(|name| [" ", name]).collect::<String>()
            ));
        }
        if listed < groups.len() {
            lines.push(format!("+{} servers: use a query", groups.len() - listed));
        }
        Some(lines.join("\n"))
    }

    fn group(&self, server: &Server) -> Option<Group> {
        let tools = server.tools.iter().map(|&tool| &self.catalog.tools[tool]).filter(|tool| tool.is_routed());
        let names: Vec<String> = tools.map(|tool| sanitized(tool.short_name())).collect();
        let title = if server.name.is_empty() { "other".into() } else { sanitized(&server.name) };
        (!names.is_empty()).then_some(Group { title, names })
    }
}

struct Group {
    title: String,
    names: Vec<String>,
}

/// Tokenizers know most `_word`s whole, which the general estimate cannot assume.
fn price(name: &str) -> usize {
    let is_plain = |word: &str| word.bytes().all(|byte| byte.is_ascii_lowercase());
    let tokens_of = |word| if is_plain(word) { 1 + word.len() / LETTERS_PER_TOKEN } else { tokens::estimate(word) };
    name.split(['_', '-']).map(tokens_of).sum()
}

fn pay(left: &mut usize, price: usize) -> bool {
    left.checked_sub(price).map(|rest| *left = rest).is_some()
}

fn sanitized(name: &str) -> String {
    let plain = |letter: char| if letter.is_ascii_alphanumeric() || "-.".contains(letter) { letter } else { '_' };
    name.chars().take(LONGEST_NAME).map(plain).collect()
}
