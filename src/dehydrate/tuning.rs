//! The steps of a digest, apart, so that dev/examples/tune.rs can read a log once and try many weights on it.

use super::intent::{self, Intent};
use super::judge::{self, Judgement};
use super::read::{self, Log};
use super::select::{self, scorer};
use super::{Call, DehydrateSettings, render};

pub use scorer::{FEATURES, Term};

pub struct Run {
    call: Call,
    intent: Intent,
    log: Log,
    judgement: Judgement,
}

impl Run {
    pub fn read(call: Call, output: &[u8]) -> Self {
        let log = Log::read(output);
        Self { intent: intent::of(&call), judgement: judge::judge(&log, &call), call, log }
    }

    /// The text and the features of each line that the scorer weighs.
    pub fn describe(&self, mut each: impl FnMut(&str, [Term; FEATURES])) {
        scorer::describe(&self.log, &self.judgement, |index, terms| each(self.log.text(&self.log.lines[index]), terms));
    }

    /// Each cue's section and phrase, and whether the log has it.
    pub fn cues(&self) -> impl Iterator<Item = (String, bool)> {
        let phrases = read::phrases(self.log.lines.iter().map(|line| self.log.unlabelled(line)));
        phrases.into_iter().map(|(cue, phrase, is_found)| (format!("{cue:?}: {phrase}"), is_found))
    }

    pub fn digest(&self, weights: Option<&[f32; FEATURES]>) -> String {
        let settings = DehydrateSettings::default();
        let selection = select::select(&self.log, &self.judgement, (&self.call, self.intent), &settings, weights);
        render::render(&selection, &[&self.call.status], ".pi/toolflow/runs/5f0c27ab-1.log")
    }
}
