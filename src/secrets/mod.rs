//! Secrets become placeholders on the way to the model, and values again on the way back.
//!
//! `sources` learns values from files and the environment. `search` finds those in a text, and others by their form
//! (`forms`, `key_blocks`, `assignments`). `restore` and `command` are the way back. Values are kept in memory only.

mod assignments;
mod command;
mod files;
mod forms;
mod key_blocks;
mod known;
mod names;
mod placeholder;
mod prefilter;
mod restore;
mod search;
mod settings;
mod sources;
mod values;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

pub use files::is_secret_file;
pub use forms::RULES;
pub use restore::{MaskedCall, NotRestored};
pub use settings::SecretsSettings;
pub use sources::{SecretListing, SecretSource};

use crate::policy::Glob;
use crate::shell::{Disk, Place, path};
use search::{Searcher, Span};

/// The texts of one result. A secret that shows its form in one of them is masked in all.
#[derive(Debug, Default, Deserialize, Tsify)]
pub struct Unmasked {
    pub texts: Vec<String>,
    /// The file or the command that they came from.
    #[tsify(optional)]
    pub path: Option<String>,
    #[tsify(optional)]
    pub command: Option<String>,
}

#[derive(Debug, Default, Serialize, Tsify)]
pub struct Masked {
    /// The texts that changed, each with its index.
    pub changed: Vec<(usize, String)>,
    /// What the placeholders are called.
    #[tsify(type = "string[]")]
    pub labels: BTreeSet<String>,
}

pub struct Masker {
    settings: SecretsSettings,
    /// The guard's own globs, whose files may be keys.
    protected: Vec<Glob>,
    place: Place,
    root: String,
    searcher: Searcher,
}

impl Masker {
    pub fn new(settings: &SecretsSettings, protected: &[Glob], place: Place, key: [u8; 16], disk: &dyn Disk) -> Self {
        let is_root = |folder: &&str| disk.entry(&path::join(folder, ".git")).is_some();
        // A home folder that is kept in git is not the project of every folder in it.
        let repository = path::ancestors(&place.cwd).take_while(|folder| *folder != place.home).find(is_root);
        let root = repository.unwrap_or(&place.cwd).into();
        let searcher = Searcher::new(settings.clone(), key);
        Self { settings: settings.clone(), protected: protected.into(), place, root, searcher }
    }

    /// The folder from which files of secrets are looked for.
    pub fn root(&self) -> &str {
        &self.root
    }

    /// Text that is masked already stays as it is.
    pub fn mask(&mut self, Unmasked { texts, path, command }: &Unmasked, disk: &dyn Disk) -> Masked {
        let mut masked = Masked::default();
        if path.as_ref().is_some_and(|path| self.is_ignored(&self.absolute(path), disk)) {
            return masked;
        }
        path.iter().chain(command).for_each(|text| self.learn_mentioned(text, disk));
        let (found, has_new) = self.search(texts);
        let found = if has_new { self.search(texts).0 } else { found };
        for (index, (text, spans)) in texts.iter().zip(found).enumerate().filter(|(_, (_, spans))| !spans.is_empty()) {
            let (mut changed, mut copied) = (String::with_capacity(text.len()), 0);
            for Span { range, label } in spans {
                let value = &text[range.clone()];
                let label = self.searcher.known.label(value).unwrap_or(&label);
                changed += &text[copied..range.start];
                changed += &self.searcher.known.placeholder(label, value);
                masked.labels.insert(label.into());
                copied = range.end;
            }
            masked.changed.push((index, changed + &text[copied..]));
        }
        masked
    }

    /// Also says whether a secret was new, and so may stand elsewhere without its form.
    fn search(&mut self, texts: &[String]) -> (Vec<Vec<Span>>, bool) {
        let spans: Vec<_> = texts.iter().map(|text| self.searcher.search(text)).collect();
        let new = texts.iter().zip(&spans).filter(|(text, spans)| self.searcher.remember_all(text, spans)).count();
        (spans, new > 0)
    }
}
