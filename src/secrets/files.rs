//! The files that hold secrets, and the names and values in them.

use serde_json::Value;

use super::values::looks_random;
use crate::shell::path;

const NAMES: &[&str] = &[
    ".dev.vars", ".dockercfg", ".envrc", ".flaskenv", ".git-credentials", ".htpasswd", ".my.cnf", ".netrc", ".npmrc",
    ".pgpass", ".pypirc", ".s3cfg", ".secrets", ".vault-token", "_netrc", "kubeconfig",
];
const STARTS: &[&str] = &[".env.", ".env-", ".env_", ".envrc.", "id_dsa", "id_ecdsa", "id_ed25519", "id_rsa"];
const ENDS: &[&str] = &["-key", "_key", "_ed25519", "_rsa"];
const EXTENSIONS: &[&str] = &["env", "jks", "key", "keystore", "p12", "p8", "pem", "pfx", "ppk", "secret", "tfvars"];
/// These count in a file of data, and not in source code.
const DATA_STEMS: &[&str] =
    &["client_secret", "credentials", "secrets", "service-account", "service_account", "serviceaccount"];
const DATA_EXTENSIONS: &[&str] = &["", "csv", "ini", "json", "properties", "toml", "txt", "yaml", "yml"];
const TEMPLATE_WORDS: &[&str] = &["defaults", "dist", "example", "sample", "schema", "template", "tmpl", "tpl"];
const PUBLIC_EXTENSIONS: &[&str] = &["js", "md", "pub", "ts"];
/// Other people's code, and caches.
const UNSEARCHED_FOLDERS: &[&str] = &[
    ".cache", ".git", ".gradle", ".next", ".tox", ".venv", "__pycache__", "node_modules", "site-packages", "target",
    "vendor", "venv",
];
const SHORTEST_BARE_KEY: usize = 16;

/// Whether this is a `.env`, key or credentials file, by its name.
///
/// ```
/// use toolflow::secrets::is_secret_file;
/// assert!(is_secret_file("api/.env.local") && is_secret_file("certs/dev.KEY") && is_secret_file("secrets/db_password"));
/// assert!(!is_secret_file(".env.example") && !is_secret_file("id_rsa.pub") && !is_secret_file("src/secrets.ts"));
/// ```
pub fn is_secret_file(file: &str) -> bool {
    let name = path::name(file).to_ascii_lowercase();
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    let starts_with = |starts: &[&str]| starts.iter().any(|start| name.starts_with(start));
    let is_named = NAMES.contains(&&*name)
        || EXTENSIONS.contains(&extension)
        || starts_with(STARTS)
        || extension.is_empty() && ENDS.iter().any(|end| name.ends_with(end))
        || DATA_EXTENSIONS.contains(&extension) && starts_with(DATA_STEMS)
        || matches!(extension, "" | "txt") && matches!(path::name(path::parent(file)), "secrets" | ".secrets");
    is_named
        && !PUBLIC_EXTENSIONS.contains(&extension)
        && !name.split(['.', '-', '_']).any(|word| TEMPLATE_WORDS.contains(&word))
}

pub fn is_searched(folder_name: &str) -> bool {
    !UNSEARCHED_FOLDERS.contains(&folder_name)
}

/// The names and values in a file. Where programs would read a value in different ways, each reading is given.
pub fn variables(file_name: &str, text: &str) -> Vec<(String, String)> {
    let text = text.trim_start_matches('\u{feff}');
    let mut found = Vec::new();
    let mut add = |name: &str, value: &str| found.push((name.to_string(), value.to_string()));
    match file_name {
        ".netrc" | "_netrc" => {
            let words: Vec<_> = text.split_whitespace().collect();
            words.windows(2).filter(|pair| pair[0] == "password").for_each(|pair| add("password", pair[1]));
        }
        ".pgpass" => text.lines().filter_map(|line| line.splitn(5, ':').nth(4)).for_each(|it| add("password", it)),
        _ if json_fields(text, &mut add) => {}
        _ if is_bare_value(text.trim()) => add(file_name, text.trim()),
        _ => assignments(text, &mut add),
    }
    found
}

/// Gives every string that could be a secret, if the text is a JSON object.
pub fn json_fields(text: &str, add: &mut impl FnMut(&str, &str)) -> bool {
    let Ok(object @ Value::Object(_)) = serde_json::from_str(text) else { return false };
    let mut pending = vec![("", &object)];
    while let Some((name, value)) = pending.pop() {
        match value {
            // Words with spaces between them are a label or a translation.
            Value::String(text) if !text.contains(' ') || looks_random(text) => add(name, text),
            Value::Array(items) => pending.extend(items.iter().map(|item| (name, item))),
            Value::Object(fields) => pending.extend(fields.iter().map(|(name, value)| (name.as_str(), value))),
            _ => {}
        }
    }
    true
}

/// Whether the file is one value and no more, as Rails' `master.key` and Docker's secrets are.
fn is_bare_value(text: &str) -> bool {
    let is_padded_key = text.len() >= SHORTEST_BARE_KEY && looks_random(text) && !text.contains('_');
    let unpadded = if is_padded_key { text.trim_end_matches('=') } else { text };
    !unpadded.contains(|it: char| it.is_whitespace() || it == '=')
}

/// Reads dotenv, shell, INI, TOML and YAML alike. A line that is commented out still holds a secret.
fn assignments(text: &str, add: &mut impl FnMut(&str, &str)) {
    let mut start = 0;
    for line in text.split_inclusive(['\n', '\r']) {
        let separator = [line.find('='), line.find(": ")].into_iter().flatten().min();
        if let Some(separator) = separator
            && let Some(name) = name_before(&line[..separator])
        {
            let value = line[separator + 1..].trim_start_matches([' ', '\t']);
            match quoted(&text[start + line.len() - value.len()..]) {
                Some(readings) => readings.iter().for_each(|value| add(name, value)),
                None => unquoted(value).iter().for_each(|value| add(name, value)),
            }
        }
        start += line.len();
    }
}

/// The name in `# export NAME`, `- name` or `//registry/:_authToken`, but not the last word of a sentence.
fn name_before(left: &str) -> Option<&str> {
    let mut words = left.trim_start_matches(['#', ';', ' ', '\t']).split_whitespace().rev();
    let name = words.next()?.trim_matches(['"', '\'']).rsplit(':').next()?;
    words.all(|word| matches!(word, "export" | "set" | "declare" | "-x" | "-")).then_some(name)
}

/// A shell takes `#` for a comment only after a space, and dotenv anywhere.
fn unquoted(value: &str) -> [&str; 2] {
    let before_comment = [value.find(" #"), value.find("\t#")].into_iter().flatten().min();
    let value = value[..before_comment.unwrap_or(value.len())].trim();
    [value, value.split('#').next().filter(|start| looks_random(start)).unwrap_or(value)]
}

/// A value in quotes, which may run over several lines: as it is written, and with its escapes decoded.
fn quoted(text: &str) -> Option<[String; 2]> {
    let mut letters = text.char_indices();
    let (_, quote) = letters.next().filter(|(_, first)| matches!(first, '"' | '\'' | '`'))?;
    let mut decoded = String::new();
    while let Some((at, letter)) = letters.next() {
        match letter {
            '\\' if quote == '"' => match letters.next()?.1 {
                'n' => decoded.push('\n'),
                escaped @ ('"' | '\\' | '$' | '`') => decoded.push(escaped),
                other => decoded.extend(['\\', other]),
            },
            // How a shell writes a single quote within single quotes.
            '\'' if quote == '\'' && text[at..].starts_with(r"'\''") => {
                decoded.push('\'');
                letters.nth(2);
            }
            _ if letter == quote => {
                let after = text[at + 1..].trim_start_matches([' ', '\t']);
                let ends_value = after.is_empty() || after.starts_with(['\r', '\n', '#', ';', ',']);
                return ends_value.then(|| [text[1..at].into(), decoded]);
            }
            _ => decoded.push(letter),
        }
    }
    None
}
