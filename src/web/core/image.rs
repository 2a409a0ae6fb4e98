//! Images that the browser has decoded. Their pixels stay outside the wasm, whose memory never shrinks.

use js_sys::Uint8Array;
use shaderyard::assets::{Image, Pixels};
use wasm_bindgen::prelude::*;

/// Bytes pass through the wasm's memory in strips of about this size.
const STRIP_BYTES: u32 = 1 << 20;

#[wasm_bindgen(js_name = Image)]
pub struct ImageHandle(pub(super) Image);

#[wasm_bindgen(js_class = Image)]
impl ImageHandle {
    pub fn built_in(name: &str) -> Option<ImageHandle> {
        Image::built_in(name).map(ImageHandle)
    }

    pub fn flow_noise() -> ImageHandle {
        ImageHandle(Image::flow_noise())
    }

    pub fn from_bitmap(bitmap: web_sys::ImageBitmap, alpha_varies: bool) -> ImageHandle {
        let size = [bitmap.width(), bitmap.height()];
        let source = wgpu::ExternalImageSource::ImageBitmap(bitmap);
        let source = wgpu::CopyExternalImageSourceInfo { source, origin: wgpu::Origin2d::ZERO, flip_y: false };
        let upload = move |queue: &wgpu::Queue, texture: &wgpu::Texture| {
            let destination = texture.as_image_copy().to_tagged(wgpu::PredefinedColorSpace::Srgb, false);
            queue.copy_external_image_to_texture(&source, destination, texture.size());
        };
        ImageHandle(Image { pixels: Pixels::Decoded(Box::new(upload)), size, alpha_varies })
    }

    /// RGBA rows from the top.
    pub fn from_bytes(bytes: Uint8Array, width: u32, height: u32, alpha_varies: bool) -> ImageHandle {
        let (row_bytes, strip_rows) = (width * 4, (STRIP_BYTES / (width * 4)).max(1));
        let upload = move |queue: &wgpu::Queue, texture: &wgpu::Texture| {
            for top in (0..height).step_by(strip_rows as usize) {
                let rows = strip_rows.min(height - top);
                let strip = bytes.subarray(top * row_bytes, (top + rows) * row_bytes).to_vec();
                let origin = wgpu::Origin3d { x: 0, y: top, z: 0 };
                let layout =
                    wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(row_bytes), rows_per_image: None };
                let extent = wgpu::Extent3d { width, height: rows, depth_or_array_layers: 1 };
                queue.write_texture(
                    wgpu::TexelCopyTextureInfo { origin, ..texture.as_image_copy() },
                    &strip,
                    layout,
                    extent,
                );
            }
        };
        ImageHandle(Image { pixels: Pixels::Decoded(Box::new(upload)), size: [width, height], alpha_varies })
    }
}
