//! Collects the vertices and indices of one draw call, in model space.

use super::geometry::{Geometry, MorphTarget, Shape, mirrors, normal_matrix, transform_tangent};
use crate::assets::import::budget::Budget;
use crate::assets::import::failure::{Damage, Result};
use crate::assets::{Bounds, Mesh, Vertex, VertexExtra, each_index};
use glam::{Affine2, Affine3A, Vec2, Vec3, Vec4};

/// Marks a normal that must be computed from the triangles. No real normal packs to this value.
const NO_NORMAL: u32 = 0x8000_8000;
/// Beyond this, areas and squared lengths overflow.
const MAX_COORDINATE: f32 = 1e15;

#[derive(Default)]
pub struct Batch {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
    /// Per-vertex animation data: a layer of joints and weights, then one for each morph target. Empty if static.
    pub layers: Vec<Vec<[u32; 4]>>,
    pub extras: Vec<VertexExtra>,
    pub bounds: Bounds,
    uv_transform: Affine2,
}

impl Batch {
    pub fn new(uv_transform: Affine2) -> Batch {
        Batch { uv_transform, ..Batch::default() }
    }

    /// Appends the geometry, taking the positions and normals from `shape`.
    pub fn add(&mut self, geometry: &Geometry, shape: &Shape, transform: &Affine3A, budget: &Budget) -> Result<()> {
        budget.add_triangles(geometry.indices.len() / 3)?;
        budget.reserve_output(geometry.indices.len(), size_of::<u32>())?;
        budget.reserve_output(shape.positions.len(), size_of::<Vertex>())?;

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
        let (normal_transform, uv_transform) = (normal_matrix(transform), self.uv_transform);
        let (mut bounds, mut in_range) = (self.bounds, true);
        self.vertices.reserve(shape.positions.len());
        each_index(shape.positions.len(), |index| {
            let position = transform.transform_point3(shape.positions[index].into());
            in_range &= position.abs().element_sum() < MAX_COORDINATE;
            bounds = bounds.with(position);
            let normal = normals.map_or(NO_NORMAL, |normals| pack(normal_transform * Vec3::from(normals[index])));
            let uv = uvs.map_or(Vec2::ZERO, |uvs| uv_transform.transform_point2(uvs[index].into()));
            let uv = if uv.is_finite() { uv } else { Vec2::ZERO };
            let color = colors.map_or([255; 4], |colors| colors[index]);
            self.vertices.push(Vertex { position, color, uv, normal, smooth_normal: normal });
        });
        self.bounds = bounds;
        if geometry.has_extras() {
            budget.reserve_output(shape.positions.len(), size_of::<VertexExtra>())?;
            self.extras.extend((0..shape.positions.len()).map(|index| {
                let second_uv =
                    geometry.second_uvs.as_ref().map(|uvs| Vec2::from(uvs[index])).filter(|uv| uv.is_finite());
                let tangent =
                    shape.tangents.as_ref().map(|tangents| transform_tangent(transform, tangents[index].into()));
                let tangent = tangent.filter(|tangent| usable(tangent.truncate()));
                VertexExtra {
                    second_uv: second_uv.unwrap_or_default(),
                    tangent: Vertex::pack_normal(tangent.map_or(Vec3::X, Vec4::truncate)),
                    handedness: tangent.map_or(0.0, |tangent| if tangent.w < 0.0 { -1.0 } else { 1.0 }),
                }
            }));
        }
        if in_range { Ok(()) } else { Err(Damage::NotFinite("a vertex's position").into()) }
    }

    /// Appends the rig's rows for the shape that was just added.
    pub fn add_rig(
        &mut self,
        joints: &[[u32; 4]],
        targets: &[Option<&MorphTarget>],
        shape: &Shape,
        transform: &Affine3A,
        budget: &Budget,
    ) -> Result<()> {
        budget.reserve_output(joints.len(), size_of::<[u32; 4]>() * (1 + targets.len()))?;
        self.layers.resize(1 + targets.len(), Vec::new());
        self.layers[0].extend(joints);
        let normal_transform = normal_matrix(transform);
        for (layer, target) in self.layers[1..].iter_mut().zip(targets) {
            let position_deltas = target.and_then(|target| target.positions.as_deref());
            let normal_deltas = target.and_then(|target| target.normals.as_deref()).zip(shape.normals.as_deref());
            layer.extend((0..shape.positions.len()).map(|index| {
                let offset = position_deltas
                    .map_or(Vec3::ZERO, |position_deltas| transform.transform_vector3(position_deltas[index].into()));
                let offset = if offset.abs().element_sum() < MAX_COORDINATE { offset } else { Vec3::ZERO };
                // The stored normal has unit length, so its displacement is scaled by the same factor.
                let normal_offset = normal_deltas.map_or(Vec3::ZERO, |(normal_deltas, normals)| {
                    normal_transform * Vec3::from(normal_deltas[index])
                        / (normal_transform * Vec3::from(normals[index])).length()
                });
                let bytes =
                    (normal_offset * 63.5).extend(0.0).to_array().map(|value| value.round_ties_even() as i8 as u8);
                [offset.x.to_bits(), offset.y.to_bits(), offset.z.to_bits(), u32::from_le_bytes(bytes)]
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
                    vertex.smooth_normal = vertex.normal;
                }
            });
        }
        Mesh::smooth_seams(&mut self.vertices, &self.indices);
    }

    /// A vertex's size in its buffer, with its extras and animation data.
    pub fn vertex_bytes(&self) -> usize {
        size_of::<Vertex>() + self.extras.first().map_or(0, size_of_val) + self.layers.len() * size_of::<[u32; 4]>()
    }
}

/// Not normalized: its length is twice the triangle's area.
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
