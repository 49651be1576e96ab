//! Turns a long log into a digest of its failure: intent -> read -> judge -> select -> render.
//!
//! ```
//! use toolflow::dehydrate::{Call, Closing, Dehydrator};
//!
//! let log = format!("src/cart.c:7:3: error: 'total' undeclared\n{}", "Compiling another file\n".repeat(200));
//! let call = Call { tool: "bash".into(), is_shell: true, input: "make".into(), ..Call::default() };
//! let mut digester = Dehydrator::default().start(Call { failed: true, ..call }).unwrap();
//! digester.feed(log.as_bytes());
//! let outcome = digester.finish(&Closing { archive: "1.log".into(), previous: None }, log.as_bytes());
//! assert!(outcome.digest.unwrap().text.contains("L1:\nsrc/cart.c:7:3: error: 'total' undeclared\n"));
//! ```

mod intent;
mod judge;
mod lists;
mod pattern;
mod read;
mod render;
mod rerun;
mod select;
mod settings;
#[cfg(not(target_arch = "wasm32"))]
pub mod tuning;

use std::rc::Rc;

use crate::tokens;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use intent::Intent;
use pattern::Pattern;
use read::{Log, Stream};
pub use rerun::Findings;
pub use settings::DehydrateSettings;

/// A digest that saves less than this share is not worth what it leaves out.
const LEAST_SAVING: f64 = 0.15;

/// In bytes: the length from which a text's tokens are counted in samples, and the length of each.
const SAMPLED_FROM: usize = 16_000;
const SAMPLE: usize = 512;
/// Stands in place of the status when a pipe or a script has hidden a failure.
const HIDDEN_FAILURE: &str = "The output reports errors, although the command exited with code 0.";

/// A finished tool call.
#[derive(Clone, Debug, Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Call {
    pub tool: String,
    pub is_shell: bool,
    /// A shell's command, or another tool's arguments as JSON.
    pub input: String,
    pub failed: bool,
    /// How a shell command ended, in Pi's words.
    pub status: String,
    /// Whether a time-out or an abort stopped it.
    pub interrupted: bool,
    /// Whether Pi would send only a part of the output.
    pub truncated: bool,
}

#[derive(Debug, Default, Deserialize, Tsify)]
pub struct Closing {
    /// Where the output will be archived if there is a digest.
    pub archive: String,
    /// What the last run of the same call found.
    #[tsify(optional)]
    pub previous: Option<Findings>,
}

#[derive(Debug, Default, Serialize, Tsify)]
pub struct Outcome {
    #[tsify(optional)]
    pub digest: Option<Digest>,
    /// The comparison with the last run, when there is no digest to hold it.
    #[tsify(optional)]
    pub note: Option<String>,
    /// What to pass as `previous` next time.
    #[tsify(optional)]
    pub findings: Option<Findings>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct Digest {
    pub text: String,
    pub saving: Saving,
}

/// What one digest replaced. The baseline is the text that Pi would have sent, not the whole log.
#[derive(Clone, Debug, Default, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Saving {
    pub log_lines: u64,
    pub log_bytes: u64,
    pub baseline_bytes: u64,
    pub baseline_tokens: u64,
    pub sent_bytes: u64,
    pub sent_tokens: u64,
}

#[derive(Default)]
pub struct Dehydrator {
    settings: Rc<DehydrateSettings>,
}

impl Dehydrator {
    pub fn new(settings: DehydrateSettings) -> Self {
        Self { settings: Rc::new(settings) }
    }

    /// Returns nothing for a call whose result must arrive as it is, whatever it holds.
    pub fn start(&self, call: Call) -> Option<Digester> {
        let settings = Rc::clone(&self.settings);
        let exempt = Pattern::any_matches(&settings.exempt_tools, &call.tool)
            || (call.is_shell && Pattern::any_matches(&settings.exempt_commands, &call.input));
        if !settings.enabled || exempt {
            return None;
        }
        let intent = intent::of(&call);
        (intent != Intent::Read).then(|| Digester {
            stream: Stream::new(settings.keep.clone()),
            call,
            intent,
            settings,
        })
    }
}

pub struct Digester {
    call: Call,
    intent: Intent,
    stream: Stream,
    settings: Rc<DehydrateSettings>,
}

impl Digester {
    pub fn feed(&mut self, chunk: &[u8]) {
        self.stream.feed(chunk);
    }

    /// `baseline` is the text that Pi would send.
    pub fn finish(self, closing: &Closing, baseline: &[u8]) -> Outcome {
        let Self { call, intent, stream, settings } = self;
        let is_long = stream.exceeds(settings.threshold_lines.get(), settings.threshold_bytes.get());
        if !is_long && !call.failed && closing.previous.is_none() {
            return Outcome::default();
        }
        let log = stream.finish();
        let judgement = judge::judge(&log, &call);
        let mut findings = settings.compare_reruns.then(|| Findings::of(&log, &judgement, &call)).flatten();
        let (comparison, streak) = match (&mut findings, &closing.previous) {
            (Some(now), Some(then)) => (now.compare(then), now.continue_streak(then)),
            _ => (None, None),
        };

        let wanted_whole = intent == Intent::Probe && !call.failed;
        let digest = (is_long && !wanted_whole && judge::is_log(&log, &judgement, &call, intent))
            .then(|| {
                let is_hidden = call.is_shell && judgement.failing && !call.failed;
                let status = if is_hidden { HIDDEN_FAILURE } else { &call.status };
                let opening = [Some(status), streak.as_deref(), comparison.as_deref()].map(Option::unwrap_or_default);
                let selection = select::select(&log, &judgement, (&call, intent), &settings, None);
                render::render(&selection, &opening, &closing.archive)
            })
            .and_then(|text| worthwhile(text, &log, baseline));

        // Between two short outputs the model sees the difference for itself.
        let last_was_digested = closing.previous.as_ref().is_some_and(|previous| previous.digested);
        let note = streak.or(comparison.filter(|_| last_was_digested)).filter(|_| digest.is_none());
        if let Some(findings) = &mut findings {
            findings.digested = digest.is_some();
        }
        Outcome { note, digest, findings }
    }
}

/// The one line of a failed command's output that best says why, for a row in the terminal.
pub fn cause(output: &[u8]) -> Option<String> {
    let log = Log::read(output);
    judge::judge(&log, &Call { failed: true, ..Call::default() }).cause(&log).map(String::from)
}

/// Counting all of a long text would take as long as its digest, so a quarter of it stands for the whole.
fn sampled_tokens(text: &[u8]) -> usize {
    if text.len() < SAMPLED_FROM {
        return tokens::estimate(text);
    }
    let (tokens, bytes) = text
        .chunks(SAMPLE)
        .step_by(4)
        .fold((0, 0), |sum, sample| (sum.0 + tokens::estimate(sample), sum.1 + sample.len()));
    (tokens as f64 * text.len() as f64 / bytes as f64) as usize
}

fn worthwhile(text: String, log: &Log, baseline: &[u8]) -> Option<Digest> {
    (text.len() as f64 <= (1.0 - LEAST_SAVING) * baseline.len() as f64).then_some(())?;
    let saving = Saving {
        log_lines: log.total_lines,
        log_bytes: log.total_bytes,
        baseline_bytes: baseline.len() as u64,
        baseline_tokens: sampled_tokens(baseline) as u64,
        sent_bytes: text.len() as u64,
        sent_tokens: tokens::estimate(&text) as u64,
    };
    (saving.sent_tokens < saving.baseline_tokens).then_some(Digest { text, saving })
}
