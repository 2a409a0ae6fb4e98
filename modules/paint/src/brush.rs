//! Turns the places that a pointer passes into a stroke. The brush is round in the world, so it is an ellipse in UV.

use crate::STEPS;
use crate::codec::LARGEST;
use crate::outline::simplify;
use crate::stroke::{Run, Stroke, Tip, Tool};
use crate::surface::Hit;
use glam::{IVec2, Mat2, Vec2, Vec3};

/// A path may stray this share of the brush's radius from the hand's. It decides how long links get.
const TOLERANCE: f32 = 0.12;
/// A run keeps its tip until the true one differs by this share.
const TIP_DRIFT: f32 = 0.4;
/// Steps of paint beyond an island's edge, for filtering to read.
const BLEED: f32 = 6.0;

pub struct Recorder {
    stroke: Stroke,
    radius: f32,
    last: Option<Hit>,
    /// The metres between the last two places.
    pace: f32,
}

/// The Cholesky factor of the brush's spread in UV, which is the inverse of the surface's metric.
fn tip([u, v]: [Vec3; 2], radius: f32) -> Tip {
    let (area, reach) = (u.cross(v).length(), radius * STEPS);
    let (width, height) = (reach * v.length() / area, reach / v.length());
    let shear = -width * u.dot(v) / v.length_squared();
    let size = |steps: f32| (steps.round() as i32).clamp(Tip::SMALLEST, Tip::LARGEST);
    Tip { width: size(width), shear: (shear.round() as i32).clamp(-Tip::LARGEST, Tip::LARGEST), height: size(height) }
}

fn in_steps(uv: Vec2) -> IVec2 {
    (uv * STEPS).round().as_ivec2().clamp(IVec2::splat(-LARGEST), IVec2::splat(LARGEST))
}

/// The bleed stops at the map's edge, or it would come round on the other side.
fn clip([low, high]: [Vec2; 2]) -> [IVec2; 2] {
    let (bleed, slack) = (BLEED / STEPS, 0.5 / STEPS);
    [(low - bleed).max((low + slack).floor()), (high + bleed).min((high - slack).ceil())].map(in_steps)
}

impl Recorder {
    /// `radius` is in metres, and `strength` from 0 to 1.
    pub fn new(tool: Tool, radius: f32, strength: f32) -> Recorder {
        let strength = ((strength * 100.0).round() as i32).clamp(0, 100);
        Recorder { stroke: Stroke { tool, strength, runs: Vec::new() }, radius, last: None, pace: f32::MAX }
    }

    /// The next place, a few pixels from the last; `None` off the surface.
    pub fn add(&mut self, hit: Option<Hit>) {
        let last = self.last.take();
        let Some((hit, tangents)) = hit.and_then(|hit| Some((hit, hit.triangle.tangents()?))) else { return };
        self.last = Some(hit);
        let (tip, point) = (tip(tangents, self.radius), in_steps(hit.uv));
        let joined = last.filter(|last| self.continues(last, &hit, tangents));
        let suits = |run: &&mut Run| (run.tip.matrix().inverse() * tip.matrix()).abs_diff_eq(Mat2::IDENTITY, TIP_DRIFT);
        match self.stroke.runs.last_mut().filter(|_| joined.is_some()).filter(suits) {
            Some(run) => run.points.extend(Some(point).filter(|point| run.points.last() != Some(point))),
            None => {
                let points = joined.map(|last| in_steps(last.uv)).into_iter().chain([point]).collect();
                self.stroke.runs.push(Run { tip, clip: clip(hit.island), points });
            }
        }
    }

    /// Whether the straight line between two places in UV is the way that the pointer took over the surface.
    fn continues(&mut self, last: &Hit, hit: &Hit, [u, v]: [Vec3; 2]) -> bool {
        let (metres, step) = (hit.point.distance(last.point), hit.uv - last.uv);
        // Across a seam the UVs go much further than the point does.
        let is_seam =
            last.island != hit.island || (u * step.x + v * step.y).length() > metres * 3.0 + self.radius * 0.1;
        // Over a ridge, the point leaps to what lies behind.
        let is_leap = metres > self.radius && metres / 5.0 > self.pace;
        if metres > 0.0 {
            self.pace = metres;
        }
        !is_seam && !is_leap
    }

    /// The stroke so far, with as few points as will do. None until it has touched the surface.
    pub fn stroke(&self) -> Option<Stroke> {
        let shorten = |run: &Run| {
            let round = run.tip.matrix().inverse();
            let path: Vec<Vec2> = run.points.iter().map(|point| round * point.as_vec2()).collect();
            // Never finer than the rounding of the points.
            let tolerance = TOLERANCE.max(1.0 / run.tip.width.min(run.tip.height) as f32);
            Run { points: simplify(&path, tolerance).into_iter().map(|index| run.points[index]).collect(), ..*run }
        };
        let runs: Vec<Run> = self.stroke.runs.iter().map(shorten).collect();
        (!runs.is_empty()).then_some(Stroke { runs, ..self.stroke })
    }
}
