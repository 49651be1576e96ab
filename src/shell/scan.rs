//! Finds where quotes and substitutions end, without recursion.
//!
//! The parser needs this before it runs, to be kept off the end of the stack. Expansion needs it after, because the
//! parser leaves heredocs, arrays and deep substitutions as text.

/// The parser nests a list, or a run of `!`, as deep as it is long, at far less cost in stack than a bracket.
const LINKS_PER_LEVEL: usize = 32;

/// The deepest nesting of compound commands, substitutions and their quotes. Quoted text and heredocs count nothing.
pub fn nesting(command: &str) -> usize {
    scan(command.as_bytes(), 0, false).1
}

/// The end of what starts at `at` in a word: a quotation, a substitution, an escape or else one byte.
pub fn end_of_piece(word: &str, at: usize) -> Option<usize> {
    match &word.as_bytes()[at..] {
        [b'\\', _, ..] => Some(at + 2),
        [b'\'' | b'"' | b'`', ..] | [b'$', b'(' | b'{' | b'\'', ..] | [b'<' | b'>', b'(', ..] => {
            scan(word.as_bytes(), at, true).0
        }
        _ => Some(at + 1),
    }
}

fn scan(text: &[u8], mut at: usize, one_piece: bool) -> (Option<usize>, usize) {
    // The closing byte of everything open. `]` stands for the `}` of a parameter and `=` for arithmetic's `)`.
    let mut open: Vec<u8> = Vec::new();
    let mut heredocs: Vec<Vec<u8>> = Vec::new();
    let (mut deepest, mut keywords, mut links) = (0, 0usize, 0);
    while at < text.len() {
        let inside = open.last().copied();
        let in_code = matches!(inside, None | Some(b')' | b'}'));
        match &text[at..] {
            [b'\n', ..] if open.is_empty() && keywords == 0 && !continues(&text[..at]) => links = 0,
            [b'&', b'&', ..] => {}
            [b';' | b'&' | b'\n', ..] | [b'|', b'|', ..] | [b'!', b' ' | b'\t', ..] if in_code => links += 1,
            _ => {}
        }
        let mut enter = |closer: u8, length: usize| {
            open.push(closer);
            length
        };
        at += match &text[at..] {
            [b'\\', ..] => 2,
            [b'`', rest @ ..] => 1 + quoted_length(rest, b'`', true),
            [b'$', b'(', b'(', ..] => enter(b'=', 2),
            [b'$', b'(', ..] => enter(b')', 2),
            [b'$', b'{', ..] => enter(b']', 2),
            [b'"', ..] if inside != Some(b'"') => enter(b'"', 1),
            [byte, ..] if inside.is_some_and(|closer| closes(*byte, closer)) => {
                open.pop();
                1
            }
            _ if inside == Some(b'"') => 1,
            [b'$', b'\'', rest @ ..] => 2 + quoted_length(rest, b'\'', true),
            [b'\'', rest @ ..] => 1 + quoted_length(rest, b'\'', false),
            [b'(', ..] if inside == Some(b'=') => enter(b'=', 1),
            _ if !in_code => 1,
            [b'(', b'(', ..] => enter(b'=', 1),
            [b'(', ..] => enter(b')', 1),
            [b'<' | b'>', b'(', ..] => enter(b')', 2),
            [b'{', ..] => enter(b'}', 1),
            // A brace that was only a letter, as in `$(echo {)`.
            [b')', ..] if inside == Some(b'}') => {
                open.pop();
                0
            }
            [b'#', rest @ ..] if at == 0 || b" \t\n;&|(".contains(&text[at - 1]) => 1 + line_length(rest),
            [b'<', b'<', b'<', ..] => 3,
            [b'<', b'<', rest @ ..] => {
                let start = rest.iter().take_while(|byte| b"- \t".contains(byte)).count();
                let word = rest[start..].iter().take_while(|byte| !b" \t\n;&|<>()".contains(byte));
                heredocs.push(word.filter(|byte| !b"'\"\\".contains(byte)).copied().collect());
                2
            }
            [b'\n', rest @ ..] => 1 + heredocs.drain(..).fold(0, |done, end| done + body_length(&rest[done..], &end)),
            [b'a'..=b'z', ..] => {
                let length = text[at..].iter().take_while(|byte| byte.is_ascii_lowercase()).count();
                match &text[at..at + length] {
                    b"fi" | b"done" | b"esac" => keywords = keywords.saturating_sub(1),
                    b"if" | b"for" | b"while" | b"until" | b"case" | b"select" => {
                        keywords += usize::from(text.get(at + length) == Some(&b' ') && starts_command(&text[..at]));
                    }
                    _ => {}
                }
                length
            }
            _ => 1,
        };
        deepest = deepest.max(open.len() + keywords + links / LINKS_PER_LEVEL);
        if one_piece && open.is_empty() {
            return ((at <= text.len()).then_some(at), deepest);
        }
    }
    (None, deepest)
}

/// Whether the line ends in an operator, so that its list goes on in the next.
fn continues(line: &[u8]) -> bool {
    matches!(line.iter().rfind(|byte| !b" \t".contains(byte)), Some(b'&' | b'|'))
}

fn starts_command(before: &[u8]) -> bool {
    let end = before.iter().rposition(|byte| !b" \t".contains(byte));
    end.is_none_or(|end| {
        b";&|(){\n".contains(&before[end])
            || ["then", "do", "else"].iter().any(|word| before[..=end].ends_with(word.as_bytes()))
    })
}

fn closes(byte: u8, closer: u8) -> bool {
    matches!((byte, closer), (b')', b')' | b'=') | (b'}', b'}' | b']') | (b'"', b'"'))
}

/// With the closing quote, so one more than there is if that is missing.
fn quoted_length(text: &[u8], quote: u8, has_escapes: bool) -> usize {
    let mut at = 0;
    while at < text.len() && text[at] != quote {
        at += if has_escapes && text[at] == b'\\' { 2 } else { 1 };
    }
    at + 1
}

fn line_length(text: &[u8]) -> usize {
    memchr::memchr(b'\n', text).unwrap_or(text.len())
}

fn body_length(text: &[u8], delimiter: &[u8]) -> usize {
    let mut at = 0;
    while at < text.len() {
        let line = &text[at..at + line_length(&text[at..])];
        let tabs = line.iter().take_while(|byte| **byte == b'\t').count();
        match line[tabs..].strip_prefix(delimiter) {
            Some([]) => return (at + line.len() + 1).min(text.len()),
            Some([b')', ..]) => return at + tabs + delimiter.len(),
            _ => at += line.len() + 1,
        }
    }
    text.len()
}
