//! What the page and the import worker call for a PNG with alpha.

use js_sys::{Array, Uint8ClampedArray};
use shaderyard::assets::png;
use wasm_bindgen::prelude::*;

/// The arguments of `new ImageData`: the bytes and the width.
#[wasm_bindgen(unchecked_return_type = "[Uint8ClampedArray<ArrayBuffer>, number] | undefined")]
pub fn decode(file: &[u8], max_side: usize) -> Option<Array> {
    let image = png::decode(file, max_side)?;
    Some(Array::of2(&Uint8ClampedArray::from(image.bytes.as_slice()), &(image.width as u32).into()))
}
