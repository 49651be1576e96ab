//! Programs that edit by a script: sed, awk, ed, ex and rename.

use super::Call;
use crate::shell::machine::{Machine, is_known};
use crate::shell::operations::Transfer;
use crate::shell::pattern;

/// `s/pattern/replacement/flags`.
struct Substitution<'a> {
    pattern: &'a str,
    replacement: &'a str,
    /// What follows the last delimiter.
    rest: &'a str,
}

/// Splits at the first delimiter that has no backslash.
fn until(text: &str, delimiter: char) -> Option<(&str, &str)> {
    let mut is_quoted = false;
    let end = text.find(|letter| {
        let ends = letter == delimiter && !is_quoted;
        is_quoted = !is_quoted && letter == '\\';
        ends
    })?;
    Some((&text[..end], &text[end + delimiter.len_utf8()..]))
}

fn substitution(command: &str) -> Option<Substitution<'_>> {
    let delimiter = command.strip_prefix(['s', 'y'])?.chars().next().filter(char::is_ascii_punctuation)?;
    let (pattern, rest) = until(&command[2..], delimiter)?;
    let (replacement, rest) = until(rest, delimiter)?;
    Some(Substitution { pattern, replacement, rest })
}

/// For a script of plain substitutions, a regular expression that finds what it would replace.
fn sought(script: &str, is_extended: bool) -> Option<String> {
    let (mut patterns, mut rest) = (Vec::new(), script.trim());
    while !rest.is_empty() {
        let found = substitution(rest).filter(|_| rest.starts_with('s'))?;
        // Sed works on lines without their ends, and `\<` means more than one thing.
        if ["\\n", "\\<", "\\>", "[\\", "[^\\"].iter().any(|odd| found.pattern.contains(odd)) {
            return None;
        }
        patterns.push(if is_extended { found.pattern.into() } else { pattern::extended(found.pattern) });
        rest = found.rest.trim_start_matches('g');
        rest = if rest.is_empty() { rest } else { rest.strip_prefix([';', '\n'])?.trim_start() };
    }
    Some(patterns.join("|"))
}

impl Machine<'_> {
    pub(super) fn stream_editor(&mut self, call: &Call) {
        let options = &call.options;
        let mut files = call.subjects();
        let mut script = options.values(&["-e", "--expression"]).join("\n");
        if call.row.field("script").is_some() && !call.is("script") {
            // BSD's `sed -i ''`.
            files = files.strip_prefix(&[String::new()]).unwrap_or(files);
            let Some((first, rest)) = files.split_first() else { return };
            (script, files) = (first.clone(), rest);
        }
        let language = call.row.field("language");
        for file in options.values(&["-f", "--file"]).into_iter().filter(|_| language.is_some()) {
            script += &format!("\n{}", self.read(file));
        }
        if !is_known(&script) {
            self.unknown_text();
        }
        if call.is_switched_on() {
            // A suffix makes a backup, which is not followed.
            self.analysis.opaque |= language == Some("sed")
                && options.value(call.row.list("when")).is_some_and(|suffix| !suffix.is_empty());
            let is_plain = language == Some("sed") && !options.has(&["-n", "-z", "--quiet", "--silent"]);
            let sought = sought(&script, options.has(&["-E", "-r", "--regexp-extended"])).filter(|_| is_plain);
            self.edit_in_place(files, sought, options.has(&["--follow-symlinks"]));
        }
        self.consume_input(files);
        match language {
            Some("sed") => self.sed_script(&script),
            Some(_) => self.awk_script(&script, &options.values(&["-v"]), call.is("when")),
            None => {}
        }
    }

    pub(super) fn perl_in_place(&mut self, script: &str, files: &[String], prints_lines: bool) {
        self.edit_in_place(files, sought(script, true).filter(|_| prints_lines && !script.contains('$')), false);
    }

    fn edit_in_place(&mut self, files: &[String], sought: Option<String>, follows_links: bool) {
        for file in files {
            let first = self.analysis.effects.len();
            let is_as_on_disk = self.real(file, false).is_some_and(|real| {
                !self.files.is_rewritten(&real) && self.files.entry(&real).is_some_and(|entry| entry.target.is_none())
            });
            match () {
                () if is_known(file) && self.entry(file).is_none() => {}
                () if follows_links => self.write(file),
                () => self.replace(file),
            }
            for effect in self.analysis.effects[first..].iter_mut().filter(|_| is_as_on_disk) {
                effect.only_where.clone_from(&sought);
            }
        }
    }

    /// Finds the commands that write files and run programs.
    fn sed_script(&mut self, script: &str) {
        let mut rest = script;
        while let Some(letter) = rest.chars().next() {
            let after = &rest[letter.len_utf8()..];
            let line = || after.split_once('\n').unwrap_or((after, ""));
            rest = match letter {
                '/' => until(after, '/').map_or("", |(_, rest)| rest),
                's' | 'y' => {
                    substitution(rest).map_or(after, |found| found.rest.trim_start_matches(['g', 'i', 'I', 'p']))
                }
                'w' | 'W' => {
                    self.write(line().0.trim());
                    line().1
                }
                'a' | 'i' | 'c' | 'r' | 'R' | '#' => line().1,
                ':' | 'b' | 't' | 'T' => after.split_once([';', '\n']).map_or("", |(_, rest)| rest),
                'e' => {
                    self.opaque();
                    line().1
                }
                _ => after,
            };
        }
    }

    fn awk_script(&mut self, script: &str, assignments: &[&str], edits: bool) {
        let redirects =
            |statement: &str| statement.find("print").is_some_and(|at| statement[at..].contains(['>', '|']));
        // Between quotes, `;` and `>` are only text.
        let code: String = script.replace("\\\"", "").split('"').step_by(2).collect();
        if edits || code.split([';', '}', '\n']).any(redirects) || code.contains("system") || code.contains("getline") {
            let assignments = assignments.iter().map(|pair| format!("{}\";", pair.replacen('=', "=\"", 1)));
            self.code(&(assignments.collect::<String>() + script), &[], true);
        }
    }

    pub(super) fn line_editor(&mut self, call: &Call) {
        let (marked, files): (Vec<&String>, Vec<&String>) =
            call.subjects().iter().partition(|word| word.starts_with('+'));
        let given = call.options.values(&["-c", "--cmd"]).into_iter().chain(marked.iter().map(|word| &word[1..]));
        let script = given.chain([self.input.as_str()]).collect::<Vec<_>>().join("\n");
        for command in script.split(['\n', '|']) {
            let command = command.trim_start_matches(|letter: char| !letter.is_ascii_alphabetic()).trim_end();
            let (verb, other) = command.split_once(' ').unwrap_or((command, ""));
            if !["w", "W", "wq", "x", "xit", "wa", "wqa", "xa", "write", "update", "ZZ"]
                .contains(&verb.trim_end_matches('!'))
            {
                continue;
            }
            match other.trim_start_matches(['>', ' ']) {
                "" => files.iter().for_each(|file| self.write(file)),
                other => self.write(other),
            }
        }
        if is_known(&script) {
            self.opaque()
        } else {
            self.unknown_text()
        };
    }

    /// Both Perl's `rename s/a/b/ files` and util-linux's `rename a b files`.
    pub(super) fn rename(&mut self, operands: &[String]) {
        let (pattern, new, files) = match (operands.first().and_then(|first| substitution(first)), operands) {
            (Some(found), [_, files @ ..]) => (found.pattern.into(), found.replacement, files),
            (None, [old, new, files @ ..]) => (regex_lite::escape(old), new.as_str(), files),
            _ => {
                self.opaque();
                return;
            }
        };
        let Some(regex) = pattern::regex(&pattern).filter(|_| is_known(&files.concat())) else {
            self.unknown_text();
            return;
        };
        for file in files {
            let Some(found) = regex.find(file).map(|found| found.range()) else { continue };
            let (before, after) = (file.get(..found.start), file.get(found.end..));
            let renamed = [before.unwrap_or_default(), &pattern::unquote(new), after.unwrap_or_default()].concat();
            self.transfer(file, &renamed, Transfer { moves: true, ..Transfer::default() });
        }
        // Groups are not filled in, so the new names may be wrong.
        self.analysis.opaque |= new.contains('$');
    }
}
