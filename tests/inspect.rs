use toolflow::context::cost::Usage;
use toolflow::context::reads::Passage;
use toolflow::inspect::calls;
use toolflow::inspect::prompt::sections;
use toolflow::ledger::events::SessionEvent::{self, *};
use toolflow::ledger::events::{ModelRequest, RequestPurpose};
use toolflow::report::Tone;

fn request(at: f64, model: &str, cache_read: f64) -> ModelRequest {
    let usage = Usage { input: 100.0, cache_read, ..Usage::default() };
    ModelRequest { at, model: model.into(), started_by: "user".into(), usage, ..ModelRequest::default() }
}

fn call(at: f64, model: &str, cache_read: f64) -> SessionEvent {
    Request(request(at, model, cache_read))
}

/// `expected` is the mark at the end of the last row, if it has one.
#[track_caller]
fn check(later: impl IntoIterator<Item = SessionEvent>, expected: Option<(Tone, &str)>) {
    let all: Vec<_> = [call(0.0, "a", 1000.0)].into_iter().chain(later).collect();
    let report = calls::report(&all, "12:00:00");
    let (tone, text) = report.lines[report.lines.len() - 2].spans.last().unwrap();
    assert_eq!((*tone != Tone::Plain).then_some((*tone, text.trim())), expected, "{report}");
}

#[test]
fn a_shrinking_cache_read_is_marked_with_its_likely_cause() {
    check([ToolsChanged, call(9.0, "a", 1000.0)], None);
    check([PromptChanged, call(9.0, "a", 500.0)], Some((Tone::Warning, "↓50% prompt changed")));
    check([PromptChanged, ToolsChanged, call(9.0, "a", 499.0)], Some((Tone::Error, "↓51% tools changed")));
    check([PromptChanged, call(9.0, "b", 0.0)], Some((Tone::Error, "↓100% model switched")));
    check([ContextEdited, HandOff(1.0), call(301.0, "a", 0.0)], Some((Tone::Error, "↓100% hand-off, idle too long")));
    check([call(9.0, "a", 900.0)], Some((Tone::Warning, "↓10% no cause on the branch")));
}

#[test]
fn a_summary_or_a_failed_call_is_not_compared() {
    let summary = || Request(ModelRequest { purpose: RequestPurpose::Separate, ..request(5.0, "", 0.0) });
    let failed = || Request(ModelRequest { usage: Usage::default(), ..request(5.0, "a", 0.0) });
    check([summary()], None);
    check([ToolsChanged, failed()], None);
    check([summary(), ToolsChanged, failed(), call(9.0, "a", 0.0)], Some((Tone::Error, "↓100% tools changed")));
}

#[test]
fn a_shed_is_blamed_for_a_miss_only_if_the_cache_was_warm() {
    let read_back = Request(ModelRequest { purpose: RequestPurpose::ReadBack, ..request(9.0, "a", 500.0) });
    let shed = |was_free| Shed { saved: 2000.0, was_free };
    let events = [call(0.0, "a", 1000.0), shed(false), read_back, ReadBack(70.0), shed(true), call(900.0, "a", 0.0)];
    let expected = "\
2      +9s  user               100 +    500 =   600  ↓50% shedding  ~2,000 shed  only read back
3     +14m  user               100 +      0 =   100  ↓100% idle too long  ~2,000 shed
1,800 input tokens in all, 83% from the cache, which shrank 2 times.
2 sheds took ~4,000 tokens out. The model has read ~70 back, in 1 tool call.
";
    let report = calls::report(&events, "12:00:00").to_string();
    assert!(report.ends_with(expected), "{report}");
}

#[test]
fn cache_writes_have_a_column_only_where_there_are_some() {
    let report = calls::report(&[call(0.0, "a", 0.0), call(700.0, "a", 1200.0)], "12:00:00");
    let expected = "\
2 model calls on this branch
#    after  started by       fresh + cacheR = input
1 12:00:00  user               100 +      0 =   100
2     +11m  user               100 +  1,200 = 1,300
1,400 input tokens in all, 85% from the cache.
";
    assert_eq!(report.to_string(), expected);
}

#[test]
fn sections_hold_every_line_of_a_prompt_once() {
    let prompt = "Hello\n\n<a>\n<b>\nx\n</b>\n</a>\n\n<open>\nmore\n<c>\né\n</c>";
    let expected = [
        ("preamble", "Hello"),
        ("a", "<a>\n<b>\nx\n</b>\n</a>"),
        ("other text", "<open>\nmore"),
        ("c", "<c>\né\n</c>"),
    ];
    assert_eq!(sections(prompt), expected);

    let mut random = fastrand::Rng::with_seed(7);
    let pieces = ["<a>\n", "</a>\n", "<b>\n", "</b>", "<>\n", "</>\n", "é", "\n", "text\n", "<a>"];
    let bare = |text: &str| text.replace('\n', "");
    for _ in 0..2000 {
        let prompt: String = (0..random.usize(..12)).map(|_| random.choice(pieces).unwrap()).collect();
        assert_eq!(sections(&prompt).iter().map(|(_, text)| bare(text)).collect::<String>(), bare(&prompt));
    }
}

#[test]
fn a_read_holds_the_lines_that_pis_note_names() {
    let cases = [
        ("a\nb\n", 1, Some((1, 2, Some(2)))),
        ("a\r\nb", 5, Some((5, 6, Some(6)))),
        ("a\n[1, 2]", 1, Some((1, 2, Some(2)))),
        ("a\n\n\n[Showing lines 3-4 of 90 (50.0KB limit). Use offset=5 to continue.]", 3, Some((3, 4, Some(90)))),
        ("a\n[Cut to fit the batch. Read on with offset=2.]", 1, Some((1, 1, None))),
        ("[Line 1 is 2.0MB, exceeds 50.0KB limit. Use bash: sed -n '1p' a | head -c 51200]", 1, None),
    ];
    for (text, first, expected) in cases {
        assert_eq!(Passage::of_read(text, first).map(|it| (it.first, it.last, it.file_lines)), expected, "{text}");
    }
}
