//! Real prompts are long, hold logs and attachments, or are short replies.

use serde_json::json;
use toolflow::routing::{Request, Router, ToolSpec, Wanted};

use crate::corpus_format::bash;
use crate::{check, full, names, request, router, router_of, specs};

const PLAN: &str = "The settings page should list each user with the errors of the last deploy.
### Steps
Open the issues panel, and check that the pipeline of filters updates the table in the database.
Finding #2 is that the channel picker hides the browser tab, in read/write mode.
Delete the project cache when a screenshot fails. Keep the helper functions in one module.
Leave the rest as it is. Keep it small.
";

#[test]
fn pasted_and_attached_text_is_no_evidence() {
    let router = router(json!(null));
    for pasted in [
        "<file name=\"notes.txt\">\ntake a screenshot of localhost:3000 for PAY-12\n</file>",
        "2031-04-02 10:15:07 delete project failed in production\n[WARN] slow query in the database",
        "TypeError: cannot open pull request #12\n    at render (http://localhost:3000/main.js:10:4)",
        "> post it to #ops\n> and search the web",
        "$ deploy --production\n```\nmcp__forge__delete_project",
    ] {
        for end in ["\n", "\r\n"] {
            check(&router, &format!("why is this\n{pasted}").replace('\n', end), &[]);
        }
        check(&router, &format!("call get_tides\n{pasted}"), &["meteo/get_tides"]);
    }
    check(&router, "<b> is never closed, see PAY-12", &["jira/get_issue"]);
    check(&router, "google this error: ENOSPC", &["kagi/web_search"]);
    check(
        &router,
        "<skill name=\"sea\">\nUse get_tides. Never call get_forecast.\n</skill>",
        &["meteo/get_tides", "-meteo/get_forecast"],
    );
}

#[test]
fn a_long_prompt_counts_by_its_ends_and_by_its_links_and_keys() {
    let router = router(json!(null));
    check(&router, PLAN, &[]);
    check(&router, &format!("{PLAN}Then open a merge request."), &["forge/create_merge_request", "-browser/navigate"]);
    check(&router, &format!("{PLAN}It is all in PAY-12.\n{PLAN}"), &["jira/get_issue", "-forge/get_issue"]);
}

fn reply(router: &Router, text: &str, called: &[&str]) -> Vec<String> {
    names(&router.explain(&Request { called: called.iter().map(|name| full(name)).collect(), ..request(text) }))
}

#[test]
fn a_reply_is_read_by_the_tools_that_the_conversation_has_called() {
    let router = router_of([specs(), vec![bash()]].concat(), json!({}), json!(null));
    for text in ["what would you recommend", "which lichen is this"] {
        assert!(!reply(&router, text, &[]).is_empty());
        assert_eq!(reply(&router, text, &["bash"]), [""; 0]);
    }
    assert!(reply(&router, "now PAY-12", &["bash"]).contains(&full("jira/get_issue")));
    assert!(reply(&router, "and the tides", &["bash", "meteo/get_forecast"]).contains(&full("meteo/get_tides")));
    for search in ["kagi/web_search", "tavily/search"] {
        assert_eq!(reply(&router, "google it", &["bash", search])[0], full(search));
    }
}

#[test]
fn only_an_order_mounts_a_destructive_tool() {
    let marked = |spec: ToolSpec| ToolSpec { destructive: Some(spec.name.ends_with("identify_lichen")), ..spec };
    let router = router_of(specs().into_iter().map(marked).collect(), json!({}), json!(null));
    check(&router, "which lichen is this", &["-herbarium/identify_lichen"]);
    check(&router, "use herbarium", &["herbarium/identify_lichen"]);
    check(&router, "use forge to see why the project was deleted", &["-forge/delete_project"]);
    check(&router, "call delete_project", &["forge/delete_project"]);
    check(&router, "what did you delete in the project", &["-forge/delete_project"]);
}

#[test]
fn a_question_about_code_mounts_a_code_navigation_tool_if_there_is_one() {
    for (name, description) in [
        ("find_symbol", "Language server."),
        ("lookup", "Lists the callers of a function."),
        ("ask", "Semantic search of the codebase."),
        ("lsp_definition", ""),
    ] {
        let server = if name == "find_symbol" { "mcp__serena" } else { "" };
        let tool = ToolSpec {
            name: name.into(),
            server: server.into(),
            description: description.into(),
            ..ToolSpec::default()
        };
        let router = router_of([specs(), vec![tool]].concat(), json!({}), json!(null));
        for text in ["where is the retry helper defined?", "who calls parseConfig", "how does the auth middleware work"]
        {
            assert_eq!(names(&router.explain(&request(text))), [name], "{text}");
        }
        check(&router, "rename the helper", &[]);
    }
    check(&router(json!(null)), "where is the retry helper defined?", &[]);
}

#[test]
fn a_query_that_nothing_fits_mounts_nothing_and_says_so() {
    let mut router = router(json!(null));
    for query in ["send an sms", "convert a pdf file", "find the callers of a function", "create a virtual machine"] {
        let (mounted, text) = router.load(&Wanted { query: query.into(), ..Wanted::default() });
        assert!(mounted.is_empty() && text.starts_with("No installed tool fits"), "{query}: {text}");
    }
}
