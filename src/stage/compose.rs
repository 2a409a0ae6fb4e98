//! Turns the stage into a frame: what to draw, in which order.

use super::{Stage, shadows, sky};
use crate::effect::{Layer, Values, linear_color};
use crate::frame::{Draw, FIRST_LISTED, Frame, Listed, Uniform, cropped};
use crate::model::Bounds;
use glam::{Vec2, Vec4};

/// Each costs a copy of the screen. Past this, glass and haze share the last one.
const MOST_GRABS: usize = 4;

#[derive(Clone, Copy)]
pub struct Viewport {
    /// In pixels.
    pub size: Vec2,
    /// Pixels to a CSS pixel.
    pub pixel_ratio: f32,
    /// Leaves the background out, whatever it is.
    pub transparent: bool,
}

/// Something to draw, with what it is sorted by.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ordered {
    pub rank: u64,
    pub batch: usize,
    pub index: usize,
}

impl Frame {
    /// Adds an instance to the list, and to the last of `draws` where that is of the same batch.
    pub(super) fn list(listed: &mut Vec<Listed>, draws: &mut Vec<Draw>, batch: usize, entry: Listed) {
        let place = FIRST_LISTED + listed.len();
        listed.push(entry);
        match draws.last_mut() {
            Some(last) if last.batch == batch && last.instances.end == place => last.instances.end += 1,
            _ => draws.push(Draw { batch, instances: place..place + 1, ..Draw::default() }),
        }
    }
}

impl Stage {
    /// Takes in the edits since the last frame, and returns the bounds of the objects.
    pub(super) fn refresh(&mut self) -> Bounds {
        self.place_markers();
        if std::mem::take(&mut self.untidy) {
            self.tidy();
        }
        let ticked = std::mem::replace(&mut self.drawn_time, self.time) != self.time;
        let mut bounds = Bounds::EMPTY;
        for slot in 0..self.batches.slots().len() {
            if self.batches.get(slot).is_some() {
                let batch = &mut self.batches[slot];
                let changed = batch.refresh() || ticked && batch.animated > 0 && batch.look.changes_shape();
                self.shadow_revision = self.shadow_revision.wrapping_add((changed && batch.look.casts_shadow).into());
                // A marker comes and goes, and must not shift the shadow maps.
                if !self.marker_batches.contains(&slot) {
                    bounds = bounds.union(batch.bounds);
                }
            }
        }
        bounds
    }

    pub(super) fn uniform(&self, viewport: Viewport) -> Uniform {
        let mut uniform = Uniform {
            size: viewport.size,
            pixel_ratio: viewport.pixel_ratio,
            seconds: self.time as u32,
            fraction: self.time.fract() as f32,
            detail: self.detail,
            debug: self.debug,
            near_cascade: shadows::NO_CASCADE,
            far_cascade: shadows::NO_CASCADE,
            ..Uniform::default()
        };
        self.camera.orbit.write(&mut uniform);
        uniform
    }

    pub fn frame(&mut self, viewport: Viewport) -> Frame {
        let bounds = self.refresh();
        let mut frame = Frame { uniform: self.uniform(viewport), ..Frame::default() };
        let sun = Values::new(&self.scene.catalogue.sun, self.scene.settings.get("sun"));
        sky::write(sun, &mut frame.uniform);
        let background = self.scene.settings.get("background");
        frame.background = linear_color(background).map(|color| color.extend(1.0));
        frame.uniform.background = frame.background.unwrap_or_default().truncate();
        if viewport.transparent || background.text() == Some("transparent") {
            frame.background = Some(Vec4::ZERO);
        } else if frame.background.is_none() {
            // A model in centimetres, seen from afar, should not stand in fog.
            frame.uniform.haze = 1.0 / (self.camera.orbit.distance * 25.0).max(500.0);
        }
        if sun.number("shadows") != 0.0 && !bounds.is_empty() {
            frame.shadows = shadows::plan(sun, &self.camera.orbit, bounds, &self.batches, &mut frame.uniform);
            frame.shadows.revision = self.shadow_revision;
        }
        self.plan_grass(&mut frame, bounds);
        self.order_surfaces(&mut frame);
        self.list_outlines(&mut frame);
        frame
    }

    /// A frame of the one pixel at `point`, with all that may be there in `opaque`.
    pub fn pick_frame(&mut self, viewport: Viewport, point: Vec2) -> Frame {
        self.refresh();
        let mut frame = Frame { uniform: self.uniform(viewport), ..Frame::default() };
        frame.uniform.origin = point - 0.5;
        frame.uniform.clip_from_world = cropped(&frame.uniform, (point - 0.5).extend(1.0).extend(1.0));
        frame.uniform.picking = 1;
        for (index, batch) in self.batches.iter() {
            frame.opaque.extend(Draw::in_view(index, batch, &frame.uniform.clip_from_world));
        }
        frame
    }

    fn order_surfaces(&self, frame: &mut Frame) {
        let Uniform { clip_from_world, eye, .. } = frame.uniform;
        let (mut order, mut draws) = (Vec::new(), Vec::new());
        for (slot, batch) in self.batches.iter() {
            let Some(draw) = Draw::in_view(slot, batch, &clip_from_world) else { continue };
            let stage = match batch.look.layer {
                Layer::Opaque => {
                    // Small things first: they hide some of the ground, which then need not be shaded.
                    let rank = batch.boxes[0].radius().to_bits().into();
                    order.push(Ordered { rank, batch: slot, index: draws.len() });
                    draws.push(draw.instances);
                    continue;
                }
                Layer::Water => 1,
                Layer::Blend | Layer::Glass => 2,
                Layer::Haze => 3,
            };
            for index in draw.instances.filter(|&index| batch.boxes[index].in_view(&clip_from_world)) {
                let nearness = !batch.boxes[index].center().distance(eye).to_bits();
                order.push(Ordered { rank: stage << 32 | u64::from(nearness), batch: slot, index });
            }
        }
        order.sort_unstable();
        for Ordered { rank, batch, index } in order {
            if rank >> 32 == 0 {
                let specks = self.batches[batch].is_specks(&frame.uniform);
                frame.opaque.push(Draw { batch, instances: draws[index].clone(), specks, grab: false });
            } else {
                let entry = Listed { instance: index as u32, ..Listed::default() };
                Frame::list(&mut frame.listed, &mut frame.see_through, batch, entry);
            }
        }

        // A run of water or haze shares a copy of the scene; glass is often seen through glass.
        // Fire needs only depth, which blended things leave alone.
        let (mut grabs, mut run, mut depth_is_stale) = (0, Layer::Opaque, true);
        for draw in &mut frame.see_through {
            let look = &self.batches[draw.batch].look;
            let wanted = if look.stack.traits.refracts {
                look.layer != run || run == Layer::Glass
            } else {
                look.reads_depth() && depth_is_stale
            };
            draw.grab = wanted && (grabs < MOST_GRABS || look.layer == Layer::Haze);
            grabs += usize::from(draw.grab);
            depth_is_stale = depth_is_stale && !draw.grab || look.layer.writes_depth();
            run = look.layer;
        }
    }
}
