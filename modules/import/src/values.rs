//! Between JSON text and the core's tree.

use serde_json::Value;
use shaderyard::json::Json;

pub fn from_serde(value: Value) -> Json {
    match value {
        Value::Null => Json::Null,
        Value::Bool(value) => value.into(),
        Value::Number(number) => number.as_f64().into(),
        Value::String(text) => Json::Text(text),
        Value::Array(items) => Json::List(items.into_iter().map(from_serde).collect()),
        Value::Object(entries) => Json::Map(entries.into_iter().map(|(key, value)| (key, from_serde(value))).collect()),
    }
}

#[cfg(target_arch = "wasm32")]
pub fn to_serde(json: &Json) -> Value {
    match json {
        Json::Null => Value::Null,
        Json::Bool(value) => (*value).into(),
        Json::Number(number) => (*number).into(),
        Json::Text(text) => text.as_str().into(),
        Json::List(items) => items.iter().map(to_serde).collect(),
        Json::Map(entries) => entries.iter().map(|(key, value)| (key.clone(), to_serde(value))).collect(),
    }
}

/// A map of the entries that are not null.
pub fn without_nulls(entries: Vec<(&str, Json)>) -> Json {
    Json::Map(entries.into_iter().filter(|entry| !entry.1.is_null()).map(|(key, value)| (key.into(), value)).collect())
}

/// A count or an offset: 0 where it is absent.
pub fn whole(value: &Json) -> usize {
    value.number().map_or(0, |number| number as usize)
}

/// A finite number.
pub fn finite(value: &Json, default: f32) -> f32 {
    Some(value.float(default)).filter(|number| number.is_finite()).unwrap_or(default)
}

/// A list of finite numbers.
pub fn numbers<const N: usize>(list: &Json, default: [f32; N]) -> [f32; N] {
    std::array::from_fn(|index| finite(list.at(index), default[index]))
}

pub fn name(owner: &Json) -> Option<&str> {
    owner.get("name").text().filter(|name| !name.is_empty())
}

pub fn extension<'a>(owner: &'a Json, name: &str) -> &'a Json {
    owner.get("extensions").get(name)
}

/// Such as `mesh "Hull"`, or `mesh 3` where it has no name.
pub fn describe(kind: &str, index: usize, json: &Json) -> String {
    name(json).map_or_else(|| format!("{kind} {index}"), |name| format!("{kind} \"{name}\""))
}
