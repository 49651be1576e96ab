//! A task's checks: which are due, and what a run means beside the one from before the task.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::detect::Detected;
use super::settings::PROJECT_CHECKS;
use super::text::{has_any, is_any, one_line, starts_with_any};
use super::{Task, WorkflowSettings};

/// A shell's exit codes for a program that it cannot execute, and for one that it cannot find.
const NOT_STARTED: [i32; 2] = [126, 127];
/// How make and package managers pass those codes on, at the end of a line.
const MISSING_ENDINGS: &[&str] = &["] Error 126", "] Error 127", "with exit code 127", "with exit code 127."];
/// How toolchains begin a line that says that a program is missing.
const MISSING_OPENINGS: &[&str] = &[
    "bundler: command not found: ",
    "Command not found: ",
    "Could not locate Gemfile",
    "error: Failed to spawn: ",
    "ERROR: JAVA_HOME is not set",
    "error: no such command: ",
    "Run `bundle install` to install",
];
/// How runners begin a line that says that they found no test. Some then exit with 0.
const NO_TESTS: &[&str] = &[
    "# tests 0", "ℹ tests 0", "No test files found", "No tests found", "no tests ran", "No tests were found",
    "Ran 0 tests",
];
/// Further up, the same words may be a test's own output.
const LAST_LINES_READ: usize = 16;
/// The shell's complaint, and that of make or npm.
const MAX_FAILURES_OF_A_MISSING_PROGRAM: usize = 2;
const MAX_CAUSE_BYTES: usize = 200;

/// Programs whose exit code can tell whether work is right. `cat` and `git diff` succeed whatever they show.
const VERIFIERS: &[&str] = &[
    "bash", "bun", "bundle", "cargo", "cmp", "composer", "ctest", "dart", "deno", "diff", "dotnet", "flutter", "go",
    "gradle", "grep", "java", "just", "make", "mix", "mvn", "node", "npm", "npx", "perl", "php", "pnpm", "poetry",
    "pytest", "python", "python3", "rake", "ruby", "sh", "swift", "test", "tox", "tsc", "uv", "yarn", "zig",
];
/// A command with one of these words never ends, or changes more than a check should.
const NOT_VERIFYING: &[&str] =
    &["add", "deploy", "dev", "http.server", "install", "publish", "runserver", "serve", "start", "watch", "--watch"];
const MAX_PLAN_CHECKS: usize = 3;

/// Where a check comes from. One that cannot run gives way to those of the next source, unless the user named it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum CheckSource {
    Settings,
    /// A target of a Makefile or justfile.
    Recipe,
    #[default]
    Detected,
    Plan,
}

#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
pub struct Check {
    pub command: String,
    pub source: CheckSource,
}

/// A stored format, as a task's baseline.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(default, rename_all = "camelCase")]
pub struct CheckRun {
    pub command: String,
    pub source: CheckSource,
    pub passed: bool,
    pub exit_code: Option<i32>,
    /// It was refused, or its shell did not start. A baseline also has this set where the output said as much.
    pub missing: bool,
    /// A digest, or the end of the output.
    pub output: String,
    /// The line of the output that best says why it failed.
    pub cause: Option<String>,
    /// The names of the failed tests, or the errors.
    pub failures: Vec<String>,
    pub tests_run: usize,
    /// The full log, if `output` is not all of it.
    pub archive: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Standing {
    Passed,
    Failed,
    FailedBefore,
    /// It failed before the task, and now has other failures.
    Worse,
    CannotRun,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct CheckReport {
    pub command: String,
    #[serde(default)]
    pub source: CheckSource,
    pub standing: Standing,
    pub archive: Option<String>,
}

impl CheckRun {
    /// Whether it never got to judge the project. A program that is missing only after the tests have run does not count.
    pub(super) fn cannot_run(&self) -> bool {
        let is_unstarted = self.exit_code.is_some_and(|code| NOT_STARTED.contains(&code));
        self.missing || self.tests_run == 0 && (is_unstarted || self.line_that_says_why().is_some())
    }

    pub(super) fn why_it_cannot_run(&self) -> String {
        let lines = || self.output.lines().filter(|line| !line.trim().is_empty());
        let line = lines().find(|line| has_any(&["No such file", "Permission denied"], line));
        one_line(line.or(self.line_that_says_why()).or(lines().next()).unwrap_or_default(), MAX_CAUSE_BYTES)
    }

    fn line_that_says_why(&self) -> Option<&str> {
        let last_lines = self.output.lines().filter(|line| !line.trim().is_empty()).rev().take(LAST_LINES_READ);
        // A run that names other failures got further than the program that it missed on the way.
        let may_be_missing = !self.passed && self.failures.len() <= MAX_FAILURES_OF_A_MISSING_PROGRAM;
        let says_why = |line: &&str| starts_with_any(NO_TESTS, line) || may_be_missing && says_missing(line);
        last_lines.map(|line| line.trim_matches([' ', '=', '\r'])).filter(says_why).last()
    }

    pub(super) fn report(&self, before: Option<&Self>) -> CheckReport {
        let before = before.filter(|before| !before.missing);
        let standing = match before {
            // One that could run before the task was broken by it.
            None if self.cannot_run() => Standing::CannotRun,
            _ if self.passed && !self.cannot_run() => Standing::Passed,
            Some(before) if !before.passed && self.failures_beyond(before).next().is_some() => Standing::Worse,
            Some(before) if !before.passed => Standing::FailedBefore,
            _ => Standing::Failed,
        };
        CheckReport { command: self.command.clone(), source: self.source, standing, archive: self.archive.clone() }
    }

    pub(super) fn failures_beyond(&self, before: &Self) -> impl Iterator<Item = String> {
        self.failures.iter().filter(|name| !before.failures.contains(name)).cloned()
    }
}

fn says_missing(line: &str) -> bool {
    let (speaker, message) = line.split_once(": ").unwrap_or_default();
    let is_from_shell =
        speaker.ends_with("sh") && (message.ends_with("not found") || message.starts_with("command not found"));
    // From `python -m`. A failed import is an exception, and may be the project's fault.
    let lacks_module = speaker.contains("python") && message.starts_with("No module named ");
    let lacks_package = message.starts_with("Cannot find module '") && message.contains("node_modules");
    is_from_shell
        || lacks_module
        || lacks_package
        || starts_with_any(MISSING_OPENINGS, line)
        || MISSING_ENDINGS.iter().any(|end| line.ends_with(end))
}

impl CheckReport {
    pub(super) fn is_failing(&self) -> bool {
        !matches!(self.standing, Standing::Passed | Standing::CannotRun)
    }

    pub(super) fn result(&self) -> &'static str {
        match self.standing {
            Standing::Passed => "passed",
            Standing::Failed => "failed",
            Standing::FailedBefore => "failed, as it already did before the task",
            Standing::Worse => "failed, with failures that it did not have before the task",
            Standing::CannotRun => "could not run",
        }
    }

    pub(super) fn line(&self) -> String {
        let source = if self.source == CheckSource::Plan { ", from the plan," } else { "" };
        format!("`{}`{source} {}.", self.command, self.result())
    }
}

impl Task {
    /// The next check that ending the current phase runs, given those that are `done`. The baseline has every phase's.
    pub fn next_check(
        &self,
        done: &[CheckRun],
        for_baseline: bool,
        settings: &WorkflowSettings,
        detect: &dyn Fn() -> Detected,
    ) -> Option<Check> {
        let phases = if for_baseline { &self.phases[..] } else { std::slice::from_ref(self.phase()?) };
        let mut due = Vec::new();
        for command in phases.iter().flat_map(|phase| &phase.checks) {
            match &settings.checks {
                _ if command != PROJECT_CHECKS => due.extend(checks_from(CheckSource::Settings, [command])),
                Some(commands) => due.extend(checks_from(CheckSource::Settings, commands)),
                None => due.extend(self.project_checks(done, for_baseline, detect())),
            }
        }
        due.into_iter()
            .find(|check| !check.command.trim().is_empty() && !done.iter().any(|run| run.command == check.command))
    }

    fn project_checks(&self, done: &[CheckRun], for_baseline: bool, detected: Detected) -> Vec<Check> {
        // Deleting a check does not get a task past it.
        let is_named = |run: &CheckRun| self.phases.iter().any(|phase| phase.checks.contains(&run.command));
        let earlier = self.baseline.iter().flatten().filter(|run| !is_named(run));
        let mut due: Vec<_> = earlier.map(|run| Check { command: run.command.clone(), source: run.source }).collect();
        // The plan's commands are written for the finished work, and say nothing before it.
        let planned = if for_baseline { Vec::new() } else { commands_to_verify(&self.plan) };
        let cannot_run = |check: &Check| done.iter().any(|run| run.command == check.command && run.cannot_run());
        for (source, commands) in [
            (CheckSource::Recipe, Vec::from_iter(detected.recipe)),
            (CheckSource::Detected, detected.others),
            (CheckSource::Plan, planned),
        ] {
            if due.iter().filter(|check| check.source < source).all(cannot_run) {
                due.extend(checks_from(source, &commands));
            }
        }
        due
    }
}

fn checks_from<'a>(source: CheckSource, commands: impl IntoIterator<Item = &'a String>) -> impl Iterator<Item = Check> {
    commands.into_iter().map(move |command| Check { command: command.clone(), source })
}

/// The commands, in backticks or a code block, of the plan's part on how to verify.
fn commands_to_verify(plan: &str) -> Vec<String> {
    let is_title = |line: &str, titles: &[&str]| {
        let text = line.trim_start_matches(|letter: char| !letter.is_alphabetic()).to_ascii_lowercase();
        let title = text.split([':', '*', '_']).next().unwrap_or_default();
        is_any(titles, title.trim())
    };
    // A short plan has all its parts on one line.
    let plan = plan.replace(" Verify:", "\nVerify:");
    let part = plan.lines().skip_while(|line| !is_title(line, &["verify", "verification", "how to verify"]));
    let (mut commands, mut is_in_block) = (Vec::new(), false);
    for (index, line) in part.map(str::trim).enumerate() {
        if line.starts_with("```") {
            is_in_block = !is_in_block;
        } else if is_in_block {
            commands.push(line.trim_start_matches("$ "));
        } else if index > 0 && (line.starts_with('#') || is_title(line, &["steps", "files", "decisions"])) {
            break;
        } else {
            commands.extend(line.split('`').skip(1).step_by(2));
        }
    }
    commands.into_iter().filter(|command| can_verify(command)).take(MAX_PLAN_CHECKS).map(String::from).collect()
}

fn can_verify(command: &str) -> bool {
    let words: Vec<_> = command.split_whitespace().collect();
    let is_blank = |word: &&str| word.starts_with('<') && word.ends_with('>') || *word == "...";
    let is_verifier = match words[..] {
        [program, ..] if program.starts_with("./") => true,
        [program] => is_any(&["ctest", "make", "pytest", "tox", "tsc"], program),
        [program, ..] => is_any(VERIFIERS, program),
        [] => false,
    };
    is_verifier && !words.iter().any(|word| is_any(NOT_VERIFYING, word) || is_blank(word))
}
