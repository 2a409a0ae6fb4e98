//! Box projection, for a mesh without UVs: each triangle goes onto the side of the model's box that it faces most.
//! Every side is upright and unmirrored from outside, and the box's longest edge spans 0 to 1.

use super::batch::{Batch, face_normal};
use crate::assets::import::budget::Budget;
use crate::assets::import::failure::Result;
use crate::assets::{Bounds, each_index};
use glam::{Vec3, vec2};

/// The directions of u and v on the sides +X, −X, +Y, −Y, +Z and −Z.
const SIDES: [[Vec3; 2]; 6] = [
    [Vec3::NEG_Z, Vec3::NEG_Y],
    [Vec3::Z, Vec3::NEG_Y],
    [Vec3::X, Vec3::Z],
    [Vec3::X, Vec3::NEG_Z],
    [Vec3::X, Vec3::NEG_Y],
    [Vec3::NEG_X, Vec3::NEG_Y],
];
const UNUSED: u8 = u8::MAX;

pub fn project(batch: &mut Batch, model_bounds: Bounds, budget: &Budget) -> Result<()> {
    let vertex_bytes = batch.vertex_bytes();
    let Batch { vertices, indices, layers, .. } = batch;
    // A vertex on several sides is copied for each. `next` chains its copies, and 0 ends the chain.
    let mut sides = vec![UNUSED; vertices.len()];
    let mut next = vec![0; vertices.len()];
    let (triangles, mut reserved) = (indices.as_chunks_mut::<3>().0, Ok(()));
    each_index(triangles.len(), |index| {
        if reserved.is_err() {
            return;
        }
        let corners = &mut triangles[index];
        let normal = face_normal(vertices, corners);
        let axis = normal.abs().max_position();
        let side = axis as u8 * 2 + u8::from(normal[axis] < 0.0);
        for corner in corners {
            let mut vertex = *corner as usize;
            while sides[vertex] != side && sides[vertex] != UNUSED {
                if next[vertex] == 0 {
                    reserved = budget.reserve_output(1, vertex_bytes);
                    if reserved.is_err() {
                        return;
                    }
                    next[vertex] = vertices.len() as u32;
                    vertices.push(vertices[vertex]);
                    layers.iter_mut().for_each(|layer| layer.push(layer[vertex]));
                    sides.push(UNUSED);
                    next.push(0);
                }
                vertex = next[vertex] as usize;
            }
            sides[vertex] = side;
            *corner = vertex as u32;
        }
    });
    reserved?;
    let (center, scale) = (model_bounds.center(), model_bounds.size().max_element().max(1e-30).recip());
    each_index(vertices.len(), |index| {
        let (vertex, [u, v]) = (&mut vertices[index], SIDES[usize::from(sides[index]) % SIDES.len()]);
        let offset = (vertex.position - center) * scale;
        vertex.uv = vec2(offset.dot(u), offset.dot(v)) + 0.5;
    });
    Ok(())
}
