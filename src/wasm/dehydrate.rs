use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::Engine;
use crate::dehydrate::{self, Call, Closing, Outcome};

/// One tool result on its way to a digest.
#[wasm_bindgen]
pub struct Digester(dehydrate::Digester);

#[wasm_bindgen]
impl Engine {
    /// Starts on a tool's result, unless the call alone shows that it must arrive as it is.
    pub fn digester(&self, call: Ts<Call>) -> Result<Option<Digester>, JsError> {
        Ok(self.dehydrator.start(call.to_rust()?).map(Digester))
    }

    /// The line of a failed command's output that best says why.
    pub fn cause(&self, output: &str) -> Option<String> {
        dehydrate::cause(output.as_bytes())
    }
}

#[wasm_bindgen]
impl Digester {
    /// Takes the next piece of the output, cut anywhere.
    pub fn feed(&mut self, chunk: &[u8]) {
        self.0.feed(chunk);
    }

    /// `baseline` is the text that Pi would send.
    pub fn finish(self, closing: Ts<Closing>, baseline: &[u8]) -> Result<Ts<Outcome>, JsError> {
        Ok(self.0.finish(&closing.to_rust()?, baseline).into_ts()?)
    }
}
