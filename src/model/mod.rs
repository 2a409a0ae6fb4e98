//! Models on the CPU. Node transforms are baked in, so every vertex is in the model's own space.

mod bounds;
pub mod builtin;
mod mesh;
pub mod packed;
mod probe;
mod subdivide;

pub use bounds::Bounds;
pub use mesh::{Mesh, Rig, Vertex, each_index};
pub use probe::Probe;

use crate::json::Json;
use std::rc::Rc;

#[derive(Default)]
pub struct Model {
    pub primitives: Vec<Primitive>,
    pub clips: Vec<Clip>,
    pub poses: Rc<Poses>,
}

/// One mesh with one material.
#[derive(Default)]
pub struct Primitive {
    pub mesh: Rc<Mesh>,
    /// The named nodes that hold it, nearest first.
    pub nodes: Vec<String>,
    pub material_name: Option<String>,
    /// The model's own material, written as the scene document's `material`.
    pub material: Json,
    pub two_sided: bool,
    /// Whether the map's and the vertices' alpha means opacity.
    pub blend: bool,
    pub sampling: Sampling,
}

/// How the material's maps are read.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Sampling {
    /// Along u and v: 0 repeats, 1 clamps, 2 mirrors.
    pub wrap: [u8; 2],
    pub nearest: bool,
}

/// Animation, baked to evenly spaced frames so that the GPU plays it alone. Frame 0 is the rest pose.
#[derive(Default)]
pub struct Poses {
    /// Rows in a frame: three for each joint's matrix, then the morph weights, four to a row.
    pub stride: u32,
    pub rows: Vec<[f32; 4]>,
}

pub struct Clip {
    pub name: String,
    pub duration: f32,
    pub first_frame: u32,
    /// At least two: the first is at time 0 and the last at `duration`.
    pub frames: u32,
    /// Holds the whole model throughout the clip.
    pub bounds: Bounds,
}

impl Model {
    /// In the rest pose.
    pub fn bounds(&self) -> Bounds {
        self.primitives.iter().fold(Bounds::EMPTY, |all, primitive| all.union(primitive.mesh.bounds))
    }

    pub fn clip_names(&self) -> Vec<&str> {
        crate::text::names(self.clips.iter().map(|clip| &clip.name))
    }

    /// The node and material names that `parts` may use.
    pub fn part_names(&self) -> Vec<&str> {
        let mut all = Vec::new();
        for primitive in &self.primitives {
            all.append(&mut crate::text::names(primitive.names()));
        }
        all
    }
}

impl Primitive {
    /// The names that address it, weakest first: its material, then its nodes from the root down.
    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.material_name.iter().chain(self.nodes.iter().rev())
    }
}
