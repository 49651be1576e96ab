//! What a variable's name says about its value.

use crate::tool_names::words;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Naming {
    /// `DB_PASSWORD`: any value that is not ordinary is a secret.
    Secret,
    /// `CACHE_KEY`, `SIGNING_KEY`: a value that looks random is one.
    Doubtful,
    /// `STRIPE`: it says nothing.
    Neutral,
    /// `TOKEN_HEADER`, `CLIENT_ID`, `NEXT_PUBLIC_KEY`: the value is about a secret, or meant to be seen.
    Public,
}

/// These also count at the end of a word, as in `PGPASSWORD`.
const SECRET_ENDINGS: &[&str] = &["password", "passwd", "passphrase", "secret", "token", "apikey", "credentials"];
const SECRET_WORDS: &[&str] = &["pass", "pwd", "pw", "pat", "credential", "pepper"];
/// What makes a `key` a secret one.
const KEY_KINDS: &[&str] =
    &["api", "access", "account", "app", "auth", "encryption", "license", "master", "private", "service", "signing"];
const DOUBTFUL_WORDS: &[&str] = &["key", "keys", "auth", "salt", "cookie", "secrets", "tokens", "webhook", "dsn"];
const PUBLIC_WORDS: &[&str] = &["public", "publishable", "pub"];
/// A name that ends in one of these describes something.
const ATTRIBUTES: &[&str] = &[
    "address", "algorithm", "arn", "backend", "bucket", "budget", "checksum", "cmd", "command", "commit", "count",
    "days", "digest", "dir", "domain", "email", "enabled", "endpoint", "env", "expiration", "expires", "expiry",
    "field", "file", "fingerprint", "hash", "hasher", "header", "host", "hours", "id", "image", "in", "issuer",
    "length", "lifetime", "limit", "method", "minutes", "mode", "model", "ms", "name", "path", "policy", "port",
    "prefix", "project", "provider", "region", "revision", "scheme", "seconds", "sha", "size", "sock", "store",
    "strategy", "tag", "timeout", "ttl", "type", "uri", "url", "user", "username", "version",
];

pub fn naming(name: &str) -> Naming {
    // In a setting's name, a double underscore is one more separator.
    let words = words(&name.replace("__", "_"));
    let words: Vec<_> = words.iter().map(|word| word.trim_end_matches(|it: char| it.is_ascii_digit())).collect();
    let has = |list: &[&str]| words.iter().any(|word| list.contains(word));
    let has_secret_ending = words.iter().any(|word| SECRET_ENDINGS.iter().any(|ending| word.ends_with(ending)));
    if words.last().is_some_and(|last| ATTRIBUTES.contains(last)) || has(PUBLIC_WORDS) && !has(&["secret", "password"])
    {
        Naming::Public
    } else if has_secret_ending || has(SECRET_WORDS) || has(&["key"]) && has(KEY_KINDS) {
        Naming::Secret
    } else if has(DOUBTFUL_WORDS) {
        Naming::Doubtful
    } else {
        Naming::Neutral
    }
}
