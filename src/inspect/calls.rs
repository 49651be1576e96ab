//! `/llm-stats`: a row for each model call, and the likely cause wherever less was read from the prompt cache.

use super::{UNFOLDED_ROWS, estimated, shed_summary, shortened};
use crate::context::cost::Usage;
use crate::ledger::events::{ModelRequest, RequestPurpose, SessionEvent};
use crate::report::{Line, Report, Tone, counted, grouped};

/// Most providers keep a cache this long, in seconds.
const USUAL_CACHE_LIFE: f64 = 300.0;
const STARTER_WIDTH: usize = 16;

/// `clock` is the first call's local time.
pub fn report(events: &[SessionEvent], clock: &str) -> Report {
    // Each with its index among the events.
    let (places, calls): (Vec<usize>, Vec<&ModelRequest>) = (events.iter().enumerate())
        .filter_map(|(place, event)| if let SessionEvent::Request(call) = event { Some((place, call)) } else { None })
        .unzip();
    if calls.is_empty() {
        return Report::sentence("The model has not been called on this branch yet.");
    }
    let number = |value: f64| grouped(value as u64);
    let width = |field: fn(&Usage) -> f64, title: &str| {
        number(calls.iter().map(|call| field(&call.usage)).fold(0.0, f64::max)).len().max(title.len())
    };
    let fresh = width(|usage| usage.input, "fresh");
    let read = width(|usage| usage.cache_read, "cacheR");
    let written = width(|usage| usage.cache_write, "cacheW");
    let whole = width(Usage::whole_input, "input");
    let has_writes = calls.iter().any(|call| call.usage.cache_write > 0.0);
    let index = calls.len().to_string().len();
    let row = |tone, read_tone, [nth, since, starter, a, b, c, sum]: [&str; 7]| {
        let writes = if has_writes { format!(" + {c:>written$}") } else { String::new() };
        Line::of(tone, format!("{nth:>index$} {since:>8}  {starter:<STARTER_WIDTH$} {a:>fresh$} + "))
            .and(read_tone, format!("{b:>read$}"))
            .and(tone, format!("{writes} = {sum:>whole$}"))
            .in_table(index + 11, STARTER_WIDTH)
    };

    let mut report = Report::titled(format!("{} on this branch", counted(calls.len(), "model call")));
    report.push(row(Tone::Muted, Tone::Muted, ["#", "after", "started by", "fresh", "cacheR", "cacheW", "input"]));
    // The last call that reached the conversation's cache.
    let mut cached: Option<usize> = None;
    let mut drops = 0;
    for (at, call) in calls.iter().enumerate() {
        let ModelRequest { usage, .. } = call;
        let counts = call.purpose != RequestPurpose::Separate && usage.whole_input() > 0.0;
        let shrunk = cached.filter(|&last| counts && usage.cache_read < calls[last].usage.cache_read);
        let tone = match shrunk {
            Some(last) if usage.cache_read < calls[last].usage.cache_read / 2.0 => Tone::Error,
            Some(_) => Tone::Warning,
            None => Tone::Plain,
        };
        let since = at.checked_sub(1).map_or(clock.into(), |before| elapsed(call.at - calls[before].at));
        let [a, b, c, sum] = [usage.input, usage.cache_read, usage.cache_write, usage.whole_input()].map(number);
        let starter = shortened(&call.started_by, STARTER_WIDTH);
        let mut line = row(Tone::Plain, tone, [&(at + 1).to_string(), &since, &starter, &a, &b, &c, &sum]);
        let between = |before: usize| &events[places[before]..places[at]];
        if let Some(last) = shrunk {
            drops += 1;
            let share = (100.0 - 100.0 * usage.cache_read / calls[last].usage.cache_read).ceil() as u32;
            line = line.and(tone, format!("  ↓{share}% {}", causes(calls[last], between(last), call)));
        }
        let shed = at.checked_sub(1).map_or(0.0, |before| between(before).iter().map(shed_tokens).sum());
        if shed > 0.0 {
            line = line.and(Tone::Muted, format!("  {} shed", estimated(shed as usize)));
        }
        if call.purpose == RequestPurpose::ReadBack {
            line = line.and(Tone::Muted, "  only read back");
        }
        if let Some(failure) = &call.failure {
            line = line.and(Tone::Muted, format!("  {failure}"));
        }
        report.push(line.folded_if(at + UNFOLDED_ROWS < calls.len()));
        cached = if counts { Some(at) } else { cached };
    }

    let total = |field: fn(&Usage) -> f64| calls.iter().map(|call| field(&call.usage)).sum::<f64>();
    let (input, read) = (total(Usage::whole_input), total(|usage| usage.cache_read));
    let share = (100.0 * read / input.max(1.0)) as u32;
    let shrank = if drops > 0 { format!(", which shrank {}", counted(drops, "time")) } else { String::new() };
    report.say(Tone::Muted, format!("{} input tokens in all, {share}% from the cache{shrank}.", number(input)));
    if let Some(summary) = shed_summary(events) {
        report.say(Tone::Muted, summary);
    }
    report
}

fn shed_tokens(event: &SessionEvent) -> f64 {
    if let SessionEvent::Shed { saved, .. } = event { *saved } else { 0.0 }
}

/// Why `call` may have read less from the cache than `last` did.
fn causes(last: &ModelRequest, between: &[SessionEvent], call: &ModelRequest) -> String {
    use SessionEvent::*;
    let is_switched = call.model != last.model;
    // Pi's prompt names the model and lists the tools, so it changes with them.
    let explains_prompt = is_switched || between.iter().any(|event| matches!(event, ToolsChanged));
    let is_handed_off = between.iter().any(|event| matches!(event, HandOff(_)));
    let mut causes = if is_switched { vec!["model switched"] } else { Vec::new() };
    for event in between {
        let cause = match event {
            Compaction => "compaction",
            Shed { was_free: false, .. } => "shedding",
            HandOff(_) => "hand-off",
            ContextEdited if !is_handed_off => "context edited",
            BranchSwitched => "branch switched",
            ToolsChanged => "tools changed",
            PromptChanged if !explains_prompt => "prompt changed",
            ThinkingLevelChanged => "thinking level changed",
            _ => continue,
        };
        if !causes.contains(&cause) {
            causes.push(cause);
        }
    }
    if call.at - last.at > USUAL_CACHE_LIFE {
        causes.push("idle too long");
    }
    if causes.is_empty() { "no cause on the branch".into() } else { causes.join(", ") }
}

fn elapsed(seconds: f64) -> String {
    match seconds.round() as u64 {
        seconds @ ..600 => format!("+{seconds}s"),
        seconds @ ..36_000 => format!("+{}m", seconds / 60),
        seconds => format!("+{}h", seconds / 3600),
    }
}
