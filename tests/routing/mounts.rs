use serde_json::json;
use toolflow::context::cost::CacheState;
use toolflow::routing::{Request, Router, ToolSpec, Wanted};
use toolflow::tokens;

use crate::corpus_format::bash;
use crate::{check, full, request, router, router_of, specs};

fn load(router: &mut Router, names: &[&str], query: &str) -> (Vec<String>, String) {
    router.load(&Wanted { names: names.iter().map(|name| name.to_string()).collect(), query: query.into() })
}

#[test]
fn below_the_threshold_nothing_is_mounted() {
    let mut router = router_of(specs()[..20].to_vec(), json!({}), json!(null));
    assert!(!router.is_on() && router.index.is_none());
    assert_eq!(router.route(&request("merge #12")).added, [""; 0]);
}

#[test]
fn with_a_warm_cache_the_list_only_grows_and_never_holds_what_is_off() {
    let tasks: Vec<serde_json::Value> = include_str!("cases.jsonl").lines().map(|line| line.parse().unwrap()).collect();
    let all: Vec<String> = specs().into_iter().map(|spec| spec.name).collect();
    for seed in 0..20 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut router = router(json!(null));
        let off = random.choose_multiple(all.iter().cloned(), 15);
        router.set_off(&off);
        for _ in 0..30 {
            let before = router.mounted();
            let (task, tool) = (random.choice(&tasks).unwrap()["task"].as_str().unwrap(), random.choice(&all).unwrap());
            match random.u8(..5) {
                0 => drop(load(&mut router, &[tool], task)),
                1 => drop(router.fall_back(tool)),
                2 => drop(router.load_called(tool)),
                _ => drop(router.route(&request(task))),
            }
            let after = router.mounted();
            assert!(after.starts_with(&before) && !after.iter().any(|name| off.contains(name)), "seed {seed}");
        }
    }
}

/// A prompt in the middle of work, on a provider that loses its cache with any change of tools.
fn later(text: &str, change: impl Fn(&mut CacheState)) -> Request {
    let mut cache = CacheState { context_tokens: 60_000.0, cached_tokens: 60_000.0, steps: 30, ..<_>::default() };
    change(&mut cache);
    Request { cache: Some(cache), called: vec!["bash".into()], ..request(text) }
}

#[test]
fn the_dearer_the_change_the_surer_the_evidence_must_be() {
    let router = router_of([specs(), vec![bash()]].concat(), json!({}), json!(null));
    let texts = ["call get_tides", "see PAY-12", "open a merge request", "why is ci red"];
    let mounts = |change: fn(&mut CacheState)| texts.map(|text| !router.explain(&later(text, change)).added.is_empty());
    assert_eq!(mounts(|_| {}), [true, true, false, false]);
    assert_eq!(mounts(|cache| (cache.context_tokens, cache.cached_tokens) = (5e5, 5e5)), [true, false, false, false]);
    assert_eq!(mounts(|cache| cache.model.keeps_additions = true), [true; 4]);
    assert_eq!(mounts(|cache| cache.idle_seconds = 86_400.0), [true; 4]);
    let in_use = Request { called: vec!["bash".into(), full("forge/get_issue")], ..later(texts[2], |_| {}) };
    assert!(router.explain(&in_use).added.contains(&full("forge/create_merge_request")));
}

#[test]
fn a_huge_schema_needs_more_than_a_cue() {
    let mut specs = specs();
    specs.iter_mut().for_each(|spec| spec.description += &" More.".repeat(10_000));
    let router = router_of(specs, json!({}), json!(null));
    assert_eq!(router.explain(&request("why is ci red")).added, [""; 0]);
    assert_eq!(router.explain(&request("call get_tides")).added, [full("meteo/get_tides")]);
}

#[test]
fn an_extensions_small_tools_stay_on_no_evidence() {
    let tool =
        |name: &str, words| ToolSpec { name: name.into(), description: "Long. ".repeat(words), ..<_>::default() };
    let loose = vec![tool("todo", 20), tool("delete_todo", 20), tool("oracle", 2000)];
    let mut router = router_of([specs(), loose].concat(), json!({}), json!(null));
    for _ in 0..2 {
        assert_eq!(router.route(&Request { starts_afresh: true, ..request("rename the helper") }).dropped, [""; 0]);
        assert_eq!(router.mounted(), ["todo"]);
    }
}

#[test]
fn a_lost_cache_drops_what_is_unused_unpinned_and_unneeded() {
    let mut router = router(json!(null));
    router.route(&request("take a screenshot"));
    router.pin("get_tides", true).unwrap();
    router.admit(&full("browser/navigate"));
    load(&mut router, &["list_pods"], "");
    let kept_in_transcript = |cache: &mut CacheState| (cache.is_edited, cache.model.keeps_removals) = (true, true);
    assert_eq!(router.route(&later("rename the helper", kept_in_transcript)).dropped, [""; 0]);
    let shed = || later("rename the helper", |cache| cache.is_edited = true);
    for _ in 0..2 {
        router.route(&shed());
        assert_eq!(router.mounted(), ["browser/navigate", "meteo/get_tides", "cluster/list_pods"].map(full));
    }
    router.start_task();
    assert_eq!(router.route(&shed()).dropped, [full("cluster/list_pods")]);
    assert_eq!(router.route(&Request { starts_phase: true, ..shed() }).dropped, [full("browser/navigate")]);
}

#[test]
fn the_model_mounts_by_name_server_or_query() {
    let mut router = router(json!(null));
    for name in ["mcp__meteo__get_tides", "get_tides", "meteo/get_tides", "Get-Tides", "get_tid*"] {
        assert_eq!(load(&mut router, &[name], "").0, [full("meteo/get_tides")], "{name}");
    }
    assert_eq!(load(&mut router, &["mysql"], "").0.len(), 4);
    assert_eq!(load(&mut router, &[], "refund a payment").0[0], full("billing/create_refund"));
    let (mounted, text) = load(&mut router, &["list_invoice_items"], "");
    assert!(mounted.is_empty() && text.contains("Closest: mcp__billing__list_invoices"), "{text}");
    assert_eq!(load(&mut router, &[], " ").1, "Give names or a query.");
}

#[test]
fn a_call_by_an_ambiguous_name_mounts_nothing_and_lists_both() {
    let (mounted, text) = router(json!(null)).load_called("get_issue").unwrap();
    assert!(mounted.is_empty() && text.contains("mcp__forge__get_issue, mcp__jira__get_issue"), "{text}");
}

#[test]
fn what_is_off_stays_off_even_by_name() {
    let mut router = router(json!(null));
    router.set_off(&[full("kagi/web_search")]);
    check(&router, "use kagi to search the web", &["-kagi/web_search", "tavily/search"]);
    assert!(load(&mut router, &["kagi"], "").1.contains("is switched off"));
    assert!(router.pin("kagi", true).unwrap_err().contains("is switched off"));
}

#[test]
fn a_pin_from_the_settings_can_be_lifted_for_the_session() {
    let mut router = router_of(specs(), json!({ "pinned": ["meteo", "gone"] }), json!(null));
    router.pin("get_forecast", false).unwrap();
    assert_eq!(router.mounted(), [full("meteo/get_tides")]);
    assert_eq!(router.problems(&[]), ["toolflow.routing.pinned: gone is no installed tool or server"]);
}

#[test]
fn the_index_names_every_tool_or_shares_its_budget_among_the_servers() {
    let whole = router(json!(null)).index.unwrap();
    assert!(specs().iter().all(|spec| whole.contains(spec.name.rsplit("__").next().unwrap())));
    let short = router_of(specs(), json!({ "indexTokens": 170 }), json!(null)).index.unwrap();
    assert!(short.contains("\nforge: list_pipelines") && short.contains("\ncluster: list_pods"), "{short}");
    assert!(tokens::estimate(&short) < 220 && short.contains(" +"), "{short}");
}
