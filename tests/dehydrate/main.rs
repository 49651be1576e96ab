//! Digests, from the engine's public interface.

mod asked_for;
mod bad_input;
mod cause;
mod corpus;
mod intent;
mod json;
mod naming;
mod properties;
mod pytest;
mod quoting;
mod reruns;
mod user_settings;

use serde_json::{Value, json};
use toolflow::dehydrate::{Call, Closing, Dehydrator, Findings, Outcome};

/// What Pi keeps of a long output.
const PI_TAIL: usize = 50 * 1024;

/// One shell command's result on its way through the engine.
struct Run {
    call: Call,
    settings: Value,
    previous: Option<Findings>,
    chunk: usize,
}

fn shell(command: &str, exit_code: i32) -> Run {
    let status = format!("Command exited with code {exit_code}");
    let call = Call { tool: "bash".into(), is_shell: true, input: command.into(), status, ..Call::default() };
    Run { call: Call { failed: exit_code != 0, ..call }, settings: json!({}), previous: None, chunk: 1 << 16 }
}

impl Run {
    fn outcome(self, output: impl AsRef<[u8]>) -> Outcome {
        let output = output.as_ref();
        let (settings, problems) = toolflow::config::read(json!({ "dehydrate": self.settings }));
        assert_eq!(problems, [""; 0]);
        let call = Call { truncated: output.len() > PI_TAIL, ..self.call };
        let Some(mut digester) = Dehydrator::new(settings.dehydrate).start(call) else { return Outcome::default() };
        output.chunks(self.chunk).for_each(|chunk| digester.feed(chunk));
        let baseline = String::from_utf8_lossy(&output[output.len().saturating_sub(PI_TAIL)..]);
        digester.finish(&Closing { archive: "full.log".into(), previous: self.previous }, baseline.as_bytes())
    }

    /// Nothing, when the output passes whole.
    fn digest(self, output: impl AsRef<[u8]>) -> Option<String> {
        self.outcome(output).digest.map(|digest| digest.text)
    }
}

fn passes(count: usize) -> String {
    (0..count).map(|n| format!("test cart::handles_error_{n} ... ok\n")).collect()
}

/// Checks that there is a digest, that it has each of `shown`, and that it has none of `hidden`.
#[track_caller]
fn check(digest: Option<String>, shown: &[&str], hidden: &[&str]) {
    let digest = digest.expect("a digest");
    for text in shown {
        assert!(digest.contains(text), "{text:?} is missing from:\n{digest}");
    }
    for text in hidden {
        assert!(!digest.contains(text), "{text:?} should not be in:\n{digest}");
    }
}
