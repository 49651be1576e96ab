//! `test` and `[[ ]]`, so that `[ -f .env ] || cp .env.example .env` is known to leave an existing file alone.

use rable::{Node, NodeKind};

use super::raw;
use crate::shell::Kind;
use crate::shell::machine::{Machine, Status, is_known};
use crate::shell::pattern::Wildcard;

impl Machine<'_> {
    pub(super) fn condition(&mut self, node: &Node) -> Status {
        self.nested(|machine| match &node.kind {
            NodeKind::UnaryTest { op, operand } => {
                let operand = machine.expand_text(raw(operand));
                machine.test(&[op, &operand])
            }
            NodeKind::BinaryTest { op, left, right } => {
                let (left, right) = (machine.expand_text(raw(left)), machine.expand_pattern(raw(right)));
                match op.as_str() {
                    "=" | "==" | "!=" if is_known(&left) && is_known(&right) => {
                        (Wildcard::new(&right).matches(&left) != (op == "!=")).into()
                    }
                    _ => machine.test(&[&left, op, &right]),
                }
            }
            NodeKind::CondAnd { left, right } => both(machine.condition(left), machine.condition(right)),
            NodeKind::CondOr { left, right } => !both(!machine.condition(left), !machine.condition(right)),
            NodeKind::CondNot { operand } => !machine.condition(operand),
            NodeKind::CondParen { inner } => machine.condition(inner),
            _ => {
                let word = machine.expand_text(raw(node));
                machine.test(&[&word])
            }
        })
    }

    pub fn test(&mut self, words: &[&str]) -> Status {
        match *words {
            _ if words.len() > 16 || !words.iter().all(|word| is_known(word)) => Status::Unknown,
            [] => Status::Failure,
            [word] | ["-n", word] => (!word.is_empty()).into(),
            ["-z", word] => word.is_empty().into(),
            [left, "=" | "==", right] => (left == right).into(),
            [left, "!=", right] => (left != right).into(),
            [left, operator @ ("-eq" | "-ne" | "-lt" | "-le" | "-gt" | "-ge"), right] => {
                let (Ok(left), Ok(right)) = (left.parse::<i64>(), right.parse::<i64>()) else { return Status::Unknown };
                let holding = [["-lt", "-le", "-ne"], ["-eq", "-le", "-ge"], ["-gt", "-ge", "-ne"]];
                holding[(left.cmp(&right) as i8 + 1) as usize].contains(&operator).into()
            }
            _ if words.len() > 2 && words.iter().any(|word| matches!(*word, "-o" | "-a")) => {
                let find = |operator: &str| words.iter().position(|word| *word == operator);
                let at = find("-o").or(find("-a")).unwrap_or_default();
                let (left, right) = (self.test(&words[..at]), self.test(&words[at + 1..]));
                if words[at] == "-a" { both(left, right) } else { !both(!left, !right) }
            }
            ["!", ..] => !self.test(&words[1..]),
            [operator @ ("-e" | "-f" | "-d" | "-s" | "-r" | "-w" | "-x" | "-L" | "-h"), word] => {
                let Some(real) = self.real(word, !matches!(operator, "-L" | "-h")) else { return Status::Unknown };
                match (operator, self.files.entry(&real).filter(|_| !word.is_empty())) {
                    (_, None) if self.has_unseen_files => Status::Unknown,
                    (_, None) => Status::Failure,
                    ("-f", Some(entry)) => (entry.kind == Kind::File).into(),
                    ("-d", Some(entry)) => (entry.kind == Kind::Folder).into(),
                    ("-L" | "-h", Some(entry)) => (entry.kind == Kind::Link).into(),
                    ("-x", Some(entry)) if entry.executable => Status::Success,
                    ("-x", _) => Status::Unknown,
                    ("-s", _) if self.files.is_rewritten(&real) => Status::Unknown,
                    ("-s", Some(entry)) => (entry.bytes > 0.0).into(),
                    _ => Status::Success,
                }
            }
            _ => Status::Unknown,
        }
    }
}

pub fn both(left: Status, right: Status) -> Status {
    match (left, right) {
        (Status::Failure, _) | (_, Status::Failure) => Status::Failure,
        (Status::Success, Status::Success) => Status::Success,
        _ => Status::Unknown,
    }
}
