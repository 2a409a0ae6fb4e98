//! Runs a pass of `shaders/passes/screen.wgsl`, which reads one texture over the whole of another.

use super::attachments::Attachments;
use super::bindings::{Binding, BindingResource};
use super::device::{Device, SamplerKey};
use super::pipelines::PipelineKey;
use super::shaders::screen_shader;

const LAYOUT: &[Binding] = &[Binding::Texture, Binding::FilteringSampler];

/// The shader gets `argument` as its instance index, which spares a buffer.
pub fn draw_fullscreen(
    device: &Device,
    encoder: &mut wgpu::CommandEncoder,
    label: &'static str,
    pipeline: PipelineKey,
    argument: u32,
    source: &wgpu::TextureView,
    target: &wgpu::TextureView,
) {
    let resources = [BindingResource::Texture(source), BindingResource::Sampler(&device.sampler(SamplerKey::Linear))];
    let mut pass = Attachments::cleared(target).begin(label, encoder);
    pass.set_pipeline(&device.shader("screen", None, &[LAYOUT], &screen_shader).render_pipeline(pipeline));
    pass.set_bind_group(0, &device.bind_group(label, LAYOUT, &resources), &[]);
    pass.draw(0..3, argument..argument + 1);
}
