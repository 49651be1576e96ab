//! Cues that lie in the form of a word, not in its letters: URLs, ticket keys, channels, paths, identifiers.

const SOURCE_FILES: &[&str] = &[
    "rs", "ts", "tsx", "js", "jsx", "mjs", "cjs", "py", "go", "java", "kt", "rb", "php", "c", "h", "cc", "cpp", "hpp",
    "cs", "swift", "sh", "css", "scss", "html", "vue", "svelte", "sql", "toml", "yaml", "yml", "json", "lock", "env",
    "ini", "lua", "ex", "zig", "dart", "scala", "proto", "tf",
];
const DOCUMENTS: &[&str] = &["md", "txt", "pdf", "doc", "docx", "xls", "xlsx", "csv", "ppt", "pptx"];
const IMAGES: &[&str] = &["png", "jpg", "jpeg", "gif", "svg", "webp"];
const DOMAINS: &[&str] = &["com", "org", "net", "io", "dev", "app", "ai", "co", "cn", "jp", "edu", "gov"];
const FOLDERS_AND_BRANCHES: &[&str] = &[
    "src", "lib", "test", "tests", "app", "apps", "pkg", "cmd", "internal", "docs", "scripts", "packages", "api",
    "utils", "components", ".", "..", "origin", "feat", "feature", "fix", "bugfix", "hotfix", "chore", "release",
];
/// Written like ticket keys.
const STANDARDS: &[&str] = &[
    "UTF", "SHA", "ISO", "RFC", "AES", "RSA", "CVE", "GPT", "HTTP", "TLS", "ES", "ECMA", "PEP", "COVID", "IEEE", "MD",
    "CRC", "BASE", "X", "WCAG",
];

pub fn is_among(list: &[&str], word: &str) -> bool {
    list.iter().any(|item| item.eq_ignore_ascii_case(word))
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// How much of a piece of text that has a shape is also read as words.
pub struct Shape<'a> {
    pub names: &'static [&'static str],
    pub readable: &'a str,
}

/// `piece` is ASCII without spaces or the punctuation around it.
pub fn of(piece: &str) -> Option<Shape<'_>> {
    let shape = |names, readable| Some(Shape { names, readable });
    if let Some(shape) = of_address(piece) {
        return Some(shape);
    }
    if let Some((before, after)) = piece.split_once('#') {
        let is_colour = matches!(after.len(), 3 | 6 | 8) && after.bytes().all(|byte| byte.is_ascii_hexdigit());
        return match before {
            _ if is_number(after) && after.len() < 6 && !after.starts_with('0') => shape(&["<number>"], before),
            "" if after.len() > 1
                && after.starts_with(char::is_alphabetic)
                && !is_colour
                && !is_among(&["include", "define", "if", "ifdef", "pragma"], after) =>
            {
                shape(&["<channel>"], "")
            }
            _ => None,
        };
    }
    match piece.split_once('@') {
        Some(("", name)) if !name.contains('/') => return shape(&["<mention>"], name),
        Some((_, host)) if host.contains('.') && host.ends_with(char::is_alphabetic) => return shape(&["<email>"], ""),
        _ => {}
    }
    if piece.strip_prefix('!').is_some_and(is_number) {
        return shape(&["<pr>"], "");
    }
    if let Some((project, number)) = piece.rsplit_once('-')
        && project.starts_with(|letter: char| letter.is_ascii_uppercase())
        && !piece.bytes().any(|byte| byte.is_ascii_lowercase() || b"/._".contains(&byte))
        && number.bytes().any(|byte| byte.is_ascii_digit())
        && !is_among(STANDARDS, project.split('-').next().unwrap_or_default())
    {
        // Error trackers count in base 36.
        return shape(if is_number(number) { &["<ticket>"] } else { &["<incident>"] }, "");
    }
    // A place outside the project, where a result is to be put.
    let is_outside = piece.starts_with("~/") || (piece.starts_with('/') && piece.matches('/').count() > 1);
    if is_outside && piece.rsplit_once('.').is_none_or(|(_, extension)| is_among(&["html", "json"], extension)) {
        return shape(&["<path>"], piece.rsplit('/').next().unwrap_or_default());
    }
    if piece
        .strip_prefix('/')
        .is_some_and(|name| !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_lowercase()))
    {
        return shape(&["<route>"], "");
    }
    let file = piece.split(':').next().unwrap_or_default();
    if let Some((stem, extension)) = file.rsplit_once('.') {
        if is_among(DOCUMENTS, extension) && !is_among(&["readme", "changelog", "contributing", "agents"], stem) {
            return shape(&["<document>"], extension);
        }
        if is_among(IMAGES, extension) {
            return shape(&["<image>"], "");
        }
        let name = stem.rsplit('/').next().unwrap_or_default();
        let is_library =
            extension == "js" && is_among(&["next", "node", "vue", "three", "nuxt", "d3", "chart", "express"], name);
        if is_library {
            return stem.contains('/').then_some(Shape { names: &["<slug>"], readable: piece });
        }
        if is_among(SOURCE_FILES, extension) || is_among(DOCUMENTS, extension) {
            return shape(&["<source>"], "");
        }
    }
    if let Some((owner, name)) = piece.split_once('/') {
        if is_among(FOLDERS_AND_BRANCHES, owner) || name.is_empty() {
            return shape(&["<source>"], "");
        }
        let is_name = |text: &str| text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte));
        let is_slug = is_name(owner)
            && is_name(name)
            && !owner.starts_with('.')
            && owner.len() > 2
            && name.len() > 1
            && !is_number(owner);
        return if is_slug && !is_among(&["and", "input", "read", "true", "yes"], owner) {
            shape(&["<slug>"], piece)
        } else {
            None
        };
    }
    let is_hash = piece.bytes().all(|byte| byte.is_ascii_hexdigit()) && piece.bytes().any(|byte| byte.is_ascii_digit());
    match piece {
        _ if piece.len() == 4 && piece.starts_with("20") && is_number(piece) => shape(&["<year>"], ""),
        _ if is_hash && (7..=40).contains(&piece.len()) && !is_number(piece) => shape(&["<sha>"], ""),
        _ if piece.strip_suffix("px").is_some_and(is_number) => shape(&["<pixels>"], ""),
        "SELECT" | "INSERT" | "ALTER" => shape(&["<sql>"], piece),
        _ if is_identifier(piece) => shape(&["<identifier>"], ""),
        _ => None,
    }
}

fn is_identifier(piece: &str) -> bool {
    let is_camel = piece.as_bytes().windows(2).skip(1).any(|pair| matches!(pair, [b'a'..=b'z', b'A'..=b'Z']));
    let is_name = |text: &str| text.len() > 2 && text.bytes().all(|byte| byte.is_ascii_lowercase());
    (is_camel && piece.starts_with(|letter: char| letter.is_ascii_lowercase()))
        || piece.split_once('.').is_some_and(|(owner, member)| is_name(owner) && is_name(member))
        || piece.starts_with("--")
        || ["(", "::", "_"].iter().any(|mark| piece.contains(mark))
}

fn of_address(piece: &str) -> Option<Shape<'_>> {
    let after_scheme = piece.strip_prefix("https://").or(piece.strip_prefix("http://"));
    let address = after_scheme.unwrap_or(piece);
    let (authority, path) = address.split_once('/').unwrap_or((address, ""));
    let (host, port) = authority.split_once(':').unwrap_or((authority, ""));
    let is_local = is_among(&["localhost", "127.0.0.1", "0.0.0.0"], host)
        || (host.is_empty() && port.len() == 4 && is_number(port));
    if is_local {
        // With a line number, it is a frame of a stack trace.
        return Some(Shape { names: if path.contains(':') { &["<source>"] } else { &["<localhost>"] }, readable: "" });
    }
    let (site, domain) = host.rsplit_once('.').unwrap_or_default();
    if after_scheme.is_none() && (site.is_empty() || host.contains('@') || !is_among(DOMAINS, domain)) {
        return None;
    }
    let has = |parts: &[&str]| path.split('/').any(|part| is_among(parts, part));
    let is_forge =
        site.split('.').any(|label| is_among(&["github", "gitlab", "bitbucket"], label)) && !site.contains("docs");
    let names: &[&str] = match () {
        () if is_forge && has(&["pull", "pulls", "merge_requests", "pull-requests"]) => &["<pr>"],
        () if is_forge && has(&["issues"]) => &["<issue>"],
        () if is_forge && has(&["actions", "pipelines", "jobs"]) => &["<run>"],
        () if is_forge && domain != "io" => &["<repository>", "<url>"],
        () if site.ends_with("sentry") && has(&["issues"]) => &["<incident>"],
        () if has(&["issue", "browse"]) && path.contains('-') => &["<ticket>"],
        () if site.ends_with("slack") && has(&["archives"]) => &["<channel>"],
        () => &["<url>"],
    };
    // The site's name can be a server's.
    Some(Shape { names, readable: site.rsplit('.').next().unwrap_or_default() })
}
