//! Rasterizes strokes into the paint layer over a map's base. Each stroke is accumulated whole and blended once, so
//! the paint is no denser where its segments overlap.

use crate::assets::paint::stroke::{Run, Stroke, Tool};
use crate::assets::paint::units::{MAP_SIZE, STEPS_PER_UV};
use glam::{Mat2, Vec2, Vec3, Vec3Swizzles, vec2};

const TEXELS_PER_STEP: f32 = MAP_SIZE as f32 / STEPS_PER_UV;
/// The fraction of the brush's radius over which it fades out.
const SOFTNESS: f32 = 0.6;

/// For each texel: the painted value in x and y, premultiplied by the coverage in z.
pub type Layer = Vec<Vec3>;

/// One straight segment of a run, in texels.
struct Segment {
    from: Vec2,
    to: Vec2,
    tip: Mat2,
    /// Half the size of the tip's bounding box.
    half_extent: Vec2,
    /// The bounds of the texels that it may paint.
    low: Vec2,
    high: Vec2,
}

fn segments(run: &Run) -> impl Iterator<Item = Segment> {
    let tip = run.tip.matrix() * TEXELS_PER_STEP;
    let half_extent = vec2(tip.row(0).length(), tip.row(1).length());
    let [low, high] = run.clip.map(|corner| corner.as_vec2() * TEXELS_PER_STEP);
    let point = |index: usize| run.points[index.min(run.points.len() - 1)].as_vec2() * TEXELS_PER_STEP;
    (0..run.points.len().max(2) - 1).map(move |index| {
        let (from, to) = (point(index), point(index + 1));
        let (low, high) = (low.max(from.min(to) - half_extent).floor(), high.min(from.max(to) + half_extent).ceil());
        Segment { from, to, tip, half_extent, low, high }
    })
}

/// An upper bound on the texels that drawing the stroke visits.
pub fn cost(stroke: &Stroke) -> f32 {
    let texels = |Segment { from, to, half_extent, low, high, .. }| {
        let (size, length) = ((high - low).max(Vec2::ONE), (to - from).abs());
        size.element_product().min((2.0 * half_extent.x + 2.0) * size.y + (2.0 * half_extent.y + 1.0) * length.x)
            + 8.0 * size.y
    };
    stroke.runs.iter().flat_map(segments).map(texels).sum()
}

pub struct Painter {
    /// For each texel: the sum of the stroke's directions near it, then its coverage. Zero between strokes.
    accumulated: Vec<Vec3>,
    touched: Vec<u32>,
}

impl Default for Painter {
    fn default() -> Painter {
        Painter { accumulated: vec![Vec3::ZERO; MAP_SIZE * MAP_SIZE], touched: Vec::new() }
    }
}

impl Painter {
    /// [`Tool::Raise`] paints the stroke's direction on a flow map, and 1 on a mask.
    pub fn draw(&mut self, layer: &mut Layer, stroke: &Stroke, is_flow: bool) {
        for segment in stroke.runs.iter().flat_map(segments) {
            self.accumulate(&segment);
        }
        let strength = stroke.strength as f32 / 100.0;
        for index in self.touched.drain(..) {
            let accumulated = std::mem::take(&mut self.accumulated[index as usize]);
            let target = match (stroke.tool, is_flow) {
                (Tool::Erase, _) => Vec3::ZERO,
                (Tool::Lower, _) => Vec3::Z,
                (Tool::Raise, false) => Vec3::ONE,
                (Tool::Raise, true) => match accumulated.xy().try_normalize() {
                    Some(direction) => direction.extend(1.0),
                    None => continue,
                },
            };
            let texel = &mut layer[index as usize];
            *texel = texel.lerp(target, accumulated.z * strength);
        }
    }

    fn accumulate(&mut self, &Segment { from, to, tip, half_extent, low, high }: &Segment) {
        // Maps the tip to the unit disc.
        let disc_from_texel = tip.inverse();
        let (step, direction) = (to - from, (to - from).normalize_or_zero());
        let along = disc_from_texel * step;
        let projection = along / along.length_squared().max(1e-12);
        for y in low.y as i32..high.y as i32 {
            let down = y as f32 + 0.5 - from.y;
            // The x range of the part of the segment that can touch this row.
            let ends = match step.y {
                0.0 => vec2(0.0, 1.0),
                _ => ((down + vec2(-half_extent.y, half_extent.y)) / step.y).clamp(Vec2::ZERO, Vec2::ONE),
            } * step.x
                + from.x;
            let (left, right) =
                (low.x.max(ends.min_element() - half_extent.x), high.x.min(ends.max_element() + half_extent.x));
            for x in left.floor() as i32..right.ceil() as i32 {
                let offset = disc_from_texel * vec2(x as f32 + 0.5 - from.x, down);
                let squared = (offset - along * offset.dot(projection).clamp(0.0, 1.0)).length_squared();
                if squared >= 0.998 {
                    continue;
                }
                let inward = ((1.0 - squared.sqrt()) * (1.0 / SOFTNESS)).clamp(0.0, 1.0);
                let coverage = inward * inward * (3.0 - 2.0 * inward);
                // UVs beyond 0..1 repeat.
                let index = y as usize % MAP_SIZE * MAP_SIZE + x as usize % MAP_SIZE;
                let texel = &mut self.accumulated[index];
                if texel.z == 0.0 {
                    self.touched.push(index as u32);
                }
                let strongest = if coverage > texel.z { coverage } else { texel.z };
                *texel = (texel.xy() + direction * coverage * coverage).extend(strongest);
            }
        }
    }
}
