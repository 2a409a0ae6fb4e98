//! Images as mip-mapped textures, and back as bytes.

use super::attachments::Attachments;
use super::pipelines::PipelineKey;
use super::readback::Readback;
use super::resources::{Gpu, Texture, TextureDesc, level_view};
use super::screen::draw_fullscreen;
use super::shaders::image_shader;
use crate::assets::{Image, Pixels};
use wgpu::TextureFormat::{Rgba8Unorm, Rgba8UnormSrgb};
use wgpu::TextureUsages;

pub fn upload_image(gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, image: &Image, srgb: bool) -> Texture {
    let format = if srgb { Rgba8UnormSrgb } else { Rgba8Unorm };
    let mip_levels = image.size[0].max(image.size[1]).ilog2() + 1;
    let texture =
        first_level(gpu, encoder, image, TextureDesc { mip_levels, ..TextureDesc::new("image", image.size, format) });
    for level in 1..mip_levels {
        let [source, target] = [level - 1, level].map(|level| level_view(&texture.raw, format, level, 0));
        let pipeline = PipelineKey::plain("fs_resample", format);
        draw_fullscreen(gpu, encoder, "image/mip", pipeline, &source, &target);
    }
    texture
}

/// A texture with the image in its first level. A built-in image is drawn at any size.
fn first_level(gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, image: &Image, desc: TextureDesc) -> Texture {
    let texture = gpu.texture(TextureDesc { usage: desc.usage | TextureUsages::COPY_DST, ..desc });
    match &image.pixels {
        Pixels::BuiltIn(name) => {
            let shader = gpu.shader(name, None, &[], &|| image_shader(name));
            let mut pass =
                Attachments::cleared(&level_view(&texture.raw, Rgba8Unorm, 0, 0)).begin("image/generate", encoder);
            pass.set_pipeline(&shader.render_pipeline(PipelineKey::plain("fs", Rgba8Unorm)));
            pass.draw(0..3, 0..1);
        }
        Pixels::Decoded(upload) => upload(&gpu.queue, &texture.raw),
    }
    texture
}

/// An image's RGBA bytes, scaled to `size`. They go by way of the GPU because built-in images are shaders, and because a
/// 2D canvas loses colour under zero alpha.
pub fn read_image(gpu: &Gpu, image: &Image, size: [u32; 2]) -> Readback {
    let mut encoder = gpu.encoder("image/read");
    let mut desc = TextureDesc::new("image/read", size, Rgba8Unorm);
    desc.usage |= TextureUsages::COPY_SRC;
    let needs_scaling = matches!(image.pixels, Pixels::Decoded(_)) && image.size != size;
    let source = first_level(
        gpu,
        &mut encoder,
        image,
        if needs_scaling { TextureDesc { size: image.size, ..desc } } else { desc },
    );
    let scaled = needs_scaling.then(|| {
        let (target, pipeline) = (gpu.texture(desc), PipelineKey::plain("fs_resample", Rgba8Unorm));
        draw_fullscreen(gpu, &mut encoder, "image/scale", pipeline, &source.view, &target.view);
        target
    });
    Readback::submit(gpu, encoder, &[scaled.as_ref().unwrap_or(&source)])
}
