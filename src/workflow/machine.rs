//! The transitions. Every event is accepted in every state, and one that does not apply changes nothing.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::craft::Flaw;
use super::text::{add_new, count, has_any, one_line, some_of};
use super::{CheckRun, Craftsmanship, END_TOOL, Ending, Outcome, Pipeline, Role, Standing, Task, Visit};

/// After this many attempts to end a phase have been turned down, the user gets a say.
pub const MAX_HOLDS: usize = 5;
const MAX_FLAWS_SHOWN: usize = 30;
const MAX_CHANGED_KEPT: usize = 200;
const ASKING: &[&str] =
    &["let me know", "please confirm", "please choose", "please tell me", "please provide", "please clarify"];

/// The model's attempt to end a phase, with what the host found when it looked for itself.
#[derive(Clone, Debug, Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Attempt {
    pub summary: String,
    pub send_back: bool,
    pub checks: Vec<CheckRun>,
    pub flaws: Vec<Flaw>,
    pub changed: Vec<String>,
}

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
    /// The run stops until the user speaks.
    Pause,
}

#[derive(Debug, Serialize, Tsify)]
pub struct Step {
    pub task: Task,
    pub next: Next,
    /// For the model.
    pub reply: String,
    /// For the user.
    pub notice: String,
}

struct Said(Next, String, String);

fn nothing() -> Said {
    Said(Next::Nothing, String::new(), String::new())
}

fn reply(next: Next, text: impl Into<String>) -> Said {
    Said(next, text.into(), String::new())
}

impl Task {
    pub fn step(mut self, event: Event) -> Step {
        let Said(next, reply, notice) = self.react(event);
        Step { task: self, next, reply, notice }
    }

    fn react(&mut self, event: Event) -> Said {
        let is_active = self.visit().is_some();
        let is_running = is_active && !self.is_by_hand();
        match event {
            Event::End(attempt) if is_running => return self.end(attempt),
            Event::End(_) => return reply(Next::Continue, "No task is running."),
            Event::Stop(words) if is_running && !self.awaits_approval => return self.stop(&words),
            Event::Approve if self.awaits_approval => return self.advance("The user approved the plan.".into()),
            Event::Revise(words) if self.awaits_approval => {
                self.awaits_approval = false;
                let text = format!("The user wants the plan changed. {RESEND}\n\n{words}");
                return reply(Next::Continue, text);
            }
            Event::Enter(phase) if phase < self.phases.len() => {
                self.enter(phase);
                return reply(Next::Moved, "");
            }
            Event::Fail if is_running => {
                let notice = "The task stopped on an error, and your tools are back. /toolflow resume picks it up; a plain reply goes on without its phases and checks.";
                return Said(self.finish(Ending::Error), LIMITS_LIFTED.into(), notice.into());
            }
            Event::Reset if is_active => {
                let what = if self.is_by_hand() { "Left the phase" } else { "Ended the task" };
                let notice = format!("{what}. Your tools are back, and the files are as they were left.");
                return Said(self.finish(Ending::Reset), LIMITS_LIFTED.into(), notice);
            }
            Event::Resume if !self.is_by_hand() => return self.resume(),
            Event::Checkpoint(id) if is_active => _ = self.current().checkpoint.get_or_insert(id),
            Event::Mounted(tools) if is_active => self.current().tools = tools,
            Event::Baseline(mut runs) if self.baseline.is_none() => {
                runs.iter_mut().for_each(|run| run.output.clear());
                self.baseline = Some(runs);
            }
            Event::Restored(visit, replaced) => return self.restored(visit, replaced),
            _ => {}
        }
        nothing()
    }

    fn current(&mut self) -> &mut Visit {
        self.visits.last_mut().expect("a task starts in a phase")
    }

    fn end(&mut self, attempt: Attempt) -> Said {
        let at = self.current().phase;
        let role = self.phases[at].role;
        let summary = attempt.summary.trim();
        if summary.is_empty() {
            return self.hold("The summary is empty. The next phase sees little else, so write it.".into());
        }
        // A model that is answered in words may send only a remark, which must not take the waiting plan's place.
        let is_remark = self.awaits_approval && 2 * summary.len() < self.plan.len();
        let summary = if is_remark {
            format!("{}\n\nAdded since, and ahead of the above: {summary}", self.plan)
        } else {
            summary.into()
        };
        self.current().summary.clone_from(&summary);
        if attempt.send_back && role == Role::Review {
            return self.send_back(at);
        }
        let (is_held, report) = self.examine(at, &attempt);
        if is_held {
            let title = self.phases[at].title();
            return self
                .hold(format!("{title} has not ended.\n\n{report}\n\n{NEXT}Deal with this, then end it again."));
        }
        if role == Role::Plan {
            self.plan = summary;
            if self.options.pipeline == Pipeline::Approved {
                self.awaits_approval = true;
                let notice = "The plan awaits you: /toolflow approve, or say what to change.";
                let text = format!(
                    "The plan awaits the user's /toolflow approve.\n{NEXT}Wait. If they ask for changes: {RESEND}"
                );
                return Said(Next::AskApproval, text, notice.into());
            }
        }
        self.advance(report)
    }

    /// Records the checks and the flaws. Returns whether they hold the phase, and what to say of them.
    fn examine(&mut self, at: usize, attempt: &Attempt) -> (bool, String) {
        let (mut is_held, mut parts, mut reports) = (false, Vec::new(), Vec::new());
        for run in &attempt.checks {
            let before = self.baseline.iter().flatten().find(|before| before.command == run.command);
            let report = run.report(before);
            // The task may have added failures to a check that failed already. Names can vary, so this is said once.
            let fresh: Vec<_> = run.failures_beyond(before).filter(|name| !self.raised.contains(name)).collect();
            let is_worse = report.standing == Standing::Worse && !fresh.is_empty();
            let mut part = report.line();
            if is_worse {
                part += &format!(" These failures are new: {}.", some_of(&fresh, 5, "; "));
                self.raised.extend(fresh);
            }
            is_held |= is_worse || report.standing == Standing::Failed;
            parts.push(if run.passed { part } else { format!("{part}\n{}", run.output.trim_end()) });
            reports.push(report);
        }
        if attempt.checks.is_empty() && !self.phases[at].checks.is_empty() {
            parts.push(NO_CHECKS.into());
        }

        let flaws = if self.options.craftsmanship == Craftsmanship::Off { &[][..] } else { &attempt.flaws };
        let is_strict = self.options.craftsmanship == Craftsmanship::Strict;
        let due = flaws.iter().filter(|flaw| is_strict || !self.raised.contains(&flaw.key));
        let due: Vec<_> = due.map(|flaw| flaw.text.clone()).collect();
        if !due.is_empty() {
            let rule = if is_strict { "each must be fixed" } else { "fix each, or say in the summary why it stays" };
            parts.push(format!("Craftsmanship ({rule}):\n- {}", some_of(&due, MAX_FLAWS_SHOWN, "\n- ")));
            add_new(&mut self.raised, flaws.iter().map(|flaw| flaw.key.clone()));
            is_held = true;
        }
        let visit = self.current();
        visit.checks = reports;
        visit.flaws = flaws.iter().take(MAX_FLAWS_SHOWN).map(|flaw| flaw.text.clone()).collect();
        visit.changed = attempt.changed.iter().take(MAX_CHANGED_KEPT).cloned().collect();
        if attempt.changed.len() > MAX_CHANGED_KEPT {
            visit.changed.push(format!("and {} more", attempt.changed.len() - MAX_CHANGED_KEPT));
        }
        (is_held, parts.join("\n\n"))
    }

    fn hold(&mut self, text: String) -> Said {
        self.awaits_approval = false;
        let visit = self.current();
        visit.holds += 1;
        if visit.holds < MAX_HOLDS {
            return reply(Next::Continue, text);
        }
        visit.holds = 0;
        let notice = format!(
            "The task is paused: the phase could not end in {MAX_HOLDS} attempts. Say how to go on, move on with \
            /toolflow phase <name>, or end it with /toolflow reset.{}",
            self.evidence()
        );
        Said(Next::Pause, format!("{text}\n\nThe task is paused until the user says how to go on."), notice)
    }

    fn advance(&mut self, report: String) -> Said {
        let at = self.current().phase;
        self.leave(Outcome::Done);
        let ended = format!("{} has ended.\n{report}", self.phases[at].title());
        let ended = ended.trim_end();
        if let Some(next) = self.phase_from(at + 1) {
            self.enter(next);
            return reply(Next::Moved, ended);
        }
        let text =
            format!("{ended}\nThe task is complete.\n{NEXT}Tell the user briefly what was done, and what is open.");
        Said(self.finish(Ending::Complete), text, format!("Task complete.{}", self.evidence()))
    }

    fn send_back(&mut self, at: usize) -> Said {
        self.leave(Outcome::SentBack);
        self.rounds += 1;
        if let Some(fixer) = self.fixer_before(at).filter(|_| self.rounds < self.review_rounds) {
            self.enter(fixer);
            return reply(Next::Moved, format!("The findings go back to {}.", self.phases[fixer].title()));
        }
        let (title, rounds) = (self.phases[at].title(), count(self.rounds, "round"));
        let notice = format!(
            "The task has stopped: {title} still has findings after {rounds}.\n{}\n\
            /toolflow resume goes on, and /toolflow rollback takes the changes back.",
            one_line(&self.current().summary, 600)
        );
        let text =
            format!("The task has stopped after {rounds}.\n{NEXT}Fix nothing more: tell the user what is still wrong.");
        Said(self.finish(Ending::Stopped), text, notice)
    }

    fn finish(&mut self, ending: Ending) -> Next {
        self.leave(Outcome::Left);
        self.ending = Some(ending);
        Next::Moved
    }

    fn stop(&mut self, words: &str) -> Said {
        let title = self.phase().map(|phase| phase.title()).unwrap_or_default();
        if is_question(words) {
            return reply(Next::Pause, "");
        } else if std::mem::replace(&mut self.current().reminded, true) {
            let notice = format!("The task is paused in {title}. Reply to go on, or end it with /toolflow reset.");
            return Said(Next::Pause, String::new(), notice);
        }
        let text = format!("{title} is still open. Finish it and end it ({END_TOOL}), or ask the user what you need.");
        reply(Next::Continue, text)
    }

    fn resume(&mut self) -> Said {
        let last = self.current().phase;
        let phase = match self.ending {
            None => return reply(Next::Continue, ""),
            Some(Ending::Complete) => return nothing(),
            Some(Ending::Stopped) => self.fixer_before(last).unwrap_or(last),
            Some(Ending::Error | Ending::Reset) => last,
        };
        self.rounds = 0;
        self.enter(phase);
        reply(Next::Moved, "")
    }

    fn restored(&mut self, visit: Option<usize>, replaced: String) -> Said {
        let target = visit.and_then(|index| self.visits.get(index)).map(|visit| visit.phase);
        let now = self.visit().map(|visit| visit.phase);
        let text = match target {
            Some(phase) => format!("rolled the project's files back to the start of {}", self.phases[phase].title()),
            None => "undid the last rollback".into(),
        };
        let text = format!("The user {text}. Read a file again before you rely on it.");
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
        let Some(phase) = phase.filter(|_| !self.is_by_hand()) else { return reply(Next::Nothing, text) };
        self.enter(phase);
        reply(Next::Moved, text)
    }

    /// What is known of the result, apart from the model's word.
    pub(super) fn evidence(&self) -> String {
        let Some(visit) = self.examined() else { return String::new() };
        let has_checks = |visit: &Visit| !self.phases[visit.phase].checks.is_empty() && !visit.summary.is_empty();
        let checked = if has_checks(visit) { Some(visit) } else { self.visits.iter().rfind(|it| has_checks(it)) };
        let mut lines: Vec<_> = checked.iter().flat_map(|it| &it.checks).map(|check| check.line()).collect();
        if lines.is_empty() && checked.is_some() {
            lines.push(NO_CHECKS.into());
        } else if checked.is_some_and(|it| it.phase < visit.phase) {
            let title = self.phases[visit.phase].title();
            lines.push(format!("That was before {title}, which can change files and runs no checks."));
        }
        if !visit.flaws.is_empty() {
            lines.push(format!("Craftsmanship findings that stand:\n- {}", some_of(&visit.flaws, 10, "\n- ")));
        }
        lines.iter().map(|line| format!("\n{line}")).collect()
    }
}

pub(super) const NO_CHECKS: &str = "No checks found, so nothing was verified.";
/// Opens a line that is only for the model, which the tool's row leaves out.
const NEXT: &str = "Next: ";
const RESEND: &str = "End the phase again with the whole revised plan, which replaces this one.";
const LIMITS_LIFTED: &str = "ToolFlow's phase has ended. Its instructions and limits no longer apply.";

/// A question may be followed by a list of choices, or by one closing line.
fn is_question(words: &str) -> bool {
    let is_choice = |line: &&str| line.starts_with(['-', '*', '•']) && !line.starts_with("**") || is_numbered(line);
    let lines = || words.lines().map(str::trim).filter(|line| !line.is_empty()).rev();
    let choices = lines().take_while(is_choice).count();
    lines().take(choices + 2).any(|line| {
        let asks = line.trim_end_matches(['*', '_', ')', '"']).ends_with(['?', '؟']) || line.contains('？');
        asks || line.contains("? ") && !line.contains(" ? ") || has_any(ASKING, &line.to_ascii_lowercase())
    })
}

fn is_numbered(line: &str) -> bool {
    matches!(line.as_bytes(), [first, b'.' | b')', ..] if first.is_ascii_alphanumeric())
}
