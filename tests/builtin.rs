//! The generated models: sizes, UV conventions, winding, and tracks that do not slip.

use glam::{Vec3, Vec3Swizzles, vec2, vec3};
use shaderyard::assets::{Mesh, Model, Vertex, builtin};
use std::{f32::consts::TAU, rc::Rc};

fn model(name: &str) -> Model {
    builtin::model(name).unwrap()
}

fn mesh(name: &str) -> Rc<Mesh> {
    model(name).primitives.remove(0).mesh
}

fn part(name: &str, part: &str) -> Rc<Mesh> {
    model(name).primitives.into_iter().find(|primitive| primitive.nodes == [part]).unwrap().mesh
}

fn triangles(mesh: &Mesh) -> impl Iterator<Item = [Vertex; 3]> {
    mesh.indices.chunks(3).map(|corners| [0, 1, 2].map(|corner| mesh.vertices[corners[corner] as usize]))
}

#[test]
fn only_known_names_give_a_model() {
    assert!(builtin::NAMES.iter().all(|name| builtin::model(name).is_some()));
    assert!(["", "Tank", "hull"].iter().all(|name| builtin::model(name).is_none()));
    assert!(!builtin::NAMES.contains(&"arrows"));
}

#[test]
fn plain_shapes_are_a_metre_across_centred_white_and_unnamed() {
    for name in ["plane", "quad", "box", "sphere", "lowSphere", "torus"] {
        let shape = model(name);
        assert!((shape.bounds().size().max_element() - 1.0).abs() < 1e-5, "{name}");
        assert!(shape.bounds().center().length() < 1e-5, "{name}");
        assert_eq!(shape.part_names().len(), 0, "{name}");
        let primitive = &shape.primitives[0];
        assert!(primitive.material.color.is_none(), "{name}");
        assert!(primitive.mesh.vertices.iter().all(|vertex| vertex.color == [255; 4]), "{name}");
        assert_eq!(primitive.two_sided, name == "plane" || name == "quad", "{name}");
    }
    assert_eq!(["plane", "quad", "box", "lowSphere"].map(|name| mesh(name).triangles()), [2, 2, 12, 96]);
}

#[test]
fn uvs_run_as_documented() {
    for name in ["plane", "terrain", "valley"] {
        assert!(mesh(name).vertices.iter().all(|v| v.uv.abs_diff_eq(v.position.xz() + 0.5, 1e-6)), "{name}");
    }
    assert!(mesh("quad").vertices.iter().all(|v| v.uv == vec2(0.5 + v.position.x, 0.5 - v.position.y)));
    assert!(
        mesh("arrows").vertices.iter().all(|v| v.uv.abs_diff_eq(vec2(0.5 + v.position.x, 1.0 - v.position.z), 1e-6))
    );
}

#[test]
fn each_arrow_carries_its_number() {
    let arrows = mesh("arrows");
    assert_eq!(arrows.triangles(), 16 * 24);
    for (index, corners) in triangles(&arrows).enumerate() {
        assert!(corners.iter().all(|vertex| usize::from(vertex.color[3]) == index / 24));
    }
}

#[test]
fn triangles_and_normals_face_outward() {
    for name in builtin::NAMES {
        for primitive in model(name).primitives {
            let mut volume = 0.0;
            for corners in triangles(&primitive.mesh) {
                let [a, b, c] = corners.map(|vertex| vertex.position);
                let face = (b - a).cross(c - a);
                let normals = corners.map(|vertex| Vertex::unpack_normal(vertex.normal));
                let agree = normals.iter().sum::<Vec3>().dot(face) > 0.0;
                assert!(agree || primitive.mesh.flat, "{name} {:?} at {a}", primitive.nodes);
                // Seen from below and behind, open sheets that face up or forward enclose a volume too.
                volume += (a - vec3(0.0, -0.1, -0.1)).dot(face);
            }
            assert!(volume > 0.0, "{name} {:?} is inside out", primitive.nodes);
        }
    }
}

#[test]
fn units_and_pickups_stand_on_the_ground_at_their_size() {
    for name in ["tank", "worker", "gem", "coin", "crate", "potion", "key", "tree", "pine"] {
        assert!(model(name).bounds().min.y.abs() < 1e-4, "{name}");
    }
    let (tank, worker) = (model("tank"), model("worker"));
    assert_eq!(tank.part_names(), ["hull", "turret", "wheels", "tracks"]);
    assert!((2.8..3.5).contains(&tank.bounds().size().z));
    assert!(part("tank", "turret").bounds.center().z > 0.3, "the gun points along +Z");
    assert!((worker.bounds().size().y - 1.3).abs() < 0.05);
    assert!(worker.primitives.len() == 1 && mesh("worker").triangles() < 700);
}

#[test]
fn team_panels_lie_well_inside_the_masked_half_of_the_palette() {
    let halves = |mesh: Rc<Mesh>| {
        let inside = |corners: [Vertex; 3], u: f32| {
            corners.iter().all(|vertex| (vertex.uv - vec2(u, 0.5)).abs().cmplt(vec2(0.19, 0.5)).all())
        };
        assert!(triangles(&mesh).all(|corners| inside(corners, 0.25) || inside(corners, 0.75)));
        [0.25, 0.75].map(|u| triangles(&mesh).any(|corners| inside(corners, u)))
    };
    for painted in [mesh("worker"), part("tank", "hull"), part("tank", "turret")] {
        assert_eq!(halves(painted), [true, true]);
    }
    assert_eq!(halves(part("tank", "wheels")), [true, false]);
}

#[test]
fn belts_advance_half_a_v_a_metre_and_grip_the_ground() {
    let tracks = part("tank", "tracks");
    let mut ground_edges = 0;
    for [a, b, _] in triangles(&tracks).filter(|[a, b, _]| a.uv.x == 0.12 && b.uv.x == 0.12) {
        let advance = b.uv.y - a.uv.y;
        assert!((advance - 0.5 * a.position.distance(b.position)).abs() < 1e-5);
        if a.position.y.max(b.position.y) < 1e-5 {
            // Driving d forward takes a point of the ground to z − d and adds d / 2 to v: these must cancel.
            assert!((advance - 0.5 * (b.position.z - a.position.z)).abs() < 1e-5);
            ground_edges += 1;
        }
    }
    assert_eq!(ground_edges, 2);
    let links = 8.0 * tracks.vertices.iter().fold(0.0, |most, vertex| vertex.uv.y.max(most));
    assert!((links - 26.0).abs() < 1e-3, "the strip's ends meet on a whole link, not {links}");
}

#[test]
fn only_the_river_bed_lies_below_zero() {
    for Vertex { position, .. } in &mesh("valley").vertices {
        let away = (position.x - 0.12 * (TAU * 1.2 * position.z).sin()).abs();
        assert!(if position.y < 0.0 { away < 0.082 } else { away > 0.059 }, "{position}");
    }
}
