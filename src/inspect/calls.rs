//! `/llm-stats`: a row for each model call, and the likely cause wherever less was read from the prompt cache.

use serde::Deserialize;
use tsify::Tsify;

use super::{UNFOLDED_ROWS, shortened};
use crate::report::{Line, Report, Tone, counted, grouped};
use crate::usage::Usage;

/// Most providers keep a cache this long, in seconds.
const USUAL_CACHE_LIFE: f64 = 300.0;
const STARTER_WIDTH: usize = 16;

#[derive(Debug, Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ModelCall {
    /// Seconds since 1970.
    pub at: f64,
    pub model: String,
    pub starter: String,
    pub usage: Usage,
    /// A summary or the like, which shares no cache with the conversation.
    pub is_aside: bool,
    /// `error` or `aborted`.
    #[tsify(optional)]
    pub failure: Option<String>,
    /// What has happened since the call before.
    pub upsets: Vec<Upset>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Upset {
    Compaction,
    HandOff,
    Edit,
    Branch,
    Tools,
    Prompt,
    Thinking,
}

const UPSETS: [(Upset, &str); 7] = [
    (Upset::Compaction, "compaction"),
    (Upset::HandOff, "hand-off"),
    (Upset::Edit, "context edited"),
    (Upset::Branch, "branch switched"),
    (Upset::Tools, "tools changed"),
    (Upset::Prompt, "prompt changed"),
    (Upset::Thinking, "thinking level changed"),
];

/// `clock` is the first call's local time.
pub fn report(calls: &[ModelCall], clock: &str) -> Report {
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
    // The last call that reached the conversation's cache, and where the calls since then begin.
    let mut cached: Option<usize> = None;
    let mut drops = 0;
    for (at, call) in calls.iter().enumerate() {
        let ModelCall { usage, .. } = call;
        let counts = !call.is_aside && usage.whole_input() > 0.0;
        let shrunk = cached.filter(|&last| counts && usage.cache_read < calls[last].usage.cache_read);
        let tone = match shrunk {
            Some(last) if usage.cache_read < calls[last].usage.cache_read / 2.0 => Tone::Error,
            Some(_) => Tone::Warning,
            None => Tone::Plain,
        };
        let since = at.checked_sub(1).map_or(clock.into(), |before| elapsed(call.at - calls[before].at));
        let [a, b, c, sum] = [usage.input, usage.cache_read, usage.cache_write, usage.whole_input()].map(number);
        let starter = shortened(&call.starter, STARTER_WIDTH);
        let mut line = row(Tone::Plain, tone, [&(at + 1).to_string(), &since, &starter, &a, &b, &c, &sum]);
        if let Some(last) = shrunk {
            drops += 1;
            let share = (100.0 - 100.0 * usage.cache_read / calls[last].usage.cache_read).ceil() as u32;
            line = line.and(tone, format!("  ↓{share}% {}", causes(&calls[last], &calls[last + 1..=at])));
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
    report
}

/// `since` ends with the call that read less.
fn causes(last: &ModelCall, since: &[ModelCall]) -> String {
    let Some(call) = since.last() else { return String::new() };
    let has = |upset| since.iter().any(|call| call.upsets.contains(&upset));
    let is_switched = call.model != last.model;
    let mut causes = if is_switched { vec!["model switched"] } else { Vec::new() };
    // Pi's prompt names the model and lists the tools, so it changes with them.
    let is_implied = |upset| upset == Upset::Prompt && (is_switched || has(Upset::Tools));
    causes.extend(UPSETS.iter().filter(|(upset, _)| has(*upset) && !is_implied(*upset)).map(|(_, words)| *words));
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
