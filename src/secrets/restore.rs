//! Turns the placeholders in a call's arguments into values again.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::placeholder::{Placeholder, placeholders};
use super::{Masker, command};
use crate::shell::Disk;

/// The arguments, of any tool, that hold a shell command, and those that hold code in some other language.
const COMMAND_ARGUMENTS: &[&str] = &["command", "cmd"];
const CODE_ARGUMENTS: &[&str] = &["code", "expression", "function", "script", "sql"];

#[derive(Debug, Default, Deserialize, Tsify)]
pub struct MaskedCall {
    pub tool: String,
    /// The file that the call works on.
    #[tsify(optional)]
    pub path: Option<String>,
    /// Strings of the input, each with the name of its argument.
    pub arguments: Vec<(String, String)>,
}

#[derive(Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct NotRestored {
    /// For the model.
    pub reason: String,
    /// For the call's row.
    pub cause: String,
    /// The placeholders whose values are not known, if that is why.
    pub unknown: Vec<String>,
}

impl Masker {
    /// The arguments with their real values.
    pub fn restore(&self, call: &MaskedCall, disk: &dyn Disk) -> Result<Vec<String>, NotRestored> {
        // What the file itself holds is its text and no placeholder: it may be a test, a manual or a saved session.
        let file = call.path.as_ref().and_then(|path| disk.read(&self.absolute(path))).unwrap_or_default();
        let in_file: Vec<_> = placeholders(&file).map(|found| found.text).collect();
        let value_of = |found: &Placeholder| -> Option<String> {
            if in_file.contains(&found.text) { Some(found.text) } else { self.searcher.known.value(found.tag) }
                .map(String::from)
        };
        let all = call.arguments.iter().flat_map(|(_, text)| placeholders(text));
        let unknown: Vec<String> = all.filter(|found| value_of(found).is_none()).map(|it| it.text.into()).collect();
        if let Some(first) = unknown.first() {
            let reason = format!(
                "{first} stands for a secret whose value is not known any more, or it was miscopied, so nothing ran.\n\
                 Read the file or run the command that showed it again, and use the placeholder that you get."
            );
            return Err(NotRestored { reason, cause: "a masked value is not known".into(), unknown });
        }

        let restore = |(argument, text): &(String, String)| {
            let values: Vec<_> = placeholders(text).filter_map(|found| value_of(&found)).collect();
            let is_command = COMMAND_ARGUMENTS.contains(&argument.as_str());
            let written = if is_command && call.tool != "powershell" {
                command::quote(text, &values)
            } else {
                let is_code = is_command || CODE_ARGUMENTS.contains(&argument.as_str());
                values.into_iter().map(|value| (!is_code || command::is_inert(&value)).then_some(value)).collect()
            };
            let (mut restored, mut copied) = (String::new(), 0);
            for (found, value) in placeholders(text).zip(written) {
                restored += &text[copied..found.range.start];
                restored += &value.ok_or_else(|| not_text(&found, &call.tool))?;
                copied = found.range.end;
            }
            Ok(restored + &text[copied..])
        };
        call.arguments.iter().map(restore).collect()
    }
}

fn not_text(Placeholder { text, label, .. }: &Placeholder, tool: &str) -> NotRestored {
    let remedy = if tool == "bash" {
        format!(
            "Start the command with `export {label}={text};` and use \"${label}\", or have the script read that \
             variable from its environment. To change a file, use the edit tool."
        )
    } else {
        format!("Have the code read the variable {label} from its environment, or from the file that holds it.")
    };
    let reason = format!("The value of {text} could be read as code where it stands, so nothing ran.\n{remedy}");
    NotRestored { reason, cause: format!("{label} could be read as code"), unknown: Vec::new() }
}
