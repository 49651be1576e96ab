use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::Engine;
use crate::context::cost::{CacheState, ModelFacts, ToolChange};
use crate::context::reads::{self, Repeat};
use crate::context::{ArchiveFile, Context, ContextChange, ContextMessage, Item};
use crate::shell::Place;

#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum ContextLoad {
    /// The messages follow those that the engine has.
    Append,
    /// They are the same conversation after an edit.
    Edited,
    Anew,
}

/// Tagged from outside, so that serde reads the messages once and does not buffer them first.
#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum ContextRequest {
    Load {
        how: ContextLoad,
        messages: Vec<ContextMessage>,
        place: Place,
        pins: Vec<String>,
    },
    Items {},
    Tokens(ContextMessage),
    Plan {
        change: ContextChange,
        cache: CacheState,
        #[tsify(optional)]
        archive: Option<String>,
    },
    /// What was archived at `path`, from the messages as they were then.
    Archive {
        messages: Vec<ContextMessage>,
        place: Place,
        path: String,
        results: Vec<String>,
    },
    ToolChangePrice {
        cache: CacheState,
        change: ToolChange,
    },
    IsCacheLost(CacheState),
    BindsReasoning(ModelFacts),
    /// What to send in place of a repeated read, if anything.
    Pointer(Repeat),
}

#[derive(Serialize, Tsify)]
pub struct ContextItems<'a>(&'a [Item]);

#[derive(Serialize, Tsify)]
pub struct ArchiveFiles(Vec<ArchiveFile>);

#[wasm_bindgen(typescript_custom_section)]
const ANSWERS: &str = r#"
interface ContextAnswers {
    load: undefined; items: Item[]; tokens: number; plan: ContextPlan | undefined; archive: ArchiveFile[];
    toolChangePrice: number; isCacheLost: boolean; bindsReasoning: boolean; pointer: Pointer | undefined;
}
export interface Engine {
    context<Request extends ContextRequest>(request: Request): ContextAnswers[keyof Request & keyof ContextAnswers];
}
"#;

#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(js_name = context, skip_typescript)]
    pub fn ask_context(&mut self, request: Ts<ContextRequest>) -> Result<JsValue, JsError> {
        Ok(match request.to_rust()? {
            ContextRequest::Load { how, messages, place, pins } => {
                match how {
                    ContextLoad::Append => self.context.add(messages, &place),
                    ContextLoad::Edited => self.context.reload(messages, &place),
                    ContextLoad::Anew => self.context = Context::of(messages, &place),
                }
                self.context.pin(&pins);
                JsValue::UNDEFINED
            }
            ContextRequest::Items {} => ContextItems(self.context.items()).into_ts()?.into(),
            ContextRequest::Tokens(message) => message.tokens().into(),
            ContextRequest::Plan { change, cache, archive } => {
                let plan = self.context.plan(&change, self.settings.shed.level, &cache, archive.as_deref());
                plan.map(|plan| plan.into_ts()).transpose()?.map(JsValue::from).into()
            }
            ContextRequest::Archive { messages, place, path, results } => {
                ArchiveFiles(Context::of(messages, &place).archive(&path, &results)).into_ts()?.into()
            }
            ContextRequest::ToolChangePrice { cache, change } => cache.tool_change(change).into(),
            ContextRequest::IsCacheLost(cache) => cache.is_lost().into(),
            ContextRequest::BindsReasoning(model) => model.binds_reasoning().into(),
            ContextRequest::Pointer(repeat) => {
                reads::pointer(&repeat).map(|pointer| pointer.into_ts()).transpose()?.map(JsValue::from).into()
            }
        })
    }
}
