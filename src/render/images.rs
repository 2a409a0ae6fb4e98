//! Images as mip-mapped textures, and back as bytes.

use super::attachments::Attachments;
use super::pipelines::PipelineKey;
use super::readback::Readback;
use super::resources::{Gpu, Texture, TextureDesc, level_view};
use super::screen::draw_fullscreen;
use super::shaders::image_shader;
use crate::assets::{Image, Pixels};
use crate::frame::TextureSource;
use wgpu::TextureFormat::{Rgba8Unorm, Rgba8UnormSrgb};
use wgpu::TextureUsages;

pub fn upload_image(gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, source: &TextureSource) -> Texture {
    let (image, format) = (&source.image, if source.srgb { Rgba8UnormSrgb } else { Rgba8Unorm });
    let plain = TextureDesc::new("image", image.size, format);
    let desc = TextureDesc { mip_levels: image.size[0].max(image.size[1]).ilog2() + 1, ..plain };
    let texture = if source.premultiplied {
        // Submitted at once, so that the straight copy can be freed.
        let mut own = gpu.encoder("image/premultiply");
        let (straight, texture) = (first_level(gpu, &mut own, image, plain), gpu.texture(desc));
        let (pipeline, target) =
            (PipelineKey::plain("fs_premultiply_linear", format), level_view(&texture.raw, format, 0, 0));
        draw_fullscreen(gpu, &mut own, "image/premultiply", pipeline, 0, &straight.view, &target);
        gpu.queue.submit([own.finish()]);
        texture
    } else {
        first_level(gpu, encoder, image, desc)
    };
    for level in 1..desc.mip_levels {
        let (fragment, cutoff) = match source.coverage_cutoff.filter(|_| level == 1) {
            Some(cutoff) => (if source.premultiplied { "fs_alpha_coverage" } else { "fs_red_coverage" }, cutoff),
            None => ("fs_resample", 0),
        };
        let [above, target] = [level - 1, level].map(|level| level_view(&texture.raw, format, level, 0));
        draw_fullscreen(
            gpu,
            encoder,
            "image/mip",
            PipelineKey::plain(fragment, format),
            cutoff.into(),
            &above,
            &target,
        );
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
        draw_fullscreen(gpu, &mut encoder, "image/scale", pipeline, 0, &source.view, &target.view);
        target
    });
    Readback::submit(gpu, encoder, &[scaled.as_ref().unwrap_or(&source)])
}
