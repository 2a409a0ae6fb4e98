//! An object's triangles in world space, in the rest pose, and ray casting against them.

use crate::assets::{Bounds, Vertex};
use glam::{Affine3A, Mat2, Vec2, Vec3};
use std::collections::HashMap;

/// Triangles per bounding box. Meshes list neighbours together, so the boxes are tight without sorting.
const CHUNK_TRIANGLES: usize = 64;

#[derive(Default)]
pub struct Surface {
    positions: Vec<Vec3>,
    uvs: Vec<Vec2>,
    /// Counter-clockwise seen from outside.
    triangles: Vec<[u32; 3]>,
}

#[derive(Clone, Copy)]
pub struct Triangle {
    pub positions: [Vec3; 3],
    pub uvs: [Vec2; 3],
}

impl Triangle {
    /// Not normalized: its length is twice the triangle's area.
    pub fn normal(&self) -> Vec3 {
        (self.positions[1] - self.positions[0]).cross(self.positions[2] - self.positions[0])
    }

    fn uv_edges(&self) -> Mat2 {
        Mat2::from_cols(self.uvs[1] - self.uvs[0], self.uvs[2] - self.uvs[0])
    }

    /// The derivatives of the world position by u and by v. `None` where the UVs have no area.
    pub fn tangents(&self) -> Option<[Vec3; 2]> {
        let ([a, b, c], edges) = (self.positions, self.uv_edges());
        let inverse = Some(edges).filter(|edges| edges.determinant().abs() > 1e-14)?.inverse();
        Some([inverse.x_axis, inverse.y_axis].map(|weights| (b - a) * weights.x + (c - a) * weights.y))
    }

    /// Möller-Trumbore intersection. Gives the distance along the ray, and the UV there.
    fn intersect(&self, origin: Vec3, direction: Vec3) -> Option<(f32, Vec2)> {
        let [a, b, c] = self.positions;
        let (across, up) = (direction.cross(c - a), (origin - a).cross(b - a));
        let found = Vec3::new((origin - a).dot(across), direction.dot(up), (c - a).dot(up)) / (b - a).dot(across);
        let is_inside = found.x >= -1e-5 && found.y >= -1e-5 && found.x + found.y <= 1.0 + 1e-5 && found.z > 0.0;
        is_inside.then(|| (found.z, self.uvs[0] + self.uv_edges() * found.truncate()))
    }
}

impl Surface {
    pub fn add(&mut self, vertices: &[Vertex], indices: &[u32], world_from_mesh: &Affine3A) {
        let first = self.positions.len() as u32;
        self.positions.extend(vertices.iter().map(|vertex| world_from_mesh.transform_point3(vertex.position)));
        self.uvs.extend(vertices.iter().map(|vertex| vertex.uv));
        let is_mirrored = world_from_mesh.matrix3.determinant() < 0.0;
        let rewound = |&[a, b, c]: &[u32; 3]| if is_mirrored { [a, c, b] } else { [a, b, c] }.map(|at| first + at);
        self.triangles.extend(indices.as_chunks().0.iter().map(rewound));
    }

    fn triangle(&self, index: usize) -> Triangle {
        let corners = self.triangles[index].map(|corner| corner as usize);
        Triangle { positions: corners.map(|at| self.positions[at]), uvs: corners.map(|at| self.uvs[at]) }
    }

    pub fn triangles(&self) -> impl Iterator<Item = Triangle> {
        (0..self.triangles.len()).map(|index| self.triangle(index))
    }

    /// How many times over its triangles cover their UV bounds: 0 without UVs, and 6 for a box whose faces each show
    /// the whole map.
    pub fn uv_layers(&self) -> f32 {
        let area: f32 = self.triangles().map(|triangle| triangle.uv_edges().determinant().abs() / 2.0).sum();
        let [low, high] = self.uvs.iter().fold([Vec2::MAX, Vec2::MIN], |[low, high], &uv| [low.min(uv), high.max(uv)]);
        area / (high - low).clamp(Vec2::splat(1e-6), Vec2::ONE).element_product()
    }
}

#[derive(Clone, Copy)]
pub struct Hit {
    pub point: Vec3,
    pub uv: Vec2,
    pub triangle: Triangle,
    /// The minimum and maximum UV of the triangle's UV island.
    pub island: [Vec2; 2],
}

/// A surface with the bounding boxes and UV islands that ray casts need.
pub struct RayCaster {
    pub surface: Surface,
    boxes: Vec<Bounds>,
    /// The bounds of each vertex's UV island.
    islands: Vec<[Vec2; 2]>,
}

/// Finds UV islands by union-find. Vertices with equal UVs are joined too, because flat shading duplicates vertices.
fn islands(surface: &Surface) -> Vec<[Vec2; 2]> {
    let mut firsts = HashMap::new();
    let first_at = |(index, uv): (usize, &Vec2)| *firsts.entry(uv.to_array().map(f32::to_bits)).or_insert(index);
    let mut parents: Vec<usize> = surface.uvs.iter().enumerate().map(first_at).collect();
    fn root(parents: &mut [usize], mut at: usize) -> usize {
        while parents[at] != at {
            parents[at] = parents[parents[at]];
            at = parents[at];
        }
        at
    }
    for triangle in &surface.triangles {
        let [a, b, c] = triangle.map(|corner| root(&mut parents, corner as usize));
        (parents[b], parents[c]) = (a, a);
    }
    let mut corners = vec![[Vec2::MAX, Vec2::MIN]; parents.len()];
    for (index, &uv) in surface.uvs.iter().enumerate() {
        let [low, high] = &mut corners[root(&mut parents, index)];
        (*low, *high) = (low.min(uv), high.max(uv));
    }
    (0..parents.len()).map(|index| corners[root(&mut parents, index)]).collect()
}

impl RayCaster {
    pub fn new(surface: Surface) -> RayCaster {
        let chunk_bounds = |chunk: &[[u32; 3]]| {
            let bounds =
                chunk.as_flattened().iter().fold(Bounds::EMPTY, |all, &at| all.with(surface.positions[at as usize]));
            bounds.grown(bounds.radius() * 1e-3)
        };
        RayCaster {
            boxes: surface.triangles.chunks(CHUNK_TRIANGLES).map(chunk_bounds).collect(),
            islands: islands(&surface),
            surface,
        }
    }

    pub fn hit(&self, origin: Vec3, direction: Vec3) -> Option<Hit> {
        let (mut nearest, mut found) = (f32::MAX, None);
        for (chunk, bounds) in self.boxes.iter().enumerate() {
            let (a, b) = ((bounds.min - origin) / direction, (bounds.max - origin) / direction);
            if a.min(b).max_element() > a.max(b).min_element().min(nearest) {
                continue;
            }
            for index in chunk * CHUNK_TRIANGLES..self.surface.triangles.len().min((chunk + 1) * CHUNK_TRIANGLES) {
                let triangle = self.surface.triangle(index);
                if let Some((distance, uv)) = triangle.intersect(origin, direction).filter(|hit| hit.0 < nearest) {
                    let island = self.islands[self.surface.triangles[index][0] as usize];
                    (nearest, found) =
                        (distance, Some(Hit { point: origin + direction * distance, uv, triangle, island }));
                }
            }
        }
        found
    }
}
