//! Finds the checks of a project that names none in its settings.

use serde_json::Value;

use super::text::has_any;
use crate::shell::{Disk, path};

pub(super) const RECIPE_FILES: [(&[&str], &str); 2] =
    [(&["GNUmakefile", "Makefile", "makefile"], "make"), (&["justfile", "Justfile"], "just")];
/// A file that marks an ecosystem, a text that it must hold, and the check. The first match of each group counts.
const MARKERS: [&[(&str, &str, &str)]; 13] = [
    &[("Cargo.toml", "", "cargo test")],
    &[("go.mod", "", "go test ./...")],
    &[("deno.json", "\"test\"", "deno task test"), ("deno.json", "", "deno test"), ("deno.jsonc", "", "deno test")],
    &[("mvnw", "", "./mvnw -B test"), ("pom.xml", "", "mvn -B test")],
    &[("gradlew", "", "./gradlew test"), ("build.gradle", "", "gradle test"), ("build.gradle.kts", "", "gradle test")],
    &[(".rspec", "", "bundle exec rspec"), ("bin/rails", "", "bin/rails test"), ("Rakefile", "test", "rake test")],
    &[
        ("composer.json", "\"test\"", "composer test"),
        ("phpunit.xml", "", "vendor/bin/phpunit"),
        ("phpunit.xml.dist", "", "vendor/bin/phpunit"),
    ],
    &[("mix.exs", "", "mix test")],
    &[("Package.swift", "", "swift test")],
    &[("pubspec.yaml", "flutter", "flutter test"), ("pubspec.yaml", "", "dart test")],
    &[("build.zig", "", "zig build test")],
    &[("build.sbt", "", "sbt test")],
    &[("build/CTestTestfile.cmake", "", "cmake --build build && ctest --test-dir build --output-on-failure")],
];

#[derive(Debug, Default, PartialEq)]
pub struct Detected {
    /// A target of a Makefile or justfile, which is the project's own way to run the others.
    pub recipe: Option<String>,
    pub others: Vec<String>,
}

/// The checks of the project in `cwd`, or else of the nearest folder above it that has any, as far up as `root`.
pub fn detect_checks(cwd: &str, root: &str, disk: &dyn Disk) -> Detected {
    let folders = path::ancestors(cwd).take_while(|folder| path::below(root, folder).is_some());
    for (depth, folder) in folders.enumerate() {
        let folder = Folder { path: folder, root, disk };
        let up = if depth == 0 { String::new() } else { format!("cd {} && ", "../".repeat(depth)) };
        let from_cwd = |command: String| format!("{up}{command}");
        let found = Detected {
            recipe: folder.recipe().map(from_cwd),
            others: folder.others().into_iter().map(from_cwd).collect(),
        };
        if found != Detected::default() {
            return found;
        }
    }
    Detected::default()
}

struct Folder<'a> {
    path: &'a str,
    root: &'a str,
    disk: &'a dyn Disk,
}

impl Folder<'_> {
    fn read(&self, name: &str) -> Option<String> {
        self.disk.read(&path::join(self.path, name)).map(|text| text.trim_start_matches('\u{feff}').into())
    }

    fn holds(&self, name: &str, text: &str) -> bool {
        self.read(name).is_some_and(|content| content.contains(text))
    }

    /// In a workspace, the lock file is at the top.
    fn is_locked_by(&self, name: &str) -> bool {
        [self.path, self.root].iter().any(|folder| self.disk.entry(&path::join(folder, name)).is_some())
    }

    fn has_file(&self, folder: &str, is_wanted: fn(&str) -> bool) -> bool {
        self.disk.list(&path::join(self.path, folder)).iter().any(|(name, _)| is_wanted(name))
    }

    fn recipe(&self) -> Option<String> {
        RECIPE_FILES.iter().find_map(|(names, runner)| {
            let text = names.iter().find_map(|name| self.read(name))?;
            let has = |target: &&str| {
                let mut rests = text.lines().filter_map(|line| line.strip_prefix(*target)).map(str::trim_start);
                rests.any(|rest| rest.starts_with(':') && !rest.starts_with(":="))
            };
            Some(format!("{runner} {}", ["test", "check"].into_iter().find(has)?))
        })
    }

    fn others(&self) -> Vec<String> {
        let mut found = self.node();
        found.extend(self.python());
        for group in MARKERS {
            found.extend(group.iter().find(|(name, text, _)| self.holds(name, text)).map(|it| it.2.into()));
        }
        if self.has_file(".", |name| [".sln", ".slnx", ".csproj", ".fsproj"].iter().any(|end| name.ends_with(end))) {
            found.push("dotnet test".into());
        }
        found
    }

    fn node(&self) -> Vec<String> {
        let manifest: Value =
            self.read("package.json").and_then(|it| serde_json::from_str(&it).ok()).unwrap_or_default();
        let locks = [("pnpm-lock.yaml", "pnpm"), ("yarn.lock", "yarn"), ("bun.lock", "bun"), ("bun.lockb", "bun")];
        let named = manifest["packageManager"].as_str().unwrap_or_default();
        let manager = locks.iter().find(|(lock, name)| named.starts_with(name) || self.is_locked_by(lock));
        let manager = manager.map_or("npm", |(_, name)| name);
        // A script that rewrites files or never ends is no check, nor is the one that `npm init` writes.
        let is_check = |name: &&str| {
            let script = manifest["scripts"][*name].as_str().map(|it| it.replace("--watchAll=false", ""));
            let script = script.map(|it| it.replace("--watch=false", ""));
            script.is_some_and(|it| {
                !it.is_empty() && !has_any(&["no test specified", "--fix", "--write", "--watch"], &it)
            })
        };
        let mut names: Vec<_> = ["typecheck", "type-check", "lint", "test"].into_iter().filter(is_check).collect();
        // Test runners strip types unchecked, and in many templates only the build checks them.
        let build = manifest["scripts"]["build"].as_str().unwrap_or_default();
        let builds_types = has_any(&["tsc ", "tsc&"], &format!("{build} ")) && is_check(&"build");
        if builds_types && !names.iter().any(|name| name.starts_with("type")) && self.holds("tsconfig.json", "") {
            names.insert(0, "build");
        }
        if names.is_empty() {
            names.extend(["check", "build"].into_iter().find(is_check));
        }
        let verb = |name: &str| if name == "test" && manager != "bun" { "" } else { "run " };
        names.iter().map(|name| format!("{manager} {}{name}", verb(name))).collect()
    }

    fn python(&self) -> Option<String> {
        let runners = [("uv.lock", "uv run python"), ("poetry.lock", "poetry run python")];
        let python = match runners.iter().find(|(lock, _)| self.is_locked_by(lock)) {
            Some((_, runner)) => runner,
            None if self.disk.entry(&path::join(self.path, ".venv/bin/python")).is_some() => ".venv/bin/python",
            None => "python3",
        };
        let is_test: fn(&str) -> bool =
            |name| name.ends_with("_test.py") || name.starts_with("test") && name.ends_with(".py");
        let folder = ["tests", "test", "."].into_iter().find(|folder| self.has_file(folder, is_test));
        let first_test = folder.and_then(|folder| {
            let names = self.disk.list(&path::join(self.path, folder));
            self.read(&format!("{folder}/{}", names.iter().find(|(name, _)| is_test(name))?.0))
        });
        let configs = ["pyproject.toml", "setup.cfg", "tox.ini", "requirements.txt", "requirements-dev.txt"];
        let is_pytest = ["pytest.ini", "conftest.py", "tests/conftest.py"].iter().any(|name| self.holds(name, ""))
            || configs.iter().any(|name| self.holds(name, "pytest"))
            || first_test.is_some_and(|text| !text.contains("TestCase") && text.contains("def test"));
        let arguments = match folder {
            _ if is_pytest => "-m pytest".into(),
            _ if self.holds("manage.py", "django") => "manage.py test".into(),
            Some(folder) => format!("-m unittest discover -s {folder} -p '*test*.py'"),
            None => return None,
        };
        Some(format!("{python} {arguments}"))
    }
}
