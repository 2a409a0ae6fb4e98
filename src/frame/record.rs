//! An instance's record: these rows of four words, then the material's and each effect's.

use crate::effect::Phase;
use glam::{Affine3A, Mat4, Vec4};

/// Three rows of `world_from_model`.
pub const TRANSFORM: usize = 0;
/// The offset and the scale that `fit` gives the mesh.
pub const FIT: usize = 3;
/// The object's slot plus one, the primitive, and whether it can be picked.
pub const IDENTITY: usize = 4;
/// A `Phase`: clip lengths played, or a marker's age.
pub const AGE: usize = 5;
/// The clip's first frame, its last counted from there, and whether it loops.
pub const CLIP: usize = 6;
/// Metres travelled by the +X side, then the −X side, in 32.32 fixed point.
pub const TRAVEL: usize = 7;
pub const MATERIAL: usize = 8;

/// With a material and a few effects.
pub const TYPICAL_BYTES: usize = 320;

pub fn row(record: &mut [u32], index: usize) -> &mut [u32] {
    &mut record[index * 4..index * 4 + 4]
}

/// Writes the transform and the fit. True if they were different.
pub fn set_placement(record: &mut [u32], transform: &Affine3A, fit: Vec4) -> bool {
    let mut rows = Mat4::from(*transform).transpose();
    rows.w_axis = fit;
    let words: [u32; 16] = bytemuck::cast(rows);
    let is_new = record[..16] != words;
    record[..16].copy_from_slice(&words);
    is_new
}

pub fn set_travel(record: &mut [u32], metres: [f64; 2]) {
    let [left, right] = metres.map(Phase::fixed);
    row(record, TRAVEL).copy_from_slice(&[(left >> 32) as u32, left as u32, (right >> 32) as u32, right as u32]);
}
