//! The sun's cascaded shadow map. A cascade is drawn again only when its view or a caster has changed.

use super::states::{self, SURFACE};
use crate::frame::FrameUniform;
use crate::render::attachments::Attachments;
use crate::render::context::{DrawTarget, FeaturePasses, PassContext};
use crate::render::pipelines::SHADOW_FORMAT;
use crate::render::resources::level_view;
use crate::render::targets::{CameraSlot, Reads};
use glam::{Mat4, Vec4};

#[derive(Default)]
pub struct ShadowPass {
    /// The view and the casters' revision that each cascade's map shows, if it can be kept.
    cached: [Option<(Mat4, u32)>; 2],
}

impl ShadowPass {
    pub fn draw(&mut self, context: &mut PassContext, features: &[Box<dyn FeaturePasses>]) {
        let (gpu, frame, shadows) = (context.gpu, context.frame, &context.frame.shadows);
        let Some((map, is_new)) = context.targets.shadow_map(gpu, shadows.size, shadows.cascades.len() as u32) else {
            return;
        };
        if is_new {
            self.cached = [None; 2];
        }
        for (layer, cascade) in shadows.cascades.iter().enumerate() {
            // Features cast into the near cascade alone, and never hold still.
            let casters: Vec<_> = features.iter().filter(|feature| layer == 0 && feature.casts_shadow()).collect();
            let shown = casters.is_empty().then_some((cascade.clip_from_world, shadows.revision));
            if std::mem::replace(&mut self.cached[layer], shown) == shown && shown.is_some() {
                continue;
            }
            let camera = [CameraSlot::NearShadow, CameraSlot::FarShadow][layer];
            let uniform = FrameUniform { clip_from_world: cascade.clip_from_world, ..frame.uniform };
            context.targets.set_camera(gpu, camera, &uniform);
            let view = level_view(&map, SHADOW_FORMAT, 0, layer as u32);
            let attachments =
                Attachments { depth: Some(&view), clear: Some((Vec4::ZERO, 1.0)), ..Attachments::default() };
            let mut pass = attachments.begin("shadows", &mut context.encoder);
            context.targets.bind(gpu, &mut pass, Reads::Nothing, camera);
            context.draw_batches(&mut pass, &cascade.draws, &SURFACE, &states::shadow);
            casters.iter().for_each(|feature| feature.draw(context, &mut pass, DrawTarget::ShadowMap));
        }
    }
}
