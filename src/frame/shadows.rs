//! Where the sun's shadow maps lie: one over a small scene; or one round the camera's target and a wider one.
//!
//! Their sizes change in steps and they move by whole texels, so shadows hold still as the camera moves.

use super::batch::BatchKey;
use super::batches::Batches;
use super::camera::Orbit;
use super::draws::Draw;
use super::sun::Sun;
use super::uniform::FrameUniform;
use glam::{Affine3A, Mat4, Vec2, Vec3, Vec3Swizzles, Vec4};
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;

/// Sends every lookup outside the shadow map.
pub(super) const NO_CASCADE: Vec4 = Vec4::new(-1.0, -1.0, 0.0, 0.0);

/// How much wider the far cascade may be than the near one.
const FAR_SPREAD: f32 = 6.0;
/// The normal-offset shadow bias, in texels: as far as the filter reaches.
const NORMAL_BIAS: f32 = 1.8;

#[derive(Default)]
pub struct Shadows {
    /// The side of each cascade's map.
    pub size: u32,
    /// Near, then far. Empty without shadows.
    pub cascades: Vec<Cascade>,
    /// Changes when a caster does, or the view that shapes one. Until then a cascade's map can be kept.
    pub revision: u32,
}

pub struct Cascade {
    pub clip_from_world: Mat4,
    pub draws: Vec<Draw>,
}

/// The next size up, in steps of a quarter of a power of two.
fn quantize_up(size: f32) -> f32 {
    f32::from_bits((size.to_bits() | 0x1f_ffff) + 1)
}

impl Shadows {
    /// Fits the cascades to the scene, and writes their mappings into `uniform`.
    pub(super) fn fit(sun: &Sun, orbit: &Orbit, batches: &Batches, uniform: &mut FrameUniform) -> Shadows {
        let bounds = batches.bounds();
        if bounds.is_empty() {
            return Shadows::default();
        }
        let light_from_world = sun.axes.transpose();
        let seen = bounds.transformed(&Affine3A::from_mat3(light_from_world));
        let depth = seen.size().z * 1.02 + seen.radius() * 0.01 + 1e-9;
        let to_depth = Vec3::new(1.0, -1.0, -1.0 / depth);
        let offset = Vec3::Z * (0.5 + seen.center().z / depth);
        let rows = glam::Mat3::from_diagonal(to_depth) * light_from_world;
        uniform.light_from_world = Affine3A::from_mat3_translation(rows, offset).into();

        let size: u32 = if uniform.size.max_element() <= 640.0 { 1024 } else { 2048 };
        uniform.shadow_texel = 1.0 / size as f32;
        let flip = to_depth.xy();
        let whole = (seen.center().xy() * flip, seen.size().xy().max_element() * 0.51 + 1e-9);
        let focus = (light_from_world * orbit.target).xy() * flip;
        let near = orbit.distance * (orbit.tan_half_fov() * 2.6).max(1.0);
        let areas: &[(Vec2, f32)] = match whole.1 / near {
            ..1.3 => &[whole],
            ..FAR_SPREAD => &[(focus, near), whole],
            _ => &[(focus, near), (focus, near * FAR_SPREAD)],
        };

        let mut cascades = Vec::new();
        for (&(center, radius), mapping) in areas.iter().zip([&mut uniform.near_cascade, &mut uniform.far_cascade]) {
            let width = quantize_up(radius * 2.0);
            let texel = width / size as f32;
            let shift = (center / texel).round() * texel / -width;
            *mapping = Vec4::new(shift.x + 0.5, shift.y + 0.5, 1.0 / width, texel * NORMAL_BIAS);
            let clip_from_light = Mat4::from_cols(
                Vec4::X * 2.0 / width,
                Vec4::Y * -2.0 / width,
                Vec4::Z,
                Vec4::new(shift.x * 2.0, shift.y * -2.0, 0.0, 1.0),
            );
            let clip_from_world = clip_from_light * uniform.light_from_world;
            let casters = batches.iter().filter(|(_, batch)| batch.key.casts_shadow);
            let draws = casters.filter_map(|(id, batch)| Draw::in_view(id, batch, &clip_from_world)).collect();
            cascades.push(Cascade { clip_from_world, draws });
        }
        let mut draws = cascades.iter().flat_map(|cascade| &cascade.draws);
        let view = FrameUniform { seconds: 0, fraction: 0.0, ..*uniform };
        let view = draws.any(|draw| is_shaped_by_view(&batches[draw.batch].key)).then_some(bytemuck::bytes_of(&view));
        Shadows { size, cascades, revision: FxBuildHasher.hash_one((batches.shadow_revision(), view)) as u32 }
    }
}

/// Its silhouette can change as the camera moves, as a billboard's does.
fn is_shaped_by_view(key: &BatchKey) -> bool {
    let has_holes = key.stack.flags.cuts || key.stack.flags.blends;
    key.stack.effects.iter().any(|effect| effect.code.reads_view && (effect.code.moves_vertices || has_holes))
}
