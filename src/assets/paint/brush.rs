//! Records a stroke from the surface points under the pointer. The brush is round in the world, so it is an
//! ellipse in UV space.

use crate::assets::paint::codec::MAX_MAGNITUDE;
use crate::assets::paint::outline::simplify;
use crate::assets::paint::stroke::{Run, Stroke, Tip, Tool};
use crate::assets::paint::surface::Hit;
use crate::assets::paint::units::STEPS_PER_UV;
use glam::{IVec2, Mat2, Vec2, Vec3};

/// How far a simplified path may stray, as a fraction of the brush's radius. More makes shorter links.
const TOLERANCE: f32 = 0.12;
/// A new run starts when the brush's shape in UV space has changed by this fraction.
const MAX_TIP_DRIFT: f32 = 0.4;
/// Paint extends this many steps beyond a UV island's edge, so that texture filtering shows no seam.
const BLEED: f32 = 6.0;

pub struct Recorder {
    stroke: Stroke,
    radius: f32,
    last: Option<Hit>,
    /// The distance between the last two hits, in metres.
    last_distance: f32,
}

/// The brush's ellipse in UV space, from the surface's tangents: the Cholesky factor of the inverse metric tensor.
fn tip([u, v]: [Vec3; 2], radius: f32) -> Tip {
    let (area, radius_in_steps) = (u.cross(v).length(), radius * STEPS_PER_UV);
    let (width, height) = (radius_in_steps * v.length() / area, radius_in_steps / v.length());
    let shear = -width * u.dot(v) / v.length_squared();
    let size = |steps: f32| (steps.round() as i32).clamp(Tip::MIN_SIZE, Tip::MAX_SIZE);
    Tip { width: size(width), shear: (shear.round() as i32).clamp(-Tip::MAX_SIZE, Tip::MAX_SIZE), height: size(height) }
}

fn in_steps(uv: Vec2) -> IVec2 {
    (uv * STEPS_PER_UV).round().as_ivec2().clamp(IVec2::splat(-MAX_MAGNITUDE), IVec2::splat(MAX_MAGNITUDE))
}

/// The island's bounds with the bleed. The bleed stops at the map's edge, or it would wrap to the other side.
fn clip([low, high]: [Vec2; 2]) -> [IVec2; 2] {
    let (bleed, slack) = (BLEED / STEPS_PER_UV, 0.5 / STEPS_PER_UV);
    [(low - bleed).max((low + slack).floor()), (high + bleed).min((high - slack).ceil())].map(in_steps)
}

impl Recorder {
    /// `radius` is in metres, and `strength` from 0 to 1.
    pub fn new(tool: Tool, radius: f32, strength: f32) -> Recorder {
        let strength = ((strength * 100.0).round() as i32).clamp(0, 100);
        Recorder { stroke: Stroke { tool, strength, runs: Vec::new() }, radius, last: None, last_distance: f32::MAX }
    }

    /// Adds the next hit, a few pixels from the last one. `None` means that the pointer is off the surface.
    pub fn add(&mut self, hit: Option<Hit>) {
        let last = self.last.take();
        let Some((hit, tangents)) = hit.and_then(|hit| Some((hit, hit.triangle.tangents()?))) else { return };
        self.last = Some(hit);
        let (tip, point) = (tip(tangents, self.radius), in_steps(hit.uv));
        let joined = last.filter(|last| self.continues(last, &hit, tangents));
        let has_similar_tip =
            |run: &&mut Run| (run.tip.matrix().inverse() * tip.matrix()).abs_diff_eq(Mat2::IDENTITY, MAX_TIP_DRIFT);
        match self.stroke.runs.last_mut().filter(|_| joined.is_some()).filter(has_similar_tip) {
            Some(run) => run.points.extend(Some(point).filter(|point| run.points.last() != Some(point))),
            None => {
                let points = joined.map(|last| in_steps(last.uv)).into_iter().chain([point]).collect();
                self.stroke.runs.push(Run { tip, clip: clip(hit.island), points });
            }
        }
    }

    /// Whether two hits may be joined by a straight line in UV space.
    fn continues(&mut self, last: &Hit, hit: &Hit, [u, v]: [Vec3; 2]) -> bool {
        let (metres, step) = (hit.point.distance(last.point), hit.uv - last.uv);
        // Across a UV seam, the UVs move much further than the point does.
        let is_seam =
            last.island != hit.island || (u * step.x + v * step.y).length() > metres * 3.0 + self.radius * 0.1;
        // Past a silhouette, the point jumps to the surface behind it.
        let is_jump = metres > self.radius && metres / 5.0 > self.last_distance;
        if metres > 0.0 {
            self.last_distance = metres;
        }
        !is_seam && !is_jump
    }

    /// The stroke so far, simplified. `None` until it has touched the surface.
    pub fn stroke(&self) -> Option<Stroke> {
        let simplified = |run: &Run| {
            let disc_from_uv = run.tip.matrix().inverse();
            let path: Vec<Vec2> = run.points.iter().map(|point| disc_from_uv * point.as_vec2()).collect();
            // Never finer than the rounding of the points.
            let tolerance = TOLERANCE.max(1.0 / run.tip.width.min(run.tip.height) as f32);
            Run { points: simplify(&path, tolerance).into_iter().map(|index| run.points[index]).collect(), ..*run }
        };
        let runs: Vec<Run> = self.stroke.runs.iter().map(simplified).collect();
        (!runs.is_empty()).then_some(Stroke { runs, ..self.stroke })
    }
}
