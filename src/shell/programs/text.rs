//! What the programs print that commonly hand paths to others. Any form that is not plain prints the unknown.

use super::Call;
use crate::shell::bash::unescape;
use crate::shell::files::Made;
use crate::shell::machine::{Machine, Status, UNKNOWN, is_known};
use crate::shell::pattern::{self, Wildcard};
use crate::shell::{Kind, path};

fn lines<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().flat_map(|item| [item.as_ref().to_string(), "\n".into()]).collect()
}

impl Machine<'_> {
    pub(super) fn printer(&mut self, call: &Call) -> Status {
        let text = self.printed(call);
        self.print(text.as_deref().unwrap_or(UNKNOWN));
        if matches!(call.name.as_str(), "echo" | "printf" | "pwd") { Status::Success } else { Status::Likely }
    }

    fn printed(&mut self, call: &Call) -> Option<String> {
        let (options, operands) = (&call.options, call.subjects());
        let known = || Some(operands).filter(|operands| is_known(&operands.concat()));
        match call.name.as_str() {
            "echo" => {
                let is_flag = |word: &&String| word.len() > 1 && word.trim_end_matches(['n', 'e', 'E']) == "-";
                let (flags, words) = call.arguments.split_at(call.arguments.iter().take_while(is_flag).count());
                let text = if flags.concat().contains('e') { unescape(&words.join(" ")) } else { words.join(" ") };
                Some(if flags.concat().contains('n') { text } else { text + "\n" })
            }
            "printf" => match call.arguments {
                [flag, name, rest @ ..] if flag == "-v" => {
                    self.set(name, formatted(rest).unwrap_or_else(|| UNKNOWN.into()));
                    Some(String::new())
                }
                all => formatted(all.strip_prefix(&["--".to_string()]).unwrap_or(all)),
            },
            "pwd" if options.has(&["-P"]) => Some(lines([self.real(".", true)?])),
            "pwd" => Some(lines([&self.scope.cwd])),
            "cat" => Some(self.text_of(operands)).filter(|_| options.has_only(&[])),
            "basename" if options.has_only(&[]) => {
                let name = path::name(known()?.first()?);
                Some(lines([operands.get(1).and_then(|suffix| name.strip_suffix(suffix)).unwrap_or(name)]))
            }
            "dirname" => Some(lines(known()?.iter().map(|word| path::parent(word)))),
            "readlink" if options.has_only(&[]) => {
                Some(lines([self.files.entry(&self.real(operands.first()?, false)?)?.target?]))
            }
            "realpath" | "readlink" if options.has_only(&["-f", "-e", "-m"]) => {
                Some(lines(operands.iter().map(|word| self.real(word, true)).collect::<Option<Vec<_>>>()?))
            }
            "mktemp" => {
                let temporary = self.variable("TMPDIR").first().cloned().unwrap_or_else(|| "/tmp".into());
                let beside =
                    operands.first().filter(|_| !options.has(&["-t", "--tmpdir"])).map(|word| path::parent(word));
                let folder = if options.has(&["-p"]) { operands.first().map(String::as_str) } else { beside };
                let made = self.unused_path(&self.real(folder.unwrap_or(&temporary), true)?);
                self.create(&made, if options.has(&["-d", "--directory"]) { Made::Folder } else { Made::File });
                Some(lines([made]))
            }
            "ls" if options.has_only(&["-1", "-a", "-A", "-d"]) && self.may_read_disk() => match known()? {
                [] | [_] if !options.has(&["-d"]) && operands.iter().all(|word| self.is_folder(word)) => {
                    let names =
                        self.list(operands.first().map_or(".", String::as_str)).into_iter().map(|(name, _)| name);
                    Some(lines(names.filter(|name| options.has(&["-a", "-A"]) || !name.starts_with('.'))))
                }
                _ if !options.has(&["-d"]) && operands.iter().any(|word| self.is_folder(word)) => None,
                _ => Some(lines(operands.iter().filter(|word| self.entry(word).is_some()))),
            },
            "head" | "tail" => {
                let text = Some(self.text_of(operands)).filter(|text| is_known(text) && operands.len() < 2)?;
                let short = || call.arguments.first()?.strip_prefix('-');
                let count =
                    options.value(&["-n"]).or_else(short).filter(|count| !count.starts_with('+'))?.parse().ok()?;
                let skipped = if call.name == "tail" { text.lines().count().saturating_sub(count) } else { 0 };
                Some(lines(text.lines().skip(skipped).take(count)))
            }
            "tr" => {
                match (self.text_of(&[]), operands.iter().map(|set| unescape(set)).collect::<Vec<_>>().as_slice()) {
                    (text, [from, to]) if from.len() == 1 && to.len() == 1 && options.has_only(&[]) => {
                        Some(text.replace(from, to))
                    }
                    (text, [gone]) if gone.len() == 1 && options.has(&["-d"]) && options.has_only(&["-d"]) => {
                        Some(text.replace(gone, ""))
                    }
                    _ => None,
                }
            }
            "cut" => {
                let text = Some(self.text_of(operands)).filter(|text| is_known(text))?;
                let (mark, field) =
                    (options.value(&["-d"])?, options.value(&["-f"])?.parse::<usize>().ok()?.checked_sub(1)?);
                let cut = |line| {
                    if str::contains(line, mark) { str::split(line, mark).nth(field).unwrap_or("") } else { line }
                };
                Some(lines(text.lines().map(cut)))
            }
            _ => None,
        }
    }

    /// A name that nothing has yet.
    pub fn unused_path(&mut self, folder: &str) -> String {
        self.temporaries += 1;
        path::join(folder, &format!("tmp.unnamed-{}", self.temporaries))
    }

    /// The text of the files, or else of the input.
    pub(super) fn text_of(&mut self, files: &[String]) -> String {
        if files.is_empty() {
            return self.take_input();
        }
        let read = |file: &String| {
            if file == "-" || file == "/dev/stdin" { self.take_input() } else { self.read_if_needed(file) }
        };
        files.iter().map(read).collect()
    }

    pub(super) fn take_input(&mut self) -> String {
        std::mem::take(&mut self.input)
    }

    pub(super) fn sort(&mut self, call: &Call) -> Status {
        let text = self.text_of(call.subjects());
        let end = if call.options.has(&["-z"]) { '\0' } else { '\n' };
        let mut sorted: Vec<String> = text.split_terminator(end).map(|line| format!("{line}{end}")).collect();
        sorted.sort();
        self.print(&sorted.concat());
        Status::Likely
    }

    pub(super) fn grep(&mut self, call: &Call) -> Status {
        let found = self.grepped(call);
        if !call.options.has(&["-q", "--quiet"]) {
            self.print(found.as_deref().unwrap_or(UNKNOWN));
        }
        self.consume_input(call.subjects().get(1..).unwrap_or_default());
        found.map_or(Status::Unknown, |text| (!text.is_empty()).into())
    }

    fn grepped(&mut self, call: &Call) -> Option<String> {
        const PLAIN: &[&str] = &[
            "-r", "-R", "-l", "-L", "-q", "-s", "-v", "-i", "-w", "-x", "-E", "-F", "-e", "-I", "-h", "-Z", "-z",
            "--null", "--quiet", "--recursive", "--files-with-matches", "--include", "--exclude", "--exclude-dir",
        ];
        let options = &call.options;
        // Ripgrep skips what git ignores, which only it can tell.
        let is_plain =
            options.has_only(PLAIN) && (call.name != "rg" || options.operands.len() == 1 && !self.input.is_empty());
        if !is_plain || !self.may_read_disk() {
            return None;
        }
        let (patterns, operands) = match options.values(&["-e"]) {
            none if none.is_empty() => (vec![options.operands.first()?.as_str()], &options.operands[1..]),
            given => (given, options.operands.as_slice()),
        };
        let translate = |source: &str| match call.name.as_str() {
            name if name == "fgrep" || options.has(&["-F"]) => regex_lite::escape(source),
            "grep" if !options.has(&["-E"]) => pattern::extended(source),
            _ => source.into(),
        };
        let any = patterns.into_iter().map(translate).collect::<Vec<_>>().join("|");
        let (before, after) = if options.has(&["-x"]) {
            ("^", "$")
        } else if options.has(&["-w"]) {
            (r"\b", r"\b")
        } else {
            ("", "")
        };
        let regex =
            pattern::regex(&format!("{before}(?{}:{any}){after}", if options.has(&["-i"]) { "i" } else { "" }))?;
        let end = if options.has(&["-z"]) { '\0' } else { '\n' };
        let select = |text: &str| -> String {
            let selected = text.split_terminator(end).filter(|line| regex.is_match(line) != options.has(&["-v"]));
            selected.map(|line| format!("{line}{end}")).collect()
        };
        let is_deep = options.has(&["-r", "-R", "--recursive"]);
        if !options.has(&["-l", "-L", "--files-with-matches"]) {
            return Some(self.text_of(operands))
                .filter(|text| is_known(text) && !is_deep && operands.len() < 2)
                .map(|text| select(&text));
        }
        let globs = |flag: &str| -> Vec<_> { options.values(&[flag]).into_iter().map(Wildcard::new).collect() };
        let (included, excluded, skipped) = (globs("--include"), globs("--exclude"), globs("--exclude-dir"));
        let any_matches = |globs: &[Wildcard], file: &str| globs.iter().any(|glob| glob.matches(path::name(file)));
        let mut pending: std::collections::VecDeque<String> = operands.iter().cloned().collect();
        pending.extend(operands.is_empty().then(|| ".".into()));
        let mut found = String::new();
        while let Some(file) = pending.pop_front() {
            if self.is_folder(&file) {
                let names = if is_deep && !any_matches(&skipped, &file) { self.list(&file) } else { Vec::new() };
                pending.extend(
                    names.iter().filter(|(_, kind)| *kind != Kind::Link).map(|(name, _)| path::join(&file, name)),
                );
            } else if (included.is_empty() || any_matches(&included, &file)) && !any_matches(&excluded, &file) {
                let text = self.read(&file);
                if !is_known(&text) || select(&text).is_empty() == options.has(&["-L"]) {
                    found += if is_known(&text) { &file } else { UNKNOWN };
                    found.push(if options.has(&["-Z", "--null"]) { '\0' } else { '\n' });
                }
            }
        }
        Some(found)
    }
}

/// `printf`, for formats with nothing but `%s`, `%b` and `%d`.
fn formatted(arguments: &[String]) -> Option<String> {
    let (format, values) =
        arguments.split_first().filter(|(format, values)| format.len().saturating_mul(values.len()) < 1 << 22)?;
    let (mut text, mut values) = (String::new(), values.iter());
    loop {
        let left = values.len();
        let mut rest = format.as_str();
        while let Some((before, after)) = rest.split_once('%') {
            text += &unescape(before);
            match after.bytes().next()? {
                b'%' => text.push('%'),
                b's' | b'd' => text += values.next().map_or("", String::as_str),
                b'b' => text += &unescape(values.next().map_or("", String::as_str)),
                _ => return None,
            }
            rest = &after[1..];
        }
        text += &unescape(rest);
        if values.len() == 0 || values.len() == left {
            return Some(text);
        }
    }
}
