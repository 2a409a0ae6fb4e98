//! The tank's tracks. Each belt is one straight strip in UV space, so scrolling v turns it.

use super::sheet::{Point, Sheets, sin_cos_turns};
use glam::{Vec2, Vec3, vec2, vec3};

/// Matches the `scroll` effect's default speed, so that the belts do not slip on the ground.
const V_PER_METRE: f32 = 0.5;
const RADIUS: f32 = 0.26;
/// Half the length that touches the ground. It makes the belt 6.5 m long, a whole number of the `track` image's links.
const HALF_BASE: f32 = 0.857_08;
const SEGMENTS: i32 = 20;

/// The belt's cross-section: x, depth below the tread, and u.
const SECTION: [[f32; 3]; 8] = [
    [0.27, 0.08, 0.0],
    [0.27, 0.02, 0.08],
    [0.25, 0.0, 0.12],
    [-0.25, 0.0, 0.88],
    [-0.27, 0.02, 0.92],
    [-0.27, 0.08, 1.0],
    [-0.27, 0.08, 1.0],
    [0.27, 0.08, 0.0],
];

/// The y and z of a point on the belt, `depth` below its tread.
/// Segments run up the front, back along the top, down the rear and forward along the ground.
fn path(segment: i32, depth: f32) -> Vec2 {
    let segment = segment.rem_euclid(SEGMENTS);
    let (corner, center) = match segment {
        0..3 => (0, vec2(RADIUS, HALF_BASE)),
        3..10 => (1, vec2(RADIUS + 0.3, HALF_BASE + 0.3)),
        10..17 => (2, vec2(RADIUS + 0.3, -HALF_BASE - 0.3)),
        _ => (3, vec2(RADIUS, -HALF_BASE)),
    };
    center + sin_cos_turns((segment - corner - 4) as f32 / 16.0) * (RADIUS - depth)
}

pub fn belts(sheets: &mut Sheets) {
    for center in [-0.86, 0.86] {
        sheets.add_smooth(7, SEGMENTS as u32, &|column, row| {
            let [x, depth, u] = SECTION[column.clamp(0, 7) as usize];
            let length: f32 = (0..row).map(|segment| path(segment, 0.0).distance(path(segment + 1, 0.0))).sum();
            let side = path(row, depth);
            let color = Vec3::splat(if column > 5 { 150.0 } else { 255.0 });
            Point { position: vec3(center + x, side.x, side.y), uv: vec2(u, length * V_PER_METRE), color }
        });
    }
}
