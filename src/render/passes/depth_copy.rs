//! Copies the multisampled depth to a texture that surface shaders can read.

use crate::render::bindings::{Binding, BindingResource};
use crate::render::context::PassContext;
use crate::render::resources::Gpu;
use crate::render::shaders::depth_copy_shader;
use crate::render::targets::DEPTH_COPY_FORMAT;

const LAYOUT: &[Binding] = &[Binding::Uniform, Binding::MultisampledDepth, Binding::StorageTexture(DEPTH_COPY_FORMAT)];

pub fn depth_copy_pipeline(gpu: &Gpu) -> wgpu::ComputePipeline {
    gpu.shader("depth copy", None, &[LAYOUT], &depth_copy_shader).compute_pipeline("grab")
}

/// Copies from the top left as far as this corner.
pub fn copy_depth(context: &mut PassContext, [right, bottom]: [u32; 2]) {
    let (gpu, targets) = (context.gpu, &mut *context.targets);
    let copy = targets.depth_copy(gpu);
    let resources = [targets.uniforms.binding(), targets.depth().binding(), BindingResource::Texture(&copy)];
    let mut pass = context
        .encoder
        .begin_compute_pass(&wgpu::ComputePassDescriptor { label: Some("depth copy"), ..Default::default() });
    pass.set_pipeline(&depth_copy_pipeline(gpu));
    pass.set_bind_group(0, &gpu.bind_group("depth copy", LAYOUT, &resources), &[0]);
    pass.dispatch_workgroups(right.div_ceil(8), bottom.div_ceil(8), 1);
}
