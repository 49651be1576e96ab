//! What a value looks like: a stand-in, a word, or random.

const SHORTEST_SECRET: usize = 4;
/// A shorter value could stand in other text by chance.
const SHORTEST_DISTINCTIVE: usize = 7;
/// The same for one that could be a name.
const SHORTEST_DISTINCTIVE_WORD: usize = 12;
const LONGEST_STAND_IN: usize = 80;
/// A larger number is one only if it is round.
const LARGEST_QUANTITY: u64 = 99_999;
const FILLER_LENGTH: usize = 7;
const SHORTEST_HEX: usize = 16;
const FEWEST_ODD_PAIRS: usize = 5;

/// For each letter, those that follow it in the words of code and prose: a third of all pairs, and 95% of those used.
const FOLLOWERS: [&str; 26] = [
    "abcdgiklmnprstuvy", "abeilorsu", "acehiklortu", "aeiorsu", "acdefglmnprstvwx", "aefiloru", "aeghinoru", "aeiort",
    "abcdefglmnoprstvz", "", "eis", "adeilostuy", "abeimopsu", "acdefginostuv", "abcdgilmnoprstuvw", "aeiloprstu", "u",
    "acdegikmnorstuvy", "acehiopstuy", "acehilorstuy", "abcdegilmnprst", "aei", "aeinor", "eipt", "", "e",
];

/// Defaults and stand-ins are made of these: `postgres`, `changeme`, `your-api-key-here`.
const ORDINARY_WORDS: &[&str] = &[
    "a", "abc", "access", "admin", "api", "app", "auth", "bar", "baz", "bearer", "change", "client", "db", "debug",
    "def", "default", "demo", "dev", "development", "disabled", "docker", "dummy", "empty", "enabled", "enter",
    "example", "expired", "fake", "false", "fixme", "foo", "goes", "guest", "here", "hidden", "host", "in", "insecure",
    "insert", "invalid", "it", "jwt", "key", "local", "mariadb", "me", "minio", "mock", "mongo", "my", "mysql", "new",
    "no", "none", "not", "null", "oauth", "old", "only", "pass", "passwd", "password", "placeholder", "please",
    "postgres", "postgresql", "prod", "production", "pw", "pwd", "rabbitmq", "real", "redacted", "redis", "refresh",
    "replace", "required", "root", "sample", "secret", "session", "set", "sk", "some", "staging", "string", "super",
    "test", "testing", "the", "this", "to", "todo", "token", "true", "undefined", "unset", "user", "valid", "value",
    "with", "wrong", "x", "xyz", "yes", "your",
];

/// Whether a value is no secret, even where one would stand.
pub fn is_ordinary(value: &str) -> bool {
    value.len() < SHORTEST_SECRET
        || is_quantity(value)
        || is_reference(value)
        || is_stand_in(value)
        || is_location(value)
}

/// Whether a secret is so unlike other text that it can be masked wherever it appears.
pub fn is_distinctive(value: &str) -> bool {
    let is_word = value.bytes().all(|it| it.is_ascii_alphabetic() || b"-_".contains(&it)) && !looks_random(value);
    value.len() >= if is_word { SHORTEST_DISTINCTIVE_WORD } else { SHORTEST_DISTINCTIVE }
}

/// Generated text keeps switching between digits and cases, and pairs letters as words do not.
pub fn looks_random(value: &str) -> bool {
    let (mut odd, mut usual) = (0, 0);
    for &[first, second] in value.as_bytes().array_windows() {
        match (first, second) {
            (b'0'..=b'9', b'0'..=b'9') => {}
            _ if !first.is_ascii_alphanumeric() || !second.is_ascii_alphanumeric() => {}
            (b'A'..=b'Z', b'A'..=b'Z') | (b'A'..=b'Z' | b'a'..=b'z', b'a'..=b'z') if is_usual_pair(first, second) => {
                usual += 1
            }
            _ => odd += 1,
        }
    }
    let is_hex = value.len() >= SHORTEST_HEX && value.bytes().all(|byte| byte.is_ascii_hexdigit());
    odd >= FEWEST_ODD_PAIRS && odd >= usual || is_hex && odd > 0
}

/// `ghp_xxxxxxxx…` and the like, from documentation.
pub fn is_filler(value: &str) -> bool {
    let is_repeat = |run: &[u8]| b"xX0*.".contains(&run[0]) && run.iter().all(|byte| *byte == run[0]);
    value.contains("EXAMPLE") || value.as_bytes().windows(FILLER_LENGTH).any(is_repeat)
}

/// A port, a size or a time.
fn is_quantity(value: &str) -> bool {
    let number = value.trim_end_matches(['m', 's', 'h', 'd']);
    number
        .parse::<u64>()
        .is_ok_and(|number| number <= LARGEST_QUANTITY || number % 100 == 0 && number < u32::MAX.into())
}

/// `$NAME`, `${NAME}`, `{{ name }}`, `<password>`, `%s` and so on.
fn is_reference(value: &str) -> bool {
    let is_name = |name: &str| name.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_') && !looks_random(name);
    let is_bracketed = |(open, close): &(&str, &str)| {
        let inside = value.strip_prefix(open).and_then(|rest| rest.strip_suffix(close));
        inside.is_some_and(|inside| !looks_random(inside))
    };
    let brackets =
        [("${", "}"), ("$(", ")"), ("#{", "}"), ("{", "}"), ("<", ">"), ("[", "]"), ("%", "%"), ("%(", ")s")];
    value.strip_prefix('$').is_some_and(is_name) || brackets.iter().any(is_bracketed)
}

fn is_stand_in(value: &str) -> bool {
    let is_plain = |run: &str| {
        let word = run.trim_end_matches(|it: char| it.is_ascii_digit());
        let number = &run[word.len()..];
        (number.len() <= 1 || "1234567890".starts_with(number)) && is_made_of_ordinary_words(word)
    };
    let lower = value.to_ascii_lowercase();
    value.len() <= LONGEST_STAND_IN && lower.split(['-', '_', ' ', '.', '!', '*']).all(is_plain)
}

fn is_made_of_ordinary_words(text: &str) -> bool {
    // Whether whole words lead up to each place.
    let mut reached = vec![false; text.len() + 1];
    reached[0] = true;
    for at in 0..text.len() {
        if reached[at] {
            for word in ORDINARY_WORDS.iter().filter(|word| text[at..].starts_with(**word)) {
                reached[at + word.len()] = true;
            }
        }
    }
    reached[text.len()]
}

/// A URL or a path. A password inside a URL is found by its form.
fn is_location(value: &str) -> bool {
    let is_path =
        ["/", "./", "../", "~/"].iter().any(|start| value.starts_with(start)) || value.get(1..3) == Some(":\\");
    let is_base64 = value.bytes().all(|it| it.is_ascii_alphanumeric() || b"+/=".contains(&it)) && looks_random(value);
    value.contains("://") || is_path && !is_base64
}

fn is_usual_pair(first: u8, second: u8) -> bool {
    FOLLOWERS[usize::from(first.to_ascii_lowercase() - b'a')].as_bytes().contains(&second.to_ascii_lowercase())
}
