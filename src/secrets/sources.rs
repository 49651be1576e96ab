//! Learns values from the project's files and from the environment.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::names::{Naming, naming};
use super::values::{is_distinctive, is_filler, is_ordinary, looks_random};
use super::{Masker, files, placeholder};
use crate::policy::Glob;
use crate::shell::{Disk, Kind, path};

/// What `encodeURIComponent` escapes.
const URL_COMPONENT: &AsciiSet =
    &STRICT_URL_COMPONENT.remove(b'!').remove(b'*').remove(b'\'').remove(b'(').remove(b')');
/// What Python, Go and curl escape.
const STRICT_URL_COMPONENT: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');
/// How long a random value must be to count as a secret if its name leaves that open, or says nothing.
const SHORTEST_DOUBTFUL: usize = 12;
const SHORTEST_UNNAMED: usize = 20;
/// How many words of a call are tried as paths.
const MAX_MENTIONS: usize = 256;

#[derive(Debug, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum SecretSource {
    Environment(Vec<(String, String)>),
    /// Its files of secrets are listed, for the host to watch, and not yet read.
    Folder(String),
    File(String),
    /// Text that names files, in which the secret behind a placeholder from an earlier session may be found again.
    Origin(String),
}

/// What is worth a look in a folder.
#[derive(Debug, Default, Serialize, Tsify)]
pub struct SecretListing {
    pub files: Vec<String>,
    pub folders: Vec<String>,
}

impl Masker {
    pub fn learn(&mut self, source: &SecretSource, disk: &dyn Disk) -> SecretListing {
        match source {
            SecretSource::Environment(variables) => {
                variables.iter().for_each(|(name, value)| self.learn_variable(name, value, false));
            }
            SecretSource::Folder(folder) => return self.list(folder, disk),
            SecretSource::File(file) if self.is_source(file, disk) => self.learn_file(file, disk),
            SecretSource::File(_) => {}
            SecretSource::Origin(text) => {
                for file in self.mentions(text) {
                    self.learn_file(&file, disk);
                }
            }
        }
        SecretListing::default()
    }

    /// Reads the files of secrets that a path or a command names, since they may lie outside the project.
    pub(super) fn learn_mentioned(&mut self, text: &str, disk: &dyn Disk) {
        for file in self.mentions(text) {
            if self.is_source(&file, disk) {
                self.learn_file(&file, disk);
            }
        }
    }

    pub(super) fn is_ignored(&self, file: &str, disk: &dyn Disk) -> bool {
        self.matches(&self.settings.ignore_paths, file, disk)
    }

    pub(super) fn absolute(&self, word: &str) -> String {
        let word = word.trim_start_matches('@');
        match ["~/", "$HOME/"].iter().find_map(|home| word.strip_prefix(home)) {
            Some(rest) => self.place.join(&self.place.home, rest),
            None => self.place.join(&self.place.cwd, word),
        }
    }

    fn mentions(&self, text: &str) -> Vec<String> {
        let words = text.split(|it: char| it.is_whitespace() || "\"'`;|&<>()=:".contains(it));
        // A path with spaces in it is a line of its own.
        let words = text.lines().chain(words).filter(|word| !word.is_empty());
        words.take(MAX_MENTIONS).map(|word| self.absolute(word)).collect()
    }

    fn list(&self, folder: &str, disk: &dyn Disk) -> SecretListing {
        let mut listing = SecretListing::default();
        for (name, kind) in disk.list(folder) {
            let entry = format!("{}/{name}", folder.trim_end_matches('/'));
            match kind {
                Kind::Folder if files::is_searched(&name) => listing.folders.push(entry),
                Kind::File | Kind::Link if self.is_source(&entry, disk) => listing.files.push(entry),
                _ => {}
            }
        }
        listing
    }

    fn is_source(&self, file: &str, disk: &dyn Disk) -> bool {
        (files::is_secret_file(file) || self.matches(&self.protected, file, disk)) && !self.is_ignored(file, disk)
    }

    fn matches(&self, globs: &[Glob], file: &str, disk: &dyn Disk) -> bool {
        let relatives = || [&self.root, &self.place.cwd].into_iter().filter_map(|folder| path::below(folder, file));
        globs.iter().any(|glob| relatives().any(|relative| glob.matches(relative, self.place.ignores_case, disk)))
    }

    fn learn_file(&mut self, file: &str, disk: &dyn Disk) {
        let Some(text) = disk.read(file) else { return };
        if self.is_source(file, disk) {
            // A file that the user protects may be a lock file or data, full of random values that are no secrets.
            let holds_secrets = files::is_secret_file(file);
            for (name, value) in files::variables(path::name(file), &text) {
                self.learn_variable(&name, &value, holds_secrets);
            }
        }
        self.learn_forms(&text, None);
    }

    /// In a file of secrets, a random value is one even if its name does not say so.
    fn learn_variable(&mut self, name: &str, value: &str, is_in_secret_file: bool) {
        let mut fields = Vec::new();
        if value.starts_with('{')
            && files::json_fields(value, &mut |name, value| fields.push([name, value].map(String::from)))
        {
            return fields.iter().for_each(|[name, value]| self.learn_variable(name, value, is_in_secret_file));
        }
        let label = placeholder::label(name);
        let naming = naming(name);
        // Armour is no secret, and the lines of a key are found by their form.
        if !value.contains("-----BEGIN") {
            for line in value.split(['\r', '\n']).map(str::trim).filter(|line| !is_ordinary(line) && !is_filler(line)) {
                let is_random = |shortest| line.len() >= shortest && !line.contains(' ') && looks_random(line);
                let is_secret = match naming {
                    Naming::Secret => true,
                    Naming::Doubtful => is_random(SHORTEST_DOUBTFUL),
                    Naming::Neutral => {
                        is_in_secret_file && is_random(SHORTEST_UNNAMED) && !line.contains([':', ',', ';'])
                    }
                    Naming::Public => false,
                };
                if is_secret {
                    self.learn_value(&label, line);
                }
            }
        }
        if value.contains("://") && (naming == Naming::Secret || label.contains("WEBHOOK")) {
            let parts = value.split(['/', '?', '=', '&', ':', '@']).skip(4);
            for part in parts.filter(|part| part.len() >= SHORTEST_UNNAMED && looks_random(part)) {
                self.learn_value(&label, part);
            }
        }
        self.learn_forms(value, Some(&label));
    }

    fn learn_forms(&mut self, text: &str, variable: Option<&str>) {
        for span in self.searcher.search(text) {
            let label = match variable {
                Some(variable) if span.range.len() == text.len() || self.searcher.ignores(variable) => variable.into(),
                Some(variable) if span.label == "URL_PASSWORD" => placeholder::label(&format!("{variable}_PASSWORD")),
                _ => span.label,
            };
            self.learn_value(&label, &text[span.range]);
        }
    }

    /// Programs print a value as it is, or as JSON or a URL would have it.
    fn learn_value(&mut self, label: &str, value: &str) {
        if !self.searcher.remember(label, value) || !is_distinctive(value) {
            return;
        }
        let spellings = [
            value.replace('\\', r"\\").replace('"', "\\\""),
            value.replace('\\', r"\\").replace('\'', r"\'"),
            value.replace('\'', r"'\''"),
            utf8_percent_encode(value, URL_COMPONENT).to_string(),
            utf8_percent_encode(value, STRICT_URL_COMPONENT).to_string(),
            percent_decode_str(value).decode_utf8_lossy().into_owned(),
        ];
        for spelling in spellings.iter().filter(|spelling| !spelling.contains(['\r', '\n'])) {
            self.searcher.remember(label, spelling);
        }
    }
}
