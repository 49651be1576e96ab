//! Which of a project's checks lack a program, told without running them. The doctor asks.

use serde_json::Value;

use super::detect::RECIPE_FILES;
use super::settings::PROJECT_CHECKS;
use super::text::is_any;
use super::{WorkflowSettings, detect_checks};
use crate::shell::{Disk, path};

const BUILTINS: &[&str] = &[
    "!", ".", ":", "[", "[[", "case", "command", "echo", "eval", "exec", "exit", "export", "false", "for", "if",
    "printf", "set", "source", "test", "time", "trap", "true", "ulimit", "umask", "unset", "until", "while",
];
const PACKAGE_MANAGERS: &[&str] = &["npm", "pnpm", "yarn", "bun"];
/// Scripts and recipes can call each other.
const MAX_DEPTH: usize = 4;

/// Each check that cannot run, with the program that it lacks. What cannot be told from the files counts as present.
pub fn unrunnable_checks(settings: &WorkflowSettings, cwd: &str, root: &str, disk: &dyn Disk) -> Vec<(String, String)> {
    let mut commands: Vec<_> = settings.phases().unwrap_or_default().into_iter().flat_map(|it| it.checks).collect();
    if commands.iter().any(|command| command == PROJECT_CHECKS) {
        commands.extend(settings.checks.clone().unwrap_or_else(|| {
            let detected = detect_checks(cwd, root, disk);
            detected.recipe.map_or(detected.others, |recipe| vec![recipe])
        }));
    }
    commands.retain(|command| command != PROJECT_CHECKS);
    commands.into_iter().filter_map(|command| missing_program(&command, cwd, disk, 0).map(|it| (command, it))).collect()
}

fn missing_program(script: &str, cwd: &str, disk: &dyn Disk, depth: usize) -> Option<String> {
    let mut cwd = cwd.to_string();
    for command in script.split("&&") {
        let words: Vec<_> = command.split_whitespace().skip_while(|word| word.contains('=')).collect();
        // Anything but plain words may change what the rest means.
        if depth > MAX_DEPTH || command.contains(['$', '`', '(', '{', '|', ';', '\\', '~']) || command.contains("PATH=")
        {
            return None;
        }
        let inner = match words[..] {
            ["cd", folder] => {
                cwd = path::join(&cwd, folder);
                None
            }
            [program, ..] if is_any(BUILTINS, program) || program.starts_with(['"', '\'']) => return None,
            [program, ..] if !is_installed(program, &cwd, disk, depth > 0) => return Some(program.into()),
            [python, "-m", module, ..] if path::name(python).starts_with("python") => {
                return missing_module(python, module, &cwd, disk);
            }
            [manager, "run", name] | [manager, name @ "test"] if is_any(PACKAGE_MANAGERS, manager) => {
                package_script(name, &cwd, disk)
            }
            [runner, target] => first_line_of_recipe(runner, target, &cwd, disk),
            _ => None,
        };
        if let Some(missing) = inner.and_then(|inner| missing_program(&inner, &cwd, disk, depth + 1)) {
            return Some(missing);
        }
    }
    None
}

fn is_installed(program: &str, cwd: &str, disk: &dyn Disk, is_in_script: bool) -> bool {
    // Windows spells its search path and its programs otherwise.
    let Some(search_path) = disk.variable("PATH").filter(|it| !it.contains(';')) else { return true };
    let is_in = |folder: &str| disk.entry(&path::join(folder, program)).is_some();
    if program.contains('/') {
        return is_in(cwd);
    }
    let is_in_packages = |folder: &str| {
        is_in(&path::join(folder, "node_modules/.bin")) || disk.entry(&path::join(folder, ".pnp.cjs")).is_some()
    };
    search_path.split(':').any(|folder| is_in(&path::join(cwd, folder)))
        || is_in_script && path::ancestors(cwd).any(is_in_packages)
}

/// Python is asked, in a way that imports nothing. One inside the project is the project's code, and is not run.
fn missing_module(python: &str, module: &str, cwd: &str, disk: &dyn Disk) -> Option<String> {
    let package = module.split('.').next().filter(|_| !python.contains('/'))?;
    let is_local = [package, &format!("{package}.py")].iter().any(|name| disk.entry(&path::join(cwd, name)).is_some());
    let probe = "import sys; del sys.path[0]; import importlib.util as u; print(u.find_spec(sys.argv[1]))";
    let answer = disk.ask(cwd, python, &["-c", probe, package].map(String::from))?;
    (answer.trim() == "None" && !is_local).then(|| package.into())
}

fn package_script(name: &str, cwd: &str, disk: &dyn Disk) -> Option<String> {
    let text = disk.read(&path::join(cwd, "package.json"))?;
    let manifest: Value = serde_json::from_str(text.trim_start_matches('\u{feff}')).ok()?;
    manifest["scripts"][name].as_str().map(String::from)
}

/// A recipe that depends on another, or sets the search path, may provide its own programs.
fn first_line_of_recipe(runner: &str, target: &str, cwd: &str, disk: &dyn Disk) -> Option<String> {
    let (names, _) = RECIPE_FILES.iter().find(|(_, name)| *name == runner)?;
    let text = names.iter().find_map(|name| disk.read(&path::join(cwd, name))).filter(|it| !it.contains("PATH"))?;
    let line = text.lines().skip_while(|line| line.trim_end().strip_suffix(':') != Some(target)).nth(1)?;
    let command = line.trim_start().trim_start_matches('@');
    (line.starts_with([' ', '\t']) && !command.starts_with(['-', '#'])).then(|| command.into())
}
