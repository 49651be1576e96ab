//! The transitions. Every event is accepted in every state, and one that does not apply changes nothing.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::attempt::{Attempt, Examination, PhaseFinding};
use super::closing::{is_question, is_rejection};
use super::outcome::NAME_A_CHECK;
use super::task::VERSION;
use super::text::count;
use super::{CheckRun, END_TOOL, Ending, Pipeline, Role, Task, TaskStatus, Visit, VisitOutcome};

/// After this many attempts to end a phase have been turned down, the user gets a say.
pub const MAX_HOLDS: usize = 5;
const NO_VERDICT: &str = "A review must give a verdict. End it again with sendBack false if the change passes, or true \
    if the summary lists faults. Without the tool, the last line is REVIEW PASSED or SEND BACK.";
const TWO_VERDICTS: &str = "The summary turns the change down, but the verdict lets it pass. Send it back, or say \
    that it passes.";
const RESEND: &str = "End the phase again with the whole revised plan, which replaces this one.";
const LIMITS_LIFTED: &str = "ToolFlow's phase has ended. Its instructions and limits no longer apply.";

#[derive(Clone, Debug, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
#[tsify(rename = "TaskEvent")]
pub enum Event {
    End(Attempt),
    /// The model stopped, with these last words, and did not end the phase.
    Stop(String),
    Approve,
    /// The user wants another plan, in these words.
    Revise(String),
    /// The user enters a phase by hand.
    Enter(usize),
    Fail,
    Reset,
    Resume,
    Checkpoint(String),
    Mounted(Vec<String>),
    Baseline(Vec<CheckRun>),
    /// What the model changed between the end of the last phase and the end of the run, each as `M path`.
    ChangedAfterEnd(Vec<String>),
    /// The files are as they were at the start of a visit, or with none, as before the last rollback.
    Restored(Option<usize>, String),
}

/// What the host does next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Next {
    Nothing,
    /// The model gets the reply and goes on in this phase.
    Continue,
    /// Another phase has begun, or the task has ended.
    Moved,
    AskApproval,
    /// The model has asked the user a question.
    AwaitAnswer,
    /// The run stops until the user speaks.
    Pause,
}

#[derive(Debug, Serialize, Tsify)]
pub struct Step {
    pub task: Task,
    pub next: Next,
    /// For the model.
    pub reply: String,
    /// A warning for the user.
    pub warning: Option<String>,
    pub findings: Vec<PhaseFinding>,
}

/// A step without its task.
struct Reaction {
    next: Next,
    reply: String,
    warning: Option<String>,
    findings: Vec<PhaseFinding>,
}

fn reply(next: Next, text: impl Into<String>) -> Reaction {
    Reaction { next, reply: text.into(), warning: None, findings: Vec::new() }
}

fn nothing() -> Reaction {
    reply(Next::Nothing, "")
}

impl Task {
    pub fn step(mut self, event: Event) -> Step {
        let Reaction { next, reply, warning, findings } = self.react(event);
        Step { task: Self { version: VERSION, ..self }, next, reply, warning, findings }
    }

    fn react(&mut self, event: Event) -> Reaction {
        let is_active = self.visit().is_some();
        let is_running = is_active && !self.is_by_hand();
        match event {
            Event::End(attempt) if is_running => return self.end(attempt),
            Event::End(_) => return reply(Next::Continue, "No task is running."),
            Event::Stop(words) if is_running && !self.awaits_approval => return self.stop(&words),
            Event::Approve if self.awaits_approval => return self.advance("The user approved the plan."),
            Event::Revise(words) if self.awaits_approval => {
                self.awaits_approval = false;
                let text = format!("The user wants the plan changed.\n{RESEND}\n\n{words}");
                return reply(Next::Continue, text);
            }
            Event::Enter(phase) if phase < self.phases.len() => {
                self.enter(phase);
                return reply(Next::Moved, "");
            }
            Event::Fail if is_running => return reply(self.finish(Ending::Error), LIMITS_LIFTED),
            Event::Reset if is_active => return reply(self.finish(Ending::Reset), LIMITS_LIFTED),
            Event::Resume if !self.is_by_hand() => return self.resume(),
            Event::Checkpoint(id) if is_active => _ = self.current().checkpoint.get_or_insert(id),
            Event::Mounted(tools) if is_active => self.current().tools = tools,
            Event::Baseline(runs) if self.baseline.is_none() => return self.record_baseline(runs),
            Event::ChangedAfterEnd(changed) if self.ending == Some(Ending::Finished) => {
                let is_in_project =
                    |line: &String| line.split_once(' ').is_some_and(|it| !it.1.starts_with(['/', '~']));
                self.changed_after_end = changed.iter().any(is_in_project);
            }
            Event::Restored(visit, replaced) => return self.restored(visit, replaced),
            _ => {}
        }
        nothing()
    }

    fn record_baseline(&mut self, runs: Vec<CheckRun>) -> Reaction {
        // Said now, while the user can still do something about it.
        let warn = |run: &CheckRun| {
            format!("`{}` cannot run, so it verifies nothing: {}", run.command, run.why_it_cannot_run())
        };
        let lines: Vec<_> = runs.iter().filter(|run| run.cannot_run()).map(warn).collect();
        let without_output =
            |run: CheckRun| CheckRun { missing: run.cannot_run(), output: String::new(), cause: None, ..run };
        self.baseline = Some(runs.into_iter().map(without_output).collect());
        Reaction { warning: (!lines.is_empty()).then(|| format!("{}\n{NAME_A_CHECK}", lines.join("\n"))), ..nothing() }
    }

    fn end(&mut self, attempt: Attempt) -> Reaction {
        let at = self.current().phase;
        let summary = attempt.summary.trim();
        if summary.is_empty() {
            return self.hold("The summary is empty. The next phase sees little else, so write it.");
        }
        if self.phases[at].role == Role::Review {
            match attempt.send_back {
                None => return self.hold(NO_VERDICT),
                Some(false) if is_rejection(summary) => return self.hold(TWO_VERDICTS),
                Some(false) => {}
                Some(true) => return self.send_back(at, summary),
            }
        }
        // A model that is answered in words may send only a remark, which must not take the waiting plan's place.
        let is_remark = self.awaits_approval && 2 * summary.len() < self.plan.len();
        self.current().summary = match is_remark {
            true => format!("{}\n\nAdded since, and ahead of the above: {summary}", self.plan),
            false => summary.into(),
        };
        let Examination { holds, parts, findings } = self.examine(&attempt);
        let report = parts.join("\n\n");
        let reaction = match holds {
            true => self.hold(&format!("{report}\n\nDeal with this, then end it again.")),
            false => self.accept(at, &report),
        };
        Reaction { findings, ..reaction }
    }

    fn accept(&mut self, at: usize, report: &str) -> Reaction {
        if self.phases[at].role == Role::Plan {
            self.plan = self.current().summary.clone();
            if self.options.pipeline == Pipeline::Approved {
                self.awaits_approval = true;
                let text =
                    format!("The plan awaits the user's /toolflow approve.\nWait. If they ask for changes: {RESEND}");
                return reply(Next::AskApproval, text);
            }
        }
        self.advance(report)
    }

    fn hold(&mut self, reason: &str) -> Reaction {
        self.awaits_approval = false;
        let visit = self.current();
        // After a pause, the count starts again.
        visit.holds = visit.holds % MAX_HOLDS + 1;
        let (at, is_last) = (visit.phase, visit.holds == MAX_HOLDS);
        let text = format!("{} has not ended.\n{reason}", self.phases[at].title());
        match is_last {
            true => reply(Next::Pause, format!("{text}\n\nThe task is paused until the user says how to go on.")),
            false => reply(Next::Continue, text),
        }
    }

    fn advance(&mut self, report: &str) -> Reaction {
        let at = self.current().phase;
        self.leave(VisitOutcome::Done);
        let ended = format!("{} has ended.\n{report}", self.phases[at].title());
        let ended = ended.trim_end();
        if let Some(next) = self.phase_from(at + 1) {
            self.enter(next);
            return reply(Next::Moved, ended);
        }
        let next = self.finish(Ending::Finished);
        let (_, verdict) = self.verdict();
        reply(
            next,
            format!(
                "{ended}\n{verdict}\nChange no more files. Tell the user that verdict, and briefly what was done and what is open."
            ),
        )
    }

    fn send_back(&mut self, at: usize, findings: &str) -> Reaction {
        self.current().summary = findings.into();
        self.leave(VisitOutcome::SentBack);
        self.rounds += 1;
        if let Some(fixer) = self.fixer_before(at).filter(|_| self.rounds < self.review_rounds) {
            self.enter(fixer);
            return reply(Next::Moved, format!("The findings go back to {}.", self.phases[fixer].title()));
        }
        let rounds = count(self.rounds, "round");
        let text =
            format!("The task has stopped after {rounds}.\nFix nothing more: tell the user what is still wrong.");
        reply(self.finish(Ending::Stopped), text)
    }

    fn finish(&mut self, ending: Ending) -> Next {
        self.leave(VisitOutcome::Left);
        self.ending = Some(ending);
        Next::Moved
    }

    fn stop(&mut self, words: &str) -> Reaction {
        let title = self.phase().map(|phase| phase.title()).unwrap_or_default();
        if is_question(words) {
            return reply(Next::AwaitAnswer, "");
        } else if std::mem::replace(&mut self.current().reminded, true) {
            return reply(Next::Pause, "");
        }
        let text = format!("{title} is still open. Finish it and end it ({END_TOOL}), or ask the user what you need.");
        reply(Next::Continue, text)
    }

    fn resume(&mut self) -> Reaction {
        let last = self.current().phase;
        let phase = match self.ending {
            None => return reply(Next::Continue, ""),
            Some(Ending::Finished) if self.verdict().0 == TaskStatus::Complete => return nothing(),
            Some(Ending::Finished) => self.skipped_phase().or(self.examined().map(|it| it.phase)).unwrap_or(last),
            Some(Ending::Stopped) => self.fixer_before(last).unwrap_or(last),
            Some(Ending::Error | Ending::Reset) => last,
        };
        self.rounds = 0;
        self.enter(phase);
        reply(Next::Moved, "")
    }

    fn restored(&mut self, visit: Option<usize>, replaced: String) -> Reaction {
        let target = visit.and_then(|index| self.visits.get(index)).map(|visit| visit.phase);
        let now = self.visit().map(|visit| visit.phase);
        let phase = target.or(self.undo_phase).filter(|phase| now.is_some_and(|now| now != *phase));
        (self.undo, self.undo_phase) = (Some(replaced), now);
        // A task that has ended stays so, but can be resumed where its files now stand.
        if let Some(index) = visit.filter(|&index| index > 0 && now.is_none() && !self.is_by_hand())
            && let Some(Visit { phase, checkpoint, .. }) = self.visits.get(index).cloned()
        {
            self.enter(phase);
            self.current().checkpoint = checkpoint;
            self.finish(Ending::Reset);
        }
        // A mode that was entered by hand is left only by hand.
        let Some(phase) = phase.filter(|_| !self.is_by_hand()) else { return reply(Next::Nothing, String::new()) };
        self.enter(phase);
        reply(Next::Moved, String::new())
    }
}
