//! Splits arguments into options and operands, as getopt does.

#[derive(PartialEq, Eq)]
pub enum Takes {
    Nothing,
    Value,
    /// A value only in the same word, as in `-i.bak`.
    Attached,
}

#[derive(Default)]
pub struct Options {
    flags: Vec<(String, Option<String>)>,
    pub operands: Vec<String>,
}

impl Options {
    pub fn parse(arguments: &[String], takes_value: impl Fn(&str) -> bool) -> Self {
        Self::parse_with(arguments, |flag| if takes_value(flag) { Takes::Value } else { Takes::Nothing }, false)
    }

    /// With `in_order`, the first operand ends the options.
    pub fn parse_with(arguments: &[String], takes: impl Fn(&str) -> Takes, in_order: bool) -> Self {
        let mut options = Self::default();
        let mut words = arguments.iter();
        while let Some(word) = words.next() {
            if word == "--" {
                break;
            } else if !word.starts_with('-') || word == "-" {
                options.operands.push(word.clone());
                if in_order {
                    break;
                }
            } else if let Some((flag, value)) = word.split_once('=').filter(|_| word.starts_with("--")) {
                options.flags.push((flag.into(), Some(value.into())));
            } else if word.starts_with("--") || takes(word) == Takes::Value {
                let value = if takes(word) == Takes::Value { words.next().cloned() } else { None };
                options.flags.push((word.clone(), value));
            } else {
                for (at, letter) in word.char_indices().skip(1) {
                    let (flag, rest) = (format!("-{letter}"), &word[at + letter.len_utf8()..]);
                    let value = match takes(&flag) {
                        Takes::Nothing => None,
                        Takes::Value if rest.is_empty() => Some(words.next().cloned().unwrap_or_default()),
                        _ => Some(rest.into()),
                    };
                    let ends_word = value.is_some();
                    options.flags.push((flag, value));
                    if ends_word {
                        break;
                    }
                }
            }
        }
        options.operands.extend(words.cloned());
        options
    }

    pub fn flags(&self) -> impl Iterator<Item = &str> {
        self.flags.iter().map(|(flag, _)| flag.as_str())
    }

    pub fn has(&self, names: &[&str]) -> bool {
        self.count(names) > 0
    }

    pub fn count(&self, names: &[&str]) -> usize {
        self.flags.iter().filter(|(flag, _)| is_among(names, flag)).count()
    }

    pub fn has_only(&self, names: &[&str]) -> bool {
        self.count(names) == self.flags.len()
    }

    pub fn values(&self, names: &[&str]) -> Vec<&str> {
        self.flags.iter().filter(|(flag, _)| is_among(names, flag)).filter_map(|(_, value)| value.as_deref()).collect()
    }

    pub fn value(&self, names: &[&str]) -> Option<&str> {
        self.values(names).pop()
    }
}

pub fn is_among(names: &[&str], word: &str) -> bool {
    names.contains(&word)
}
