//! The picture itself, in one multisampled pass that is split wherever water or glass must read the scene so far.
//!
//! 1. Clear to the background.
//! 2. Draw the features' geometry, the opaque batches and the solid parts of the others, then the sky where nothing covers it.
//! 3. Draw the see-through batches in order. Before one that `copies_scene`, resolve the colour into a copy, copy the
//!    depth, and go on in a new pass that binds both: the "grab pass" of game engines.
//! 4. Resolve into the picture.

use super::depth_copy::copy_depth;
use super::states::{self, SURFACE};
use crate::frame::{Background, DebugView, Draw};
use crate::render::attachments::Attachments;
use crate::render::context::{DrawTarget, FeaturePasses, PassContext};
use crate::render::gpu_batches::GpuBatch;
use crate::render::pipelines::PipelineKey;
use crate::render::resources::Gpu;
use crate::render::shaders::sky_shader;
use crate::render::targets::{CameraSlot, FRAME_LAYOUT, Reads};
use glam::Vec4;

type State = fn(&Gpu, &GpuBatch) -> PipelineKey;

pub fn draw_surfaces(context: &mut PassContext, features: &[Box<dyn FeaturePasses>], picture: &wgpu::TextureView) {
    let (gpu, frame) = (context.gpu, context.frame);
    let clear_color = if let Background::Color(color) = frame.background { color.extend(1.0) } else { Vec4::ZERO };
    // The see-through draws of each pass. Every pass but the first begins with a draw that reads a new copy.
    let before_first_copy = frame.transparent.iter().take_while(|draw| !draw.copies_scene).count();
    let (first, later) = frame.transparent.split_at(before_first_copy);
    let passes: Vec<&[Draw]> = [first].into_iter().chain(later.chunk_by(|_, next| !next.copies_scene)).collect();
    for (number, draws) in passes.iter().enumerate() {
        let is_last = number + 1 == passes.len();
        if number > 0 {
            copy_depth(context, frame.size());
        }
        let resolve = if is_last { picture.clone() } else { context.targets.color_copy(gpu, number % 2) };
        let attachments = Attachments {
            resolve: Some(&resolve),
            depth: Some(&context.targets.depth().view),
            clear: (number == 0).then_some((clear_color, 0.0)),
            discards_color: is_last,
            discards_depth: is_last && !features.iter().any(|feature| feature.reads_depth(frame)),
            ..Attachments::loaded(&context.targets.color().view)
        };
        let mut pass = attachments.begin("surfaces", &mut context.encoder);
        let reads = if number == 0 { Reads::Shadows } else { Reads::SceneCopy((number - 1) % 2) };
        context.targets.bind(gpu, &mut pass, reads, CameraSlot::Main);
        if number == 0 {
            features.iter().for_each(|feature| feature.draw(context, &mut pass, DrawTarget::Picture));
            shade(context, &mut pass, &frame.opaque, states::solid);
            if frame.background == Background::Sky {
                draw_sky(gpu, &mut pass);
            }
        }
        shade(context, &mut pass, draws, states::see_through);
    }
}

/// Draws batches in their own colours, or as the debug view shows them.
fn shade(context: &mut PassContext, pass: &mut wgpu::RenderPass, draws: &[Draw], state: State) {
    let gpu = context.gpu;
    let pipelines: &[State] = match context.frame.debug {
        None => &[state],
        Some(DebugView::Wireframe) => &[states::debug, states::wireframe],
        Some(_) => &[states::debug],
    };
    for state in pipelines {
        context.draw_batches(pass, draws, &SURFACE, &|batch| state(gpu, batch));
    }
}

fn draw_sky(gpu: &Gpu, pass: &mut wgpu::RenderPass) {
    let key = PipelineKey { writes_depth: false, ..states::in_picture(gpu, "fs") };
    pass.set_pipeline(&gpu.shader("sky", None, &[FRAME_LAYOUT], &sky_shader).render_pipeline(key));
    pass.draw(0..3, 0..1);
}
