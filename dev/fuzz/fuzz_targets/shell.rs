//! The input is a letter for the tool, in capitals for Windows, and a command. Nothing is run, and the disk is in memory.
#![no_main]

#[path = "../../../tests/guard/volume.rs"]
mod volume;

use std::sync::LazyLock;

use serde_json::json;
use toolflow::policy::{Access, Guard, GuardSettings, Project, ReadOnlyPhase, Refusal};
use toolflow::shell::{self, Place, ToolCall};
use volume::Volume;

const FILES: &[&str] = &[
    ".env = KEY=secret\n",
    ".env.example",
    ".git/HEAD",
    ".gitignore = .env\n",
    "api/.env",
    "api/yarn.lock",
    "doomed.txt = notes.txt\n.env\n",
    "env.patch = --- a/.env\n+++ b/.env\n@@ -1 +1 @@\n-a\n+b\n",
    "links/api -> ../api",
    "links/loop -> loop",
    "notes.txt",
    r#"package.json = {"scripts": {"fresh": "rm api/yarn.lock", "build": "npm run build"}}"#,
    "reset.sh = cp .env.example .env\n",
    "rotate.py = open('.env', 'w').write('')\n",
];

static VOLUMES: LazyLock<[Volume; 2]> = LazyLock::new(|| {
    let place = |windows| Place { cwd: "/c/app".into(), home: "/c/me".into(), ignores_case: false, windows };
    [false, true].map(|windows| Volume::new(place(windows), FILES))
});

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((letter, text)) = data.split_first() else { return };
    let text = String::from_utf8_lossy(text);
    let (tool, input) = match letter.to_ascii_lowercase() {
        b'p' => ("powershell", json!({ "command": text }).to_string()),
        b't' => text.split_once(' ').map_or(("write", String::new()), |(tool, input)| (tool, input.into())),
        _ => ("bash", json!({ "command": text }).to_string()),
    };
    let call = ToolCall { tool: tool.into(), input, read_only: false, shell_prefix: None };
    let disk = &VOLUMES[usize::from(letter.is_ascii_uppercase())];
    let (settings, project) = (GuardSettings::default(), Project { place: disk.place.clone(), allowed: Vec::new() });
    let guard = Guard::new(&settings, &project, disk);
    let analysis = shell::analyse(&call, &disk.place, disk);

    if let Some(Refusal { reason, .. }) = guard.check(&analysis) {
        assert!(!reason.contains(|letter: char| letter.is_control() && letter != '\n'), "it has control codes");
    }
    let phase = ReadOnlyPhase { title: "Review".into(), advice: String::new() };
    guard.check_read_only(&phase, &call.tool, Access::by_name(&call.tool), &analysis);
});
