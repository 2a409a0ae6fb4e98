//! Landscapes, one metre across with `plane`'s UVs. They look right at a scale of about 40 to 60.

use super::sheet::{Point, Sheets, sin_cos_turns};
use glam::{Vec2, Vec3, vec2, vec3};
use std::f32::consts::TAU;

const CELLS: u32 = 96;

/// Smooth noise from about −1 to 1: a sum of sine waves, each with a frequency in x and z, a phase and an amplitude.
fn hills(at: Vec2) -> f32 {
    const WAVES: [[f32; 4]; 5] = [
        [1.1, 0.6, 0.55, 0.42],
        [-0.7, 1.6, 0.05, 0.32],
        [2.3, -1.4, 0.4, 0.18],
        [1.5, 3.4, 0.8, 0.1],
        [-5.1, 2.2, 0.3, 0.04],
    ];
    WAVES.iter().map(|&[x, z, phase, height]| sin_cos_turns(at.dot(vec2(x, z)) + phase).x * height).sum()
}

fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// The height and colour of rolling ground.
pub fn meadow(at: Vec2) -> (f32, Vec3) {
    let height = hills(at);
    (height * 0.022, Vec3::splat(232.0 + height * 20.0))
}

/// The height and colour of a river valley.
/// The shore is at y = 0, 0.06 from the river's middle. The images `river` and `banks` follow the same course.
pub fn valley(at: Vec2) -> (f32, Vec3) {
    let course = sin_cos_turns(at.y * 1.2) * 0.12;
    let from_river = (at.x - course.x).abs() / vec2(1.0, course.y * TAU * 1.2).length();
    let land = smoothstep(0.06, 0.3, from_river) * (0.013 + 0.011 * hills(at * 1.3));
    let height = 0.027 * (smoothstep(0.0, 0.09, from_river) - smoothstep(0.0, 0.09, 0.06)) + land;
    let patches = hills(at * 5.0);
    let (mud, sand, turf) = (vec3(146.0, 134.0, 98.0), vec3(200.0, 180.0, 132.0), vec3(88.0, 126.0, 52.0));
    let color = mud
        .lerp(sand, smoothstep(0.03, 0.068, from_river))
        .lerp(turf, smoothstep(0.068, 0.092, from_river + patches * 0.006));
    (height, color * (1.0 + patches * 0.05))
}

pub fn build(sheets: &mut Sheets, ground: fn(Vec2) -> (f32, Vec3)) {
    sheets.add_smooth(CELLS, CELLS, &|column, row| {
        let uv = vec2(column as f32, row as f32) / CELLS as f32;
        let (height, color) = ground(uv - 0.5);
        Point { position: vec3(uv.x - 0.5, height, uv.y - 0.5), uv, color }
    });
}
