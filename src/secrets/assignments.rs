//! Finds a literal that is given to a secret's name, as in `"client_secret": "…"` or `--token=…`.
//!
//! Code is full of such names, so the value has to look generated, and not like an expression.

use std::ops::Range;

use super::forms::is_credential;
use super::names::{Naming, naming};
use super::values::{is_filler, is_ordinary, looks_random};

/// Every name that is looked at holds one of these.
pub const STEMS: [&str; 6] = ["pass", "pwd", "secret", "token", "key", "credential"];
const LONGEST_NAME: usize = 64;
const LONGEST_VALUE: usize = 4096;
/// More equals signs than base64 ends in belong to further assignments.
const MAX_PADDING: usize = 2;
const SHORTEST_VALUE: usize = 12;
const SHORTEST_VARIABLE_VALUE: usize = 8;

/// The name that `at` lies in and its value, if that is a secret.
pub fn assigned_at(text: &str, at: usize) -> Option<(&str, Range<usize>)> {
    let is_of_name = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-');
    let (before, rest) = text.split_at_checked(at)?;
    let name_end = at + rest.bytes().take(LONGEST_NAME).take_while(is_of_name).count();
    let after_name = text[name_end..].trim_start_matches(['\\', '"', '\'', ']']).trim_start_matches([' ', '\t']);
    let name = &text[at - before.bytes().rev().take(LONGEST_NAME).take_while(is_of_name).count()..name_end];
    let after_sign = ["=>", ":=", "=", ":"].iter().find_map(|sign| after_name.strip_prefix(sign));
    let after_sign = after_sign.or(name.starts_with("--").then_some(&text[name_end..]))?;
    let opening = after_sign.trim_start_matches([' ', '\t', '\\']);
    let quote = opening.bytes().next().filter(|first| matches!(first, b'"' | b'\'' | b'`'));
    let start = text.len() - opening.len() + usize::from(quote.is_some());

    let mut signs = 0;
    let is_of_value = |byte: &u8| {
        signs += usize::from(*byte == b'=');
        match quote {
            _ if !byte.is_ascii_graphic() || *byte == b'\\' => false,
            Some(quote) => *byte != quote,
            None => !b"\"'`,;&)}".contains(byte) && signs <= MAX_PADDING,
        }
    };
    let value = &text[start..start + text[start..].bytes().take(LONGEST_VALUE).take_while(is_of_value).count()];
    if value.len() < SHORTEST_VARIABLE_VALUE {
        return None;
    }
    let is_expression = match quote {
        Some(_) => value.contains("${") || value.contains("{{"),
        None => value.contains(['(', '[', '{', '<', '.', '$', ':']),
    };
    // `NAME=value` is a shell's or a container's variable, where even a chosen password is a literal.
    let is_variable = text[name_end..].starts_with('=') && !name.contains(|it: char| it.is_ascii_lowercase());
    let is_literal = || value.len() >= SHORTEST_VALUE && looks_random(value) || is_variable && is_credential(value);
    let is_secret =
        !is_expression && is_literal() && naming(name) == Naming::Secret && !is_ordinary(value) && !is_filler(value);
    is_secret.then_some((name, start..start + value.len()))
}
