//! Chooses the blades for a view. A lawn's tree of cells is descended only where it shows, down to patches that are
//! small for their distance. Each patch takes the first so many of its blades, and gets that many slots in the blade
//! buffer, nearest patch first. So the GPU needs no atomics, sorting or indirect draws, and one view gives one picture.

use super::sampling::{Surface, scramble};
use super::trail::overlap;
use super::{Lawn, Press, distance};
use crate::model::{Bounds, Mesh};
use glam::{Mat4, Vec3};

/// Instances are dear, above all in software, so one draws this many blades. As in `shaders/grass/blade.wgsl`.
pub const BLADES_AN_INSTANCE: u32 = 128;
pub const MOST_ROWS: u32 = 16;
/// Guards the CPU against meshes whose cells never get small, such as a fan of long slivers.
const MOST_PATCHES: usize = 16_384;
const MOST_PRESSES: usize = 96;
/// Scale the distances at which blades thin out and straighten, as fitted against `lod: 0` on the benchmark's
/// fields. `surface` in `grass.wgsl` assumes the first.
const REACH: f32 = 0.31;
const CURVED: f32 = 0.0165;

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct View {
    pub sides: Sides,
    /// Of the shadow map that blades cast into. All zero for none.
    pub shadow_sides: Sides,
    pub eye: Vec3,
    /// Pixels that a metre is taken to cover, a metre away.
    pub focal: f32,
    /// Toward the sun.
    pub sun: Vec3,
    /// The lowest height on which a shadow can fall.
    pub floor: f32,
}

/// A view's four planes, which face inward.
#[repr(C)]
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Sides([[f32; 4]; 4]);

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
    /// As `shaders/grass/grow.wgsl` reads it: a header row, three rows a patch, the presses and lists of them.
    pub words: Vec<u32>,
    pub runs: Vec<Run>,
    pub slots: u32,
    /// Those in view.
    pub blades: u32,
}

impl Plan {
    pub fn casts(&self) -> bool {
        self.runs.iter().any(|run| run.casts)
    }
}

#[derive(Clone, Copy)]
struct Patch {
    record: u32,
    line_rows: [u32; 2],
    /// Its blades are `first`, `first + 2^depth`, and so on.
    first: u32,
    depth: u32,
    /// The whole lawn's blades, at its mesh's own size, and the most that the transform stretches this patch.
    blades: f32,
    stretch: f32,
    distance: f32,
    thinning: Thinning,
    /// Within this distance, blades have more than one row.
    curved: f32,
    rows: u32,
    seen: bool,
    casts: bool,
    presses: [u32; 2],
}

#[derive(Clone, Copy)]
struct Thinning {
    reach: f32,
    /// Follows the eye's height above the lawn. Over a distance, it tells how squarely the eye sees the ground there.
    clearance: f32,
}

impl Patch {
    /// The share kept follows the ground's area on screen. `grass_kept` is the same law, for each blade.
    fn count(&self, reach: f32) -> u32 {
        let near = self.thinning.reach.min(reach) / self.distance;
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
    presses: Vec<[f32; 4]>,
    lists: Vec<u32>,
}

impl Sides {
    pub fn of(clip_from_world: &Mat4) -> Sides {
        let side = |side: usize| clip_from_world.row(3) + clip_from_world.row(side / 2) * [1.0, -1.0][side % 2];
        Sides([0, 1, 2, 3].map(|index| side(index).into()))
    }

    /// Whether the box is inside anywhere on its way along `sweep`.
    fn show(&self, bounds: &Bounds, sweep: Vec3) -> bool {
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
fn approach(mesh: &Mesh, surface: &mut Surface, lawn: &Lawn, eye: Vec3, index: usize, nearest: &mut f32) {
    let cell = surface.cells[index];
    let bounds = cell.bounds.transformed(&lawn.transform);
    let away = distance(bounds, eye);
    if mesh.rig.is_some() {
        *nearest = lawn.distance(eye);
    } else if away < *nearest && cell.depth < 11 && bounds.radius() > lawn.length * 8.0 {
        let first = surface.split(mesh, index);
        let second = distance(surface.cells[first + 1].bounds.transformed(&lawn.transform), eye) <= away;
        for half in [second, !second] {
            approach(mesh, surface, lawn, eye, first + usize::from(half), nearest);
        }
    } else {
        *nearest = nearest.min(away);
    }
}

impl Planner {
    pub fn add(&mut self, view: &View, mesh: &Mesh, surface: &mut Surface, lawn: &Lawn, presses: &[Press]) {
        let axes = lawn.transform.matrix3;
        let scale = Vec3::new(axes.x_axis.length(), axes.y_axis.length(), axes.z_axis.length());
        let stretches = Vec3::new(scale.y * scale.z, scale.x * scale.z, scale.x * scale.y);
        let blades = lawn.density * surface.area;
        if blades * lawn.width * lawn.length <= 0.0 || !blades.is_finite() {
            return;
        }
        let sharpness = view.focal / lawn.lod.max(1e-6);
        surface.begin(mesh);
        // Blades stand up, and hills face the eye, so even the farthest ground is seen this squarely.
        let slopes = surface.cells[0].facing * stretches;
        let squareness = 0.1 + 0.3 * (slopes.element_sum() / slopes.max_element() - 1.0);
        let mut clearance = f32::MAX;
        approach(mesh, surface, lawn, view.eye, 0, &mut clearance);
        // The denser the grass, the sooner its blades hide each other.
        let crowding = lawn.density * lawn.width * lawn.width;
        let thinning = Thinning {
            reach: REACH * sharpness * squareness.sqrt() * lawn.width * crowding.powf(-0.18),
            clearance: clearance / squareness,
        };
        let curved = CURVED * sharpness * lawn.length;
        let first_press = self.presses.len() as u32;
        for press in presses {
            self.presses.extend(press.rows);
        }
        // Each level of the descent narrows its parent's list of presses, and stacks its own on top.
        let mut touching: Vec<u32> = (0..presses.len() as u32).collect();
        let mut pending = vec![(0, 0, 0, touching.len())];
        while let Some((index, first, from, to)) = pending.pop() {
            let cell = surface.cells[index];
            let posed = mesh.rig.is_some();
            let bounds = if posed { lawn.bounds } else { cell.bounds.transformed(&lawn.transform) };
            let distance = distance(bounds, view.eye).max(1e-6);
            // Far blades widen to a few pixels.
            let grown = bounds.grown(lawn.length + lawn.width + distance * 4.0 / view.focal);
            let seen = view.sides.show(&grown, Vec3::ZERO);
            let shadow = view.sun * ((view.floor - grown.max.y) / view.sun.y.max(0.1));
            let casts = view.shadow_sides.show(&grown, Vec3::ZERO) && view.sides.show(&grown, shadow);
            let facing = if posed { Vec3::ONE } else { cell.facing };
            let mut patch = Patch {
                record: lawn.record,
                line_rows: cell.rows,
                first,
                depth: cell.depth,
                blades,
                stretch: (facing * stretches).length().min(stretches.max_element()),
                distance,
                thinning,
                curved,
                rows: ((curved / distance).ceil() as u32).max(lawn.fewest_rows).min(lawn.segments),
                seen,
                casts,
                presses: [self.lists.len() as u32, 0],
            };
            let count = patch.count(f32::MAX);
            if count == 0 || !(seen || casts) {
                continue;
            }
            touching.truncate(to);
            for at in from..to {
                if overlap(presses[touching[at] as usize].bounds, bounds) {
                    touching.push(touching[at]);
                }
            }
            let crowded = touching.len() - to > 16 && bounds.radius() > lawn.length;
            let coarse = count > 20 && bounds.radius() > (distance * 0.04).max(lawn.length * 0.08);
            if (coarse || crowded) && !posed && cell.depth < 30 && self.patches.len() < MOST_PATCHES {
                let halves = surface.split(mesh, index);
                let flip = (scramble(first, lawn.seed) >> cell.depth & 1) as usize;
                pending.push((halves + flip, first, to, touching.len()));
                pending.push((halves + 1 - flip, first | 1 << cell.depth, to, touching.len()));
            } else {
                for press in touching[to..].iter().take(MOST_PRESSES) {
                    self.lists.push(first_press + press * 5);
                    patch.presses[1] += 1;
                }
                self.patches.push(patch);
            }
        }
    }

    /// The longest reach at which the patches fit. A full buffer so thins the far field, and leaves no holes.
    fn fitting_reach(&self, most_blades: u32) -> f32 {
        let fits = |reach: f32| {
            self.patches.iter().fold(0u32, |sum, patch| sum.saturating_add(patch.count(reach))) <= most_blades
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

    pub fn finish(self, most_blades: u32) -> Plan {
        let reach = self.fitting_reach(most_blades);
        let mut order = Vec::new();
        for (index, patch) in self.patches.iter().enumerate() {
            let kind = u32::from(!patch.seen) << 6 | (MOST_ROWS - patch.rows) << 1 | u32::from(!patch.casts);
            order.push(u64::from(kind << 24 | patch.distance.to_bits() >> 8) << 32 | index as u64);
        }
        order.sort_unstable();
        let presses_row = 1 + 3 * order.len() as u32;
        let lists_word = 4 * (presses_row + self.presses.len() as u32);
        let mut plan = Plan { words: vec![order.len() as u32, presses_row, reach.to_bits(), 0], ..Plan::default() };
        for key in order {
            let patch = &self.patches[key as u32 as usize];
            let Patch { rows, seen, casts, .. } = *patch;
            if plan.runs.last().is_none_or(|run| (run.rows, run.seen, run.casts) != (rows, seen, casts)) {
                let first_instance = plan.slots.div_ceil(BLADES_AN_INSTANCE);
                plan.runs.push(Run { first_instance, instances: 0, rows, seen, casts });
                plan.slots = first_instance * BLADES_AN_INSTANCE;
            }
            let count = patch.count(reach);
            plan.words.extend([
                plan.slots,
                count,
                patch.first,
                patch.depth | rows << 8 | patch.presses[1] << 16,
                patch.line_rows[0],
                patch.line_rows[1],
                patch.record,
                lists_word + patch.presses[0],
                patch.blades.to_bits(),
                patch.thinning.reach.to_bits(),
                patch.thinning.clearance.to_bits(),
                patch.curved.to_bits(),
            ]);
            plan.slots += count;
            plan.blades += count * u32::from(seen);
            if let Some(run) = plan.runs.last_mut() {
                run.instances = plan.slots.div_ceil(BLADES_AN_INSTANCE) - run.first_instance;
            }
        }
        plan.slots = plan.slots.next_multiple_of(BLADES_AN_INSTANCE);
        plan.words.extend_from_slice(bytemuck::cast_slice(&self.presses));
        plan.words.extend_from_slice(&self.lists);
        plan.words.resize(plan.words.len().next_multiple_of(4), 0);
        plan
    }
}
