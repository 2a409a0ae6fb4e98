//! Beginning passes, and the ones that cover their whole target.

use super::commands::RenderPass;
use super::gpu::{Filter, Gpu, plain};
use super::pipelines::{Bound, Slot, State};
use glam::Vec4;
use web_sys::{GpuCommandEncoder, GpuLoadOp, GpuRenderPassColorAttachment, GpuStoreOp};
use web_sys::{GpuTextureFormat as TextureFormat, GpuTextureView};

#[derive(Clone, Copy, Default)]
pub struct Attachments<'a> {
    pub colors: [Option<&'a GpuTextureView>; 2],
    /// The samples are averaged into this.
    pub resolve: Option<&'a GpuTextureView>,
    pub depth: Option<&'a GpuTextureView>,
    /// The colour and the depth to start from. Without them, the pass goes on from what is there.
    pub clear: Option<(Vec4, f32)>,
    /// The draws will cover all of the colour, so it is not cleared.
    pub overpaints: bool,
    /// Nothing reads these afterward, so a tiled GPU need not write them out.
    pub drops_color: bool,
    pub drops_depth: bool,
}

impl<'a> Attachments<'a> {
    pub fn over(target: &'a GpuTextureView) -> Attachments<'a> {
        Attachments { colors: [Some(target), None], ..Attachments::default() }
    }

    pub fn fresh(target: &'a GpuTextureView) -> Attachments<'a> {
        Attachments { clear: Some((Vec4::ZERO, 0.0)), ..Attachments::over(target) }
    }

    pub fn begin(self, encoder: &GpuCommandEncoder) -> RenderPass {
        let load = if self.clear.is_some() { GpuLoadOp::Clear } else { GpuLoadOp::Load };
        let store = |drops: bool| if drops { GpuStoreOp::Discard } else { GpuStoreOp::Store };
        let (color, depth) = self.clear.unwrap_or_default();
        let mut colors = Vec::new();
        for view in self.colors {
            let Some(view) = view else { break };
            let load = if self.overpaints { GpuLoadOp::Load } else { load };
            let target = GpuRenderPassColorAttachment::new_with_gpu_texture_view(load, store(self.drops_color), view);
            target.set_clear_value(&[color.x.into(), color.y.into(), color.z.into(), color.w.into()]);
            if let Some(view) = self.resolve {
                target.set_resolve_target_gpu_texture_view(view);
            }
            colors.push(js_sys::JsNullable::wrap(target));
        }
        let descriptor = web_sys::GpuRenderPassDescriptor::new(&colors);
        if let Some(view) = self.depth {
            let target = web_sys::GpuRenderPassDepthStencilAttachment::new_with_gpu_texture_view(view);
            target.set_depth_load_op(load);
            target.set_depth_clear_value(depth);
            target.set_depth_store_op(store(self.drops_depth));
            descriptor.set_depth_stencil_attachment(&target);
        }
        RenderPass(encoder.begin_render_pass(&descriptor).unwrap())
    }
}

pub const DEPTH_SLOTS: &[Slot] = &[Slot::Uniform, Slot::MultisampledDepth, Slot::FloatTarget];
const SCREEN_SLOTS: &[Slot] = &[Slot::Texture, Slot::Sampler];

/// Of `shaders/core/depth.wgsl`.
pub fn depth_pipeline(gpu: &Gpu) -> web_sys::GpuComputePipeline {
    gpu.pipelines.shader(b"depth", &[DEPTH_SLOTS], &crate::frame::depth_shader).compute("grab")
}

/// A pass of `shaders/core/screen.wgsl`.
#[derive(Clone, Copy)]
pub enum Screen {
    Halve(TextureFormat),
    Premultiply,
}

impl Screen {
    pub fn draw(self, gpu: &Gpu, pass: &RenderPass, source: &GpuTextureView) {
        let (fragment, format) = match self {
            Screen::Halve(format) => ("fs_halve", format),
            Screen::Premultiply => ("fs_premultiply", plain(gpu.format)),
        };
        let shader = gpu.pipelines.shader(b"screen", &[SCREEN_SLOTS], &|| shader!("core/screen").into());
        let state = State { fragment: Some(fragment), targets: [Some(format), None], ..State::default() };
        let resources = [Bound::View(source), Bound::Sampler(&gpu.sampler(Filter::Smooth))];
        pass.set_pipeline(&shader.render(state));
        pass.set_bind_group(0, &gpu.pipelines.bind(SCREEN_SLOTS, &resources), &[]);
        pass.cover(0);
    }
}
