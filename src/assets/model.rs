//! A model: primitives and baked animation. Node transforms are baked in, so every vertex is in the model's own space.

use super::bounds::Bounds;
use super::material::{Material, Sampling};
use super::mesh::Mesh;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use std::rc::Rc;
use ts_rs::TS;

#[derive(Default, Serialize, Deserialize)]
pub struct Model {
    pub primitives: Vec<Primitive>,
    pub clips: Vec<Clip>,
    #[serde(skip)]
    pub poses: Rc<Poses>,
    /// The names of the nodes that are joints of a skin.
    pub bones: Vec<String>,
    /// See [`ModelInfo::origin`].
    pub origin: [f64; 3],
    /// See [`ModelInfo::missing_files`].
    pub missing_files: Vec<String>,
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
#[serde(rename_all = "camelCase")]
pub struct ModelInfo {
    pub triangles: usize,
    pub bounds: Bounds,
    /// The node and material names that `parts` may use.
    pub parts: Vec<String>,
    pub animations: Vec<String>,
    /// The nodes of `parts`, each followed by those below it, and then the materials.
    pub part_tree: Vec<PartInfo>,
    /// The point of the file that is the model's origin. It is zero unless the file lies too far out to be drawn there.
    pub origin: [f64; 3],
    /// The maps and material libraries that it is shown without, as the file spells them.
    pub missing_files: Vec<String>,
}

#[derive(Debug, PartialEq, Serialize, TS)]
pub struct PartInfo {
    pub name: String,
    pub kind: PartKind,
    /// How many parts are above it.
    pub depth: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum PartKind {
    Group,
    Mesh,
    Bone,
    Material,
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

    pub fn part_tree(&self) -> Vec<PartInfo> {
        struct Node<'a> {
            name: &'a str,
            has_mesh: bool,
            children: Vec<usize>,
        }
        let node = |name| Node { name, has_mesh: false, children: Vec::new() };
        // Node 0 stands for the whole model.
        let (mut nodes, mut by_parent_and_name) = (vec![node("")], FxHashMap::default());
        for primitive in &self.primitives {
            let mut current = 0;
            for name in primitive.nodes.iter().rev().map(String::as_str) {
                let child = *by_parent_and_name.entry((current, name)).or_insert(nodes.len());
                if child == nodes.len() {
                    nodes.push(node(name));
                    nodes[current].children.push(child);
                }
                current = child;
            }
            nodes[current].has_mesh = true;
        }

        let bones: FxHashSet<&str> = self.bones.iter().map(String::as_str).collect();
        let mut parts = Vec::new();
        let mut stack: Vec<_> = nodes[0].children.iter().rev().map(|&child| (child, 0)).collect();
        while let Some((index, depth)) = stack.pop() {
            let Node { name, has_mesh, ref children } = nodes[index];
            let kind = match (bones.contains(name), has_mesh) {
                (true, _) => PartKind::Bone,
                (false, true) => PartKind::Mesh,
                (false, false) => PartKind::Group,
            };
            parts.push(PartInfo { name: name.into(), kind, depth });
            stack.extend(children.iter().rev().map(|&child| (child, depth + 1)));
        }
        let mut seen = FxHashSet::default();
        let materials = self.primitives.iter().filter_map(|primitive| primitive.material_name.as_deref());
        for name in materials.filter(|name| seen.insert(*name)) {
            parts.push(PartInfo { name: name.into(), kind: PartKind::Material, depth: 0 });
        }
        parts
    }

    pub fn info(&self, bounds: Bounds) -> ModelInfo {
        ModelInfo {
            triangles: self.triangles(),
            bounds: if bounds.is_empty() { Bounds::ZERO } else { bounds },
            parts: self.part_names().into_iter().map(String::from).collect(),
            animations: self.clip_names().into_iter().map(String::from).collect(),
            part_tree: self.part_tree(),
            origin: self.origin,
            missing_files: self.missing_files.clone(),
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
