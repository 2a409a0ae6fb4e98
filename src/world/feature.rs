//! The one trait behind which effects with geometry or passes of their own live. The world knows none of them by name.

use super::instance::{Attachment, Instance};
use super::material_resolver::{MaterialResolver, ResolvedInstance, Subject};
use super::object::Object;
use super::objects::Objects;
use super::pointer::Hit;
use crate::effect::{Kind, Params, Values};
use crate::frame::{Batches, Frame};
use crate::ids::{ObjectId, PrimitiveId};
use crate::render::FeaturePasses;
use crate::scene::EffectSettings;
use glam::Vec3;
use std::rc::Rc;

pub trait Feature {
    /// The `@kind` of its effect.
    fn kind(&self) -> Kind;

    /// Reads its effect's values for one primitive. The patch may yet be refused, so this changes nothing.
    fn resolve(&self, target: &mut FeatureTarget) -> Attachment;

    /// An object was added or rebuilt, or its effects have eased. `None` once it is removed.
    fn object_changed(&mut self, _id: ObjectId, _object: Option<&Object>, _batches: &mut Batches) {}

    /// The user has clicked. True if the feature takes the click, which then orders the selection there.
    fn click(&mut self, _hit: &Hit, _object: &Object, _time: f64) -> bool {
        false
    }

    /// A program plays the effect at a point of a primitive that has it.
    fn spawn(&mut self, _host: PrimitiveId, _object: &Object, _point: Vec3, _normal: Vec3, _time: f64) {}

    /// Whether the picture changes as the pointer moves within this instance.
    fn follows_pointer(&self, _instance: &Instance) -> bool {
        false
    }

    /// Before each frame: the last chance to change the batches.
    fn update(&mut self, _objects: &Objects, _batches: &mut Batches, _time: f64) {}

    /// Adds what its passes need to the frame.
    fn plan(&mut self, _view: &FeatureView, _frame: &mut Frame) {}

    /// Whether it changes the picture as the clock runs.
    fn is_animated(&self) -> bool {
        false
    }

    /// Forgets all that the document and the clock alone do not give.
    fn rewind(&mut self) {}

    /// Its half on the GPU, for a new renderer to own.
    fn passes(&self) -> Option<Box<dyn FeaturePasses>> {
        None
    }
}

/// A primitive that has a feature's effect.
pub struct FeatureTarget<'a, 'b> {
    /// It has its model and its placement, but no instances yet.
    pub object: &'a Object,
    pub primitive: usize,
    pub values: &'a Values,
    pub settings: &'a EffectSettings,
    pub(super) effect_id: &'a Rc<str>,
    pub(super) resolver: &'a mut MaterialResolver<'b>,
}

impl FeatureTarget<'_, '_> {
    /// The effect as an ordinary surface effect on a built-in model, for a feature that adds instances of its own.
    pub fn resolve_on(&mut self, built_in_model: &str) -> ResolvedInstance {
        let model = self.resolver.built_in_model(built_in_model);
        let subject = Subject { model: &model, primitive: 0 };
        let mut resolved = self.resolver.resolve_material(subject, &Params::new());
        self.resolver.push_effect(&mut resolved, subject, self.effect_id, self.values, &self.settings.params, None);
        resolved
    }
}

/// What a feature sees of the world when it plans a frame.
pub struct FeatureView<'a> {
    pub objects: &'a Objects,
    pub hovered: Option<Hit>,
    pub time: f64,
}
