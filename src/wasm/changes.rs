use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::Engine;
use super::disk::HostDisk;
use crate::changes::{Blobs, ChangesAnswer, ChangesQuery};
use crate::policy::{Guard, Project};

#[wasm_bindgen(typescript_custom_section)]
const BLOBS: &str = r#"
/** Contents by id. No method throws. */
export interface BlobStore {
    read(id: string): Uint8Array | undefined;
    write(content: Uint8Array): string;
}
"#;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "BlobStore")]
    pub type HostBlobs;
    #[wasm_bindgen(method, js_name = read)]
    fn host_read(this: &HostBlobs, id: &str) -> Option<Vec<u8>>;
    #[wasm_bindgen(method, js_name = write)]
    fn host_write(this: &HostBlobs, content: Vec<u8>) -> String;
}

impl Blobs for HostBlobs {
    fn read(&self, id: &str) -> Option<Vec<u8>> {
        self.host_read(id)
    }

    fn write(&self, content: &[u8]) -> String {
        // A copy, since the host may hold on to it.
        self.host_write(content.to_vec())
    }
}

#[wasm_bindgen]
impl Engine {
    /// Answers one query about what calls have changed.
    pub fn changes(
        &self,
        query: Ts<ChangesQuery>,
        project: Ts<Project>,
        disk: &HostDisk,
        blobs: &HostBlobs,
    ) -> Result<Ts<ChangesAnswer>, JsError> {
        let project = project.to_rust()?;
        let guard = Guard::new(&self.settings.guard, &project, disk);
        Ok(query.to_rust()?.answer(&guard, blobs).map_err(|reason| JsError::new(&reason))?.into_ts()?)
    }
}
