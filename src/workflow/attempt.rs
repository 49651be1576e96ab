//! The model's attempt to end a phase. Its word is not proof, so what the host found decides.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::checks::CheckSource;
use super::craft::Flaw;
use super::outcome::NO_CHECKS;
use super::text::{add_new, count, some_of};
use super::{CheckReport, CheckRun, Craftsmanship, Standing, Task};

const MAX_FLAWS_SHOWN: usize = 30;
const MAX_FAILURES_NAMED: usize = 5;
const MAX_CHANGED_KEPT: usize = 200;

#[derive(Clone, Debug, Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Attempt {
    pub summary: String,
    /// A review's verdict.
    pub send_back: Option<bool>,
    pub checks: Vec<CheckRun>,
    pub flaws: Vec<Flaw>,
    pub changed: Vec<String>,
}

/// One thing that was found, as the tool's row shows it. A stored format, as part of the result's details.
#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct PhaseFinding {
    pub is_good: bool,
    pub text: String,
    pub cause: Option<String>,
}

#[derive(Default)]
pub(super) struct Examination {
    /// The phase may not end.
    pub holds: bool,
    /// What the model is told.
    pub parts: Vec<String>,
    pub findings: Vec<PhaseFinding>,
}

impl Task {
    /// Judges the checks and the flaws, and records them in the current visit.
    pub(super) fn examine(&mut self, attempt: &Attempt) -> Examination {
        let mut found = Examination::default();
        let reports = attempt.checks.iter().map(|run| self.examine_check(run, &mut found)).collect();
        if attempt.checks.is_empty() && self.phase().is_some_and(|phase| !phase.checks.is_empty()) {
            found.parts.push(NO_CHECKS.into());
            found.findings.push(PhaseFinding { is_good: false, text: NO_CHECKS.into(), cause: None });
        }
        let flaws = if self.options.craftsmanship == Craftsmanship::Off { &[][..] } else { &attempt.flaws };
        self.examine_flaws(flaws, &mut found);

        let visit = self.current();
        visit.checks = reports;
        visit.flaws = flaws.iter().take(MAX_FLAWS_SHOWN).map(|flaw| flaw.text.clone()).collect();
        visit.changed = attempt.changed.iter().take(MAX_CHANGED_KEPT).cloned().collect();
        if attempt.changed.len() > MAX_CHANGED_KEPT {
            visit.changed.push(format!("and {} more", attempt.changed.len() - MAX_CHANGED_KEPT));
        }
        found
    }

    fn examine_check(&mut self, run: &CheckRun, found: &mut Examination) -> CheckReport {
        let before = self.baseline.iter().flatten().find(|before| before.command == run.command);
        let report = run.report(before);
        let mut text = report.line();
        // These may be none of the task's business, so they hold the phase only once.
        let fresh: Vec<_> = before.filter(|_| report.standing == Standing::Worse).map_or(Vec::new(), |before| {
            run.failures_beyond(before).filter(|name| !self.raised.contains(name)).collect()
        });
        let key = format!("check: {}", run.command);
        if report.standing == Standing::Failed && run.source != CheckSource::Plan {
            found.holds = true;
        } else if report.is_failing() && (!fresh.is_empty() || !self.raised.contains(&key)) {
            if !fresh.is_empty() {
                text += &format!(" These failures are new: {}.", some_of(&fresh, MAX_FAILURES_NAMED, "; "));
            }
            text += " If that is part of the task, mend it. If not, say so: the task then ends with checks failing.";
            add_new(&mut self.raised, fresh.into_iter().chain([key]));
            found.holds = true;
        }
        let (output, cause) = match report.standing {
            Standing::Passed => (String::new(), None),
            Standing::CannotRun => (run.why_it_cannot_run(), Some(run.why_it_cannot_run())),
            _ => (run.output.clone(), run.cause.clone()),
        };
        found.parts.push(format!("{text}\n{output}").trim_end().into());
        found.findings.push(PhaseFinding { is_good: report.standing == Standing::Passed, text: report.line(), cause });
        report
    }

    fn examine_flaws(&mut self, flaws: &[Flaw], found: &mut Examination) {
        let is_strict = self.options.craftsmanship == Craftsmanship::Strict;
        let due = flaws.iter().filter(|flaw| is_strict || !self.raised.contains(&flaw.key));
        let due: Vec<_> = due.map(|flaw| flaw.text.clone()).collect();
        if due.is_empty() {
            return;
        }
        let rule = if is_strict { "each must be fixed" } else { "fix each, or say in the summary why it stays" };
        found.parts.push(format!("Craftsmanship ({rule}):\n- {}", some_of(&due, MAX_FLAWS_SHOWN, "\n- ")));
        let text = format!("Craftsmanship: {}.", count(due.len(), "finding"));
        found.findings.push(PhaseFinding { is_good: false, text, cause: due.into_iter().next() });
        add_new(&mut self.raised, flaws.iter().map(|flaw| flaw.key.clone()));
        found.holds = true;
    }
}
