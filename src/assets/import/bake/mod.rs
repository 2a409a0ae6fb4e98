//! Turns decoded geometry into the core's meshes. It moves them to model space, merges them to save draw calls,
//! generates missing normals and UVs, and splits what is too large for one buffer binding.

mod batch;
mod geometry;
mod projection;
mod split;

pub use geometry::{Geometry, MorphTarget, Shape};

use crate::assets::Material;
use crate::assets::import::budget::Budget;
use crate::assets::import::failure::Result;
use crate::assets::{Bounds, Mesh, Primitive, Rig, Sampling};
use batch::Batch;
use glam::Affine2;
use std::collections::HashMap;
use std::rc::Rc;

/// A material, with the render state and UV mapping that go with it.
#[derive(Default)]
pub struct MaterialDesc {
    pub name: Option<String>,
    pub material: Material,
    pub two_sided: bool,
    pub blend: bool,
    pub sampling: Sampling,
    /// The set and the transform that make the mesh's UVs.
    pub uv_set: usize,
    pub uv_transform: Affine2,
    pub second_uv_set: Option<usize>,
}

/// Primitives with equal keys are merged.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct BatchKey<'a> {
    pub nodes: Vec<&'a str>,
    /// An index into the baker's materials.
    pub material: usize,
    /// The file has no normals for it.
    pub flat: bool,
    /// The file has no UVs for it.
    pub projected: bool,
    /// It has tangents or second UVs.
    pub has_extras: bool,
    pub rigged: bool,
    /// The index of its first morph weight among all of the model's animated weights.
    pub first_weight: Option<u32>,
}

impl<'a> BatchKey<'a> {
    pub fn unrigged(nodes: Vec<&'a str>, material: usize, geometry: &Geometry) -> BatchKey<'a> {
        let (flat, projected) = (geometry.shape.normals.is_none(), geometry.uvs.is_none());
        BatchKey {
            nodes,
            material,
            flat,
            projected,
            has_extras: geometry.has_extras(),
            rigged: false,
            first_weight: None,
        }
    }
}

pub struct Baker<'a> {
    budget: &'a Budget,
    materials: &'a [MaterialDesc],
    batches: Vec<(BatchKey<'a>, Batch)>,
    batch_indices: HashMap<BatchKey<'a>, usize>,
}

impl<'a> Baker<'a> {
    /// The rough fixed cost of a primitive's description and buffers.
    const PRIMITIVE_BYTES: usize = 4096;

    pub fn new(budget: &'a Budget, materials: &'a [MaterialDesc]) -> Baker<'a> {
        Baker { budget, materials, batches: Vec::new(), batch_indices: HashMap::new() }
    }

    pub fn batch(&mut self, key: BatchKey<'a>) -> Result<&mut Batch> {
        let names: usize = key.nodes.iter().map(|name| name.len() + size_of::<String>()).sum();
        self.budget.reserve_scratch(1, names)?;
        let index = *self.batch_indices.entry(key.clone()).or_insert(self.batches.len());
        if index == self.batches.len() {
            let desc = &self.materials[key.material];
            self.budget.reserve_output(1, Self::PRIMITIVE_BYTES + names + desc.name.as_ref().map_or(0, String::len))?;
            self.batches.push((key, Batch::new(desc.uv_transform)));
        }
        Ok(&mut self.batches[index].1)
    }

    /// `weights_start` is where a frame's morph weights start, counted in floats.
    pub fn finish(self, weights_start: u32) -> Result<Vec<Primitive>> {
        let model_bounds = self.batches.iter().fold(Bounds::EMPTY, |all, (_, batch)| all.union(batch.bounds));
        let mut primitives = Vec::new();
        for (key, mut batch) in self.batches {
            batch.complete_normals();
            if key.projected {
                projection::project(&mut batch, model_bounds, self.budget)?;
            }
            let desc = &self.materials[key.material];
            for piece in split::split(batch, self.budget)? {
                let rig = key.rigged.then(|| Rig {
                    rows: piece.layers.concat(),
                    morphs: piece.layers.len() as u32 - 1,
                    first_weight: weights_start + key.first_weight.unwrap_or(0),
                });
                let (vertices, indices, bounds) = (piece.vertices, piece.indices, piece.bounds);
                primitives.push(Primitive {
                    mesh: Rc::new(Mesh { vertices, indices, bounds, flat: key.flat, rig, extras: piece.extras }),
                    nodes: key.nodes.iter().map(|&name| name.into()).collect(),
                    material_name: desc.name.clone(),
                    material: desc.material.clone(),
                    two_sided: desc.two_sided,
                    blend: desc.blend,
                    sampling: desc.sampling,
                });
            }
        }
        Ok(primitives)
    }
}
