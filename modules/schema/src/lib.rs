//! The core's effect parser for editors and the build, as JSON text. An embed has no use for schemas.

use serde_json::{Value, json};
use shaderyard::effect::{Catalogue, Effect, IMAGES};
use shaderyard::json::Json;
use shaderyard::model::builtin;
use wasm_bindgen::prelude::wasm_bindgen;

fn value(json: &Json) -> Value {
    match json {
        Json::Null => Value::Null,
        Json::Bool(flag) => json!(flag),
        Json::Number(number) => json!(number),
        Json::Text(text) => json!(text),
        Json::List(items) => items.iter().map(value).collect(),
        Json::Map(entries) => entries.iter().map(|(key, entry)| (key, value(entry))).collect(),
    }
}

/// The schema of an effect's source, or `{ fault }`.
#[wasm_bindgen]
pub fn describe(source: &str, custom: bool) -> String {
    let effect = if custom { Effect::parse_custom(source) } else { Effect::parse(source) };
    effect
        .map_or_else(|fault| json!({ "fault": value(&fault.to_json()) }), |effect| value(&effect.describe()))
        .to_string()
}

/// The names of what is built in.
#[wasm_bindgen]
pub fn built_in() -> String {
    let effects: Value = Catalogue::default().effects.iter().map(|entry| entry.0).collect();
    let images: Value = IMAGES.iter().map(|image| image.0).collect();
    json!({ "effects": effects, "models": builtin::NAMES, "images": images }).to_string()
}
