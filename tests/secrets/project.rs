//! A masker that has read some files.

use std::collections::BTreeMap;

use toolflow::secrets::{MaskedCall, Masker, NotRestored, SecretSource, Unmasked};
use toolflow::shell::{Disk, Entry, Kind, Place};

#[derive(Default)]
pub struct Files(BTreeMap<String, String>);

impl Disk for Files {
    fn entry(&self, _path: &str) -> Option<Entry> {
        None
    }
    fn list(&self, _folder: &str) -> Vec<(String, Kind)> {
        Vec::new()
    }
    fn read(&self, path: &str) -> Option<String> {
        self.0.get(path).cloned()
    }
    fn variable(&self, _name: &str) -> Option<String> {
        None
    }
    fn ask(&self, _folder: &str, _program: &str, _arguments: &[String]) -> Option<String> {
        None
    }
}

pub struct Project {
    pub masker: Masker,
    pub disk: Files,
}

impl Project {
    pub fn new(files: &[(&str, &str)]) -> Self {
        Self::with(serde_json::json!({}), files)
    }

    pub fn with(settings: serde_json::Value, files: &[(&str, &str)]) -> Self {
        let (settings, problems) = toolflow::config::read(settings);
        assert_eq!(problems, [""; 0]);
        let disk = Files(files.iter().map(|(name, text)| (format!("/app/{name}"), text.to_string())).collect());
        let place = Place { cwd: "/app".into(), home: "/me".into(), ignores_case: false, windows: false };
        let mut masker = Masker::new(&settings.secrets, &settings.guard.protect, place, [7; 16], &disk);
        for file in disk.0.keys() {
            masker.learn(&SecretSource::File(file.clone()), &disk);
        }
        Self { masker, disk }
    }

    pub fn mask(&mut self, text: &str) -> String {
        let masked = self.masker.mask(&Unmasked { texts: vec![text.into()], ..Unmasked::default() }, &self.disk);
        masked.changed.into_iter().next().map_or(text.into(), |(_, text)| text)
    }

    pub fn restore(&self, tool: &str, argument: &str, text: &str) -> Result<String, NotRestored> {
        let call = MaskedCall { tool: tool.into(), path: None, arguments: vec![(argument.into(), text.into())] };
        Ok(self.masker.restore(&call, &self.disk)?.remove(0))
    }

    /// The text with what gets masked between « and ».
    pub fn marked(&mut self, text: &str) -> String {
        let placeholder = regex_lite::Regex::new("MASKED_[A-Z0-9_]+_[a-z]{12}").unwrap();
        let masked = self.mask(text);
        self.restore("write", "content", &placeholder.replace_all(&masked, "«$0»")).unwrap()
    }

    /// Checks that exactly the text between « and » is masked.
    #[track_caller]
    pub fn check(&mut self, expected: &str) {
        assert_eq!(self.marked(&expected.replace(['«', '»'], "")), expected);
    }
}
