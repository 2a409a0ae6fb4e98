//! Builds the joints that animate each mesh. Skin joints and animated nodes both become joints: matrices that take
//! a vertex from its stored position, near the rest pose, to its position in a frame. Static meshes get none.

use super::accessor::Accessor;
use super::animation::{Animation, Path};
use super::document::Document;
use super::lenient::{Index, find};
use super::nodes::{Transform, Tree};
use super::primitive::Influence;
use super::schema;
use crate::assets::import::failure::{Damage, Failure, Result};
use glam::{Affine3A, DAffine3, Mat4, Vec3};
use std::collections::{BTreeSet, HashMap};

/// A node whose rest scale is below this fraction of an animated scale is taken to be hidden by scaling.
const HIDDEN_SCALE_RATIO: f32 = 0.01;

pub struct Joint {
    /// `None` for a joint that never moves.
    pub node: Option<usize>,
    pub node_from_stored: DAffine3,
}

/// The morph targets of one node that some clip moves.
pub struct Morphs {
    pub first_weight: u32,
    pub targets: Vec<usize>,
}

pub struct Skin {
    /// Takes the skin's vertices to the space in which they are stored.
    pub stored_from_mesh: DAffine3,
    pub animated: bool,
    /// Each joint in the rest pose, in the mesh's own space.
    rest: Vec<Affine3A>,
    joints: Vec<Joint>,
    ids: Vec<Option<u16>>,
}

pub struct Rigging {
    pub joints: Vec<Joint>,
    pub morphs: HashMap<usize, Morphs>,
    pub weights: u32,
    /// For each node, the nearest animated node among itself and its ancestors.
    pub animated_ancestors: Vec<Option<usize>>,
    /// The rest pose, but with hidden nodes at full size, because a scale of zero cannot be inverted.
    pub stored_pose: Vec<DAffine3>,
    ids: HashMap<(Option<usize>, [u64; 12]), u16>,
}

impl Rigging {
    pub fn new(tree: &Tree, animations: &[Animation]) -> Rigging {
        let mut animated_ancestors = vec![None; tree.nodes.len()];
        let mut full_sized: Vec<Option<Transform>> = vec![None; tree.nodes.len()];
        let mut targets = vec![BTreeSet::new(); tree.nodes.len()];
        for channel in animations.iter().flat_map(|animation| &animation.channels) {
            let node = channel.node;
            if channel.path == Path::Weights {
                targets[node].extend(channel.changing.iter().copied());
                continue;
            }
            animated_ancestors[node] = Some(node);
            for scale in channel.keys().filter(|_| channel.path == Path::Scale).map(Vec3::from_slice) {
                let (rest, size) = (tree.nodes[node].rest, scale.abs().min_element());
                let best = full_sized[node].map_or(0.0, |transform| transform.scale.abs().min_element());
                if rest.scale.abs().min_element() < size * HIDDEN_SCALE_RATIO && size > best {
                    full_sized[node] = Some(Transform { scale, ..rest });
                }
            }
        }
        for &node in &tree.order {
            animated_ancestors[node] =
                animated_ancestors[node].or(tree.nodes[node].parent.and_then(|parent| animated_ancestors[parent]));
        }
        let mut stored_pose = tree.rest_pose();
        tree.update_pose(&mut stored_pose, &tree.order, &full_sized);

        let (mut morphs, mut weights) = (HashMap::new(), 0);
        for (node, targets) in targets.into_iter().enumerate().filter(|(_, targets)| !targets.is_empty()) {
            let first_weight = weights;
            weights += targets.len() as u32;
            morphs.insert(node, Morphs { first_weight, targets: targets.into_iter().collect() });
        }
        Rigging { joints: Vec::new(), morphs, weights, animated_ancestors, stored_pose, ids: HashMap::new() }
    }

    /// For a mesh that moves rigidly with its node: the joints and weights of every vertex, and the transform to its
    /// stored space. Meshes under the same animated node share a joint.
    pub fn rigid(&mut self, node: usize) -> Result<([u32; 4], DAffine3)> {
        let ancestor = self.animated_ancestors[node];
        let inverted = ancestor.map_or(Some(DAffine3::IDENTITY), |ancestor| inverse(&self.stored_pose[ancestor]));
        let (joint, stored_from_node) = match inverted {
            Some(node_from_stored) => (Joint { node: ancestor, node_from_stored }, self.stored_pose[node]),
            None => (Joint { node: Some(node), node_from_stored: DAffine3::IDENTITY }, DAffine3::IDENTITY),
        };
        Ok(([self.id(&joint)?.into(), 0, u16::MAX.into(), 0], stored_from_node))
    }

    pub fn skin(&self, document: &Document, tree: &Tree, source: &schema::Skin) -> Result<Skin> {
        let inverse_binds = match source.inverse_bind_matrices {
            Index::Absent => Default::default(),
            accessor => Accessor::open(document, accessor)?.floats::<16>(None, &document.budget)?,
        };
        let mut bindings = Vec::new();
        for (index, &node) in source.joints.iter().enumerate() {
            let inverse_bind = inverse_binds.get(index).map_or(Mat4::IDENTITY, Mat4::from_cols_array);
            bindings.push((find(&document.root.nodes, node)?.0, DAffine3::from_mat4(inverse_bind.as_dmat4())));
        }
        // Where the rest pose is the bind pose, any joint's matrix puts every vertex exactly at rest.
        let candidates = bindings.iter().map(|(node, inverse_bind)| self.stored_pose[*node] * *inverse_bind);
        let invertible = candidates.filter_map(|matrix| Some((matrix, inverse(&matrix)?))).next();
        let (stored_from_mesh, mesh_from_stored) = invertible.unwrap_or_default();
        let rest = bindings
            .iter()
            .map(|(node, inverse_bind)| mesh_from_stored * tree.nodes[*node].model_from_node * *inverse_bind);
        let joint = |&(node, inverse_bind): &(usize, DAffine3)| Joint {
            node: Some(node),
            node_from_stored: inverse_bind * mesh_from_stored,
        };
        Ok(Skin {
            stored_from_mesh,
            animated: bindings.iter().any(|(node, _)| self.animated_ancestors[*node].is_some()),
            rest: rest.map(|matrix| matrix.as_affine3a()).collect(),
            joints: bindings.iter().map(joint).collect(),
            ids: vec![None; bindings.len()],
        })
    }

    /// The joints and weights of each vertex of a skinned mesh. Joints that influence no vertex are left out.
    pub fn skinned(&mut self, skin: &mut Skin, influences: &[Influence]) -> Result<Vec<[u32; 4]>> {
        let row = |influence: &Influence| {
            let mut row = [0u16; 8];
            for (slot, &(joint, weight)) in influence.iter().enumerate().filter(|(_, pair)| pair.1 > 0.0) {
                let joint = usize::from(joint);
                let id = skin.ids[joint].map_or_else(|| self.id(&skin.joints[joint]), Ok)?;
                skin.ids[joint] = Some(id);
                (row[slot], row[4 + slot]) = (id, (weight * 65535.0) as u16);
            }
            // The largest weight absorbs the rounding error, so that the weights add up to exactly 1.
            row[4] = u16::MAX - row[5] - row[6] - row[7];
            Ok(bytemuck::cast(row))
        };
        influences.iter().map(row).collect()
    }

    fn id(&mut self, joint: &Joint) -> Result<u16> {
        let key = (joint.node, joint.node_from_stored.to_cols_array().map(f64::to_bits));
        if let Some(&id) = self.ids.get(&key) {
            return Ok(id);
        }
        let id = u16::try_from(self.joints.len()).map_err(|_| Failure::TooManyJoints)?;
        self.joints.push(Joint { ..*joint });
        self.ids.insert(key, id);
        Ok(id)
    }
}

impl Skin {
    pub fn check(&self, influences: &[Influence]) -> Result<()> {
        let count = self.joints.len();
        match influences.as_flattened().iter().find(|pair| pair.1 > 0.0 && usize::from(pair.0) >= count) {
            Some(&(index, _)) => Err(Damage::JointOutOfRange { index, count }.into()),
            None => Ok(()),
        }
    }

    /// The vertex's matrix in the rest pose.
    pub fn blend(&self, influence: &Influence) -> Affine3A {
        influence.iter().filter(|pair| pair.1 > 0.0).fold(Affine3A::ZERO, |sum, &(joint, weight)| {
            let Affine3A { matrix3, translation } = self.rest[usize::from(joint)];
            Affine3A { matrix3: sum.matrix3 + matrix3 * weight, translation: sum.translation + translation * weight }
        })
    }
}

fn inverse(matrix: &DAffine3) -> Option<DAffine3> {
    // Rounding gives a rotated singular matrix a determinant that is not quite zero, so test its normalized axes.
    let [x, y, z] = [0, 1, 2].map(|axis| matrix.matrix3.col(axis).normalize_or_zero());
    Some(matrix.inverse()).filter(|inverse| x.cross(y).dot(z).abs() > 1e-4 && inverse.as_affine3a().is_finite())
}
