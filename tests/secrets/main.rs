//! Every secret here is made up, and those in a provider's form are put together at run time.

mod commands;
mod forms;
mod known;
mod project;
mod properties;

use fastrand::Rng;
use project::Project;

/// Replaces each `{mixed 36}` and the like with made-up text.
fn fill(template: &str, rng: &mut Rng) -> String {
    let blank = regex_lite::Regex::new(r"\{(mixed|upper|hex|digits|base64) (\d+)\}").unwrap();
    let filled = blank.replace_all(template, |groups: &regex_lite::Captures| -> String {
        let letter = |_| match &groups[1] {
            "base64" if rng.u8(..32) == 0 => rng.choice(['+', '/']).unwrap(),
            "mixed" | "base64" => rng.alphanumeric(),
            "upper" => rng.choice(('A'..='Z').chain('2'..='7').collect::<Vec<_>>()).unwrap(),
            "hex" => rng.digit(16),
            _ => rng.digit(10),
        };
        (0..groups[2].parse().unwrap()).map(letter).collect()
    });
    filled.replace("{KEY}", "PRIVATE KEY")
}
