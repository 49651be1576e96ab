//! The `Disk` that `core/disk.ts` implements.

use tsify::Ts;
use wasm_bindgen::prelude::*;

use crate::shell::{Disk, Entry, Kind};

#[wasm_bindgen(typescript_custom_section)]
const DISK: &str = r#"
/** The engine's view of the world. No method throws. */
export interface Disk {
    entry(path: string): Entry | undefined;
    /** Each entry as `f`, `d` or `l`, then its name, then a slash: one string crosses the boundary far faster than many. */
    list(folder: string): string;
    read(path: string): string | undefined;
    composed(text: string): string;
    variable(name: string): string | undefined;
    ask(folder: string, program: string, args: string[]): string | undefined;
    isAgentsOwn?(path: string): boolean;
}
"#;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "Disk")]
    pub type HostDisk;
    #[wasm_bindgen(method, js_name = entry)]
    fn host_entry(this: &HostDisk, path: &str) -> Option<Ts<Entry>>;
    #[wasm_bindgen(method, js_name = list)]
    fn host_list(this: &HostDisk, folder: &str) -> String;
    #[wasm_bindgen(method, js_name = read)]
    fn host_read(this: &HostDisk, path: &str) -> Option<String>;
    #[wasm_bindgen(method, js_name = composed)]
    fn host_composed(this: &HostDisk, text: &str) -> String;
    #[wasm_bindgen(method, js_name = variable)]
    fn host_variable(this: &HostDisk, name: &str) -> Option<String>;
    #[wasm_bindgen(method, js_name = ask)]
    fn host_ask(this: &HostDisk, folder: &str, program: &str, arguments: Vec<String>) -> Option<String>;
    #[wasm_bindgen(method, catch, js_name = isAgentsOwn)]
    fn host_is_agents_own(this: &HostDisk, path: &str) -> Result<bool, JsValue>;
}

impl Disk for HostDisk {
    fn entry(&self, path: &str) -> Option<Entry> {
        self.host_entry(path)?.to_rust().ok()
    }

    fn list(&self, folder: &str) -> Vec<(String, Kind)> {
        let kind = |letter| match letter {
            "d" => Kind::Folder,
            "l" => Kind::Link,
            _ => Kind::File,
        };
        let listing = self.host_list(folder);
        listing
            .split('/')
            .filter_map(|item| item.split_at_checked(1))
            .map(|(letter, name)| (name.into(), kind(letter)))
            .collect()
    }

    fn read(&self, path: &str) -> Option<String> {
        self.host_read(path)
    }

    fn is_agents_own(&self, path: &str) -> bool {
        self.host_is_agents_own(path).unwrap_or(false)
    }

    fn composed(&self, text: &str) -> String {
        self.host_composed(text)
    }

    fn variable(&self, name: &str) -> Option<String> {
        self.host_variable(name)
    }

    fn ask(&self, folder: &str, program: &str, arguments: &[String]) -> Option<String> {
        self.host_ask(folder, program, arguments.to_vec())
    }
}
