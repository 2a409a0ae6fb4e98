//! `driveSpeed`, `moveTo` and `heightAt`.

use crate::support::*;
use glam::{Vec3, Vec3Swizzles, vec2, vec3};
use serde_json::{Value, json};
use shaderyard::effect::Kind;
use shaderyard::world::World;

fn field(ground: &str) -> World {
    load(json!({ "objects": {
        "ground": { "model": ground, "scale": 40, "effects": { "marker": {} } },
        "tank": { "model": "tank", "driveSpeed": 2 },
        "second": { "model": "tank", "position": [5, 0, 0], "driveSpeed": 2 },
        "crate": { "model": "crate", "position": [-5, 0, 0] },
    } }))
}

fn arrivals(world: &mut World) -> Vec<Value> {
    world.events().into_iter().filter(|event| event.0 == "arrive").map(|event| event.1["object"].clone()).collect()
}

#[test]
fn it_drives_at_its_speed_and_writes_the_document_on_arrival() {
    let mut world = field("plane");
    let before = world.document();
    world.move_to("tank", Some(vec3(0.0, 0.0, 6.0))).unwrap();
    world.play(1.5);
    assert_near(world.live("tank").position, vec3(0.0, 0.0, 3.0), 0.01);
    assert_eq!((world.document(), world.events()), (before, vec![]));
    world.play(1.6);
    let events = world.events();
    assert_eq!(names(&events), ["change", "arrive"]);
    let parked = json!({ "position": [0, 0, 6], "rotation": [0, 0, 0] });
    let patch: Value = serde_json::from_str(events[0].1["patch"].as_str().unwrap()).unwrap();
    assert_eq!((&patch["objects"]["tank"], &events[1].1), (&parked, &json!({ "object": "tank" })));
    assert_eq!(world.document()["objects"]["tank"]["position"], parked["position"]);
    assert!(!world.is_animated());
}

#[test]
fn it_reaches_any_goal_facing_the_way_it_came_at_any_frame_rate() {
    for step in [1.0 / 144.0, 0.25, 30.0] {
        for (speed, distance) in [(2.0, 0.01), (2.0, 0.5), (2.0, 8.0), (50.0, 1.0), (50.0, 15.0)] {
            for degrees in [0.0f32, 45.0, 90.0, 180.0, -135.0] {
                let mut world = load(json!({ "objects": { "a": { "model": "box", "driveSpeed": speed } } }));
                let way = vec3(degrees.to_radians().sin(), 0.0, degrees.to_radians().cos());
                world.move_to("a", Some(way * distance)).unwrap();
                (0..(8.0f64 / step).ceil() as usize).for_each(|_| world.advance(step, 0.0, false).unwrap());
                assert_eq!(arrivals(&mut world), ["a"], "{distance} m at {degrees}°, {speed} m/s, steps of {step} s");
                assert_near(world.live("a").position, way * distance, 0.001);
                let heading = world.live("a").rotation.y.to_radians();
                assert!(vec3(heading.sin(), 0.0, heading.cos()).dot(way) > 0.9);
            }
        }
    }
}

#[test]
fn it_keeps_to_the_ground_and_leans_with_it() {
    let mut world = load(json!({ "objects": {
        "ramp": { "model": "plane", "scale": 40, "rotation": [-20, 0, 0] },
        "tank": { "model": "tank", "driveSpeed": 2 },
    } }));
    world.move_to("tank", Some(vec3(0.0, 0.0, 5.0))).unwrap();
    world.play(3.0);
    assert_near(world.live("tank").position, vec3(0.0, 5.0 * 20f32.to_radians().tan(), 5.0), 0.01);
    assert_near(world.live("tank").rotation, vec3(-20.0, 0.0, 0.0), 0.1);

    let mut world = field("terrain");
    world.move_to("tank", Some(vec3(-12.0, 0.0, -14.0))).unwrap();
    let mut heights = Vec::new();
    for _ in 0..20 {
        world.play(0.5);
        let position = world.live("tank").position;
        assert!((position.y - world.height_at(position.xz()).unwrap()).abs() < 0.01);
        heights.push(position.y);
    }
    assert!(heights.iter().any(|height| (height - heights[0]).abs() > 0.1), "the terrain is flat");
}

#[test]
fn height_at_gives_the_highest_ground_as_it_is_now() {
    let mut world = field("plane");
    assert_eq!(world.height_at(vec2(-5.0, 0.0)), Some(0.0), "a crate is not ground");
    assert_eq!([vec2(21.0, 0.0), vec2(f32::NAN, 0.0)].map(|spot| world.height_at(spot)), [None; 2]);
    world.patch(json!({ "objects": { "ground": { "position": [0, -1, 0] } } }));
    assert_eq!(world.height_at(vec2(3.0, 3.0)), Some(-1.0));
    let deck = json!({ "model": "box", "scale": 4, "effects": { "marker": {} } });
    let pond = json!({ "model": "plane", "scale": 40, "position": [0, 5, 0], "effects": { "water": {} } });
    world.patch(json!({ "objects": { "deck": deck, "pond": pond } }));
    assert_eq!([vec2(1.0, 1.0), vec2(3.0, 3.0)].map(|spot| world.height_at(spot)), [Some(2.0), Some(-1.0)]);
    world.patch(json!({ "objects": { "deck": null } }));
    assert_eq!(world.height_at(vec2(1.0, 1.0)), Some(-1.0));
}

#[test]
fn a_platform_is_ground_again_once_it_has_arrived() {
    let mut world = load(json!({ "objects": { "deck": { "model": "box", "scale": 2 } } }));
    world.move_to("deck", Some(vec3(0.0, 0.0, 3.0))).unwrap();
    world.play(3.0);
    assert_eq!(world.height_at(vec2(0.0, 3.0)), Some(1.0));
}

#[test]
fn a_marker_sends_the_selected_drivers_to_places_of_their_own() {
    let mut world = field("plane");
    world.choose(&["tank", "crate", "second"]);
    world.spawn(Kind::Marker, "ground", vec3(0.0, 0.0, 10.0)).unwrap();
    world.play(10.0);
    assert_eq!(arrivals(&mut world).len(), 2);
    assert_near(world.live("tank").position, vec3(0.0, 0.0, 10.0), 0.001);
    assert!((3.0..6.0).contains(&world.live("second").position.distance(vec3(0.0, 0.0, 10.0))));
    assert_eq!(world.live("crate").position, vec3(-5.0, 0.0, 0.0));
}

fn under_way() -> World {
    let mut world = field("plane");
    world.move_to("tank", Some(vec3(0.0, 0.0, 6.0))).unwrap();
    world.play(1.0);
    world
}

#[test]
fn a_stop_writes_the_document_and_is_no_arrival() {
    let mut world = under_way();
    world.move_to("tank", None).unwrap();
    world.play(3.0);
    assert_eq!(names(&world.events()), ["change"]);
    assert_eq!(world.document()["objects"]["tank"]["position"], json!([0, 0, 2]));
}

#[test]
fn a_drive_outlasts_a_change_of_looks() {
    let mut world = under_way();
    world.patch(json!({ "objects": { "tank": { "effects": { "outline": {} } } } }));
    assert_near(world.live("tank").position, vec3(0.0, 0.0, 2.0), 0.01);
    world.play(2.1);
    assert_eq!(arrivals(&mut world), ["tank"]);
}

#[test]
fn placing_removing_and_seeking_end_a_drive() {
    let mut worlds = [under_way(), under_way(), under_way()];
    worlds[0].patch(json!({ "objects": { "tank": { "position": [0, 0, 0] } } }));
    worlds[1].patch(json!({ "objects": { "tank": null } }));
    worlds[1].patch(json!({ "objects": { "tank": { "model": "tank" } } }));
    worlds[2].seek(0.0).unwrap();
    for world in &mut worlds {
        world.play(3.0);
        assert_eq!((world.live("tank").position, world.events()), (Vec3::ZERO, vec![]));
    }
}

#[test]
fn a_slow_object_far_from_the_origin_keeps_its_speed_however_often_it_is_sent() {
    let (start, way) = (vec3(1e5, 0.0, -1e5), vec3(0.6, 0.0, 0.8));
    let snail = json!({ "model": "box", "position": start, "rotation": [0, 36.87, 0], "driveSpeed": 0.1 });
    let mut world = load(json!({ "objects": { "a": snail } }));
    for _ in 0..300 {
        world.move_to("a", Some(start + way)).unwrap();
        world.play(1.0 / 60.0);
    }
    assert_near(world.live("a").position - start, way * 0.5, 0.01);
    world.play(5.2);
    assert_eq!((arrivals(&mut world).len(), world.live("a").position), (1, start + way));
}

#[test]
fn a_small_object_drives_and_arrives_as_a_large_one_does() {
    for size in [1.0, 1e-2, 1e-4, 1e-6] {
        let mut world = load(json!({ "objects": { "a": { "model": "box", "scale": size, "driveSpeed": size } } }));
        world.move_to("a", Some(vec3(0.0, 0.0, 2.345) * size)).unwrap();
        world.play(1.0);
        assert_near(world.live("a").position / size, Vec3::Z, 0.001);
        world.play(1.5);
        assert_eq!(arrivals(&mut world), ["a"]);
        assert_near(world.live("a").position / size, Vec3::Z * 2.345, 0.001);
    }
}
