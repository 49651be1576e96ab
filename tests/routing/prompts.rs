use serde_json::json;
use toolflow::routing::{Exposure, Request, Source, ToolSpec};

use crate::{CATALOG, check, corpus_format, full, names, request, router, router_of, specs};

/// The tasks are model-labelled, and the lexicon was tuned on them: this guards against regressions and no more.
#[test]
fn the_corpus_keeps_its_score() {
    let score = corpus_format::score(CATALOG, include_str!("cases.jsonl"));
    let figures = (score.recall, score.all_mounted, score.left_bare, score.tokens);
    let is_kept = figures.0 >= 90.0 && figures.1 >= 90.0 && figures.2 >= 88.0 && figures.3 < 900.0;
    assert!(is_kept, "{figures:?}\n{}", score.misses.join("\n"));
}

#[test]
fn talk_about_code_needs_nothing() {
    let router = router(json!(null));
    for text in
        ["", "  \n", "ok", "add a discord notifier", "fix the click handler", "encode it as UTF-8", "make it #ff0000"]
    {
        check(&router, text, &[]);
    }
    check(&router, "why does this throw?\n```\nbrowser.screenshot('https://a.example') // PAY-12\n```", &[]);
}

#[test]
fn shapes_are_cues() {
    let router = router(json!(null));
    check(&router, "PAY-1422", &["jira/get_issue"]);
    check(
        &router,
        "https://gitlab.com/acme/api/-/merge_requests/7",
        &["forge/get_merge_request", "-tavily/extract_url"],
    );
    check(&router, "(https://example.org/post)", &["tavily/extract_url"]);
    check(&router, "localhost:3000", &["browser/navigate", "browser/screenshot"]);
    check(&router, "看看#ops里说了什么", &["discord/read_messages"]);
}

#[test]
fn spelling_case_and_script_do_not_matter() {
    let router = router(json!(null));
    for text in [
        "take a screnshot", "TAKE A SCREENSHOT", "\u{feff}take a scréenshot\r\n", "ｓｃｒｅｅｎｓｈｏｔ", "截个图",
        "スクショを撮って",
    ] {
        check(&router, text, &["browser/screenshot", "browser/navigate"]);
    }
    check(&router, "明天会下雨吗", &["meteo/get_forecast"]);
    check(&router, "what can I cook with leeks", &["kitchen/find_recipe"]);
}

#[test]
fn a_server_that_the_lexicon_never_heard_of_is_found_by_its_words() {
    check(&router(json!(null)), "which lichen is this", &["herbarium/identify_lichen", "-forge/delete_project"]);
}

#[test]
fn a_name_always_wins() {
    let router = router(json!({ "toolWeights": { "mcp__tavily__search": 10 } }));
    check(&router, "search the web for tide pools", &["tavily/search"]);
    check(&router, "use kagi to search the web", &["kagi/web_search"]);
    check(&router, "refactor the parser function, use herbarium", &["herbarium/list_specimens"]);
    check(&router, "call get_tides", &["meteo/get_tides"]);
    check(&router, "用 kagi 查", &["kagi/web_search"]);
    check(&router, "search the web, but don't use tavily", &["kagi/web_search", "-tavily/search"]);
    let filler = "lorem ipsum dolor. ".repeat(1000);
    check(
        &router,
        &format!("{filler} use herbarium and mcp__meteo__get_tides {filler}"),
        &["herbarium/list_specimens", "meteo/get_tides"],
    );
}

#[test]
fn an_extensions_tools_are_named_by_their_first_word() {
    let plain = |name: &str| ToolSpec { name: name.into(), parameters: "{}".into(), ..ToolSpec::default() };
    let router =
        router_of([specs(), vec![plain("zorbo_lookup"), plain("quux_lookup")]].concat(), json!({}), json!(null));
    check(&router, "Use Zorbo", &["zorbo_lookup", "-quux_lookup"]);
}

#[test]
fn codemode_tools_come_only_by_name_or_by_rule() {
    let specs = specs().into_iter().map(|spec| ToolSpec { exposure: Exposure::Codemode, ..spec }).collect();
    let rule = json!({ "match": { "queryPatterns": ["ebb"] }, "preferredTools": ["get_tides"] });
    let router = router_of(specs, json!({}), json!({ "routingRules": [rule] }));
    check(&router, "take a screenshot of localhost:3000", &[]);
    check(&router, "use kagi", &["kagi/web_search", "-tavily/search"]);
    check(&router, "when is the ebb", &["meteo/get_tides"]);
    assert_eq!(router.index, None);
}

#[test]
fn each_phase_has_its_share() {
    let router = router(json!(null));
    let share =
        |phase: &str| names(&router.explain(&Request { phase: Some(phase.into()), ..request("rename the helper") }));
    assert!(
        share("research").contains(&full("devdocs/search_docs"))
            && !share("research").contains(&full("browser/navigate"))
    );
    assert!(
        share("review").contains(&full("browser/navigate")) && !share("review").contains(&full("devdocs/search_docs"))
    );
    assert_eq!(share("implement"), [""; 0]);
}

#[test]
fn a_plan_mounts_what_it_names_and_nothing_on_its_words() {
    let router = router(json!(null));
    let plan = "Call get_tides. Then list the files, update the page and search the issues of each user.";
    let sources = |request| router.explain(&request).tools.iter().map(|tool| tool.source).collect::<Vec<_>>();
    assert!(sources(request(plan)).contains(&Source::Words));
    let planned = sources(Request { plan: Some(plan.into()), ..request("rename the helper") });
    assert!(planned.contains(&Source::Named) && !planned.contains(&Source::Words), "{planned:?}");
}

#[test]
fn the_words_of_an_order_for_code_bring_no_further_server() {
    let text = "Add a search box for the user list, with a status filter and a forecast. Check it on localhost:3000";
    let tools = names(&router(json!(null)).explain(&request(text)));
    assert!(!tools.is_empty() && tools.iter().all(|name| name.starts_with("mcp__browser__")), "{tools:?}");
}

#[test]
fn two_words_near_a_capability_call_for_it() {
    let router = router(json!(null));
    check(&router, "is tenant 5120 expired", &["mysql/run_query"]);
    check(&router, "anything overdue or unassigned", &["jira/search_issues"]);
    for text in ["is it expired", "compare 31 with 64", "a tenant should be expired after 30 days"] {
        assert!(!names(&router.explain(&request(text))).contains(&full("mysql/run_query")), "{text}");
    }
    let planned = Request { plan: Some("is tenant 5120 expired".into()), ..request("rename the helper") };
    assert_eq!(names(&router.explain(&planned)), [""; 0]);
}

#[test]
fn code_is_recognised_without_an_order() {
    let router = router(json!(null));
    for text in [
        "the ticket serializer loses unread items",
        "add a button and a screenshot gallery",
        "the channel list should be alphabetical",
        "is the discord client thread safe",
        "tickets.length is off",
    ] {
        check(&router, text, &[]);
    }
    check(&router, "the login endpoint is crashing in production", &["rollbar/list_errors"]);
    check(&router, "see if the dropdown updates", &["browser/navigate"]);
}

#[test]
fn a_known_word_in_camel_case_is_no_identifier() {
    check(&router(json!(null)), "show me localStorage", &["browser/evaluate"]);
}

#[test]
fn a_dropped_double_letter_is_mended() {
    check(&router(json!(null)), "any open isue about this", &["forge/search_issues"]);
}
