//! Finds the pipelines of a command whose output reaches the terminal.

use rable::{Node, NodeKind};

use super::{ParseError, parse};

/// Programs that run their arguments as a command, each with its options that take a value.
const WRAPPERS: &[(&str, &[&str])] = &[
    ("command", &[]),
    ("env", &["-u", "-C"]),
    ("exec", &[]),
    ("nice", &["-n"]),
    ("nohup", &[]),
    ("npx", &["-p", "--package"]),
    ("stdbuf", &["-i", "-o", "-e"]),
    ("sudo", &["-u", "-g"]),
    ("time", &["-f", "-o"]),
    ("timeout", &["-s", "-k"]),
    ("xargs", &["-I", "-n", "-P", "-d", "-L", "-a"]),
];
const SHELLS: &[&str] = &["bash", "sh", "zsh", "dash"];
const MAX_NESTED_SHELLS: usize = 4;

/// One program and its arguments, without wrappers or outer quotes. Nothing is expanded.
#[derive(Debug, PartialEq, Eq)]
pub struct Invocation {
    /// In lower case, without its folder or `.exe`.
    pub program: String,
    pub arguments: Vec<String>,
}

/// The stages of each pipeline that is not redirected to a file or captured by `$(...)`.
///
/// ```
/// let pipelines = toolflow::shell::printing_pipelines("cat a > b && timeout 60 make | tail").unwrap();
/// let programs: Vec<_> = pipelines[0].iter().map(|stage| stage.program.as_str()).collect();
/// assert_eq!((pipelines.len(), programs), (1, vec!["make", "tail"]));
/// ```
pub fn printing_pipelines(command: &str) -> Result<Vec<Vec<Invocation>>, ParseError> {
    Ok(parse(command)?.iter().flat_map(|node| pipelines_of(node, 0)).collect())
}

fn pipelines_of(node: &Node, shells: usize) -> Vec<Vec<Invocation>> {
    let of = |node: &Node| pipelines_of(node, shells);
    if prints_to_file(node) {
        return Vec::new();
    }
    match &node.kind {
        NodeKind::Command { words, .. } => simple_command(words, shells),
        NodeKind::Pipeline { commands, .. } if commands.last().is_some_and(prints_to_file) => Vec::new(),
        NodeKind::Pipeline { commands, .. } => vec![commands.iter().flat_map(of).flatten().collect()],
        NodeKind::List { items } => items.iter().flat_map(|item| of(&item.command)).collect(),
        NodeKind::If { condition, then_body, else_body, .. } => {
            [condition, then_body].into_iter().chain(else_body).flat_map(|node| of(node)).collect()
        }
        NodeKind::Case { patterns, .. } => patterns.iter().flat_map(|arm| &arm.body).flat_map(of).collect(),
        NodeKind::While { body, .. }
        | NodeKind::Until { body, .. }
        | NodeKind::For { body, .. }
        | NodeKind::ForArith { body, .. }
        | NodeKind::Function { body, .. }
        | NodeKind::Subshell { body, .. }
        | NodeKind::BraceGroup { body, .. }
        | NodeKind::Negation { pipeline: body }
        | NodeKind::Time { pipeline: body, .. } => of(body),
        _ => Vec::new(),
    }
}

fn simple_command(words: &[Node], shells: usize) -> Vec<Vec<Invocation>> {
    let words: Vec<&str> = words.iter().map(unquoted).collect();
    let Some((program, arguments)) = without_wrappers(&words).split_first() else { return Vec::new() };
    let program = program_name(program);
    if SHELLS.contains(&program.as_str())
        && shells < MAX_NESTED_SHELLS
        && let Some(pair) = arguments.windows(2).find(|pair| pair[0].starts_with('-') && pair[0].ends_with('c'))
        && let Ok(script) = parse(pair[1])
    {
        return script.iter().flat_map(|node| pipelines_of(node, shells + 1)).collect();
    }
    vec![vec![Invocation { program, arguments: arguments.iter().map(ToString::to_string).collect() }]]
}

fn without_wrappers<'a>(mut words: &'a [&'a str]) -> &'a [&'a str] {
    while let Some((first, mut rest)) = words.split_first()
        && let Some((_, takes_value)) = WRAPPERS.iter().find(|(name, _)| name == first)
    {
        // Options, assignments and durations stand between a wrapper and its command.
        while let Some(word) = rest.first()
            && (word.starts_with(|c: char| c == '-' || c.is_ascii_digit()) || word.contains('='))
        {
            rest = rest.get(1 + usize::from(takes_value.contains(word))..).unwrap_or_default();
        }
        if rest.is_empty() {
            break;
        }
        words = rest;
    }
    words
}

fn program_name(path: &str) -> String {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path).to_ascii_lowercase();
    name.trim_end_matches(".exe").to_string()
}

fn prints_to_file(node: &Node) -> bool {
    let (NodeKind::Command { redirects, .. }
    | NodeKind::Subshell { redirects, .. }
    | NodeKind::BraceGroup { redirects, .. }
    | NodeKind::For { redirects, .. }
    | NodeKind::While { redirects, .. }) = &node.kind
    else {
        return false;
    };
    redirects.iter().any(|redirect| match &redirect.kind {
        NodeKind::Redirect { op, fd, target, .. } => {
            let is_terminal = matches!(unquoted(target), "/dev/stdout" | "/dev/stderr");
            *fd <= 1 && matches!(op.as_str(), ">" | ">>" | ">|" | "&>" | "&>>") && !is_terminal
        }
        _ => false,
    })
}

fn unquoted(word: &Node) -> &str {
    let NodeKind::Word { value, .. } = &word.kind else { return "" };
    ['"', '\''].iter().find_map(|&quote| value.strip_prefix(quote)?.strip_suffix(quote)).unwrap_or(value)
}
