//! Hover and selection, and the effects that ease in and out with them.

use super::cast::PRIMITIVE_BITS;
use super::{Stage, event};
use crate::error::Result;
use crate::json::Json;
use crate::scene::When;
use glam::Vec3;

const EASE_SECONDS: f32 = 0.15;

#[derive(Clone, Copy)]
pub struct Hit {
    pub slot: usize,
    pub primitive: usize,
    pub point: Vec3,
    pub normal: Vec3,
    uv: [f32; 2],
    serial: u32,
}

impl Stage {
    /// Reads what `fs_pick` wrote. None for the background, and for an object that has gone since.
    pub fn hit(&self, words: &[u32]) -> Option<Hit> {
        let &[object, primitive, u, v, x, y, z, normal] = words else { return None };
        let normal = Vec3::from([0, 10, 20].map(|shift| (normal >> shift & 1023) as f32 - 511.0));
        let hit = Hit {
            slot: object.checked_sub(1)? as usize,
            primitive: primitive as usize % (1 << PRIMITIVE_BITS),
            serial: primitive >> PRIMITIVE_BITS,
            point: [x, y, z].map(f32::from_bits).into(),
            normal: normal.normalize_or(Vec3::Y),
            uv: [u, v].map(f32::from_bits),
        };
        self.is_current(&hit).then_some(hit)
    }

    fn is_current(&self, hit: &Hit) -> bool {
        let shows = |actor: &super::Actor| actor.pieces.get(hit.primitive).is_some_and(Option::is_some);
        self.actors.get(hit.slot).is_some_and(|actor| actor.serial == hit.serial && shows(actor))
    }

    pub fn describe_hit(&self, hit: Option<Hit>) -> Json {
        let Some(hit) = hit.filter(|hit| self.is_current(hit)) else { return Json::Null };
        let primitive = &self.actors[hit.slot].asset.model.primitives[hit.primitive];
        Json::map([
            ("object", self.name(hit.slot)),
            ("part", primitive.nodes.first().map(String::as_str).into()),
            ("material", primitive.material_name.as_deref().into()),
            ("point", hit.point.into()),
            ("normal", hit.normal.into()),
            ("uv", Json::numbers(&hit.uv)),
        ])
    }

    /// Stands in for the pointer on an object, or on its first primitive with that name, as the keyboard does.
    pub fn hit_on(&self, object: &str, part: Option<&str>) -> Result<Option<Hit>> {
        let slot = self.scene.find(object)?;
        let (actor, point) = (&self.actors[slot], self.bounds_of(slot, part)?.center());
        let primitives = &actor.asset.model.primitives;
        let named = |index: &usize| part.is_none_or(|part| primitives[*index].names().any(|name| name == part));
        let hit = |primitive| Hit { slot, primitive, point, normal: Vec3::Y, uv: [0.5; 2], serial: actor.serial };
        Ok(actor.pieces().map(|entry| entry.0).find(named).map(hit))
    }

    /// True if the picture may change.
    pub fn hover(&mut self, hit: Option<Hit>) -> bool {
        let before = std::mem::replace(&mut self.hovered, hit);
        let place = |hit: Option<Hit>| hit.map(|hit| (hit.slot, hit.serial, hit.primitive));
        if place(before) == place(hit) {
            return before.map(|hit| hit.point) != hit.map(|hit| hit.point) && self.touches_grass();
        }
        for hit in [before, hit].iter().flatten() {
            self.start_easing(&[hit.slot]);
        }
        let (old, new) = (self.describe_hit(before), self.describe_hit(hit));
        if hit.is_none() || ["object", "part"].iter().any(|key| old.get(key) != new.get(key)) {
            self.events.push(event("hover", new));
        }
        true
    }

    /// What a click does: plays a marker and sends the selection there, or selects.
    pub fn click(&mut self, hit: Option<Hit>, adding: bool) {
        let mut slots = if adding { self.selection.clone() } else { Vec::new() };
        if let Some(hit) = hit {
            let actor = &self.actors[hit.slot];
            let style = actor.pieces[hit.primitive].as_ref().and_then(|piece| piece.marker.as_ref());
            let waits = style.is_some_and(|style| style.needs_selection && !actor.selected);
            if !waits && self.mark(hit.slot, hit.primitive, hit.point, hit.normal) {
                return;
            }
            match slots.iter().position(|slot| *slot == hit.slot) {
                Some(index) => drop(slots.remove(index)),
                None => slots.push(hit.slot),
            }
        }
        self.select_slots(&slots);
    }

    pub fn select(&mut self, names: &Json) -> Result {
        let mut slots = Vec::new();
        for name in names.items() {
            slots.push(self.scene.find(name.text().unwrap_or_default())?);
        }
        self.select_slots(&slots);
        Ok(())
    }

    fn select_slots(&mut self, slots: &[usize]) {
        let before = std::mem::take(&mut self.selection);
        for &slot in &before {
            self.actors[slot].selected = false;
        }
        for &slot in slots {
            if !std::mem::replace(&mut self.actors[slot].selected, true) {
                self.selection.push(slot);
            }
        }
        if before != self.selection {
            self.start_easing(&before);
            self.start_easing(slots);
            self.events.push(event("select", self.selected_names()));
        }
    }

    pub fn selected_names(&self) -> Json {
        Json::List(self.selection.iter().map(|&slot| self.name(slot)).collect())
    }

    /// Lets go of objects that a patch took away.
    pub(super) fn drop_lost_focus(&mut self) {
        if self.hovered.is_some_and(|hit| !self.is_current(&hit)) {
            self.hover(None);
        }
        let kept: Vec<usize> = self.selection.iter().copied().filter(|&slot| self.actors[slot].selected).collect();
        self.select_slots(&kept);
    }

    pub(super) fn ease_all(&mut self, seconds: f32) {
        for slot in std::mem::take(&mut self.easing) {
            self.actors[slot].easing = false;
            if self.ease(slot, seconds / EASE_SECONDS) {
                self.start_easing(&[slot]);
            }
        }
    }

    pub(super) fn start_easing(&mut self, slots: &[usize]) {
        for &slot in slots {
            if !std::mem::replace(&mut self.actors[slot].easing, true) {
                self.easing.push(slot);
            }
        }
    }

    /// Moves an actor's effects by `step` toward where they belong, and writes their weights. True if any is not there.
    pub(super) fn ease(&mut self, slot: usize, step: f32) -> bool {
        let actor = &mut self.actors[slot];
        let primitives = &actor.asset.model.primitives;
        let hovered = self.hovered.filter(|hit| hit.slot == slot).and_then(|hit| primitives.get(hit.primitive));
        let mut unsettled = false;
        for (piece, own) in actor.pieces.iter_mut().zip(primitives) {
            let Some(piece) = piece else { continue };
            for trigger in &mut piece.triggers {
                let on_part = hovered.is_some_and(|under| match &trigger.part {
                    Some(part) => under.names().any(|name| name == part),
                    None => under.nodes.first() == own.nodes.first(),
                });
                let (by_selection, by_pointer) = match trigger.when {
                    When::Hover => (false, hovered.is_some()),
                    When::HoverPart => (false, on_part),
                    When::Selected => (actor.selected, false),
                    When::Active => (actor.selected, hovered.is_some()),
                    When::Always | When::Never => (true, false),
                };
                let goal = f32::from(by_selection || by_pointer);
                let step = if trigger.when == When::Always { 1.0 } else { step };
                trigger.level = goal.min(trigger.level + step).max(trigger.level - step);
                unsettled |= trigger.level != goal;
                let weight = trigger.level * trigger.level * (3.0 - 2.0 * trigger.level);
                if let Some(word) = trigger.word {
                    let in_picks = if by_selection { weight } else { 0.0 };
                    let words = &mut self.batches[piece.batch].edit(piece.instance)[word..word + 2];
                    words.copy_from_slice(&[weight.to_bits(), in_picks.to_bits()]);
                } else if let Some(outline) = &mut piece.outline {
                    outline.weight = weight;
                    if weight > 0.0 && !std::mem::replace(&mut actor.outlined, true) {
                        self.outlined.push(slot);
                    }
                }
            }
        }
        unsettled
    }
}
