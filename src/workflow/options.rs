//! A task's four options, and the flags that set them. The doc comments become descriptions in the JSON Schema.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// Declares an option, with the words for its values in the settings, in flags and on screen.
macro_rules! option {
    ($(#[$doc:meta])* $name:ident { $($(#[$about:meta])* $value:ident = $word:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
        #[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
        pub enum $name { $($(#[$about])* #[serde(rename = $word)] $value,)* }

        impl $name {
            const WORDS: &[&str] = &[$($word),*];

            pub fn word(self) -> &'static str {
                Self::WORDS[self as usize]
            }

            fn from_word(word: &str) -> Result<Self, String> {
                match word {
                    $($word => Ok(Self::$value),)*
                    _ => Err(Self::WORDS.join(", ")),
                }
            }
        }
    };
}

option! {
    /// Which phases a task goes through.
    Pipeline {
        /// Only the phases that do the work.
        Quick = "quick",
        /// Every phase.
        #[default]
        Standard = "standard",
        /// Every phase, and the user approves the plan.
        Approved = "approved",
    }
}

option! {
    /// How far a task may change the code's structure.
    Architecture {
        /// The smallest change that works.
        Minimal = "minimal",
        /// Follow the existing structure.
        #[default]
        Follow = "follow",
        /// Free to restructure.
        Free = "free",
    }
}

option! {
    /// Which tools are mounted beside Pi's own.
    Toolchain {
        /// Those that the task and the phase need.
        #[default]
        Routed = "routed",
        /// None.
        Core = "core",
        /// All of the user's.
        Everything = "everything",
    }
}

option! {
    /// What happens to stubs, untested code and crude UI in the lines that a task adds.
    Craftsmanship {
        /// Findings are raised once.
        #[default]
        Auto = "auto",
        /// Findings hold the phase.
        Strict = "strict",
        /// Nothing is looked for.
        Off = "off",
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
pub struct Options {
    pub pipeline: Pipeline,
    pub architecture: Architecture,
    pub toolchain: Toolchain,
    pub craftsmanship: Craftsmanship,
}

const SHORTHANDS: [(&str, &str, &str); 4] = [
    ("quick", "pipeline", "quick"),
    ("approve", "pipeline", "approved"),
    ("minimal", "architecture", "minimal"),
    ("strict", "craftsmanship", "strict"),
];
const FLAGS: &str = "--pipeline, --architecture, --toolchain and --craftsmanship, each with a value, or --quick, \
    --approve, --minimal and --strict";

impl Options {
    /// Takes the flags from the start of what was typed, and returns the rest. Later ones belong to the task's text.
    pub fn read_flags<'a>(&mut self, typed: &'a str) -> Result<&'a str, String> {
        let split = |text: &'a str| text.split_once(char::is_whitespace).unwrap_or((text, ""));
        let mut rest = typed.trim();
        while let Some((flag, after)) = rest.strip_prefix("--").map(split) {
            rest = after.trim_start();
            if flag.is_empty() {
                break;
            }
            let flag = flag.to_ascii_lowercase();
            let shorthand = SHORTHANDS.iter().find(|(word, ..)| *word == flag).map(|(_, name, value)| (*name, *value));
            let (name, value) = shorthand.or_else(|| flag.split_once('=')).unwrap_or_else(|| {
                let (value, after) = split(rest);
                rest = after.trim_start();
                (&flag, value)
            });
            let value = value.to_ascii_lowercase();
            match name {
                "pipeline" => Pipeline::from_word(&value).map(|it| self.pipeline = it),
                "architecture" => Architecture::from_word(&value).map(|it| self.architecture = it),
                "toolchain" => Toolchain::from_word(&value).map(|it| self.toolchain = it),
                "craftsmanship" => Craftsmanship::from_word(&value).map(|it| self.craftsmanship = it),
                _ => {
                    return Err(format!("there is no flag --{name}. The flags are {FLAGS}. Put -- before other text."));
                }
            }
            .map_err(|choices| format!("--{name} takes one of: {choices}."))?;
        }
        Ok(rest)
    }

    pub fn summary(&self) -> String {
        format!(
            "pipeline {}, architecture {}, toolchain {}, craftsmanship {}",
            self.pipeline.word(),
            self.architecture.word(),
            self.toolchain.word(),
            self.craftsmanship.word()
        )
    }
}
