//! The craftsmanship guard: faults in the lines that a task added, each with its file and line.

mod looks;
mod stubs;
mod untested;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::diff::{self, FileDiff};
use super::text::{has_any, is_any, one_line, starts_with_any, words};
use crate::shell::path;

pub const UI_GUIDANCE: &str = "For the UI, use the project's design system if it has one. Otherwise: a deliberate \
    palette with an accent colour, spacing on an 8 px grid, real copy and images in place of placeholders, styled \
    controls with hover and focus states, and icons and artwork as SVG.";

const UI_WORDS: &[&str] = &[
    "ui", "ux", "gui", "css", "scss", "html", "tailwind", "frontend", "webpage", "website", "homepage", "navbar",
    "sidebar", "modal", "tooltip", "carousel", "dropdown", "stylesheet", "favicon", "svg", "logo", "restyle", "jsx",
    "tsx", "vue", "svelte", "button", "buttons", "hero", "responsive",
];
/// These have other meanings too, so one alone is not enough.
const UI_HINTS: &[&str] = &[
    "page", "pages", "screen", "form", "layout", "theme", "dark", "style", "styles", "component", "dashboard", "icon",
    "icons", "menu", "card", "cards", "banner", "footer", "color", "colors", "colour", "colours", "font", "animation",
    "canvas", "game", "react", "web", "dialog", "chart", "design", "mobile",
];
const UI_PHRASES: &[&str] = &[
    "landing page", "login page", "settings page", "pricing page", "home page", "web page", "web app", "dark mode",
    "front-end", "user interface", "界面", "页面", "网页", "按钮", "样式", "前端", "画面", "ボタン", "デザイン",
];
const CODE: &[&str] = &[
    "js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts", "py", "rs", "go", "java", "kt", "scala", "cs", "fs", "c",
    "cc", "cpp", "cxx", "h", "hpp", "m", "swift", "rb", "php", "ex", "exs", "dart", "zig", "lua", "pl", "sh", "bash",
    "vue", "svelte",
];
const FOREIGN_FOLDERS: &[&str] = &[
    "node_modules", "vendor", "third_party", "dist", "generated", "__generated__", "fixtures", "testdata",
    "__snapshots__",
];
/// A longer line was written by a program.
const LONGEST_LINE: usize = 2000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Flaw {
    /// `path:line: what is wrong`.
    pub text: String,
    /// The same for the same fault when lines have moved.
    pub key: String,
}

/// The project as it is now. Paths are relative to its top.
pub struct Project<'a> {
    pub files: Vec<&'a str>,
    pub read: &'a dyn Fn(&str) -> Option<String>,
}

struct Flaws(Vec<Flaw>);

impl Flaws {
    fn add(&mut self, path: &str, line: usize, fault: &str, quoted: &str) {
        let quoted = one_line(quoted, 80);
        let detail = if quoted.is_empty() { String::new() } else { format!(": {quoted}") };
        self.0.push(Flaw { text: format!("{path}:{line}: {fault}{detail}"), key: format!("{path}: {fault}{detail}") });
    }
}

pub fn inspect(diff: &str, project: &Project) -> Vec<Flaw> {
    let mut files = diff::files(diff);
    let pictures: Vec<_> = files.iter().filter_map(looks::new_raster_artwork).collect();
    files.retain(|file| !file.path.is_empty() && !is_foreign(&file.path) && !is_generated(file));
    let mut flaws = Flaws(Vec::new());
    for file in files.iter().filter(|file| is_code(&file.path)) {
        stubs::inspect(file, &mut flaws);
    }
    untested::inspect(&files, project, &mut flaws);
    looks::inspect(&files, &pictures, project, &mut flaws);
    flaws.0
}

pub fn is_ui_task(text: &str, plan: &str) -> bool {
    let words = words(text);
    let hints = UI_HINTS.iter().filter(|hint| words.iter().any(|word| word == *hint)).count();
    let mut named = plan.split(|letter: char| letter.is_whitespace() || "`,():".contains(letter));
    hints > 1
        || words.iter().any(|word| is_any(UI_WORDS, word))
        || has_any(UI_PHRASES, &text.to_ascii_lowercase())
        || named.any(|name| looks::is_ui(name.trim_end_matches('.')))
}

fn extension(file: &str) -> String {
    path::name(file).rsplit_once('.').map(|(_, extension)| extension.to_ascii_lowercase()).unwrap_or_default()
}

fn is_code(file: &str) -> bool {
    is_any(CODE, &extension(file))
}

fn is_test(file: &str) -> bool {
    words(file).iter().any(|word| is_any(&["test", "tests", "spec", "specs", "e2e", "conftest", "cypress"], word))
}

fn is_foreign(file: &str) -> bool {
    file.split('/').any(|name| is_any(FOREIGN_FOLDERS, name))
        || has_any(&[".min.", ".pb.", "_pb2.", ".generated."], file)
}

fn is_generated(file: &FileDiff) -> bool {
    file.lines.iter().take(5).any(|line| has_any(&["@generated", "DO NOT EDIT"], line.text))
}

fn is_comment(line: &str) -> bool {
    starts_with_any(&["//", "/*", "* ", "*/", "# ", "-- ", "<!--", "{/*"], line) || is_any(&["*", "#"], line)
}
