//! Splits PowerShell into words, brackets and separators. No library parses it in a module of this size.

use crate::shell::MAX_NESTING;

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    /// Pieces that touch, as in `$root\a` or `(Get-Item a).FullName`.
    Word(Vec<Piece>),
    /// `;`, the end of a line, `&&` or `||`.
    End,
    Pipe,
    Comma,
    Assign,
    Redirect,
    Block(Vec<Token>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Piece {
    Bare(String),
    Quoted(String),
    /// In lower case.
    Variable(String),
    /// `(...)`, `$(...)` or `@(...)`.
    Group(Vec<Token>),
}

impl Token {
    /// The text of a word that is written without quotes or variables, in lower case.
    pub fn bare(&self) -> Option<String> {
        match self {
            Self::Word(pieces) => match pieces.as_slice() {
                [Piece::Bare(text)] => Some(text.to_lowercase()),
                _ => None,
            },
            _ => None,
        }
    }
}

/// `None` if quotes or brackets do not close, or nest too deeply.
pub fn tokens(source: &str) -> Option<Vec<Token>> {
    Reader { rest: source }.until(None, 0)
}

struct Reader<'a> {
    rest: &'a str,
}

impl<'a> Reader<'a> {
    fn eat(&mut self, start: &str) -> bool {
        self.rest.strip_prefix(start).map(|rest| self.rest = rest).is_some()
    }

    fn next(&mut self) -> Option<char> {
        let letter = self.rest.chars().next()?;
        self.rest = &self.rest[letter.len_utf8()..];
        Some(letter)
    }

    fn take_while(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(self.rest.find(|letter| !belongs(letter)).unwrap_or(self.rest.len()));
        taken
    }

    fn through(&mut self, end: &str) -> Option<&'a str> {
        let taken;
        (taken, self.rest) = self.rest.split_once(end)?;
        Some(taken)
    }

    fn until(&mut self, closer: Option<char>, depth: usize) -> Option<Vec<Token>> {
        if depth > MAX_NESTING {
            return None;
        }
        let mut found = Vec::new();
        loop {
            self.take_while(|letter| letter != '\n' && letter.is_whitespace());
            let unnumbered = self.rest.strip_prefix(['1', '2', '3', '4', '5', '6', '*']).unwrap_or(self.rest);
            let Some(letter) = self.rest.chars().next() else { return closer.is_none().then_some(found) };
            if self.eat("`\n") || self.eat("`\r\n") {
            } else if self.eat("<#") {
                self.through("#>")?;
            } else if letter == '#' {
                self.take_while(|letter| letter != '\n');
            } else if matches!(letter, ')' | '}') {
                return (self.next() == closer).then_some(found);
            } else if self.eat("\n") {
                found.extend(
                    (!matches!(found.last(), Some(Token::Pipe | Token::Comma | Token::Assign))).then_some(Token::End),
                );
            } else if self.eat(";") || self.eat("&&") || self.eat("||") {
                found.push(Token::End);
            } else if self.eat("|") {
                found.push(Token::Pipe);
            } else if self.eat(",") {
                found.push(Token::Comma);
            } else if self.eat("=") || self.eat("+=") {
                found.push(Token::Assign);
            } else if self.eat("{") || self.eat("@{") {
                found.push(Token::Block(self.until(Some('}'), depth + 1)?));
            } else if unnumbered.starts_with('>') {
                self.rest = unnumbered.trim_start_matches('>');
                found.extend((!self.eat("&1") && !self.eat("&2")).then_some(Token::Redirect));
            } else {
                found.push(Token::Word(self.word(depth)?));
            }
        }
    }

    fn word(&mut self, depth: usize) -> Option<Vec<Piece>> {
        let mut pieces = Vec::new();
        while let Some(letter) = self.rest.chars().next() {
            let is_keyword = matches!(pieces.as_slice(), [Piece::Bare(word)] if !word.contains(['.', ':']));
            let is_assigned = matches!(pieces.as_slice(), [Piece::Variable(_)]);
            if letter.is_whitespace()
                || ";|,){}>".contains(letter)
                || letter == '(' && is_keyword
                || letter == '=' && is_assigned
            {
                break;
            } else if self.eat("@'\n") || self.eat("@'\r\n") {
                pieces.push(Piece::Quoted(self.through("\n'@")?.into()));
            } else if self.eat("@\"\n") || self.eat("@\"\r\n") {
                self.expandable("\n\"@", &mut pieces, depth)?;
            } else if self.eat("'") {
                pieces.push(Piece::Quoted(self.through("'")?.into()));
                pieces.extend(self.rest.starts_with('\'').then(|| Piece::Quoted("'".into())));
            } else if self.eat("\"") {
                self.expandable("\"", &mut pieces, depth)?;
            } else if self.eat("(") || self.eat("@(") || self.eat("$(") {
                pieces.push(Piece::Group(self.until(Some(')'), depth + 1)?));
            } else if self.eat("$") {
                pieces.push(self.variable()?);
            } else {
                self.eat("`");
                let letter = self.next()?;
                match pieces.last_mut() {
                    Some(Piece::Bare(text)) => text.push(letter),
                    _ => pieces.push(Piece::Bare(letter.into())),
                }
            }
        }
        Some(pieces)
    }

    fn variable(&mut self) -> Option<Piece> {
        let is_name = |letter: char| letter.is_alphanumeric() || letter == '_' || letter == ':';
        let name = if self.eat("{") { self.through("}")? } else { self.take_while(is_name) };
        Some(Piece::Variable(name.to_lowercase()))
    }

    fn expandable(&mut self, end: &str, pieces: &mut Vec<Piece>, depth: usize) -> Option<()> {
        let mut text = String::new();
        while !self.eat(end) {
            if self.eat("$") {
                pieces.push(Piece::Quoted(std::mem::take(&mut text)));
                pieces.push(if self.eat("(") {
                    Piece::Group(self.until(Some(')'), depth + 1)?)
                } else {
                    self.variable()?
                });
            } else {
                self.eat("`");
                text.push(self.next()?);
            }
        }
        pieces.push(Piece::Quoted(text));
        Some(())
    }
}
