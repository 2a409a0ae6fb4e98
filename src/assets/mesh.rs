//! Triangle meshes, in the layout that the shaders read.

use super::bounds::Bounds;
use crate::shared_struct::shared_struct;
use glam::{Vec2, Vec3, Vec3Swizzles};
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;

shared_struct! {
    pub struct Vertex as PackedVertex {
        pub position: Vec3,
        /// sRGB, with linear alpha. It multiplies the base colour.
        pub color: [u8; 4],
        pub uv: Vec2,
        /// See `pack_normal`.
        pub normal: u32,
        /// The normal averaged over all vertices at this position, so that a hull stays closed.
        pub smooth_normal: u32,
    }
}

shared_struct! {
    /// What only some meshes have of a vertex.
    pub struct VertexExtra as VertexExtra {
        pub second_uv: Vec2,
        /// Packed as a normal is.
        pub tangent: u32,
        /// 1 or −1: the bitangent is this times normal × tangent. 0 where there is no tangent.
        pub handedness: f32,
    }
}

impl Vertex {
    pub fn new(position: Vec3, normal: Vec3, uv: Vec2) -> Vertex {
        let normal = Vertex::pack_normal(normal);
        Vertex { position, color: [255; 4], uv, normal, smooth_normal: normal }
    }

    /// Octahedral encoding (Meyer et al., 2010), 16 bits an axis.
    pub fn pack_normal(normal: Vec3) -> u32 {
        let n = normal / normal.abs().element_sum().max(1e-30);
        let folded = if n.z < 0.0 { (1.0 - n.yx().abs()) * n.xy().signum() } else { n.xy() };
        let bits = |value: f32| u32::from((value * 32767.0).round_ties_even() as i16 as u16);
        bits(folded.x) | bits(folded.y) << 16
    }

    pub fn unpack_normal(bits: u32) -> Vec3 {
        let folded = Vec2::new(f32::from(bits as i16), f32::from((bits >> 16) as i16)) / 32767.0;
        let z = 1.0 - folded.abs().element_sum();
        (folded - folded.signum() * (-z).max(0.0)).extend(z).normalize()
    }
}

/// Triangles, counter-clockwise seen from outside. Vertices, rig and extras together fit one 128 MiB binding.
#[derive(Default)]
pub struct Mesh {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
    /// Of the drawn vertices, in the rest pose.
    pub bounds: Bounds,
    /// Shade each triangle by its own plane, as glTF asks of a mesh without normals.
    pub flat: bool,
    pub rig: Option<Rig>,
    /// One for each vertex, or none.
    pub extras: Vec<VertexExtra>,
}

/// What moves a mesh's vertices with the model's poses.
pub struct Rig {
    /// First a row a vertex: four 16-bit joints, then four 16-bit normalized weights.
    /// Then, for each morph target, a row a vertex: the position's change as three floats,
    /// and half of the normal's change as signed normalized bytes.
    pub rows: Vec<[u32; 4]>,
    pub morphs: u32,
    /// Where its morph weights start in a frame, counted in floats.
    pub first_weight: u32,
}

impl Mesh {
    /// Finds the bounds and the smooth normals.
    pub fn new(mut vertices: Vec<Vertex>, indices: Vec<u32>) -> Mesh {
        Mesh::smooth_seams(&mut vertices, &indices);
        let bounds = indices.iter().fold(Bounds::EMPTY, |all, &index| all.with(vertices[index as usize].position));
        Mesh { vertices, indices, bounds, flat: false, rig: None, extras: Vec::new() }
    }

    /// Gives vertices that share a position one smooth normal. A lone vertex cannot part from another, and keeps its own.
    pub fn smooth_seams(vertices: &mut [Vertex], indices: &[u32]) {
        let (seams, count) = seams(vertices);
        let mut sums = vec![Vec3::ZERO; count];
        each_index(if count == 0 { 0 } else { indices.len() / 3 }, |triangle| {
            let triangle = &indices[triangle * 3..][..3];
            for corner in 0..3 {
                let Some(sum) = sums.get_mut(seams[triangle[corner] as usize] as usize) else { continue };
                let position = |step: usize| vertices[triangle[(corner + step) % 3] as usize].position;
                let (u, v) =
                    ((position(1) - position(0)).normalize_or_zero(), (position(2) - position(0)).normalize_or_zero());
                // The chord stands in for the corner's angle, so that how a face is cut up hardly matters.
                let angle = (1.0 - u.dot(v)).max(0.0).sqrt() * (5.0 - u.dot(v));
                *sum += u.cross(v).normalize_or_zero() * angle;
            }
        });
        for (vertex, seam) in vertices.iter_mut().zip(seams) {
            if let Some(normal) = sums.get(seam as usize).and_then(|sum| sum.try_normalize()) {
                vertex.smooth_normal = Vertex::pack_normal(normal);
            }
        }
    }

    pub fn triangles(&self) -> usize {
        self.indices.len() / 3
    }

    pub fn triangle(&self, index: usize) -> [Vec3; 3] {
        [0, 1, 2].map(|corner| self.vertices[self.indices[index * 3 + corner] as usize].position)
    }

    pub fn area(&self, scale: Vec3) -> f32 {
        let twice = |[a, b, c]: [Vec3; 3]| f64::from(((b - a) * scale).cross((c - a) * scale).length());
        (0..self.triangles()).map(|triangle| twice(self.triangle(triangle))).sum::<f64>() as f32 / 2.0
    }

    /// How far its left and right sides are from the middle: for a pair of tracks, half their gauge.
    pub fn half_gauge(&self) -> f32 {
        self.vertices.iter().map(|vertex| vertex.position.x.abs()).sum::<f32>() / self.vertices.len().max(1) as f32
    }
}

/// Numbers the positions that several vertices share. Gives each vertex's number, or `u32::MAX`, and how many there are.
fn seams(vertices: &[Vertex]) -> (Vec<u32>, usize) {
    let extent = vertices.iter().fold(Vec3::splat(1e-30), |most, vertex| most.max(vertex.position.abs()));
    // Seams that a sine or a rotation left a rounding error apart still meet on this grid. Adding 1.5 × 2²³ rounds.
    let scale = 262_144.0 / extent.max_element();
    let cell = |index: usize| -> [u32; 3] { bytemuck::cast(vertices[index].position * scale + 12_582_912.0) };
    let hash = |index: usize| FxBuildHasher.hash_one(cell(index));
    // It holds only each position's first vertex, and not the position, so that a large mesh's table stays in the cache.
    let mut firsts = HashTable::<u32>::with_capacity(vertices.len());
    let (mut seams, mut count) = (vec![u32::MAX; vertices.len()], 0);
    each_index(vertices.len(), |index| {
        let is_same = |other: &u32| cell(*other as usize) == cell(index);
        let entry = firsts.entry(hash(index), is_same, |other| hash(*other as usize));
        let first = *entry.or_insert(index as u32).get() as usize;
        if first != index {
            if seams[first] == u32::MAX {
                seams[first] = count;
                count += 1;
            }
            seams[index] = seams[first];
        }
    });
    (seams, count as usize)
}

/// A loop over a large mesh. Browsers swap in optimised wasm only between calls, so one long call would run at a third
/// of the speed throughout. This makes a call of each few thousand steps.
pub fn each_index(count: usize, mut step: impl FnMut(usize)) {
    const STEPS: usize = 4096;
    let mut run = |start: usize| (start..count.min(start + STEPS)).for_each(&mut step);
    let mut start = 0;
    while start < count {
        std::hint::black_box(&mut run as &mut dyn FnMut(usize))(start);
        start += STEPS;
    }
}
