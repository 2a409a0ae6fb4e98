//! The pipeline state of each pass over `shaders/passes/surface.wgsl`.

use crate::effect::Layer;
use crate::render::gpu_batches::{GpuBatch, GpuBatches, StackTemplate};
use crate::render::pipelines::PipelineKey;
use crate::render::resources::Gpu;
use crate::render::shaders::surface_shader;
use crate::render::targets::FRAME_LAYOUT;

pub const SURFACE: StackTemplate = StackTemplate {
    label: "surface",
    source: |stack| surface_shader(stack, ""),
    frame_layout: FRAME_LAYOUT,
    pass_layout: &[],
};
pub const PICK_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Uint;

/// For opaque geometry in the picture.
pub fn in_picture(gpu: &Gpu, fragment: &'static str) -> PipelineKey {
    PipelineKey::solid(fragment, gpu.format, gpu.capabilities.samples)
}

/// For a batch's opaque pixels.
pub fn solid(gpu: &Gpu, batch: &GpuBatch) -> PipelineKey {
    let flags = batch.key.stack.flags;
    batch.with_cull_state(in_picture(
        gpu,
        if flags.has_solid_parts || flags.coverage_mips { "fs_solid" } else { "fs_color" },
    ))
}

pub fn see_through(gpu: &Gpu, batch: &GpuBatch) -> PipelineKey {
    // What refracts has already mixed in the scene behind it.
    let (blends, writes_depth) = (!batch.key.stack.flags.refracts, batch.key.layer.writes_depth());
    batch.with_cull_state(PipelineKey { blends, writes_depth, ..in_picture(gpu, "fs_color") })
}

/// Pushed back a little, to let the wireframe show.
pub fn debug(gpu: &Gpu, batch: &GpuBatch) -> PipelineKey {
    batch.with_cull_state(PipelineKey { slope_bias_tenths: -10, ..in_picture(gpu, "fs_debug") })
}

pub fn wireframe(gpu: &Gpu, _: &GpuBatch) -> PipelineKey {
    PipelineKey { lines: true, writes_depth: false, ..in_picture(gpu, "fs_wire") }
}

pub fn shadow(batch: &GpuBatch) -> PipelineKey {
    let flags = batch.key.stack.flags;
    batch.with_cull_state(PipelineKey::shadow((flags.cuts || flags.blends).then_some("fs_shadow"), 20))
}

pub fn pick(batch: &GpuBatch) -> PipelineKey {
    batch.with_cull_state(PipelineKey {
        targets: [Some(PICK_FORMAT); 2],
        ..PipelineKey::solid("fs_pick", PICK_FORMAT, 1)
    })
}

/// Builds each batch's pipelines, also for those that are out of view.
pub fn warm_surface_pipelines(gpu: &Gpu, batches: &GpuBatches, has_shadows: bool) {
    for batch in batches.iter() {
        let shadow = (has_shadows && batch.key.casts_shadow).then(|| shadow(batch));
        let is_opaque = batch.key.layer == Layer::Opaque;
        let solid = (is_opaque || batch.key.stack.flags.has_solid_parts).then(|| solid(gpu, batch));
        for key in
            [solid, (!is_opaque).then(|| see_through(gpu, batch)), Some(pick(batch)), shadow].into_iter().flatten()
        {
            batch.shader(gpu, &SURFACE).render_pipeline(key);
        }
    }
}
