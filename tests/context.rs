use toolflow::context::cost::{CacheState, ModelFacts, Prefixes, ToolChange, Usage};
use toolflow::context::{
    ArchiveFile, Context, ContextBlock, ContextChange, ContextMessage, ContextPlan, ItemKind, MARKER, NewBlock,
    Purpose, ShedLevel, Speaker,
};
use toolflow::shell::Place;

const ARCHIVE: Option<&str> = Some(".pi/toolflow/runs/abc-1.log");
const ASKED: ContextChange = ContextChange::Shed { limit: None, is_asked: true };

/// A tool, its one argument's key and value, its output, and whether it failed.
type Call = (&'static str, &'static str, String, String, bool);

fn lines(stem: &str) -> String {
    (0..150).map(|at| format!("let {stem} be number {at} of many\n")).collect()
}

fn read(path: &str) -> Call {
    ("read", "path", path.into(), lines(&path.replace(['.', '/'], " ")), false)
}

fn run(command: &str, fails: bool) -> Call {
    ("bash", "command", command.into(), lines(command), fails)
}

fn model(api: &str, id: &str) -> ModelFacts {
    ModelFacts { api: api.into(), id: id.into(), ..ModelFacts::default() }
}

/// One step for each list of calls. The results are the entries `r<step>.<call>`.
fn messages_of(steps: &[Vec<Call>]) -> Vec<ContextMessage> {
    let message =
        |entry: String, role, step, blocks| ContextMessage { entry, role, step, blocks, ..Default::default() };
    let mut messages = vec![message("u".into(), Speaker::User, 0, vec![ContextBlock::Text("Do it.".into())])];
    for (calls, step) in steps.iter().zip(1..) {
        let mut blocks = vec![ContextBlock::Reasoning("Hm.".into()), ContextBlock::Text(format!("Step {step}."))];
        blocks.extend(calls.iter().enumerate().map(|(at, (tool, key, value, ..))| ContextBlock::Call {
            id: format!("{step}.{at}"),
            name: tool.to_string(),
            arguments: vec![(key.to_string(), value.clone())],
        }));
        messages.push(message(format!("a{step}"), Speaker::Model, step, blocks));
        messages.extend(calls.iter().enumerate().map(|(at, (.., output, is_error))| ContextMessage {
            name: format!("{step}.{at}"),
            is_error: *is_error,
            ..message(format!("r{step}.{at}"), Speaker::Tool, step, vec![ContextBlock::Text(output.clone())])
        }));
    }
    messages
}

fn context_of(steps: &[Vec<Call>]) -> Context {
    let place = Place { cwd: "/app".into(), home: "/home/me".into(), ignores_case: false, windows: false };
    Context::of(messages_of(steps), &place)
}

/// The calls, each in a step of its own, and then forty reads.
fn long_after(calls: &[Call]) -> Context {
    let later = (0..40).map(|at| read(&format!("later{at}.rs")));
    context_of(&calls.iter().cloned().chain(later).map(|call| vec![call]).collect::<Vec<_>>())
}

fn warm(context: &Context, model: ModelFacts) -> CacheState {
    let (tokens, steps) =
        (context.items().iter().map(|it| it.tokens as f64).sum(), context.items().last().unwrap().step);
    let spent = Usage { cache_write: tokens, cache_read: tokens * steps as f64 / 2.0, ..Usage::default() };
    CacheState {
        model,
        context_tokens: tokens,
        cached_tokens: tokens,
        steps,
        steps_since_change: steps,
        spent,
        ..Default::default()
    }
}

fn shed(context: &mut Context) -> ContextPlan {
    let cache = warm(context, ModelFacts::default());
    context.plan(&ASKED, ShedLevel::Balanced, &cache, ARCHIVE).unwrap()
}

fn texts_of(plan: &ContextPlan) -> String {
    let blocks = plan.edits.iter().flat_map(|edit| &edit.blocks);
    blocks.filter_map(|block| if let NewBlock::Text { text } = block { Some(text.as_str()) } else { None }).collect()
}

#[test]
fn what_a_provider_keeps_follows_from_the_model() {
    use Prefixes::*;
    let anthropic = "anthropic-messages";
    for (api, id, binds, prefixes) in [
        (anthropic, "claude-opus-5-5", true, Marked),
        (anthropic, "claude-sonnet-5", false, Marked),
        (anthropic, "claude-sonnet-5-20260501", false, Marked),
        (anthropic, "claude-haiku-4-5-20251001", false, Marked),
        (anthropic, "Claude-Fable-5.1", true, Marked),
        (anthropic, "our-gateways-default", true, Marked),
        (anthropic, "kimi-k3", false, Marked),
        ("bedrock-converse-stream", "us.anthropic.claude-opus-5-6-v1:0", true, Unknown),
        ("openai-completions", "anthropic/claude-opus-6", true, Unknown),
        ("openai-responses", "gpt-6.2-sol", true, RequestEnds),
        ("openai-responses", "gpt-5.6", false, RequestEnds),
        ("openai-completions", "gpt-oss-120b", false, Any),
        ("google-generative-ai", "gemini-4-argon", false, Any),
    ] {
        let model = model(api, id);
        assert_eq!((model.binds_reasoning(), model.prefixes()), (binds, prefixes), "{id}");
    }
}

#[test]
fn a_change_of_tools_is_priced_by_what_it_loses() {
    let prices = Usage { input: 4.0, cache_read: 0.2, cache_write: 5.0, output: 20.0 };
    let model = ModelFacts { prices, cache_seconds: Some(300.0), ..ModelFacts::default() };
    let cache =
        CacheState { model: model.clone(), context_tokens: 11_000.0, cached_tokens: 10_000.0, ..Default::default() };
    let adding = CacheState { model: ModelFacts { keeps_additions: true, ..model }, ..cache.clone() };
    let unpriced = CacheState { model: ModelFacts::default(), ..cache.clone() };
    let idle = CacheState { idle_seconds: 301.0, ..cache.clone() };
    let prices = [&cache, &adding, &unpriced, &idle]
        .map(|it| [ToolChange::Add, ToolChange::Remove].map(|change| it.tool_change(change).round()));
    assert_eq!(prices, [[12_000.0; 2], [0.0, 12_000.0], [11_500.0; 2], [0.0; 2]]);
}

#[test]
fn a_call_is_known_by_what_it_does() {
    for (command, access, paths) in [
        ("nl -ba src/a.rs | sed -n '1,80p'", Purpose::Read, &["/app/src/a.rs"][..]),
        ("cat ~/notes.md ../b.txt", Purpose::Read, &["/home/me/notes.md", "/b.txt"]),
        ("rg -n parse src | head", Purpose::Search, &[]),
        ("sed -i s/a/b/ a.rs", Purpose::Run, &[]),
        ("cat a.rs && cargo test", Purpose::Run, &[]),
        ("echo 'unclosed", Purpose::Run, &[]),
    ] {
        let context = context_of(&[vec![run(command, false)]]);
        let call = context.items().last().unwrap();
        assert_eq!(
            (call.access, call.paths.iter().map(String::as_str).collect::<Vec<_>>()),
            (access, paths.to_vec()),
            "{command}"
        );
    }
}

#[test]
fn instructions_answers_the_plan_and_open_failures_stay() {
    let other = |tool, text| (tool, "text", String::new(), lines(text), false);
    let cases = [
        (read(".pi/skills/deploy/SKILL.md"), true),
        (run("cat AGENTS.md", false), true),
        (read("kept/a.rs"), false),
        (read("kept/a.rs"), true),
        (read("docs/plans/old.md"), false),
        (read("PLAN.md"), true),
        (other("ask_user", "answer"), true),
        (other("todo", "first list"), false),
        (other("todo", "second list"), true),
        (run("cargo test one", true), false),
        (run("cargo test two", true), true),
        (run("make lint", true), false),
        (run("make lint again", false), false),
        (read("plain.rs"), false),
        (
            ("read", "path", "names.rs".into(), (0..150).map(|at| format!("let rareName{at};\n")).collect(), false),
            false,
        ),
    ];
    let mut context = long_after(&cases.clone().map(|(call, _)| call));
    context.pin(&["/app/kept".into()]);
    let plan = shed(&mut context);
    for ((call, stays), step) in cases.iter().zip(1..) {
        assert_eq!(!plan.edits.iter().any(|edit| edit.entry == format!("r{step}.0")), *stays, "{} {}", call.0, call.2);
    }
}

#[test]
fn the_list_names_what_was_done_and_quotes_what_the_model_has_used() {
    let mut source = read("src/parser.rs");
    source.3 += "pub fn parse_header(text: &str) -> Header {\nfn never_mentioned_again_1() {\n";
    let mut tests = run("cargo test", false);
    tests.3 += "12 passed\nDone in 3s\n";
    let searches = (0..4).map(|at| ("grep", "pattern", format!("parse_header {at}"), String::new(), false));
    let calls: Vec<Call> =
        searches.chain([source, tests, ("write", "path", "/app/new.rs".into(), "Done".into(), false)]).collect();
    let text = texts_of(&shed(&mut long_after(&calls)));
    for wanted in [
        "\nchanged new.rs\nran cargo test → abc-1.log:17 | 12 passed\n",
        "\nread src/parser.rs\n  151: pub fn parse_header(",
    ] {
        assert!(text.contains(wanted), "{wanted} is not in {text}");
    }
    assert!(!text.contains("never_mentioned"));
}

#[test]
fn a_run_leaves_its_verdict() {
    for (ending, fails, verdict) in [
        (" 55 pass\n 0 fail\nRan 55 tests", false, " | 55 pass | 0 fail"),
        ("[main 1a2b3c4] Mend it\n 2 files changed", false, " | [main 1a2b3c4] Mend it"),
        ("FAIL\tpkg/a\nok\tpkg/b", false, " | FAIL\tpkg/a"),
        ("a.c:3: error: no\nCommand exited with code 2", true, " | a.c:3: error: no | Command exited with code 2"),
        ("Waiting for the debugger", false, ""),
    ] {
        let mut first = run("make all one", fails);
        first.3 += ending;
        let text = texts_of(&shed(&mut long_after(&[first, run("make all two", false)])));
        assert!(text.contains(&format!("abc-1.log:1{verdict}\n")), "{ending}");
    }
}

#[test]
fn a_shed_waits_until_it_pays_at_the_models_own_prices() {
    let first_shed = |cache_read: f64, idle_seconds: f64| {
        (1..120).find(|&steps| {
            let mut context = context_of(&(0..steps).map(|at| vec![read(&format!("f{at}.rs"))]).collect::<Vec<_>>());
            let prices = Usage { input: 1.0, cache_read, cache_write: 1.25, output: 5.0 };
            let cache = CacheState { idle_seconds, ..warm(&context, ModelFacts { prices, ..ModelFacts::default() }) };
            context
                .plan(&ContextChange::Shed { limit: None, is_asked: false }, ShedLevel::Balanced, &cache, ARCHIVE)
                .is_some()
        })
    };
    let [cold, usual, cheap_reads] =
        [first_shed(0.1, 1e5), first_shed(0.1, 0.0), first_shed(0.04, 0.0)].map(Option::unwrap);
    assert!(12 < cold && cold < usual && usual < cheap_reads, "{cold}, {usual}, {cheap_reads}");
}

#[test]
fn a_long_run_of_reads_is_shed_however_many_names_the_files_hold() {
    for (files, functions) in [(70, 20), (55, 60)] {
        let source = |file: usize| {
            let function = |at| {
                let name = format!("part{file}_{at}");
                format!(
                    "pub fn load_{name}(text: &str) -> usize {{\n    let size = measure_{name}(text);\n    size + {file} * {at} + text.len()\n}}\n"
                )
            };
            vec![("read", "path", format!("f{file}.rs"), (0..functions).map(function).collect(), false)]
        };
        let mut context = context_of(&(0..files).map(source).collect::<Vec<_>>());
        let cache = warm(&context, ModelFacts::default());
        let change = ContextChange::Shed { limit: None, is_asked: false };
        let saved = context.plan(&change, ShedLevel::Balanced, &cache, ARCHIVE).map_or(0.0, |plan| plan.saved);
        assert!(saved > cache.context_tokens / 2.0, "{files} files: {saved} of {}", cache.context_tokens);
    }
}

/// Whatever is handed off, calls keep their results, no text is lost, and all that cannot be read afresh is archived.
#[test]
fn any_hand_off_leaves_a_sound_history() {
    let mut random = fastrand::Rng::with_seed(7);
    let mut made = 0;
    for _ in 0..200 {
        let mut call = || match random.u32(..1000) {
            number @ ..400 => read(&format!("é{number}.rs")),
            number => run(&format!("make {number}"), number % 3 == 0),
        };
        let steps: Vec<Vec<Call>> = (0..10).map(|step| (0..=step % 3).map(|_| call()).collect()).collect();
        let mut context = context_of(&steps);
        let items =
            context.items().iter().filter(|it| it.kind != ItemKind::Text && random.bool()).map(|it| it.id).collect();
        let cache = CacheState { cached_tokens: 0.0, ..warm(&context, model("anthropic-messages", "claude-opus-5-5")) };
        let change = ContextChange::HandOff { items, added_tokens: 0.0, requests: None };
        let Some(plan) = context.plan(&change, ShedLevel::Balanced, &cache, ARCHIVE) else { continue };
        made += 1;
        let edit_of = |entry: &str| plan.edits.iter().find(|edit| edit.entry == entry);
        let has_block = |entry: &str, at: usize| {
            edit_of(entry).is_none_or(|edit| {
                edit.blocks.iter().any(|it| matches!(it, NewBlock::Own { index, .. } if *index == at))
            })
        };
        let archive = if let Some(ArchiveFile::Text { text, .. }) = plan.archive.first() { text } else { "" };
        let mut is_changed = false;
        for (calls, step) in steps.iter().zip(1..) {
            let answer = format!("a{step}");
            assert!(!(is_changed && has_block(&answer, 0)), "stale reasoning");
            assert!(has_block(&answer, 1) || texts_of(&plan).contains(&format!("Step {step}.")));
            for (at, (tool, _, _, output, _)) in calls.iter().enumerate() {
                let result = edit_of(&format!("r{step}.{at}"));
                assert_eq!(has_block(&answer, 2 + at), result.is_none_or(|edit| !edit.blocks.is_empty()));
                assert!(result.is_none() || *tool == "read" || archive.contains(output));
                is_changed |= result.is_some();
            }
        }
        assert!(edit_of("u").is_none() && texts_of(&plan).matches(MARKER).count() == 2);
    }
    assert!(made > 150);
}
