//! Plain shapes, one metre across and centred.

use super::sheet::{Sheets, turn};
use crate::model::Vertex;
use glam::{Vec3, vec2, vec3};

/// A square `lift` along its normal from the origin, whose u runs along `right`.
pub fn square(sheets: &mut Sheets, normal: Vec3, right: Vec3, lift: f32) {
    let down = right.cross(normal);
    sheets.add(1, 1, &|uv| Vertex::new(normal * lift + right * (uv.x - 0.5) + down * (uv.y - 0.5), normal, uv));
}

pub fn cube(sheets: &mut Sheets) {
    for normal in &[Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z] {
        square(sheets, *normal, vec3(normal.z + normal.y.abs(), 0.0, -normal.x), 0.5);
    }
}

/// Sweeps a circle, `hole` from the axis, round Y: half of one for a sphere. The seam is at the back.
pub fn round(sheets: &mut Sheets, columns: u32, rows: u32, hole: f32) {
    sheets.add(columns, rows, &|uv| {
        let around = turn(uv.x - 0.5);
        let profile = turn(if hole > 0.0 { uv.y - 0.25 } else { uv.y * 0.5 });
        let outward = vec3(around.x, 0.0, around.y);
        let normal = outward * profile.x + Vec3::Y * profile.y;
        Vertex::new(outward * hole + normal * (0.5 - hole), normal, uv)
    });
}

/// The marker's strips, each with its number in its alpha.
pub fn arrows(sheets: &mut Sheets) {
    for number in 0..16 {
        sheets.add(1, 12, &|at| Vertex {
            color: [255, 255, 255, number],
            ..Vertex::new(vec3(0.5 - at.x, 0.0, 1.0 - at.y), Vec3::Y, vec2(1.0 - at.x, at.y))
        });
    }
}
