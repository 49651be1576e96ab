//! The one rule that prices a change of history or of the tool list, and what each provider keeps across one.
//!
//! Every price is in tokens at the model's price for fresh input.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// For a model whose prices Pi does not know.
const USUAL_PRICES: Prices = Prices { read: 0.1, write: 1.25, output: 5.0 };
/// For a model whose cache's lifetime Pi does not know. To think a live cache lost is the dearer mistake.
const ANTHROPIC_LIFETIME_SECONDS: f64 = 300.0;
const USUAL_LIFETIME_SECONDS: f64 = 3600.0;
/// A conversation is expected to go on for as long as it has lasted, within these numbers of requests.
const FEWEST_REQUESTS_LEFT: usize = 20;
const MOST_REQUESTS_LEFT: usize = 40;
/// What the model writes in a turn that only fetches something.
const EXTRA_TURN_OUTPUT_TOKENS: f64 = 60.0;

/// The first version of each family that refuses or drops reasoning once anything before it has changed.
const BINDING_FROM: [(&str, (u32, u32)); 3] = [("fable", (5, 1)), ("claude", (5, 5)), ("gpt", (6, 2))];
const FIRST_GPT_CACHED_BY_REQUEST: (u32, u32) = (5, 6);
/// Models of other makers that are served in Anthropic's format. Any other name there may be an alias of Claude.
const NOT_CLAUDE: &[&str] =
    &["kimi", "minimax", "glm", "deepseek", "qwen", "mimo", "gemini", "grok", "llama", "mistral"];
const ANY_PREFIX_APIS: &[&str] = &["openai", "azure", "google", "mistral"];

/// A request's tokens, as the provider counted them.
#[derive(Clone, Copy, Debug, Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Usage {
    /// Neither read from the cache nor written to it.
    pub input: f64,
    pub cache_read: f64,
    pub cache_write: f64,
    pub output: f64,
}

impl Usage {
    pub fn whole_input(&self) -> f64 {
        self.input + self.cache_read + self.cache_write
    }
}

#[derive(Clone, Debug, Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ModelFacts {
    pub id: String,
    pub api: String,
    /// For a million tokens of each kind.
    pub prices: Usage,
    #[tsify(optional)]
    pub cache_seconds: Option<f64>,
    /// Whether the cache outlasts the addition of a tool, and the removal of one.
    pub keeps_additions: bool,
    pub keeps_removals: bool,
}

/// Where a provider can find the start of a request in its cache, after what followed has changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prefixes {
    Any,
    /// At the end of a recent request, and at the mark that ToolFlow keeps before the first call.
    Marked,
    RequestEnds,
    /// Only the tools and the system prompt can be counted on.
    Unknown,
}

impl ModelFacts {
    /// Whether its reasoning is signed over all that came before it.
    pub fn binds_reasoning(&self) -> bool {
        let id = self.id.to_ascii_lowercase();
        match BINDING_FROM.iter().find(|(family, _)| id.contains(family)) {
            Some(&(family, first)) => self.version_of(family).map_or(family != "gpt", |version| version >= first),
            None => self.is_anthropic_format() && !NOT_CLAUDE.iter().any(|family| id.contains(family)),
        }
    }

    pub fn prefixes(&self) -> Prefixes {
        if self.is_anthropic_format() {
            Prefixes::Marked
        } else if self.version_of("gpt").is_some_and(|version| version >= FIRST_GPT_CACHED_BY_REQUEST) {
            Prefixes::RequestEnds
        } else if self.version_of("claude").is_none() && ANY_PREFIX_APIS.iter().any(|api| self.api.starts_with(api)) {
            Prefixes::Any
        } else {
            Prefixes::Unknown
        }
    }

    pub fn cache_lifetime(&self) -> f64 {
        let usual = if self.is_anthropic_format() { ANTHROPIC_LIFETIME_SECONDS } else { USUAL_LIFETIME_SECONDS };
        self.cache_seconds.unwrap_or(usual)
    }

    fn is_anthropic_format(&self) -> bool {
        self.api == "anthropic-messages"
    }

    /// The first two short numbers after the family's name. A longer one is a date.
    fn version_of(&self, family: &str) -> Option<(u32, u32)> {
        let id = self.id.to_ascii_lowercase();
        let words = id.split_once(family)?.1.split(|letter: char| !letter.is_ascii_alphanumeric());
        let mut numbers = words
            .skip_while(|word| word.parse::<u32>().is_err())
            .map_while(|word| word.parse::<u32>().ok().filter(|_| word.len() <= 2));
        Some((numbers.next()?, numbers.next().unwrap_or(0)))
    }
}

struct Prices {
    read: f64,
    write: f64,
    output: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum ToolChange {
    Add,
    Remove,
}

/// The prompt cache as the next request will find it.
#[derive(Clone, Debug, Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct CacheState {
    pub model: ModelFacts,
    pub context_tokens: f64,
    /// Those of them that the last request left in the cache, and that no change has spoilt since.
    pub cached_tokens: f64,
    /// Since the cache was last read or kept warm.
    pub idle_seconds: f64,
    /// The model's answers so far, and those since history last changed.
    pub steps: usize,
    pub steps_since_change: usize,
    /// Whether history has changed since the last request.
    pub is_edited: bool,
    /// The tokens of all requests so far.
    pub spent: Usage,
}

impl CacheState {
    pub fn is_lost(&self) -> bool {
        self.is_edited || self.warm_tokens() == 0.0
    }

    pub fn tool_change(&self, change: ToolChange) -> f64 {
        let is_kept = if change == ToolChange::Add { self.model.keeps_additions } else { self.model.keeps_removals };
        if is_kept || self.is_lost() { 0.0 } else { self.rewrite(self.context_tokens, 0.0) }
    }

    /// Where the cache is kept, a removed tool's definition stays in the transcript.
    pub fn removal_frees_tokens(&self) -> bool {
        !self.model.keeps_removals
    }

    /// How much more the next request costs if it has `tokens`, of which the first `unchanged` can come from the cache.
    pub fn rewrite(&self, tokens: f64, unchanged: f64) -> f64 {
        let request = |tokens: f64, cached: f64| self.read(cached.min(tokens)) + self.write((tokens - cached).max(0.0));
        request(tokens, unchanged.min(self.warm_tokens())) - request(self.context_tokens, self.warm_tokens())
    }

    pub fn requests_left(&self) -> f64 {
        self.steps.clamp(FEWEST_REQUESTS_LEFT, MOST_REQUESTS_LEFT) as f64
    }

    /// Holding the tokens for all the requests that are expected to follow.
    pub fn carry(&self, tokens: f64) -> f64 {
        self.read(tokens) * self.requests_left()
    }

    pub fn read(&self, tokens: f64) -> f64 {
        tokens * self.prices().read
    }

    pub fn write(&self, tokens: f64) -> f64 {
        tokens * self.prices().write
    }

    /// One more request, in which the model only asks for something.
    pub fn extra_turn(&self) -> f64 {
        self.read(self.context_tokens) + EXTRA_TURN_OUTPUT_TOKENS * self.prices().output
    }

    pub fn spent(&self) -> f64 {
        let Usage { input, cache_read, cache_write, output } = self.spent;
        input + self.read(cache_read) + self.write(cache_write) + output * self.prices().output
    }

    fn warm_tokens(&self) -> f64 {
        if self.idle_seconds > self.model.cache_lifetime() { 0.0 } else { self.cached_tokens }
    }

    fn prices(&self) -> Prices {
        let Usage { input, cache_read, cache_write, output } = self.model.prices;
        if input <= 0.0 {
            return USUAL_PRICES;
        }
        let read = if cache_read > 0.0 { cache_read / input } else { USUAL_PRICES.read };
        // Where no write is priced, a miss is billed as fresh input.
        Prices { read, write: (cache_write / input).max(1.0), output: output / input }
    }
}
