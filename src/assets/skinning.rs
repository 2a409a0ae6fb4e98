//! Poses a mesh on the CPU, to answer where it is. Drawing poses it on the GPU.

use super::bounds::Bounds;
use super::mesh::Mesh;
use super::model::Poses;
use glam::{Vec3, Vec4};

impl Mesh {
    /// Its box in one baked frame.
    pub fn posed_bounds(&self, poses: &Poses, frame: u32) -> Bounds {
        let Some(rig) = &self.rig else { return self.bounds };
        let pose = &poses.rows[(frame * poses.stride) as usize..];
        let morph_weights = &pose.as_flattened()[rig.first_weight as usize..][..rig.morphs as usize];
        let posed = |index: usize| {
            let mut position = self.vertices[index].position;
            for (target, weight) in morph_weights.iter().enumerate() {
                let change = rig.rows[(target + 1) * self.vertices.len() + index];
                position += Vec3::from_slice(&change.map(f32::from_bits)) * weight;
            }
            let [joints, weights]: [[u16; 4]; 2] = bytemuck::cast(rig.rows[index]);
            let moved = |(joint, weight): (u16, u16)| {
                let row = |axis: usize| Vec4::from(pose[usize::from(joint) * 3 + axis]).dot(position.extend(1.0));
                Vec3::new(row(0), row(1), row(2)) * (f32::from(weight) / 65535.0)
            };
            joints.into_iter().zip(weights).filter(|(_, weight)| *weight > 0).map(moved).sum()
        };
        (0..self.vertices.len()).map(posed).fold(Bounds::EMPTY, Bounds::with)
    }
}
