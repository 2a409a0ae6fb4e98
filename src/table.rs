//! Values found by key in constant time, in slots that stay put.

/// Fowler, Noll and Vo's hash, with its upper bits folded down.
pub fn hash(bytes: &[u8]) -> u64 {
    let hash = bytes.iter().fold(0, |hash: u64, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    hash ^ hash >> 29
}

/// From keys to slots. The standard hash map is five times its size in the download.
#[derive(Default)]
struct Index {
    /// By slot: its key, and the next slot in its bucket.
    links: Vec<(Vec<u8>, Option<u32>)>,
    /// Each bucket's first slot.
    buckets: Vec<Option<u32>>,
    free: Vec<usize>,
}

impl Index {
    fn bucket(&self, key: &[u8]) -> usize {
        hash(key) as usize % self.buckets.len().max(1)
    }

    /// The key's slot, and the one before it in its bucket.
    fn find(&self, key: &[u8]) -> Option<(usize, Option<usize>)> {
        let (mut slot, mut before) = ((*self.buckets.get(self.bucket(key))?)? as usize, None);
        while self.links[slot].0 != key {
            (slot, before) = (self.links[slot].1? as usize, Some(slot));
        }
        Some((slot, before))
    }

    fn link(&mut self, slot: usize) {
        let bucket = self.bucket(&self.links[slot].0);
        self.links[slot].1 = self.buckets[bucket].replace(slot as u32);
    }

    fn insert(&mut self, key: &[u8]) -> usize {
        let slot = self.free.pop().unwrap_or(self.links.len());
        if slot == self.links.len() {
            // No slot is free, so all are linked anew.
            if slot >= self.buckets.len() {
                self.buckets = vec![None; slot * 2 + 7];
                (0..slot).for_each(|slot| self.link(slot));
            }
            self.links.push(Default::default());
        }
        self.links[slot].0 = key.into();
        self.link(slot);
        slot
    }

    fn remove(&mut self, key: &[u8]) -> Option<usize> {
        let ((slot, before), bucket) = (self.find(key)?, self.bucket(key));
        let next = std::mem::take(&mut self.links[slot]).1;
        *before.map_or(&mut self.buckets[bucket], |before| &mut self.links[before].1) = next;
        self.free.push(slot);
        Some(slot)
    }
}

pub struct Table<T> {
    slots: Vec<Option<T>>,
    index: Index,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Table { slots: Vec::new(), index: Index::default() }
    }
}

impl<T> Table<T> {
    pub fn find(&self, key: &[u8]) -> Option<usize> {
        Some(self.index.find(key)?.0)
    }

    /// The key must be new.
    pub fn insert(&mut self, key: &[u8], value: T) -> usize {
        let slot = self.index.insert(key);
        if slot == self.slots.len() {
            self.slots.push(None);
        }
        self.slots[slot] = Some(value);
        slot
    }

    pub fn remove(&mut self, key: &[u8]) -> Option<T> {
        self.slots[self.index.remove(key)?].take()
    }

    pub fn count(&self) -> usize {
        self.slots.len() - self.index.free.len()
    }

    pub fn slots(&self) -> &[Option<T>] {
        &self.slots
    }

    pub fn get(&self, slot: usize) -> Option<&T> {
        self.slots.get(slot)?.as_ref()
    }

    pub fn iter(&self) -> impl Iterator<Item = (usize, &T)> {
        self.slots.iter().enumerate().filter_map(|(slot, value)| Some((slot, value.as_ref()?)))
    }
}

impl<T> std::ops::Index<usize> for Table<T> {
    type Output = T;

    fn index(&self, slot: usize) -> &T {
        self.slots[slot].as_ref().unwrap()
    }
}

impl<T> std::ops::IndexMut<usize> for Table<T> {
    fn index_mut(&mut self, slot: usize) -> &mut T {
        self.slots[slot].as_mut().unwrap()
    }
}
