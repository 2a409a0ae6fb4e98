//! Answers to the page's questions about where an object is and what it is made of.

use super::object::Object;
use super::pose::Playhead;
use crate::assets::{Bounds, ImageRef, ModelInfo, Vertex};
use crate::error::{Fault, Result};
use crate::frame::record::Identity;
use crate::frame::{FrameUniform, PickedPixel};
use crate::ids::{ObjectId, PrimitiveId};
use crate::scene::SceneObject;
use glam::{Mat3, Vec2, Vec3, Vec4Swizzles};
use serde::Serialize;
use serde_json::{Map, Value, json};
use ts_rs::TS;

#[derive(Debug, Serialize, TS)]
pub struct Inspection {
    #[ts(type = "Vec3")]
    pub position: Vec3,
    #[ts(type = "Vec3")]
    pub rotation: Vec3,
    #[ts(type = "Vec3")]
    pub scale: Vec3,
    /// Whether the model has a colour map of its own.
    pub textured: bool,
    #[serde(flatten)]
    pub model: ModelInfo,
}

/// A place on the canvas, in CSS pixels.
#[derive(Debug, Serialize, TS)]
pub struct Projection {
    pub x: f32,
    pub y: f32,
    /// It is inside the view, hidden or not.
    pub visible: bool,
}

/// A primitive that shows, with the object's `parts` taken into account.
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct PrimitiveInfo {
    pub index: usize,
    /// The names that address it, weakest first.
    pub names: Vec<String>,
    pub triangles: usize,
    pub pickable: bool,
    /// Its model's colour map: a built-in name, or the number of an image that came with the model.
    #[ts(type = "string | number | null")]
    pub own_map: Value,
    /// As JSON: the `material` that the document sets for it, and the values of the `effects` that apply to it.
    pub settings: String,
}

impl Projection {
    pub fn of(point: Vec3, camera: &FrameUniform) -> Projection {
        let clip = camera.clip_from_world * point.extend(1.0);
        let Vec2 { x, y } = camera.pixel(clip.xy() / clip.w.abs().max(1e-9));
        Projection { x, y, visible: clip.xy().abs().max_element() <= clip.w && clip.w > 0.0 }
    }
}

impl Inspection {
    pub fn of(object: &Object) -> Inspection {
        let model = &object.model.model;
        Inspection {
            position: object.placement.position,
            rotation: object.placement.rotation,
            scale: object.placement.scale,
            textured: model.primitives.iter().any(|primitive| primitive.material.map.is_some()),
            model: model.info(object.model.bounds.transformed(&object.world_from_mesh())),
        }
    }
}

impl PrimitiveInfo {
    pub fn list(object: &Object, settings: &SceneObject) -> Vec<PrimitiveInfo> {
        let describe = |index: usize| {
            let primitive = &object.model.model.primitives[index];
            let own_map = match &primitive.material.map {
                Some(ImageRef::Named(name)) => name.as_str().into(),
                Some(ImageRef::Own(number)) => (*number).into(),
                None => Value::Null,
            };
            let (names, triangles) = (primitive.names().map(String::from).collect(), primitive.mesh.triangles());
            let part = settings.part_for(primitive);
            let applied = part.effects.iter().filter(|(_, effect)| effect.applies_to(primitive));
            let effects: Map<_, _> = applied.map(|(id, effect)| (id.clone(), effect.params.clone().into())).collect();
            let settings = json!({ "material": part.material, "effects": effects }).to_string();
            PrimitiveInfo { index, names, triangles, pickable: part.pickable.unwrap_or(true), own_map, settings }
        };
        object.visible().map(|(index, _)| describe(index)).collect()
    }
}

/// Of an object or of one of its parts: in the world.
pub fn bounds_of(object: &Object, part: Option<&str>, playhead: Playhead) -> Result<Bounds> {
    let model = &object.model.model;
    if let Some(part) = part.filter(|part| !object.model.has_part(part)) {
        return Err(Fault::unknown("part", part, model.part_names()).into());
    }
    let named =
        (0..model.primitives.len()).filter(|&index| part.is_none_or(|part| model.primitives[index].has_name(part)));
    let bounds = named.fold(Bounds::EMPTY, |all, index| all.union(playhead.bounds(object, index)));
    Ok(bounds.transformed(&object.world_from_mesh()))
}

/// What a pick would give at a point of an object or a part. The keyboard points with these.
pub fn pixel_on(id: ObjectId, object: &Object, part: Option<&str>, point: Vec3) -> PickedPixel {
    let is_named = |index: &usize| part.is_none_or(|part| object.model.model.primitives[*index].has_name(part));
    let Some(index) = object.visible().map(|(index, _)| index).find(is_named) else {
        return PickedPixel::default();
    };
    let identity = Identity { primitive: PrimitiveId { object: id, index }, generation: object.generation };
    PickedPixel { identity: identity.pack(), uv: Vec2::splat(0.5), point, normal: PickedPixel::NORMAL_UP }
}

/// Of some of an object's primitives, the one on whose surface a point most likely lies, and the normal there.
pub fn nearest_surface(object: &Object, among: impl Iterator<Item = usize>, point: Vec3) -> Option<(usize, Vec3)> {
    let mesh_from_world = object.world_from_mesh().inverse();
    let local = mesh_from_world.transform_point3(point);
    let vertices = among.flat_map(|index| object.model.mesh(index).vertices.iter().map(move |vertex| (index, vertex)));
    let candidates = vertices.map(|(index, vertex)| {
        let (normal, gap) = (Vertex::unpack_normal(vertex.normal), local - vertex.position);
        // Among a box's corners, this finds one of the face that the point lies in.
        (gap.length() + 4.0 * gap.dot(normal).abs(), index, normal)
    });
    let (_, index, normal) = candidates.min_by(|a, b| a.0.total_cmp(&b.0))?;
    Some((index, (Mat3::from(mesh_from_world.matrix3).transpose() * normal).normalize_or(Vec3::Y)))
}
