//! Tells from a call alone whether the model asked to read something or to run something.
//!
//! A command's name can only protect output. Whether the rest is a log is decided by the output itself.

use super::Call;
use crate::shell::{Invocation, printing_pipelines};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Intent {
    /// The output is the answer, and arrives byte for byte.
    Read,
    /// A run that was also asked for a report, such as coverage. Only its routine lines go.
    Report,
    /// A run whose output the model has cut down with `head` or `tail`. Nothing of note goes.
    Excerpt,
    /// Code that the model wrote or chose in order to see what it prints, or a poll: whole, unless it exits with an error.
    Probe,
    Run,
}

/// How the names of scripts, targets and subcommands start when they print what was asked for.
const SHOWING_VERBS: &[&str] = &[
    "show", "list", "ls", "print", "dump", "view", "describe", "explain", "inspect", "logs", "tail", "history",
    "status", "search", "query",
];
const HELP_FLAGS: &[&str] = &["--help", "--list", "--collect-only", "--listTests", "--just-print"];
/// Flags that add output which the model wants even from a run that passes.
const REPORT_FLAGS: &[&str] = &[
    "--nocapture", "--no-capture", "--show-output", "--capture=no", "-s", "--cov", "--coverage", "-cover",
    "--durations", "-bench", "bench", "--benchmark-only", "-coverprofile", "--cov-report", "--runxfail", "--diff",
    "--dry-run", "plan",
];
const COVERAGE_TOOLS: &[&str] = &["nyc", "c8", "coverage"];
/// Words in the name of a tool that reads.
const READING_TOOL_WORDS: &[&str] = &[
    "read", "grep", "find", "ls", "list", "search", "fetch", "view", "cat", "diff", "query", "edit", "write", "file",
    "files", "contents",
];
const ARCHIVE_FOLDERS: [&str; 3] = ["toolflow/runs", r"toolflow\runs", r"toolflow\\runs"];

pub fn of(call: &Call) -> Intent {
    if ARCHIVE_FOLDERS.iter().any(|folder| call.input.contains(folder)) {
        return Intent::Read;
    }
    if call.is_shell {
        of_command(&call.input)
    } else if tool_reads(&call.tool) || (call.tool == "codemode" && script_reads(&call.input)) {
        Intent::Read
    } else {
        Intent::Run
    }
}

/// Whether a codemode script, as JSON text, calls a tool that reads or spells out a command that does.
fn script_reads(json: &str) -> bool {
    json.split("tools.").skip(1).any(|call| {
        let (tool, arguments) = call.split_once('(').unwrap_or_default();
        let command = arguments.split_once("command:").and_then(|(_, rest)| {
            let rest = rest.trim_start();
            let quote = ["\\\"", "'", "`"].into_iter().find(|quote| rest.starts_with(quote))?;
            rest.split(quote).nth(1)
        });
        tool_reads(tool) || command.is_some_and(|command| of_command(command) == Intent::Read)
    })
}

fn of_command(command: &str) -> Intent {
    // PowerShell's pipelines parse well enough as bash. What does not parse is left to the output's shape.
    let pipelines = printing_pipelines(command).unwrap_or_default();
    if pipelines.iter().any(|stages| pipeline_reads(stages)) {
        Intent::Read
    } else if pipelines.iter().any(|stages| {
        stages.iter().any(is_probe)
            || stages.iter().rfind(|stage| !stage.passes_input_on()).is_some_and(is_named_to_show)
    }) || polls(command)
    {
        Intent::Probe
    } else if !pipelines.is_empty()
        && pipelines.iter().all(|stages| is_cut_down(stages) || stages.iter().all(Invocation::is_quiet))
    {
        Intent::Excerpt
    } else if pipelines
        .iter()
        .flatten()
        .any(|stage| has(COVERAGE_TOOLS, &stage.program) || stage.arguments.iter().any(|it| asks_for_report(it)))
    {
        Intent::Report
    } else {
        Intent::Run
    }
}

/// pytest's `-rsx` asks for the reasons of skipped tests and expected failures.
fn asks_for_report(argument: &str) -> bool {
    let asks_for_reasons = |letters: &str| {
        letters.contains(['s', 'x', 'a', 'A', 'P']) && letters.chars().all(|it| "fEsxXpPaA".contains(it))
    };
    has(REPORT_FLAGS, argument)
        || argument.contains("coverage")
        || argument.split(['=', ':']).any(|part| has(REPORT_FLAGS, part))
        || argument.strip_prefix("-r").is_some_and(asks_for_reasons)
}

fn is_cut_down(stages: &[Invocation]) -> bool {
    stages.iter().skip(1).any(|stage| has(&["head", "tail", "select-object"], &stage.program))
}

/// A loop that sleeps waits for a status to change, and each of its lines is one answer.
fn polls(command: &str) -> bool {
    let words = || command.split(|letter: char| !letter.is_alphanumeric());
    words().skip_while(|word| *word != "do").take_while(|word| *word != "done").any(|word| word == "sleep")
        && command.trim_end().ends_with("done")
}

fn tool_reads(name: &str) -> bool {
    crate::tool_names::words(name).iter().any(|word| has(READING_TOOL_WORDS, word))
}

/// The last stage that shapes the output decides: `make | tail` is a run, and `make | grep x` a search.
fn pipeline_reads(stages: &[Invocation]) -> bool {
    let mut speaking = stages.iter().filter(|stage| !stage.is_quiet() || echoes_a_read(stage));
    match speaking.clone().rfind(|stage| !stage.passes_input_on()) {
        Some(stage) => reads(stage),
        None => speaking.next().is_some_and(reads),
    }
}

fn reads(stage @ Invocation { arguments, .. }: &Invocation) -> bool {
    let has_argument = |list: &[&str]| arguments.iter().any(|argument| has(list, argument));
    stage.shows_content()
        || arguments.iter().find(|argument| !argument.starts_with('-')).is_some_and(|operand| operand == "help")
        || arguments.last().is_some_and(|argument| argument == "-h")
        || (has_argument(&["--diff"]) && !has_argument(&["--check"]))
        || has_argument(HELP_FLAGS)
        || echoes_a_read(stage)
}

fn is_probe(stage @ Invocation { arguments, .. }: &Invocation) -> bool {
    let mut flags = arguments.iter().take_while(|argument| argument.starts_with('-'));
    let runs_inline_code = arguments.iter().all(|argument| has(&["-u", "-B"], argument))
        || arguments[0] == "eval"
        || flags.any(|flag| has(&["-", "-c", "-e", "-E", "-p", "-r", "--eval", "--print"], flag));
    let is_query = || arguments.iter().any(|argument| argument.to_ascii_lowercase().contains("select "));
    (stage.is_interpreter() && runs_inline_code) || (stage.is_database() && (runs_inline_code || is_query()))
}

/// `echo "$(cat file)"`, or `echo "$(<file)"`.
fn echoes_a_read(Invocation { program, arguments }: &Invocation) -> bool {
    let is_reader = |program: &str| Invocation { program: program.into(), arguments: Vec::new() }.shows_content();
    let reads = |command: &str| command.starts_with('<') || command.split(' ').next().is_some_and(is_reader);
    has(&["echo", "printf"], program) && arguments.iter().any(|argument| argument.strip_prefix("$(").is_some_and(reads))
}

/// `make logs`, `pm2 logs`, `npm run list:jobs`, `python tools/show_log.py`, `./dump-state.sh`, or whatever is given a log.
fn is_named_to_show(stage @ Invocation { program, arguments }: &Invocation) -> bool {
    let shows = |name: &str| name.split(['-', '_', ':', '.']).next().is_some_and(|verb| has(SHOWING_VERBS, verb));
    let mut operands = arguments.iter().filter(|argument| !argument.starts_with('-') && *argument != "run");
    let is_script = stage.is_interpreter() || stage.is_shell();
    let names_task = |operand: &String| match is_script {
        true => operand.rsplit('/').next().is_some_and(shows),
        false => !operand.contains(['.', '/']) && shows(operand),
    };
    let is_given_log = operands.clone().any(|operand| operand.ends_with(".log"));
    let is_failed_job = arguments.iter().any(|argument| argument == "--log-failed");
    shows(program) || (!stage.is_quiet() && !is_failed_job && (is_given_log || operands.next().is_some_and(names_task)))
}

fn has(list: &[&str], word: &str) -> bool {
    list.contains(&word)
}
