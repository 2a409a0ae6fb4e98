//! Writes tuned values back into an effect's source, as its defaults.

use super::param::{Param, ParamType};
use super::schema::Effect;
use super::values::Params;
use crate::assets::Image;
use crate::error::Result;
use serde_json::Value;

/// Values that the effect has no field for are passed over.
pub fn tuned_source(source: &str, values: &Params) -> Result<String> {
    let mut tuned = source.to_string();
    let line_break = if source.contains("\r\n") { "\r\n" } else { "\n" };
    // From the end, so that earlier spans stay true.
    for param in Effect::parse(source)?.params.iter().rev() {
        let Some(words) = values.get(&*param.name).and_then(|value| default_words(param, value)) else { continue };
        let span = param.default_span.clone();
        if span.is_empty() {
            let before = source[..span.start].rsplit(['\n', '\r']).next().unwrap_or_default();
            let (lead, indent) = if before.trim_ascii().is_empty() { ("", before) } else { (line_break, "") };
            tuned.insert_str(span.start, &format!("{lead}/// @default {words}{line_break}{indent}"));
        } else {
            tuned.replace_range(span, &words);
        }
    }
    Ok(tuned)
}

/// None for a value that cannot be a default, such as a file or a painted map.
fn default_words(param: &Param, value: &Value) -> Option<String> {
    param.parse(value).ok()?;
    match (param.ty, value) {
        (ParamType::Image, Value::String(name)) if name != "none" && Image::built_in(name).is_none() => None,
        (ParamType::Color, Value::String(hex)) => Some(format!("#{}", hex.trim_start_matches('#'))),
        (_, Value::String(word)) => Some(word.clone()),
        (_, Value::Array(items)) => Some(items.iter().map(Value::to_string).collect::<Vec<_>>().join(" ")),
        _ => Some(value.to_string()),
    }
}
