//! What a pass works with, and the points in a frame at which a feature can add passes and draws of its own.

use super::gpu_batches::{GpuBatch, GpuBatches, StackTemplate};
use super::pipelines::PipelineKey;
use super::resources::Gpu;
use super::targets::Targets;
use crate::frame::{Draw, FIRST_SORTED, Frame};
use serde::Serialize;
use ts_rs::TS;

/// Of all passes of a frame.
#[derive(Debug, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "DrawStats")]
pub struct Stats {
    pub draws: u32,
    #[ts(type = "number")]
    pub triangles: u64,
    pub blades: u32,
    #[ts(type = "number")]
    pub gpu_bytes: u64,
}

pub struct PassContext<'a> {
    pub gpu: &'a Gpu,
    pub frame: &'a Frame<'a>,
    pub batches: &'a GpuBatches,
    pub targets: &'a mut Targets,
    pub encoder: wgpu::CommandEncoder,
    pub stats: Stats,
}

#[derive(Clone, Copy, PartialEq)]
pub enum DrawTarget {
    /// The near cascade.
    ShadowMap,
    Picture,
}

/// A feature's half on the GPU. The methods are in the order of a frame.
pub trait FeaturePasses {
    /// Runs before anything is drawn.
    fn prepare(&mut self, _context: &mut PassContext) {}

    /// Whether `draw` adds to the shadow map, which is then drawn anew.
    fn casts_shadow(&self) -> bool {
        false
    }

    /// Draws opaque geometry into a pass that has group 0 set.
    fn draw(&self, _context: &mut PassContext, _pass: &mut wgpu::RenderPass, _target: DrawTarget) {}

    /// Whether `draw_overlay` will read the scene's depth, which must then be stored.
    fn reads_depth(&self, _frame: &Frame) -> bool {
        false
    }

    /// Draws over the finished picture.
    fn draw_overlay(&mut self, _context: &mut PassContext, _picture: &wgpu::TextureView) {}

    /// Builds the pipelines that the first hover would otherwise wait for.
    fn warm(&self, _gpu: &Gpu, _batches: &GpuBatches) {}
}

impl PassContext<'_> {
    /// Draws batches into a pass that has group 0 set. `state` gives each batch's pipeline.
    pub fn draw_batches(
        &mut self,
        pass: &mut wgpu::RenderPass,
        draws: &[Draw],
        template: &StackTemplate,
        state: &dyn Fn(&GpuBatch) -> PipelineKey,
    ) {
        for Draw { batch, instances, .. } in draws {
            let batch = &self.batches[*batch];
            let (geometry, mesh, key) = (&batch.geometry, &batch.key.mesh, state(batch));
            let (indices, index_count) = match key.lines {
                true => (geometry.edges(self.gpu, mesh), mesh.indices.len() * 2),
                false => (&geometry.indices, mesh.indices.len()),
            };
            // One GPU instance draws several copies of a small mesh, unless they are sorted one by one.
            let copies = if instances.start >= FIRST_SORTED { 1 } else { geometry.copies };
            let (first, end) = (instances.start / copies, instances.end.div_ceil(copies));
            let used =
                if end - first == 1 { instances.start % copies..instances.end - first * copies } else { 0..copies };
            pass.set_pipeline(&batch.shader(self.gpu, template).render_pipeline(key));
            pass.set_bind_group(1, &batch.bind_group, &[]);
            pass.set_index_buffer(indices.raw.slice(..), wgpu::IndexFormat::Uint32);
            pass.draw_indexed(
                (used.start * index_count) as u32..(used.end * index_count) as u32,
                0,
                first as u32..end as u32,
            );
            self.stats.draws += 1;
            self.stats.triangles += instances.len() as u64 * mesh.triangles() as u64;
        }
    }
}
