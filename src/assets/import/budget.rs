//! The limits on a model. Memory is counted before it is allocated, so a small file cannot claim a huge amount.

use crate::assets::import::failure::{Failure, Result};
use std::cell::Cell;

#[derive(Clone, Copy)]
pub struct Limits {
    pub triangles: u64,
    /// The size of the decoded model.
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
    output_bytes: Cell<u64>,
    scratch_bytes: Cell<u64>,
}

impl Budget {
    /// Data is decompressed, converted and baked, so scratch memory may add up to this many times the limit.
    const SCRATCH_FACTOR: u64 = 3;

    pub fn new(limits: Limits) -> Budget {
        Budget { limits, triangles: Cell::new(0), output_bytes: Cell::new(0), scratch_bytes: Cell::new(0) }
    }

    pub fn check_triangles(&self, count: u64) -> Result<()> {
        let limit = self.limits.triangles;
        if count > limit { Err(Failure::TooManyTriangles { found: count, limit }) } else { Ok(()) }
    }

    pub fn add_triangles(&self, triangles: usize) -> Result<()> {
        self.check_triangles(add(&self.triangles, triangles, 1))
    }

    /// Counts memory that stays in the model.
    pub fn reserve_output(&self, count: usize, size: usize) -> Result<()> {
        if add(&self.output_bytes, count, size) > self.limits.bytes { Err(self.too_large()) } else { Ok(()) }
    }

    /// Counts temporary memory, used while decoding.
    pub fn reserve_scratch(&self, count: usize, size: usize) -> Result<()> {
        let before = self.scratch_bytes.get();
        let after = add(&self.scratch_bytes, count, size);
        let over = after - before > self.limits.bytes || after > self.limits.bytes * Self::SCRATCH_FACTOR;
        if over { Err(self.too_large()) } else { Ok(()) }
    }

    pub fn too_large(&self) -> Failure {
        Failure::TooLarge { limit: self.limits.bytes }
    }
}

fn add(total: &Cell<u64>, count: usize, size: usize) -> u64 {
    total.set(total.get().saturating_add((count as u64).saturating_mul(size as u64)));
    total.get()
}
