//! Images as mip-mapped textures.

use super::gpu::{Gpu, Shape, Texture, slice};
use super::pass::{Attachments, Screen};
use super::pipelines::State;
use crate::frame::{Image, Pixels, image_shader};
use wgpu::TextureFormat;

pub fn upload(gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, image: &Image, srgb: bool) -> Texture {
    let plain = TextureFormat::Rgba8Unorm;
    let format = if srgb { TextureFormat::Rgba8UnormSrgb } else { plain };
    let mut shape = Shape { levels: image.size[0].max(image.size[1]).ilog2() + 1, ..Shape::new(image.size, format) };
    shape.usage |= wgpu::TextureUsages::COPY_DST;
    let texture = gpu.texture(shape);
    match &image.pixels {
        Pixels::BuiltIn(name) => {
            let shader = gpu.pipelines.shader(["image:", name].concat().as_bytes(), &[], &|| image_shader(name));
            let mut pass = Attachments::fresh(&slice(&texture.raw, plain, 0, 0)).begin(encoder);
            pass.set_pipeline(&shader.render(State {
                fragment: Some("fs"),
                targets: [Some(plain), None],
                ..State::default()
            }));
            pass.draw(0..3, 0..1);
        }
        Pixels::Decoded(upload) => {
            let upload: &js_sys::Function = upload.downcast_ref().unwrap();
            let (queue, target) = (gpu.queue.as_webgpu().unwrap(), texture.raw.as_webgpu().unwrap());
            upload.call2(queue, queue, target).ok();
        }
    }
    for level in 1..shape.levels {
        let mut pass = Attachments::fresh(&slice(&texture.raw, format, level, 0)).begin(encoder);
        Screen::Halve(format).draw(gpu, &mut pass, &slice(&texture.raw, format, level - 1, 0));
    }
    texture
}
