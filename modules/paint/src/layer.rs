//! The paint over a map's base. A stroke is gathered whole and then laid on once, so its joints are no denser.

use crate::stroke::{Run, Stroke, Tool};
use crate::{SIDE, STEPS};
use glam::{Mat2, Vec2, Vec3, Vec3Swizzles, vec2};

const TEXELS_PER_STEP: f32 = SIDE as f32 / STEPS;
/// The share of the brush's radius over which it fades out.
const SOFTNESS: f32 = 0.6;

/// For each texel: the painted value times its coverage, then the coverage.
pub type Layer = Vec<Vec3>;

/// One straight piece of a run, in texels.
struct Sweep {
    from: Vec2,
    to: Vec2,
    tip: Mat2,
    /// Half the size of the tip's box.
    reach: Vec2,
    low: Vec2,
    high: Vec2,
}

fn sweeps(run: &Run) -> impl Iterator<Item = Sweep> {
    let tip = run.tip.matrix() * TEXELS_PER_STEP;
    let reach = vec2(tip.row(0).length(), tip.row(1).length());
    let [low, high] = run.clip.map(|corner| corner.as_vec2() * TEXELS_PER_STEP);
    let point = |index: usize| run.points[index.min(run.points.len() - 1)].as_vec2() * TEXELS_PER_STEP;
    (0..run.points.len().max(2) - 1).map(move |index| {
        let (from, to) = (point(index), point(index + 1));
        let (low, high) = (low.max(from.min(to) - reach).floor(), high.min(from.max(to) + reach).ceil());
        Sweep { from, to, tip, reach, low, high }
    })
}

/// At least as many texels as drawing the stroke visits.
pub fn work(stroke: &Stroke) -> f32 {
    let texels = |Sweep { from, to, reach, low, high, .. }| {
        let (size, length) = ((high - low).max(Vec2::ONE), (to - from).abs());
        size.element_product().min((2.0 * reach.x + 2.0) * size.y + (2.0 * reach.y + 1.0) * length.x) + 8.0 * size.y
    };
    stroke.runs.iter().flat_map(sweeps).map(texels).sum()
}

pub struct Painter {
    /// For each texel: the sum of the stroke's directions near it, then its coverage. Zero between strokes.
    gathered: Vec<Vec3>,
    touched: Vec<u32>,
}

impl Default for Painter {
    fn default() -> Painter {
        Painter { gathered: vec![Vec3::ZERO; SIDE * SIDE], touched: Vec::new() }
    }
}

impl Painter {
    /// With `combs`, raising paints the stroke's direction; otherwise 1.
    pub fn draw(&mut self, layer: &mut Layer, stroke: &Stroke, combs: bool) {
        for sweep in stroke.runs.iter().flat_map(sweeps) {
            self.gather(&sweep);
        }
        let strength = stroke.strength as f32 / 100.0;
        for index in self.touched.drain(..) {
            let gathered = std::mem::take(&mut self.gathered[index as usize]);
            let target = match (stroke.tool, combs) {
                (Tool::Erase, _) => Vec3::ZERO,
                (Tool::Lower, _) => Vec3::Z,
                (Tool::Raise, false) => Vec3::ONE,
                (Tool::Raise, true) => match gathered.xy().try_normalize() {
                    Some(direction) => direction.extend(1.0),
                    None => continue,
                },
            };
            let texel = &mut layer[index as usize];
            *texel = texel.lerp(target, gathered.z * strength);
        }
    }

    fn gather(&mut self, &Sweep { from, to, tip, reach, low, high }: &Sweep) {
        // In this space the tip is the unit disc.
        let round = tip.inverse();
        let (step, direction) = (to - from, (to - from).normalize_or_zero());
        let along = round * step;
        let share_of = along / along.length_squared().max(1e-12);
        for y in low.y as i32..high.y as i32 {
            let down = y as f32 + 0.5 - from.y;
            // The part of the piece that can reach this row.
            let ends = match step.y {
                0.0 => vec2(0.0, 1.0),
                _ => ((down + vec2(-reach.y, reach.y)) / step.y).clamp(Vec2::ZERO, Vec2::ONE),
            } * step.x
                + from.x;
            let (left, right) = (low.x.max(ends.min_element() - reach.x), high.x.min(ends.max_element() + reach.x));
            for x in left.floor() as i32..right.ceil() as i32 {
                let offset = round * vec2(x as f32 + 0.5 - from.x, down);
                let squared = (offset - along * offset.dot(share_of).clamp(0.0, 1.0)).length_squared();
                if squared >= 0.998 {
                    continue;
                }
                let inward = ((1.0 - squared.sqrt()) * (1.0 / SOFTNESS)).clamp(0.0, 1.0);
                let coverage = inward * inward * (3.0 - 2.0 * inward);
                // UVs beyond 0..1 repeat.
                let index = y as usize % SIDE * SIDE + x as usize % SIDE;
                let texel = &mut self.gathered[index];
                if texel.z == 0.0 {
                    self.touched.push(index as u32);
                }
                let strongest = if coverage > texel.z { coverage } else { texel.z };
                *texel = (texel.xy() + direction * coverage * coverage).extend(strongest);
            }
        }
    }
}
