//! Finds the height of a mesh over a point, for driving on it.

use super::bounds::Bounds;
use super::mesh::Mesh;
use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};

/// Triangles in a leaf.
const LEAF_SIZE: usize = 16;

/// A bounding volume hierarchy over runs of triangles. Meshes list neighbours together, so it needs no sorting.
pub struct HeightBvh {
    /// Node `n` holds `2n` and `2n + 1`. The second half are the leaves.
    nodes: Vec<Bounds>,
}

impl HeightBvh {
    pub fn new(mesh: &Mesh) -> HeightBvh {
        let leaves = mesh.triangles().div_ceil(LEAF_SIZE).next_power_of_two();
        let mut nodes = vec![Bounds::EMPTY; leaves * 2];
        for (at, &index) in mesh.indices.iter().enumerate() {
            let leaf = &mut nodes[leaves + at / (LEAF_SIZE * 3)];
            *leaf = leaf.with(mesh.vertices[index as usize].position);
        }
        for node in (1..leaves).rev() {
            nodes[node] = nodes[node * 2].union(nodes[node * 2 + 1]);
        }
        HeightBvh { nodes }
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
            for triangle in leaf * LEAF_SIZE..mesh.triangles().min((leaf + 1) * LEAF_SIZE) {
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
