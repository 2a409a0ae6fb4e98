//! Structs that shaders read, each declared once for both languages.

use glam::{Mat4, Vec2, Vec3, Vec4};

/// Declares a struct and its `WGSL`. A `Vec3` needs a scalar after it, as WGSL aligns it to 16 bytes.
macro_rules! shared_struct {
    ($(#[$doc:meta])* $name:ident as $wgsl:ident { $($(#[$field_doc:meta])* $field:ident: $ty:ident,)* }) => {
        $(#[$doc])*
        #[repr(C)]
        #[derive(Clone, Copy, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
        pub struct $name {
            $($(#[$field_doc])* pub $field: $ty,)*
        }

        impl $name {
            pub const WGSL: &str =
                concat!("struct ", stringify!($wgsl), "{", $(stringify!($field), ":", stringify!($ty), ",",)* "}");
        }
    };
}

pub(super) const ALIASES: &str = "alias Mat4=mat4x4f;alias Vec2=vec2f;alias Vec3=vec3f;alias Vec4=vec4f;";

shared_struct! {
    /// What is the same for all of a pass's draws.
    Uniform as Frame {
        clip_from_world: Mat4,
        /// Metres across the sun's view in x and y, and shadow-map depth in z.
        light_from_world: Mat4,
        /// Maps those metres to texture coordinates as `× z + xy`. `w` is the lift against acne, in metres.
        near_cascade: Vec4,
        far_cascade: Vec4,
        eye: Vec3,
        /// The clock's whole seconds.
        seconds: u32,
        right: Vec3,
        /// The rest of the clock.
        fraction: f32,
        up: Vec3,
        /// The near plane's distance. Depth is `near / distance`, so 0 is infinitely far.
        near: f32,
        back: Vec3,
        /// Pixels that a metre covers, one metre away.
        focal: f32,
        /// Toward the sun.
        sun: Vec3,
        /// The air's thickness a metre.
        haze: f32,
        sun_color: Vec3,
        /// 1 in full day, for what is not lit but should dim at dusk.
        daylight: f32,
        zenith: Vec3,
        shadow_texel: f32,
        horizon: Vec3,
        /// A `Debug` view's number.
        debug: u32,
        ground: Vec3,
        /// 1 in the pick pass.
        picking: u32,
        ambient_above: Vec3,
        pixel_ratio: f32,
        ambient_below: Vec3,
        /// 1 at full quality; less asks for less grass.
        detail: f32,
        /// The picture's size in pixels.
        size: Vec2,
        /// Where this pass's target starts in the picture.
        origin: Vec2,
        /// Where the background is a colour.
        background: Vec3,
        /// The `focal` by which grass chooses its detail.
        sharpness: f32,
    }
}

shared_struct! {
    /// An instance that is drawn by name, because it is sorted or outlined; or an outline's style.
    Listed as Listed {
        color: Vec3,
        /// How far the outline has eased in.
        weight: f32,
        /// Its place in its batch.
        instance: u32,
        /// The entry that holds its outline's style. No line is drawn between members of a group.
        group: u32,
        /// Model units by which the mesh swells.
        hull: f32,
        /// The line's width, in pixels.
        width: f32,
        /// The width with the glow.
        reach: f32,
        glow: f32,
        /// The line's opacity where the object is hidden.
        hidden: f32,
        /// Metres by which something must be in front to hide the line. What an object is set into does not.
        slack: f32,
        /// The depth at which a hull is drawn flat: just behind its object.
        hull_depth: f32,
        unused: u32,
        padding: Vec2,
    }
}

impl Uniform {
    /// From normalized device coordinates.
    pub fn pixel(&self, point: Vec2) -> Vec2 {
        (point * Vec2::new(0.5, -0.5) + 0.5) * self.size
    }
}
