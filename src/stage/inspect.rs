//! Answers about where things are.

use super::{Stage, Viewport};
use crate::error::Result;
use crate::json::Json;
use crate::model::{Bounds, Mesh};
use crate::text::names;
use glam::{Vec3, Vec4Swizzles};

impl Stage {
    /// In the world, at rest.
    pub fn bounds_of(&self, slot: usize, part: Option<&str>) -> Result<Bounds> {
        let actor = &self.actors[slot];
        let model = &actor.asset.model;
        if let Some(part) = part {
            Json::from(part).check_choice("part", &model.part_names())?;
        }
        let named = model.primitives.iter().filter(|own| part.is_none_or(|part| own.names().any(|name| name == part)));
        Ok(named.fold(Bounds::EMPTY, |all, own| all.union(own.mesh.bounds)).transformed(&actor.world_from_mesh()))
    }

    pub fn inspect(&self, object: &str) -> Result<Json> {
        let slot = self.scene.find(object)?;
        let actor = &self.actors[slot];
        let model = &actor.asset.model;
        Ok(Json::map([
            ("position", actor.placement.position.into()),
            ("rotation", actor.placement.rotation.into()),
            ("scale", actor.placement.scale.into()),
            ("bounds", self.bounds_of(slot, None)?.to_json()),
            ("parts", Json::texts(&model.part_names())),
            ("animations", Json::texts(&model.clip_names())),
            ("triangles", actor.asset.triangles.into()),
            ("textured", model.primitives.iter().any(|primitive| primitive.material.has("map")).into()),
        ]))
    }

    /// For the brush: the object's transform and, for each primitive that shows, where its mesh lies in memory.
    pub fn meshes(&self, object: &str) -> Result<Json> {
        let actor = &self.actors[self.scene.find(object)?];
        let mut primitives = Vec::new();
        for (index, _) in actor.pieces() {
            let primitive = &actor.asset.model.primitives[index];
            let Mesh { vertices, indices, .. } = &*primitive.mesh;
            primitives.push(Json::List(vec![
                Json::texts(&names(primitive.names())),
                primitive.material.get("map").clone(),
                vertices.as_ptr().addr().into(),
                size_of_val(&vertices[..]).into(),
                indices.as_ptr().addr().into(),
                indices.len().into(),
            ]));
        }
        Ok(Json::List(vec![Json::numbers(&actor.world_from_mesh().to_cols_array()), Json::List(primitives)]))
    }

    /// `target` is a point, or `{ object, part }` for the middle of that.
    pub fn project(&self, target: &Json, viewport: Viewport) -> Result<Json> {
        let point: Vec3 = match target.get("object").text() {
            Some(object) => self.bounds_of(self.scene.find(object)?, target.get("part").text())?.center(),
            None => target.point()?,
        };
        let uniform = self.uniform(viewport);
        let clip = uniform.clip_from_world * point.extend(1.0);
        let pixel = uniform.pixel(clip.xy() / clip.w.abs().max(1e-9));
        let visible = clip.xy().abs().max_element() <= clip.w && clip.w > 0.0;
        Ok(Json::map([("x", pixel.x.into()), ("y", pixel.y.into()), ("visible", visible.into())]))
    }
}
