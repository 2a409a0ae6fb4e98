//! The renderer of one view. A frame is a fixed list of passes, and a pass that nothing needs costs nothing.

use super::context::{FeaturePasses, PassContext, Stats};
use super::device::Device;
use super::gpu_batches::GpuBatches;
use super::passes::{PickPass, ShadowPass, draw_surfaces, warm_surface_pipelines};
use super::pipelines::PipelineKey;
use super::readback::Readback;
use super::resources::{Gpu, level_view};
use super::screen::draw_fullscreen;
use super::targets::{CameraSlot, Targets};
use crate::frame::{Background, Frame};
use std::rc::Rc;

pub struct Renderer {
    gpu: Gpu,
    targets: Targets,
    batches: GpuBatches,
    shadows: ShadowPass,
    picking: PickPass,
    features: Vec<Box<dyn FeaturePasses>>,
}

impl Renderer {
    pub fn new(device: Rc<Device>, features: Vec<Box<dyn FeaturePasses>>) -> Renderer {
        let gpu = Gpu::new(device);
        let (batches, shadows, picking) = Default::default();
        Renderer { targets: Targets::new(&gpu), gpu, batches, shadows, picking, features }
    }

    /// Draws a frame into a texture of its size, and submits it.
    pub fn draw(&mut self, frame: &Frame, output: &wgpu::Texture) -> Stats {
        let Renderer { gpu, targets, batches, shadows, features, .. } = self;
        let mut context = begin(gpu, targets, batches, frame, "frame");
        context.targets.resize(gpu, frame.size());
        if context.targets.has_color_copy() && !frame.batches.iter().any(|(_, batch)| batch.key.reads_depth()) {
            context.targets.release_scene_copies();
        }
        context.targets.set_camera(gpu, CameraSlot::Main, &frame.uniform);
        context.targets.set_sorted_instances(gpu, &frame.sorted.0);
        let is_transparent = frame.background == Background::Transparent;
        let picture =
            if is_transparent { context.targets.linear_picture(gpu) } else { level_view(output, gpu.format, 0, 0) };

        features.iter_mut().for_each(|feature| feature.prepare(&mut context));
        shadows.draw(&mut context, features);
        draw_surfaces(&mut context, features, &picture);
        features.iter_mut().for_each(|feature| feature.draw_overlay(&mut context, &picture));
        if is_transparent {
            let format = gpu.format.remove_srgb_suffix();
            let (pipeline, target) = (PipelineKey::plain("fs_premultiply", format), level_view(output, format, 0, 0));
            draw_fullscreen(gpu, &mut context.encoder, "premultiply", pipeline, 0, &picture, &target);
        }
        gpu.queue.submit([context.encoder.finish()]);
        Stats { gpu_bytes: gpu.allocated_bytes(), ..context.stats }
    }

    /// Draws a frame of one pixel. What comes back is the bytes of a `PickedPixel`.
    pub fn pick(&mut self, frame: &Frame) -> Readback {
        self.picking.draw(begin(&self.gpu, &mut self.targets, &mut self.batches, frame, "pick"))
    }

    /// Builds the pipelines that a hover, a click or a turn of the camera would otherwise wait for.
    pub fn warm(&mut self) {
        if std::mem::take(&mut self.batches.needs_warming) {
            warm_surface_pipelines(&self.gpu, &self.batches, self.targets.has_shadow_map());
            self.features.iter().for_each(|feature| feature.warm(&self.gpu, &self.batches));
        }
    }
}

fn begin<'a>(
    gpu: &'a Gpu,
    targets: &'a mut Targets,
    batches: &'a mut GpuBatches,
    frame: &'a Frame,
    label: &'static str,
) -> PassContext<'a> {
    let mut encoder = gpu.encoder(label);
    batches.sync(gpu, &mut encoder, frame);
    PassContext { gpu, frame, batches, targets, encoder, stats: Stats::default() }
}
