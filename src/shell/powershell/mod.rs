//! PowerShell: statements, pipelines and values. Every value is a list of texts, and a file is its full path.

mod cmdlets;
mod tokens;

use tokens::{Piece, Token};

use super::machine::{Machine, Status, UNKNOWN, is_known};
use super::pattern::Wildcard;
use super::programs::options::is_among;
use super::{bash::both, path};

/// From the loosest to the tightest.
const OPERATORS: [&[&str]; 5] = [
    &["-or"],
    &["-and"],
    &["-eq", "-ne", "-like", "-notlike", "-match", "-notmatch", "-in", "-notin"],
    &["-not", "!"],
    &["+"],
];
const MAX_VALUES: usize = 20_000;

type Values = Vec<String>;

fn unknown() -> Values {
    vec![UNKNOWN.into()]
}

fn truth(values: &[String]) -> Status {
    match values {
        _ if !is_known(&values.concat()) => Status::Unknown,
        [one] => (!one.is_empty() && one != "False").into(),
        _ => (!values.is_empty()).into(),
    }
}

fn boolean(status: Status) -> Values {
    match status {
        Status::Success => vec!["True".into()],
        Status::Failure => vec!["False".into()],
        _ => unknown(),
    }
}

impl Machine<'_> {
    pub fn powershell(&mut self, script: &str) -> Status {
        match tokens::tokens(script).filter(|_| is_known(script) && self.spend(1, script.len())) {
            Some(tokens) => _ = self.statements(&tokens),
            None => _ = self.unknown_text(),
        }
        self.print(UNKNOWN);
        Status::Likely
    }

    /// `pwsh` as a program.
    pub fn powershell_program(&mut self, arguments: &[String]) -> Status {
        let after = |name: &str| {
            let is_it = |word: &String| word.len() > 1 && name.starts_with(&word.to_lowercase());
            arguments.iter().position(is_it).map(|at| &arguments[at + 1..])
        };
        let file = arguments.iter().find(|word| word.ends_with(".ps1"));
        self.subshell(|machine| match (after("-command"), file, arguments) {
            (Some(words), ..) => machine.powershell(&words.join(" ")),
            (_, Some(file), _) => machine.powershell_file(file),
            (.., [.., last]) if last.contains(' ') => machine.powershell(last),
            _ => machine.opaque(),
        })
    }

    fn powershell_file(&mut self, file: &str) -> Status {
        let text = self.read(&file.replace('\\', "/"));
        self.as_script(|machine| machine.powershell(&text))
    }

    fn statements(&mut self, tokens: &[Token]) -> Values {
        let mut output = Values::new();
        self.nested(|machine| {
            let mut rest = tokens;
            while !rest.is_empty() && machine.spend(1, 0) {
                rest = machine.statement(rest, &mut output);
            }
            Status::Likely
        });
        output.truncate(MAX_VALUES);
        output
    }

    fn branch(&mut self, condition: Status, body: &[Token], output: &mut Values) {
        match condition {
            Status::Success => output.extend(self.statements(body)),
            Status::Failure => {}
            _ => {
                _ = self.perhaps(|machine| {
                    output.extend(machine.statements(body));
                    Status::Unknown
                })
            }
        }
    }

    /// Returns what follows the statement.
    fn statement<'t>(&mut self, tokens: &'t [Token], output: &mut Values) -> &'t [Token] {
        let skip_ends =
            |tokens: &'t [Token]| &tokens[tokens.iter().take_while(|token| **token == Token::End).count()..];
        let keyword = tokens[0].bare().unwrap_or_default();
        if is_among(&["if", "foreach", "while", "for", "switch", "try", "catch", "finally", "do", "function"], &keyword)
            && let Some(at) = tokens.iter().take(5).position(|token| matches!(token, Token::Block(_)))
            && let Token::Block(body) = &tokens[at]
        {
            let mut rest = &tokens[at + 1..];
            match (keyword.as_str(), &tokens[1]) {
                ("if", condition) => {
                    let mut taken = truth(&self.value(condition));
                    self.branch(taken, body, output);
                    while let [word, after @ ..] = skip_ends(rest)
                        && let Some(word) = word.bare().filter(|word| is_among(&["else", "elseif"], word))
                        && let Some(at) = after.iter().take(3).position(|token| matches!(token, Token::Block(_)))
                        && let Token::Block(body) = &after[at]
                    {
                        let holds = if word == "else" { Status::Success } else { truth(&self.value(&after[0])) };
                        self.branch(both(!taken, holds), body, output);
                        (taken, rest) = (!both(!taken, !holds), &after[at + 1..]);
                    }
                }
                ("foreach", Token::Word(header)) => {
                    if let [Piece::Group(header)] = header.as_slice()
                        && let [Token::Word(name), _, list @ ..] = header.as_slice()
                        && let [Piece::Variable(name)] = name.as_slice()
                    {
                        for item in self.statements(list) {
                            self.set(&format!("${name}"), item);
                            output.extend(self.statements(body));
                        }
                    }
                }
                ("try" | "finally" | "do", _) => self.branch(Status::Success, body, output),
                _ => {
                    self.opaque();
                    self.branch(Status::Unknown, body, output);
                }
            }
            return rest;
        }
        let (statement, rest) =
            tokens.split_at(tokens.iter().position(|token| *token == Token::End).unwrap_or(tokens.len()));
        match statement {
            [] => {}
            // A hashtable is kept as the arguments that `@name` stands for.
            [Token::Word(target), Token::Assign, Token::Block(fields)] if fields.contains(&Token::Assign) => {
                let mut arguments = Vec::new();
                for field in fields.split(|token| *token == Token::End) {
                    if let [key, Token::Assign, value @ ..] = field {
                        let key = self.value(key).concat();
                        arguments.extend(self.statements(value).iter().map(|value| format!("{key}:{value}")));
                    }
                }
                if let [Piece::Variable(name)] = target.as_slice() {
                    self.scope.variables.insert(format!("@{name}"), arguments.into());
                    self.set(&format!("${name}"), UNKNOWN);
                }
            }
            [Token::Word(target), Token::Assign, value @ ..] => {
                let values = self.statements(value);
                if let [Piece::Variable(name)] = target.as_slice() {
                    self.scope.variables.insert(format!("${name}"), values.into());
                }
            }
            _ => {
                let stages = statement.split(|token| *token == Token::Pipe);
                output.extend(stages.fold(None, |input, stage| Some(self.stage(stage, input))).unwrap_or_default());
            }
        }
        skip_ends(rest)
    }

    fn stage(&mut self, tokens: &[Token], input: Option<Values>) -> Values {
        let mut parts = tokens.split(|token| *token == Token::Redirect);
        let mut words = parts.next().unwrap_or_default().to_vec();
        for part in parts {
            for file in part.first().map(|target| self.value(target)).unwrap_or_default() {
                self.write(&file.replace('\\', "/"));
            }
            words.extend(part.iter().skip(1).cloned());
        }
        let is_command =
            |word: &String| !word.starts_with(|letter: char| "[-!".contains(letter) || letter.is_ascii_digit());
        match (words.first().and_then(Token::bare).filter(is_command), words.as_slice()) {
            (Some(name), [_, Token::Block(body), ..]) if name == "&" || name == "." => self.statements(body),
            (Some(name), [_, program, arguments @ ..]) if name == "&" || name == "." => {
                let program = self.value(program).concat();
                self.cmdlet(&program, arguments, input)
            }
            (Some(_), [program, arguments @ ..]) => {
                let program = self.value(program).concat();
                self.cmdlet(&program, arguments, input)
            }
            _ => self.expression(&words),
        }
    }

    fn expression(&mut self, tokens: &[Token]) -> Values {
        let operator =
            |names: &[&str]| tokens.iter().position(|token| token.bare().is_some_and(|word| is_among(names, &word)));
        if tokens.len() < 64
            && let Some(at) = OPERATORS.into_iter().find_map(operator)
        {
            let (left, right) = (self.expression(&tokens[..at]), self.expression(&tokens[at + 1..]));
            let (word, text, other) = (tokens[at].bare().unwrap_or_default(), left.concat(), right.concat());
            let holds = match word.replace("-not", "-").as_str() {
                "-or" => return boolean(!both(!truth(&left), !truth(&right))),
                "-and" => return boolean(both(truth(&left), truth(&right))),
                "-" | "!" => return boolean(!truth(&right)),
                "+" if left.len() > 1 => return [left, right].concat(),
                "+" => return if self.spend(0, text.len() + other.len()) { vec![text + &other] } else { unknown() },
                _ if !is_known(&text) || !is_known(&other) => return unknown(),
                "-like" => Wildcard::new(&other.replace('\\', "/")).matches_case(&text, true),
                "-match" => match super::pattern::regex(&format!("(?i){}", other.replace(r"\\", "/"))) {
                    Some(regex) => regex.is_match(&text),
                    None => return unknown(),
                },
                _ => right.iter().any(|item| item.eq_ignore_ascii_case(&text)),
            };
            return boolean((holds != word.starts_with("-n")).into());
        }
        let values = tokens.iter().flat_map(|token| self.value(token)).take(MAX_VALUES).collect();
        if tokens.split(|token| *token == Token::Comma).all(|item| item.len() < 2) { values } else { unknown() }
    }

    fn value(&mut self, token: &Token) -> Values {
        let pieces = match token {
            Token::Word(pieces) => pieces.as_slice(),
            Token::Block(_) => {
                self.opaque();
                return unknown();
            }
            _ => return Values::new(),
        };
        match pieces {
            [Piece::Bare(method), Piece::Group(arguments), ..] if method.contains("::") => {
                let arguments =
                    arguments.split(|token| *token == Token::Comma).map(|one| self.expression(one).concat());
                let arguments: Values = arguments.collect();
                self.static_method(&method.to_lowercase(), &arguments)
            }
            [object @ (Piece::Variable(_) | Piece::Group(_)), Piece::Bare(member), call @ ..]
                if member.starts_with('.') =>
            {
                let objects = self.piece(object);
                objects.iter().map(|object| self.member(object, &member.to_lowercase(), !call.is_empty())).collect()
            }
            [only] => self.piece(only),
            _ => {
                let text: String = pieces.iter().map(|piece| self.piece(piece).join(" ")).collect();
                vec![text]
            }
        }
    }

    fn member(&mut self, object: &str, member: &str, is_call: bool) -> String {
        let name = path::name(object);
        match member {
            ".fullname" | ".path" | ".pspath" => object.into(),
            ".name" if is_known(object) => name.into(),
            ".extension" if is_known(object) => name.rfind('.').map_or("", |at| &name[at..]).into(),
            ".directoryname" if is_known(object) => path::parent(object).into(),
            ".delete" => {
                self.delete(&object.replace('\\', "/"), true);
                String::new()
            }
            _ => {
                self.analysis.opaque |= is_call;
                UNKNOWN.into()
            }
        }
    }

    fn piece(&mut self, piece: &Piece) -> Values {
        let values = match piece {
            Piece::Bare(text) | Piece::Quoted(text) => vec![text.clone()],
            Piece::Group(tokens) => self.statements(tokens),
            Piece::Variable(name) => match name.as_str() {
                "null" => Values::new(),
                "true" | "false" => boolean((name == "true").into()),
                "pwd" => vec![self.scope.cwd.clone()],
                "home" => vec![self.place.home.clone()],
                _ => {
                    // The `$` keeps these apart from the variables of a bash that is started from here.
                    let set = self
                        .scope
                        .variables
                        .get(&format!("${}", name.replace("psitem", "_")))
                        .map(|values| values.to_vec());
                    let inherited =
                        || Some(vec![self.files.disk.variable(&name.strip_prefix("env:")?.to_uppercase())?]);
                    set.or_else(inherited).unwrap_or_else(unknown)
                }
            },
        };
        if self.spend(0, values.iter().map(|value| value.len() + 16).sum()) { values } else { unknown() }
    }
}
