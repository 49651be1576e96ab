use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::{Engine, all_to_rust};
use crate::ledger::savings::{self, Happening};
use crate::ledger::{book, statement};
use crate::report::Report;

#[wasm_bindgen]
impl Engine {
    /// The line to append to the ledger, unless the session has made no request.
    #[wasm_bindgen(js_name = ledgerLine)]
    pub fn ledger_line(
        &self,
        happenings: Vec<Ts<Happening>>,
        session: &str,
        project: &str,
    ) -> Result<Option<String>, JsError> {
        let tally = savings::tally(&all_to_rust(&happenings)?);
        Ok((tally.requests > 0.0).then(|| book::line(session, project, tally)))
    }

    /// `ledger` is the stored file, which is missing when the ledger is switched off.
    #[wasm_bindgen(js_name = savingsReport)]
    pub fn savings_report(
        &self,
        happenings: Vec<Ts<Happening>>,
        session: &str,
        project: &str,
        ledger: Option<Vec<u8>>,
    ) -> Result<Ts<Report>, JsError> {
        let others = ledger.map(|lines| book::totals(&String::from_utf8_lossy(&lines), session, project));
        Ok(statement::statement(&all_to_rust(&happenings)?, others).into_ts()?)
    }
}
