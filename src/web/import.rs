//! What the import worker calls for a model. `www/lib/import/jobs.ts` has the types of its answers.

use crate::values::to_js;
use js_sys::{Function, Uint8Array};
use serde::Serialize;
use shaderyard::assets::import::{Failure, FailureKind, Format, Image, Imported, Input, Limits, Need, import};
use shaderyard::assets::{ModelInfo, packed};
use std::collections::HashMap;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct Importer {
    format: Format,
    bytes: Vec<u8>,
    side_files: HashMap<String, Option<Vec<u8>>>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Outcome<'a> {
    Model { description: Bytes, bytes: Bytes, images: Vec<ImageSource<'a>>, info: ModelInfo, warnings: &'a [String] },
    Needs { needs: &'a [Need] },
    Refusal { code: &'static str, message: String },
}

#[derive(Serialize)]
#[serde(untagged)]
enum ImageSource<'a> {
    SideFile { uri: &'a str },
    Embedded { uri: &'a str, name: &'a str, bytes: Bytes },
    MetallicRoughness { metallic: Option<&'a str>, roughness: Option<&'a str> },
}

#[derive(Serialize)]
struct Bytes(#[serde(with = "serde_wasm_bindgen::preserve")] Uint8Array);

#[wasm_bindgen]
impl Importer {
    #[wasm_bindgen(constructor)]
    pub fn new(bytes: Vec<u8>, obj: bool) -> Importer {
        Importer { format: if obj { Format::Obj } else { Format::Gltf }, bytes, side_files: HashMap::new() }
    }

    pub fn supply(&mut self, uri: String, bytes: Option<Vec<u8>>) {
        self.side_files.insert(uri, bytes);
    }

    /// `progress` is called with the share of the work that is done.
    pub fn run(&self, progress: &Function) -> JsValue {
        let progress = &|share: f32| drop(progress.call1(&JsValue::NULL, &share.into()));
        let (format, bytes, side_files) = (self.format, self.bytes.as_slice(), &self.side_files);
        to_js(&match &import(&Input { format, bytes, side_files, limits: Limits::default(), progress }) {
            Ok(imported) => model_outcome(imported),
            Err(Failure::Needs(needs)) => Outcome::Needs { needs },
            Err(failure) => {
                let code = if failure.kind() == FailureKind::Limit { "limit" } else { "asset" };
                Outcome::Refusal { code, message: failure.to_string() }
            }
        })
    }
}

fn model_outcome(Imported { model, images, bounds, warnings }: &Imported) -> Outcome<'_> {
    let packed = packed::pack(model);
    let images = images.iter().map(|image| match image {
        Image::SideFile(uri) => ImageSource::SideFile { uri },
        Image::Embedded { uri, name, bytes } => ImageSource::Embedded { uri, name, bytes: join(&[bytes]) },
        Image::MetallicRoughness { metallic, roughness } => {
            ImageSource::MetallicRoughness { metallic: metallic.as_deref(), roughness: roughness.as_deref() }
        }
    });
    let (description, bytes) = (join(&[&packed.description]), join(&packed.arrays));
    Outcome::Model { description, bytes, images: images.collect(), info: model.info(*bounds), warnings }
}

fn join(slices: &[&[u8]]) -> Bytes {
    let joined = Uint8Array::new_with_length(slices.iter().map(|slice| slice.len() as u32).sum());
    let mut start = 0;
    for slice in slices {
        let end = start + slice.len() as u32;
        joined.subarray(start, end).copy_from(slice);
        start = end;
    }
    Bytes(joined)
}
