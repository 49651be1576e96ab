//! Finds the pipelines of a command whose output reaches the terminal.

use rable::{Node, NodeKind};

use super::programs::table::{self, Action, program_name};
use super::{ParseError, parse};

const MAX_NESTED_SHELLS: usize = 4;
const MAX_WRAPPERS: usize = 16;

/// One program and its arguments, without wrappers or outer quotes. Nothing is expanded.
#[derive(Debug, PartialEq, Eq)]
pub struct Invocation {
    /// In lower case, without its folder or `.exe`.
    pub program: String,
    pub arguments: Vec<String>,
}

/// What the table of programs says of its output.
impl Invocation {
    /// Whether it prints what it was asked to show, or picks from its input what was asked for.
    pub fn shows_content(&self) -> bool {
        // An option's value may stand before the subcommand, as in `git -C app log`.
        let operands = self.arguments.iter().filter(|argument| !argument.starts_with('-'));
        let has_showing_subcommand = operands.take(2).any(|operand| self.lists("shows", operand));
        (self.lists("prints", "content") || has_showing_subcommand || self.has_option("shows"))
            && !self.has_option("silent")
    }

    /// Whether a log that passes through it is still that log.
    pub fn passes_input_on(&self) -> bool {
        self.lists("prints", "input") && !self.has_option("selects")
    }

    /// Whether it prints a line or two at most.
    pub fn is_quiet(&self) -> bool {
        self.lists("prints", "little")
    }

    pub fn is_interpreter(&self) -> bool {
        self.lists("prints", "code")
    }

    pub fn is_database(&self) -> bool {
        self.lists("prints", "rows")
    }

    pub fn is_shell(&self) -> bool {
        table::row_of(&self.program).is_some_and(|row| row.action == Action::Shell)
    }

    fn lists(&self, field: &str, word: &str) -> bool {
        table::row_of(&self.program).is_some_and(|row| row.lists(field, word))
    }

    fn has_option(&self, field: &str) -> bool {
        table::row_of(&self.program).is_some_and(|row| row.is(field, &row.options(&self.arguments)))
    }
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
    let mut words: Vec<String> = words.iter().map(|word| unquoted(word).into()).collect();
    for _ in 0..MAX_WRAPPERS {
        let Some((row, arguments)) = table::find(&words) else { break };
        let options = row.options(arguments);
        match row.action {
            Action::Wrap | Action::Xargs if !row.wrapped(&options).is_empty() => words = row.wrapped(&options).to_vec(),
            Action::Shell if shells < MAX_NESTED_SHELLS && options.has(&["-c"]) => {
                let Some(Ok(script)) = options.operands.first().map(|script| parse(script)) else { break };
                return script.iter().flat_map(|node| pipelines_of(node, shells + 1)).collect();
            }
            _ => break,
        }
    }
    let Some((program, arguments)) = words.split_first() else { return Vec::new() };
    vec![vec![Invocation { program: program_name(program), arguments: arguments.to_vec() }]]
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
