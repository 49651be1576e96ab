//! Puts values into a command so that they stay text.
//!
//! A placeholder is a plain word, so the command parses as it will with the values in it. Where a placeholder stands
//! decides how its value is quoted. A value with special characters may not go into text that is read as code again.

use rable::{Node, NodeKind};

use super::placeholder::{PREFIX, Placeholder, placeholders};
use crate::shell::{parse, path};

/// These run their arguments, or their input, as code.
const EVALUATORS: &[&str] = &[
    "alias", "awk", "bash", "dash", "eval", "fish", "ksh", "let", "parallel", "perl", "sed", "sh", "ssh", "su", "trap",
    "watch", "xargs", "zsh",
];
/// These take every argument, and their input, as text.
const TEXT_PROGRAMS: &[&str] = &[
    "[", "base64", "cat", "curl", "declare", "echo", "export", "git", "grep", "head", "http", "local", "printf", "rg",
    "tail", "tee", "test", "wc", "wget",
];
/// In their scripts, even `/` and `@` have a meaning.
const STREAM_EDITORS: &[&str] = &["awk", "perl", "sed"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Quoting {
    None,
    Single,
    Double,
    Heredoc,
    QuotedHeredoc,
}

/// Where a placeholder stands.
#[derive(Clone, Copy)]
struct Site {
    quoting: Quoting,
    /// Whether the program takes it as text.
    is_text: bool,
    /// Whether the program gives a backslash in it a meaning, or a percent sign, as in printf's format.
    is_format: bool,
}

/// For each placeholder in the command, in order, what to write for its value. `None` where that cannot be made sure.
pub fn quote(command: &str, values: &[String]) -> Vec<Option<String>> {
    // Numbered, so that each can be told from the others in the syntax tree.
    let (mut numbered, mut copied) = (String::new(), 0);
    for (index, found) in placeholders(command).enumerate() {
        numbered += &format!("{}{PREFIX}{index}_bcdfghjkmnpq", &command[copied..found.range.start]);
        copied = found.range.end;
    }
    numbered += &command[copied..];
    let mut walk = Walk { sites: vec![None; values.len()], delimiters: Vec::new() };
    for node in parse(&numbered).unwrap_or_default() {
        walk.node(&node, true);
    }
    let edits_streams = command.split(|it: char| !it.is_alphanumeric()).any(|word| STREAM_EDITORS.contains(&word));
    let written = |((found, value), site): ((Placeholder, &String), Option<Site>)| {
        let is_literal = site.is_some_and(|site| matches!(site.quoting, Quoting::Single | Quoting::QuotedHeredoc));
        let ends_heredoc = walk.delimiters.iter().any(|delimiter| delimiter.contains(value));
        if ends_heredoc || !is_literal && joins_expansion(&command[..found.range.start]) {
            None
        } else if is_inert(value) && !(edits_streams && value.contains(['/', '@', ':', ','])) {
            Some(value.clone())
        } else {
            site.filter(|site| site.is_text && !(site.is_format && value.contains(['%', '\\'])))
                .map(|site| escaped(value, site.quoting))
        }
    };
    placeholders(command).zip(values).zip(walk.sites.iter().copied()).map(written).collect()
}

/// Whether a value means nothing to a shell, and cannot end a string in any language.
pub fn is_inert(value: &str) -> bool {
    value.chars().all(|it| it.is_alphanumeric() || "_-.+=/:@,".contains(it))
}

/// After `$`, `$NAME` or a backslash, the start of a value would not be text.
fn joins_expansion(before: &str) -> bool {
    before.ends_with('\\') || before.trim_end_matches(|it: char| it.is_ascii_alphanumeric() || it == '_').ends_with('$')
}

fn escaped(value: &str, quoting: Quoting) -> String {
    let with_backslashes = |special: &str| {
        value.chars().flat_map(|it| special.contains(it).then_some('\\').into_iter().chain([it])).collect()
    };
    match quoting {
        Quoting::None => format!("'{}'", value.replace('\'', r"'\''")),
        Quoting::Single => value.replace('\'', r"'\''"),
        Quoting::Double => with_backslashes("\\$`\""),
        Quoting::Heredoc => with_backslashes("\\$`"),
        Quoting::QuotedHeredoc => value.into(),
    }
}

/// Notes the site of each placeholder that it comes to. What it does not follow, such as a substitution, has none.
struct Walk {
    sites: Vec<Option<Site>>,
    delimiters: Vec<String>,
}

impl Walk {
    /// `output_is_text` is false where the output is piped into a program that may run it.
    fn node(&mut self, node: &Node, output_is_text: bool) {
        match &node.kind {
            NodeKind::Command { assignments, words, redirects } => {
                self.command(assignments, words, redirects, output_is_text);
            }
            NodeKind::Pipeline { commands, .. } => {
                let mut output_is_text = output_is_text;
                for command in commands.iter().rev() {
                    self.node(command, output_is_text);
                    output_is_text &= matches!(&command.kind, NodeKind::Command { words, .. } if reads_text(words));
                }
            }
            NodeKind::List { items } => items.iter().for_each(|item| self.node(&item.command, output_is_text)),
            NodeKind::If { condition, then_body, else_body, .. } => {
                [condition, then_body].into_iter().chain(else_body).for_each(|part| self.node(part, output_is_text));
            }
            NodeKind::While { body, .. }
            | NodeKind::For { body, .. }
            | NodeKind::Subshell { body, .. }
            | NodeKind::BraceGroup { body, .. } => self.node(body, output_is_text),
            _ => {}
        }
    }

    fn command(&mut self, assignments: &[Node], words: &[Node], redirects: &[Node], output_is_text: bool) {
        let program = words.first().map_or("", program_name);
        let takes_text = output_is_text && TEXT_PROGRAMS.contains(&program);
        let evaluates = words.iter().any(|word| EVALUATORS.contains(&program_name(word)));
        for assignment in assignments {
            self.text(text_of(assignment), Quoting::None, true, false);
        }
        for (index, word) in words.iter().enumerate().skip(1) {
            let is_argument = output_is_text && !evaluates && is_one_value(text_of(word));
            let is_format =
                program == "printf" && index == 1 || program == "echo" && text_of(&words[1]).starts_with("-e");
            self.text(text_of(word), Quoting::None, takes_text || is_argument, is_format);
        }
        for redirect in redirects {
            let is_text = output_is_text && reads_text(words);
            match &redirect.kind {
                NodeKind::HereDoc { content, quoted, delimiter, .. } => {
                    self.delimiters.push(delimiter.clone());
                    self.text(content, if *quoted { Quoting::QuotedHeredoc } else { Quoting::Heredoc }, is_text, false);
                }
                NodeKind::Redirect { op, target, .. } if op == "<<<" => {
                    self.text(text_of(target), Quoting::None, is_text, false);
                }
                _ => {}
            }
        }
    }

    /// Follows the quotes of a word or a heredoc, up to the first substitution.
    fn text(&mut self, text: &str, mut quoting: Quoting, is_text: bool, is_format: bool) {
        let mut at = 0;
        for found in placeholders(text) {
            while at < found.range.start {
                match (quoting, &text.as_bytes()[at..]) {
                    (Quoting::Single, [b'\'', ..]) | (Quoting::Double, [b'"', ..]) => quoting = Quoting::None,
                    (Quoting::Single | Quoting::QuotedHeredoc, _) => {}
                    (_, [b'\\', ..]) => at += 1,
                    (_, [b'$', b'{', rest @ ..]) if is_plain_parameter(rest) => {}
                    (_, [b'`', ..] | [b'$', b'(' | b'{' | b'[', ..]) => return,
                    (Quoting::None, [b'(', ..] | [b'$', b'\'', ..]) => return,
                    (Quoting::None, [b'\'', ..]) => quoting = Quoting::Single,
                    (Quoting::None, [b'"', ..]) => quoting = Quoting::Double,
                    _ => {}
                }
                at += 1;
            }
            if let Some(site) = found.label.parse().ok().and_then(|index: usize| self.sites.get_mut(index)) {
                *site = Some(Site { quoting, is_text, is_format });
            }
        }
    }
}

fn text_of(word: &Node) -> &str {
    if let NodeKind::Word { value, .. } = &word.kind { value } else { "" }
}

fn program_name(word: &Node) -> &str {
    path::name(text_of(word).trim_matches(['"', '\'', '\\']))
}

fn reads_text(words: &[Node]) -> bool {
    words.first().is_some_and(|word| TEXT_PROGRAMS.contains(&program_name(word)))
        || words.iter().any(|word| text_of(word) == "--password-stdin")
}

/// A value, an option with its value, or a URL. Code has spaces, brackets or quotes of its own.
fn is_one_value(word: &str) -> bool {
    let quote = word.chars().next_back().filter(|last| matches!(last, '"' | '\''));
    let quotes = word.chars().filter(|it| Some(*it) == quote).count();
    quotes <= 2 && word.chars().all(|it| it.is_alphanumeric() || "_-.+=/:@,?&".contains(it) || Some(it) == quote)
}

/// Whether `${` goes on as `NAME}`, with no placeholder for a name.
fn is_plain_parameter(rest: &[u8]) -> bool {
    let length = rest.iter().take_while(|byte| byte.is_ascii_alphanumeric() || **byte == b'_').count();
    rest.get(length) == Some(&b'}') && !rest.starts_with(PREFIX.as_bytes())
}
