//! The tank's tracks. Each belt is one straight strip in UV space, so scrolling v turns it.

use super::sheet::{Point, Sheets, turn};
use glam::{Vec2, Vec3, vec2, vec3};

/// `scroll`'s default speed, at which the belts do not slip.
const V_PER_METRE: f32 = 0.5;
const RADIUS: f32 = 0.26;
/// Half of the bottom run. It makes the belt 6.5 m long, a whole number of the `track` image's links.
const RUN: f32 = 0.857_08;
const STATIONS: i32 = 20;

/// Round the belt's cross-section: x, depth below the tread, and u.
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

/// Height and z at a station: up the front, back along the top, down the rear and forward along the ground.
fn path(station: i32, depth: f32) -> Vec2 {
    let station = station.rem_euclid(STATIONS);
    let (corner, center) = match station {
        0..3 => (0, vec2(RADIUS, RUN)),
        3..10 => (1, vec2(RADIUS + 0.3, RUN + 0.3)),
        10..17 => (2, vec2(RADIUS + 0.3, -RUN - 0.3)),
        _ => (3, vec2(RADIUS, -RUN)),
    };
    center + turn((station - corner - 4) as f32 / 16.0) * (RADIUS - depth)
}

pub fn belts(sheets: &mut Sheets) {
    for center in [-0.86, 0.86] {
        sheets.add_smooth(7, STATIONS as u32, &|column, row| {
            let [x, depth, u] = SECTION[column.clamp(0, 7) as usize];
            let length: f32 = (0..row).map(|station| path(station, 0.0).distance(path(station + 1, 0.0))).sum();
            let side = path(row, depth);
            let color = Vec3::splat(if column > 5 { 150.0 } else { 255.0 });
            Point { position: vec3(center + x, side.x, side.y), uv: vec2(u, length * V_PER_METRE), color }
        });
    }
}
