//! A mesh on the GPU. Shaders read its vertices from a storage buffer, so it needs no vertex layout.

use super::resources::{Buffer, Gpu};
use super::shaders::MeshHeader;
use crate::assets::{Mesh, Poses};
use bytemuck::{bytes_of, cast_slice};
use std::cell::OnceCell;
use wgpu::BufferUsages;

/// Each GPU instance has a fixed cost, so a small mesh is repeated up to about this many triangles in one.
const TRIANGLES_PER_INSTANCE: usize = 2048;
const MAX_COPIES: usize = 64;

pub struct Geometry {
    /// The header, the vertices, the rig and the extras.
    pub rows: Buffer,
    /// The mesh's own indices, then those of its other copies.
    pub indices: Buffer,
    /// How many copies of the mesh one GPU instance draws.
    pub copies: usize,
    copy_shift: u32,
    edges: OnceCell<Buffer>,
}

impl Geometry {
    pub fn new(gpu: &Gpu, mesh: &Mesh, poses: &Poses) -> Geometry {
        let copies = (TRIANGLES_PER_INSTANCE / mesh.triangles()).clamp(1, MAX_COPIES);
        let copy_shift = mesh.vertices.len().next_power_of_two().ilog2();
        let rig = mesh.rig.as_ref();
        let (vertices, rig_rows) = (cast_slice(&mesh.vertices), rig.map_or(&[][..], |rig| cast_slice(&rig.rows)));
        let header = MeshHeader {
            vertex_count: mesh.vertices.len() as u32,
            copy_shift,
            copies: copies as u32,
            pose_stride: poses.stride,
            morph_count: rig.map_or(0, |rig| rig.morphs),
            first_weight: rig.map_or(0, |rig| rig.first_weight),
            extras_row: ((size_of::<MeshHeader>() + vertices.len() + rig_rows.len()) / 16) as u32,
            unused: 0,
        };
        let rows = [bytes_of(&header), vertices, rig_rows, cast_slice(&mesh.extras)];
        Geometry {
            rows: gpu.buffer_of("mesh/vertices", &rows, BufferUsages::STORAGE),
            indices: index_buffer(gpu, &mesh.indices, copies, copy_shift),
            copies,
            copy_shift,
            edges: OnceCell::new(),
        }
    }

    /// A list of lines, for the wireframe view.
    pub fn edges(&self, gpu: &Gpu, mesh: &Mesh) -> &Buffer {
        self.edges.get_or_init(|| {
            let ends: Vec<u32> = mesh.indices.as_chunks().0.iter().flat_map(|&[a, b, c]| [a, b, b, c, c, a]).collect();
            index_buffer(gpu, &ends, self.copies, self.copy_shift)
        })
    }
}

fn index_buffer(gpu: &Gpu, indices: &[u32], copies: usize, copy_shift: u32) -> Buffer {
    let copy = |copy: u32| indices.iter().map(move |index| index | copy << copy_shift);
    let repeats: Vec<u32> = (1..copies as u32).flat_map(copy).collect();
    let usage = BufferUsages::INDEX | BufferUsages::STORAGE;
    gpu.buffer_of("mesh/indices", &[cast_slice(indices), cast_slice(&repeats)], usage)
}
