//! What the import worker calls for a KTX2 image.

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub fn transcode(file: &[u8]) -> Option<Vec<u8>> {
    shaderyard::assets::ktx2::transcode(file)
}
