//! Finds where objects stand in flat water.
//!
//! A point on the water is inside an object if a ray straight up from it leaves more of the object's faces than it
//! enters. That holds for rocks and for open landscapes alike, and lets water under a bridge.

use crate::SIDE;
use crate::outline::{self, along, crossing, edges};
use crate::surface::Surface;
use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};

/// Objects are cut this many metres above the water, so that one that rests on it counts.
const LIFT: f32 = 0.01;
/// The share of its size by which water may differ from a plane with even UVs.
const UNEVENNESS: f32 = 0.02;

pub struct Survey {
    /// To texels along u and v, and metres above the cut.
    map_from_world: Affine3A,
    tangents: [Vec3; 2],
    /// For each texel, the faces above it that look up, less those that look down.
    winding: Vec<i32>,
    /// Texels on a waterline, which is all that a thin wall has.
    waterline: Vec<bool>,
}

impl Survey {
    /// None unless the water is flat and one map covers it evenly.
    pub fn new(water: &Surface) -> Option<Survey> {
        let largest = water.triangles().max_by(|a, b| a.normal().length().total_cmp(&b.normal().length()))?;
        let tangents @ [u, v] = largest.tangents()?;
        let normal = largest.normal().try_normalize()?;
        let up = if normal.y < 0.0 { -normal } else { normal };
        let origin = largest.positions[0] - u * largest.uvs[0].x - v * largest.uvs[0].y;
        let slack = UNEVENNESS * (u + v).length();
        let fits = |(position, uv): (Vec3, Vec2)| {
            position.distance(origin + u * uv.x + v * uv.y) <= slack && (uv - 0.5).abs().max_element() <= 0.501
        };
        let [across, down] = tangents.map(|tangent| tangent / SIDE as f32);
        let world_from_map = Affine3A::from_cols(across.into(), down.into(), up.into(), (origin + up * LIFT).into());
        water.triangles().flat_map(|triangle| triangle.positions.into_iter().zip(triangle.uvs)).all(fits).then(|| {
            let (winding, waterline) = (vec![0; SIDE * SIDE], vec![false; SIDE * SIDE]);
            Survey { map_from_world: world_from_map.inverse(), tangents, winding, waterline }
        })
    }

    /// The metres that u spans over those that v does.
    pub fn aspect(&self) -> f32 {
        self.tangents[0].length() / self.tangents[1].length()
    }

    /// A direction in the world as one along u and v; zero if it is square to the water.
    pub fn direction(&self, world: Vec3) -> Vec2 {
        let along = self.map_from_world.transform_vector3(world).xy();
        if along.length() > 1e-4 { along.normalize() } else { Vec2::ZERO }
    }

    /// True if the object stands in the water.
    pub fn add(&mut self, object: &Surface) -> bool {
        let to_map = self.map_from_world;
        let triangles = || object.triangles().map(|one| one.positions.map(|point| to_map.transform_point3(point)));
        let mut stands = false;
        for corners in triangles() {
            let cut = |side: usize| {
                let (a, b) = (corners[side], corners[(side + 1) % 3]);
                ((a.z > 0.0) != (b.z > 0.0)).then(|| a.lerp(b, a.z / (a.z - b.z)).xy())
            };
            let mut ends = (0..3).filter_map(cut);
            if let Some((a, b)) = ends.next().zip(ends.next()).and_then(|(a, b)| on_map(a, b)) {
                stands = true;
                for point in along(a, b) {
                    self.waterline[(point.y as usize).min(SIDE - 1) * SIDE + (point.x as usize).min(SIDE - 1)] = true;
                }
            }
        }
        if stands {
            triangles().for_each(|corners| self.count(corners));
        }
        stands
    }

    fn count(&mut self, corners @ [a, b, c]: [Vec3; 3]) {
        let normal = (b - a).cross(c - a);
        let flat = corners.map(|corner| corner.xy() - 0.5);
        let rows = a.y.min(b.y).min(c.y) as usize..(a.y.max(b.y).max(c.y) as usize).min(SIDE - 1) + 1;
        for y in rows.filter(|_| normal.z != 0.0) {
            let mut ends = edges(&flat).filter_map(|(from, to)| crossing(from, to, y as f32));
            let Some((one, other)) = ends.next().zip(ends.next()) else { continue };
            for x in one.min(other).ceil() as usize..(one.max(other).ceil() as usize).min(SIDE) {
                let offset = Vec2::new(x as f32, y as f32) - flat[0];
                if a.z > offset.dot(normal.xy()) / normal.z {
                    self.winding[y * SIDE + x] += normal.z.signum() as i32;
                }
            }
        }
    }

    /// As the document stores them.
    pub fn outlines(&self) -> String {
        let solid: Vec<bool> = self.winding.iter().zip(&self.waterline).map(|(&up, &wet)| up != 0 || wet).collect();
        outline::encode(&outline::trace(&solid, SIDE))
    }
}

/// The part of a line that is over the map (Liang and Barsky).
fn on_map(a: Vec2, b: Vec2) -> Option<(Vec2, Vec2)> {
    let step = Vec2::select((b - a).cmpeq(Vec2::ZERO), Vec2::splat(1e-9), b - a);
    let (near, far) = (-a / step, (SIDE as f32 - a) / step);
    let (enters, leaves) = (near.min(far).max_element().max(0.0), near.max(far).min_element().min(1.0));
    (enters <= leaves).then(|| (a.lerp(b, enters), a.lerp(b, leaves)))
}
