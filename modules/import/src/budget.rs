//! The limits on a model. Everything is paid for before it is allocated, so a small file cannot claim a huge memory.

use crate::failure::{Failure, Result};
use std::cell::Cell;

#[derive(Clone, Copy)]
pub struct Limits {
    pub triangles: u64,
    /// Of the decoded model.
    pub bytes: u64,
    /// The largest storage buffer binding.
    pub binding: usize,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits { triangles: 10_000_000, bytes: 512 << 20, binding: 128 << 20 }
    }
}

pub(crate) struct Budget {
    pub limits: Limits,
    triangles: Cell<u64>,
    kept: Cell<u64>,
    read: Cell<u64>,
}

impl Budget {
    /// Compressed data is decoded, then converted, then baked: reading may pass over a model's size this many times.
    const PASSES: u64 = 3;

    pub fn new(limits: Limits) -> Budget {
        Budget { limits, triangles: Cell::new(0), kept: Cell::new(0), read: Cell::new(0) }
    }

    pub fn check_triangles(&self, count: u64) -> Result<()> {
        if count <= self.limits.triangles {
            return Ok(());
        }
        Err(Failure::Limit(format!(
            "It has at least {count} triangles, and the limit for a model is {} million. Simplify it or split it up.",
            self.limits.triangles as f64 / 1e6
        )))
    }

    pub fn draw(&self, triangles: usize) -> Result<()> {
        self.check_triangles(add(&self.triangles, triangles, 1))
    }

    /// Pays for items that stay in the model.
    pub fn keep(&self, count: usize, size: usize) -> Result<()> {
        if add(&self.kept, count, size) > self.limits.bytes { Err(self.too_large()) } else { Ok(()) }
    }

    /// Pays for items that are read on the way.
    pub fn read(&self, count: usize, size: usize) -> Result<()> {
        let before = self.read.get();
        let after = add(&self.read, count, size);
        let over = after - before > self.limits.bytes || after > self.limits.bytes * Self::PASSES;
        if over { Err(self.too_large()) } else { Ok(()) }
    }

    pub fn too_large(&self) -> Failure {
        Failure::Limit(format!(
            "It decodes to more than {} MB, the limit for a model. Simplify it or split it up.",
            self.limits.bytes >> 20
        ))
    }
}

fn add(total: &Cell<u64>, count: usize, size: usize) -> u64 {
    total.set(total.get().saturating_add((count as u64).saturating_mul(size as u64)));
    total.get()
}
