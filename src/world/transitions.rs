//! Eases effects in and out as the pointer and the selection change.

use super::object::Object;
use crate::frame::{Batches, record};
use crate::scene::When;

pub const TRANSITION_SECONDS: f32 = 0.15;

/// Moves an object's transitions by `step` toward where they belong, and writes their weights. `hovered` is the index
/// of its primitive under the pointer. True while any has yet to arrive.
pub fn ease(object: &mut Object, hovered: Option<usize>, step: f32, batches: &mut Batches) -> bool {
    let primitives = &object.model.model.primitives;
    let hovered = hovered.and_then(|index| primitives.get(index));
    let mut is_moving = false;
    for (instance, primitive) in object.instances.iter_mut().zip(primitives) {
        let Some(instance) = instance else { continue };
        for transition in &mut instance.state.transitions {
            let is_on_part = hovered.is_some_and(|hovered| match &transition.part {
                Some(part) => hovered.has_name(part),
                None => hovered.nodes.first() == primitive.nodes.first(),
            });
            let (by_selection, by_pointer) = match transition.when {
                When::Hover => (false, hovered.is_some()),
                When::HoverPart => (false, is_on_part),
                When::Selected => (object.is_selected, false),
                When::Active => (object.is_selected, hovered.is_some()),
                When::Always | When::Never => unreachable!("these have no transition"),
            };
            let goal = f32::from(by_selection || by_pointer);
            transition.progress = goal.clamp(transition.progress - step, transition.progress + step);
            is_moving |= transition.progress != goal;
            if let Some(word) = transition.word {
                // Picks ignore what hovering does, or an effect that cuts holes would flicker under the pointer.
                let picked = if by_selection { transition.weight() } else { 0.0 };
                let words = &mut batches[instance.batch].record_mut(instance.index)[word..];
                record::set_weights(words, transition.weight(), picked);
            }
        }
    }
    is_moving
}
