//! The node tree. Nothing here recurses, so no depth overflows the stack.

use super::accessor::Accessor;
use super::document::Document;
use crate::failure::{Failure, Result, Warnings};
use crate::values::{self, describe, extension, numbers, whole};
use glam::{Affine3A, Mat4, Quat, Vec3, Vec4};
use shaderyard::json::Json;

/// How many of the nodes above a mesh lend it their names. More would make a long chain's lists quadratic.
const MOST_NAMES: usize = 64;

#[derive(Clone, Copy)]
pub struct Transform {
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

impl Transform {
    pub fn matrix(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }
}

pub fn rotation(values: [f32; 4]) -> Quat {
    Quat::from_vec4(Vec4::from(values).normalize_or(Vec4::W))
}

pub struct Node<'a> {
    pub json: &'a Json,
    pub parent: Option<usize>,
    /// The nearest node above it that has a name.
    named_above: Option<usize>,
    pub drawn: bool,
    pub rest: Transform,
    /// As `rest`, but a matrix in the file keeps its shear.
    pub parent_from_node: Affine3A,
    pub model_from_node: Affine3A,
}

pub struct Tree<'a> {
    pub nodes: Vec<Node<'a>>,
    /// Every node, parents first.
    pub order: Vec<usize>,
}

impl<'a> Tree<'a> {
    pub fn read(document: &'a Document, warnings: &mut Warnings) -> Result<Tree<'a>> {
        let mut nodes: Vec<Node> = document.list("nodes").iter().map(Node::read).collect();
        let mut parents_left = vec![0; nodes.len()];
        for (index, json) in document.list("nodes").iter().enumerate() {
            for child in json.get("children").items() {
                let (child, _) = document.item("nodes", child)?;
                parents_left[child] += 1;
                if *nodes[child].parent.get_or_insert(index) != index {
                    warnings.add("A node has several parents, and is drawn under the first only. Export it again.");
                }
            }
        }
        // Kahn's algorithm: what it cannot reach lies on a cycle or below one.
        let mut order: Vec<usize> = (0..nodes.len()).filter(|&node| parents_left[node] == 0).collect();
        let mut done = 0;
        while let Some(&node) = order.get(done) {
            for child in nodes[node].json.get("children").items().iter().map(whole) {
                parents_left[child] -= 1;
                if parents_left[child] == 0 {
                    order.push(child);
                }
            }
            done += 1;
        }
        if let Some(node) = parents_left.iter().position(|&left| left > 0) {
            let node = describe("node", node, nodes[node].json);
            return Err(Failure::damaged(format!("its nodes form a cycle, at or above {node}")));
        }

        let scene = document.optional_item("scenes", document.json.get("scene"))?;
        match scene.map(|(_, scene)| scene).or(document.list("scenes").first()) {
            Some(scene) => {
                for root in scene.get("nodes").items() {
                    nodes[document.item("nodes", root)?.0].drawn = true;
                }
            }
            None => nodes.iter_mut().for_each(|node| node.drawn = node.parent.is_none()),
        }
        for &index in &order {
            if let Some(parent) = nodes[index].parent {
                let Node { json, named_above, drawn, model_from_node, .. } = nodes[parent];
                let node = &mut nodes[index];
                node.named_above = values::name(json).map(|_| parent).or(named_above);
                node.drawn |= drawn;
                node.model_from_node = model_from_node * node.parent_from_node;
            }
            let node = &mut nodes[index];
            node.drawn &= extension(node.json, "KHR_node_visibility").get("visible").flag(true);
        }
        Ok(Tree { nodes, order })
    }

    /// The names of the node and of those above it, nearest first.
    pub fn names(&self, node: usize) -> Vec<&'a str> {
        let line = std::iter::successors(Some(node), |&node| self.nodes[node].named_above);
        line.filter_map(|node| values::name(self.nodes[node].json)).take(MOST_NAMES).collect()
    }

    /// Brings the chosen nodes' matrices in `pose` up to date. `chosen` lists parents first.
    pub fn place(&self, pose: &mut [Affine3A], chosen: &[usize], transforms: &[Option<Transform>]) {
        for &index in chosen {
            let node = &self.nodes[index];
            let local = transforms[index].as_ref().map_or(node.parent_from_node, Transform::matrix);
            pose[index] = node.parent.map_or(local, |parent| pose[parent] * local);
        }
    }

    pub fn rest_pose(&self) -> Vec<Affine3A> {
        self.nodes.iter().map(|node| node.model_from_node).collect()
    }
}

impl<'a> Node<'a> {
    fn read(json: &'a Json) -> Node<'a> {
        let mut rest = Transform {
            translation: numbers(json.get("translation"), [0.0; 3]).into(),
            rotation: rotation(numbers(json.get("rotation"), [0.0, 0.0, 0.0, 1.0])),
            scale: numbers(json.get("scale"), [1.0; 3]).into(),
        };
        let mut parent_from_node = rest.matrix();
        let matrix = Mat4::from_cols_array(&numbers(json.get("matrix"), Mat4::IDENTITY.to_cols_array()));
        if matrix != Mat4::IDENTITY {
            parent_from_node = Affine3A::from_mat4(matrix);
            let (scale, turn, translation) = parent_from_node.to_scale_rotation_translation();
            rest = Transform { translation, rotation: rotation(turn.into()), scale };
        }
        let model_from_node = parent_from_node;
        Node { json, parent: None, named_above: None, drawn: false, rest, parent_from_node, model_from_node }
    }

    fn instancing(&self) -> &'a Json {
        extension(self.json, "EXT_mesh_gpu_instancing").get("attributes")
    }

    pub fn copies(&self, document: &Document) -> Result<usize> {
        let Some((_, first)) = self.instancing().entries().first() else { return Ok(1) };
        Ok(whole(document.item("accessors", first)?.1.get("count")))
    }

    /// Where each copy of its mesh stands in the node's own space.
    pub fn instances(&self, document: &Document) -> Result<Vec<Affine3A>> {
        let (copies, budget) = (self.copies(document)?, &document.budget);
        budget.read(copies, size_of::<Affine3A>())?;
        let read = |name: &str| match self.instancing().get(name) {
            Json::Null => Ok(Default::default()),
            reference => Accessor::open(document, reference)?.floats::<4>(None, budget),
        };
        let (translations, rotations, scales) = (read("TRANSLATION")?, read("ROTATION")?, read("SCALE")?);
        let instance = |index: usize| Transform {
            translation: translations.get(index).map_or(Vec3::ZERO, |values| Vec3::from_slice(values)),
            rotation: rotations.get(index).copied().map_or(Quat::IDENTITY, rotation),
            scale: scales.get(index).map_or(Vec3::ONE, |values| Vec3::from_slice(values)),
        };
        Ok((0..copies).map(|index| instance(index).matrix()).collect())
    }

    /// The morph target's weight in the rest pose.
    pub fn rest_weight(&self, document: &Document, target: usize) -> f32 {
        let mesh = document.json.get("meshes").at(whole(self.json.get("mesh")));
        values::finite(self.json.get("weights").or(mesh.get("weights")).at(target), 0.0)
    }
}
