//! Cuts a coarse mesh into smaller triangles, for effects that move vertices.

use super::mesh::{Mesh, Vertex, VertexExtra};

/// A plane becomes a grid of 128 × 128 cells, which is enough for waves.
const MAX_TRIANGLES: usize = 1 << 15;
/// A model of many parts shares this many among them.
const MAX_MODEL_TRIANGLES: usize = 1 << 18;

impl Mesh {
    /// `parts` is how many meshes its model has. None where it is fine enough, or rigged.
    pub fn subdivided(&self, parts: usize) -> Option<Mesh> {
        let cuts = (MAX_TRIANGLES.min(MAX_MODEL_TRIANGLES / parts) / self.triangles().max(1)).isqrt() as u32;
        if cuts < 2 || self.rig.is_some() {
            return None;
        }
        let mut fine = Mesh { bounds: self.bounds, flat: self.flat, ..Mesh::default() };
        for triangle in self.indices.chunks_exact(3) {
            let corner = |index: usize| self.vertices[triangle[index] as usize];
            for row in 0..cuts + 1 {
                for column in 0..row + 1 {
                    let here = fine.vertices.len() as u32;
                    let weights = [cuts - row, row - column, column].map(|steps| steps as f32 / cuts as f32);
                    fine.vertices.push(blend([corner(0), corner(1), corner(2)], weights));
                    if !self.extras.is_empty() {
                        fine.extras
                            .push(blend_extras([0, 1, 2].map(|index| self.extras[triangle[index] as usize]), weights));
                    }
                    if column < row {
                        fine.indices.extend_from_slice(&[here - row, here, here + 1]);
                    }
                    if column + 1 < row {
                        fine.indices.extend_from_slice(&[here - row, here + 1, here - row + 1]);
                    }
                }
            }
        }
        Some(fine)
    }
}

fn blend(corners: [Vertex; 3], weights: [f32; 3]) -> Vertex {
    let mut vertex: Vertex = bytemuck::Zeroable::zeroed();
    let (mut normal, mut smooth, mut color) = (glam::Vec3::ZERO, glam::Vec3::ZERO, [0.5; 4]);
    for (corner, weight) in corners.iter().zip(weights) {
        vertex.position += corner.position * weight;
        vertex.uv += corner.uv * weight;
        normal += Vertex::unpack_normal(corner.normal) * weight;
        smooth += Vertex::unpack_normal(corner.smooth_normal) * weight;
        for (sum, byte) in color.iter_mut().zip(corner.color) {
            *sum += f32::from(byte) * weight;
        }
    }
    let color = color.map(|sum| sum as u8);
    Vertex { color, normal: Vertex::pack_normal(normal), smooth_normal: Vertex::pack_normal(smooth), ..vertex }
}

fn blend_extras(corners: [VertexExtra; 3], weights: [f32; 3]) -> VertexExtra {
    let weighted = || corners.iter().zip(weights);
    let tangent = weighted().map(|(corner, weight)| Vertex::unpack_normal(corner.tangent) * weight).sum();
    let second_uv = weighted().map(|(corner, weight)| corner.second_uv * weight).sum();
    VertexExtra { second_uv, tangent: Vertex::pack_normal(tangent), ..corners[0] }
}
