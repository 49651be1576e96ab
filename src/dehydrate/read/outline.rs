//! Reduces a line to the forms that cues are matched against and that lines are compared by.

/// Stands for any number but zero, which stays `0`: "0 failed" and "3 failed" say opposite things.
const NUMBER: u8 = b'9';

#[derive(Default)]
pub struct Outline {
    /// The line with single spaces, no indent, and each number as one mark.
    pub bytes: Vec<u8>,
    /// Equal for lines that differ only in numbers, paths and identifiers.
    pub shape: u64,
}

const WORD: u8 = 0;
const DIGIT: u8 = 1;
const SPACE: u8 = 2;
/// A word that holds one of these is a name or a path.
const JOINER: u8 = 3;
/// Ends a word as a space does, since JSON logs have no spaces between their fields.
const QUOTE: u8 = 4;

const CLASSES: [u8; 256] = {
    let mut classes = [WORD; 256];
    let mut byte = 0;
    while byte < 256 {
        classes[byte] = match byte as u8 {
            b'0'..=b'9' => DIGIT,
            b' ' | b'\t' => SPACE,
            b'_' | b'/' | b'\\' => JOINER,
            b'"' => QUOTE,
            _ => WORD,
        };
        byte += 1;
    }
    classes
};

impl Outline {
    pub fn read(&mut self, text: &[u8]) {
        self.bytes.clear();
        self.bytes.resize(text.len(), 0);
        let (mut length, mut previous) = (0, SPACE);
        let (mut shape, mut word, mut is_name) = (0u64, 0u64, false);
        for &byte in text {
            let class = CLASSES[usize::from(byte)];
            match class {
                DIGIT | SPACE if class == previous => {
                    if class == DIGIT {
                        self.bytes[length - 1] = NUMBER;
                    }
                    continue;
                }
                DIGIT => {
                    self.bytes[length] = if byte == b'0' { b'0' } else { NUMBER };
                    is_name = true;
                }
                SPACE | QUOTE => {
                    self.bytes[length] = if class == SPACE { b' ' } else { byte };
                    shape = mix(shape, if is_name { 1 } else { word });
                    (word, is_name) = (0, false);
                }
                _ => {
                    self.bytes[length] = byte;
                    word = word.rotate_left(7) ^ u64::from(byte);
                    // A word that was cut short with dots is a name too.
                    is_name |= class == JOINER || (byte == b'.' && length > 0 && self.bytes[length - 1] == b'.');
                }
            }
            (length, previous) = (length + 1, class);
        }
        self.bytes.truncate(length);
        self.shape = mix(shape, if is_name { 1 } else { word });
    }

    /// Where the message starts, after the timestamps, levels and job names that loggers put before it.
    pub fn body_start(&self) -> usize {
        const TAGS: [&[u8]; 9] = [b"npm", b"error", b"ERR!", b"gyp", b"remote:", b"|", b"INFO", b"DEBUG", b"stack"];
        let mut start = 0;
        while let Some(length) = self.bytes[start..].iter().take(48).position(|&byte| byte == b' ') {
            let word = &self.bytes[start..start + length];
            let is_time =
                word.len() > 2 && word.iter().all(|byte| b"90-:.,/TZ+=".contains(byte)) && word.contains(&NUMBER);
            let is_label = word.starts_with(b"[") && (word.ends_with(b"]") || word.ends_with(b"]:"));
            if !(is_time || is_label || word == b"#9" || TAGS.contains(&word)) {
                break;
            }
            start += length + 1;
        }
        start
    }
}

pub fn mix(hash: u64, value: u64) -> u64 {
    (hash.rotate_left(23) ^ value).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}
