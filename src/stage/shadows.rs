//! Where the sun's shadow maps lie: one over a small scene; or one round the camera's target and a wider one.
//!
//! Their sizes change in steps and they move by whole texels, so shadows hold still as the camera moves.

use super::camera::{Orbit, heading};
use crate::effect::Values;
use crate::frame::{Batches, Cascade, Draw, Shadows, Uniform};
use crate::model::Bounds;
use glam::{Affine3A, Mat4, Vec2, Vec3, Vec3Swizzles, Vec4};

/// Maps everything to beside the texture.
pub const NO_CASCADE: Vec4 = Vec4::new(-1.0, -1.0, 0.0, 0.0);

/// How much wider the far cascade may be than the near one.
const FAR_SPREAD: f32 = 6.0;
/// In texels: as far as the filter reaches.
const LIFT: f32 = 1.8;

/// The next size up, in steps of a quarter of a power of two.
fn stepped(size: f32) -> f32 {
    f32::from_bits((size.to_bits() | 0x1f_ffff) + 1)
}

pub fn plan(sun: Values, orbit: &Orbit, bounds: Bounds, batches: &Batches, uniform: &mut Uniform) -> Shadows {
    let light_from_world = heading(sun.number("azimuth"), sun.number("elevation")).transpose();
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
    let near = orbit.distance * (orbit.slope() * 2.6).max(1.0);
    let areas: &[(Vec2, f32)] = match whole.1 / near {
        ..1.3 => &[whole],
        ..FAR_SPREAD => &[(focus, near), whole],
        _ => &[(focus, near), (focus, near * FAR_SPREAD)],
    };

    let mut cascades = Vec::new();
    for (&(center, radius), mapping) in areas.iter().zip([&mut uniform.near_cascade, &mut uniform.far_cascade]) {
        let width = stepped(radius * 2.0);
        let texel = width / size as f32;
        let shift = (center / texel).round() * texel / -width;
        *mapping = Vec4::new(shift.x + 0.5, shift.y + 0.5, 1.0 / width, texel * LIFT);
        let clip_from_light = Mat4::from_cols(
            Vec4::X * 2.0 / width,
            Vec4::Y * -2.0 / width,
            Vec4::Z,
            Vec4::new(shift.x * 2.0, shift.y * -2.0, 0.0, 1.0),
        );
        let clip_from_world = clip_from_light * uniform.light_from_world;
        let mut draws = Vec::new();
        for (index, batch) in batches.iter().filter(|entry| entry.1.look.casts_shadow) {
            draws.extend(Draw::in_view(index, batch, &clip_from_world));
        }
        cascades.push(Cascade { clip_from_world, draws });
    }
    Shadows { size, cascades, revision: 0 }
}
