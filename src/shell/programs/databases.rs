//! Shells of databases that live in one file. They stay opaque: this only finds the writes that are spelt out.

use super::Call;
use super::options::is_among;
use crate::shell::machine::Machine;

const WRITES: &[&str] = &[
    "insert", "update", "delete", "replace", "create", "alter", "drop", "truncate", "vacuum", "reindex", ".import",
    ".restore",
];

impl Machine<'_> {
    pub(super) fn database(&mut self, call: &Call) {
        let Some((file, statements)) = call.subjects().split_first() else { return };
        let given = call.options.values(&["-cmd", "-c"]).into_iter().chain(statements.iter().map(String::as_str));
        let script = given.chain([self.input.as_str()]).collect::<Vec<_>>().join(";").to_ascii_lowercase();
        let is_plain_file = !file.starts_with(":memory:") && !file.starts_with("file:");
        let is_read_only = call.arguments.iter().any(|word| call.row.lists("keeps", word));
        if is_plain_file && !is_read_only && writes(&script) {
            self.write(file);
        }
    }
}

fn writes(script: &str) -> bool {
    // Between quotes, `;` is only text.
    let code: String = script.split('\'').step_by(2).collect();
    let words = || code.split(|letter: char| letter == ';' || letter.is_whitespace());
    let mut verbs = code.split([';', '\n']).filter_map(|statement| statement.split_whitespace().next());
    verbs.any(|verb| is_among(WRITES, verb)) && !words().any(|word| is_among(&["rollback", "temp", "temporary"], word))
}
