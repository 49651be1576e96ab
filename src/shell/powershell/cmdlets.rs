//! The common cmdlets and their aliases, and how their parameters bind.

use rustc_hash::FxHashMap;

use super::tokens::{Piece, Token};
use super::{Values, boolean, truth, unknown};
use crate::shell::files::Made;
use crate::shell::machine::{Machine, Status, UNKNOWN, is_known};
use crate::shell::operations::Transfer;
use crate::shell::pattern::{Wildcard, has_wildcard};
use crate::shell::programs::options::is_among;
use crate::shell::{Kind, path};

#[derive(Clone, Copy, PartialEq)]
enum Does {
    Write,
    /// Writes to `-OutFile` or `-DestinationPath`, and does more.
    Save,
    New,
    Delete,
    Copy,
    Move,
    Rename,
    Extract,
    Enter,
    Leave,
    List,
    Get,
    Content,
    Test,
    Join,
    Each,
    Where,
    Evaluate,
    Echo,
    Here,
    Nothing,
}

/// Names, what they do, and the parameters that take their operands in turn.
const CMDLETS: [(&[&str], Does, &[&str]); 23] = [
    (&["set-content", "sc", "add-content", "ac", "clear-content", "clc"], Does::Write, &["path", "value"]),
    (
        &["out-file", "tee-object", "tee", "export-csv", "epcsv", "export-clixml", "start-transcript"],
        Does::Write,
        &["path", "encoding"],
    ),
    (&["invoke-webrequest", "iwr", "invoke-restmethod", "irm"], Does::Save, &["uri"]),
    (&["compress-archive"], Does::Save, &["path", "destination"]),
    (&["new-item", "ni"], Does::New, &["path"]),
    (&["mkdir", "md"], Does::New, &["path"]),
    (&["remove-item", "ri", "rm", "del", "erase", "rd", "rmdir"], Does::Delete, &["path"]),
    (&["copy-item", "cpi", "cp", "copy"], Does::Copy, &["path", "destination"]),
    (&["move-item", "mi", "mv", "move"], Does::Move, &["path", "destination"]),
    (&["rename-item", "rni", "ren"], Does::Rename, &["path", "newname"]),
    (&["expand-archive"], Does::Extract, &["path", "destination"]),
    (&["set-location", "sl", "cd", "chdir", "push-location", "pushd"], Does::Enter, &["path"]),
    (&["pop-location", "popd"], Does::Leave, &[]),
    (&["get-childitem", "gci", "ls", "dir"], Does::List, &["path", "filter"]),
    (&["get-item", "gi", "resolve-path", "rvpa", "convert-path"], Does::Get, &["path"]),
    (&["get-content", "gc", "cat", "type"], Does::Content, &["path"]),
    (&["test-path"], Does::Test, &["path"]),
    (&["join-path"], Does::Join, &["path", "childpath"]),
    (&["foreach-object", "foreach", "%", "invoke-command", "icm", "measure-command"], Does::Each, &[]),
    (&["where-object", "where", "?"], Does::Where, &[]),
    (&["invoke-expression", "iex"], Does::Evaluate, &["value"]),
    (&["write-output", "echo", "write", "sort-object", "sort"], Does::Echo, &["value"]),
    (&["get-location", "gl", "pwd"], Does::Here, &[]),
];
const READING_VERBS: &[&str] = &[
    "get", "test", "select", "format", "measure", "compare", "convertto", "convertfrom", "write", "group", "split",
    "import", "out",
];
const READING_ALIASES: &[&str] = &[
    "sls", "select", "ft", "fl", "measure", "compare", "diff", "group", "gm", "gcm", "sleep", "start-sleep", "cls",
    "exit", "return", "throw",
];
/// Parameters that take a value. PowerShell accepts any unambiguous start of a name; the first here wins.
const WITH_VALUE: &[&str] = &[
    "path", "literalpath", "lp", "pspath", "filepath", "destination", "destinationpath", "value", "name", "newname",
    "itemtype", "type", "target", "include", "exclude", "filter", "encoding", "erroraction", "ea", "warningaction",
    "errorvariable", "outvariable", "outfile", "uri", "method", "depth", "childpath", "inputobject", "pathtype",
    "variable", "width", "delimiter", "command", "totalcount", "tail", "stream",
];
const SWITCHES: &[&str] = &["recurse", "force", "whatif", "file", "directory", "noclobber", "hidden"];

/// A call's parameters by their full names.
#[derive(Default)]
struct Bound(FxHashMap<&'static str, Values>);

impl Bound {
    fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    fn all(&self, name: &str) -> Values {
        self.0.get(name).into_iter().flatten().map(|value| value.replace('\\', "/")).collect()
    }

    fn one(&self, name: &str) -> Option<String> {
        self.all(name).pop()
    }

    /// Whether `-Filter`, `-Include` and `-Exclude` let a path through.
    fn selects(&self, file: &str) -> bool {
        let any =
            |name: &str| self.all(name).iter().any(|glob| Wildcard::new(glob).matches_case(path::name(file), true));
        !is_known(file) || ["filter", "include"].iter().all(|name| !self.has(name) || any(name)) && !any("exclude")
    }
}

impl Machine<'_> {
    fn bind(&mut self, arguments: &[Token], positions: &[&'static str]) -> Bound {
        let (mut bound, mut operands) = (Bound::default(), Vec::new());
        let splatted = |token: &Token| match token.bare().filter(|word| word.starts_with('@')) {
            Some(name) => match self.scope.variables.get(&name) {
                Some(fields) => {
                    fields.iter().map(|field| Token::Word(vec![Piece::Bare(format!("-{field}"))])).collect()
                }
                None => vec![Token::Word(vec![Piece::Quoted(UNKNOWN.into())])],
            },
            None => vec![token.clone()],
        };
        let arguments: Vec<Token> = arguments.iter().flat_map(splatted).collect();
        let (mut rest, mut named) = (arguments.as_slice(), None);
        while let Some(first) = rest.first() {
            if let Token::Word(pieces) = first
                && let [Piece::Bare(word), more @ ..] = pieces.as_slice()
                && let Some(word) = word.strip_prefix('-').filter(|word| word.starts_with(char::is_alphabetic))
            {
                let (word, attached) = word.split_once(':').map_or((word, None), |(word, value)| (word, Some(value)));
                let word = word.to_lowercase();
                let find = |names: &[&'static str]| names.iter().copied().find(|name| name.starts_with(&word));
                let switch = if word == "rf" { Some("recurse") } else { find(SWITCHES) };
                let name = find(WITH_VALUE).filter(|_| !is_among(&["f", "file"], &word)).map(|name| match name {
                    "lp" | "pspath" | "filepath" => "literalpath",
                    "destinationpath" | "outfile" => "destination",
                    "type" => "itemtype",
                    "target" | "command" | "inputobject" => "value",
                    name => name,
                });
                rest = &rest[1..];
                named = name.filter(|_| attached.is_none_or(|value| value.is_empty() && more.is_empty()));
                let value =
                    attached.map(|text| self.value(&Token::Word([&[Piece::Quoted(text.into())], more].concat())));
                if let Some(name) = name.or(switch).filter(|_| value.as_ref().is_none_or(|value| value != &["False"])) {
                    bound.0.insert(name, value.unwrap_or_default());
                }
                continue;
            }
            let mut length = 1;
            while rest.get(length) == Some(&Token::Comma) {
                length += 2;
            }
            let list;
            (list, rest) = rest.split_at(length.min(rest.len()));
            let values: Values = list.iter().flat_map(|item| self.value(item)).collect();
            match named.take() {
                Some(name) => _ = bound.0.insert(name, values),
                None => operands.push(values),
            }
        }
        let is_free = |name: &&str| !(bound.has(name) || *name == "path" && bound.has("literalpath"));
        let free: Vec<_> = positions.iter().copied().filter(is_free).collect();
        bound.0.extend(free.into_iter().zip(operands));
        bound
    }

    /// The paths that a call names, with wildcards expanded, or else those that are piped to it.
    fn paths(&mut self, bound: &Bound, piped: Option<Values>) -> Values {
        // The `?` of a long path's prefix is no wildcard.
        let plain =
            |word: String| if word.starts_with("//") && self.place.windows { path::from_windows(&word) } else { word };
        let [mut paths, patterns] =
            ["literalpath", "path"].map(|name| bound.all(name).into_iter().map(plain).collect::<Values>());
        for word in patterns {
            let word = word.strip_prefix("~/").map_or(word.clone(), |rest| path::join(&self.place.home, rest));
            let is_pattern = is_known(&word) && has_wildcard(&word);
            paths.extend(if is_pattern { self.glob(&word, true, true) } else { vec![word] });
        }
        if !bound.has("path") && !bound.has("literalpath") {
            paths.extend(piped.into_iter().flatten().map(|word| word.replace('\\', "/")));
        }
        // Other drives than the file system's.
        paths.retain(|word| word.split_once(':').is_none_or(|(drive, _)| drive.len() < 2));
        paths
    }

    pub(super) fn cmdlet(&mut self, program: &str, arguments: &[Token], input: Option<Values>) -> Values {
        let name = program.to_lowercase();
        let qualified = name.strip_prefix("microsoft.powershell.").and_then(|rest| rest.split_once('\\'));
        let name = qualified.map_or(name.as_str(), |(_, name)| name).to_string();
        if name == "new-object"
            && let [class, file, ..] = arguments
        {
            let method = format!("[{}]::new", class.bare().unwrap_or_default());
            let arguments = self.value(file);
            return self.static_method(&method, &arguments);
        }
        let reads = is_among(READING_ALIASES, &name)
            || name.split_once('-').is_some_and(|(verb, _)| is_among(READING_VERBS, verb));
        let row =
            CMDLETS.iter().find(|(names, ..)| is_among(names, &name)).map(|(_, does, positions)| (*does, *positions));
        let Some((does, positions)) = row.or(reads.then_some((Does::Nothing, &[][..]))) else {
            return self.native(program, arguments);
        };
        if matches!(does, Does::Each | Does::Where) {
            return self.for_each(does == Does::Where, arguments, input.unwrap_or_else(unknown));
        }
        let bound = self.bind(arguments, positions);
        let destination = bound.one("destination");
        match does {
            _ if bound.has("whatif") => return Values::new(),
            Does::Nothing if is_among(&["select", "select-object"], &name) && bound.0.is_empty() && input.is_some() => {
                let keeps_paths = arguments.last().and_then(Token::bare).is_some_and(|word| word == "fullname");
                return input.filter(|_| keeps_paths).unwrap_or_else(unknown);
            }
            Does::Nothing => return unknown(),
            Does::Here => return vec![self.scope.cwd.clone()],
            Does::Echo => return input.unwrap_or_else(|| bound.all("value")),
            Does::Join => {
                return bound
                    .all("path")
                    .iter()
                    .map(|folder| format!("{folder}/{}", bound.all("childpath").concat()))
                    .collect();
            }
            Does::Evaluate => {
                _ = self.powershell(&bound.0.get("value").cloned().or(input).unwrap_or_default().join("\n"))
            }
            Does::Leave => _ = self.command(&["popd".into()]),
            Does::List => return self.children(&bound, input),
            Does::Save => {
                self.write(&destination.unwrap_or_default());
                self.opaque();
            }
            _ => {
                // What is piped to a writer is content, unless it has its content already.
                let piped =
                    input.clone().filter(|_| does != Does::Write || bound.has("value") || name.starts_with("cl"));
                let mut paths = self.paths(&bound, piped.filter(|_| does != Does::New));
                if let Some(last) = bound.one("name").filter(|_| does == Does::New) {
                    paths = vec![path::join(paths.first().map_or(".", String::as_str), &last)];
                }
                let output = paths.iter().flat_map(|word| self.on_path(does, &name, word, &bound)).collect();
                return if name.starts_with("tee") { input.unwrap_or_default() } else { output };
            }
        }
        Values::new()
    }

    fn on_path(&mut self, does: Does, name: &str, word: &str, bound: &Bound) -> Values {
        let (force, deep) = (bound.has("force"), bound.has("recurse"));
        if does == Does::Delete && deep && self.is_folder(word) && (bound.has("include") || bound.has("filter")) {
            for (inner, _) in self.tree(word).into_iter().filter(|(inner, _)| bound.selects(inner)) {
                self.delete(&inner, true);
            }
        }
        let destination = bound.one("destination").unwrap_or_else(|| ".".into());
        match does {
            _ if !bound.selects(word) => {}
            Does::Write if bound.has("noclobber") => self.create(word, Made::File),
            Does::Write => self.write(word),
            Does::New
                if name.starts_with('m') || bound.one("itemtype").is_some_and(|kind| kind.starts_with(['d', 'D'])) =>
            {
                self.create(word, Made::Folder);
            }
            Does::New if force => self.replace(word),
            Does::New => self.create(word, Made::File),
            Does::Delete => self.delete(word, deep),
            Does::Copy | Does::Move => {
                let moves = does == Does::Move;
                let how = Transfer { moves, deep, keeps: moves && !force, ..Transfer::default() };
                self.transfer(word, &self.landing(word, &destination), how);
            }
            Does::Rename => {
                let renamed =
                    path::join(path::parent(word), path::name(&bound.one("newname").unwrap_or_else(|| UNKNOWN.into())));
                self.transfer(word, &renamed, Transfer { moves: true, keeps: true, ..Transfer::default() });
            }
            Does::Extract if force && bound.has("destination") => self.extract_whole(&[word.into(), destination]),
            Does::Enter => {
                _ = self.command(&[if name.starts_with("push") { "pushd" } else { "cd" }.into(), word.into()])
            }
            Does::Get => return vec![self.absolute(word).unwrap_or_else(|| UNKNOWN.into())],
            Does::Content if bound.has("totalcount") || bound.has("tail") => return unknown(),
            Does::Content => return self.read_if_needed(word).lines().map(String::from).collect(),
            Does::Test => return boolean(self.test(&["-e", word])),
            _ => _ = self.opaque(),
        }
        Values::new()
    }

    fn children(&mut self, bound: &Bound, input: Option<Values>) -> Values {
        if !self.may_read_disk() {
            return unknown();
        }
        let mut found = Vec::new();
        let has_pattern = bound.all("path").iter().any(|word| has_wildcard(word));
        let mut starts = self.paths(bound, input.or(Some(vec![".".into()])));
        // `Get-ChildItem *.lock -Recurse` seeks the name at every depth.
        let sought = bound.one("path").filter(|word| bound.has("recurse") && !self.is_folder(word) && is_known(word));
        if let Some(word) = &sought {
            starts = vec![path::parent(word).into()];
        }
        for start in starts {
            let Some(start) = self.absolute(&start) else { return unknown() };
            let is_folder = self.is_folder(&start);
            let inner = match () {
                () if !is_folder || has_pattern && !bound.has("recurse") => {
                    vec![(start.clone(), if is_folder { Kind::Folder } else { Kind::File })]
                }
                () if bound.has("recurse") => self.tree(&start),
                () => self.list(&start).into_iter().map(|(name, kind)| (path::join(&start, &name), kind)).collect(),
            };
            // As on Windows, where a dot hides nothing. Elsewhere this errs on the side of more files.
            let hides = |name: &str| name == ".git";
            let is_hidden = |file: &str| {
                !bound.has("force")
                    && !bound.has("hidden")
                    && path::below(&start, file).unwrap_or_default().split('/').any(hides)
            };
            found.extend(inner.into_iter().filter(|(file, _)| !is_hidden(file)));
        }
        let sought = sought.map(|word| Wildcard::new(path::name(&word)));
        found.retain(|(file, kind)| {
            let is_wanted = !bound.has(if *kind == Kind::Folder { "file" } else { "directory" });
            is_wanted
                && bound.selects(file)
                && sought.as_ref().is_none_or(|glob| glob.matches_case(path::name(file), true))
        });
        found.into_iter().map(|(file, _)| file).collect()
    }

    fn for_each(&mut self, filters: bool, arguments: &[Token], input: Values) -> Values {
        let body =
            arguments.iter().find_map(|token| if let Token::Block(body) = token { Some(body.clone()) } else { None });
        // `Where-Object Name -eq x` is short for `{ $_.Name -eq x }`.
        let body = body.unwrap_or_else(|| {
            let member = Piece::Bare(format!(".{}", arguments.first().and_then(Token::bare).unwrap_or_default()));
            [&[Token::Word(vec![Piece::Variable("_".into()), member])], arguments.get(1..).unwrap_or_default()].concat()
        });
        let mut output = Values::new();
        for item in input {
            self.set("$_", &item);
            let values = self.statements(&body);
            match truth(&values) {
                _ if !filters => output.extend(values),
                Status::Success => output.push(item),
                Status::Failure => {}
                _ => output.push(UNKNOWN.into()),
            }
        }
        output
    }

    /// A program, which the table of programs may know.
    fn native(&mut self, program: &str, arguments: &[Token]) -> Values {
        let mut words = vec![program.replace('\\', "/")];
        words.extend(arguments.iter().flat_map(|token| self.value(token)));
        let outer = std::mem::replace(&mut self.input, UNKNOWN.into());
        let (text, _) = self.capture(|machine| match words.as_slice() {
            [script, ..] if script.ends_with(".ps1") => machine.powershell_file(script),
            // The file commands of cmd.exe are PowerShell's aliases too, but for their switches.
            [cmd, flag, rest @ ..] if is_among(&["cmd", "cmd.exe"], cmd) && flag.eq_ignore_ascii_case("/c") => {
                let line = rest.join(" ");
                let words = line.split(' ').map(|word| match word.to_lowercase().as_str() {
                    "/s" => "-Recurse",
                    "/q" | "/f" | "/y" => "-Force",
                    "&" => ";",
                    _ => word,
                });
                machine.powershell(&words.collect::<Vec<_>>().join(" "));
                machine.opaque()
            }
            _ => {
                let is_path = |word: &str| !word.contains([' ', '(']);
                let words: Values = words
                    .iter()
                    .map(|word| if is_path(word) { word.replace('\\', "/") } else { word.clone() })
                    .collect();
                machine.program(&words)
            }
        });
        self.input = outer;
        text.lines().map(String::from).collect()
    }

    /// `[System.IO.File]::WriteAllText(...)` and its like.
    pub(super) fn static_method(&mut self, method: &str, arguments: &[String]) -> Values {
        let (class, method) = method.split_once("::").unwrap_or_default();
        let argument = |index: usize| arguments.get(index).map_or(String::new(), |word| word.replace('\\', "/"));
        let is_any = |starts: &[&str]| starts.iter().any(|start| method.starts_with(start));
        match method {
            "new" if class.ends_with("io.streamwriter]") => self.write(&argument(0)),
            "combine" => return vec![arguments.join("/")],
            _ if !class.ends_with("io.file]") && !class.ends_with("io.directory]") => _ = self.opaque(),
            "exists" => return boolean(self.test(&["-e", &argument(0)])),
            "delete" => self.delete(&argument(0), class.ends_with("directory]")),
            "createdirectory" => self.create(&argument(0), Made::Folder),
            "copy" | "move" => {
                self.transfer(&argument(0), &argument(1), Transfer { moves: method == "move", ..Transfer::default() })
            }
            _ if is_any(&["write", "append", "create", "openwrite"]) => self.write(&argument(0)),
            _ if is_any(&["read", "get", "openread", "opentext"]) => {}
            _ => _ = self.opaque(),
        }
        unknown()
    }
}
