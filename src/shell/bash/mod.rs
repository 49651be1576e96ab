//! Walks bash's syntax tree: lists, pipes, branches, loops and redirects.

mod builtins;
mod conditions;
mod parameters;
mod words;

use std::rc::Rc;

use rable::{CasePattern, ListItem, ListOperator, Node, NodeKind};

pub use conditions::both;
pub use words::unescape;

use super::machine::{Jump, Machine, Status, UNKNOWN, is_known};
use super::pattern::Wildcard;
use super::{ParseError, parse};

/// How many of its last lines are dropped in search of the part of a broken script that runs.
const MAX_BROKEN_LINES: usize = 8;

fn raw(word: &Node) -> &str {
    match &word.kind {
        NodeKind::Word { value, .. } | NodeKind::CondTerm { value, .. } => value,
        _ => UNKNOWN,
    }
}

/// A command of a list, and the operator after it.
type Item<'a> = (&'a Node, Option<ListOperator>);

/// The parser nests `a && b && c` to the left, as deep as it is long.
fn flattened(items: &[ListItem]) -> Vec<Item<'_>> {
    let (mut flat, mut pending) = (Vec::new(), Vec::from_iter(items.iter().map(|item| (&item.command, item.operator))));
    while let Some((node, operator)) = pending.pop() {
        let NodeKind::List { items } = &node.kind else {
            flat.push((node, operator));
            continue;
        };
        pending.extend(items.iter().map(|item| (&item.command, item.operator)));
        if let Some((_, last)) = pending.last_mut() {
            *last = last.or(operator);
        }
    }
    flat.reverse();
    flat
}

impl Machine<'_> {
    pub fn bash(&mut self, script: &str) -> Status {
        if !is_known(script) {
            self.unknown_text();
        }
        let mut text = script;
        // Bash runs the lines that come before a syntax error.
        for _ in 0..=MAX_BROKEN_LINES {
            if !self.spend(1, text.len()) {
                break;
            }
            match parse(text) {
                Ok(nodes) => return self.run_all(&nodes),
                Err(ParseError::Syntax(_)) => text = text.trim_end().rsplit_once('\n').map_or("", |(start, _)| start),
                Err(_) => break,
            }
            self.opaque();
        }
        self.opaque()
    }

    pub fn run_all(&mut self, nodes: &[Node]) -> Status {
        let mut status = Status::Success;
        for (index, node) in nodes.iter().enumerate() {
            status = match &node.kind {
                NodeKind::List { items } if self.jump.is_none() => self.run_list(items, index + 1 == nodes.len()),
                _ if self.jump.is_none() => self.run(node),
                _ => break,
            };
        }
        status
    }

    fn run(&mut self, node: &Node) -> Status {
        if self.jump.is_some() {
            return Status::Unknown;
        }
        self.nested(|machine| match &node.kind {
            NodeKind::Command { assignments, words, redirects } => machine.simple(assignments, words, redirects),
            NodeKind::If { redirects, .. }
            | NodeKind::While { redirects, .. }
            | NodeKind::Until { redirects, .. }
            | NodeKind::For { redirects, .. }
            | NodeKind::ForArith { redirects, .. }
            | NodeKind::Select { redirects, .. }
            | NodeKind::Case { redirects, .. }
            | NodeKind::Subshell { redirects, .. }
            | NodeKind::BraceGroup { redirects, .. }
            | NodeKind::ArithmeticCommand { redirects, .. }
            | NodeKind::ConditionalExpr { redirects, .. } => {
                machine.redirected(redirects, |inner| inner.compound(node))
            }
            _ => machine.compound(node),
        })
    }

    fn compound(&mut self, node: &Node) -> Status {
        match &node.kind {
            NodeKind::List { items } => self.run_list(items, false),
            NodeKind::Pipeline { commands, .. } => self.pipeline(commands),
            NodeKind::If { condition, then_body, else_body, .. } => {
                let otherwise =
                    |machine: &mut Self| else_body.as_ref().map_or(Status::Success, |body| machine.run(body));
                match self.run(condition) {
                    Status::Success => self.run(then_body),
                    Status::Failure => otherwise(self),
                    _ => {
                        self.perhaps(|machine| machine.run(then_body));
                        self.perhaps(otherwise)
                    }
                }
            }
            NodeKind::While { condition, body, .. } => self.repeat(false, |machine| machine.run(condition), body),
            NodeKind::Until { condition, body, .. } => self.repeat(false, |machine| !machine.run(condition), body),
            NodeKind::For { var, words, body, .. } | NodeKind::Select { var, words, body, .. } => {
                let mut values = match words {
                    Some(words) => self.expand_all(words).into_iter(),
                    None => self.expand("\"$@\"").into_iter(),
                };
                self.repeat(true, |machine| values.next().map(|value| machine.set(var, value)).is_some().into(), body)
            }
            NodeKind::ForArith { init, cond, incr, body, .. } => {
                self.arithmetic(&format!("{init};{cond};{incr}"));
                self.repeat(false, |_| Status::Unknown, body)
            }
            NodeKind::Case { word, patterns, .. } => self.case(word, patterns),
            NodeKind::Function { name, body } => {
                self.scope.functions.insert(name.clone(), Rc::new((**body).clone()));
                Status::Success
            }
            NodeKind::Subshell { body, .. } | NodeKind::Coproc { command: body, .. } => {
                self.subshell(|machine| machine.run(body))
            }
            NodeKind::BraceGroup { body, .. } | NodeKind::Time { pipeline: body, .. } => self.run(body),
            NodeKind::Negation { pipeline } => !self.run(pipeline),
            NodeKind::ConditionalExpr { body, .. } => self.condition(body),
            NodeKind::ArithmeticCommand { raw_content, .. } => self.arithmetic(raw_content),
            NodeKind::Empty | NodeKind::Comment { .. } => Status::Success,
            _ => self.opaque(),
        }
    }

    fn run_list(&mut self, items: &[ListItem], is_last: bool) -> Status {
        let mut status = Status::Success;
        let items = flattened(items);
        let mut chains =
            items.split_inclusive(|item| !matches!(item.1, Some(ListOperator::And | ListOperator::Or))).peekable();
        while let Some(chain) = chains.next() {
            let is_last = is_last && chains.peek().is_none();
            status = if chain.last().is_some_and(|item| item.1 == Some(ListOperator::Background)) {
                self.subshell(|machine| machine.chain(chain, true))
            } else {
                self.chain(chain, is_last)
            };
        }
        status
    }

    /// Commands joined by `&&` and `||`.
    fn chain(&mut self, items: &[Item], is_last: bool) -> Status {
        let was_assumed = self.is_assumed;
        let mut status = self.run(items[0].0);
        let mut at = 1;
        while at < items.len() {
            let is_and = |at: usize| items[at - 1].1 == Some(ListOperator::And);
            let (item, start) = (items[at].0, at);
            at += 1;
            status = match (is_and(start), status) {
                (true, Status::Failure) | (false, Status::Success) => status,
                (true, Status::Success) | (false, Status::Failure) => self.run(item),
                (true, Status::Likely) => {
                    self.is_assumed = true;
                    let before = (!is_last).then(|| (self.scope.cwd.clone(), self.scope.variables.clone()));
                    let next = self.run(item);
                    // What follows the chain runs after a failure too, and then in another state than the one assumed.
                    self.analysis.opaque |=
                        before.is_some_and(|(cwd, set)| cwd != self.scope.cwd || set != self.scope.variables);
                    match next {
                        Status::Success => Status::Likely,
                        next => next,
                    }
                }
                (true, Status::Unknown) => {
                    // One branch, so that `test && cd x && rm y` knows its folder.
                    at += (at..items.len()).take_while(|next| is_and(*next)).count();
                    self.perhaps(|machine| machine.nested(|machine| machine.chain(&items[start..at], true)))
                }
                (false, _) => self.perhaps(|machine| machine.run(item)),
            };
        }
        self.is_assumed = was_assumed;
        status
    }

    fn pipeline(&mut self, stages: &[Node]) -> Status {
        if let [only] = stages {
            return self.run(only);
        }
        self.spend(0, self.input.len() / 64);
        let (mut stream, mut status) = (self.input.clone(), Status::Success);
        let outer = std::mem::take(&mut self.input);
        for stage in stages {
            self.input = stream;
            (stream, status) = self.capture(|machine| machine.subshell(|machine| machine.run(stage)));
        }
        self.input = outer;
        self.print(&stream);
        // With `pipefail`, any stage can fail it.
        if status == Status::Success { Status::Likely } else { status }
    }

    /// A loop is followed turn by turn for as long as it uses up a list, its input or its arguments.
    fn repeat(&mut self, has_list: bool, mut goes_on: impl FnMut(&mut Self) -> Status, body: &Node) -> Status {
        let mut left = usize::MAX;
        while has_list || self.input.len() + self.scope.arguments.len() < left {
            left = self.input.len() + self.scope.arguments.len();
            match goes_on(self) {
                Status::Failure => return Status::Likely,
                Status::Success => self.run(body),
                _ => break,
            };
            match self.jump.take_if(|jump| matches!(jump, Jump::Break | Jump::Continue)) {
                Some(Jump::Break) => return Status::Likely,
                _ if self.jump.is_some() => return Status::Likely,
                _ => {}
            }
        }
        // The second turn sees what the first has made unknown.
        self.perhaps(|machine| machine.run(body));
        self.perhaps(|machine| machine.run(body))
    }

    fn case(&mut self, word: &Node, arms: &[CasePattern]) -> Status {
        let subject = self.expand_text(raw(word));
        let mut is_decided = is_known(&subject) && arms.iter().all(|arm| !arm.terminator.contains('&'));
        for arm in arms {
            let patterns: Vec<String> = arm.patterns.iter().map(|word| self.expand_pattern(raw(word))).collect();
            let body = |machine: &mut Self| arm.body.as_ref().map_or(Status::Success, |body| machine.run(body));
            is_decided &= patterns.iter().all(|pattern| is_known(pattern));
            if !is_decided {
                self.perhaps(body);
            } else if patterns.iter().any(|pattern| Wildcard::new(pattern).matches(&subject)) {
                return body(self);
            }
        }
        if is_decided { Status::Success } else { Status::Unknown }
    }

    fn simple(&mut self, assignments: &[Node], words: &[Node], redirects: &[Node]) -> Status {
        let declares = words.first().is_some_and(|word| builtins::DECLARATIONS.contains(&raw(word)));
        let arguments = if declares { Vec::new() } else { self.expand_all(words) };
        self.redirected(redirects, |machine| {
            if declares {
                return machine.declare(raw(&words[0]), words[1..].iter().map(raw));
            }
            if arguments.is_empty() {
                let statuses: Vec<_> = assignments.iter().map(|word| machine.assign(raw(word))).collect();
                return statuses.last().copied().unwrap_or(Status::Success);
            }
            // An assignment before a command lasts only as long as the command.
            let names = assignments.iter().filter_map(|word| raw(word).split(['=', '+', '[']).next());
            let before: Vec<_> = names.map(|name| (name.to_string(), machine.variable(name))).collect();
            for word in assignments {
                machine.assign(raw(word));
            }
            let status = match machine.scope.functions.get(&arguments[0]).cloned() {
                Some(body) => machine.with_arguments(&arguments[1..], |machine| machine.run(&body)),
                None => machine.command(&arguments),
            };
            machine.scope.variables.extend(before);
            status
        })
    }

    /// Runs a function or a sourced file.
    fn with_arguments(&mut self, arguments: &[String], run: impl FnOnce(&mut Self) -> Status) -> Status {
        let inner = self.scope.arguments.iter().take(1).chain(arguments).cloned().collect();
        let outer = std::mem::replace(&mut self.scope.arguments, inner);
        let shadowed = self.scope.shadowed.len();
        let status = run(self);
        self.jump.take_if(|jump| *jump == Jump::Return);
        self.scope.variables.extend(self.scope.shadowed.drain(shadowed..).rev());
        self.scope.arguments = outer;
        status
    }

    fn redirected(&mut self, redirects: &[Node], run: impl FnOnce(&mut Self) -> Status) -> Status {
        let (mut input, mut file) = (None, None);
        for redirect in redirects {
            match &redirect.kind {
                NodeKind::HereDoc { content, quoted: true, .. } => input = Some(content.clone()),
                NodeKind::HereDoc { content, .. } => input = Some(self.expand_heredoc(content)),
                NodeKind::Redirect { op, target, .. } if op == "<<<" => {
                    input = Some(self.expand_text(raw(target)) + "\n")
                }
                NodeKind::Redirect { op, target, fd, .. } => {
                    // Several words are an error, and nothing is opened.
                    let Ok([word]) = <[String; 1]>::try_from(self.expand(raw(target))) else { continue };
                    let is_descriptor = op.contains('&') && !op.starts_with('&') && word.parse::<u32>().is_ok();
                    if is_descriptor && op.contains('>') {
                        file = file.or((*fd < 2).then(|| (String::new(), String::new())));
                    } else if op.contains('>') {
                        let start = if op.ends_with(">>") && self.entry(&word).is_some() { UNKNOWN } else { "" };
                        self.write(&word);
                        file = (*fd < 2).then(|| (word, start.to_string())).or(file);
                    } else if *fd < 1 && !is_descriptor {
                        input = Some(self.read_if_needed(&word));
                    } else {
                        // Other descriptors are not followed.
                        input = Some(UNKNOWN.into());
                    }
                }
                _ => _ = self.opaque(),
            }
        }
        let outer = input.map(|input| std::mem::replace(&mut self.input, input));
        let status = match file {
            Some((word, start)) => {
                let (text, status) = self.capture(run);
                if !word.is_empty() {
                    self.remember_text(&word, start + &text);
                }
                status
            }
            None => run(self),
        };
        self.input = outer.unwrap_or_else(|| std::mem::take(&mut self.input));
        if status == Status::Success && !redirects.is_empty() && self.has_unseen_files {
            Status::Likely
        } else {
            status
        }
    }
}
