//! The frame data: draws, uploads, the camera, shadow maps and the clock.

use crate::support::*;
use glam::{Vec3, Vec4Swizzles, vec2, vec3};
use serde_json::{Value, json};
use shaderyard::effect::{Kind, Phase};
use shaderyard::frame::BatchChange;
use shaderyard::scene::Mode;
use shaderyard::world::{Gesture, World};

fn take_uploads(world: &mut World) -> usize {
    let edited = |change: &BatchChange| if let BatchChange::Edited(_, range) = change { range.len() } else { 0 };
    world.frame(VIEWPORT).changes.iter().map(edited).sum()
}

#[test]
fn a_frame_uploads_only_the_instances_that_changed() {
    let gem = |x| json!({ "model": "gem", "position": [x, 0, 0], "effects": { "shimmer": { "when": "hover" } } });
    let mut world = try_load(json!({ "objects": crowd(1000, gem) }), Mode::File).unwrap();
    assert_eq!(take_uploads(&mut world), 1000);
    world.play(1.0);
    world.patch(json!({ "camera": { "yaw": 10 }, "sun": { "azimuth": 10 } }));
    assert_eq!(take_uploads(&mut world), 0);
    world.patch(json!({ "objects": { "400": { "effects": { "shimmer": { "glow": 2 } } } } }));
    assert_eq!(take_uploads(&mut world), 1);
    world.point_at("7", None);
    world.play(0.1);
    assert_eq!(take_uploads(&mut world), 1);
}

#[test]
fn what_is_out_of_view_is_not_drawn() {
    let camera = json!({ "target": [5000, 0, 0], "yaw": 0, "pitch": 0, "distance": 8 });
    let boxes = crowd(1, |_| json!({ "model": "box", "position": [5000, 0, 0] }));
    let mut world = load(json!({ "camera": camera, "objects": boxes }));
    assert_eq!(world.frame(VIEWPORT).opaque.len(), 1);
    for position in [[4900, 0, 0], [5000, 0, 100], [5000, 100, 0]] {
        world.patch(json!({ "objects": { "0": { "position": position } } }));
        assert_eq!(world.frame(VIEWPORT).opaque.len(), 0);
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
    let world = load(json!({ "camera": { "yaw": 0, "pitch": 0, "distance": 5, "fov": 90 } }));
    let top_right = world.project(vec3(2.5, 2.5, 0.0), VIEWPORT);
    assert_eq!((top_right.x.round(), top_right.y.round(), top_right.visible), (210.0, 50.0, true));
    assert_eq!(
        [Vec3::Y * 6.0, Vec3::Z * 9.0, Vec3::Z * 5.0].map(|point| world.project(point, VIEWPORT).visible),
        [false; 3]
    );
}

#[test]
fn rotation_is_euler_xyz_and_fit_stands_a_model_on_its_base() {
    let bounds = |object: Value| {
        let found = load(json!({ "objects": { "a": object } })).live("a").model.bounds;
        [found.min, found.max]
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
        let mut world = load(json!({ "objects": boxes }));
        world.frame_objects(VIEWPORT.size.x / VIEWPORT.size.y);
        let uniform = world.frame(VIEWPORT).uniform;
        let corners =
            (0..16).map(|at| world.bounds_of(&(at / 8).to_string(), None).unwrap().corner(at % 8).extend(1.0));
        let farthest =
            corners.map(|corner| uniform.clip_from_world * corner).map(|c| (c.xy() / c.w).abs().max_element());
        assert!((0.7..1.0).contains(&farthest.fold(0.0, f32::max)));
        world.patch(json!({ "objects": { "1": { "position": [0, 0, 0] } } }));
        assert_eq!(world.frame(VIEWPORT).uniform.eye, uniform.eye);
        assert_eq!(world.document().get("camera"), None);
    }
}

#[test]
fn a_gesture_glides_on_and_writes_the_camera_once_at_rest() {
    let mut world = load(json!({ "camera": { "yaw": 0, "pitch": 0 } }));
    world.camera.held = true;
    world.camera.push(Gesture { orbit: vec2(-0.25, 5.0), ..Gesture::default() });
    world.play(1.0 / 60.0);
    let let_go_at = world.camera.orbit.yaw;
    world.camera.held = false;
    assert_eq!(world.events(), []);
    world.play(3.0);
    assert!(let_go_at > 0.0 && world.camera.orbit.yaw > let_go_at * 2.0 && !world.camera.is_moving());
    assert_eq!(names(&world.events()), ["change"]);
    assert_eq!(world.document()["camera"]["pitch"], 89, "it stops short of the pole");
}

#[test]
fn a_slow_pan_goes_as_far_at_any_distance_from_the_origin() {
    let [near, far] = [0.0, 1e5].map(|x| {
        let mut world = load(json!({ "camera": { "target": [x, 0, 0], "yaw": 0, "distance": 2 } }));
        for _ in 0..300 {
            world.camera.push(Gesture { pan: vec2(-0.001, 0.0), ..Gesture::default() });
            world.play(1.0 / 60.0);
        }
        world.camera.orbit.target.x - x
    });
    assert!(near > 0.3 && (near - far).abs() < 0.01, "{near} m and {far} m");
}

fn shaded() -> World {
    load(json!({ "objects": {
        "ground": { "model": "plane", "scale": 60, "effects": { "marker": {} } },
        "box": { "model": "box", "position": [0, 0.5, 0], "effects": { "shimmer": {} } },
    } }))
}

#[test]
fn shadow_maps_move_by_whole_texels() {
    let mut world = shaded();
    let mut texels = Vec::new();
    for step in 0..20 {
        let target = [f64::from(step) * 0.137, 0.0, f64::from(step) * -0.071];
        world.patch(json!({ "camera": { "target": target, "yaw": step * 17 } }));
        let shadows = world.frame(VIEWPORT).shadows;
        texels.push(
            (shadows.cascades[0].clip_from_world * vec3(1.0, 0.0, 2.0).extend(1.0)).xy() * shadows.size as f32 / 2.0,
        );
    }
    assert!(texels.iter().map(|texel| *texel - texels[0]).all(|shift| (shift - shift.round()).length() < 0.01));
    assert_ne!(texels[0].round(), texels[19].round());
}

#[test]
fn shadow_maps_are_kept_until_a_caster_changes() {
    let maps = |world: &mut World| {
        let shadows = world.frame(VIEWPORT).shadows;
        (shadows.revision, shadows.cascades.iter().map(|cascade| cascade.clip_from_world).collect::<Vec<_>>())
    };
    let mut world = shaded();
    let before = maps(&mut world);
    world.spawn(Kind::Marker, "ground", vec3(29.0, 0.0, 29.0)).unwrap();
    world.play(0.1);
    assert_eq!(maps(&mut world), before, "neither a marker nor a shimmer moves a shadow");
    world.patch(json!({ "objects": { "box": { "position": [1, 0.5, 0] } } }));
    assert_ne!(maps(&mut world).0, before.0);
}

#[test]
fn an_orbit_redraws_the_shadows_only_of_what_the_camera_shapes() {
    let redraws = |code: &str| {
        let mut world = load(json!({ "objects": { "box": { "model": "box" } } }));
        let source = format!("struct Params {{ amount: f32 }} {code}");
        world.patch(json!({ "customEffects": { "own": source }, "objects": { "box": { "effects": { "own": {} } } } }));
        let compile = world.events().into_iter().find(|event| event.0 == "compile").unwrap();
        world.compiled(compile.1["revision"].as_u64().unwrap() as u32).unwrap();
        let before = world.frame(VIEWPORT).shadows.revision;
        world.play(0.1);
        assert_eq!(world.frame(VIEWPORT).shadows.revision, before, "{code}");
        world.patch(json!({ "camera": { "yaw": 123 } }));
        world.frame(VIEWPORT).shadows.revision != before
    };
    let vertex = |body: &str| format!("fn vertex(v: ptr<function, Vertex>, p: Params) {{ {body} }}");
    let surface = |body: &str| format!("fn surface(s: ptr<function, Surface>, p: Params) {{ {body} }}");
    assert!(redraws(&vertex("face_camera(v);")));
    assert!(redraws(&vertex("v.position += frame.right;")));
    assert!(redraws(&vertex("v.position.y += view_depth(v.position);")));
    assert!(redraws(&surface("s.coverage = dot(s.view, s.normal) - 0.5;")));
    assert!(!redraws(&vertex("v.position.y += 1.0;")));
    assert!(!redraws(&surface("s.albedo = s.view;")));
}

#[test]
fn markers_are_one_draw_and_each_ends_in_its_time() {
    let mut world = shaded();
    let drawn = |world: &mut World| {
        let draws = world.frame(VIEWPORT).opaque;
        (draws.len(), draws.iter().map(|draw| draw.instances.len()).sum::<usize>())
    };
    for _ in 0..3 {
        world.spawn(Kind::Marker, "ground", Vec3::ZERO).unwrap();
        world.play(0.2);
    }
    assert_eq!(drawn(&mut world), (3, 5));
    world.play(0.3);
    assert_eq!(drawn(&mut world), (3, 4));
    world.seek(0.0).unwrap();
    assert_eq!(drawn(&mut world), (2, 2));
    assert!(world.spawn(Kind::Marker, "box", Vec3::ZERO).unwrap_err().message().contains("Add the \"marker\" effect"));
}

#[test]
fn a_beacon_moves_with_its_object() {
    let post = |x| json!({ "objects": { "a": { "model": "box", "position": [x, 0, 0], "effects": { "marker": { "beacon": true } } } } });
    let mut world = load(post(0));
    world.patch(json!({ "objects": { "a": { "position": [3, 0, 0] } } }));
    world.seek(0.0).unwrap();
    assert_eq!(world.drawing(), load(post(3)).drawing());
}

#[test]
fn a_phase_carries_on_through_a_change_of_rate_after_a_month() {
    let month = 30.0 * 86_400.0 + 0.3;
    let (before, after) = (Phase::new(4.0), Phase::new(-0.37).continuing(Phase::new(4.0), month));
    assert!((after.at(month) - before.at(month)).abs() < 1e-6);
    assert!((after.at(month + 2.0) - (4.0 * month - 0.74)).abs() < 1e-6);
}
