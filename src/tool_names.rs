//! The words of a tool's name.

/// In lower case. An MCP tool is named `mcp__server__tool`, and the server's name says nothing of what the tool does.
///
/// ```
/// assert_eq!(toolflow::tool_names::words("mcp__fs__writeFile-v2"), ["write", "file", "v2"]);
/// ```
pub fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for letter in name.rsplit("__").next().unwrap_or(name).chars() {
        if letter.is_ascii_uppercase() && spaced.ends_with(|previous: char| previous.is_ascii_lowercase()) {
            spaced.push(' ');
        }
        spaced.push(letter);
    }
    spaced.split(['_', '-', '.', ' ']).map(str::to_ascii_lowercase).collect()
}
