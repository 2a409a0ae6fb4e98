//! Reads the lawns out of the batches' records, and keeps what lasts from frame to frame: surfaces and trails.

use super::sampling::Surface;
use super::{Lawn, Plan, Planner, Pusher, Trail, View};
use crate::effect::{Kind, Stack};
use crate::frame::{Batch, Batches, record};
use crate::model::{Bounds, Mesh};
use bytemuck::{bytes_of, cast_slice};
use glam::{Affine3A, Mat3, Vec2, Vec3, Vec4};
use std::rc::Rc;

/// Blades that a frame draws at `lod: 1`, and the most that one storage binding holds.
const USUAL_BLADES: f32 = 300_000.0;
const MOST_BLADES: f32 = 2_700_000.0;
/// Pairs of a lawn and a pusher that a frame tests. Lawns past this stand undisturbed.
const MOST_PAIRS: usize = 1 << 20;

/// One batch's grass in a frame.
pub struct Field {
    pub batch: usize,
    pub line: Rc<[[u32; 2]]>,
    pub plan: Rc<Plan>,
    /// Its blades are cut from an image.
    pub cut: bool,
}

/// Where the pointer touches an object.
pub struct Touch {
    pub object: u32,
    pub point: Vec3,
}

#[derive(Default)]
pub struct Fields {
    surfaces: Vec<(Rc<Mesh>, Surface)>,
    /// By the identity in the lawn's record.
    trails: Vec<([u32; 2], Trail)>,
    /// Each with all that it was made from. While nothing moves but the wind, a frame plans and uploads nothing.
    plans: Vec<(Vec<u32>, Rc<Plan>)>,
    time: f64,
}

/// Where a stack's grass is in a record.
struct Layout {
    weight: usize,
    words: [usize; NAMES.len()],
    cut: bool,
}

const NAMES: [&str; 11] =
    ["density", "width", "height", "heightRandom", "forward", "segments", "seed", "lod", "regrow", "push", "clumping"];

pub fn has_grass(stack: &Stack) -> bool {
    stack.effects.iter().any(|effect| effect.kind == Kind::Grass)
}

impl Layout {
    fn of(stack: &Stack) -> Option<Layout> {
        let mut images = 0;
        for (index, effect) in stack.effects.iter().enumerate() {
            images += effect.images().count();
            if effect.kind == Kind::Grass {
                let weight = (record::MATERIAL + stack.first_row(index)) * 4;
                let words = NAMES.map(|name| weight + effect.param(name).map_or(0, |param| param.word));
                // `bladeMap` is its last image.
                return Some(Layout { weight, words, cut: stack.images[images - 1].present });
            }
        }
        None
    }

    /// The lawn, and whether things push it. `posed` holds the fitted mesh in any pose.
    fn lawn(&self, batch: &Batch, instance: usize, posed: Bounds) -> (Lawn, bool) {
        let words = batch.record(instance);
        let floats: &[f32] = cast_slice(words);
        let [density, width, height, height_random, forward, segments, seed, lod, regrow, push, clumping] =
            self.words.map(|word| floats[word]);
        let row = |index: usize| Vec4::from_slice(&floats[index * 4..]);
        let [x, y, z, fit] = [record::TRANSFORM, record::TRANSFORM + 1, record::TRANSFORM + 2, record::FIT].map(row);
        let axes = Mat3::from_cols(x.truncate(), y.truncate(), z.truncate()).transpose();
        let placed = Affine3A::from_mat3_translation(axes, Vec3::new(x.w, y.w, z.w));
        let lawn = Lawn {
            object: words[record::IDENTITY * 4] - 1,
            record: (instance * batch.stride / 4) as u32,
            transform: Affine3A::from_mat3_translation(axes * fit.w, placed.transform_point3(fit.truncate())),
            bounds: posed.transformed(&placed),
            density: if floats[self.weight] > 0.0 { density } else { 0.0 },
            width,
            // The tallest clumps stand half as tall again, and a tip curls at right angles to its stem.
            length: Vec2::new((height + height_random) * (1.05 + 0.5 * clumping), forward).length(),
            segments: segments as u32,
            fewest_rows: 1 + u32::from(self.cut),
            seed: seed as u32,
            lod,
            regrow,
        };
        (lawn, push > 0.0)
    }
}

impl Fields {
    pub fn forget_trails(&mut self) {
        self.trails.clear();
    }

    pub fn is_regrowing(&self) -> bool {
        self.trails.iter().any(|entry| entry.1.is_regrowing())
    }

    /// `posed` gives the bounds in model space of the piece that has this identity.
    pub fn plan(
        &mut self,
        batches: &Batches,
        view: &View,
        time: f64,
        (mut pushers, touch): (Vec<Pusher>, Option<Touch>),
        posed: &dyn Fn([u32; 2]) -> Bounds,
    ) -> Vec<Field> {
        let seconds = (time - std::mem::replace(&mut self.time, time)).max(0.0) as f32;
        let (mut surfaces, mut trails) = (std::mem::take(&mut self.surfaces), std::mem::take(&mut self.trails));
        let plans = std::mem::take(&mut self.plans);
        let sharing = batches.iter().filter(|entry| has_grass(&entry.1.look.stack)).count() as f32;
        let (objects, mut pairs, mut fields) = (pushers.len(), 0, Vec::new());
        for (slot, batch) in batches.iter() {
            let Some(layout) = Layout::of(&batch.look.stack) else { continue };
            let mesh = &batch.look.mesh;
            let find = |list: &[(Rc<Mesh>, Surface)]| list.iter().position(|entry| Rc::ptr_eq(&entry.0, mesh));
            let index = find(&self.surfaces).unwrap_or(self.surfaces.len());
            if index == self.surfaces.len() {
                let kept = find(&surfaces).map(|index| surfaces.swap_remove(index));
                self.surfaces.push(kept.unwrap_or_else(|| (mesh.clone(), Surface::new(mesh))));
            }
            let surface = &mut self.surfaces[index].1;
            let (mut lawns, mut finest) = (Vec::new(), 1f32);
            let mut inputs = [cast_slice(bytes_of(view)), &batch.words[..], &[Rc::as_ptr(mesh).addr() as u32]].concat();
            for instance in 0..batch.count() {
                let identity = [0, 1].map(|word| batch.record(instance)[record::IDENTITY * 4 + word]);
                let (lawn, pushed) = layout.lawn(batch, instance, posed(identity));
                let mut presses = Vec::new();
                if pushed && pairs < MOST_PAIRS && lawn.length * view.focal > lawn.distance(view.eye) {
                    pushers.truncate(objects);
                    if let Some(touch) = touch.as_ref().filter(|touch| touch.object == lawn.object) {
                        let size = Mat3::from_diagonal(Vec3::splat((lawn.length * 0.55).min(lawn.bounds.radius())));
                        pushers.push(Pusher::new(u32::MAX, Affine3A::from_mat3_translation(size, touch.point)));
                    }
                    pairs += pushers.len();
                    let kept = trails.iter().position(|entry| entry.0 == identity);
                    let mut trail = kept.map(|index| trails.swap_remove(index).1).unwrap_or_default();
                    presses = trail.advance(&lawn, &pushers, seconds);
                    if !presses.is_empty() {
                        self.trails.push((identity, trail));
                    }
                }
                finest = finest.min(lawn.lod);
                for press in &presses {
                    inputs.extend_from_slice(cast_slice(&press.rows));
                }
                lawns.push((lawn, presses));
            }
            let most_blades = (USUAL_BLADES / (finest * finest)).min(MOST_BLADES / sharing) as u32;
            inputs.extend([most_blades, layout.cut.into()]);
            let plan = plans.get(fields.len()).filter(|old| old.0 == inputs).map(|old| old.1.clone());
            let plan = plan.unwrap_or_else(|| {
                let mut planner = Planner::default();
                for (lawn, presses) in &lawns {
                    planner.add(view, mesh, surface, lawn, presses);
                }
                Rc::new(planner.finish(most_blades))
            });
            self.plans.push((inputs, plan.clone()));
            fields.push(Field { batch: slot, line: surface.line.clone(), plan, cut: layout.cut });
        }
        fields
    }
}
