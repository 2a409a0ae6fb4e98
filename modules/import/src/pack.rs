//! Writes what `shaderyard::model::packed` reads.

use crate::Imported;
use crate::values::without_nulls;
use bytemuck::Pod;
use shaderyard::json::Json;
use shaderyard::model::{Clip, Model, Primitive};
use std::collections::HashSet;

pub struct Packed<'a> {
    pub description: Json,
    /// Joined end to end, these are the bytes. They are left apart so that they are copied only once.
    pub blocks: Vec<&'a [u8]>,
    pub length: usize,
}

pub fn pack(model: &Model) -> Packed<'_> {
    let mut packed = Packed { description: Json::Null, blocks: Vec::new(), length: 0 };
    packed.description = Json::map([
        ("primitives", Json::List(model.primitives.iter().map(|primitive| packed.primitive(primitive)).collect())),
        ("clips", Json::List(model.clips.iter().map(clip).collect())),
        ("poses", packed.array(&model.poses.rows)),
        ("stride", count(model.poses.stride)),
    ]);
    packed
}

/// What `addAsset` tells its caller.
pub fn info(imported: &Imported) -> Json {
    let model = &imported.model;
    let mut seen = HashSet::new();
    let parts: Vec<_> = model.part_names().into_iter().filter(|name| seen.insert(*name)).collect();
    Json::map([
        ("triangles", model.primitives.iter().map(|primitive| primitive.mesh.triangles()).sum::<usize>().into()),
        ("bounds", imported.bounds.to_json()),
        ("parts", Json::texts(&parts)),
        ("animations", Json::List(model.clips.iter().map(|clip| clip.name.as_str().into()).collect())),
    ])
}

impl<'a> Packed<'a> {
    fn array<T: Pod>(&mut self, items: &'a [T]) -> Json {
        let start = self.length;
        self.blocks.push(bytemuck::cast_slice(items));
        self.length += size_of_val(items);
        Json::List(vec![start.into(), self.length.into()])
    }

    fn primitive(&mut self, primitive: &'a Primitive) -> Json {
        let mesh = &primitive.mesh;
        let rig = mesh.rig.as_ref();
        without_nulls(vec![
            ("nodes", Json::texts(&primitive.nodes)),
            ("materialName", primitive.material_name.as_deref().into()),
            ("material", primitive.material.clone()),
            ("twoSided", primitive.two_sided.into()),
            ("blend", primitive.blend.into()),
            ("wrap", Json::numbers(&primitive.sampling.wrap.map(f32::from))),
            ("nearest", primitive.sampling.nearest.into()),
            ("vertices", self.array(&mesh.vertices)),
            ("indices", self.array(&mesh.indices)),
            ("min", mesh.bounds.min.into()),
            ("max", mesh.bounds.max.into()),
            ("flat", mesh.flat.into()),
            ("rig", rig.map(|rig| self.array(&rig.rows)).into()),
            ("morphs", rig.map(|rig| count(rig.morphs)).into()),
            ("firstWeight", rig.map(|rig| count(rig.first_weight)).into()),
        ])
    }
}

fn clip(clip: &Clip) -> Json {
    Json::map([
        ("name", clip.name.as_str().into()),
        ("duration", clip.duration.into()),
        ("firstFrame", count(clip.first_frame)),
        ("frames", count(clip.frames)),
        ("min", clip.bounds.min.into()),
        ("max", clip.bounds.max.into()),
    ])
}

fn count(value: u32) -> Json {
    f64::from(value).into()
}
