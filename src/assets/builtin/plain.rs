//! Basic shapes, one metre across and centred on the origin.

use super::sheet::{Sheets, sin_cos_turns};
use crate::assets::mesh::Vertex;
use glam::{Vec3, vec2, vec3};

/// A square, `offset` from the origin along its normal. Its u runs along `right`.
pub fn square(sheets: &mut Sheets, normal: Vec3, right: Vec3, offset: f32) {
    let down = right.cross(normal);
    sheets.add(1, 1, &|uv| Vertex::new(normal * offset + right * (uv.x - 0.5) + down * (uv.y - 0.5), normal, uv));
}

pub fn cube(sheets: &mut Sheets) {
    for normal in &[Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z] {
        square(sheets, *normal, vec3(normal.z + normal.y.abs(), 0.0, -normal.x), 0.5);
    }
}

/// A torus about Y, or a sphere where `major_radius` is 0. The UV seam is at the back.
pub fn sphere_or_torus(sheets: &mut Sheets, columns: u32, rows: u32, major_radius: f32) {
    sheets.add(columns, rows, &|uv| {
        let around = sin_cos_turns(uv.x - 0.5);
        let profile = sin_cos_turns(if major_radius > 0.0 { uv.y - 0.25 } else { uv.y * 0.5 });
        let outward = vec3(around.x, 0.0, around.y);
        let normal = outward * profile.x + Vec3::Y * profile.y;
        Vertex::new(outward * major_radius + normal * (0.5 - major_radius), normal, uv)
    });
}

/// The strips that the marker effect bends into arrows. Each holds its index in its vertices' alpha.
pub fn arrows(sheets: &mut Sheets) {
    for number in 0..16 {
        sheets.add(1, 12, &|at| Vertex {
            color: [255, 255, 255, number],
            ..Vertex::new(vec3(0.5 - at.x, 0.0, 1.0 - at.y), Vec3::Y, vec2(1.0 - at.x, at.y))
        });
    }
}
