//! The frame data: draws, uploads, the camera, shadow maps and the clock.

use crate::support::*;
use glam::{Vec3, Vec4Swizzles, vec2, vec3};
use serde_json::{Value, json};
use shaderyard::effect::Phase;
use shaderyard::stage::{Gesture, Stage};

fn take_uploads(stage: &mut Stage) -> usize {
    stage.frame(VIEWPORT);
    let slots: Vec<_> = stage.batches.iter().map(|entry| entry.0).collect();
    slots.into_iter().flat_map(|slot| std::mem::take(&mut stage.batches[slot].uploads)).map(|range| range.len()).sum()
}

#[test]
fn a_frame_uploads_only_the_instances_that_changed() {
    let gem = |x| json!({ "model": "gem", "position": [x, 0, 0], "effects": { "shimmer": { "when": "hover" } } });
    let mut stage = load(json!({ "objects": crowd(1000, gem) }));
    assert_eq!(take_uploads(&mut stage), 1000);
    stage.play(1.0);
    stage.patch(json!({ "camera": { "yaw": 10 }, "sun": { "azimuth": 10 } }));
    assert_eq!(take_uploads(&mut stage), 0);
    stage.patch(json!({ "objects": { "400": { "effects": { "shimmer": { "glow": 2 } } } } }));
    assert_eq!(take_uploads(&mut stage), 1);
    stage.point_at("7", None);
    stage.play(0.1);
    assert_eq!(take_uploads(&mut stage), 1);
}

#[test]
fn what_is_out_of_view_is_not_drawn() {
    let camera = json!({ "target": [5000, 0, 0], "yaw": 0, "pitch": 0, "distance": 8 });
    let boxes = crowd(1, |_| json!({ "model": "box", "position": [5000, 0, 0] }));
    let mut stage = load(json!({ "camera": camera, "objects": boxes }));
    assert_eq!(stage.frame(VIEWPORT).opaque.len(), 1);
    for position in [[4900, 0, 0], [5000, 0, 100], [5000, 100, 0]] {
        stage.patch(json!({ "objects": { "0": { "position": position } } }));
        assert_eq!(stage.frame(VIEWPORT).opaque.len(), 0);
    }
}

#[test]
fn the_camera_and_the_sun_are_placed_as_the_format_says() {
    for (yaw, pitch, toward) in [(0, 0, Vec3::Z), (90, 0, Vec3::X), (0, 90, Vec3::Y), (180, -90, -Vec3::Y)] {
        let camera = json!({ "target": [1, 2, 3], "yaw": yaw, "pitch": pitch, "distance": 5 });
        let uniform =
            load(json!({ "camera": camera, "sun": { "azimuth": yaw, "elevation": pitch } })).frame(VIEWPORT).uniform;
        assert_near(uniform.eye, vec3(1.0, 2.0, 3.0) + toward * 5.0, 1e-5);
        assert_near(uniform.sun, toward, 1e-6);
    }
    let stage = load(json!({ "camera": { "yaw": 0, "pitch": 0, "distance": 5, "fov": 90 } }));
    let project = |point: Value| to_value(&stage.project(&to_json(&point), VIEWPORT).unwrap());
    let top_right = project(json!([2.5, 2.5, 0]));
    let pixel = ["x", "y"].map(|axis| top_right[axis].as_f64().unwrap().round());
    assert_eq!((pixel, &top_right["visible"]), ([210.0, 50.0], &json!(true)));
    assert_eq!([[0, 6, 0], [0, 0, 9], [0, 0, 5]].map(|point| project(json!(point))["visible"].clone()), [false; 3]);
}

#[test]
fn rotation_is_euler_xyz_and_fit_stands_a_model_on_its_base() {
    let bounds = |object: Value| {
        let found = load(json!({ "objects": { "a": object } })).inspect("a").unwrap();
        ["min", "max"].map(|end| found.get("bounds").get(end).vec3(0.0))
    };
    // Z turns first and X last: the long x axis goes to y and then to z.
    let [_, max] = bounds(json!({ "model": "box", "scale": [6, 4, 2], "rotation": [90, 0, 90] }));
    assert_near(max, vec3(2.0, 1.0, 3.0), 1e-5);
    let [min, max] = bounds(json!({ "model": "tank", "fit": 2, "position": [10, 0, 0] }));
    assert_near((min + max) * vec3(0.5, 0.0, 0.5) + Vec3::Y * min.y, vec3(10.0, 0.0, 0.0), 1e-5);
    assert!(((max - min).max_element() - 2.0).abs() < 1e-5);
}

#[test]
fn framing_shows_every_object_and_happens_only_on_load() {
    for scale in [0.001, 1.0, 1e4] {
        let boxes =
            crowd(2, |side| json!({ "model": "box", "scale": scale, "position": [side as f64 * 9.0 * scale, 0, 0] }));
        let mut stage = load(json!({ "objects": boxes }));
        stage.frame_objects(VIEWPORT.size.x / VIEWPORT.size.y);
        let uniform = stage.frame(VIEWPORT).uniform;
        let corners = (0..16).map(|at| stage.bounds_of(at / 8, None).unwrap().corner(at as u32 % 8).extend(1.0));
        let farthest =
            corners.map(|corner| uniform.clip_from_world * corner).map(|c| (c.xy() / c.w).abs().max_element());
        assert!((0.7..1.0).contains(&farthest.fold(0.0, f32::max)));
        stage.patch(json!({ "objects": { "1": { "position": [0, 0, 0] } } }));
        assert_eq!(stage.frame(VIEWPORT).uniform.eye, uniform.eye);
        assert_eq!(stage.document().get("camera"), None);
    }
}

#[test]
fn a_gesture_glides_on_and_writes_the_camera_once_at_rest() {
    let mut stage = load(json!({ "camera": { "yaw": 0, "pitch": 0 } }));
    stage.camera.held = true;
    stage.camera.push(Gesture { orbit: vec2(-0.25, 5.0), ..Gesture::default() });
    stage.play(1.0 / 60.0);
    let let_go_at = stage.camera.orbit.yaw;
    stage.camera.held = false;
    assert_eq!(stage.events(), []);
    stage.play(3.0);
    assert!(let_go_at > 0.0 && stage.camera.orbit.yaw > let_go_at * 2.0 && !stage.camera.is_moving());
    assert_eq!(names(&stage.events()), ["change"]);
    assert_eq!(stage.document()["camera"]["pitch"], 89, "it stops short of the pole");
}

fn shaded() -> Stage {
    load(json!({ "objects": {
        "ground": { "model": "plane", "scale": 60, "effects": { "marker": {} } },
        "box": { "model": "box", "position": [0, 0.5, 0], "effects": { "shimmer": {} } },
    } }))
}

#[test]
fn shadow_maps_move_by_whole_texels() {
    let mut stage = shaded();
    let mut texels = Vec::new();
    for step in 0..20 {
        let target = [f64::from(step) * 0.137, 0.0, f64::from(step) * -0.071];
        stage.patch(json!({ "camera": { "target": target, "yaw": step * 17 } }));
        let shadows = stage.frame(VIEWPORT).shadows;
        texels.push(
            (shadows.cascades[0].clip_from_world * vec3(1.0, 0.0, 2.0).extend(1.0)).xy() * shadows.size as f32 / 2.0,
        );
    }
    assert!(texels.iter().map(|texel| *texel - texels[0]).all(|shift| (shift - shift.round()).length() < 0.01));
    assert_ne!(texels[0].round(), texels[19].round());
}

#[test]
fn shadow_maps_are_kept_until_a_caster_changes() {
    let maps = |stage: &mut Stage| {
        let shadows = stage.frame(VIEWPORT).shadows;
        (shadows.revision, shadows.cascades.iter().map(|cascade| cascade.clip_from_world).collect::<Vec<_>>())
    };
    let mut stage = shaded();
    let before = maps(&mut stage);
    stage.spawn_marker("ground", vec3(29.0, 0.0, 29.0)).unwrap();
    stage.play(0.1);
    assert_eq!(maps(&mut stage), before, "neither a marker nor a shimmer moves a shadow");
    stage.patch(json!({ "objects": { "box": { "position": [1, 0.5, 0] } } }));
    assert_ne!(maps(&mut stage).0, before.0);
}

#[test]
fn markers_are_one_draw_and_each_ends_in_its_time() {
    let mut stage = shaded();
    let drawn = |stage: &mut Stage| {
        let draws = stage.frame(VIEWPORT).opaque;
        (draws.len(), draws.iter().map(|draw| draw.instances.len()).sum::<usize>())
    };
    for _ in 0..3 {
        stage.spawn_marker("ground", Vec3::ZERO).unwrap();
        stage.play(0.2);
    }
    assert_eq!(drawn(&mut stage), (3, 5));
    stage.play(0.3);
    assert_eq!(drawn(&mut stage), (3, 4));
    stage.seek(0.0).unwrap();
    assert_eq!(drawn(&mut stage), (2, 2));
    assert!(stage.spawn_marker("box", Vec3::ZERO).unwrap_err().message.contains("Add the \"marker\" effect"));
}

#[test]
fn a_beacon_moves_with_its_object() {
    let post = |x| json!({ "objects": { "a": { "model": "box", "position": [x, 0, 0], "effects": { "marker": { "beacon": true } } } } });
    let mut stage = load(post(0));
    stage.patch(json!({ "objects": { "a": { "position": [3, 0, 0] } } }));
    stage.seek(0.0).unwrap();
    assert_eq!(stage.drawing(), load(post(3)).drawing());
}

#[test]
fn a_phase_carries_on_through_a_change_of_rate_after_a_month() {
    let month = 30.0 * 86_400.0 + 0.3;
    let (before, after) = (Phase::new(4.0), Phase::new(-0.37).continuing(Phase::new(4.0), month));
    assert!((after.at(month) - before.at(month)).abs() < 1e-6);
    assert!((after.at(month + 2.0) - (4.0 * month - 0.74)).abs() < 1e-6);
}
