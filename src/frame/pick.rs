//! What the pick pass writes for the pixel under the pointer.

use crate::shared_struct::shared_struct;
use glam::{UVec2, Vec2, Vec3};

shared_struct! {
    pub struct PickedPixel as PickedPixel {
        /// A packed `record::Identity`. Zero for the background.
        pub identity: UVec2,
        pub uv: Vec2,
        pub point: Vec3,
        /// Ten bits for each axis.
        pub normal: u32,
    }
}

impl PickedPixel {
    pub const NORMAL_UP: u32 = 511 | 1022 << 10 | 511 << 20;

    pub fn unpack_normal(&self) -> Vec3 {
        Vec3::from([0, 10, 20].map(|shift| (self.normal >> shift & 1023) as f32 - 511.0)).normalize_or(Vec3::Y)
    }
}
