//! KTX2 (Basis Universal) to pixels. It is a module of its own because the transcoder outweighs the importer.
#![cfg(target_arch = "wasm32")]

use basisu::{DecodeFlags, TargetFormat, Transcoder};
use wasm_bindgen::prelude::*;

/// The largest level's RGBA bytes, top row first. The caller has checked its size.
#[wasm_bindgen]
pub fn transcode(file: &[u8]) -> Option<Vec<u8>> {
    Transcoder::new(file).ok()?.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE).ok()
}
