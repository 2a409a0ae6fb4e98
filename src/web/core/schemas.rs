//! Effects' schemas, for editors and for the build.

use super::convert::{Result, parse_json};
use crate::values::to_js;
use serde_json::json;
use shaderyard::assets::{BUILT_IN_IMAGES, builtin};
use shaderyard::effect::{self, Catalogue, Effect};
use shaderyard::limits::Limit;
use shaderyard::render::Capabilities;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(unchecked_return_type = "Schema")]
pub fn describe_effect(source: &str, is_custom: bool) -> Result<JsValue> {
    Ok(to_js(&if is_custom { Effect::parse_custom(source) } else { Effect::parse(source) }?))
}

/// The source with these values, given as JSON, for its defaults.
#[wasm_bindgen]
pub fn tuned_source(source: &str, values: &str) -> Result<String> {
    Ok(effect::tuned_source(source, parse_json(values)?.as_object().unwrap_or(&Default::default()))?)
}

/// As JSON: the names of what is built in, and the limits that TypeScript checks before the wasm has loaded.
#[wasm_bindgen]
pub fn built_in() -> String {
    let catalogue = Catalogue::shared();
    let effects: Vec<&str> = catalogue.effects.iter().map(|(id, _)| &**id).collect();
    let images: Vec<&str> = BUILT_IN_IMAGES.iter().map(|image| image.name).collect();
    let limits = json!({
        "MAX_SCENE_BYTES": Limit::SceneBytes.max(),
        "MAX_SCENE_DEPTH": Limit::SceneDepth.max(),
        "MAX_GPU_BYTES": Limit::GpuBytes.max(),
        "MAX_TEXTURE_SIDE": Capabilities::WEBGPU.max_texture_side,
    });
    json!({ "effects": effects, "models": builtin::NAMES, "images": images, "limits": limits }).to_string()
}
