//! Other extensions that do what ToolFlow does, or take its names or Pi's.

use super::display::PIS_TOOLS;
use super::{Diagnosis, Extension, Installation};

/// Each one's name, a command that gives it away, and what comes of having both.
const REPLACED: [(&str, &str, &str); 3] = [
    ("pi-lovely-dev-tools", "show-sysprompt", "/tool and the inspectors exist twice"),
    ("pi-minimal-toolcall", "minimal-toolcall-doctor", "both draw the tool rows"),
    ("pi-tool-router", "tool-router-stats", "both choose the model's tools"),
];
const OUR_TOOLS: [&str; 6] = ["end_phase", "mount_tools", "read_files", "edit_files", "grep_files", "find_files"];

pub(super) fn check(found: &Installation, diagnosis: &mut Diagnosis) {
    let others = || found.extensions.iter().filter(|extension| !extension.is_this);
    let mut told: Vec<&str> = Vec::new();
    for (name, command, harm) in REPLACED {
        let is_it = |it: &&Extension| it.has(command) || it.path.split('/').any(|folder| folder == name);
        let is_its = |source: &&String| source.split(['/', ':', '@']).any(|part| part.trim_end_matches(".git") == name);
        let loaded = others().filter(|it| !it.has("toolflow")).find(is_it);
        told.extend(loaded.map(|it| it.path.as_str()));
        let listed = || found.packages.iter().find(is_its).map(|source| format!("pi remove {source}"));
        if let Some(fix) = loaded.map(Extension::removal).or_else(listed) {
            diagnosis.mistake(&format!("{name} is installed too. ToolFlow replaces it, and {harm}."), &fix);
        }
    }
    for other in others().filter(|other| other.has("toolflow")) {
        told.push(&other.path);
        let what = match other.path.ends_with("/pkg-js/index.ts") {
            true => "ToolFlow is loaded twice, so each call is judged twice. The other copy is",
            false => "The first ToolFlow is loaded too, and both gate tools and digest logs. It is",
        };
        diagnosis.mistake(&format!("{what} {}", other.path), &other.removal());
    }
    for other in others().filter(|other| !told.contains(&other.path.as_str())) {
        let path = &other.path;
        for command in other.commands.iter().filter(|command| stem(command) != *command) {
            let name = stem(command);
            diagnosis.mistake(
                &format!(
                    "/{name} is taken more than once, so that of {path} is /{command}, and /{name} alone is a prompt."
                ),
                "Type the number too, or switch one of them off with pi config.",
            );
        }
        for tool in &other.tools {
            if PIS_TOOLS.contains(&tool.as_str()) {
                diagnosis.note(
                    &format!("{path} overrides Pi's {tool}. The guard and digests assume that it works as Pi's does."),
                    "If it works on another machine or takes other arguments, do not rely on them for it.",
                );
            } else if OUR_TOOLS.contains(&tool.as_str()) {
                diagnosis.mistake(&format!("{path} has a tool {tool}, which displaces ToolFlow's."), &other.removal());
            }
        }
    }
    for this in found.extensions.iter().filter(|extension| extension.is_this) {
        for name in found.templates.iter().filter(|name| this.commands.contains(name)) {
            diagnosis
                .mistake(&format!("ToolFlow's /{name} hides your prompt template of that name."), "Rename its file.");
        }
    }
}

impl Extension {
    fn has(&self, name: &str) -> bool {
        self.commands.iter().any(|command| stem(command) == name)
    }

    fn removal(&self) -> String {
        match &self.package {
            Some(source) => format!("pi remove {source}"),
            None => format!("Stop loading {}", self.path),
        }
    }
}

/// A command's name without the number that Pi gives to each of several.
fn stem(command: &str) -> &str {
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    command.rsplit_once(':').filter(|(_, number)| is_number(number)).map_or(command, |(name, _)| name)
}
