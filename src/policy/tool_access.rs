//! Whether a tool that carries no `readOnlyHint` only reads, told from its name.

use crate::tool_names::words;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Reads,
    /// Nothing says that it only reads.
    Doubtful,
    Writes,
}

/// Verbs that mean reading wherever they stand.
const READING_VERBS: &[&str] = &["get", "search", "describe", "lookup", "grep", "glob"];
/// These may also be what is acted on, as in `archive_list` or `toggle_read`, so they count only as the first word.
const LEADING_VERBS: &[&str] =
    &["read", "list", "ls", "find", "view", "show", "fetch", "inspect", "count", "retrieve", "preview", "ask"];
/// Names that plainly read, as a whole.
const READING_NAMES: &[&str] = &[
    "status", "log", "logs", "diff", "diff_staged", "diff_unstaged", "blame", "stat", "info", "tree", "directory_tree",
    "docs", "lsp_hover", "definition", "goto_definition", "references", "symbols", "document_symbols",
    "workspace_symbols", "diagnostics", "screenshot", "take_screenshot", "snapshot", "think", "sequentialthinking",
    "sequential_thinking", "question", "questionnaire", "todo", "websearch", "webfetch", "scrape",
    "resolve_library_id", "query_docs",
];
/// First words that say what a tool works on, and not what it does.
const SUBJECTS: &[&str] = &[
    "git", "github", "gitlab", "jira", "confluence", "slack", "notion", "linear", "web", "browser", "lsp", "code",
    "file", "fs", "issue", "issues",
];
const WRITING_WORDS: &[&str] = &[
    "write", "edit", "multiedit", "create", "append", "insert", "replace", "patch", "save", "update", "modify",
    "change", "put", "set", "delete", "remove", "rm", "move", "rename", "copy", "add", "apply", "commit", "push",
    "merge", "post", "send", "run", "exec", "execute", "install", "deploy", "drop", "upload", "download", "reset",
    "checkout", "clear", "kill", "stop", "start", "restore", "fix", "format", "mutate", "close", "cancel", "publish",
    "mark", "archive", "approve", "assign", "toggle", "purge", "destroy", "enable", "disable", "restart", "rebuild",
    "reindex", "submit", "trigger", "subagent",
];
const CONJUNCTIONS: &[&str] = &["and", "or", "then"];

impl Access {
    /// ```
    /// use toolflow::policy::Access;
    /// assert_eq!(Access::by_name("mcp__tracker__list_issues"), Access::Reads);
    /// assert_eq!(Access::by_name("mcp__tracker__resolve_issue"), Access::Doubtful);
    /// ```
    pub fn by_name(name: &str) -> Self {
        let words = words(name);
        let words: Vec<&str> = words.iter().map(String::as_str).filter(|word| !word.is_empty()).collect();
        if READING_NAMES.contains(&words.join("_").as_str()) {
            return Self::Reads;
        }
        let server = name.rsplit("__").nth(1).unwrap_or_default();
        let is_subject = |word: &str| SUBJECTS.contains(&word) || word.eq_ignore_ascii_case(server);
        let is_verb = |word: &str| READING_VERBS.contains(&word) || LEADING_VERBS.contains(&word);
        let words = match words.as_slice() {
            [first, rest @ ..] if is_subject(first) && !is_verb(first) && !WRITING_WORDS.contains(first) => rest,
            all => all,
        };
        let has = |words: &[&str], list: &[&str]| words.iter().any(|word| list.contains(word));
        let verb =
            words.iter().enumerate().position(|(at, word)| READING_VERBS.contains(word) || at == 0 && is_verb(word));
        // What follows the verb is its object, as in `get_commit`, unless it is a second verb, as in `get_or_create`.
        let is_plain = |at: usize| {
            let second_verb = words.windows(2).any(|pair| CONJUNCTIONS.contains(&pair[0]) && !is_verb(pair[1]));
            !has(&words[..at], WRITING_WORDS) && !second_verb && !words.contains(&"replace")
        };
        match verb {
            Some(at) if is_plain(at) && (at < 2 || at + 1 == words.len()) => Self::Reads,
            None if READING_NAMES.contains(&words.join("_").as_str()) => Self::Reads,
            _ if has(words, WRITING_WORDS) => Self::Writes,
            _ => Self::Doubtful,
        }
    }
}
