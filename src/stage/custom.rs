//! Custom effects on their way from the document to the picture. Only the browser can say whether WGSL compiles, so the
//! page is asked, and the last source that did stays in use meanwhile.

use super::{Stage, event};
use crate::effect::{Effect, ImageState, Stack};
use crate::error::Result;
use crate::frame::surface_shader;
use crate::json::Json;
use std::rc::Rc;

pub struct Custom {
    pub id: String,
    pub good: Option<Rc<Effect>>,
}

/// Tells the page's answer for one source from a late one for another.
fn ticket(effect: &Effect) -> u32 {
    (effect.hash >> 32) as u32
}

impl Stage {
    /// Follows a patch to `customEffects`, and returns the list as it was.
    pub(super) fn review_custom(&mut self, changes: &Json) -> Vec<Custom> {
        let before = std::mem::take(&mut self.custom);
        for custom in &self.scene.custom {
            let good = before.iter().find(|old| old.id == custom.id).and_then(|old| old.good.clone());
            self.custom.push(Custom { id: custom.id.clone(), good });
            if !changes.has(&custom.id) {
                continue;
            }
            self.events.push(match &custom.effect {
                Ok(effect) => event("compile", self.trial(&custom.id, effect)),
                Err(error) => event("error", error.clone().under(&custom.id).under("customEffects").to_json()),
            });
        }
        before
    }

    /// A shader with the effect alone, its source first, and every image there: reading one is not allowed everywhere.
    fn trial(&self, id: &str, effect: &Rc<Effect>) -> Json {
        let material = &self.scene.catalogue.material;
        let mut images = vec![ImageState::default(); material.images().count()];
        images.extend(effect.images().map(|_| ImageState { present: true, ..ImageState::default() }));
        let stack = Stack { effects: vec![material.clone(), effect.clone()], images, ..Stack::default() };
        Json::map([
            ("id", id.into()),
            ("ticket", f64::from(ticket(effect)).into()),
            ("lines", effect.source.split('\n').count().into()),
            ("code", surface_shader(&stack).as_str().into()),
        ])
    }

    /// The page found that this source compiles.
    pub fn compiled(&mut self, id: &str, answered: u32) -> Result {
        let Some(index) = self.scene.custom.iter().position(|custom| custom.id == id) else { return Ok(()) };
        let Some(effect) = self.scene.custom[index].effect.clone().ok().filter(|e| ticket(e) == answered) else {
            return Ok(());
        };
        let before = self.custom[index].good.replace(effect);
        let users = self.slots_where(&|actor| actor.uses_custom);
        self.rebuild(&users).inspect_err(|_| self.custom[index].good = before)
    }
}
