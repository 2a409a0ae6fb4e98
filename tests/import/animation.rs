//! Skins, morph targets and animated nodes, played back from the pose table.

use crate::fixture::*;
use crate::pose::*;
use serde_json::json;
use shaderyard::assets::import::Limits;

#[test]
fn a_skin_follows_its_joints_and_not_its_node() {
    let model = Gltf::skinned().load().model;
    assert_sound(&model);
    assert_eq!((model.clips[0].name.as_str(), model.clips[0].duration, model.clips[0].frames), ("Bend", 1.0, 61));
    assert_bounds(model.bounds(), [0.0; 3], [1.0, 1.0, 0.0]);
    assert_near(during(&model, 2, 0.5), [0.5f32.sqrt(), 1.0 + 0.5f32.sqrt(), 0.0]);
    assert_near(during(&model, 2, 1.0), [0.0, 2.0, 0.0]);
    assert_near(during(&model, 1, 1.0), [1.0, 0.0, 0.0]);
}

#[test]
fn a_scaled_skeleton_stores_its_vertices_at_rest() {
    let mut gltf = Gltf::skinned();
    gltf.json["nodes"][1]["scale"] = json!([-10, 10, 10]);
    let model = gltf.load().model;
    assert_near(model.primitives[0].mesh.vertices[2].position, [-10.0, 10.0, 0.0]);
    assert_near(facing(&model.primitives[0].mesh, 0), [0.0, 0.0, 1.0]);
    assert_near(during(&model, 2, 1.0), [0.0, 20.0, 0.0]);
}

#[test]
fn rest_bounds_come_from_posed_vertices_and_a_still_skin_needs_no_rig() {
    let mut gltf = Gltf::skinned();
    gltf.json["nodes"][2]["translation"] = json!([0, 3, 0]);
    assert_bounds(gltf.load().bounds, [0.0; 3], [1.0, 3.0, 0.0]);
    gltf.json["animations"].take();
    let still = gltf.load();
    assert_bounds(still.bounds, [0.0; 3], [1.0, 3.0, 0.0]);
    assert!(still.model.primitives[0].mesh.rig.is_none() && still.model.poses.rows.is_empty());
}

#[test]
fn the_strongest_four_of_eight_weights_are_kept() {
    let mut gltf = Gltf::skinned();
    gltf.attribute("JOINTS_0", &[[0.0; 4]; 4]);
    gltf.attribute("WEIGHTS_0", &[[0.1; 4]; 4]);
    gltf.attribute("JOINTS_1", &[[1.0; 4]; 4]);
    gltf.attribute("WEIGHTS_1", &[[0.0, 0.7, 0.0, 0.0]; 4]);
    assert_near(during(&gltf.load().model, 2, 1.0), [0.3, 1.7, 0.0]);
}

#[test]
fn meshes_below_an_animated_node_share_its_joint() {
    let mut gltf = Gltf::square();
    gltf.json["nodes"] = json!([
        { "children": [1, 2], "translation": [5, 0, 0] },
        { "name": "Near", "mesh": 0, "translation": [1, 0, 0] },
        { "name": "Far", "mesh": 0, "translation": [3, 0, 0] },
        { "name": "Still", "mesh": 0 },
    ]);
    gltf.json["scenes"][0]["nodes"] = json!([0, 3]);
    gltf.clip("Turn", 0, "rotation", "LINEAR", &[0.0, 2.0], &[[0.0, 0.0, 0.0, 1.0], QUARTER_TURN.map(|part| -part)]);
    let model = gltf.load().model;
    assert_sound(&model);
    assert_eq!(model.poses.stride, 3);
    assert!(model.primitives[2].mesh.rig.is_none());
    assert_near(model.primitives[0].mesh.vertices[0].position, [6.0, 0.0, 0.0]);
    assert_near(during(&model, 0, 0.5), [5.0 + 0.5f32.sqrt(), 0.5f32.sqrt(), 0.0]);
}

#[test]
fn a_node_that_rests_at_scale_zero_still_grows() {
    let mut gltf = Gltf::square();
    gltf.json["nodes"][0] = json!({ "mesh": 0, "scale": [0, 0, 0], "translation": [4, 0, 0] });
    gltf.clip("Grow", 0, "scale", "LINEAR", &[0.0, 1.0], &[[0.0; 3], [2.0; 3]]);
    let model = gltf.load().model;
    assert_bounds(model.bounds(), [4.0, 0.0, 0.0], [4.0, 0.0, 0.0]);
    assert_near(during(&model, 2, 1.0), [6.0, 2.0, 0.0]);
}

#[test]
fn steps_hold_and_splines_curve() {
    let mut steps = Gltf::square();
    steps.clip("", 0, "translation", "STEP", &[0.25, 0.5, 1.0], &[[1.0, 0.0, 0.0], [2.0, 0.0, 0.0], [3.0, 0.0, 0.0]]);
    let model = steps.load().model;
    assert_eq!([0.0, 0.45, 0.5, 1.0].map(|share| during(&model, 0, share).x), [1.0, 1.0, 2.0, 3.0]);

    let mut spline = Gltf::square();
    let keys = [[0.0; 3], [0.0; 3], [0.0, 4.0, 0.0], [0.0, -4.0, 0.0], [1.0, 0.0, 0.0], [0.0; 3]];
    spline.clip("", 0, "translation", "CUBICSPLINE", &[0.0, 2.0], &keys);
    assert_near(during(&spline.load().model, 0, 0.25), [0.15625, 1.5, 0.0]);
}

#[test]
fn morph_targets_start_from_their_rest_weights() {
    let model = Gltf::morphing().load().model;
    assert_sound(&model);
    let mesh = &model.primitives[0].mesh;
    assert_bounds(model.bounds(), [1.0, 0.0, 0.5], [2.0, 1.0, 0.5]);
    assert_near(mesh.vertices[0].position, [1.0, 0.0, 0.5]);
    assert_near(during(&model, 0, 0.0), [1.0, 0.0, 0.0]);
    assert_near(during(&model, 0, 1.0), [1.0, 0.0, 2.0]);
    let rig = mesh.rig.as_ref().unwrap();
    assert_eq!(rig.morphs, 1, "a target that no clip moves is baked");
    assert_eq!(rig.rows[4][3], (63.5 / 0.25f32.hypot(1.0)).round() as u32);
}

#[test]
fn every_clip_has_a_name_of_its_own_and_a_length() {
    let mut gltf = Gltf::square();
    for name in ["Pose", "Pose", ""] {
        gltf.clip(name, 0, "translation", "LINEAR", &[0.0], &[[0.0; 3]]);
    }
    let model = gltf.load().model;
    assert_sound(&model);
    assert_eq!(model.clips.iter().map(|clip| &clip.name).collect::<Vec<_>>(), ["Pose", "Pose_1", "animation_2"]);
    assert!(model.primitives[0].mesh.rig.is_none());
}

#[test]
fn long_clips_are_sampled_more_thinly_to_fit_a_binding() {
    let mut gltf = Gltf::square();
    gltf.clip("Slow", 0, "translation", "LINEAR", &[0.0, 100.0], &[[0.0; 3], [100.0, 0.0, 0.0]]);
    let imported = gltf.load_within(Limits { binding: 1 << 14, ..Limits::default() }).unwrap();
    assert!(size_of_val(&imported.model.poses.rows[..]) <= 1 << 14);
    assert_near(during(&imported.model, 0, 0.5), [50.0, 0.0, 0.0]);
    assert!(imported.warnings[0].contains("2 poses a second"));
}
