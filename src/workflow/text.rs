//! Small pieces of wording and of reading names.

/// `1 file`, `2 files`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The first few items, and how many more there are.
pub fn some_of(items: &[String], most: usize, separator: &str) -> String {
    let shown = items[..items.len().min(most)].join(separator);
    if items.len() > most { format!("{shown}{separator}and {} more", items.len() - most) } else { shown }
}

/// On one line, and cut to about this many bytes.
pub fn one_line(text: &str, most: usize) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    if line.len() <= most { line } else { format!("{}…", &line[..line.floor_char_boundary(most)]) }
}

pub fn is_any(list: &[&str], word: &str) -> bool {
    list.contains(&word)
}

pub fn has_any(list: &[&str], text: &str) -> bool {
    list.iter().any(|item| text.contains(item))
}

pub fn starts_with_any(list: &[&str], text: &str) -> bool {
    list.iter().any(|item| text.starts_with(item))
}

/// The words of a sentence, a path or a name in any casing, in lower case.
pub fn words(text: &str) -> Vec<String> {
    let mut words = vec![String::new()];
    let mut previous = ' ';
    for letter in text.chars() {
        if !letter.is_ascii_alphanumeric() || letter.is_ascii_uppercase() && previous.is_ascii_lowercase() {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut().filter(|_| letter.is_ascii_alphanumeric()) {
            word.push(letter.to_ascii_lowercase());
        }
        previous = letter;
    }
    words.retain(|word| !word.is_empty());
    words
}

pub fn add_new(list: &mut Vec<String>, items: impl IntoIterator<Item = String>) {
    for item in items {
        if !list.contains(&item) {
            list.push(item);
        }
    }
}

/// A Markdown code block that nothing in the text can close.
pub fn fenced(language: &str, text: &str) -> String {
    let longest = text.split(|letter| letter != '`').map(str::len).max().unwrap_or_default();
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{text}\n{fence}")
}
