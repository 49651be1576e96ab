use serde::Deserialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::Engine;
use crate::ledger::analytics::Statistics;
use crate::store::{self, Kept, Limits};

#[derive(Deserialize, Tsify)]
#[serde(tag = "ask", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum StoreRequest {
    /// The paths to delete.
    Expired { items: Vec<Kept>, limits: Limits },
    /// The tool analytics so far, with those of `lines` that were made at `since` or later.
    Analytics {
        #[tsify(optional)]
        so_far: Option<Statistics>,
        lines: String,
        since: f64,
    },
}

#[wasm_bindgen(typescript_custom_section)]
const ANSWERS: &str = r#"
interface StoreAnswers { expired: string[]; analytics: Statistics }
export interface Engine { store<Request extends StoreRequest>(request: Request): StoreAnswers[Request["ask"]] }
"#;

#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(skip_typescript)]
    pub fn store(&self, request: Ts<StoreRequest>) -> Result<JsValue, JsError> {
        Ok(match request.to_rust()? {
            StoreRequest::Expired { items, limits } => store::expired(items, limits).into(),
            StoreRequest::Analytics { so_far, lines, since } => {
                so_far.unwrap_or_default().with(&lines, since).into_ts()?.into()
            }
        })
    }
}
