//! A model call's tokens, as the provider counted them.

use serde::Deserialize;
use tsify::Tsify;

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
