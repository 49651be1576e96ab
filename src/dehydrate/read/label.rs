//! Finds the label that a runner of several jobs puts before each line of a job's output.

/// Scripts by which pnpm's label is told from a message about a path.
const SCRIPTS: [[u8; 4]; 5] = [*b"test", *b"buil", *b"lint", *b"type", *b"chec"];

/// The label's length with the space after it, or 0.
pub fn length(line: &[u8]) -> usize {
    let (first, rest) = split_word(line);
    let last = match (first, rest) {
        // concurrently: `[0]`.
        ([b'[', b'0'..=b'9', b']'], _) => return line.len() - rest.len(),
        // Turborepo: `web:test:`.
        ([b'a'..=b'z' | b'@', names @ .., b'a'..=b'z', b':'], _) if is_two_names(names) => {
            return line.len() - rest.len();
        }
        // BuildKit: `#12 3.456`.
        ([b'#', b'1'..=b'9', ..], [b'0'..=b'9', ..]) => Some(split_word(rest))
            .filter(|(seconds, _)| matches!(seconds, [.., b'.', _] | [.., b'.', _, _] | [.., b'.', _, _, _])),
        // Docker Compose: `web-1  |`.
        ([b'a'..=b'z', .., b'-' | b'_', b'1'..=b'9'], _) => {
            Some(split_word(rest.trim_ascii_start())).filter(|(bar, _)| matches!(bar, [b'|']))
        }
        // pnpm: `packages/web test:`.
        ([b'a'..=b'z', ..], &[a, b, c, d, ..]) if SCRIPTS.contains(&[a, b, c, d]) && is_folder(first) => {
            Some(split_word(rest)).filter(|(script, _)| matches!(script, [.., b':']))
        }
        _ => None,
    };
    last.map_or(0, |(_, rest)| line.len() - rest.len())
}

/// What stands before and after the first space.
#[inline(never)]
fn split_word(text: &[u8]) -> (&[u8], &[u8]) {
    let end = memchr::memchr(b' ', text).unwrap_or(text.len());
    (&text[..end], text.get(end + 1..).unwrap_or_default())
}

fn is_folder(word: &[u8]) -> bool {
    word.iter().rfind(|byte| matches!(byte, b'/' | b'.' | b':')) == Some(&b'/')
}

/// `cart::total` and `cart.c:main` are one name each, and `ld:error` names no job.
fn is_two_names(names: &[u8]) -> bool {
    names.windows(2).all(|pair| !matches!(pair, [b':', b':' | b'0'..=b'9'] | [_, b'.']))
        && names.contains(&b':')
        && !matches!(names, [.., b'e', b'r', b'r', b'o'])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_ends_where_the_jobs_own_line_starts() {
        for label in ["web:test: ", "@shop/api:test:unit: ", "db-1   | ", "[1] ", "#12 3.456 ", "packages/web test: "] {
            assert_eq!(length(format!("{label}  at cart.js:3").as_bytes()), label.len(), "{label}");
            assert_eq!(length(label.trim_end().as_bytes()), label.len() - 1, "{label}");
        }
    }

    #[test]
    fn places_and_messages_are_not_labels() {
        for line in [
            "", "#1", "#1 0x55 in main", "[1]+ Done", "cart.c:3: error", "bin/run:12: oops", "cart::total: failed",
            "ld:error: no input", "make: no rule", "src/cart test failed", "12 | total",
        ] {
            assert_eq!(length(line.as_bytes()), 0, "{line}");
        }
    }
}
