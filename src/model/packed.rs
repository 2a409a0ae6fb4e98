//! A model as it crosses from the importer's worker to the core: a small description, and one block of bytes that
//! its arrays are cut from. `modules/import/src/pack.rs` writes both.

use super::{Bounds, Clip, Mesh, Model, Poses, Primitive, Rig, Sampling};
use crate::json::Json;
use bytemuck::Pod;
use std::rc::Rc;

/// Fills a slice from this offset on. The block stays outside the wasm, whose memory would never shrink again.
pub type Bytes<'a> = &'a dyn Fn(u32, &mut [u8]);

pub fn unpack(description: &Json, bytes: Bytes) -> Model {
    let mut model = Model::default();
    for primitive in description.get("primitives").items() {
        let mut nodes = Vec::new();
        for node in primitive.get("nodes").items() {
            nodes.push(node.text().unwrap_or_default().into());
        }
        let wrap = primitive.get("wrap");
        model.primitives.push(Primitive {
            mesh: Rc::new(mesh(primitive, bytes)),
            nodes,
            material_name: primitive.get("materialName").text().map(Into::into),
            material: primitive.get("material").clone(),
            two_sided: primitive.get("twoSided").flag(false),
            blend: primitive.get("blend").flag(false),
            sampling: Sampling {
                wrap: [whole(wrap.at(0)) as u8, whole(wrap.at(1)) as u8],
                nearest: primitive.get("nearest").flag(false),
            },
        });
    }
    for clip in description.get("clips").items() {
        model.clips.push(Clip {
            name: clip.get("name").text().unwrap_or_default().into(),
            duration: clip.get("duration").float(0.0),
            first_frame: whole(clip.get("firstFrame")),
            frames: whole(clip.get("frames")),
            bounds: bounds(clip),
        });
    }
    let rows = array(description.get("poses"), bytes);
    model.poses = Rc::new(Poses { stride: whole(description.get("stride")), rows });
    model
}

fn mesh(primitive: &Json, bytes: Bytes) -> Mesh {
    let rig = primitive.get("rig");
    Mesh {
        vertices: array(primitive.get("vertices"), bytes),
        indices: array(primitive.get("indices"), bytes),
        bounds: bounds(primitive),
        flat: primitive.get("flat").flag(false),
        rig: (!rig.is_null()).then(|| Rig {
            rows: array(rig, bytes),
            morphs: whole(primitive.get("morphs")),
            first_weight: whole(primitive.get("firstWeight")),
        }),
    }
}

fn bounds(owner: &Json) -> Bounds {
    Bounds { min: owner.get("min").vec3(f32::MAX), max: owner.get("max").vec3(f32::MIN) }
}

fn whole(value: &Json) -> u32 {
    value.number().unwrap_or(0.0) as u32
}

/// `range` is the first byte and the one after the last.
fn array<T: Pod>(range: &Json, bytes: Bytes) -> Vec<T> {
    let (start, end) = (whole(range.at(0)), whole(range.at(1)));
    let mut items = bytemuck::zeroed_vec((end - start) as usize / size_of::<T>());
    bytes(start, bytemuck::cast_slice_mut(&mut items));
    items
}
