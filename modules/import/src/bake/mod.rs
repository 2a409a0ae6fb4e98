//! Turns decoded geometry into the core's meshes: in model space, merged where that saves draws, with normals and
//! UVs made up where the file has none, and cut to fit a binding.

mod batch;
mod projection;
mod shape;
mod split;

pub use batch::Batch;
pub use shape::{Shape, Target};

use crate::budget::Budget;
use crate::failure::Result;
use glam::Affine2;
use shaderyard::json::Json;
use shaderyard::model::{Bounds, Mesh, Primitive, Rig, Sampling};
use std::borrow::Cow;
use std::collections::HashMap;
use std::rc::Rc;

/// A primitive as its file has it. Every list is as long as the positions, and every vertex is used.
pub struct Geometry<'a> {
    pub shape: Shape<'a>,
    pub uvs: Option<Cow<'a, [[f32; 2]]>>,
    pub colors: Option<Vec<[u8; 4]>>,
    pub indices: Cow<'a, [u32]>,
}

/// A material in the scene document's terms, with what a document cannot say.
#[derive(Default)]
pub struct Look {
    pub name: Option<String>,
    pub material: Json,
    pub two_sided: bool,
    pub blend: bool,
    pub sampling: Sampling,
    /// The UV set and transform that all of its maps are read with.
    pub uv_set: usize,
    pub uv_transform: Affine2,
}

/// What primitives must share to become one.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Key<'a> {
    pub nodes: Vec<&'a str>,
    pub look: usize,
    pub flat: bool,
    pub projected: bool,
    pub rigged: bool,
    /// The first of its morph weights, among all that are animated.
    pub first_weight: Option<u32>,
}

impl<'a> Key<'a> {
    pub fn still(nodes: Vec<&'a str>, look: usize, geometry: &Geometry) -> Key<'a> {
        let (flat, projected) = (geometry.shape.normals.is_none(), geometry.uvs.is_none());
        Key { nodes, look, flat, projected, rigged: false, first_weight: None }
    }
}

pub struct Baker<'a> {
    budget: &'a Budget,
    looks: &'a [Look],
    batches: Vec<(Key<'a>, Batch)>,
    known: HashMap<Key<'a>, usize>,
}

impl<'a> Baker<'a> {
    /// About what a primitive's description and buffers take, however small its mesh.
    const PRIMITIVE_BYTES: usize = 4096;

    pub fn new(budget: &'a Budget, looks: &'a [Look]) -> Baker<'a> {
        Baker { budget, looks, batches: Vec::new(), known: HashMap::new() }
    }

    pub fn batch(&mut self, key: Key<'a>) -> Result<&mut Batch> {
        let names: usize = key.nodes.iter().map(|name| name.len() + size_of::<String>()).sum();
        self.budget.read(1, names)?;
        let index = *self.known.entry(key.clone()).or_insert(self.batches.len());
        if index == self.batches.len() {
            let look = &self.looks[key.look];
            self.budget.keep(1, Self::PRIMITIVE_BYTES + names + look.name.as_ref().map_or(0, String::len))?;
            self.batches.push((key, Batch::new(look.uv_transform)));
        }
        Ok(&mut self.batches[index].1)
    }

    /// `weights_start` is where a frame's morph weights start, counted in floats.
    pub fn finish(self, weights_start: u32) -> Result<Vec<Primitive>> {
        let whole = self.batches.iter().fold(Bounds::EMPTY, |all, (_, batch)| all.union(batch.bounds));
        let mut primitives = Vec::new();
        for (key, mut batch) in self.batches {
            batch.complete_normals();
            if key.projected {
                projection::project(&mut batch, whole, self.budget)?;
            }
            let look = &self.looks[key.look];
            for piece in split::split(batch, self.budget)? {
                let rig = key.rigged.then(|| Rig {
                    rows: piece.layers.concat(),
                    morphs: piece.layers.len() as u32 - 1,
                    first_weight: weights_start + key.first_weight.unwrap_or(0),
                });
                let (vertices, indices, bounds) = (piece.vertices, piece.indices, piece.bounds);
                primitives.push(Primitive {
                    mesh: Rc::new(Mesh { vertices, indices, bounds, flat: key.flat, rig }),
                    nodes: key.nodes.iter().map(|&name| name.into()).collect(),
                    material_name: look.name.clone(),
                    material: look.material.clone(),
                    two_sided: look.two_sided,
                    blend: look.blend,
                    sampling: look.sampling,
                });
            }
        }
        Ok(primitives)
    }
}
