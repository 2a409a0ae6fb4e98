//! What shaders read of a frame, through group 0.

use crate::shared_struct::shared_struct;
use glam::{Mat4, Vec2, Vec3, Vec4};

shared_struct! {
    /// What is the same for all of a pass's draws. Effects read its fields, so their names are part of the format.
    pub struct FrameUniform as Frame {
        pub clip_from_world: Mat4,
        /// Metres across the sun's view in x and y, and shadow-map depth in z.
        pub light_from_world: Mat4,
        /// Maps those metres to texture coordinates as `× z + xy`. `w` is the normal-offset shadow bias, in metres.
        pub near_cascade: Vec4,
        pub far_cascade: Vec4,
        pub eye: Vec3,
        /// The clock's whole seconds.
        pub seconds: u32,
        pub right: Vec3,
        /// The rest of the clock.
        pub fraction: f32,
        pub up: Vec3,
        /// The near plane's distance. Depth is `near / distance`, so 0 is infinitely far.
        pub near: f32,
        pub back: Vec3,
        /// Pixels that a metre covers, one metre away.
        pub focal: f32,
        /// Toward the sun.
        pub sun: Vec3,
        /// The air's density, per metre.
        pub haze: f32,
        pub sun_color: Vec3,
        /// 1 in full day, for what is not lit but should dim at dusk.
        pub daylight: f32,
        pub zenith: Vec3,
        /// 0 without shadows.
        pub shadow_texel: f32,
        pub horizon: Vec3,
        /// A `DebugView`'s number, or 0.
        pub debug: u32,
        pub ground: Vec3,
        /// 1 in the pick pass.
        pub picking: u32,
        pub ambient_above: Vec3,
        pub pixel_ratio: f32,
        pub ambient_below: Vec3,
        /// The `focal` by which levels of detail are chosen.
        pub lod_focal: f32,
        /// The picture's size in pixels.
        pub size: Vec2,
        /// Where this pass's target starts in the picture.
        pub origin: Vec2,
    }
}

shared_struct! {
    /// An instance that is drawn out of its batch's order.
    pub struct SortedInstance as SortedInstance {
        /// Its place in its batch.
        pub instance: u32,
        /// A number for the pass's own use.
        pub tag: u32,
        /// Model units by which the mesh swells along its smooth normals.
        pub inflation: f32,
        /// Above 0, the whole mesh is drawn at this depth.
        pub flat_depth: f32,
    }
}

impl FrameUniform {
    /// From normalized device coordinates.
    pub fn pixel(&self, point: Vec2) -> Vec2 {
        (point * Vec2::new(0.5, -0.5) + 0.5) * self.size
    }

    /// For a pass whose whole target shows only this rectangle of the picture's pixels.
    pub fn cropped(&self, origin: Vec2, size: Vec2) -> FrameUniform {
        let scale = self.size / size;
        let shift = (self.size - origin * 2.0) / size - 1.0;
        let crop =
            Mat4::from_cols(Vec4::X * scale.x, Vec4::Y * scale.y, Vec4::Z, Vec4::new(shift.x, -shift.y, 0.0, 1.0));
        FrameUniform { clip_from_world: crop * self.clip_from_world, origin, ..*self }
    }
}
