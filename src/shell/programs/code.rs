//! A glance at code in Python, JavaScript, Perl, Ruby, PHP or awk: the well-known calls whose paths are spelt out.
//!
//! This is no interpreter. The code stays opaque, and the glance only lets plain damage be refused in advance.

use rustc_hash::FxHashMap;

use super::options::is_among;
use crate::shell::machine::{Machine, Status, UNKNOWN, is_known};
use crate::shell::operations::Transfer;

const MAX_CODE_BYTES: usize = 64 << 10;
/// The most tokens of an expression that stands for a path.
const MAX_EXPRESSION: usize = 48;
const MAX_VALUES: usize = 64;

#[derive(Clone, Copy, PartialEq)]
enum Does {
    Open,
    Write,
    /// Writes if it is given `inplace`.
    Filter,
    Delete,
    DeleteTree,
    Copy,
    Move,
    Run,
}

/// Calls that take the path first. A name with a dot must have that qualifier, being too common a word without it.
const FUNCTIONS: [(Does, &[&str]); 8] = [
    (Does::Filter, &["fileinput.input", "FileInput"]),
    (Does::Open, &["open", "openSync", "fopen"]),
    (
        Does::Write,
        &[
            "writeFile", "writeFileSync", "appendFile", "appendFileSync", "createWriteStream", "truncateSync",
            "writeTextFile", "writeTextFileSync", "outputFileSync", "writeJsonSync", "file_put_contents", "set_key",
            "unset_key", "truncate", "File.write", "IO.write", "Bun.write",
        ],
    ),
    (Does::Delete, &["unlink", "unlinkSync", "os.remove", "File.delete", "FileUtils.rm", "rm_f"]),
    (
        Does::DeleteTree,
        &[
            "rmtree", "rmSync", "rm_rf", "rm_r", "remove_tree", "removeSync", "rimrafSync", "fs.rm", "promises.rm",
            "Deno.remove",
        ],
    ),
    (Does::Copy, &["copyfile", "copy2", "copyFile", "copyFileSync", "cpSync", "copytree", "copy", "FileUtils.cp"]),
    (Does::Move, &["rename", "renameSync", "os.replace", "shutil.move", "FileUtils.mv"]),
    (
        Does::Run,
        &[
            "system", "popen", "execSync", "execFileSync", "spawnSync", "shell_exec", "check_call", "check_output",
            "subprocess.run", "subprocess.call", "Popen",
        ],
    ),
];
/// Methods of a path.
const METHODS: [(Does, &[&str]); 4] = [
    (Does::Open, &["open"]),
    (Does::Write, &["write_text", "write_bytes"]),
    (Does::Delete, &["unlink"]),
    (Does::Move, &["rename"]),
];
/// Words that build a path out of their arguments.
const PATH_WORDS: &[&str] = &[
    "Path", "PurePath", "pathlib", "os", "path", "join", "joinpath", "resolve", "abspath", "str", "require", "process",
    "cwd", "getcwd", "File",
];
/// After these, what a file of code does depends on more than its text.
const BRANCHES: &[&str] =
    &["if", "unless", "def", "function", "sub", "class", "switch", "case", "while", "catch", "except"];
/// After these, even typed code may well be taking care.
const PRECAUTIONS: &[&str] = &[
    "exists", "existsSync", "exist", "isfile", "is_file", "chdir", "cwd", "mkdtemp", "mkdtempSync",
    "TemporaryDirectory",
];

#[derive(Clone, Debug, PartialEq)]
enum Token<'a> {
    Name(&'a str),
    Text(&'a str),
    Sign(char),
}
use Token::{Name, Sign, Text};

fn tokens(code: &str) -> Vec<Token<'_>> {
    let (mut found, mut rest) = (Vec::new(), code);
    while let Some(letter) = rest.chars().next() {
        let is_name = |letter: char| letter.is_alphanumeric() || letter == '_';
        let length = match letter {
            '"' | '\'' | '`' => {
                let quote = &rest[..if rest.starts_with(&letter.to_string().repeat(3)) { 3 } else { 1 }];
                let body = &rest[quote.len()..];
                let is_end = |at: &usize| (body[..*at].len() - body[..*at].trim_end_matches('\\').len()) % 2 == 0;
                let end = body.match_indices(quote).map(|(at, _)| at).find(is_end).unwrap_or(body.len());
                let has_holes =
                    body[..end].contains("${") || body[..end].contains("#{") || found.last() == Some(&Name("f"));
                found.pop_if(|prefix| matches!(prefix, Name("f" | "r" | "b")));
                found.push(Text(if has_holes && body[..end].contains('{') { UNKNOWN } else { &body[..end] }));
                (end + 2 * quote.len()).min(rest.len())
            }
            _ if letter == '#' || rest.starts_with("//") => rest.find('\n').unwrap_or(rest.len()),
            _ if rest.starts_with("/*") => rest.find("*/").map_or(rest.len(), |end| end + 2),
            _ if is_name(letter) => {
                let end = rest.find(|letter| !is_name(letter)).unwrap_or(rest.len());
                found.push(Name(&rest[..end]));
                end
            }
            _ => {
                found.extend((!matches!(letter, ' ' | '\t' | '\r' | '$')).then_some(Sign(letter)));
                letter.len_utf8()
            }
        };
        rest = &rest[length..];
    }
    found
}

/// The expressions, with commas between them, that stand before a closing bracket or the end of the statement.
fn expressions<'t, 'a>(tokens: &'t [Token<'a>], in_brackets: bool) -> Vec<&'t [Token<'a>]> {
    let (mut found, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, token) in tokens.iter().chain([&Sign(';')]).enumerate().take(MAX_EXPRESSION * 8) {
        match token {
            Sign('(' | '[' | '{') if depth > 0 || in_brackets || *token != Sign('{') => depth += 1,
            Sign(')' | ']' | '}') if depth > 0 => depth -= 1,
            Sign('\n' | ':') if in_brackets => {}
            Sign(',' | ')' | ']' | '{' | '}' | ';' | '\n' | ':') | Name("or" | "and" | "if") if depth == 0 => {
                found.push(&tokens[start..at]);
                start = at + 1;
                if *token != Sign(',') {
                    break;
                }
            }
            _ => {}
        }
    }
    found
}

/// The texts that variables may hold.
#[derive(Default)]
struct Known<'a>(FxHashMap<&'a str, Vec<String>>);

impl Known<'_> {
    /// What an expression may stand for: texts and variables joined into a path, or each item of a list.
    fn values(&self, expression: &[Token]) -> Vec<String> {
        if let [Sign('[' | '('), inside @ .., Sign(']' | ')')] = expression
            && expression.len() <= MAX_EXPRESSION
        {
            return expressions(inside, true).iter().flat_map(|item| self.values(item)).take(MAX_VALUES).collect();
        }
        let (mut paths, mut glue) = (vec![String::new()], "");
        for (at, token) in expression.iter().enumerate() {
            let parts = match token {
                _ if at > MAX_EXPRESSION => return Vec::new(),
                Text("path") if at > 1 && expression[at - 2] == Name("require") => continue,
                Text(text) => vec![text.to_string()],
                Name(name) if self.0.contains_key(name) && expression.get(at + 1) != Some(&Sign('.')) => {
                    self.0[name].clone()
                }
                Name(name) if is_among(PATH_WORDS, name) && matches!(expression.get(at + 1), Some(Sign('(' | '.'))) => {
                    continue;
                }
                Sign('/' | ',') => {
                    glue = "/";
                    continue;
                }
                Sign('(' | ')' | '.' | '+' | '\n') => continue,
                _ => return Vec::new(),
            };
            let join = |path: &String, part: &String| {
                if path.is_empty() { part.clone() } else { format!("{path}{glue}{part}") }
            };
            let all = paths.iter().flat_map(|path| parts.iter().map(move |part| join(path, part)));
            paths = all.filter(|path| path.len() < 4096).take(MAX_VALUES).collect();
            glue = "";
        }
        paths.retain(|path| !path.is_empty() && is_known(path));
        paths
    }
}

/// The expression that ends where a method's dot begins.
fn receiver<'t, 'a>(before: &'t [Token<'a>]) -> &'t [Token<'a>] {
    let mut depth = 0;
    let belongs = |token: &&Token| {
        depth += i32::from(**token == Sign(')')) - i32::from(**token == Sign('('));
        depth > 0 || depth == 0 && matches!(token, Name(_) | Sign('(' | '.')) && **token != Name("with")
    };
    &before[before.len() - before.iter().rev().take(MAX_EXPRESSION).take_while(belongs).count()..]
}

/// Whether the statement that these tokens end in is a `print`.
fn prints(before: &[Token]) -> bool {
    let statement = before.iter().rev().take_while(|token| !matches!(token, Sign(';' | '{' | '}' | '\n' | '=')));
    statement.take(MAX_EXPRESSION).any(|token| matches!(token, Name("print" | "printf")))
}

impl Machine<'_> {
    /// `is_typed` tells code in the command from a file's.
    pub(super) fn code(&mut self, source: &str, arguments: &[String], is_typed: bool) -> Status {
        let mut tokens = if source.len() <= MAX_CODE_BYTES { tokens(source) } else { Vec::new() };
        if let Some(first) = arguments.first() {
            let argv = [Name("sys"), Sign('.'), Name("argv"), Sign('['), Name("1"), Sign(']')];
            while let Some(at) = tokens.windows(argv.len()).position(|window| window == argv) {
                tokens.splice(at..at + argv.len(), [Text(first)]);
            }
        }
        let is_word = |token: &Token, list: &[&str]| matches!(token, Name(name) if is_among(list, name));
        let is_arrow =
            |pair: &[Token]| matches!(pair, [Sign('='), Sign('>')] | [Sign('&'), Sign('&')] | [Sign('|'), Sign('|')]);
        let branches = tokens.iter().any(|token| is_word(token, BRANCHES)) || tokens.windows(2).any(is_arrow);
        let takes_care = tokens.windows(2).any(|pair| {
            is_word(&pair[1], PRECAUTIONS) && !(pair[0] == Sign('.') && pair[1] == Name("cwd"))
                || pair == [Sign('-'), Name("e")]
        });
        let glance = |machine: &mut Self| {
            machine.glance(&tokens);
            Status::Likely
        };
        if takes_care || branches && !is_typed {
            self.doubtfully(glance)
        } else {
            glance(self)
        };
        if is_known(source) { self.opaque() } else { self.unknown_text() }
    }

    fn glance(&mut self, tokens: &[Token]) {
        let mut known = Known::default();
        for at in 0..tokens.len() {
            let (before, rest) = tokens.split_at(at);
            match rest {
                [Name(_), Sign('='), Sign('=' | '~' | '>'), ..] => {}
                [Name(name), Sign('=') | Name("in" | "of"), value @ ..] => {
                    let values = expressions(value, false).first().map(|value| known.values(value)).unwrap_or_default();
                    known.0.insert(name, values);
                }
                // Awk's pipe and its redirect.
                [Sign('|'), Text(command), ..] if before.last() != Some(&Sign('|')) && prints(before) => {
                    self.new_shell(&[], command);
                }
                [Sign('>'), file @ (Text(_) | Name(_)), ..] if prints(before) => {
                    known.values(std::slice::from_ref(file)).iter().for_each(|file| self.write(file));
                }
                [Name(name), after @ ..] => self.glance_at_call(name, before, after, &known),
                _ => {}
            }
        }
    }

    fn glance_at_call(&mut self, name: &str, before: &[Token], after: &[Token], known: &Known) {
        let owner = before.strip_suffix(&[Sign('.')]);
        let qualified = match owner {
            Some([.., Name(owner)] | [.., Text(owner), Sign(')')]) => {
                format!("{}.{name}", owner.trim_start_matches("node:"))
            }
            _ => name.into(),
        };
        let among = |table: &[(Does, &[&str])]| {
            table.iter().find(|(_, names)| is_among(names, name) || is_among(names, &qualified)).map(|row| row.0)
        };
        let Some(function) = among(&FUNCTIONS).or(among(&METHODS)) else { return };
        let inside = after.strip_prefix(&[Sign('(')]);
        let given = expressions(inside.unwrap_or(after), inside.is_some());
        let mut values: Vec<Vec<String>> =
            given.iter().map(|one| known.values(one.strip_prefix(&[Name("mode"), Sign('=')]).unwrap_or(one))).collect();
        let subject = owner.filter(|_| among(&METHODS).is_some()).map(|owner| known.values(receiver(owner)));
        match subject.filter(|paths| !paths.is_empty()) {
            Some(paths) => values.insert(0, paths),
            None if among(&FUNCTIONS).is_none() => return,
            None => {}
        }
        values.resize(values.len().max(3), Vec::new());
        let second = values[1].first().map_or("", String::as_str);
        match function {
            // Perl's forms, with the handle first.
            Does::Open if second.starts_with(['>', '+']) && values[0].is_empty() => {
                let attached = second.trim_start_matches(['>', '+', '<', ' ']);
                self.write(values[2].first().map_or(attached, String::as_str));
            }
            Does::Filter if !given.iter().any(|one| one.starts_with(&[Name("inplace"), Sign('='), Name("True")])) => {}
            Does::Open if second.len() > 3 || !second.contains(['w', 'a', '+']) => {}
            Does::Run
                if matches!(given.first(), Some([Sign('['), ..]))
                    || name.ends_with("FileSync")
                    || name == "spawnSync" =>
            {
                // An item that is not known would shift the others.
                let listed = given
                    .iter()
                    .take(2)
                    .filter_map(|one| one.strip_prefix(&[Sign('[')]))
                    .flat_map(|list| expressions(list, true));
                let first = given.first().filter(|one| !one.starts_with(&[Sign('[')])).copied();
                let words: Vec<String> = first
                    .into_iter()
                    .chain(listed)
                    .map(|item| known.values(item).pop().unwrap_or_else(|| UNKNOWN.into()))
                    .collect();
                self.spawn(&words);
            }
            _ => values[0].iter().for_each(|path| match function {
                Does::Open | Does::Write | Does::Filter => self.write(path),
                Does::Delete | Does::DeleteTree => self.delete(path, function == Does::DeleteTree),
                Does::Run => _ = self.new_shell(&[], path),
                Does::Copy | Does::Move => {
                    let to = if second.is_empty() { UNKNOWN } else { second };
                    let to =
                        if self.is_folder(path) && function == Does::Copy { to.into() } else { self.landing(path, to) };
                    self.transfer(
                        path,
                        &to,
                        Transfer { moves: function == Does::Move, deep: true, ..Transfer::default() },
                    );
                }
            }),
        }
    }
}
