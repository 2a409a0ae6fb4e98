//! Images as mip-mapped textures.

use super::gpu::{Gpu, Shape, Texture, slice};
use super::pass::{Attachments, Screen};
use super::pipelines::State;
use crate::frame::{Image, Pixels, image_shader};
use crate::text::concat;
use web_sys::{GpuCommandEncoder, GpuTextureFormat as TextureFormat, gpu_texture_usage as texture_usage};

pub fn upload(gpu: &Gpu, encoder: &GpuCommandEncoder, image: &Image, srgb: bool) -> Texture {
    let plain = TextureFormat::Rgba8unorm;
    let format = if srgb { TextureFormat::Rgba8unormSrgb } else { plain };
    let mut shape = Shape { levels: image.size[0].max(image.size[1]).ilog2() + 1, ..Shape::new(image.size, format) };
    shape.usage |= texture_usage::COPY_DST;
    let texture = gpu.texture(shape);
    match &image.pixels {
        Pixels::BuiltIn(name) => {
            let shader = gpu.pipelines.shader(concat(&["image:", name]).as_bytes(), &[], &|| image_shader(name));
            let pass = Attachments::fresh(&slice(&texture.raw, plain, 0, 0)).begin(encoder);
            pass.set_pipeline(&shader.render(State {
                fragment: Some("fs"),
                targets: [Some(plain), None],
                ..State::default()
            }));
            pass.cover(0);
        }
        Pixels::Decoded(upload) => {
            let upload: &js_sys::Function = upload.downcast_ref().unwrap();
            upload.call2(&gpu.queue, &gpu.queue, &texture.raw).ok();
        }
    }
    for level in 1..shape.levels {
        let pass = Attachments::fresh(&slice(&texture.raw, format, level, 0)).begin(encoder);
        Screen::Halve(format).draw(gpu, &pass, &slice(&texture.raw, format, level - 1, 0));
    }
    texture
}
