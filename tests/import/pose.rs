//! What the vertex shader computes, and what the core may rely on in any imported model.

use glam::{Vec3, Vec4};
use shaderyard::assets::packed::pack;
use shaderyard::assets::{Bounds, Mesh, Model, Vertex, packed};

pub fn position(model: &Model, mesh: &Mesh, vertex: usize, frame: u32) -> Vec3 {
    let mut stored = mesh.vertices[vertex].position;
    let Some(rig) = &mesh.rig else { return stored };
    let rows = &model.poses.rows[(frame * model.poses.stride) as usize..][..model.poses.stride as usize];
    for target in 0..rig.morphs as usize {
        let shift = Vec3::from_slice(&rig.rows[(target + 1) * mesh.vertices.len() + vertex].map(f32::from_bits));
        stored += shift * rows.as_flattened()[rig.first_weight as usize + target];
    }
    let row: [u16; 8] = bytemuck::cast(rig.rows[vertex]);
    let moved = |joint: usize| [0, 1, 2].map(|axis| Vec4::from(rows[joint * 3 + axis]).dot(stored.extend(1.0)));
    (0..4).map(|slot| Vec3::from(moved(row[slot].into())) * (f32::from(row[4 + slot]) / 65535.0)).sum()
}

/// The first primitive's vertex, this share of the way through the first clip.
pub fn during(model: &Model, vertex: usize, share: f32) -> Vec3 {
    let clip = &model.clips[0];
    let frame = clip.first_frame + (share * (clip.frames - 1) as f32).round() as u32;
    position(model, &model.primitives[0].mesh, vertex, frame)
}

pub fn normal(vertex: &Vertex) -> Vec3 {
    Vertex::unpack_normal(vertex.normal)
}

pub fn facing(mesh: &Mesh, triangle: usize) -> Vec3 {
    let [a, b, c] = mesh.triangle(triangle);
    (b - a).cross(c - a).normalize()
}

#[track_caller]
pub fn assert_near(found: Vec3, wanted: [f32; 3]) {
    assert!(found.abs_diff_eq(wanted.into(), 1e-3), "{found} is not {wanted:?}");
}

#[track_caller]
pub fn assert_bounds(found: Bounds, min: [f32; 3], max: [f32; 3]) {
    assert_near(found.min, min);
    assert_near(found.max, max);
}

/// Checks the model as the core receives it.
pub fn assert_sound(model: &Model) {
    let packed = pack(model);
    let bytes = packed.arrays.concat();
    let mut unread = bytes.as_slice();
    let copy = packed::unpack(&packed.description, &mut |into| std::io::Read::read_exact(&mut unread, into).unwrap());
    assert_eq!(pack(&copy).description, packed.description);
    assert!(pack(&copy).arrays == packed.arrays);

    for mesh in copy.primitives.iter().map(|primitive| &primitive.mesh) {
        assert!(!mesh.indices.is_empty() && mesh.indices.len() % 3 == 0);
        assert!(mesh.indices.iter().all(|&index| (index as usize) < mesh.vertices.len()));
        assert!(mesh.vertices.iter().all(|vertex| vertex.position.is_finite() && vertex.uv.is_finite()));
        if let Some(rig) = &mesh.rig {
            assert_eq!(rig.rows.len(), mesh.vertices.len() * (1 + rig.morphs as usize));
        }
        let frames = copy.clips.iter().flat_map(|clip| {
            [0, clip.frames / 2, clip.frames - 1].map(|frame| (clip.first_frame + frame, clip.bounds))
        });
        for (frame, bounds) in frames.chain([(0, mesh.bounds)]) {
            let bounds = bounds.grown((bounds.radius() + bounds.center().length()) * 1e-4 + 1e-6);
            for vertex in (0..mesh.vertices.len()).step_by(mesh.vertices.len().div_ceil(40)) {
                let point = position(&copy, mesh, vertex, frame);
                assert!(bounds.with(point) == bounds, "{point} in frame {frame} is outside {bounds:?}");
            }
        }
    }
    assert!(copy.clips.iter().all(|clip| clip.frames >= 2 && clip.duration > 0.0));
}
