//! Changed code that no runnable test reaches, as far as names can tell.

use super::{Flaws, Project, extension, is_code, is_comment, is_foreign, is_test};
use crate::shell::path;
use crate::workflow::diff::{FileDiff, Line};
use crate::workflow::text::{has_any, is_any, starts_with_any};

const ASSERTING: &[&str] = &[
    "assert", "Assert", "expect(", "expect {", "expect_", "EXPECT_", "ASSERT_", "REQUIRE(", "CHECK(", ".should",
    "t.Error", "t.Fatal", "require.", "t.is(", "t.equal", "t.deepEqual", "pytest.raises", "@test", "exit 1",
];
const INLINE_TESTS: &[&str] =
    &["#[test]", "#[cfg(test)]", "::test]", ">>> ", "import.meta.vitest", "/// ```", "//! ```"];
const DEFINING: &[&str] = &["function", "def", "fn", "func", "fun", "class"];
/// Set-up and one-off programs, which projects do not test.
const UNTESTED_FOLDERS: &[&str] =
    &["docs", "doc", "examples", "example", "scripts", "bench", "benches", "migrations", "demo", ".github"];
const UNTESTED_NAMES: &[&str] = &[".config.", ".d.ts", ".stories.", "setup.py", "build.rs", "settings.py"];
/// Reading more would hold up the phase's end. Those named like a changed file are read first.
const MOST_TESTS_READ: usize = 400;
const MOST_FILES_JUDGED: usize = 200;

pub(super) fn inspect(files: &[FileDiff], project: &Project, flaws: &mut Flaws) {
    let subjects: Vec<_> = files.iter().filter(|file| needs_test(file)).take(MOST_FILES_JUDGED).collect();
    if subjects.is_empty() {
        return;
    }
    let adds_test = |file: &FileDiff| {
        let marks = if is_test(&file.path) { ASSERTING } else { INLINE_TESTS };
        file.added().any(|line| has_any(marks, line.text))
    };
    let has_new_test = files.iter().any(adds_test);
    let is_near = |test: &&str| {
        files.iter().any(|file| file.path == *test) || subjects.iter().any(|file| test.contains(stem(&file.path)))
    };
    let all = project.files.iter().copied().filter(|file| is_code(file) && is_test(file) && !is_foreign(file));
    let (near, far): (Vec<_>, Vec<_>) = all.partition(is_near);
    let tests = near.iter().chain(&far).take(MOST_TESTS_READ);
    let tests: Vec<_> = tests.filter_map(|test| Some(format!("{test}\n{}", (project.read)(test)?))).collect();
    let tests: Vec<_> = tests.iter().filter(|text| has_any(ASSERTING, text)).collect();
    let is_tested = |name: &str| tests.iter().any(|text| mentions(text, name));

    for file in &subjects {
        let source = (project.read)(&file.path).unwrap_or_default();
        let defined: Vec<_> = file.added().filter_map(|line| Some((line, defined_name(line.text)?))).collect();
        let is_used_by_others = || {
            let mut others = files.iter().filter(|other| other.path != file.path);
            others.any(|other| other.added().any(|line| mentions(line.text, stem(&file.path))))
        };
        // A new test may reach the code through its callers. Without one, something new has to be named or called.
        let is_reached = if has_new_test {
            !file.is_new || adds_test(file) || is_tested(stem(&file.path)) || is_used_by_others()
        } else {
            let is_called = |name: &str| source.matches(name).count() > 1;
            let has_old_test = is_tested(stem(&file.path)) || has_any(INLINE_TESTS, &source);
            has_old_test && defined.iter().all(|(_, name)| is_called(name) || is_tested(name))
        };
        if is_reached || !defined.is_empty() && defined.iter().all(|(_, name)| is_tested(name)) {
            continue;
        }
        let untested = defined.iter().find(|(_, name)| !is_tested(name)).copied();
        if let Some((line, name)) = untested.or_else(|| Some((file.added().find(|line| is_logic(line))?, ""))) {
            flaws.add(&file.path, line.number, "changed code with no runnable test", name);
        }
    }
}

fn needs_test(file: &FileDiff) -> bool {
    let path = &file.path;
    let is_exempt = path::parent(path).split('/').any(|name| is_any(UNTESTED_FOLDERS, name))
        || has_any(UNTESTED_NAMES, path)
        || is_any(&["h", "hpp"], &extension(path));
    is_code(path) && !is_test(path) && !is_exempt && file.added().any(is_logic)
}

fn is_logic(line: &Line) -> bool {
    let is_plumbing = starts_with_any(
        &["import ", "from ", "use ", "pub use ", "mod ", "pub mod ", "#include", "export {", "export *", "<"],
        line.text,
    );
    !is_comment(line.text) && !is_plumbing && (line.text.contains(['(', '=']) || line.text.starts_with("return"))
}

/// The name by which a test would know the file.
fn stem(file: &str) -> &str {
    let stem = path::name(file).split('.').next().unwrap_or_default();
    if is_any(&["index", "mod", "__init__"], stem) && file.contains('/') {
        path::name(path::parent(file))
    } else {
        stem
    }
}

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

fn defined_name(line: &str) -> Option<&str> {
    let mut words = line.split(|letter| !is_in_name(letter)).filter(|word| !word.is_empty());
    let modifiers = &["export", "default", "async", "pub", "crate", "public", "private", "static", "module"];
    let keyword = words.find(|word| !is_any(modifiers, word)).filter(|_| !is_comment(line))?;
    let is_exported =
        starts_with_any(&["export const ", "exports.", "module.exports."], line) && has_any(&["=>", "function"], line);
    words.next().filter(|_| is_any(DEFINING, keyword) && !line.starts_with("func (") || is_exported)
}

fn mentions(text: &str, name: &str) -> bool {
    let is_apart = |letter: Option<char>| !letter.is_some_and(char::is_alphanumeric);
    let stands_alone =
        |(at, _)| is_apart(text[..at].chars().next_back()) && is_apart(text[at + name.len()..].chars().next());
    !name.is_empty() && text.match_indices(name).any(stands_alone)
}
