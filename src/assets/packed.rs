//! A model as it crosses from the importer's worker to the core: a small description in postcard's format, and one
//! block of bytes with all its arrays end to end.

use super::bounds::Bounds;
use super::mesh::{Mesh, Rig};
use super::model::{Model, Poses};
use bytemuck::{Pod, cast_slice, cast_slice_mut};
use serde::{Deserialize, Serialize};
use std::rc::Rc;

pub struct Packed<'a> {
    pub description: Vec<u8>,
    /// Joined end to end, these are the block. They are left apart so that they are copied only once.
    pub arrays: Vec<&'a [u8]>,
}

/// What `Model` leaves out when it is serialized, with lengths in place of arrays.
#[derive(Serialize, Deserialize)]
struct Lengths {
    meshes: Vec<MeshLengths>,
    pose_stride: u32,
    pose_rows: usize,
}

#[derive(Serialize, Deserialize)]
struct MeshLengths {
    vertices: usize,
    indices: usize,
    extras: usize,
    bounds: Bounds,
    flat: bool,
    /// Its rows, morph targets and first weight.
    rig: Option<(usize, u32, u32)>,
}

pub fn pack(model: &Model) -> Packed<'_> {
    let (mut arrays, mut meshes) = (Vec::new(), Vec::new());
    for primitive in &model.primitives {
        let Mesh { vertices, indices, bounds, flat, rig, extras } = &*primitive.mesh;
        arrays.extend([cast_slice::<_, u8>(vertices), cast_slice(indices), cast_slice(extras)]);
        arrays.extend(rig.iter().map(|rig| cast_slice(&rig.rows)));
        let rig = rig.as_ref().map(|rig| (rig.rows.len(), rig.morphs, rig.first_weight));
        meshes.push(MeshLengths {
            vertices: vertices.len(),
            indices: indices.len(),
            extras: extras.len(),
            bounds: *bounds,
            flat: *flat,
            rig,
        });
    }
    arrays.push(cast_slice(&model.poses.rows));
    let lengths = Lengths { meshes, pose_stride: model.poses.stride, pose_rows: model.poses.rows.len() };
    Packed { description: postcard::to_allocvec(&(model, lengths)).expect("a model is plain data"), arrays }
}

/// `read` fills a slice with the block's next bytes. The block stays outside the wasm, whose memory never shrinks.
pub fn unpack(description: &[u8], read: &mut dyn FnMut(&mut [u8])) -> Model {
    let (mut model, lengths): (Model, Lengths) = postcard::from_bytes(description).expect("`pack` wrote it");
    for (primitive, mesh) in model.primitives.iter_mut().zip(lengths.meshes) {
        primitive.mesh = Rc::new(Mesh {
            vertices: next_array(mesh.vertices, read),
            indices: next_array(mesh.indices, read),
            extras: next_array(mesh.extras, read),
            bounds: mesh.bounds,
            flat: mesh.flat,
            rig: mesh.rig.map(|(rows, morphs, first_weight)| Rig {
                rows: next_array(rows, read),
                morphs,
                first_weight,
            }),
        });
    }
    model.poses = Rc::new(Poses { stride: lengths.pose_stride, rows: next_array(lengths.pose_rows, read) });
    model
}

fn next_array<T: Pod>(length: usize, read: &mut dyn FnMut(&mut [u8])) -> Vec<T> {
    let mut items = bytemuck::zeroed_vec(length);
    read(cast_slice_mut(&mut items));
    items
}
