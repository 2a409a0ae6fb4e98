//! Beginning passes, and the ones that cover their whole target.

use super::gpu::{Filter, Gpu};
use super::pipelines::{Bound, Slot, State};
use glam::Vec4;
use wgpu::{CommandEncoder, LoadOp, Operations, RenderPass, StoreOp, TextureFormat, TextureView};

#[derive(Clone, Copy, Default)]
pub struct Attachments<'a> {
    pub colors: [Option<&'a TextureView>; 2],
    /// The samples are averaged into this.
    pub resolve: Option<&'a TextureView>,
    pub depth: Option<&'a TextureView>,
    /// The colour and the depth to start from. Without them, the pass goes on from what is there.
    pub clear: Option<(Vec4, f32)>,
    /// Nothing reads these afterward, so a tiled GPU need not write them out.
    pub drops_color: bool,
    pub drops_depth: bool,
}

impl<'a> Attachments<'a> {
    pub fn over(target: &'a TextureView) -> Attachments<'a> {
        Attachments { colors: [Some(target), None], ..Attachments::default() }
    }

    pub fn fresh(target: &'a TextureView) -> Attachments<'a> {
        Attachments { clear: Some((Vec4::ZERO, 0.0)), ..Attachments::over(target) }
    }

    pub fn begin(self, encoder: &mut CommandEncoder) -> RenderPass<'_> {
        let store = |drops: bool| if drops { StoreOp::Discard } else { StoreOp::Store };
        let load = self.clear.map_or(LoadOp::Load, |(color, _)| {
            LoadOp::Clear(wgpu::Color { r: color.x.into(), g: color.y.into(), b: color.z.into(), a: color.w.into() })
        });
        let ops = Operations { load, store: store(self.drops_color) };
        let color =
            |view| wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: self.resolve, ops };
        let colors = self.colors.map(|view| view.map(color));
        let load = self.clear.map_or(LoadOp::Load, |(_, depth)| LoadOp::Clear(depth));
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &colors[..colors.iter().flatten().count()],
            depth_stencil_attachment: self.depth.map(|view| wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops: Some(Operations { load, store: store(self.drops_depth) }),
                stencil_ops: None,
            }),
            ..Default::default()
        })
    }
}

/// A pass of `shaders/core/screen.wgsl`.
#[derive(Clone, Copy)]
pub enum Screen {
    Halve(TextureFormat),
    /// With the near plane's distance.
    Depth(f32),
    Premultiply,
}

impl Screen {
    fn slots(self) -> &'static [Slot] {
        if let Screen::Depth(_) = self { &[Slot::MultisampledDepth] } else { &[Slot::Texture, Slot::Sampler] }
    }

    pub fn pipeline(self, gpu: &Gpu) -> wgpu::RenderPipeline {
        let (fragment, format) = match self {
            Screen::Halve(format) => ("fs_halve", format),
            Screen::Depth(_) => ("fs_depth", TextureFormat::Rg32Float),
            Screen::Premultiply => ("fs_premultiply", gpu.plain_format()),
        };
        let shader = gpu.pipelines.shader(fragment.as_bytes(), &[self.slots()], &|| shader!("core/screen").into());
        shader.render(State { fragment: Some(fragment), targets: [Some(format), None], ..State::default() })
    }

    pub fn draw(self, gpu: &Gpu, pass: &mut RenderPass, source: &TextureView) {
        let resources = [Bound::View(source), Bound::Sampler(&gpu.sampler(Filter::Smooth))];
        let near = if let Screen::Depth(near) = self { near.to_bits() } else { 0 };
        pass.set_pipeline(&self.pipeline(gpu));
        pass.set_bind_group(0, &gpu.pipelines.bind(self.slots(), &resources), &[]);
        pass.draw(0..3, near..near + 1);
    }
}
