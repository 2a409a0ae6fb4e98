//! Carries phases from an instance's old record to its new one, so that a change of speed makes no jump.

use crate::effect::Phase;
use crate::frame::{BatchKey, record};

/// True if any phase is then no longer rate × time.
pub fn carry_phases(
    (key, record): (&BatchKey, &mut [u32]),
    (old_key, old_record): (&BatchKey, &[u32]),
    same_clip: bool,
    time: f64,
) -> bool {
    let mut is_shifted = false;
    let mut carry = |to: usize, from: usize| {
        let phase = Phase::read(&record[to..]).continuing(Phase::read(&old_record[from..]), time);
        phase.write(&mut record[to..]);
        is_shifted |= phase.is_anchored();
    };
    if same_clip {
        carry(record::AGE * 4, record::AGE * 4);
    }
    let old_effects = &old_key.stack.effects;
    for (index, effect) in key.stack.effects.iter().enumerate() {
        // Its own place first: two custom effects may have one source.
        let in_place = (old_effects.get(index) == Some(effect)).then_some(index);
        let moved = || old_effects.iter().position(|old| old == effect);
        // An edited custom effect is a new one with the same title.
        let edited = || old_effects.iter().position(|old| !old.title.is_empty() && old.title == effect.title);
        let Some(old_index) = in_place.or_else(moved).or_else(edited) else { continue };
        for param in effect.params.iter().filter(|param| param.rate) {
            let Some(old_param) = old_effects[old_index].param(&param.name).filter(|old| old.rate) else { continue };
            let (to, from) = (key.first_word(index) + param.word, old_key.first_word(old_index) + old_param.word);
            for axis in 0..param.component_count().min(old_param.component_count()) {
                carry(to + axis * 4, from + axis * 4);
            }
        }
    }
    is_shifted
}
