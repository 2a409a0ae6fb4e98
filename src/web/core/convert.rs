//! Arguments from JavaScript, and errors to it.

use crate::values::to_js;
use glam::Vec3;
use serde_json::Value;
use shaderyard::effect::parse_point;
use shaderyard::error::{Error, Fault};
use shaderyard::limits::Limit;
use wasm_bindgen::JsValue;

pub type Result<T = ()> = std::result::Result<T, Thrown>;

pub struct Thrown(Box<Error>);

impl From<Box<Error>> for Thrown {
    fn from(error: Box<Error>) -> Thrown {
        Thrown(error)
    }
}

impl From<Fault> for Thrown {
    fn from(fault: Fault) -> Thrown {
        Thrown(fault.into())
    }
}

impl From<Thrown> for JsValue {
    fn from(Thrown(error): Thrown) -> JsValue {
        to_js(&error.report())
    }
}

/// Documents and patches cross as JSON text, which is twice as quick as walking them value by value. `JSON.stringify`
/// wrote it, so it can fail only by being nested too deeply for the parser.
pub fn parse_json(text: &str) -> Result<Value> {
    let limit = Limit::SceneDepth;
    text.parse().map_err(|_| Fault::OverLimit { limit, found: limit.max() + 1 }.into())
}

pub fn parse_vec3(json: &str) -> Result<Vec3> {
    Ok(parse_point(&parse_json(json)?)?)
}
