//! Bash's expansions of a word: braces, tilde, parameters, substitutions, splitting and globs.

use rable::Node;

use super::raw;
use crate::shell::files::Made;
use crate::shell::machine::{Machine, Status, UNKNOWN, is_known};
use crate::shell::pattern::{self, has_wildcard, quote, unquote};
use crate::shell::scan::end_of_piece;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Quoting {
    None,
    Double,
    Heredoc,
}

/// The fields of a word so far, as patterns in which whatever was quoted has a backslash.
#[derive(Default)]
struct Fields {
    done: Vec<String>,
    open: Option<String>,
    /// Whether unquoted expansions are split.
    splits: bool,
}

impl Fields {
    fn quoted(&mut self, text: &str) {
        quote(text, self.open.get_or_insert_default());
    }

    fn close(&mut self) {
        self.done.extend(self.open.take());
    }
}

impl Machine<'_> {
    pub(super) fn expand_all(&mut self, words: &[Node]) -> Vec<String> {
        words.iter().flat_map(|word| self.expand(raw(word))).collect()
    }

    pub(super) fn expand(&mut self, word: &str) -> Vec<String> {
        if !word.contains(['$', '`', '\\', '\'', '"', '{', '*', '?', '[', '~', '(']) {
            return vec![word.into()];
        }
        let mut fields = Fields { splits: true, ..Fields::default() };
        for word in pattern::braces(word).unwrap_or_else(|| vec![format!("{UNKNOWN}{word}")]) {
            self.add_word(&word, Quoting::None, &mut fields);
            fields.close();
        }
        fields.done.iter().flat_map(|field| self.matches_of(field)).collect()
    }

    fn matches_of(&mut self, field: &str) -> Vec<String> {
        // An extended pattern, such as `!(a|b)`.
        if field.match_indices('(').any(|(at, _)| field[..at].ends_with(['!', '@', '+', '*', '?'])) {
            return self.extended_matches(field).unwrap_or_else(|| vec![UNKNOWN.into()]);
        }
        if !has_wildcard(field) || !is_known(field) {
            return vec![unquote(field)];
        }
        if self.absolute(field).is_none() || !self.may_read_disk() {
            return vec![UNKNOWN.into()];
        }
        let found = self.glob(field, self.has_option("dotglob"), self.has_option("nocaseglob"));
        if found.is_empty() && !self.has_option("nullglob") { vec![unquote(field)] } else { found }
    }

    /// Knows `!(a|b)` and `@(a|b)` as the whole of the last name.
    fn extended_matches(&mut self, field: &str) -> Option<Vec<String>> {
        let (start, choices) = field.strip_suffix(')')?.split_once('(').filter(|_| self.may_read_disk())?;
        let folder = start.strip_suffix(['!', '@']).filter(|folder| folder.is_empty() || folder.ends_with('/'))?;
        let with_hidden = self.has_option("dotglob");
        let mut glob = |name: &str| self.glob(&format!("{folder}{name}"), with_hidden, false);
        let named: Vec<String> = choices.split('|').flat_map(&mut glob).collect();
        Some(if start.ends_with('@') {
            named
        } else {
            glob("*").into_iter().filter(|path| !named.contains(path)).collect()
        })
    }

    fn has_option(&self, name: &str) -> bool {
        self.scope.options.iter().any(|option| option == name)
    }

    /// Without splitting or globs, as in an assignment.
    pub(super) fn expand_text(&mut self, word: &str) -> String {
        unquote(&self.expand_pattern(word))
    }

    pub(super) fn expand_pattern(&mut self, word: &str) -> String {
        let mut fields = Fields::default();
        self.add_word(word, Quoting::None, &mut fields);
        fields.open.unwrap_or_default()
    }

    pub(super) fn expand_heredoc(&mut self, body: &str) -> String {
        let mut fields = Fields::default();
        self.add_word(body, Quoting::Heredoc, &mut fields);
        unquote(&fields.open.unwrap_or_default())
    }

    fn add_word(&mut self, word: &str, quoting: Quoting, fields: &mut Fields) {
        let is_bare = quoting == Quoting::None;
        let mut at = if is_bare { self.add_tilde(word, fields) } else { 0 };
        while let Some(letter) = word[at..].chars().next() {
            let rest = &word[at..];
            let end = match rest.as_bytes() {
                [b'\\', _, ..] => Some(word.ceil_char_boundary(at + 2)),
                [b'`', ..] | [b'$', b'(' | b'{', ..] => end_of_piece(word, at),
                [b'\'' | b'"' | b'<' | b'>', ..] | [b'$', b'\'', ..] if is_bare => end_of_piece(word, at),
                [b'$', b'0'..=b'9' | b'@' | b'*' | b'#' | b'?' | b'$' | b'!' | b'-', ..] => Some(at + 2),
                [b'$', ..] => Some(at + 1 + super::parameters::name_length(&rest[1..])),
                _ => Some(at + letter.len_utf8()),
            };
            let Some(end) = end.filter(|end| self.spend(0, end - at)) else {
                self.opaque();
                return fields.quoted(UNKNOWN);
            };
            let piece = &word[at..end];
            let inside = |open: usize| &piece[open..piece.len() - 1];
            at = end;
            let values = match piece.as_bytes() {
                [b'\\', b'\n'] => continue,
                [b'\\', next, ..] => {
                    let escapes = is_bare || b"$`\\".contains(next) || (*next == b'"' && quoting == Quoting::Double);
                    fields.quoted(&piece[usize::from(escapes)..]);
                    continue;
                }
                [b'\'', _, ..] => {
                    fields.quoted(inside(1));
                    continue;
                }
                [b'$', b'\'', ..] => {
                    fields.quoted(&unescape(inside(2)));
                    continue;
                }
                [b'"', _, ..] => {
                    // `"$@"` of nothing is no word at all.
                    if !piece.contains('@') {
                        fields.quoted("");
                    }
                    self.add_word(inside(1), Quoting::Double, fields);
                    continue;
                }
                [b'$'] if is_bare && word[at..].starts_with('"') => continue,
                [b'$', b'(', b'(', .., b')', b')'] => {
                    self.arithmetic(inside(2));
                    vec![UNKNOWN.into()]
                }
                [b'$', b'(', ..] => vec![self.substitute(inside(2))],
                [b'`', _, ..] => vec![self.substitute(&inside(1).replace("\\`", "`").replace("\\$", "$"))],
                [b'<' | b'>', b'(', ..] => vec![self.process(inside(2), letter == '<')],
                [b'$', b'{', ..] => self.parameter(inside(2)),
                [b'$', _, ..] => self.parameter(&piece[1..]),
                _ => {
                    if is_bare {
                        fields.open.get_or_insert_default().push(letter)
                    } else {
                        fields.quoted(piece)
                    }
                    continue;
                }
            };
            self.add_values(&values, is_bare, fields);
        }
    }

    fn add_values(&mut self, values: &[String], is_bare: bool, fields: &mut Fields) {
        if !self.spend(0, values.iter().map(|value| value.len() + 16).sum()) {
            return fields.quoted(UNKNOWN);
        }
        let separators = if is_bare && fields.splits { self.variable("IFS").concat() } else { String::new() };
        for (index, value) in values.iter().enumerate() {
            match index {
                0 => {}
                _ if fields.splits => fields.close(),
                _ => fields.quoted(" "),
            }
            if !is_bare {
                fields.quoted(value);
                continue;
            }
            for letter in value.chars() {
                match letter {
                    '\\' | '(' => fields.quoted(letter.encode_utf8(&mut [0; 4])),
                    _ if separators.contains(letter) && is_known(&separators) => fields.close(),
                    _ => fields.open.get_or_insert_default().push(letter),
                }
            }
        }
    }

    /// Returns how much of the word it took.
    fn add_tilde(&mut self, word: &str, fields: &mut Fields) -> usize {
        let start = word.split('/').next().unwrap_or(word);
        match start {
            "~" => fields.quoted(self.variable("HOME").first().unwrap_or(&self.place.home)),
            "~+" => fields.quoted(&self.scope.cwd),
            "~-" => fields.quoted(&self.variable("OLDPWD").concat()),
            _ => return 0,
        }
        start.len()
    }

    fn substitute(&mut self, script: &str) -> String {
        let text = match script.trim_start().strip_prefix('<').filter(|file| !file.starts_with(['<', '('])) {
            Some(file) => {
                let file = self.expand_text(file.trim());
                self.read_if_needed(&file)
            }
            None => self.capture(|machine| machine.subshell(|machine| machine.bash(script))).0,
        };
        text.trim_end_matches('\n').into()
    }

    /// `<(...)` and `>(...)`, as a file that holds what the commands print.
    fn process(&mut self, script: &str, is_read: bool) -> String {
        let outer = std::mem::replace(&mut self.input, UNKNOWN.into());
        let (text, _) = self.capture(|machine| machine.subshell(|machine| machine.bash(script)));
        self.input = outer;
        if !is_read {
            self.print(UNKNOWN);
            return "/dev/null".into();
        }
        let file = self.unused_path("/dev");
        self.files.put(&file, Made::File);
        self.files.set_text(&file, text);
        file
    }

    /// Numbers are not worked out. This runs the substitutions, and forgets the variables that may be assigned.
    pub(super) fn arithmetic(&mut self, expression: &str) -> Status {
        self.nested(|machine| {
            machine.expand_heredoc(expression);
            Status::Unknown
        });
        if ["=", "++", "--"].iter().any(|operator| expression.contains(operator)) {
            for name in expression.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_') {
                self.set(name, UNKNOWN);
            }
        }
        Status::Unknown
    }
}

/// Reads the backslashes of `$'...'`, `printf` and `echo -e`.
pub fn unescape(text: &str) -> String {
    let (mut result, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once('\\') {
        result += before;
        let (radix, skip, most) = match after.bytes().next() {
            Some(b'x') => (16, 1, 2),
            Some(b'u') => (16, 1, 4),
            _ => (8, 0, 3),
        };
        let digits = after[skip..].chars().take(most).take_while(|digit| digit.is_digit(radix)).count();
        let coded = u32::from_str_radix(&after[skip..skip + digits], radix).ok().and_then(char::from_u32);
        let (letter, length) = match (coded, after.chars().next()) {
            (Some(letter), _) => (letter, skip + digits),
            (_, Some('n')) => ('\n', 1),
            (_, Some('t')) => ('\t', 1),
            (_, Some('r')) => ('\r', 1),
            (_, Some(letter @ ('\\' | '\'' | '"'))) => (letter, 1),
            _ => ('\\', 0),
        };
        result.push(letter);
        rest = &after[length..];
    }
    result + rest
}
