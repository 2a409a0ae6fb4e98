//! Finds where objects stand in flat water.
//!
//! A point on the water is inside an object if a ray straight up from it leaves more of the object's faces than it
//! enters. That holds for rocks and for open landscapes alike, and lets water under a bridge.

use crate::assets::paint::outline::{self, crossing, edges, points_along};
use crate::assets::paint::surface::Surface;
use crate::assets::paint::units::MAP_SIZE;
use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};

/// Objects are sliced this many metres above the water, so that one that rests on its surface counts.
const SLICE_HEIGHT: f32 = 0.01;
/// How far the water may differ from a plane with uniform UVs, as a fraction of its size.
const MAX_UNEVENNESS: f32 = 0.02;

/// The texels of a water surface that objects block.
pub struct ObstacleMask {
    /// To texels along u and v, and metres above the slice.
    map_from_world: Affine3A,
    tangents: [Vec3; 2],
    /// For each texel, the winding number: the faces above it that face up, minus those that face down.
    winding: Vec<i32>,
    /// Texels where a face crosses the water. These catch thin walls, which have no inside.
    waterline: Vec<bool>,
}

impl ObstacleMask {
    /// None unless the water is flat and one map covers it evenly.
    pub fn new(water: &Surface) -> Option<ObstacleMask> {
        let largest = water.triangles().max_by(|a, b| a.normal().length().total_cmp(&b.normal().length()))?;
        let tangents @ [u, v] = largest.tangents()?;
        let normal = largest.normal().try_normalize()?;
        let up = if normal.y < 0.0 { -normal } else { normal };
        let origin = largest.positions[0] - u * largest.uvs[0].x - v * largest.uvs[0].y;
        let slack = MAX_UNEVENNESS * (u + v).length();
        let fits = |(position, uv): (Vec3, Vec2)| {
            position.distance(origin + u * uv.x + v * uv.y) <= slack && (uv - 0.5).abs().max_element() <= 0.501
        };
        let [across, down] = tangents.map(|tangent| tangent / MAP_SIZE as f32);
        let world_from_map =
            Affine3A::from_cols(across.into(), down.into(), up.into(), (origin + up * SLICE_HEIGHT).into());
        water.triangles().flat_map(|triangle| triangle.positions.into_iter().zip(triangle.uvs)).all(fits).then(|| {
            let (winding, waterline) = (vec![0; MAP_SIZE * MAP_SIZE], vec![false; MAP_SIZE * MAP_SIZE]);
            ObstacleMask { map_from_world: world_from_map.inverse(), tangents, winding, waterline }
        })
    }

    /// The water's length along u divided by its length along v.
    pub fn aspect(&self) -> f32 {
        self.tangents[0].length() / self.tangents[1].length()
    }

    /// Converts a world direction to UV space. Zero if it is perpendicular to the water.
    pub fn direction(&self, world: Vec3) -> Vec2 {
        let along = self.map_from_world.transform_vector3(world).xy();
        if along.length() > 1e-4 { along.normalize() } else { Vec2::ZERO }
    }

    /// Adds an object, and tells whether it stands in the water.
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
            if let Some((a, b)) = ends.next().zip(ends.next()).and_then(|(a, b)| clip_to_map(a, b)) {
                stands = true;
                for point in points_along(a, b) {
                    self.waterline
                        [(point.y as usize).min(MAP_SIZE - 1) * MAP_SIZE + (point.x as usize).min(MAP_SIZE - 1)] = true;
                }
            }
        }
        if stands {
            triangles().for_each(|corners| self.add_winding(corners));
        }
        stands
    }

    fn add_winding(&mut self, corners @ [a, b, c]: [Vec3; 3]) {
        let normal = (b - a).cross(c - a);
        let flat = corners.map(|corner| corner.xy() - 0.5);
        let rows = a.y.min(b.y).min(c.y) as usize..(a.y.max(b.y).max(c.y) as usize).min(MAP_SIZE - 1) + 1;
        for y in rows.filter(|_| normal.z != 0.0) {
            let mut ends = edges(&flat).filter_map(|(from, to)| crossing(from, to, y as f32));
            let Some((one, other)) = ends.next().zip(ends.next()) else { continue };
            for x in one.min(other).ceil() as usize..(one.max(other).ceil() as usize).min(MAP_SIZE) {
                let offset = Vec2::new(x as f32, y as f32) - flat[0];
                if a.z > offset.dot(normal.xy()) / normal.z {
                    self.winding[y * MAP_SIZE + x] += normal.z.signum() as i32;
                }
            }
        }
    }

    /// The obstacles' outlines, encoded as the scene document stores them.
    pub fn outlines(&self) -> String {
        let solid: Vec<bool> = self.winding.iter().zip(&self.waterline).map(|(&up, &wet)| up != 0 || wet).collect();
        outline::encode(&outline::trace(&solid, MAP_SIZE))
    }
}

/// Liang-Barsky clipping of a line to the map.
fn clip_to_map(a: Vec2, b: Vec2) -> Option<(Vec2, Vec2)> {
    let step = Vec2::select((b - a).cmpeq(Vec2::ZERO), Vec2::splat(1e-9), b - a);
    let (near, far) = (-a / step, (MAP_SIZE as f32 - a) / step);
    let (enters, leaves) = (near.min(far).max_element().max(0.0), near.max(far).min_element().min(1.0));
    (enters <= leaves).then(|| (a.lerp(b, enters), a.lerp(b, leaves)))
}
