//! Values found by key in constant time, in slots that stay put.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

/// Fowler, Noll and Vo's hash: quick on short names, and a few bytes of code.
#[derive(Default)]
pub struct Fnv(u64);

impl Fnv {
    pub fn of(bytes: &[u8]) -> u64 {
        let mut hasher = Fnv::default();
        hasher.write(bytes);
        hasher.0
    }
}

impl Hasher for Fnv {
    fn write(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        }
    }

    fn finish(&self) -> u64 {
        self.0 ^ self.0 >> 29
    }
}

pub struct Table<T> {
    slots: Vec<Option<T>>,
    free: Vec<usize>,
    // The same type for every `T`, so the hash map is compiled once.
    index: HashMap<Box<[u8]>, usize, BuildHasherDefault<Fnv>>,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Table { slots: Vec::new(), free: Vec::new(), index: HashMap::default() }
    }
}

impl<T> Table<T> {
    pub fn find(&self, key: &[u8]) -> Option<usize> {
        self.index.get(key).copied()
    }

    /// The key must be new.
    pub fn insert(&mut self, key: &[u8], value: T) -> usize {
        let slot = self.free.pop().unwrap_or(self.slots.len());
        if slot == self.slots.len() {
            self.slots.push(None);
        }
        self.slots[slot] = Some(value);
        self.index.insert(key.into(), slot);
        slot
    }

    pub fn remove(&mut self, key: &[u8]) -> Option<T> {
        let slot = self.index.remove(key)?;
        self.free.push(slot);
        self.slots[slot].take()
    }

    pub fn count(&self) -> usize {
        self.index.len()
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
