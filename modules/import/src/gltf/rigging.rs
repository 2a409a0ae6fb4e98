//! Decides what moves each mesh. Skins and animated nodes both become joints: matrices that take a vertex from where
//! it is stored, near the rest pose, to where it is in a frame. What no clip moves is baked and costs nothing to draw.

use super::accessor::Accessor;
use super::animation::{Animation, Path};
use super::document::Document;
use super::nodes::{Transform, Tree};
use super::primitive::Influence;
use crate::failure::{Failure, Result};
use glam::{Affine3A, Mat4, Vec3};
use shaderyard::json::Json;
use std::collections::{BTreeSet, HashMap};

/// A node that rests this much smaller than a clip makes it is hidden by its scale, not modelled small.
const SHRUNK: f32 = 0.01;

pub struct Joint {
    /// `None` stands still.
    pub node: Option<usize>,
    pub node_from_stored: Affine3A,
}

/// The morph targets of one node that some clip moves.
pub struct Morphs {
    pub first_weight: u32,
    pub targets: Vec<usize>,
}

pub struct Skin {
    /// Where the skin's vertices are stored.
    pub stored_from_mesh: Affine3A,
    pub moves: bool,
    /// Each joint in the rest pose, in the mesh's own space.
    rest: Vec<Affine3A>,
    joints: Vec<Joint>,
    ids: Vec<Option<u16>>,
}

pub struct Rigging {
    pub joints: Vec<Joint>,
    pub morphs: HashMap<usize, Morphs>,
    pub weights: u32,
    /// For each node, the nearest at or above it that a clip moves.
    pub anchors: Vec<Option<usize>>,
    /// The rest pose, but with shrunken nodes at full size: a matrix that flattens vertices cannot be undone.
    pub stored_pose: Vec<Affine3A>,
    ids: HashMap<(Option<usize>, [u32; 12]), u16>,
}

impl Rigging {
    pub fn new(tree: &Tree, animations: &[Animation]) -> Rigging {
        let mut anchors = vec![None; tree.nodes.len()];
        let mut full_sized: Vec<Option<Transform>> = vec![None; tree.nodes.len()];
        let mut targets = vec![BTreeSet::new(); tree.nodes.len()];
        for channel in animations.iter().flat_map(|animation| &animation.channels) {
            let node = channel.node;
            if channel.path == Path::Weights {
                targets[node].extend(channel.changing.iter().copied());
                continue;
            }
            anchors[node] = Some(node);
            for scale in channel.keys().filter(|_| channel.path == Path::Scale).map(Vec3::from_slice) {
                let (rest, size) = (tree.nodes[node].rest, scale.abs().min_element());
                let best = full_sized[node].map_or(0.0, |transform| transform.scale.abs().min_element());
                if rest.scale.abs().min_element() < size * SHRUNK && size > best {
                    full_sized[node] = Some(Transform { scale, ..rest });
                }
            }
        }
        for &node in &tree.order {
            anchors[node] = anchors[node].or(tree.nodes[node].parent.and_then(|parent| anchors[parent]));
        }
        let mut stored_pose = tree.rest_pose();
        tree.place(&mut stored_pose, &tree.order, &full_sized);

        let (mut morphs, mut weights) = (HashMap::new(), 0);
        for (node, targets) in targets.into_iter().enumerate().filter(|(_, targets)| !targets.is_empty()) {
            let first_weight = weights;
            weights += targets.len() as u32;
            morphs.insert(node, Morphs { first_weight, targets: targets.into_iter().collect() });
        }
        Rigging { joints: Vec::new(), morphs, weights, anchors, stored_pose, ids: HashMap::new() }
    }

    /// The joint row for a mesh that follows its node, and where to store it. All below one anchor share a joint.
    pub fn rigid(&mut self, node: usize) -> Result<([u32; 4], Affine3A)> {
        let anchor = self.anchors[node];
        let undo = anchor.map_or(Some(Affine3A::IDENTITY), |anchor| inverse(&self.stored_pose[anchor]));
        let (joint, stored_from_node) = match undo {
            Some(node_from_stored) => (Joint { node: anchor, node_from_stored }, self.stored_pose[node]),
            None => (Joint { node: Some(node), node_from_stored: Affine3A::IDENTITY }, Affine3A::IDENTITY),
        };
        Ok(([self.id(&joint)?.into(), 0, u16::MAX.into(), 0], stored_from_node))
    }

    pub fn skin(&self, document: &Document, tree: &Tree, json: &Json) -> Result<Skin> {
        let binds = match json.get("inverseBindMatrices") {
            Json::Null => Default::default(),
            reference => Accessor::open(document, reference)?.floats::<16>(None, &document.budget)?,
        };
        let mut bound = Vec::new();
        for (index, node) in json.get("joints").items().iter().enumerate() {
            let bind = binds.get(index).map_or(Mat4::IDENTITY, Mat4::from_cols_array);
            bound.push((document.item("nodes", node)?.0, Affine3A::from_mat4(bind)));
        }
        // Where the rest pose is the bind pose, any joint's matrix puts every vertex exactly at rest.
        let candidates = bound.iter().map(|(node, bind)| self.stored_pose[*node] * *bind);
        let invertible = candidates.filter_map(|matrix| Some((matrix, inverse(&matrix)?))).next();
        let (stored_from_mesh, mesh_from_stored) = invertible.unwrap_or_default();
        let rest = bound.iter().map(|(node, bind)| mesh_from_stored * tree.nodes[*node].model_from_node * *bind);
        let joint =
            |&(node, bind): &(usize, Affine3A)| Joint { node: Some(node), node_from_stored: bind * mesh_from_stored };
        Ok(Skin {
            stored_from_mesh,
            moves: bound.iter().any(|(node, _)| self.anchors[*node].is_some()),
            rest: rest.collect(),
            joints: bound.iter().map(joint).collect(),
            ids: vec![None; bound.len()],
        })
    }

    /// The joint rows for a skinned mesh. Only joints that hold a vertex enter the table.
    pub fn skinned(&mut self, skin: &mut Skin, influences: &[Influence]) -> Result<Vec<[u32; 4]>> {
        let row = |influence: &Influence| {
            let mut row = [0u16; 8];
            for (slot, &(joint, weight)) in influence.iter().enumerate().filter(|(_, pair)| pair.1 > 0.0) {
                let joint = usize::from(joint);
                let id = skin.ids[joint].map_or_else(|| self.id(&skin.joints[joint]), Ok)?;
                skin.ids[joint] = Some(id);
                (row[slot], row[4 + slot]) = (id, (weight * 65535.0) as u16);
            }
            // The strongest weight takes the rounding, so that they add up to exactly 1.
            row[4] = u16::MAX - row[5] - row[6] - row[7];
            Ok(bytemuck::cast(row))
        };
        influences.iter().map(row).collect()
    }

    fn id(&mut self, joint: &Joint) -> Result<u16> {
        let key = (joint.node, joint.node_from_stored.to_cols_array().map(f32::to_bits));
        if let Some(&id) = self.ids.get(&key) {
            return Ok(id);
        }
        let id = u16::try_from(self.joints.len()).map_err(|_| {
            Failure::Limit("It has over 65,536 joints and animated nodes, the limit for a model. Merge some.".into())
        })?;
        self.joints.push(Joint { ..*joint });
        self.ids.insert(key, id);
        Ok(id)
    }
}

impl Skin {
    pub fn check(&self, influences: &[Influence]) -> Result<()> {
        let count = self.joints.len();
        match influences.as_flattened().iter().find(|pair| pair.1 > 0.0 && usize::from(pair.0) >= count) {
            Some((joint, _)) => {
                Err(Failure::damaged(format!("joint index {joint} is out of range, as there are {count}")))
            }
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

fn inverse(matrix: &Affine3A) -> Option<Affine3A> {
    // A flat matrix that was turned has a determinant of rounding errors, not of zero.
    let [x, y, z] = [0, 1, 2].map(|axis| matrix.matrix3.col(axis).normalize_or_zero());
    Some(matrix.inverse()).filter(|inverse| x.cross(y).dot(z).abs() > 1e-4 && inverse.is_finite())
}
