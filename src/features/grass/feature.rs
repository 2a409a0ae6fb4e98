//! Gathers the lawns of each batch for a frame, and keeps what lasts between frames: samplers, trails and plans.

use super::lawn::{GrassSettings, Lawn};
use super::passes::{GrassDraw, GrassPasses};
use super::plan::{Frustum, Plan, Planner, View};
use super::sampling::MeshSampler;
use super::trail::{Press, Pusher, Trail};
use crate::assets::Mesh;
use crate::effect::Kind;
use crate::frame::record::Identity;
use crate::frame::{Batch, Frame};
use crate::ids::BatchId;
use crate::render::FeaturePasses;
use crate::world::{Attachment, Feature, FeatureTarget, FeatureView, Instance, Object};
use glam::{Affine3A, Mat3, Vec3, Vec3A};
use rustc_hash::FxHashMap;
use std::mem::take;
use std::rc::Rc;

/// The most blades that one batch draws at `lod: 1`.
const TYPICAL_BLADES: f32 = 300_000.0;
/// The most that one storage binding holds.
const MAX_BLADES: f32 = 2_700_000.0;
/// Pairs of a lawn and a pusher that a frame tests. Lawns past this stand undisturbed.
const MAX_PUSH_PAIRS: usize = 1 << 20;

#[derive(Default)]
pub struct Grass {
    /// For the meshes of the last frame.
    samplers: Vec<(Rc<Mesh>, MeshSampler)>,
    trails: FxHashMap<Identity, Trail>,
    /// Cached plans, reused while their inputs are equal, as when nothing moves but the wind.
    plans: Vec<(PlanInputs, Rc<Plan>)>,
    /// Of the last frame.
    time: f64,
}

#[derive(PartialEq)]
struct PlanInputs {
    view: View,
    mesh: by_address::ByAddress<Rc<Mesh>>,
    lawns: Vec<(Lawn, Vec<Press>)>,
    max_blades: u32,
}

/// What presses lawns down in one frame.
struct Pushing {
    /// One for each visible object.
    pushers: Vec<Pusher>,
    /// The last frame's trails that no lawn has claimed yet.
    old_trails: FxHashMap<Identity, Trail>,
    seconds: f32,
    pairs_tested: usize,
}

impl Feature for Grass {
    fn kind(&self) -> Kind {
        Kind::Grass
    }

    fn resolve(&self, target: &mut FeatureTarget) -> Attachment {
        let (settings, object) = (GrassSettings::new(target.values), target.object);
        let is_ground = settings.density > 0.0;
        let area =
            if is_ground { object.model.area(target.primitive, object.placement.scale * object.fit.w) } else { 0.0 };
        let blades = f64::from(area) * f64::from(settings.density);
        // The effect's `surface` hook shades the ground under the blades.
        Attachment { shades_surface: true, is_ground, blades, ..Attachment::new(settings) }
    }

    fn follows_pointer(&self, instance: &Instance) -> bool {
        instance.settings::<GrassSettings>().is_some_and(|settings| settings.density > 0.0)
    }

    fn plan(&mut self, world: &FeatureView, frame: &mut Frame) {
        let has_grass = |(_, batch): &(BatchId, &Batch)| batch.features.contains(&Kind::Grass);
        let batches: Vec<_> = frame.batches.iter().filter(has_grass).collect();
        let before = std::mem::replace(self, Grass { time: world.time, ..Grass::default() });
        if batches.is_empty() {
            return;
        }
        let Grass { samplers: mut old_samplers, trails: old_trails, plans: old_plans, time } = before;
        let objects = world.objects.iter().filter(|(_, object)| object.visible().next().is_some());
        let pushers = objects.map(|(id, object)| Pusher::new(Some(id), footprint_box(object))).collect();
        let mut pushing =
            Pushing { pushers, old_trails, seconds: (world.time - time).max(0.0) as f32, pairs_tested: 0 };
        let view = view_of(frame);

        let mut draws = Vec::new();
        for &(id, batch) in &batches {
            let has_blade_map = uses_blade_map(batch);
            let lawns: Vec<_> = (0..batch.count())
                .map(|index| self.lawn(world, batch, index, has_blade_map, &view, &mut pushing))
                .collect();
            let finest = lawns.iter().map(|(lawn, _)| lawn.grass.lod).fold(1.0, f32::min);
            let max_blades = (TYPICAL_BLADES / (finest * finest)).min(MAX_BLADES / batches.len() as f32) as u32;
            let inputs = PlanInputs { view, mesh: batch.key.mesh.clone(), lawns, max_blades };
            let sampler = self.sampler(&inputs.mesh, &mut old_samplers);
            let kept = old_plans.get(draws.len()).filter(|(old, _)| *old == inputs).map(|(_, plan)| plan.clone());
            let plan = kept.unwrap_or_else(|| {
                let mut planner = Planner::default();
                for (lawn, presses) in &inputs.lawns {
                    planner.add(&view, &inputs.mesh, sampler, lawn, presses);
                }
                Rc::new(planner.finish(max_blades))
            });
            // Blades force a redraw of the near shadow map in each frame. The floor, which shades nothing, is left out.
            if plan.casts_shadow() && is_floor(world, frame, id) {
                frame.shadows.cascades[0].draws.retain(|draw| draw.batch != id);
            }
            draws.push(GrassDraw { batch: id, line: sampler.line.clone(), plan: plan.clone(), has_blade_map });
            self.plans.push((inputs, plan));
        }
        frame.add_plan(draws);
    }

    fn is_animated(&self) -> bool {
        self.trails.values().any(Trail::is_regrowing)
    }

    fn rewind(&mut self) {
        self.trails.clear();
    }

    fn passes(&self) -> Option<Box<dyn FeaturePasses>> {
        Some(Box::new(GrassPasses::default()))
    }
}

impl Grass {
    fn sampler(&mut self, mesh: &Rc<Mesh>, old: &mut Vec<(Rc<Mesh>, MeshSampler)>) -> &mut MeshSampler {
        let find = |list: &[(Rc<Mesh>, MeshSampler)]| list.iter().position(|(other, _)| Rc::ptr_eq(other, mesh));
        let index = find(&self.samplers).unwrap_or_else(|| {
            let kept = find(old).map(|index| old.swap_remove(index));
            self.samplers.push(kept.unwrap_or_else(|| (mesh.clone(), MeshSampler::new(mesh))));
            self.samplers.len() - 1
        });
        &mut self.samplers[index].1
    }

    /// One instance's lawn, and what presses it now.
    fn lawn(
        &mut self,
        world: &FeatureView,
        batch: &Batch,
        index: usize,
        has_blade_map: bool,
        view: &View,
        pushing: &mut Pushing,
    ) -> (Lawn, Vec<Press>) {
        let primitive = batch.owner(index);
        let object = &world.objects[primitive.object];
        let instance = world.objects.instance(primitive).expect("a batch's owners have instances");
        let mut grass: GrassSettings = *instance.settings().expect("all of a batch have one stack of effects");
        grass.density *= f32::from(instance.weight(Kind::Grass) > 0.0);
        let is_displaced = batch.key.stack.effects.iter().any(|effect| effect.code.moves_vertices);
        let displacement = if is_displaced { (instance.state.reach - grass.reach).max(0.0) } else { 0.0 };
        let lawn = Lawn {
            object: primitive.object,
            record_row: (index * batch.stride / 4) as u32,
            transform: object.world_from_mesh(),
            bounds: instance.state.bounds.transformed(&object.transform).grown(displacement),
            displacement,
            min_rows: 1 + u32::from(has_blade_map),
            grass,
        };
        let is_near = grass.length * view.focal > lawn.bounds.distance(view.eye);
        if !(grass.is_pushable && is_near && pushing.pairs_tested < MAX_PUSH_PAIRS) {
            return (lawn, Vec::new());
        }
        let pointer = world.hovered.filter(|hit| hit.primitive.object == lawn.object).map(|hit| {
            let size = Mat3::from_diagonal(Vec3::splat((grass.length * 0.55).min(lawn.bounds.radius())));
            Pusher::new(None, Affine3A::from_mat3_translation(size, hit.point))
        });
        pushing.pairs_tested += pushing.pushers.len();
        let identity = Identity { primitive, generation: object.generation };
        let mut trail = pushing.old_trails.get_mut(&identity).map(take).unwrap_or_default();
        let presses = trail.advance(&lawn, pushing.pushers.iter().chain(&pointer), pushing.seconds);
        if !presses.is_empty() {
            self.trails.insert(identity, trail);
        }
        (lawn, presses)
    }
}

fn view_of(frame: &Frame) -> View {
    let uniform = &frame.uniform;
    let near_cascade = frame.shadows.cascades.first();
    View {
        eye: uniform.eye,
        pitch_sine: uniform.back.y,
        frustum: Frustum::of(&uniform.clip_from_world),
        shadow_frustum: near_cascade.map_or_else(Frustum::default, |cascade| Frustum::of(&cascade.clip_from_world)),
        focal: uniform.lod_focal,
        sun: uniform.sun,
        floor: frame.batches.bounds().min.y,
    }
}

/// Takes the cube from −1 to 1 to the part of an object that stands in the grass.
fn footprint_box(object: &Object) -> Affine3A {
    let (feet, fit) = (object.model.footprint(), object.fit);
    let half = Mat3::from_diagonal(feet.size() * (fit.w * 0.5));
    object.transform * Affine3A::from_mat3_translation(half, feet.center() * fit.w + fit.truncate())
}

fn uses_blade_map(batch: &Batch) -> bool {
    let stack = &batch.key.stack;
    let slots = stack.effects.iter().flat_map(|effect| effect.images().map(|param| (effect.kind, &*param.name)));
    slots.zip(&stack.images).any(|(slot, image)| slot == (Kind::Grass, "bladeMap") && image.present)
}

/// A level plane below all else, so that nothing receives its shadow.
fn is_floor(world: &FeatureView, frame: &Frame, id: BatchId) -> bool {
    let batch = &frame.batches[id];
    let height_gradient: Vec3A = world.objects[batch.owner(0).object].transform.matrix3.row(1);
    let is_level = batch.key.mesh.bounds.size().y == 0.0 && height_gradient.x == 0.0 && height_gradient.z == 0.0;
    let height = batch.bounds.center().y - 0.01;
    let is_lowest = || {
        frame.batches.iter().all(|(other, batch)| other == id || batch.key.transient || batch.bounds.min.y >= height)
    };
    batch.count() == 1 && is_level && !batch.key.changes_shape() && is_lowest()
}
