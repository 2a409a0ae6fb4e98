//! Keeps the actors and their batches in step with the document.

use super::Stage;
use super::actor::{Actor, Cost, Piece, Placement, carry_phases};
use super::dress::{Dresser, Plan};
use super::library::{Asset, Medium, Resource};
use crate::effect::Phase;
use crate::error::{Error, Result};
use crate::frame::{Batch, Look, record};
use crate::json::Json;
use crate::model::Clip;
use glam::{Vec3, Vec4};
use std::mem::take;

const MOST_TRIANGLES: f64 = 200e6;
const MOST_BLADES: f64 = 200e6;
const MOST_WARNINGS: usize = 100;
const MOST_GPU_BYTES: f64 = 2_147_483_648.0;

/// Bits of a record's second identity word that hold the primitive. The actor's serial is above them.
pub const PRIMITIVE_BITS: u32 = 20;

fn check_cost(cost: Cost, library_bytes: f64) -> Result {
    if cost.triangles > MOST_TRIANGLES {
        Err(Error::limit("200 million triangles in a frame", "Use fewer or simpler models"))
    } else if cost.blades > MOST_BLADES {
        Err(Error::limit("200 million blades of grass in a scene", "Lower the density, or cover less ground"))
    } else if cost.bytes + library_bytes > MOST_GPU_BYTES {
        Err(Error::limit("2 GB of GPU memory for a scene", "Use fewer or smaller models and images"))
    } else {
        Ok(())
    }
}

impl Asset {
    /// Known before an object is built.
    fn cost(&self, object: &Json) -> Cost {
        let shows = f64::from(object.get("visible").flag(true) || object.has("parts"));
        let bytes = self.model.primitives.len() * record::TYPICAL_BYTES;
        Cost { triangles: self.triangles as f64 * shows, blades: 0.0, bytes: bytes as f64 * shows }
    }
}

/// An actor that is ready to take its slot.
pub struct Understudy {
    slot: usize,
    actor: Actor,
    plans: Vec<Option<Plan>>,
}

impl Stage {
    /// Rebuilds these objects from the document, all or none.
    pub(super) fn rebuild(&mut self, slots: &[usize]) -> Result {
        self.prepare(slots, &[]).map(|cast| self.swap_in(cast))
    }

    /// Builds these objects and checks the limits, as they will be without the `removed` ones. It changes no actor that
    /// is on stage. New objects enter at once, so that a large scene is not held twice: on an error, dismiss them.
    pub(super) fn prepare(&mut self, slots: &[usize], removed: &[usize]) -> Result<Vec<Understudy>> {
        self.actors.resize_with(self.scene.objects.slots().len(), Actor::default);
        self.untidy = true;
        let mut total = self.cost;
        for &slot in removed {
            total.add(self.actors[slot].cost, -1.0);
            self.actors[slot].leaving = true;
        }
        let mut plain = Cost::default();
        for &slot in slots {
            total.add(self.actors[slot].cost, -f64::from(!self.actors[slot].leaving));
            let object = &self.scene.objects[slot].json;
            let entry = self.library.entry(Medium::Model, object.get("model").text().unwrap_or_default());
            if let Some(Resource::Model(asset)) = &*entry.value.borrow() {
                plain.add(asset.cost(object), 1.0);
            }
        }
        // Refuse what is plainly too much before building any of it.
        plain.add(total, 1.0);
        check_cost(plain, 0.0)?;
        let mut cast = Vec::new();
        for &slot in slots {
            let built = self.build(slot).map_err(|e| e.under(&self.scene.objects[slot].name).under("objects"))?;
            total.add(built.actor.cost, 1.0);
            check_cost(total, 0.0)?;
            if self.actors[slot].entries.is_empty() { self.replace(built) } else { cast.push(built) }
        }
        // What has fallen out of use does not count, but finding that out is worth it only near the limit.
        check_cost(total, self.library.bytes()).or_else(|_| {
            self.tidy();
            check_cost(total, self.library.bytes())
        })?;
        Ok(cast)
    }

    pub(super) fn swap_in(&mut self, cast: Vec<Understudy>) {
        for understudy in cast {
            self.replace(understudy);
        }
    }

    fn build(&mut self, slot: usize) -> Result<Understudy> {
        let object = &self.scene.objects[slot].json;
        let old = &self.actors[slot];
        let mut dresser = Dresser {
            scene: &self.scene,
            library: &mut self.library,
            custom: &self.custom,
            object,
            shown_before: if old.leaving { &[] } else { &old.shown },
            shown: Vec::new(),
            entries: Vec::new(),
            uses_custom: false,
            primitive: 0,
        };
        let loaded = dresser.model(object.get("model").text().unwrap_or_default(), "model");
        let is_placeholder = loaded.is_none();
        let asset = loaded.or_else(|| dresser.model("box", "placeholder")).unwrap_or_default();
        let mut actor =
            Actor { fit: fit(&asset, object.get("fit")), cost: asset.cost(object), asset, ..Actor::default() };
        actor.placement = Placement::of(object);
        actor.transform = actor.placement.transform();

        let asset = actor.asset.clone();
        let scale = actor.placement.scale * actor.fit.w;
        let same_size = std::rc::Rc::ptr_eq(&old.asset, &asset) && old.placement.scale * old.fit.w == scale;
        let animation = object.get("animation");
        let clip_name = animation.get("clip").or(animation).text();
        actor.clip = asset.model.clips.iter().position(|clip| clip_name.is_none_or(|name| name == clip.name));
        actor.clip = actor.clip.filter(|_| !animation.is_null());
        let clip = actor.clip.map(|index| &asset.model.clips[index]);

        let mut plans = Vec::new();
        for (index, primitive) in asset.model.primitives.iter().enumerate() {
            let clip = clip.filter(|_| primitive.mesh.rig.is_some());
            let mut plan =
                dresser.plan(&actor, index, actor.fitted(clip.map_or(primitive.mesh.bounds, |c| c.bounds)))?;
            if let (Some(plan), Some(clip)) = (&mut plan, clip) {
                actor.drifted |= play(plan, clip, animation, if self.rewinding { 0.0 } else { self.time });
            }
            if let Some(Plan { outfit, piece, density, .. }) = &mut plan {
                let mesh = &outfit.look.mesh;
                actor.cost.triangles += (mesh.triangles() - primitive.mesh.triangles()) as f64;
                actor.cost.bytes += (outfit.record.len() * 4).saturating_sub(record::TYPICAL_BYTES) as f64;
                if *density > 0.0 {
                    let known = old.pieces.get(index).and_then(|old| old.as_ref()?.area).filter(|_| same_size);
                    let area = *piece.area.insert(known.unwrap_or_else(|| mesh.area(scale)));
                    actor.cost.blades += f64::from(area) * f64::from(*density);
                }
            }
            plans.push(plan);
        }
        (actor.entries, actor.shown, actor.uses_custom) = (dresser.entries, dresser.shown, dresser.uses_custom);
        // The names depend on the model, which may arrive later, so a wrong one cannot refuse the patch.
        if let Some(error) = unknown_name(object, &asset, clip_name).filter(|_| !is_placeholder)
            && !self.warned.contains(&error.message)
            && self.warned.len() < MOST_WARNINGS
        {
            self.warned.push(error.message.clone());
            let error = error.under(&self.scene.objects[slot].name).under("objects");
            self.events.push(super::event("warning", error.to_json()));
        }
        Ok(Understudy { slot, actor, plans })
    }

    /// Swaps a built actor in. A piece that stays in its batch keeps its place there.
    fn replace(&mut self, Understudy { slot, mut actor, plans }: Understudy) {
        self.grounds = None;
        let old = &mut self.actors[slot];
        let same_clip = std::rc::Rc::ptr_eq(&old.asset, &actor.asset) && old.clip == actor.clip;
        // A drive goes on through a change of looks.
        if self.drives.iter().any(|drive| drive.slot == slot) {
            actor.placement = Placement { scale: actor.placement.scale, ..old.placement };
            actor.transform = actor.placement.transform();
        }
        (actor.serial, actor.selected) = (old.serial, old.selected);
        (actor.easing, actor.outlined) = (old.easing, old.outlined);
        if !self.rewinding && !old.pieces.is_empty() {
            old.place(actor.placement);
            actor.travel = old.travel;
            actor.drifted |= actor.travel != [0.0; 2];
        }
        actor.pieces = take(&mut old.pieces);
        actor.pieces.resize_with(actor.pieces.len().max(plans.len()), || None);
        self.cost.add(old.cost, -1.0);
        *old = actor;

        let count = plans.len();
        for (index, plan) in plans.into_iter().enumerate() {
            let Some(Plan { mut outfit, mut piece, marker, .. }) = plan else {
                self.withdraw(slot, index);
                continue;
            };
            let actor = &mut self.actors[slot];
            if let Some(old) = &actor.pieces[index] {
                let batch = &self.batches[old.batch];
                let before = (&*batch.look, batch.record(old.instance));
                if !self.rewinding {
                    actor.drifted |= carry_phases((&outfit.look, &mut outfit.record), before, same_clip, self.time);
                }
                for trigger in &mut piece.triggers {
                    let same = old.triggers.iter().find(|old| old.effect == trigger.effect);
                    trigger.level = same.map_or(0.0, |old| old.level);
                }
            }
            let identity = [slot as u32 + 1, actor.serial << PRIMITIVE_BITS | index as u32];
            record::row(&mut outfit.record, record::IDENTITY)[..2].copy_from_slice(&identity);
            if let (Some(look), Some(style)) = (marker, &mut piece.marker) {
                style.batch = self.batch_for(look, None);
                style._look = Some(self.batches[style.batch].look.clone());
            }
            self.enter(slot, index, piece, outfit.look, &outfit.record);
        }
        for index in count..self.actors[slot].pieces.len() {
            self.withdraw(slot, index);
        }
        let actor = &mut self.actors[slot];
        actor.pieces.truncate(count);
        actor.write_placement(&mut self.batches);
        self.cost.add(actor.cost, 1.0);
        self.refresh_markers(slot);
        if self.ease(slot, 0.0) {
            self.start_easing(&[slot]);
        }
    }

    fn enter(&mut self, slot: usize, index: usize, mut piece: Piece, look: Look, record: &[u32]) {
        let old = self.actors[slot].pieces[index].as_ref().map(|old| (old.batch, old.instance, old.animated));
        piece.batch = self.batch_for(look, old.map(|old| old.0));
        match old {
            Some((batch, instance, animated)) if batch == piece.batch => {
                // The placement follows, and is compared with the one that is there.
                let rest = record::IDENTITY * 4;
                self.batches[batch].edit(instance)[rest..].copy_from_slice(&record[rest..]);
                self.batches[batch].animated -= usize::from(animated);
                piece.instance = instance;
            }
            _ => {
                self.withdraw(slot, index);
                piece.instance = self.batches[piece.batch].push(record, piece.bounds);
            }
        }
        self.batches[piece.batch].animated += usize::from(piece.animated);
        self.batches[piece.batch].outlined |= piece.outline.is_some();
        self.actors[slot].pieces[index] = Some(piece);
    }

    /// The batch of this look that has room, or that the instance is `already` in.
    fn batch_for(&mut self, look: Look, already: Option<usize>) -> usize {
        let mut key = look.key();
        while let Some(batch) = self.batches.find(&key) {
            if Some(batch) == already || !self.batches[batch].is_full() {
                return batch;
            }
            key.push(0);
        }
        self.batches.insert(&key.clone(), Batch::new(key, look))
    }

    fn withdraw(&mut self, slot: usize, index: usize) {
        let Some(piece) = self.actors[slot].pieces[index].take() else { return };
        let batch = &mut self.batches[piece.batch];
        batch.remove(piece.instance);
        batch.animated -= usize::from(piece.animated);
        if piece.instance < batch.count() {
            let identity = &batch.record(piece.instance)[record::IDENTITY * 4..];
            let pieces = &mut self.actors[identity[0] as usize - 1].pieces;
            if let Some(moved) = &mut pieces[identity[1] as usize % (1 << PRIMITIVE_BITS)] {
                moved.instance = piece.instance;
            }
        }
    }

    /// Takes away an object that has left the document.
    pub(super) fn dismiss(&mut self, slot: usize) {
        let Some(actor) = self.actors.get(slot) else { return };
        for index in 0..actor.pieces.len() {
            self.withdraw(slot, index);
        }
        let actor = take(&mut self.actors[slot]);
        self.actors[slot].serial = (actor.serial + 1) % (1 << (32 - PRIMITIVE_BITS));
        self.cost.add(actor.cost, -1.0);
        self.drives.retain(|drive| drive.slot != slot);
        self.markers.retain(|marker| marker.host != slot);
        (self.grounds, self.untidy, self.markers_changed) = (None, true, true);
    }

    /// Drops the batches, models and images that nothing uses.
    pub(super) fn tidy(&mut self) {
        for slot in 0..self.batches.slots().len() {
            let unused = |batch: &&Batch| batch.count() == 0 && std::rc::Rc::strong_count(&batch.look) == 1;
            if let Some(key) = self.batches.get(slot).filter(unused).map(|batch| batch.key.clone()) {
                let cast_shadow = self.batches.remove(&key).is_some_and(|batch| batch.look.casts_shadow);
                self.shadow_revision = self.shadow_revision.wrapping_add(cast_shadow.into());
            }
        }
        self.library.sweep();
    }
}

/// The first part or clip that an object names and its model lacks.
fn unknown_name(object: &Json, asset: &Asset, clip: Option<&str>) -> Option<Box<Error>> {
    let parts = object.get("parts").entries();
    let mut named: Vec<&str> = parts.iter().map(|part| part.0.as_str()).collect();
    for index in 0..parts.len() + 1 {
        for (_, effect) in parts.get(index).map_or(object, |part| &part.1).get("effects").entries() {
            named.extend(effect.get("parts").items().iter().filter_map(Json::text));
        }
    }
    for name in named {
        if let Err(error) = Json::from(name).check_choice("part", &asset.model.part_names()) {
            return Some(error);
        }
    }
    Some(Json::from(clip?).check_choice("clip", &asset.model.clip_names()).err()?.under("animation"))
}

/// Centres the model on its base and makes its longest side `length`.
fn fit(asset: &Asset, length: &Json) -> Vec4 {
    let bounds = asset.bounds;
    if length.is_null() || bounds.is_empty() {
        return Vec4::W;
    }
    let scale = length.float(1.0) / bounds.size().max_element().max(1e-20);
    (Vec3 { y: bounds.min.y, ..bounds.center() } * -scale).extend(scale)
}

/// Sets a clip going. One that plays once starts now, and for that the result is true.
fn play(plan: &mut Plan, clip: &Clip, animation: &Json, time: f64) -> bool {
    let rate = animation.get("speed").number().unwrap_or(1.0) / f64::from(clip.duration.max(1e-3));
    let loops = animation.get("loop").flag(true);
    let phase = if loops { Phase::new(rate) } else { Phase::new(rate).continuing(Phase::default(), time) };
    phase.write(record::row(&mut plan.outfit.record, record::AGE));
    let row = [clip.first_frame, clip.frames.max(1) - 1, loops.into(), 0];
    record::row(&mut plan.outfit.record, record::CLIP).copy_from_slice(&row);
    plan.piece.animated |= rate != 0.0;
    phase.is_anchored()
}
