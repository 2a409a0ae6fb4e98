//! A short way to begin a render pass.

use glam::Vec4;
use wgpu::{LoadOp, Operations, StoreOp, TextureView};

#[derive(Clone, Copy, Default)]
pub struct Attachments<'a> {
    pub colors: [Option<&'a TextureView>; 2],
    /// The samples are averaged into this.
    pub resolve: Option<&'a TextureView>,
    pub depth: Option<&'a TextureView>,
    /// The colour and the depth to start from. Without them, the pass goes on from what is there.
    pub clear: Option<(Vec4, f32)>,
    /// Nothing reads these afterward, so a tiled GPU need not write them out.
    pub discards_color: bool,
    pub discards_depth: bool,
}

impl<'a> Attachments<'a> {
    pub fn loaded(target: &'a TextureView) -> Attachments<'a> {
        Attachments { colors: [Some(target), None], ..Attachments::default() }
    }

    pub fn cleared(target: &'a TextureView) -> Attachments<'a> {
        Attachments { clear: Some((Vec4::ZERO, 0.0)), ..Attachments::loaded(target) }
    }

    /// The pass must be dropped before the encoder is used again.
    pub fn begin(self, label: &'static str, encoder: &mut wgpu::CommandEncoder) -> wgpu::RenderPass<'static> {
        let store = |discards: bool| if discards { StoreOp::Discard } else { StoreOp::Store };
        let clear_color =
            self.clear.map(|(color, _)| color.as_dvec4().to_array()).map(|[r, g, b, a]| wgpu::Color { r, g, b, a });
        let ops =
            Operations { load: clear_color.map_or(LoadOp::Load, LoadOp::Clear), store: store(self.discards_color) };
        let color =
            |view| Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: self.resolve, ops });
        let depth_load = self.clear.map_or(LoadOp::Load, |(_, depth)| LoadOp::Clear(depth));
        let depth_ops = Some(Operations { load: depth_load, store: store(self.discards_depth) });
        let depth = |view| wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None };
        let descriptor = wgpu::RenderPassDescriptor {
            label: Some(label),
            color_attachments: &self.colors.into_iter().flatten().map(color).collect::<Vec<_>>(),
            depth_stencil_attachment: self.depth.map(depth),
            ..Default::default()
        };
        encoder.begin_render_pass(&descriptor).forget_lifetime()
    }
}
