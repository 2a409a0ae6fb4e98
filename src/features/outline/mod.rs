//! Outlines. `plan` lists what is outlined in a frame, and `passes` draws the lines over the finished picture.

mod passes;
mod plan;

pub use passes::{FloodStep, flood_shader, mask_shader};
pub use plan::{OutlinePlan, OutlineStyle};

use crate::effect::Kind;
use crate::frame::{Batches, Frame};
use crate::ids::{ObjectId, ObjectSet};
use crate::render::FeaturePasses;
use crate::world::{Attachment, Feature, FeatureTarget, FeatureView, Object};

#[derive(Default)]
pub struct Outlines {
    /// The objects whose outline shows. Many more may have one that waits for the pointer.
    showing: ObjectSet,
}

impl Feature for Outlines {
    fn kind(&self) -> Kind {
        Kind::Outline
    }

    fn resolve(&self, target: &mut FeatureTarget) -> Attachment {
        Attachment::new(OutlineStyle::new(target.values))
    }

    fn object_changed(&mut self, id: ObjectId, object: Option<&Object>, _: &mut Batches) {
        if object.is_some_and(|object| plan::outlined(object).next().is_some()) {
            self.showing.insert(id);
        } else {
            self.showing.swap_remove(&id);
        }
    }

    fn plan(&mut self, view: &FeatureView, frame: &mut Frame) {
        if let Some(plan) = OutlinePlan::new(self.showing.iter().map(|&id| &view.objects[id]), frame) {
            frame.add_plan(plan);
        }
    }

    fn passes(&self) -> Option<Box<dyn FeaturePasses>> {
        Some(Box::new(passes::OutlinePasses::default()))
    }
}
