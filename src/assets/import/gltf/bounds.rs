//! Computes a rigged model's bounds: exact for the rest pose, and conservative for each clip.

use crate::assets::{Bounds, Model, Poses};
use glam::{Affine3A, Mat4, Vec3};
use std::rc::Rc;

pub fn compute(model: &mut Model, joints: usize) {
    let poses = &model.poses;
    let stride = poses.stride as usize;
    let mut weight_ranges = vec![(0.0f32, 0.0f32); stride * 4];
    for frame in poses.rows.chunks_exact(stride.max(1)) {
        for (range, &weight) in weight_ranges.iter_mut().zip(frame.as_flattened()).skip(joints * 12) {
            *range = (range.0.min(weight), range.1.max(weight));
        }
    }

    // A skinned vertex is a weighted mean of its positions under each joint, so it stays within the union of the
    // joints' transformed boxes.
    let rest: Vec<Affine3A> = (0..joints).map(|joint| matrix(poses, 0, joint)).collect();
    let mut joint_bounds = vec![Bounds::EMPTY; joints];
    let mut static_bounds = Bounds::EMPTY;
    for mesh in model.primitives.iter_mut().filter_map(|primitive| Rc::get_mut(&mut primitive.mesh)) {
        let Some(rig) = &mesh.rig else {
            static_bounds = static_bounds.union(mesh.bounds);
            continue;
        };
        mesh.bounds = Bounds::EMPTY;
        for (index, vertex) in mesh.vertices.iter().enumerate() {
            let mut morph_bounds = Bounds { min: vertex.position, max: vertex.position };
            for target in 0..rig.morphs as usize {
                let row = rig.rows[(target + 1) * mesh.vertices.len() + index];
                let (offset, (low, high)) =
                    (Vec3::from_slice(&row.map(f32::from_bits)), weight_ranges[rig.first_weight as usize + target]);
                morph_bounds.min += (offset * low).min(offset * high);
                morph_bounds.max += (offset * low).max(offset * high);
            }
            let row: [u16; 8] = bytemuck::cast(rig.rows[index]);
            let mut posed = Vec3::ZERO;
            for (&joint, &weight) in row.iter().zip(&row[4..]).filter(|pair| *pair.1 > 0) {
                let joint = usize::from(joint);
                posed += rest[joint].transform_point3(vertex.position) * (f32::from(weight) / 65535.0);
                joint_bounds[joint] = joint_bounds[joint].union(morph_bounds);
            }
            mesh.bounds = mesh.bounds.with(posed);
        }
    }

    for clip in &mut model.clips {
        clip.bounds = static_bounds;
        for frame in clip.first_frame..clip.first_frame + clip.frames {
            for (joint, bounds) in joint_bounds.iter().enumerate() {
                clip.bounds = clip.bounds.union(bounds.transformed(&matrix(poses, frame, joint)));
            }
        }
    }
}

fn matrix(poses: &Poses, frame: u32, joint: usize) -> Affine3A {
    let rows = &poses.rows[(frame * poses.stride) as usize + joint * 3..];
    Affine3A::from_mat4(Mat4::from_cols_array_2d(&[rows[0], rows[1], rows[2], [0.0, 0.0, 0.0, 1.0]]).transpose())
}
