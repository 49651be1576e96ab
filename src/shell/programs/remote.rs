//! Commands that change another system: forges, clusters, clouds and registries.

use super::Call;
use super::table::Action;
use crate::shell::machine::is_known;

const DRY_OPTIONS: &[&str] = &["--dry-run", "--dryrun"];
const HELP_OPTIONS: &[&str] = &["--help", "-help", "-h"];
const READING_METHODS: &[&str] = &["GET", "HEAD", "OPTIONS"];
const LOCAL_HOSTS: &[&str] = &["localhost", "127.0.0.1", "[::1]", "0.0.0.0"];
/// How many operands name a command that is not listed.
const NAMING_OPERANDS: usize = 2;

/// `host:path`, or a URL.
pub fn is_remote(word: &str) -> bool {
    word.split('/').next().is_some_and(|host| host.len() > 2 && host.contains(':'))
}

/// The command, such as `gh pr merge`, if it changes a remote system.
pub fn change(call: &Call) -> Option<String> {
    let (row, options, operands) = (call.row, &call.options, call.options.operands.as_slice());
    let is_dry = options.has(DRY_OPTIONS) && options.value(&["--dry-run"]) != Some("none");
    if row.field("method").is_some() {
        return changing_method(call).map(|method| format!("{} {method}", call.name));
    }
    if call.is("uploads") {
        return (!call.is("unless") && is_remote(operands.last()?)).then(|| call.name.clone());
    }
    if is_dry || call.arguments.iter().any(|word| HELP_OPTIONS.contains(&word.as_str())) || call.is("reads") {
        return None;
    }
    let command =
        |length: usize| operands.iter().take(length).fold(call.name.clone(), |all, word| format!("{all} {word}"));
    let depth = row.field("depth").and_then(|depth| depth.parse().ok()).unwrap_or(1);
    for (at, word) in operands.iter().enumerate().take(depth) {
        let pair = format!("{word}:{}", operands.get(at + 1).map_or("", String::as_str));
        let verb = if row.action == Action::Remote { word.split('-').next()? } else { word };
        let is_in = |field| row.lists(field, word) || row.lists(field, verb);
        if is_in("reads") || row.lists("reads", &pair) || word == "help" || !is_known(word) {
            return None;
        } else if is_in("uploads") {
            return is_remote(operands.last()?).then(|| command(at + 1));
        } else if is_in("changes") || row.lists("changes", &pair) {
            return Some(command(if is_in("changes") { at + 1 } else { at + 2 }));
        }
    }
    let changes = if operands.is_empty() { row.lists("changes", "") } else { row.action == Action::Remote };
    changes.then(|| command(NAMING_OPERANDS))
}

/// Requests to this machine are how a server under test is tried out.
fn changing_method(call: &Call) -> Option<String> {
    let is_elsewhere = |url: &String| is_known(url) && !LOCAL_HOSTS.iter().any(|host| url.contains(host));
    let urls = &call.options.operands;
    let is_query = urls.iter().any(|url| url.ends_with("graphql")) && !call.arguments.concat().contains("mutation");
    let has_body = call.is("sends") && !call.options.has(&["-G", "--get"]);
    let method = call.row.value("method", &call.options).or(has_body.then_some("POST"))?.to_ascii_uppercase();
    (!READING_METHODS.contains(&method.as_str()) && urls.iter().all(is_elsewhere) && !is_query).then_some(method)
}
