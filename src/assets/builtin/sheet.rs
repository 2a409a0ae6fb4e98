//! The mesh builder for built-in models. Each is made of sheets: rectangular grids of vertices, bent into shape.

use crate::assets::mesh::{Mesh, Vertex};
use glam::{Vec2, Vec3, vec2};
use std::{f32::consts::TAU, rc::Rc};

pub struct Point {
    pub position: Vec3,
    pub uv: Vec2,
    /// sRGB, 0 to 255.
    pub color: Vec3,
}

#[derive(Default)]
pub struct Sheets {
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
}

impl Sheets {
    /// Adds `columns` by `rows` cells. `vertex` gets coordinates from 0 to 1, right and down as seen from outside.
    pub fn add(&mut self, columns: u32, rows: u32, vertex: &dyn Fn(Vec2) -> Vertex) {
        for row in 0..=rows {
            for column in 0..=columns {
                let here = self.vertices.len() as u32;
                self.vertices.push(vertex(vec2(column as f32 / columns as f32, row as f32 / rows as f32)));
                if row > 0 && column > 0 {
                    let above = here - columns - 1;
                    self.triangle([above - 1, here - 1, above]);
                    self.triangle([above, here - 1, here]);
                }
            }
        }
    }

    /// Like `add`, with normals by central differences, so `point` is also asked for columns and rows just beyond the
    /// edges. Large cells outweigh small ones, so faces look flat and the bevels between them round.
    pub fn add_smooth(&mut self, columns: u32, rows: u32, point: &dyn Fn(i32, i32) -> Point) {
        self.add(columns, rows, &|at| {
            let (column, row) = ((at.x * columns as f32 + 0.5) as i32, (at.y * rows as f32 + 0.5) as i32);
            let near = |right: i32, down: i32| point(column + right, row + down).position;
            let mut normal = (near(0, 1) - near(0, -1)).cross(near(1, 0) - near(-1, 0));
            if near(1, 0) == near(-1, 0) {
                // A pole takes the normal of the next ring's plane. Step by two, as a box's ring repeats each corner.
                let down = if row == 0 { 1 } else { -1 };
                normal = (near(2 * down, down) - near(0, down)).cross(near(-2 * down, down) - near(0, down));
            }
            let Point { position, uv, color } = point(column, row);
            Vertex { color: [color.x as u8, color.y as u8, color.z as u8, 255], ..Vertex::new(position, normal, uv) }
        });
    }

    /// Skips degenerate triangles, which a sheet has where it closes to a point.
    fn triangle(&mut self, corners: [u32; 3]) {
        let at = |corner: usize| self.vertices[corners[corner] as usize].position;
        if (at(1) - at(0)).cross(at(2) - at(0)).length() > 1e-7 {
            self.indices.extend_from_slice(&corners);
        }
    }

    pub fn finish(self, flat: bool) -> Rc<Mesh> {
        let mut mesh = Mesh::new(self.vertices, self.indices);
        mesh.flat = flat;
        Rc::new(mesh)
    }
}

/// The sine and cosine of an angle given in turns, where 1 is a full circle.
#[inline(never)]
pub fn sin_cos_turns(turns: f32) -> Vec2 {
    vec2((turns * TAU).sin(), (turns * TAU).cos())
}
