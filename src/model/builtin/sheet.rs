//! Every built-in model is made of rectangular sheets of vertices, bent into shape.

use crate::model::{Mesh, Primitive, Vertex};
use glam::{Vec2, vec2};
use std::{f32::consts::TAU, rc::Rc};

#[derive(Default)]
pub struct Sheets {
    pub vertices: Vec<Vertex>,
    indices: Vec<u32>,
}

impl Sheets {
    /// Adds `columns` by `rows` cells. `vertex` gets 0 to 1, running right and down as seen from outside.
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

    /// Leaves out the slivers that a sheet has where it closes to a point.
    fn triangle(&mut self, corners: [u32; 3]) {
        let at = |corner: usize| self.vertices[corners[corner] as usize].position;
        if (at(1) - at(0)).cross(at(2) - at(0)).length() > 1e-7 {
            self.indices.extend_from_slice(&corners);
        }
    }

    pub fn finish(self) -> Primitive {
        Primitive { mesh: Rc::new(Mesh::new(self.vertices, self.indices)), ..Primitive::default() }
    }
}

/// The sine and cosine of an angle in whole turns.
#[inline(never)]
pub fn turn(turns: f32) -> Vec2 {
    vec2((turns * TAU).sin(), (turns * TAU).cos())
}
