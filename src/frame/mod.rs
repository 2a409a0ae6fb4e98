//! Plain data that the stage gives the renderer.

mod batch;
pub mod record;

mod uniform;

pub use batch::{Batch, Image, Look, Pixels};
pub use uniform::{Listed, Uniform};

use crate::table::Table;
use crate::text::{concat, digits};
use glam::{Mat4, Vec4};
use std::ops::Range;

pub type Batches = Table<Batch>;

/// Instance numbers from here on index `Frame::listed`.
pub const FIRST_LISTED: usize = 1 << 24;

/// The bit of an outline mask's word that says the scene does not hide the point. The group lies below it.
const MASK_VISIBLE: usize = 1 << 21;
pub const MOST_OUTLINE_GROUPS: usize = MASK_VISIBLE - 4;

/// The debug views. A view's number is its place here plus one.
pub const DEBUG_VIEWS: [&str; 7] = ["wireframe", "uv", "normals", "mask", "flow", "detail", "nonFinite"];
pub const DEBUG_WIREFRAME: u32 = 1;

const CONSTANTS: [(&str, usize); 15] = [
    ("ROW_TRANSFORM", record::TRANSFORM),
    ("ROW_FIT", record::FIT),
    ("ROW_IDENTITY", record::IDENTITY),
    ("ROW_AGE", record::AGE),
    ("ROW_CLIP", record::CLIP),
    ("ROW_TRAVEL", record::TRAVEL),
    ("ROW_MATERIAL", record::MATERIAL),
    ("FIRST_LISTED", FIRST_LISTED),
    ("MASK_VISIBLE", MASK_VISIBLE),
    ("DEBUG_UV", 2),
    ("DEBUG_NORMALS", 3),
    ("DEBUG_MASK", 4),
    ("DEBUG_FLOW", 5),
    ("DEBUG_DETAIL", 6),
    ("DEBUG_NON_FINITE", 7),
];

/// The structs and constants that Rust and WGSL share.
pub fn declarations() -> String {
    let mut text = concat(&[uniform::ALIASES, Uniform::WGSL, Listed::WGSL]);
    for (name, value) in CONSTANTS {
        text += &concat(&["const ", name, "=", &digits(value), "u;"]);
    }
    text
}

/// Those, and the functions that every drawing shader may call.
pub fn prelude() -> String {
    concat(&[&declarations(), shader!("core/noise"), shader!("core/frame"), shader!("core/light")])
}

/// The shader for every pass over a stack's surfaces.
pub fn surface_shader(stack: &crate::effect::Stack) -> String {
    stack.compose(&prelude(), shader!("core/surface"))
}

/// The shader that draws a built-in image.
pub fn image_shader(name: &str) -> String {
    let entry = concat(&["@fragment fn fs(in:Screen)->@location(0)vec4f{return image_", name, "(in.uv);}"]);
    concat(&[shader!("core/noise"), shader!("core/images"), shader!("core/screen"), &entry])
}

pub fn sky_shader() -> String {
    prelude() + shader!("core/sky")
}

pub fn depth_shader() -> String {
    declarations() + shader!("core/depth")
}

pub fn outline_shader() -> String {
    declarations() + shader!("core/outline")
}

#[derive(Default)]
pub struct Draw {
    pub batch: usize,
    pub instances: Range<usize>,
    /// The scene so far is copied first, for this draw and those after it to read.
    pub grab: bool,
    /// It is shaded at its vertices.
    pub specks: bool,
}

impl Draw {
    /// The batch's instances that may be in view.
    pub fn in_view(index: usize, batch: &Batch, clip_from_world: &Mat4) -> Option<Draw> {
        let instances = batch.in_view(clip_from_world);
        (!instances.is_empty()).then_some(Draw { batch: index, instances, ..Draw::default() })
    }
}

pub struct Cascade {
    pub clip_from_world: Mat4,
    pub draws: Vec<Draw>,
}

#[derive(Default)]
pub struct Shadows {
    /// The side of each cascade's map.
    pub size: u32,
    /// Near, then far. None without shadows.
    pub cascades: Vec<Cascade>,
    /// Changes when a caster does. Until then a cascade's map can be kept.
    pub revision: u32,
}

#[derive(Default)]
pub struct Outlines {
    pub draws: Vec<Draw>,
    /// The pixels that they can touch: left, top, width, height.
    pub area: [u32; 4],
    /// The widest, in pixels.
    pub reach: f32,
    pub has_hulls: bool,
}

#[derive(Default)]
pub struct Frame {
    pub uniform: Uniform,
    /// Premultiplied, in linear light. Without one, the sky is drawn.
    pub background: Option<Vec4>,
    pub shadows: Shadows,
    pub opaque: Vec<Draw>,
    /// Water; then glass and blended things, back to front; then haze.
    pub see_through: Vec<Draw>,
    pub outlines: Outlines,
    pub listed: Vec<Listed>,
    pub grass: Vec<crate::grass::Field>,
}

/// A projection that shows only this area of a picture (left, top, width, height), over its whole target.
pub fn cropped(uniform: &Uniform, area: Vec4) -> Mat4 {
    let scale = uniform.size / glam::vec2(area.z, area.w);
    let shift = (uniform.size - glam::vec2(area.x, area.y) * 2.0) / glam::vec2(area.z, area.w) - 1.0;
    let crop = Mat4::from_cols(Vec4::X * scale.x, Vec4::Y * scale.y, Vec4::Z, glam::vec4(shift.x, -shift.y, 0.0, 1.0));
    crop * uniform.clip_from_world
}
