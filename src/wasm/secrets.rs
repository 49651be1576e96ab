use serde::Deserialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::Engine;
use super::disk::HostDisk;
use crate::secrets::{MaskedCall, Masker, SecretSource, Unmasked};
use crate::shell::Place;

#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum SecretsRequest {
    /// Comes first, and gives the folder from which to look for files of secrets.
    Start {
        place: Place,
        #[tsify(type = "number[]")]
        key: [u8; 16],
    },
    Learn(SecretSource),
    Mask(Unmasked),
    Restore(MaskedCall),
}

#[wasm_bindgen(typescript_custom_section)]
const ANSWERS: &str = r#"
interface SecretsAnswers { start: string; learn: SecretListing; mask: Masked; restore: string[] | NotRestored }
export type SecretsAnswer<Request> = SecretsAnswers[keyof Request & keyof SecretsAnswers];
export interface Engine { secrets<Request extends SecretsRequest>(request: Request, disk: Disk): SecretsAnswer<Request> }
"#;

#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(skip_typescript)]
    pub fn secrets(&self, request: Ts<SecretsRequest>, disk: &HostDisk) -> Result<JsValue, JsError> {
        let mut masker = self.masker.borrow_mut();
        Ok(match (request.to_rust()?, masker.as_mut()) {
            (SecretsRequest::Start { place, key }, _) => {
                let new = Masker::new(&self.settings.secrets, &self.settings.guard.protect, place, key, disk);
                masker.insert(new).root().into()
            }
            (_, None) => return Err(JsError::new("the masker has not been started")),
            (SecretsRequest::Learn(source), Some(masker)) => masker.learn(&source, disk).into_ts()?.into(),
            (SecretsRequest::Mask(unmasked), Some(masker)) => masker.mask(&unmasked, disk).into_ts()?.into(),
            (SecretsRequest::Restore(call), Some(masker)) => match masker.restore(&call, disk) {
                Ok(arguments) => arguments.into(),
                Err(refusal) => refusal.into_ts()?.into(),
            },
        })
    }
}
