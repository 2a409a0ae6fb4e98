//! Custom effects on their way from the document to the picture. Only the browser can say whether WGSL compiles, so the
//! page is asked, and the last source that did stays in use meanwhile.

use super::dress::MOST_IMAGES;
use super::{Stage, event};
use crate::effect::{Effect, ImageState, Stack, line_breaks};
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
        for index in 0..effect.images().count() {
            images.push(ImageState { present: index < MOST_IMAGES, ..ImageState::default() });
        }
        let stack = Stack { effects: vec![material.clone(), effect.clone()], images, ..Stack::default() };
        Json::map([
            ("id", id.into()),
            ("ticket", f64::from(ticket(effect)).into()),
            ("lines", (line_breaks(&effect.source) + 1).into()),
            ("images", effect.images().count().min(MOST_IMAGES).into()),
            ("code", surface_shader(&stack).as_str().into()),
        ])
    }

    /// The effect and its place, if the source that the page answers for is still the document's.
    pub fn on_trial(&self, id: &str, answered: u32) -> Option<(usize, Rc<Effect>)> {
        let index = self.scene.custom.iter().position(|custom| custom.id == id)?;
        Some((index, self.scene.custom[index].effect.clone().ok().filter(|effect| ticket(effect) == answered)?))
    }

    /// The page found that this source compiles.
    pub fn compiled(&mut self, id: &str, answered: u32) -> Result {
        let Some((index, effect)) = self.on_trial(id, answered) else { return Ok(()) };
        let before = self.custom[index].good.replace(effect);
        let users = self.slots_where(&|actor| actor.uses_custom);
        self.rebuild(&users).inspect_err(|_| self.custom[index].good = before)
    }
}
