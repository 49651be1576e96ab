use serde::Deserialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::Engine;
use crate::ledger::analytics::Statistics;
use crate::ledger::book::{self, Book};
use crate::ledger::events::EventNode;
use crate::ledger::savings;
use crate::store::{self, Kept, Limits};

#[derive(Deserialize, Tsify)]
#[serde(tag = "ask", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum StoreRequest {
    /// The paths to delete.
    Expired {
        items: Vec<Kept>,
        limits: Limits,
    },
    /// The line to append for the events after the first `recorded`. Times are in seconds since 1970.
    LedgerLine {
        nodes: Vec<EventNode>,
        recorded: usize,
        project: String,
        now: f64,
    },
    CondensedLedger {
        lines: String,
        now: f64,
    },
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
interface StoreAnswers { expired: string[]; ledgerLine: string; condensedLedger: string; analytics: Statistics }
export interface Engine { store<Request extends StoreRequest>(request: Request): StoreAnswers[Request["ask"]] }
"#;

#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(skip_typescript)]
    pub fn store(&self, request: Ts<StoreRequest>) -> Result<JsValue, JsError> {
        Ok(match request.to_rust()? {
            StoreRequest::Expired { items, limits } => store::expired(items, limits).into(),
            StoreRequest::LedgerLine { nodes, recorded, project, now } => {
                book::line(&project, savings::tally(&nodes, recorded), now).into()
            }
            StoreRequest::CondensedLedger { lines, now } => Book::read(&lines).condensed(now).into(),
            StoreRequest::Analytics { so_far, lines, since } => {
                so_far.unwrap_or_default().with(&lines, since).into_ts()?.into()
            }
        })
    }
}
