//! The one line that best says why a command failed, for a row in the terminal.

use super::read::{Role, Stream};
use super::{Call, Weights, judge};

pub fn cause(output: &[u8]) -> Option<String> {
    let mut stream = Stream::default();
    stream.feed(output);
    let log = stream.finish();
    let findings = judge::judge(&log, &Call { failed: true, ..Call::default() }, &Weights::default()).findings;
    let failures = || findings.iter().filter(|finding| finding.is_failure(&log));
    let telling = failures()
        .find_map(|finding| finding.message)
        .or(failures().chain(findings.iter().filter(|it| it.kind == Role::Mention)).next().map(|it| it.head()))
        .or(log.lines.iter().rposition(|line| !matches!(line.role, Role::Blank | Role::Pass)))?;
    Some(log.text(&log.lines[telling]).trim().into())
}
