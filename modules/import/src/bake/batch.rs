//! The vertices of one draw, gathered in model space.

use super::shape::{mirrors, normal_matrix};
use super::{Geometry, Shape, Target};
use crate::budget::Budget;
use crate::failure::{Failure, Result};
use glam::{Affine2, Affine3A, Vec2, Vec3};
use shaderyard::model::{Bounds, Mesh, Vertex, each_index};

/// Marks a normal that the triangles must supply. No normal packs to it.
const NO_NORMAL: u32 = 0x8000_8000;
/// Beyond this, areas and squared lengths overflow.
const FARTHEST: f32 = 1e15;

#[derive(Default)]
pub struct Batch {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
    /// The rig's rows, one a vertex: the joints, then each morph target. Empty where nothing moves.
    pub layers: Vec<Vec<[u32; 4]>>,
    pub bounds: Bounds,
    uv_transform: Affine2,
}

impl Batch {
    pub fn new(uv_transform: Affine2) -> Batch {
        Batch { uv_transform, ..Batch::default() }
    }

    /// Appends the geometry, with `shape` in the place of its own.
    pub fn add(&mut self, geometry: &Geometry, shape: &Shape, transform: &Affine3A, budget: &Budget) -> Result<()> {
        budget.draw(geometry.indices.len() / 3)?;
        budget.keep(geometry.indices.len(), size_of::<u32>())?;
        budget.keep(shape.positions.len(), size_of::<Vertex>())?;

        let first = self.vertices.len() as u32;
        let [second, third] = if mirrors(transform) { [2, 1] } else { [1, 2] };
        let start = self.indices.len();
        self.indices.extend_from_slice(&geometry.indices);
        if first > 0 || second != 1 {
            for corners in self.indices[start..].as_chunks_mut::<3>().0 {
                *corners = [corners[0] + first, corners[second] + first, corners[third] + first];
            }
        }

        let (normals, uvs, colors) = (shape.normals.as_deref(), geometry.uvs.as_deref(), geometry.colors.as_deref());
        let (turn, uv_transform) = (normal_matrix(transform), self.uv_transform);
        let (mut bounds, mut in_reach) = (self.bounds, true);
        self.vertices.reserve(shape.positions.len());
        each_index(shape.positions.len(), |index| {
            let position = transform.transform_point3(shape.positions[index].into());
            in_reach &= position.abs().element_sum() < FARTHEST;
            bounds = bounds.with(position);
            let normal = normals.map_or(NO_NORMAL, |normals| pack(turn * Vec3::from(normals[index])));
            let uv = uvs.map_or(Vec2::ZERO, |uvs| uv_transform.transform_point2(uvs[index].into()));
            let uv = if uv.is_finite() { uv } else { Vec2::ZERO };
            let color = colors.map_or([255; 4], |colors| colors[index]);
            self.vertices.push(Vertex { position, color, uv, normal, smooth: normal });
        });
        self.bounds = bounds;
        if in_reach { Ok(()) } else { Err(Failure::damaged("a vertex's position is not a finite number")) }
    }

    /// Appends the rig's rows for the shape that was just added.
    pub fn add_rig(
        &mut self,
        joints: &[[u32; 4]],
        targets: &[Option<&Target>],
        shape: &Shape,
        transform: &Affine3A,
        budget: &Budget,
    ) -> Result<()> {
        budget.keep(joints.len(), size_of::<[u32; 4]>() * (1 + targets.len()))?;
        self.layers.resize(1 + targets.len(), Vec::new());
        self.layers[0].extend(joints);
        let turn = normal_matrix(transform);
        for (layer, target) in self.layers[1..].iter_mut().zip(targets) {
            let moves = target.and_then(|target| target.positions.as_deref());
            let turns = target.and_then(|target| target.normals.as_deref()).zip(shape.normals.as_deref());
            layer.extend((0..shape.positions.len()).map(|index| {
                let shift = moves.map_or(Vec3::ZERO, |moves| transform.transform_vector3(moves[index].into()));
                let shift = if shift.abs().element_sum() < FARTHEST { shift } else { Vec3::ZERO };
                // The stored normal has unit length, so its change shrinks or grows with it.
                let tilt = turns.map_or(Vec3::ZERO, |(turns, normals)| {
                    turn * Vec3::from(turns[index]) / (turn * Vec3::from(normals[index])).length()
                });
                let bytes = (tilt * 63.5).extend(0.0).to_array().map(|value| value.round_ties_even() as i8 as u8);
                [shift.x.to_bits(), shift.y.to_bits(), shift.z.to_bits(), u32::from_le_bytes(bytes)]
            }));
        }
        Ok(())
    }

    /// Gives a vertex without a normal the mean of its triangles', then finds the smooth normals.
    pub fn complete_normals(&mut self) {
        if self.vertices.iter().any(|vertex| vertex.normal == NO_NORMAL) {
            let mut sums = vec![Vec3::ZERO; self.vertices.len()];
            let triangles = self.indices.as_chunks::<3>().0;
            each_index(triangles.len(), |index| {
                let normal = face_normal(&self.vertices, &triangles[index]);
                triangles[index].iter().for_each(|&corner| sums[corner as usize] += normal);
            });
            each_index(sums.len(), |index| {
                let (vertex, sum) = (&mut self.vertices[index], sums[index]);
                if vertex.normal == NO_NORMAL {
                    vertex.normal = Vertex::pack_normal(if usable(sum) { sum } else { Vec3::Y });
                    vertex.smooth = vertex.normal;
                }
            });
        }
        Mesh::smooth_seams(&mut self.vertices, &self.indices);
    }

    /// What a vertex takes of its binding.
    pub fn vertex_bytes(&self) -> usize {
        size_of::<Vertex>() + self.layers.len() * size_of::<[u32; 4]>()
    }
}

/// Twice as long as the triangle's area.
pub fn face_normal(vertices: &[Vertex], corners: &[u32; 3]) -> Vec3 {
    let position = |corner: usize| vertices[corners[corner] as usize].position;
    (position(1) - position(0)).cross(position(2) - position(0))
}

fn usable(normal: Vec3) -> bool {
    (1e-30..f32::MAX).contains(&normal.abs().element_sum())
}

fn pack(normal: Vec3) -> u32 {
    if usable(normal) { Vertex::pack_normal(normal) } else { NO_NORMAL }
}
