//! A model: primitives and baked animation. Node transforms are baked in, so every vertex is in the model's own space.

use super::bounds::Bounds;
use super::material::{Material, Sampling};
use super::mesh::Mesh;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use std::rc::Rc;
use ts_rs::TS;

#[derive(Default, Serialize, Deserialize)]
pub struct Model {
    pub primitives: Vec<Primitive>,
    pub clips: Vec<Clip>,
    #[serde(skip)]
    pub poses: Rc<Poses>,
}

/// One mesh with one material.
#[derive(Default, Serialize, Deserialize)]
pub struct Primitive {
    #[serde(skip)]
    pub mesh: Rc<Mesh>,
    /// The named nodes that hold it, nearest first.
    pub nodes: Vec<String>,
    pub material_name: Option<String>,
    pub material: Material,
    pub two_sided: bool,
    /// Whether the map's and the vertices' alpha means opacity.
    pub blend: bool,
    pub sampling: Sampling,
}

/// Animation, baked to evenly spaced frames so that the GPU plays it alone. Frame 0 is the rest pose.
#[derive(Default)]
pub struct Poses {
    /// Rows in a frame: three for each joint's matrix, then the morph weights, four to a row.
    pub stride: u32,
    pub rows: Vec<[f32; 4]>,
}

#[derive(Serialize, Deserialize)]
pub struct Clip {
    pub name: String,
    pub duration: f32,
    pub first_frame: u32,
    /// At least two: the first is at time 0 and the last at `duration`.
    pub frames: u32,
    /// Holds the whole model throughout the clip.
    pub bounds: Bounds,
}

#[derive(Debug, Serialize, TS)]
pub struct ModelInfo {
    pub triangles: usize,
    pub bounds: Bounds,
    /// The node and material names that `parts` may use.
    pub parts: Vec<String>,
    pub animations: Vec<String>,
}

impl Model {
    /// In the rest pose.
    pub fn bounds(&self) -> Bounds {
        self.primitives.iter().fold(Bounds::EMPTY, |all, primitive| all.union(primitive.mesh.bounds))
    }

    pub fn triangles(&self) -> usize {
        self.primitives.iter().map(|primitive| primitive.mesh.triangles()).sum()
    }

    pub fn clip_names(&self) -> Vec<&str> {
        self.clips.iter().map(|clip| clip.name.as_str()).collect()
    }

    /// The node and material names that `parts` may use, each once.
    pub fn part_names(&self) -> Vec<&str> {
        let mut seen = FxHashSet::default();
        self.primitives.iter().flat_map(Primitive::names).filter(|name| seen.insert(*name)).collect()
    }

    pub fn info(&self, bounds: Bounds) -> ModelInfo {
        ModelInfo {
            triangles: self.triangles(),
            bounds: if bounds.is_empty() { Bounds::ZERO } else { bounds },
            parts: self.part_names().into_iter().map(String::from).collect(),
            animations: self.clip_names().into_iter().map(String::from).collect(),
        }
    }
}

impl Primitive {
    /// The names that address it, weakest first: its material, then its nodes from the root down.
    pub fn names(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.material_name.iter().chain(self.nodes.iter().rev()).map(String::as_str)
    }

    pub fn has_name(&self, name: &str) -> bool {
        self.names().any(|own| own == name)
    }
}
