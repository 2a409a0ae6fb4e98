//! Culls the batches against a view, and puts their draws in order.

use super::batch::Batch;
use super::batches::Batches;
use super::uniform::{FrameUniform, SortedInstance};
use crate::effect::Layer;
use crate::ids::BatchId;
use glam::Mat4;
use std::ops::Range;

/// Instance numbers from here on index the frame's `SortedInstances`, and not the batch.
pub const FIRST_SORTED: usize = 1 << 24;
/// Each costs a copy of the screen. Past this, glass shares the last one.
const MAX_SCENE_COPIES: usize = 4;

#[derive(Clone, Debug)]
pub struct Draw {
    pub batch: BatchId,
    pub instances: Range<usize>,
    /// The scene so far is copied first, for this draw and those after it to read.
    pub copies_scene: bool,
}

impl Draw {
    /// The batch's instances that may be in view.
    pub fn in_view(id: BatchId, batch: &Batch, clip_from_world: &Mat4) -> Option<Draw> {
        let instances = batch.in_view(clip_from_world);
        (!instances.is_empty()).then_some(Draw { batch: id, instances, copies_scene: false })
    }
}

#[derive(Default)]
pub struct SortedInstances(pub Vec<SortedInstance>);

impl SortedInstances {
    /// Adds instances in the order of their ranks, and gives their draws. Neighbours of one batch share a draw.
    pub fn draws(&mut self, ranked: &[(u64, BatchId, SortedInstance)]) -> Vec<Draw> {
        let mut draws: Vec<Draw> = Vec::new();
        for index in sorted_order(ranked.iter().map(|(rank, ..)| *rank)) {
            let (_, batch, instance) = ranked[index];
            let number = FIRST_SORTED + self.0.len();
            self.0.push(instance);
            match draws.last_mut() {
                Some(last) if last.batch == batch => last.instances.end += 1,
                _ => draws.push(Draw { batch, instances: number..number + 1, copies_scene: false }),
            }
        }
        draws
    }
}

/// The places of the ranks, from the lowest rank up. Equal ones keep their order.
fn sorted_order(ranks: impl Iterator<Item = u64>) -> impl Iterator<Item = usize> {
    let mut order: Vec<(u64, usize)> = ranks.zip(0..).collect();
    order.sort_unstable();
    order.into_iter().map(|(_, index)| index)
}

/// Small things come first: they hide some of the ground, which then need not be shaded.
pub(super) fn opaque_draws(batches: &Batches, uniform: &FrameUniform) -> Vec<Draw> {
    let opaque =
        batches.iter().filter(|(_, batch)| batch.key.layer == Layer::Opaque || batch.key.stack.flags.has_solid_parts);
    let draws: Vec<Draw> =
        opaque.filter_map(|(id, batch)| Draw::in_view(id, batch, &uniform.clip_from_world)).collect();
    let radius = |draw: &Draw| batches[draw.batch].instance_bounds(0).radius().to_bits().into();
    sorted_order(draws.iter().map(radius)).map(|index| draws[index].clone()).collect()
}

/// Water; then glass and blended things; then haze. Each group is drawn back to front.
pub(super) fn transparent_draws(batches: &Batches, uniform: &FrameUniform, sorted: &mut SortedInstances) -> Vec<Draw> {
    let mut ranked = Vec::new();
    for (id, batch) in batches.iter() {
        let group: u64 = match batch.key.layer {
            Layer::Opaque => continue,
            Layer::Water => 0,
            Layer::Blend | Layer::Glass => 1,
            Layer::Haze => 2,
        };
        for instance in batch.in_view(&uniform.clip_from_world) {
            let bounds = batch.instance_bounds(instance);
            if bounds.in_view(&uniform.clip_from_world) {
                // The bits of positive floats are in the floats' order.
                let nearness = !bounds.center().distance(uniform.eye).to_bits();
                let entry = SortedInstance { instance: instance as u32, ..SortedInstance::default() };
                ranked.push((group << 32 | u64::from(nearness), id, entry));
            }
        }
    }
    let mut draws = sorted.draws(&ranked);
    place_scene_copies(batches, &mut draws);
    draws
}

/// A run of water or haze shares one copy of the scene, but glass is often seen through glass. What needs only depth,
/// as fire does, can use an earlier copy until something writes depth.
fn place_scene_copies(batches: &Batches, draws: &mut [Draw]) {
    let (mut copies, mut previous_layer, mut depth_is_stale) = (0, Layer::Opaque, true);
    for draw in draws {
        let key = &batches[draw.batch].key;
        let wanted = match key.stack.flags.refracts {
            true => key.layer != previous_layer || key.layer == Layer::Glass,
            false => key.reads_depth() && depth_is_stale,
        };
        draw.copies_scene = wanted && (copies < MAX_SCENE_COPIES || key.layer == Layer::Haze);
        copies += usize::from(draw.copies_scene);
        depth_is_stale = depth_is_stale && !draw.copies_scene || key.layer.writes_depth();
        previous_layer = key.layer;
    }
}
