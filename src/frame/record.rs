//! An instance's record, which the shaders read: these rows of four words, then the material's and each effect's.

use crate::assets::Clip;
use crate::effect::Phase;
use crate::ids::{ObjectId, PrimitiveId};
use glam::{Affine3A, Mat4, UVec2, Vec4};

/// Three rows of `world_from_model`.
pub const TRANSFORM: usize = 0;
/// The offset and the scale that `fit` gives the mesh.
pub const FIT: usize = 3;
/// A packed `Identity`, and whether the instance can be picked.
pub const IDENTITY: usize = 4;
/// A `Phase`: clip lengths played, or seconds since the instance appeared.
pub const AGE: usize = 5;
/// The clip's first frame, its last counted from there, and whether it loops.
pub const CLIP: usize = 6;
/// Metres travelled by the +X side, then the −X side, in 32.32 fixed point.
pub const TRAVEL: usize = 7;
pub const MATERIAL: usize = 8;

/// The rows as WGSL names them.
pub const ROWS: [(&str, usize); 7] = [
    ("ROW_TRANSFORM", TRANSFORM),
    ("ROW_FIT", FIT),
    ("ROW_IDENTITY", IDENTITY),
    ("ROW_AGE", AGE),
    ("ROW_CLIP", CLIP),
    ("ROW_TRAVEL", TRAVEL),
    ("ROW_MATERIAL", MATERIAL),
];

/// With a material and a few effects.
pub const TYPICAL_BYTES: usize = 320;

const PRIMITIVE_BITS: u32 = 20;

/// Whose instance it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Identity {
    pub primitive: PrimitiveId,
    /// Tells the object from earlier ones in its slot, to which a late pick may refer.
    pub generation: u32,
}

impl Identity {
    /// Generations count up to this, and start again.
    pub const GENERATIONS: u32 = 1 << (32 - PRIMITIVE_BITS);

    /// The first word is never zero.
    pub fn pack(self) -> UVec2 {
        UVec2::new(self.primitive.object.0 as u32 + 1, self.generation << PRIMITIVE_BITS | self.primitive.index as u32)
    }

    pub fn unpack(words: UVec2) -> Option<Identity> {
        let object = ObjectId(words.x.checked_sub(1)? as usize);
        let primitive = PrimitiveId { object, index: words.y as usize % (1 << PRIMITIVE_BITS) };
        Some(Identity { primitive, generation: words.y >> PRIMITIVE_BITS })
    }
}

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

pub fn set_identity(record: &mut [u32], identity: Identity) {
    identity.pack().write_to_slice(row(record, IDENTITY));
}

pub fn set_pickable(record: &mut [u32], pickable: bool) {
    row(record, IDENTITY)[2] = pickable.into();
}

pub fn set_age(record: &mut [u32], age: Phase) {
    age.write(row(record, AGE));
}

pub fn set_clip(record: &mut [u32], clip: &Clip, loops: bool) {
    row(record, CLIP).copy_from_slice(&[clip.first_frame, clip.frames.max(1) - 1, loops.into(), 0]);
}

pub fn set_travel(record: &mut [u32], metres: [f64; 2]) {
    let [left, right] = metres.map(Phase::fixed);
    row(record, TRAVEL).copy_from_slice(&[(left >> 32) as u32, left as u32, (right >> 32) as u32, right as u32]);
}

/// An effect's first two words: how far it has eased in, for the picture and for picks.
pub fn set_weights(effect_words: &mut [u32], drawn: f32, picked: f32) {
    effect_words[..2].copy_from_slice(&[drawn.to_bits(), picked.to_bits()]);
}
