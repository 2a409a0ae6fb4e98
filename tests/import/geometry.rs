//! Decoding glTF geometry, and baking it into meshes.

use crate::fixture::*;
use crate::pose::*;
use glam::{Vec2, Vec3};
use serde_json::json;
use shaderyard::assets::Vertex;
use shaderyard::assets::import::{Failure, FailureKind, Format, Limits};

fn cube() -> Gltf {
    let corners: Vec<[f32; 3]> =
        (0..8).map(|bits| [1, 2, 4].map(|bit| if bits & bit > 0 { 1.0 } else { -1.0 })).collect();
    let faces = [[1, 3, 7, 5], [0, 4, 6, 2], [2, 6, 7, 3], [0, 1, 5, 4], [4, 5, 7, 6], [0, 2, 3, 1]];
    let indices: Vec<u16> = faces.iter().flat_map(|face| SQUARE_INDICES.map(|corner| face[corner as usize])).collect();
    Gltf::bare(&corners, &indices)
}

#[test]
fn nodes_are_baked_and_lend_their_names() {
    let mut gltf = Gltf::square();
    gltf.json["nodes"] = json!([
        { "name": "Root", "children": [1], "matrix": [2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 10, 0, 0, 1] },
        { "children": [2], "rotation": QUARTER_TURN },
        { "name": "Leaf", "mesh": 0, "translation": [1, 0, 0] },
        { "name": "Outside the scene", "mesh": 0 },
    ]);
    let model = gltf.load().model;
    assert_eq!(model.primitives.len(), 1);
    assert_eq!(model.primitives[0].nodes, ["Leaf", "Root"]);
    assert!(model.primitives[0].mesh.rig.is_none() && !model.primitives[0].mesh.flat);
    assert_bounds(model.bounds(), [8.0, 2.0, 0.0], [10.0, 4.0, 0.0]);
}

#[test]
fn faces_and_normals_agree_under_any_scale() {
    for scale in [[-1.0, 1.0, 1.0], [1.0, 1.0, -3.0], [-1.0, -1.0, 1.0], [1e-7; 3], [1e7; 3], [1.0, 1.0, 0.0]] {
        let mut gltf = Gltf::square();
        gltf.json["nodes"][0]["scale"] = json!(scale);
        let mesh = &gltf.load().model.primitives[0].mesh;
        let outward = [0.0, 0.0, if scale[2] < 0.0 { -1.0 } else { 1.0 }];
        assert_near(facing(mesh, 0), outward);
        assert_near(normal(&mesh.vertices[0]), outward);
    }
}

#[test]
fn instances_become_one_draw() {
    let model = Gltf::instanced().load().model;
    let [primitive] = &model.primitives[..] else { panic!() };
    assert_eq!(primitive.mesh.triangles(), 6);
    assert_bounds(model.bounds(), [0.0; 3], [5.0, 1.0, 0.0]);
    (0..6).for_each(|triangle| assert_near(facing(&primitive.mesh, triangle), [0.0, 0.0, 1.0]));
}

#[test]
fn strips_and_fans_keep_their_winding() {
    for (mode, order) in [(5, [0, 1, 3, 2]), (6, [0, 1, 2, 3])] {
        let mut gltf = Gltf::bare(&order.map(|corner| SQUARE[corner]), &[]);
        gltf.primitive()["mode"] = mode.into();
        let mesh = &gltf.load().model.primitives[0].mesh;
        assert_eq!(mesh.triangles(), 2);
        (0..2).for_each(|triangle| assert_near(facing(mesh, triangle), [0.0, 0.0, 1.0]));
    }
}

#[test]
fn compressed_meshes_decode() {
    for gltf in
        [Gltf::draco(), Gltf::meshopt("EXT_meshopt_compression", 0), Gltf::meshopt("KHR_meshopt_compression", 1)]
    {
        let imported = gltf.load();
        assert_bounds(imported.bounds, [0.0; 3], [1.0, 1.0, 0.0]);
        assert_near(facing(&imported.model.primitives[0].mesh, 1), [0.0, 0.0, 1.0]);
        assert_eq!(imported.warnings, [""; 0]);
    }
}

#[test]
fn quantized_and_interleaved_attributes_decode() {
    let mut gltf = Gltf::new();
    let view = gltf.view(&[[-32768i16, 0, 0, 7], [32767, 0, 0, 7], [0, 32767, 0, 7]]);
    gltf.json["bufferViews"][view]["byteStride"] = 8.into();
    let accessor = json!({ "bufferView": view, "componentType": SHORT, "type": "VEC3", "count": 3 });
    gltf.primitive()["attributes"]["POSITION"] = gltf.push("accessors", accessor).into();
    assert_bounds(gltf.load().bounds, [-32768.0, 0.0, 0.0], [32767.0, 32767.0, 0.0]);
    gltf.json["accessors"][0]["normalized"] = true.into();
    assert_bounds(gltf.load().bounds, [-1.0, 0.0, 0.0], [1.0, 1.0, 0.0]);
}

#[test]
fn sparse_values_replace_stored_ones_and_zeros() {
    let mut gltf = Gltf::sparse();
    assert_bounds(gltf.load().bounds, [0.0; 3], [2.0, 2.0, 0.0]);
    gltf.json["accessors"][0]["bufferView"].take();
    gltf.primitive()["indices"] = gltf.accessor(&[3u32, 2, 1], UNSIGNED, "SCALAR").into();
    assert_eq!(gltf.load().model.primitives[0].mesh.triangle(0), [Vec3::ZERO, Vec3::new(2.0, 2.0, 0.0), Vec3::ZERO]);
}

#[test]
fn vertices_that_no_triangle_uses_are_dropped() {
    for unused in [1, 100] {
        let positions = [vec![[50.0; 3]; unused], SQUARE.to_vec()].concat();
        let model = Gltf::bare(&positions, &SQUARE_INDICES.map(|index| index + unused as u16)).load().model;
        assert_eq!(model.primitives[0].mesh.vertices.len(), 4);
        assert_bounds(model.bounds(), [0.0; 3], [1.0, 1.0, 0.0]);
    }
}

#[test]
fn a_bare_mesh_gets_flat_shading_normals_and_upright_uvs() {
    let mesh = &cube().load().model.primitives[0].mesh;
    assert!(mesh.flat);
    assert_eq!(mesh.vertices.len(), 24);
    assert!(mesh.vertices.iter().all(|vertex| normal(vertex).dot(vertex.position.normalize()) > 0.9));
    for corners in mesh.indices.as_chunks::<3>().0 {
        let [a, b, c] = corners.map(|corner| mesh.vertices[corner as usize].uv);
        assert_eq!((b - a).perp_dot(c - a), -1.0, "each side shows the whole image, unmirrored");
    }
    let square = &Gltf::bare(&SQUARE, &SQUARE_INDICES).load().model.primitives[0].mesh;
    assert_eq!(square.vertices.iter().map(|vertex| vertex.uv).collect::<Vec<_>>(), SQUARE_UVS.map(Vec2::from));
}

#[test]
fn corners_at_one_position_share_a_smooth_normal() {
    let cube = cube().load().model;
    let corners: Vec<_> = (0..12).flat_map(|index| cube.primitives[0].mesh.triangle(index).map(Vec3::into)).collect();
    for vertex in &Gltf::bare(&corners, &[]).load().model.primitives[0].mesh.vertices {
        assert!(Vertex::unpack_normal(vertex.smooth_normal).dot(vertex.position.normalize()) > 0.999);
    }
}

#[test]
fn unusable_normals_are_replaced() {
    let mut gltf = Gltf::square();
    gltf.attribute("NORMAL", &[[0.0; 3], [f32::NAN; 3], [0.0, 0.0, 5.0], [0.0; 3]]);
    gltf.load().model.primitives[0]
        .mesh
        .vertices
        .iter()
        .for_each(|vertex| assert_near(normal(vertex), [0.0, 0.0, 1.0]));
}

#[test]
fn vertex_colours_become_srgb() {
    let mut gltf = Gltf::square();
    gltf.attribute("COLOR_0", &[[0.2158, 0.0, 1.0]; 4]);
    assert_eq!(gltf.load().model.primitives[0].mesh.vertices[0].color, [128, 0, 255, 255]);
}

#[test]
fn meshes_are_cut_to_fit_a_binding() {
    let binding = 7 * size_of::<Vertex>();
    let whole = cube().load().model;
    let cut = cube().load_within(Limits { binding, ..Limits::default() }).unwrap().model;
    assert_sound(&cut);
    assert!(cut.primitives.iter().all(|piece| size_of_val(&piece.mesh.vertices[..]) + 32 <= binding));
    let triangles = |model: &shaderyard::assets::Model| -> Vec<_> {
        let meshes = model.primitives.iter().map(|primitive| &primitive.mesh);
        meshes.flat_map(|mesh| (0..mesh.triangles()).map(|index| mesh.triangle(index))).collect()
    };
    assert_eq!(triangles(&cut), triangles(&whole));
}

#[test]
fn buffers_may_be_data_uris_or_side_files() {
    let mut gltf = Gltf::square();
    let load = |gltf: &Gltf, bytes: Option<Vec<u8>>| {
        let text = format!("\u{feff}{}", gltf.json);
        run(Format::Gltf, text.as_bytes(), Limits::default(), &|uri| bytes.clone().filter(|_| uri == "größe.bin"))
    };
    let escaped: String = gltf.bytes.iter().map(|byte| format!("%{byte:02x}")).collect();
    gltf.json["buffers"][0]["uri"] = format!("data:application/octet-stream,{escaped}").into();
    assert_bounds(load(&gltf, None).unwrap().bounds, [0.0; 3], [1.0, 1.0, 0.0]);
    gltf.json["buffers"][0]["uri"] = "größe.bin".into();
    assert_bounds(load(&gltf, Some(gltf.bytes.clone())).unwrap().bounds, [0.0; 3], [1.0, 1.0, 0.0]);
    assert!(matches!(load(&gltf, None), Err(Failure::Needs(needs)) if needs[0].uri == "größe.bin"));
    let short = load(&gltf, Some(gltf.bytes[..20].to_vec()));
    let failure = short.err().unwrap();
    assert!(failure.kind() == FailureKind::BadFile && failure.to_string().contains("\"größe.bin\" is cut off"));
}

#[test]
fn a_deep_chain_of_nodes_loads() {
    let mut gltf = Gltf::square();
    let depth = 20_000;
    gltf.json["nodes"] = (1..=depth).map(|child| json!({ "name": "Link", "children": [child] })).collect();
    gltf.push("nodes", json!({ "mesh": 0 }));
    assert_eq!(gltf.load().model.primitives[0].nodes.len(), 64);
}

#[test]
fn what_cannot_be_shown_warns_and_the_rest_loads() {
    let mut gltf = Gltf::square();
    let lines = json!({ "attributes": { "POSITION": 0 }, "mode": 1 });
    gltf.json["meshes"][0]["primitives"].as_array_mut().unwrap().push(lines);
    gltf.json["extensionsUsed"] = json!(["ACME_sparkle", "KHR_materials_unlit"]);
    gltf.json["extensionsRequired"] = json!(["KHR_materials_sheen"]);
    let imported = gltf.load();
    assert_eq!(imported.model.primitives[0].mesh.triangles(), 2);
    assert!(imported.warnings[0].ends_with("ACME_sparkle, KHR_materials_sheen."));
    assert!(imported.warnings[1].contains("points and lines"));
}
