//! The node hierarchy and its transforms. Nothing here recurses, so a deep tree cannot overflow the stack.
//! Transforms are composed in `f64`, since a node may lie at survey coordinates.

use super::accessor::Accessor;
use super::document::Document;
use super::lenient::{Index, find, find_optional};
use super::schema::{self, Root};
use crate::assets::import::failure::{Damage, Result, Warnings};
use glam::{DAffine3, DMat4, DVec3, Quat, Vec3, Vec4};
use std::collections::BTreeSet;

/// A mesh can be addressed by the names of this many ancestors. Without a limit, a long chain takes quadratic memory.
const MAX_NAMES: usize = 64;

#[derive(Clone, Copy)]
pub struct Transform {
    pub translation: DVec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

impl Transform {
    pub fn matrix(&self) -> DAffine3 {
        DAffine3::from_scale_rotation_translation(
            self.scale.into(),
            self.rotation.as_dquat().normalize(),
            self.translation,
        )
    }
}

pub fn rotation(values: [f32; 4]) -> Quat {
    Quat::from_vec4(Vec4::from(values).normalize_or(Vec4::W))
}

/// The names of the skins' joints.
pub fn bones(root: &Root) -> Vec<String> {
    let joints = root.skins.iter().flat_map(|skin| &skin.joints).filter_map(|&joint| find(&root.nodes, joint).ok());
    let names: BTreeSet<&str> = joints.filter_map(|(_, node)| node.name.get()).collect();
    names.into_iter().map(String::from).collect()
}

pub struct Node<'a> {
    pub source: &'a schema::Node,
    pub parent: Option<usize>,
    /// The nearest ancestor that has a name.
    named_ancestor: Option<usize>,
    pub drawn: bool,
    /// Its local transform in the rest pose.
    pub rest: Transform,
    /// `rest` as a matrix. Where the file gives a matrix, this keeps its shear.
    pub parent_from_node: DAffine3,
    pub model_from_node: DAffine3,
}

pub struct Tree<'a> {
    pub nodes: Vec<Node<'a>>,
    /// Every node, parents first.
    pub order: Vec<usize>,
    /// What the nodes without a parent are relative to.
    model_from_file: DAffine3,
}

impl<'a> Tree<'a> {
    pub fn read(root: &'a Root, origin: DVec3, warnings: &mut Warnings) -> Result<Tree<'a>> {
        let mut nodes: Vec<Node> = root.nodes.iter().map(Node::read).collect();
        let mut parents_left = vec![0; nodes.len()];
        for (index, source) in root.nodes.iter().enumerate() {
            for &child in &source.children {
                let (child, _) = find(&root.nodes, child)?;
                parents_left[child] += 1;
                if *nodes[child].parent.get_or_insert(index) != index {
                    warnings.add("A node has several parents, and is drawn under the first only. Export it again.");
                }
            }
        }
        // Topological sort (Kahn's algorithm). A node that it leaves out is on a cycle, or below one.
        let mut order: Vec<usize> = (0..nodes.len()).filter(|&node| parents_left[node] == 0).collect();
        let mut done = 0;
        while let Some(&node) = order.get(done) {
            for child in nodes[node].source.children.iter().map(|child| child.unchecked()) {
                parents_left[child] -= 1;
                if parents_left[child] == 0 {
                    order.push(child);
                }
            }
            done += 1;
        }
        if let Some(node) = parents_left.iter().position(|&left| left > 0) {
            let node = nodes[node].source.name.describe("node", node);
            return Err(Damage::NodeCycle { node }.into());
        }

        let scene = find_optional(&root.scenes, root.scene)?;
        match scene.map(|(_, scene)| scene).or(root.scenes.first()) {
            Some(scene) => {
                for &node in &scene.nodes {
                    nodes[find(&root.nodes, node)?.0].drawn = true;
                }
            }
            None => nodes.iter_mut().for_each(|node| node.drawn = node.parent.is_none()),
        }
        let model_from_file = DAffine3::from_translation(-origin);
        for &index in &order {
            if let Some(parent) = nodes[index].parent {
                let Node { source, named_ancestor, drawn, model_from_node, .. } = nodes[parent];
                let node = &mut nodes[index];
                node.named_ancestor = source.name.get().map(|_| parent).or(named_ancestor);
                node.drawn |= drawn;
                node.model_from_node = model_from_node * node.parent_from_node;
            } else {
                nodes[index].model_from_node = model_from_file * nodes[index].parent_from_node;
            }
            let node = &mut nodes[index];
            node.drawn &= node.source.extensions.visibility.visible.0.unwrap_or(true);
        }
        Ok(Tree { nodes, order, model_from_file })
    }

    /// The names of the node and of its ancestors, nearest first.
    pub fn names(&self, node: usize) -> Vec<&'a str> {
        let ancestors = std::iter::successors(Some(node), |&node| self.nodes[node].named_ancestor);
        ancestors.filter_map(|node| self.nodes[node].source.name.get()).take(MAX_NAMES).collect()
    }

    /// Recomputes the chosen nodes' model-space matrices in `pose`. `chosen` lists parents first.
    pub fn update_pose(&self, pose: &mut [DAffine3], chosen: &[usize], transforms: &[Option<Transform>]) {
        for &index in chosen {
            let node = &self.nodes[index];
            let local = transforms[index].as_ref().map_or(node.parent_from_node, Transform::matrix);
            pose[index] = node.parent.map_or(self.model_from_file, |parent| pose[parent]) * local;
        }
    }

    pub fn rest_pose(&self) -> Vec<DAffine3> {
        self.nodes.iter().map(|node| node.model_from_node).collect()
    }
}

impl<'a> Node<'a> {
    fn read(source: &'a schema::Node) -> Node<'a> {
        let mut rest = Transform {
            translation: source.translation.precise_or([0.0; 3]).into(),
            rotation: rotation(source.rotation.or([0.0, 0.0, 0.0, 1.0])),
            scale: source.scale.or([1.0; 3]).into(),
        };
        let mut parent_from_node = rest.matrix();
        let matrix = DMat4::from_cols_array(&source.matrix.precise_or(DMat4::IDENTITY.to_cols_array()));
        if matrix != DMat4::IDENTITY {
            parent_from_node = DAffine3::from_mat4(matrix);
            let (scale, orientation, translation) = parent_from_node.to_scale_rotation_translation();
            rest = Transform { translation, rotation: rotation(orientation.as_quat().into()), scale: scale.as_vec3() };
        }
        let model_from_node = parent_from_node;
        Node { source, parent: None, named_ancestor: None, drawn: false, rest, parent_from_node, model_from_node }
    }

    /// 1, unless the node uses GPU instancing.
    pub fn instance_count(&self, root: &Root) -> Result<usize> {
        let Some(first) = self.source.extensions.instancing.attributes.first() else { return Ok(1) };
        Ok(find(&root.accessors, first)?.1.count)
    }

    /// The transform of each instance of its mesh, in the node's own space.
    pub fn instances(&self, document: &Document) -> Result<Vec<DAffine3>> {
        let (count, budget) = (self.instance_count(&document.root)?, &document.budget);
        budget.reserve_scratch(count, size_of::<DAffine3>())?;
        let read = |name: &str| match self.source.extensions.instancing.attributes.get(name) {
            Index::Absent => Ok(Default::default()),
            accessor => Accessor::open(document, accessor)?.floats::<4>(None, budget),
        };
        let (translations, rotations, scales) = (read("TRANSLATION")?, read("ROTATION")?, read("SCALE")?);
        let instance = |index: usize| Transform {
            translation: translations.get(index).map_or(DVec3::ZERO, |values| Vec3::from_slice(values).into()),
            rotation: rotations.get(index).copied().map_or(Quat::IDENTITY, rotation),
            scale: scales.get(index).map_or(Vec3::ONE, |values| Vec3::from_slice(values)),
        };
        Ok((0..count).map(|index| instance(index).matrix()).collect())
    }

    /// The morph target's weight in the rest pose.
    pub fn rest_weight(&self, root: &Root, target: usize) -> f32 {
        let of_mesh = root.meshes.get(self.source.mesh.unchecked()).map(|mesh| &mesh.weights);
        self.source.weights.as_ref().or(of_mesh).map_or(0.0, |weights| weights.get(target).or(0.0))
    }
}
