//! Tells the grass where the camera, the objects and the pointer are.

use super::Stage;
use super::cast::PRIMITIVE_BITS;
use crate::frame::{Frame, record};
use crate::grass::{Fields, Pusher, Sides, Touch, View, has_grass};
use crate::model::Bounds;
use glam::{Affine3A, Mat3};

impl Stage {
    /// `bounds` holds the whole scene.
    pub(super) fn plan_grass(&mut self, frame: &mut Frame, bounds: Bounds) {
        if !self.batches.iter().any(|entry| has_grass(&entry.1.look.stack)) {
            self.fields = Fields::default();
            return;
        }
        let uniform = &mut frame.uniform;
        // Detail grows more slowly than the picture: a small one stays fine, and a large one affordable.
        uniform.sharpness = uniform.focal * (uniform.detail * 1080.0 / uniform.size.y).sqrt();
        let view = View {
            eye: uniform.eye,
            sides: Sides::of(&uniform.clip_from_world),
            focal: uniform.sharpness,
            sun: uniform.sun,
            shadow_sides: frame
                .shadows
                .cascades
                .first()
                .map_or_else(Sides::default, |near| Sides::of(&near.clip_from_world)),
            floor: bounds.min.y,
        };
        let mut pushers = Vec::new();
        for (slot, actor) in self.actors.iter().enumerate() {
            if actor.pieces().next().is_some() {
                let (feet, fit) = (actor.asset.footprint, actor.fit);
                let half = Mat3::from_diagonal(feet.size() * (fit.w * 0.5));
                let fitted = Affine3A::from_mat3_translation(half, feet.center() * fit.w + fit.truncate());
                pushers.push(Pusher::new(slot as u32, actor.transform * fitted));
            }
        }
        let touch = self.hovered.map(|hit| Touch { object: hit.slot as u32, point: hit.point });
        let posed = |[object, primitive]: [u32; 2]| {
            let piece = &self.actors[object as usize - 1].pieces[primitive as usize % (1 << PRIMITIVE_BITS)];
            piece.as_ref().map_or(Bounds::EMPTY, |piece| piece.bounds)
        };
        frame.grass = self.fields.plan(&self.batches, &view, self.time, (pushers, touch), &posed);
        // Blades have the near map drawn anew each frame, and most of that would go on the ground under them.
        for field in frame.grass.iter().filter(|field| field.plan.casts() && self.is_floor(field.batch)) {
            frame.shadows.cascades[0].draws.retain(|draw| draw.batch != field.batch);
        }
    }

    /// One level sheet with nothing below it, which has nothing to shade.
    fn is_floor(&self, slot: usize) -> bool {
        let batch = &self.batches[slot];
        let [x, _, z, _] = [0, 1, 2, 3].map(|word| f32::from_bits(batch.words[record::TRANSFORM * 4 + 4 + word]));
        let is_level = batch.count() == 1 && batch.look.mesh.bounds.size().y + x.abs() + z.abs() == 0.0;
        let height = batch.bounds.center().y - 0.01;
        is_level
            && !batch.look.changes_shape()
            && self.batches.iter().all(|(other, batch)| other == slot || batch.bounds.min.y >= height)
    }

    /// Whether the pointer parts blades, so that the picture follows its every move.
    pub(super) fn touches_grass(&self) -> bool {
        let piece = self.hovered.and_then(|hit| self.actors.get(hit.slot)?.pieces.get(hit.primitive)?.as_ref());
        piece.is_some_and(|piece| piece.area.is_some())
    }
}
