//! One property of a tool's schema: what it takes, and how typed text becomes that. Pi's validator checks the rest.

use serde::Serialize;
use serde_json::Value;
use tsify::Tsify;

/// How many references and alternatives are followed for one field. A schema may refer to itself.
const MAX_STEPS: usize = 200;
/// JavaScript would round a whole number above this.
const MAX_EXACT: u64 = (1 << 53) - 1;

#[derive(Debug, Default, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Field {
    pub name: String,
    pub is_required: bool,
    pub description: String,
    /// As it would be typed. Empty if there is none.
    pub default: String,
    /// What it takes, in words.
    pub takes: String,
    /// All that it can be, if the schema says.
    pub choices: Vec<String>,
    #[serde(skip)]
    pub(super) shape: Shape,
    #[serde(skip)]
    pub(super) items: Shape,
}

/// What any of a schema's alternatives allows. With neither types nor constants, that is anything.
#[derive(Debug, Default)]
pub(super) struct Shape {
    types: Vec<String>,
    constants: Vec<Value>,
}

impl Field {
    pub(super) fn new(name: &str, root: &Value) -> Self {
        let parts = alternatives(&root["properties"][name], root);
        let first = |key: &str| parts.iter().map(|part| &part[key]).find(|value| !value.is_null());
        let shape = Shape::new(&parts);
        let items = first("items").map(|items| Shape::new(&alternatives(items, root))).unwrap_or_default();
        let mut choices: Vec<String> = shape.constants.iter().map(typed).collect();
        if shape.allows("boolean") {
            choices.extend(["true".into(), "false".into()]);
        }
        if shape.types.iter().any(|name| name != "boolean" && name != "null") {
            choices.clear();
        }
        Self {
            name: name.into(),
            is_required: list(&root["required"]).iter().any(|required| required == name),
            description: first("description").map(typed).unwrap_or_default(),
            default: first("default").map(typed).unwrap_or_default(),
            takes: shape.in_words(),
            choices,
            shape,
            items,
        }
    }

    /// The JSON for this text. Where a list is wanted, one item will do.
    pub(super) fn read(&self, text: &str, is_quoted: bool) -> Option<String> {
        self.shape.read(text, is_quoted).or_else(|| Some(format!("[{}]", self.read_item(text, is_quoted)?)))
    }

    pub(super) fn read_item(&self, text: &str, is_quoted: bool) -> Option<String> {
        // A list with a slip in it must not pass for one item.
        let is_item = self.shape.allows("array") && !text.starts_with('[');
        self.items.read(text, is_quoted).filter(|_| is_item)
    }
}

impl Shape {
    fn new(parts: &[&Value]) -> Self {
        let mut shape = Self::default();
        for part in parts {
            let constants = part.get("const").map_or(list(&part["enum"]), std::slice::from_ref);
            shape.constants.extend_from_slice(constants);
            for name in list(&part["type"]).iter().chain([&part["type"]]).filter_map(Value::as_str) {
                if constants.is_empty() && !shape.allows(name) {
                    shape.types.push(name.into());
                }
            }
        }
        shape
    }

    pub(super) fn allows(&self, name: &str) -> bool {
        self.types.iter().any(|allowed| allowed == name)
    }

    pub(super) fn read(&self, text: &str, is_quoted: bool) -> Option<String> {
        let constant = |is_same: fn(&str, &str) -> bool| self.constants.iter().find(|it| is_same(&typed(it), text));
        let is_open = self.types.is_empty() && self.constants.is_empty();
        let string = (is_open || self.allows("string")).then(|| Value::from(text).to_string());
        if let Some(constant) = constant(str::eq) {
            return Some(constant.to_string());
        }
        if is_quoted && string.is_some() && !text.starts_with(['[', '{']) {
            return string;
        }
        let fits = |value: Value| match value {
            Value::Null => is_open || self.allows("null"),
            Value::Bool(_) => is_open || self.allows("boolean"),
            Value::Array(_) => is_open || self.allows("array"),
            Value::Object(_) => is_open || self.allows("object"),
            Value::String(_) => false,
            Value::Number(_) if text.trim_start_matches('-').bytes().all(|byte| byte.is_ascii_digit()) => {
                let is_exact = value.as_i64().is_some_and(|number| number.unsigned_abs() <= MAX_EXACT);
                is_exact && (is_open || self.allows("number") || self.allows("integer"))
            }
            Value::Number(_) => is_open || self.allows("number"),
        };
        if serde_json::from_str(text).is_ok_and(fits) {
            return Some(text.into());
        }
        let is_any = |words: [&str; 4]| self.allows("boolean") && words.iter().any(|it| it.eq_ignore_ascii_case(text));
        string
            .or_else(|| constant(str::eq_ignore_ascii_case).map(Value::to_string))
            .or_else(|| is_any(["true", "yes", "on", "1"]).then(|| "true".into()))
            .or_else(|| is_any(["false", "no", "off", "0"]).then(|| "false".into()))
    }

    fn in_words(&self) -> String {
        let mut words: Vec<String> = self.constants.iter().map(typed).collect();
        for name in &self.types {
            words.push(String::from(match name.as_str() {
                "string" => "text",
                "number" => "a number",
                "integer" => "a whole number",
                "boolean" => "true or false",
                "array" => "a JSON list",
                "object" => "a JSON object",
                other => other,
            }));
        }
        match words.split_last() {
            None => "text or JSON".into(),
            Some((last, [])) => last.clone(),
            Some((last, others)) => format!("{} or {last}", others.join(", ")),
        }
    }
}

/// The schema, and all that it refers to or offers.
fn alternatives<'a>(schema: &'a Value, root: &'a Value) -> Vec<&'a Value> {
    let mut parts = vec![schema];
    for at in 0..MAX_STEPS {
        let Some(&part) = parts.get(at) else { break };
        let path = part["$ref"].as_str().and_then(|path| path.strip_prefix('#'));
        parts.extend(path.map(|path| path.split('/').skip(1).fold(root, |node, key| &node[key])));
        for key in ["anyOf", "oneOf", "allOf"] {
            parts.extend(list(&part[key]).iter().take(MAX_STEPS));
        }
    }
    parts
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn typed(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}
