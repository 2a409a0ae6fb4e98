//! What the pointer is over, and what is selected.

use super::objects::Objects;
use crate::frame::PickedPixel;
use crate::frame::record::Identity;
use crate::ids::{ObjectId, ObjectSet, PrimitiveId};
use crate::scene::Scene;
use glam::{Vec2, Vec3};
use serde::Serialize;
use std::rc::Rc;
use ts_rs::TS;

/// A point on an object's surface.
#[derive(Clone, Copy)]
pub struct Hit {
    pub primitive: PrimitiveId,
    pub point: Vec3,
    pub normal: Vec3,
    uv: Vec2,
    generation: u32,
}

#[derive(Debug, PartialEq, Serialize, TS)]
#[ts(rename = "Hit")]
pub struct HitReport {
    pub object: Rc<str>,
    /// The nearest named node.
    pub part: Option<String>,
    pub material: Option<String>,
    #[ts(type = "Vec3")]
    pub point: Vec3,
    #[ts(type = "Vec3")]
    pub normal: Vec3,
    #[ts(type = "Vec2")]
    pub uv: Vec2,
}

impl Hit {
    /// None for the background, and for what has gone since the pixel was drawn.
    pub(super) fn new(pixel: &PickedPixel, objects: &Objects) -> Option<Hit> {
        let Identity { primitive, generation } = Identity::unpack(pixel.identity)?;
        let hit = Hit { primitive, generation, point: pixel.point, normal: pixel.unpack_normal(), uv: pixel.uv };
        hit.is_current(objects).then_some(hit)
    }

    pub(super) fn is_current(&self, objects: &Objects) -> bool {
        objects.instance(self.primitive).is_some() && objects[self.primitive.object].generation == self.generation
    }

    pub(super) fn report(&self, scene: &Scene, objects: &Objects) -> Option<HitReport> {
        let PrimitiveId { object, index } = self.primitive;
        let primitive = &objects.get(object).filter(|_| self.is_current(objects))?.model.model.primitives[index];
        Some(HitReport {
            object: scene.name(object).clone(),
            part: primitive.nodes.first().cloned(),
            material: primitive.material_name.clone(),
            point: self.point,
            normal: self.normal,
            uv: self.uv,
        })
    }

    pub(super) fn identity(&self) -> Identity {
        Identity { primitive: self.primitive, generation: self.generation }
    }
}

/// The selected objects, in the order in which they were chosen. Each object's `is_selected` mirrors it.
#[derive(Default)]
pub(super) struct Selection {
    pub ids: ObjectSet,
}

impl Selection {
    /// Gives the objects that were selected before, unless nothing has changed.
    pub fn replace(&mut self, ids: ObjectSet, objects: &mut Objects) -> Option<ObjectSet> {
        if self.ids.iter().eq(&ids) {
            return None;
        }
        self.ids.iter().for_each(|&id| objects[id].is_selected = false);
        ids.iter().for_each(|&id| objects[id].is_selected = true);
        Some(std::mem::replace(&mut self.ids, ids))
    }

    /// What a click on an object, or on nothing, would select. With `adding`, it adds the object or takes it away.
    pub fn after_click(&self, clicked: Option<ObjectId>, adding: bool) -> ObjectSet {
        let mut ids = if adding { self.ids.clone() } else { ObjectSet::default() };
        if let Some(id) = clicked
            && !ids.shift_remove(&id)
        {
            ids.insert(id);
        }
        ids
    }

    /// Lets go of objects that a patch has removed.
    pub fn drop_removed(&mut self, objects: &Objects) {
        self.ids.retain(|&id| objects.get(id).is_some_and(|object| object.is_selected));
    }

    pub fn names(&self, scene: &Scene) -> Vec<Rc<str>> {
        self.ids.iter().map(|&id| scene.name(id).clone()).collect()
    }
}
