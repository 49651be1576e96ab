//! The input is a byte of choices, a command, a line end and the command's output.
#![no_main]

use toolflow::dehydrate::{Call, Closing, Dehydrator, Findings, Outcome};

/// What Pi keeps of a long output.
const PI_TAIL: usize = 50 * 1024;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((&choices, rest)) = data.split_first() else { return };
    let (command, output) = rest.split_at(rest.iter().position(|&byte| byte == b'\n').unwrap_or(rest.len()));
    let is_set = |bit: u8| choices >> bit & 1 == 1;
    // Only a long log has a middle, which is only searched.
    let log = output.repeat(if choices >> 3 == 31 { 600_000 / output.len().max(64) } else { 1 });
    let call = Call {
        tool: if is_set(1) { "mcp__ci__run_job" } else { "bash" }.into(),
        is_shell: !is_set(1),
        input: String::from_utf8_lossy(command).into(),
        failed: is_set(0),
        status: format!("Command exited with code {}", choices & 1),
        interrupted: is_set(2),
        truncated: log.len() > PI_TAIL,
    };
    let sent = String::from_utf8_lossy(&log[log.len().saturating_sub(PI_TAIL)..]);
    let run = |chunk: usize, previous: Option<Findings>| {
        let Some(mut digester) = Dehydrator::default().start(call.clone()) else { return Outcome::default() };
        log.chunks(chunk).for_each(|chunk| digester.feed(chunk));
        digester.finish(&Closing { archive: "full.log".into(), previous }, sent.as_bytes())
    };

    let Outcome { digest, findings, .. } = run(usize::MAX, None);
    let text = digest.map(|digest| digest.text);
    if let Some(text) = &text {
        assert!(!text.contains(|letter: char| letter.is_control() && !"\n\t".contains(letter)), "it has control codes");
    }
    if is_set(3) {
        run(usize::MAX, findings);
    } else {
        assert_eq!(run(1 + usize::from(choices), None).digest.map(|digest| digest.text), text, "chunks changed it");
    }
});
