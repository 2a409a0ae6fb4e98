//! All of a scene's batches, and the list of what has changed in them since the last frame.

use super::batch::{Batch, BatchKey};
use crate::assets::Bounds;
use crate::ids::BatchId;
use rustc_hash::FxHashMap;
use slab::Slab;
use std::ops::{Index, IndexMut, Range};
use std::rc::Rc;

#[derive(Default)]
pub struct Batches {
    all: Slab<Batch>,
    /// A key has several batches only when one storage binding cannot hold its instances.
    by_key: FxHashMap<Rc<BatchKey>, Vec<BatchId>>,
    /// Changes whenever a shadow may have.
    shadow_revision: u32,
    /// The scene time of the last `refresh`.
    refreshed_at: f64,
}

/// What the GPU's copy of the batches must catch up with. A batch that it has not seen is new.
#[derive(Debug, PartialEq)]
pub enum BatchChange {
    Removed(BatchId),
    /// The range may run past the last instance, where some were removed.
    Edited(BatchId, Range<usize>),
}

impl Batches {
    pub fn iter(&self) -> impl Iterator<Item = (BatchId, &Batch)> {
        self.all.iter().map(|(index, batch)| (BatchId(index), batch))
    }

    /// One shared copy of a key. Its batch goes at the next frame, unless something has joined it.
    pub fn intern(&mut self, key: BatchKey) -> Rc<BatchKey> {
        if let Some((known, _)) = self.by_key.get_key_value(&key) {
            return known.clone();
        }
        let key = Rc::new(key);
        self.with_room(&key);
        key
    }

    /// A batch with this key that has room for one more instance.
    pub fn with_room(&mut self, key: &Rc<BatchKey>) -> BatchId {
        let ids = self.by_key.entry(key.clone()).or_default();
        ids.iter().copied().find(|id| !self.all[id.0].is_full()).unwrap_or_else(|| {
            let id = BatchId(self.all.insert(Batch::new(key.clone())));
            ids.push(id);
            id
        })
    }

    /// Keeps a batch, and so its pipelines, ready while it is empty. `unpin` ends that.
    pub fn pin(&mut self, key: &Rc<BatchKey>) -> BatchId {
        let id = self.with_room(key);
        self[id].pins += 1;
        id
    }

    pub fn unpin(&mut self, id: BatchId) {
        self[id].pins -= 1;
    }

    /// Drops empty batches, brings bounds up to date, and lists what has changed since the last call.
    pub(super) fn refresh(&mut self, time: f64) -> Vec<BatchChange> {
        let has_ticked = std::mem::replace(&mut self.refreshed_at, time) != time;
        let (mut changes, mut shadows_changed) = (Vec::new(), false);
        self.all.retain(|index, batch| {
            let id = BatchId(index);
            let is_reshaped = batch.refresh(|edited| match changes.last_mut() {
                Some(BatchChange::Edited(last_id, last)) if *last_id == id && last.end == edited.start => {
                    last.end = edited.end;
                }
                _ => changes.push(BatchChange::Edited(id, edited)),
            });
            let is_moving = has_ticked && batch.animated > 0 && batch.key.changes_shape();
            shadows_changed |= batch.key.casts_shadow && (is_reshaped || is_moving);
            let is_kept = batch.count() > 0 || batch.pins > 0;
            if !is_kept {
                changes.push(BatchChange::Removed(id));
                let ids = self.by_key.get_mut(&batch.key).expect("every batch is listed under its key");
                ids.retain(|other| *other != id);
                if ids.is_empty() {
                    self.by_key.remove(&batch.key);
                }
            }
            is_kept
        });
        self.shadow_revision = self.shadow_revision.wrapping_add(shadows_changed.into());
        changes
    }

    pub(super) fn shadow_revision(&self) -> u32 {
        self.shadow_revision
    }

    /// Of the scene, as of the last frame.
    pub fn bounds(&self) -> Bounds {
        let lasting = self.iter().filter(|(_, batch)| !batch.key.transient);
        lasting.fold(Bounds::EMPTY, |all, (_, batch)| all.union(batch.bounds))
    }

    pub fn is_animated(&self) -> bool {
        self.iter().any(|(_, batch)| batch.animated > 0)
    }
}

impl Index<BatchId> for Batches {
    type Output = Batch;

    fn index(&self, id: BatchId) -> &Batch {
        &self.all[id.0]
    }
}

impl IndexMut<BatchId> for Batches {
    fn index_mut(&mut self, id: BatchId) -> &mut Batch {
        &mut self.all[id.0]
    }
}
