//! Chooses the blades for a view. A lawn's tree of cells is descended only where it shows, down to patches that are
//! small for their distance. Each patch takes the first so many of its blades, and gets that many slots in the blade
//! buffer, nearest patch first. So the GPU needs no atomics, sorting or indirect draws, and one view gives one picture.

use super::lawn::Lawn;
use super::sampling::{MeshSampler, scramble};
use super::trail::{GpuPress, Press};
use crate::assets::{Bounds, Mesh};
use crate::shared_struct::shared_struct;
use bytemuck::cast_slice;
use glam::{FloatExt, Mat4, UVec2, Vec3};

/// Each GPU instance has a fixed cost, above all on software GPUs, so one draws this many blades.
pub const BLADES_PER_INSTANCE: u32 = 128;
pub const MAX_ROWS: u32 = 16;
/// Guards the CPU against meshes whose cells never get small, such as a fan of long slivers.
const MAX_PATCHES: usize = 16_384;
const MAX_PRESSES: usize = 96;
/// Scale the distances at which blades thin out and straighten, as fitted against `lod: 0` on the benchmark's
/// fields. `surface` in `grass.wgsl` assumes the first.
const THINNING_SCALE: f32 = 0.31;
const CURVE_SCALE: f32 = 0.0165;
/// Multiply those distances at full `exposure`, as in `grass.wgsl`.
const EXPOSED_REACH: f32 = 3.0;
const EXPOSED_CURVE: f32 = 5.0;

#[derive(Clone, Copy, PartialEq)]
pub struct View {
    pub frustum: Frustum,
    /// Of the shadow map that blades cast into. All zero for none.
    pub shadow_frustum: Frustum,
    pub eye: Vec3,
    /// 1 where the camera looks straight down.
    pub pitch_sine: f32,
    /// Pixels that a metre is taken to cover, a metre away.
    pub focal: f32,
    /// Toward the sun.
    pub sun: Vec3,
    /// The lowest height on which a shadow can fall.
    pub floor: f32,
}

/// A view's four planes, which face inward.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Frustum([[f32; 4]; 4]);

/// Slots that one draw covers.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Run {
    pub first_instance: u32,
    pub instances: u32,
    pub rows: u32,
    pub seen: bool,
    pub casts: bool,
}

#[derive(Default)]
pub struct Plan {
    /// In the order of their slots.
    pub patches: Vec<GpuPatch>,
    presses: Vec<GpuPress>,
    /// For each patch, the places in `presses` of those that touch it.
    press_lists: Vec<u32>,
    /// The longest thinning reach at which the blades fit their buffer.
    max_reach: f32,
    pub runs: Vec<Run>,
    pub slots: u32,
    /// Those in view.
    pub blades: u32,
}

shared_struct! {
    pub struct PlanHeader as PlanHeader {
        pub patch_count: u32,
        pub first_press_row: u32,
        pub max_reach: f32,
        pub unused: u32,
    }
}

shared_struct! {
    /// A `Patch` as the GPU reads it.
    pub struct GpuPatch as GpuPatch {
        pub first_slot: u32,
        pub slot_count: u32,
        pub first_blade: u32,
        /// Its depth in the tree, its blades' rows from bit 8, and its count of presses from bit 16.
        pub depth_rows_presses: u32,
        pub line_rows: UVec2,
        pub record_row: u32,
        /// Where its list of presses starts among the plan's words.
        pub first_press_word: u32,
        pub lawn_blades: f32,
        pub thinning_reach: f32,
        pub clearance: f32,
        pub curve_distance: f32,
    }
}

impl Plan {
    pub fn casts_shadow(&self) -> bool {
        self.runs.iter().any(|run| run.casts)
    }

    /// What the GPU reads, in whole rows: a header, the patches, the presses, and the patches' lists of presses.
    pub fn words(&self) -> Vec<u32> {
        let header = PlanHeader {
            patch_count: self.patches.len() as u32,
            first_press_row: first_press_row(self.patches.len()),
            max_reach: self.max_reach,
            unused: 0,
        };
        let mut words =
            [cast_slice(&[header]), cast_slice(&self.patches), cast_slice(&self.presses), &self.press_lists[..]]
                .concat();
        words.resize(words.len().next_multiple_of(4), 0);
        words
    }
}

fn first_press_row(patches: usize) -> u32 {
    ((size_of::<PlanHeader>() + patches * size_of::<GpuPatch>()) / 16) as u32
}

/// A cell of a lawn whose blades all get one level of detail.
#[derive(Clone, Copy)]
struct Patch {
    record_row: u32,
    line_rows: [u32; 2],
    /// Its blades are `first`, `first + 2^depth`, and so on.
    first: u32,
    depth: u32,
    /// The whole lawn's blades, at its mesh's own size, and the most that the transform stretches this patch.
    blades: f32,
    stretch: f32,
    distance: f32,
    thinning: Thinning,
    /// The most that any of its blades has.
    exposure: f32,
    /// Within this distance, blades have more than one row.
    curve_distance: f32,
    rows: u32,
    seen: bool,
    casts: bool,
    /// Where its list starts in `Planner::press_lists`, and its length.
    presses: [u32; 2],
}

#[derive(Clone, Copy)]
struct Thinning {
    reach: f32,
    /// Follows the eye's height above the lawn. Over a distance, it tells how squarely the eye sees the ground there.
    clearance: f32,
}

/// How well single blades show, by the camera's pitch and their width. `grass_exposure` is the same.
fn exposure(pitch_sine: f32, pixels: f32) -> f32 {
    ((pitch_sine - 0.7) * 4.0).clamp(0.0, 1.0) * ((pixels - 0.35) * 2.0).clamp(0.0, 1.0)
}

impl Patch {
    /// The share kept follows the ground's area on screen. `grass_kept` is the same law, for each blade.
    fn count(&self, reach: f32) -> u32 {
        let near = (self.thinning.reach * FloatExt::lerp(1.0, EXPOSED_REACH, self.exposure)).min(reach) / self.distance;
        let steep = self.thinning.clearance / self.distance;
        let kept = (near * near * (1.0 + steep * (0.85 + 0.15 * steep))).min(1.0);
        let end = (self.blades * self.stretch * kept + 0.5) as u32;
        if end > self.first { ((end - self.first - 1) >> self.depth) + 1 } else { 0 }
    }
}

/// Gathers the lawns of one mesh.
#[derive(Default)]
pub struct Planner {
    patches: Vec<Patch>,
    presses: Vec<GpuPress>,
    press_lists: Vec<u32>,
}

impl Frustum {
    pub fn of(clip_from_world: &Mat4) -> Frustum {
        let side = |side: usize| clip_from_world.row(3) + clip_from_world.row(side / 2) * [1.0, -1.0][side % 2];
        Frustum([0, 1, 2, 3].map(|index| side(index).into()))
    }

    /// Whether the box is inside anywhere on its way along `sweep`.
    fn intersects(&self, bounds: &Bounds, sweep: Vec3) -> bool {
        let Bounds { min, max } = bounds;
        let inside = |&[x, y, z, w]: &[f32; 4]| {
            let farthest = |along: f32, min: f32, max: f32| along * if along > 0.0 { max } else { min };
            let start = w + farthest(x, min.x, max.x) + farthest(y, min.y, max.y) + farthest(z, min.z, max.z);
            start > 0.0 || start + x * sweep.x + y * sweep.y + z * sweep.z > 0.0
        };
        self.0.iter().all(inside)
    }
}

/// Lowers `nearest` to the eye's distance from the lawn's coarse cells. That changes smoothly as the eye moves.
fn nearest_cell_distance(
    mesh: &Mesh,
    sampler: &mut MeshSampler,
    lawn: &Lawn,
    eye: Vec3,
    index: usize,
    nearest: &mut f32,
) {
    let cell = sampler.cells[index];
    let bounds = cell.bounds.transformed(&lawn.transform);
    let away = bounds.distance(eye);
    if mesh.rig.is_some() {
        *nearest = lawn.bounds.distance(eye);
    } else if away < *nearest && cell.depth < 11 && bounds.radius() > lawn.grass.length * 8.0 {
        let first = sampler.split(mesh, index);
        let second = sampler.cells[first + 1].bounds.transformed(&lawn.transform).distance(eye) <= away;
        for half in [second, !second] {
            nearest_cell_distance(mesh, sampler, lawn, eye, first + usize::from(half), nearest);
        }
    } else {
        *nearest = nearest.min(away);
    }
}

impl Planner {
    pub fn add(&mut self, view: &View, mesh: &Mesh, sampler: &mut MeshSampler, lawn: &Lawn, presses: &[Press]) {
        let axes = lawn.transform.matrix3;
        let scale = Vec3::new(axes.x_axis.length(), axes.y_axis.length(), axes.z_axis.length());
        let stretches = Vec3::new(scale.y * scale.z, scale.x * scale.z, scale.x * scale.y);
        let blades = lawn.grass.density * sampler.area;
        if blades * lawn.grass.width * lawn.grass.length <= 0.0 || !blades.is_finite() {
            return;
        }
        let sharpness = view.focal / lawn.grass.lod.max(1e-6);
        sampler.begin(mesh);
        // Blades stand up, and hills face the eye, so even the farthest ground is seen this squarely.
        let slopes = sampler.cells[0].facing * stretches;
        let squareness = 0.1 + 0.3 * (slopes.element_sum() / slopes.max_element() - 1.0);
        let mut clearance = f32::MAX;
        nearest_cell_distance(mesh, sampler, lawn, view.eye, 0, &mut clearance);
        // The denser the grass, the sooner its blades hide each other.
        let crowding = lawn.grass.density * lawn.grass.width * lawn.grass.width;
        let thinning = Thinning {
            reach: THINNING_SCALE * sharpness * squareness.sqrt() * lawn.grass.width * crowding.powf(-0.18),
            clearance: clearance / squareness,
        };
        let curve_distance = CURVE_SCALE * sharpness * lawn.grass.length;
        let first_press = self.presses.len() as u32;
        self.presses.extend(presses.iter().map(|press| press.shape));
        // Each level of the descent narrows its parent's list of presses, and stacks its own on top.
        let mut touching: Vec<u32> = (0..presses.len() as u32).collect();
        let mut pending = vec![(0, 0, 0, touching.len())];
        while let Some((index, first, from, to)) = pending.pop() {
            let cell = sampler.cells[index];
            let posed = mesh.rig.is_some();
            let at_rest = cell.bounds.transformed(&lawn.transform);
            let bounds = if posed { lawn.bounds } else { at_rest.grown(lawn.displacement) };
            let distance = bounds.distance(view.eye).max(1e-6);
            // Far blades widen to a few pixels.
            let grown = bounds.grown(lawn.grass.length + lawn.grass.width + distance * 4.0 / view.focal);
            let seen = view.frustum.intersects(&grown, Vec3::ZERO);
            let shadow = view.sun * ((view.floor - grown.max.y) / view.sun.y.max(0.1));
            let casts = view.shadow_frustum.intersects(&grown, Vec3::ZERO) && view.frustum.intersects(&grown, shadow);
            let facing = if posed { Vec3::ONE } else { cell.facing };
            let exposure = exposure(view.pitch_sine, lawn.grass.width * sharpness / distance);
            let rows = (curve_distance * FloatExt::lerp(1.0, EXPOSED_CURVE, exposure) / distance).ceil() as u32;
            let mut patch = Patch {
                record_row: lawn.record_row,
                line_rows: cell.rows,
                first,
                depth: cell.depth,
                blades,
                stretch: (facing * stretches).length().min(stretches.max_element()),
                distance,
                thinning,
                exposure,
                curve_distance,
                rows: rows.max(lawn.min_rows).min(lawn.grass.segments),
                seen,
                casts,
                presses: [self.press_lists.len() as u32, 0],
            };
            let count = patch.count(f32::MAX);
            if count == 0 || !(seen || casts) {
                continue;
            }
            touching.truncate(to);
            for at in from..to {
                if presses[touching[at] as usize].bounds.overlaps(bounds) {
                    touching.push(touching[at]);
                }
            }
            let crowded = touching.len() - to > 16 && at_rest.radius() > lawn.grass.length.max(lawn.displacement);
            let finest = (distance * 0.04).max(lawn.grass.length * 0.08).max(lawn.displacement * 0.25);
            let coarse = count > 20 && at_rest.radius() > finest;
            if (coarse || crowded) && !posed && cell.depth < 30 && self.patches.len() < MAX_PATCHES {
                let halves = sampler.split(mesh, index);
                let flip = (scramble(first, lawn.grass.seed) >> cell.depth & 1) as usize;
                pending.push((halves + flip, first, to, touching.len()));
                pending.push((halves + 1 - flip, first | 1 << cell.depth, to, touching.len()));
            } else {
                for press in touching[to..].iter().take(MAX_PRESSES) {
                    self.press_lists.push(first_press + press);
                    patch.presses[1] += 1;
                }
                self.patches.push(patch);
            }
        }
    }

    /// The longest reach at which the patches fit. A full buffer so thins the far field, and leaves no holes.
    fn fitting_reach(&self, max_blades: u32) -> f32 {
        let fits = |reach: f32| {
            self.patches.iter().fold(0u32, |sum, patch| sum.saturating_add(patch.count(reach))) <= max_blades
        };
        // The bits of positive floats are in the floats' order, so this settles them from the top.
        let mut bits = 0;
        if fits(f32::MAX) {
            return f32::MAX;
        }
        for bit in (12..31).rev() {
            if fits(f32::from_bits(bits | 1 << bit)) {
                bits |= 1 << bit;
            }
        }
        f32::from_bits(bits)
    }

    pub fn finish(self, max_blades: u32) -> Plan {
        let reach = self.fitting_reach(max_blades);
        // Patches that one draw can cover come together, nearest first. A key's low half is the patch's index.
        let mut order = Vec::new();
        for (index, patch) in self.patches.iter().enumerate() {
            let kind = u32::from(!patch.seen) << 6 | (MAX_ROWS - patch.rows) << 1 | u32::from(!patch.casts);
            order.push(u64::from(kind << 24 | patch.distance.to_bits() >> 8) << 32 | index as u64);
        }
        order.sort_unstable();
        let lists_word = first_press_row(order.len()) * 4 + size_of_val(&self.presses[..]) as u32 / 4;
        let mut plan =
            Plan { presses: self.presses, press_lists: self.press_lists, max_reach: reach, ..Plan::default() };
        for key in order {
            let patch = &self.patches[key as u32 as usize];
            let Patch { rows, seen, casts, .. } = *patch;
            if plan.runs.last().is_none_or(|run| (run.rows, run.seen, run.casts) != (rows, seen, casts)) {
                let first_instance = plan.slots.div_ceil(BLADES_PER_INSTANCE);
                plan.runs.push(Run { first_instance, instances: 0, rows, seen, casts });
                plan.slots = first_instance * BLADES_PER_INSTANCE;
            }
            let count = patch.count(reach);
            plan.patches.push(GpuPatch {
                first_slot: plan.slots,
                slot_count: count,
                first_blade: patch.first,
                depth_rows_presses: patch.depth | rows << 8 | patch.presses[1] << 16,
                line_rows: patch.line_rows.into(),
                record_row: patch.record_row,
                first_press_word: lists_word + patch.presses[0],
                lawn_blades: patch.blades,
                thinning_reach: patch.thinning.reach,
                clearance: patch.thinning.clearance,
                curve_distance: patch.curve_distance,
            });
            plan.slots += count;
            plan.blades += count * u32::from(seen);
            if let Some(run) = plan.runs.last_mut() {
                run.instances = plan.slots.div_ceil(BLADES_PER_INSTANCE) - run.first_instance;
            }
        }
        plan.slots = plan.slots.next_multiple_of(BLADES_PER_INSTANCE);
        plan
    }
}
