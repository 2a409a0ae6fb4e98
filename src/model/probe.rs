//! Questions about a mesh's surface.

use super::{Bounds, Mesh, Vertex};
use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};

const LEAF: usize = 16;

/// A binary tree of boxes over runs of triangles. Meshes list neighbours together, so it needs no sorting.
pub struct Probe {
    /// Node `n` holds `2n` and `2n + 1`. The second half are the leaves.
    nodes: Vec<Bounds>,
}

impl Probe {
    pub fn new(mesh: &Mesh) -> Probe {
        let leaves = mesh.triangles().div_ceil(LEAF).next_power_of_two();
        let mut nodes = vec![Bounds::EMPTY; leaves * 2];
        for (at, &index) in mesh.indices.iter().enumerate() {
            let leaf = &mut nodes[leaves + at / (LEAF * 3)];
            *leaf = leaf.with(mesh.vertices[index as usize].position);
        }
        for node in (1..leaves).rev() {
            nodes[node] = nodes[node * 2].union(nodes[node * 2 + 1]);
        }
        Probe { nodes }
    }

    /// The highest point of the mesh over `spot` in world XZ; −∞ where there is none.
    pub fn height(&self, mesh: &Mesh, world_from_mesh: &Affine3A, spot: Vec2) -> f32 {
        let mut highest = f32::NEG_INFINITY;
        let mut open = vec![1];
        while let Some(node) = open.pop() {
            let bounds = self.nodes[node].transformed(world_from_mesh).grown(1e-3);
            if spot.clamp(bounds.min.xz(), bounds.max.xz()) != spot || bounds.max.y < highest {
                continue;
            }
            let Some(leaf) = node.checked_sub(self.nodes.len() / 2) else {
                open.extend_from_slice(&[node * 2, node * 2 + 1]);
                continue;
            };
            for triangle in leaf * LEAF..mesh.triangles().min((leaf + 1) * LEAF) {
                let corners = mesh.triangle(triangle).map(|corner| world_from_mesh.transform_point3(corner));
                let [a, b, c] = corners.map(|corner| corner.xz() - spot);
                let areas = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
                let weights = areas / areas.element_sum();
                if weights.is_finite() && weights.min_element() > -1e-4 {
                    highest = highest.max(weights.dot(Vec3::new(corners[0].y, corners[1].y, corners[2].y)));
                }
            }
        }
        highest
    }
}

impl Mesh {
    pub fn area(&self, scale: Vec3) -> f32 {
        let twice = |[a, b, c]: [Vec3; 3]| f64::from(((b - a) * scale).cross((c - a) * scale).length());
        (0..self.triangles()).map(|triangle| twice(self.triangle(triangle))).sum::<f64>() as f32 / 2.0
    }

    pub fn longest_edge(&self) -> f32 {
        let longest = |[a, b, c]: [Vec3; 3]| a.distance(b).max(b.distance(c)).max(c.distance(a));
        (0..self.triangles()).fold(0.0, |most, triangle| most.max(longest(self.triangle(triangle))))
    }

    /// How far its left and right sides are from the middle: for a pair of tracks, half their gauge.
    pub fn half_gauge(&self) -> f32 {
        self.vertices.iter().map(|vertex| vertex.position.x.abs()).sum::<f32>() / self.vertices.len().max(1) as f32
    }

    /// The normal at the vertex that best suits a point on the surface, and how badly that suits.
    pub fn normal_near(&self, point: Vec3) -> (Vec3, f32) {
        let mut best = (Vec3::Y, f32::MAX);
        for vertex in &self.vertices {
            let (normal, gap) = (Vertex::unpack_normal(vertex.normal), point - vertex.position);
            // Among a box's corners, this finds one of the face that the point lies in.
            let misfit = gap.length() + 4.0 * gap.dot(normal).abs();
            if misfit < best.1 {
                best = (normal, misfit);
            }
        }
        best
    }
}
