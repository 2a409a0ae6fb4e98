//! Models at survey coordinates.

use crate::fixture::*;
use crate::pose::*;
use glam::{DMat4, DVec3, Vec3};
use serde_json::json;
use shaderyard::assets::Model;
use shaderyard::assets::import::{Format, Limits};

const SURVEY: DVec3 = DVec3::new(512_000.3, 5_403_000.3, 300.3);

fn load(format: Format, bytes: &[u8]) -> Model {
    run(format, bytes, Limits::default(), &|_| None).unwrap().model
}

fn positions(model: &Model) -> Vec<Vec3> {
    model.primitives[0].mesh.vertices.iter().map(|vertex| vertex.position).collect()
}

/// In the file's coordinates, `far` is `near` moved by `shift`, at rest and in every frame.
#[track_caller]
fn assert_moved(far: &Model, near: &Model, shift: DVec3) {
    assert_sound(far);
    for frame in 0..near.clips.last().map_or(1, |clip| clip.first_frame + clip.frames) {
        for vertex in 0..near.primitives[0].mesh.vertices.len() {
            let [found, wanted] = [far, near].map(|model| position(model, &model.primitives[0].mesh, vertex, frame));
            assert_near((found.as_dvec3() + DVec3::from(far.origin) - shift).as_vec3(), wanted.into());
        }
    }
}

#[test]
fn a_far_disc_is_the_near_one() {
    let near = load(Format::Gltf, include_bytes!("../fixtures/faults/disc-near.gltf"));
    let far = load(Format::Gltf, include_bytes!("../fixtures/faults/disc-far.gltf"));
    assert_eq!(positions(&far), positions(&near));
    assert_eq!((near.origin, far.origin), ([0.0; 3], [512_000.0, 5_403_000.0, 300.0]));
}

#[test]
fn a_far_obj_keeps_its_digits() {
    let disc = |centre: DVec3| {
        let corners = (0..24).map(|step| centre + glam::DVec2::from_angle(f64::from(step) * 0.26).extend(0.0));
        let vertices: String = corners.map(|DVec3 { x, y, z }| format!("v {x} {y} {z} 1 0 0\n")).collect();
        let face: String = (1..=24).map(|corner| format!(" {corner}")).collect();
        load(Format::Obj, format!("{vertices}f{face}").as_bytes())
    };
    assert_moved(&disc(SURVEY), &disc(DVec3::ZERO), SURVEY);
    assert_eq!(disc(SURVEY).primitives[0].mesh.vertices[0].color, [255, 0, 0, 255]);
}

#[test]
fn far_skins_morphs_and_instances_keep_their_shape() {
    let mut turning = Gltf::square();
    turning.clip("Turn", 0, "rotation", "LINEAR", &[0.0, 1.0], &[[0.0, 0.0, 0.0, 1.0], QUARTER_TURN]);
    let matrix = DMat4::from_translation(SURVEY).to_cols_array();
    for near in [Gltf::skinned(), Gltf::morphing(), Gltf::instanced(), turning] {
        for mut parent in [json!({ "translation": SURVEY }), json!({ "matrix": matrix })] {
            let mut far = near.clone();
            parent["children"] = far.json["scenes"][0]["nodes"].take();
            far.json["scenes"][0]["nodes"] = json!([far.push("nodes", parent)]);
            assert_moved(&far.load().model, &near.load().model, SURVEY);
        }
    }
}

#[test]
fn far_vertices_can_be_turned() {
    let turned = |shift: Vec3| {
        let mut gltf = Gltf::bare(&SQUARE.map(|corner| (Vec3::from(corner) + shift).into()), &SQUARE_INDICES);
        gltf.json["nodes"][0]["rotation"] = json!([0.0, 0.0, 0.6, 0.8]);
        gltf.load().model
    };
    let [far, near] = [Vec3::splat(5e6), Vec3::ZERO].map(|shift| positions(&turned(shift)));
    (0..4).for_each(|corner| assert_near(far[corner] - far[0], near[corner].into()));
}

#[test]
fn a_model_that_can_be_drawn_where_it_is_stays_there() {
    for (translation, scale) in [(1e3, 1.0), (1e6, 1e6)] {
        let mut gltf = Gltf::square();
        gltf.json["nodes"][0] = json!({ "mesh": 0, "translation": [translation, 0, 0], "scale": [scale, scale, 1] });
        let model = gltf.load().model;
        assert_eq!((model.origin, model.bounds().min.x), ([0.0; 3], translation));
    }
}
