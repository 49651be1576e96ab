//! A disk in memory, which can treat names as those of Windows and macOS do. The fuzz targets use it too.

use toolflow::shell::{Disk, Entry, Kind, Place, path};

pub struct Volume {
    pub place: Place,
    pub variables: Vec<(&'static str, String)>,
    /// Each entry's path and kind, and its text or target.
    entries: Vec<(String, Kind, String)>,
}

impl Volume {
    /// Each file is `path`, `path = text` or `path -> target`, from the working folder.
    pub fn new(place: Place, files: &[&str]) -> Self {
        let mut entries: Vec<(String, Kind, String)> = Vec::new();
        for file in files {
            let (name, text) = file.split_once(" = ").or(file.split_once(" -> ")).unwrap_or((file, "text\n"));
            let whole = path::join(&place.cwd, name);
            entries.extend(path::ancestors(&whole).skip(1).map(|folder| (folder.into(), Kind::Folder, String::new())));
            entries.push((whole, if file.contains(" -> ") { Kind::Link } else { Kind::File }, text.into()));
        }
        entries.sort_by(|a, b| a.0.cmp(&b.0));
        entries.dedup();
        Self { place, variables: Vec::new(), entries }
    }

    fn find(&self, path: &str) -> Option<&(String, Kind, String)> {
        if !self.place.ignores_case {
            return self.entries.binary_search_by(|entry| entry.0.as_str().cmp(path)).ok().map(|at| &self.entries[at]);
        }
        let key = |path: &str| self.composed(path).to_lowercase();
        self.entries.iter().find(|entry| key(&entry.0) == key(path))
    }
}

impl Disk for Volume {
    fn entry(&self, path: &str) -> Option<Entry> {
        let (_, kind, text) = self.find(path)?;
        let target = (*kind == Kind::Link).then(|| text.clone());
        Some(Entry { kind: *kind, bytes: text.len() as f64, age_seconds: 60.0, executable: false, target })
    }

    fn list(&self, folder: &str) -> Vec<(String, Kind)> {
        let Some((folder, ..)) = self.find(folder) else { return Vec::new() };
        let inside = self.entries.iter().filter(|(whole, ..)| whole != "/" && path::parent(whole) == folder);
        inside.map(|(whole, kind, _)| (self.composed(path::name(whole)), *kind)).collect()
    }

    fn read(&self, path: &str) -> Option<String> {
        self.find(path).filter(|entry| entry.1 == Kind::File).map(|entry| entry.2.clone())
    }

    /// A volume that ignores case and is not Windows' is a Mac's. It knows one accent.
    fn composed(&self, text: &str) -> String {
        if self.place.ignores_case && !self.place.windows { text.replace("e\u{301}", "é") } else { text.into() }
    }

    fn variable(&self, name: &str) -> Option<String> {
        self.variables.iter().find(|(known, _)| *known == name).map(|(_, value)| value.clone())
    }

    fn ask(&self, _folder: &str, _program: &str, _arguments: &[String]) -> Option<String> {
        None
    }
}
