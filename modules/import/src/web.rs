//! What the import worker calls.

use crate::values::to_serde;
use crate::{Failure, Format, Image, Input, Limits, pack};
use js_sys::{Array, Function, Uint8Array};
use shaderyard::json::Json;
use std::collections::HashMap;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct Importer {
    format: Format,
    bytes: Vec<u8>,
    side_files: HashMap<String, Option<Vec<u8>>>,
}

#[wasm_bindgen]
impl Importer {
    #[wasm_bindgen(constructor)]
    pub fn new(bytes: Vec<u8>, obj: bool) -> Importer {
        Importer { format: if obj { Format::Obj } else { Format::Gltf }, bytes, side_files: HashMap::new() }
    }

    pub fn supply(&mut self, uri: String, bytes: Option<Vec<u8>>) {
        self.side_files.insert(uri, bytes);
    }

    /// Gives the outcome as JSON, followed by the model's bytes and each embedded image's.
    pub fn run(&self, progress: &Function) -> Array {
        let progress = &|share: f32| drop(progress.call1(&JsValue::NULL, &share.into()));
        let (format, bytes, side_files) = (self.format, self.bytes.as_slice(), &self.side_files);
        let reply = Array::of1(&JsValue::NULL);
        let outcome = match crate::import(&Input { format, bytes, side_files, limits: Limits::default(), progress }) {
            Ok(imported) => {
                let packed = pack::pack(&imported.model);
                reply.push(&join(&packed));
                let images = imported.images.iter().map(|image| match image {
                    Image::SideFile(uri) => Json::map([("uri", uri.as_str().into())]),
                    Image::Embedded { name, bytes } => {
                        reply.push(&Uint8Array::from(bytes.as_slice()));
                        Json::map([("name", name.as_str().into())])
                    }
                });
                Json::map([
                    ("images", Json::List(images.collect())),
                    ("description", packed.description),
                    ("info", pack::info(&imported)),
                    ("warnings", Json::texts(&imported.warnings)),
                ])
            }
            Err(Failure::Bad(message)) => Json::map([("code", "asset".into()), ("message", Json::Text(message))]),
            Err(Failure::Limit(message)) => Json::map([("code", "limit".into()), ("message", Json::Text(message))]),
            Err(Failure::Needs(needs)) => {
                let needs = needs.into_iter().map(|need| {
                    let uri = Json::Text(need.uri);
                    Json::map([("uri", uri), ("image", need.image.into()), ("optional", need.optional.into())])
                });
                Json::map([("needs", Json::List(needs.collect()))])
            }
        };
        reply.set(0, to_serde(&outcome).to_string().into());
        reply
    }
}

fn join(packed: &pack::Packed) -> Uint8Array {
    let bytes = Uint8Array::new_with_length(packed.length as u32);
    let mut start = 0;
    for block in &packed.blocks {
        let end = start + block.len() as u32;
        bytes.subarray(start, end).copy_from(block);
        start = end;
    }
    bytes
}
