//! Custom effects on their way from the document to the picture. Only the browser can say whether WGSL compiles, so the
//! page is asked, and the last source that did stays in use meanwhile.

use super::events::Event;
use crate::effect::Effect;
use crate::scene::CheckedPatch;
use std::rc::Rc;

/// In the order in which they apply.
#[derive(Clone, Default)]
pub struct CustomEffects {
    pub all: Vec<CustomEffectState>,
    /// Counts edits, to tell the page's answer for one source from a late one for another.
    revisions: u32,
}

#[derive(Clone)]
pub struct CustomEffectState {
    pub id: Rc<str>,
    /// The document's source, if that parses.
    pub latest: Option<Rc<Effect>>,
    /// The last version that compiled.
    pub compiled: Option<Rc<Effect>>,
    revision: u32,
}

impl CustomEffects {
    /// The list as it will be after a patch, and the events that the patch then causes.
    pub fn after(&self, patch: &CheckedPatch) -> (CustomEffects, Vec<Event>) {
        let (mut after, mut events) = (CustomEffects { all: Vec::new(), revisions: self.revisions }, Vec::new());
        for custom in &patch.custom_effects {
            let before = self.all.iter().find(|state| state.id == custom.id);
            if let Some(state) = before.filter(|_| !patch.sets_source_of(&custom.id)) {
                after.all.push(state.clone());
                continue;
            }
            after.revisions += 1;
            let (id, revision) = (custom.id.clone(), after.revisions);
            events.push(match &custom.effect {
                Ok(_) => Event::Compile { id: id.clone(), revision },
                Err(error) => Event::Error(error.clone().under(&id).under("customEffects").report()),
            });
            let compiled = before.and_then(|state| state.compiled.clone());
            after.all.push(CustomEffectState { id, latest: custom.effect.clone().ok(), compiled, revision });
        }
        (after, events)
    }

    /// The effect that a `Compile` event was about, unless its source has been replaced since.
    pub fn awaiting(&self, revision: u32) -> Option<&Rc<Effect>> {
        self.all.iter().find(|state| state.revision == revision)?.latest.as_ref()
    }

    /// The list once that effect has compiled, and its id.
    pub fn with_compiled(&self, revision: u32) -> Option<(CustomEffects, Rc<str>)> {
        let mut after = self.clone();
        let state = after.all.iter_mut().find(|state| state.revision == revision)?;
        state.compiled = Some(state.latest.clone()?);
        let id = state.id.clone();
        Some((after, id))
    }
}
