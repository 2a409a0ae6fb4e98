//! The sun, and the colours that its height gives its light and the sky.

use super::camera::heading;
use super::uniform::FrameUniform;
use crate::effect::Values;
use glam::{Mat3, Vec3, vec3};

/// The values of `shaders/settings/sun.wgsl`.
#[derive(Clone, Copy)]
pub struct Sun {
    /// Its +Z points toward the sun.
    pub axes: Mat3,
    pub shadows: bool,
    color: Vec3,
    intensity: f32,
    ambient: f32,
}

/// Sunlight, zenith, horizon, below the horizon, light from above, light from below; in linear light.
type Palette = [Vec3; 6];

const NIGHT: Palette = [
    vec3(0.0, 0.0, 0.0),
    vec3(0.004, 0.008, 0.03),
    vec3(0.03, 0.04, 0.09),
    vec3(0.01, 0.012, 0.025),
    vec3(0.05, 0.07, 0.15),
    vec3(0.015, 0.02, 0.035),
];
const SUNSET: Palette = [
    vec3(2.0, 0.95, 0.38),
    vec3(0.1, 0.17, 0.4),
    vec3(0.85, 0.55, 0.38),
    vec3(0.17, 0.14, 0.17),
    vec3(0.3, 0.31, 0.44),
    vec3(0.16, 0.12, 0.1),
];
const DAY: Palette = [
    vec3(1.38, 1.26, 1.06),
    vec3(0.09, 0.25, 0.66),
    vec3(0.6, 0.73, 0.88),
    vec3(0.27, 0.35, 0.45),
    vec3(0.27, 0.34, 0.47),
    vec3(0.19, 0.165, 0.135),
];

impl Sun {
    pub fn new(values: &Values) -> Sun {
        Sun {
            axes: heading(values.number("azimuth"), values.number("elevation")),
            shadows: values.is_on("shadows"),
            color: values.vector("color"),
            intensity: values.number("intensity"),
            ambient: values.number("ambient"),
        }
    }

    pub(super) fn write(&self, uniform: &mut FrameUniform) {
        uniform.sun = self.axes.z_axis;
        // Sunset is at 3°, night from −9° and full day from 30°.
        let height = uniform.sun.y - 0.052;
        let (toward, share) = if height < 0.0 { (&NIGHT, height / -0.21) } else { (&DAY, height / 0.448) };
        let share = 1.0 - (1.0 - share).max(0.0).powi(2);
        let mut palette = SUNSET;
        for (color, other) in palette.iter_mut().zip(toward) {
            *color = color.lerp(*other, share);
        }
        let risen = (uniform.sun.y * 25.0 + 0.5).clamp(0.0, 1.0);
        uniform.sun_color = palette[0] * self.color * (self.intensity * risen);
        [uniform.zenith, uniform.horizon, uniform.ground] = [palette[1], palette[2], palette[3]];
        [uniform.ambient_above, uniform.ambient_below] = [palette[4] * self.ambient, palette[5] * self.ambient];
        uniform.daylight = (uniform.ambient_above.y * 1.5 + uniform.sun_color.y * uniform.sun.y.max(0.0)).min(1.0);
    }
}
