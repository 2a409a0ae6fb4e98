//! Puts WGSL files together into whole shaders, after the structs and constants that Rust declares.

use crate::assets::{IMAGES_SOURCE, Vertex, VertexExtra};
use crate::effect::Stack;
use crate::frame::{DebugView, FIRST_SORTED, FrameUniform, PickedPixel, SortedInstance, record};
use crate::shared_struct::shared_struct;

const NOISE: &str = wgsl!("api/noise");
const SCREEN: &str = wgsl!("passes/screen");
/// What needs only group 0.
const FRAME_LIBRARY: &str = wgsl!("api/time", "api/view", "api/light", "passes/bindings", "passes/shadow_map");
/// What needs a batch's group 1 and a stack too.
const STACK_LIBRARY: &str = wgsl!("api/hooks", "api/object", "passes/easing", "passes/mesh");
const SURFACE_TEMPLATE: &str = wgsl!("passes/surface");

shared_struct! {
    /// The start of a mesh's storage buffer.
    pub struct MeshHeader as MeshHeader {
        /// It stays first: effects that were forked from version 0.1's `fire` read it as `mesh[0].x`.
        pub vertex_count: u32,
        /// An index holds its copy's number from this bit up.
        pub copy_shift: u32,
        /// How many copies of the mesh one GPU instance draws.
        pub copies: u32,
        /// Rows in a frame of `poses`.
        pub pose_stride: u32,
        pub morph_count: u32,
        /// Where its morph weights start in a frame, counted in floats.
        pub first_weight: u32,
        /// The row of its first `VertexExtra`.
        pub extras_row: u32,
        pub unused: u32,
    }
}

pub fn constant(name: &str, value: usize) -> String {
    format!("const {name} = {value}u;\n")
}

fn frame_library() -> String {
    let debug_views = DebugView::ALL.map(|(view, _, name)| constant(name, view as usize)).concat();
    let structs = FrameUniform::LAYOUT.declaration() + &SortedInstance::LAYOUT.declaration();
    [&structs, &debug_views, NOISE, FRAME_LIBRARY].concat()
}

/// A stack's effects, all that they may call, and the `template` that calls them.
pub fn stack_shader(stack: &Stack, template: &str) -> String {
    let rows = record::ROWS.map(|(name, row)| constant(name, row)).concat();
    let structs = MeshHeader::LAYOUT.reader() + &Vertex::LAYOUT.reader() + &VertexExtra::LAYOUT.reader();
    [&stack.compose(), &rows, &structs, &frame_library(), STACK_LIBRARY, template].concat()
}

/// The shader for every pass over a stack's surfaces, with more entry points in `extension`.
pub fn surface_shader(stack: &Stack, extension: &str) -> String {
    let declarations = constant("FIRST_SORTED", FIRST_SORTED) + &PickedPixel::LAYOUT.writer();
    stack_shader(stack, &[&declarations, SURFACE_TEMPLATE, extension].concat())
}

pub fn sky_shader() -> String {
    frame_library() + wgsl!("passes/sky")
}

pub fn depth_copy_shader() -> String {
    FrameUniform::LAYOUT.declaration() + wgsl!("passes/depth_copy")
}

pub fn screen_shader() -> String {
    SCREEN.into()
}

/// The shader that draws a built-in image.
pub fn image_shader(name: &str) -> String {
    let stagger = "fn image_stagger(uv: vec2f) -> vec4f { return vec4f(flow_noise(uv)); }\n";
    let entry = format!("@fragment fn fs(in: Screen) -> @location(0) vec4f {{ return image_{name}(in.uv); }}");
    [NOISE, IMAGES_SOURCE, SCREEN, stagger, &entry].concat()
}
