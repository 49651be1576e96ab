//! Conversions to and from JavaScript. Generic code is compiled where it is used, so using it here, and not in the
//! engine's own crate, has it compiled for size.

use tsify::{Ts, Tsify};
use wasm_bindgen::JsError;

use super::craft::Flaw;
use super::{Event, Situation, Step, Suspect, Task, Tool, ToolClaim};

macro_rules! crossing {
    (in: $($inward:ty),*; out: $($outward:ty),*) => {
        $(impl $inward {
            #[inline(never)]
            pub fn read(value: &Ts<Self>) -> Result<Self, JsError> {
                Ok(value.to_rust()?)
            }
        })*
        $(impl $outward {
            #[inline(never)]
            pub fn write(&self) -> Result<Ts<Self>, JsError> {
                Ok(self.into_ts()?)
            }
        })*
    };
}

crossing!(in: Task, Event, Situation, Tool; out: Task, Step, ToolClaim, Flaw, Suspect);
