//! The bash parser, behind limits that keep it quick and off the end of the stack.

use std::fmt;

use rable::Node;

use super::scan::nesting;

pub const MAX_BYTES: usize = 1 << 20;
pub const MAX_NESTING: usize = 64;

#[derive(Debug, PartialEq, Eq)]
pub enum ParseError {
    TooLong,
    TooDeep,
    Syntax(String),
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::TooLong => write!(f, "the command is longer than {MAX_BYTES} bytes"),
            Self::TooDeep => write!(f, "the command nests deeper than {MAX_NESTING} levels"),
            Self::Syntax(message) => write!(f, "the command does not parse: {message}"),
        }
    }
}

pub fn parse(command: &str) -> Result<Vec<Node>, ParseError> {
    check_limits(command)?;
    rable::parse(command, true).map_err(|error| ParseError::Syntax(error.to_string()))
}

pub fn check_limits(command: &str) -> Result<(), ParseError> {
    if command.len() > MAX_BYTES {
        return Err(ParseError::TooLong);
    }
    if nesting(command) > MAX_NESTING {
        return Err(ParseError::TooDeep);
    }
    Ok(())
}
