//! All objects in play. It keeps their instances in the right batches as they are added, replaced and removed.

use super::instance::{Instance, InstanceState};
use super::library::Library;
use super::object::{Cost, Object};
use super::phases::carry_phases;
use crate::assets::Bounds;
use crate::error::Error;
use crate::frame::record::{self, Identity};
use crate::frame::{BatchKey, Batches};
use crate::ids::{ObjectId, PrimitiveId};
use std::ops::{Index, IndexMut};
use std::rc::Rc;

#[derive(Default)]
pub struct Objects {
    slots: Vec<Slot>,
    pub(super) cost: Cost,
}

#[derive(Default)]
struct Slot {
    object: Option<Box<Object>>,
    /// Counts the objects that have left it.
    generation: u32,
}

/// An object that has been resolved and is ready to go into play.
pub(super) struct PendingObject {
    pub object: Box<Object>,
    pub instances: Vec<Option<PendingInstance>>,
    /// A part or a clip that its model lacks.
    pub warning: Option<Box<Error>>,
}

pub(super) struct PendingInstance {
    pub key: Rc<BatchKey>,
    pub record: Vec<u32>,
    pub state: InstanceState,
}

/// What an object keeps of the one that it replaces.
#[derive(Clone, Copy)]
pub(super) enum History {
    /// Its phases and travel carry on from this time.
    Keep {
        time: f64,
    },
    Forget,
}

impl Objects {
    pub fn get(&self, id: ObjectId) -> Option<&Object> {
        self.slots.get(id.0)?.object.as_deref()
    }

    pub(super) fn get_mut(&mut self, id: ObjectId) -> Option<&mut Object> {
        self.slots.get_mut(id.0)?.object.as_deref_mut()
    }

    pub fn iter(&self) -> impl Iterator<Item = (ObjectId, &Object)> {
        self.slots.iter().enumerate().filter_map(|(index, slot)| Some((ObjectId(index), slot.object.as_deref()?)))
    }

    pub fn instance(&self, id: PrimitiveId) -> Option<&Instance> {
        self.get(id.object)?.instances.get(id.index)?.as_ref()
    }

    /// What is worth framing: a billboard or an endless sea reaches far beyond that.
    pub(super) fn framing_bounds(&self) -> Bounds {
        let of_object = |(_, object): (ObjectId, &Object)| {
            object.visible().fold(Bounds::EMPTY, |all, (_, Instance { state, .. })| {
                let own = state.bounds.transformed(&object.transform);
                all.union(own.grown(state.reach.min(own.radius() * 0.5)))
            })
        };
        self.iter().map(of_object).fold(Bounds::EMPTY, Bounds::union)
    }

    /// Puts an object into its slot, in place of any that is there. An instance that stays in its batch keeps its place.
    pub(super) fn insert(
        &mut self,
        id: ObjectId,
        PendingObject { mut object, instances, .. }: PendingObject,
        history: History,
        batches: &mut Batches,
        library: &mut Library,
    ) {
        if self.slots.len() <= id.0 {
            self.slots.resize_with(id.0 + 1, Slot::default);
        }
        object.generation = self.slots[id.0].generation;
        let mut same_clip = false;
        if let Some(mut old) = self.slots[id.0].object.take() {
            same_clip = Rc::ptr_eq(&old.model, &object.model) && old.clip == object.clip;
            if let History::Keep { .. } = history {
                old.move_to(object.placement);
                object.travel = old.travel;
            }
            self.release(id, &old, library);
            (object.is_selected, object.instances) = (old.is_selected, old.instances);
        }
        self.cost = self.cost + object.cost;
        object.assets.iter().for_each(|used| library.add_user(used.id, id));
        let count = instances.len();
        object.instances.reserve_exact(count.saturating_sub(object.instances.len()));
        object.instances.resize_with(object.instances.len().max(count), || None);
        self.slots[id.0].object = Some(object);

        let mut instances = instances.into_iter();
        for index in 0..self[id].instances.len() {
            let primitive = PrimitiveId { object: id, index };
            match instances.next().flatten() {
                Some(pending) => self.insert_instance(primitive, pending, history, same_clip, batches),
                None => self.remove_instance(primitive, batches),
            }
        }
        self[id].instances.truncate(count);
        self[id].write_placement(batches);
    }

    fn insert_instance(
        &mut self,
        id: PrimitiveId,
        PendingInstance { key, mut record, mut state }: PendingInstance,
        history: History,
        same_clip: bool,
        batches: &mut Batches,
    ) {
        let object = &mut self[id.object];
        record::set_identity(&mut record, Identity { primitive: id, generation: object.generation });
        let mut kept_place = None;
        if let Some(old) = &object.instances[id.index] {
            let batch = &mut batches[old.batch];
            if let History::Keep { time } = history {
                let before = (&*batch.key, batch.record(old.index));
                object.has_shifted_phase |= carry_phases((&key, &mut record), before, same_clip, time);
            }
            for transition in &mut state.transitions {
                let same = old.state.transitions.iter().find(|old| old.effect == transition.effect);
                transition.progress = same.map_or(0.0, |old| old.progress);
            }
            if batch.key == key {
                // The placement is written later, and compared with the one that is there.
                let after_placement = record::IDENTITY * 4;
                batch.record_mut(old.index)[after_placement..].copy_from_slice(&record[after_placement..]);
                batch.animated -= usize::from(old.state.is_animated);
                kept_place = Some((old.batch, old.index));
            }
        }
        let (batch_id, index) = kept_place.unwrap_or_else(|| {
            self.remove_instance(id, batches);
            let batch = batches.with_room(&key);
            (batch, batches[batch].push(id, &record))
        });
        let batch = &mut batches[batch_id];
        batch.animated += usize::from(state.is_animated);
        for (kind, _) in &state.attachments {
            if !batch.features.contains(kind) {
                batch.features.push(*kind);
            }
        }
        self[id.object].instances[id.index] = Some(Instance { batch: batch_id, index, state });
    }

    fn remove_instance(&mut self, id: PrimitiveId, batches: &mut Batches) {
        let Some(instance) = self[id.object].instances[id.index].take() else { return };
        let batch = &mut batches[instance.batch];
        batch.animated -= usize::from(instance.state.is_animated);
        if let Some(moved) = batch.swap_remove(instance.index) {
            let moved = self[moved.object].instances[moved.index].as_mut().expect("a batch's owners have instances");
            moved.index = instance.index;
        }
    }

    pub(super) fn remove(&mut self, id: ObjectId, batches: &mut Batches, library: &mut Library) {
        for index in 0..self[id].instances.len() {
            self.remove_instance(PrimitiveId { object: id, index }, batches);
        }
        let slot = &mut self.slots[id.0];
        slot.generation = (slot.generation + 1) % Identity::GENERATIONS;
        if let Some(object) = slot.object.take() {
            self.release(id, &object, library);
        }
    }

    /// Gives up an object's share of the limits and of the assets.
    fn release(&mut self, id: ObjectId, object: &Object, library: &mut Library) {
        self.cost = self.cost - object.cost;
        object.assets.iter().for_each(|used| library.remove_user(used.id, id));
    }
}

impl Index<ObjectId> for Objects {
    type Output = Object;

    fn index(&self, id: ObjectId) -> &Object {
        self.get(id).expect("every object of the scene is in play")
    }
}

impl IndexMut<ObjectId> for Objects {
    fn index_mut(&mut self, id: ObjectId) -> &mut Object {
        self.get_mut(id).expect("every object of the scene is in play")
    }
}
