//! What a patch may say, and what a user is told when it says something else.

use crate::support::*;
use serde_json::{Value, json};
use shaderyard::error::Code;
use shaderyard::scene::Mode;
use shaderyard::world::World;

fn tank(entries: Value) -> Value {
    json!({ "objects": { "tank": entries } })
}

#[test]
fn a_fault_gives_its_path_and_the_remedy() {
    let outline = |values: Value| tank(json!({ "effects": { "outline": values } }));
    let cases = [
        (json!({ "camra": {} }), "camra", "Did you mean \"camera\"?"),
        (json!({ "version": 2 }), "version", "later version"),
        (json!({ "version": "1" }), "version", "Expected 1"),
        (json!({ "background": "skye" }), "background", "\"sky\", \"transparent\" or a hex colour"),
        (json!({ "camera": { "fov": 180 } }), "camera.fov", "179 or less"),
        (json!({ "sun": { "shadows": 1 } }), "sun.shadows", "true or false"),
        (json!({ "objects": [] }), "objects", "Expected an object"),
        (json!({ "objects": { "tnak": { "scale": 2 } } }), "objects.tnak.model", "Did you mean \"tank\"?"),
        (json!([]), "", "Expected a scene"),
        (tank(json!({ "model": null })), "objects.tank.model", "needs a model"),
        (tank(json!({ "model": "Sphere" })), "objects.tank.model", "Did you mean \"sphere\"?"),
        (tank(json!({ "position": [1, 2] })), "objects.tank.position", "three numbers"),
        (tank(json!({ "position": 1 })), "objects.tank.position", "three numbers"),
        (tank(json!({ "position": [1, null, 2] })), "objects.tank.position", "a number"),
        (tank(json!({ "scale": 1e300 })), "objects.tank.scale", "between -1e9 and 1e9"),
        (tank(json!({ "fit": 0 })), "objects.tank.fit", "or more"),
        (tank(json!({ "material": { "colour": "#fff" } })), "objects.tank.material.colour", "\"color\"?"),
        (tank(json!({ "material": { "color": "red" } })), "objects.tank.material.color", "a hex colour"),
        (tank(json!({ "material": { "map": "chequer" } })), "objects.tank.material.map", "\"checker\"?"),
        (tank(json!({ "effects": { "teamcolor": {} } })), "objects.tank.effects.teamcolor", "\"teamColor\"?"),
        (tank(json!({ "effects": { "outlin": null } })), "objects.tank.effects.outlin", "\"outline\"?"),
        (tank(json!({ "effects": { "shimmer": true } })), "objects.tank.effects.shimmer", "Expected an object"),
        (tank(json!({ "parts": { "hull": { "scale": 2 } } })), "objects.tank.parts.hull.scale", "Unknown key"),
        (outline(json!({ "width": 65 })), "objects.tank.effects.outline.width", "64 or less"),
        (outline(json!({ "width": "3" })), "objects.tank.effects.outline.width", "a number"),
        (outline(json!({ "when": "hovered" })), "objects.tank.effects.outline.when", "\"hover\"?"),
        (outline(json!({ "parts": "hull" })), "objects.tank.effects.outline.parts", "a list of names"),
    ];
    let mut world = load(tank(json!({ "model": "tank" })));
    let before = world.document();
    for (patch, path, advice) in cases {
        let error = world.refuse(patch);
        assert_eq!((error.code, error.path.as_str()), (Code::InvalidScene, path));
        assert!(error.message.contains(advice), "{path}: {}", error.message);
    }
    assert_eq!(world.document(), before);
}

#[test]
fn only_valid_moves_of_placed_objects_go_the_quick_way() {
    let start = || load(tank(json!({ "model": "tank", "position": [0, 0, 0], "driveSpeed": 1 })));
    let (mut quick, mut general) = (start(), start());
    let others = [
        json!({ "position": null }),
        json!({ "position": [1, 2] }),
        json!({ "position": [1e10, 0, 0] }),
        json!({ "position": [1, 2, 3], "rotation": [0, 90, 0] }),
        json!({ "position": [1, 2, 3], "scale": 2 }),
        json!([[1, 2, 3]]),
    ];
    let stranger = json!({ "objects": { "tank": { "position": [1, 2, 3] }, "tnak": { "position": [1, 2, 3] } } });
    let list = json!([{ "tank": { "position": [1, 2, 3] } }]);
    for patch in others.map(tank).into_iter().chain([stranger, list]) {
        assert!(!quick.try_move(&patch.to_string()), "{patch}");
    }
    let patch = tank(json!({ "position": [1.5, 2, -3] }));
    for world in [&mut quick, &mut general] {
        world.move_to("tank", Some(glam::Vec3::X * 9.0)).unwrap();
    }
    assert!(quick.try_move(&patch.to_string()));
    general.patch(patch);
    [&mut quick, &mut general].into_iter().for_each(|world| world.play(1.0));
    assert_eq!((quick.document_text(), quick.drawing()), (general.document_text(), general.drawing()));
}

#[test]
fn every_spelling_of_a_colour_gives_the_same_colour() {
    let drawn = |color| load(tank(json!({ "model": "box", "material": { "color": color } }))).drawing();
    for color in ["#FFAA33", "ffaa33", "#fA3", "fa3"] {
        assert_eq!(drawn(color), drawn("#ffaa33"));
    }
    assert_ne!(drawn("#ffaa34"), drawn("#ffaa33"));
}

#[test]
fn a_value_beyond_a_slider_is_taken() {
    let effects = json!({ "shimmer": { "speed": -500, "glow": 100 }, "outline": { "width": 64 } });
    assert!(try_load(tank(json!({ "model": "box", "scale": [-1, 0, 1e6], "effects": effects })), Mode::File).is_ok());
}

#[test]
fn the_document_holds_only_what_was_set() {
    let mut world = load(tank(json!({ "model": "tank", "effects": { "outline": { "width": 5 } } })));
    let inverse = world.patch(tank(json!({ "effects": { "outline": { "width": null, "glow": 1 }, "flow": null } })));
    let object = json!({ "model": "tank", "effects": { "outline": { "glow": 1 } } });
    assert_eq!(world.document(), json!({ "version": 1, "objects": { "tank": object } }));
    assert_eq!(inverse, tank(json!({ "effects": { "outline": { "width": 5, "glow": null } } })));
}

#[test]
fn undoing_a_removal_puts_the_objects_back_in_their_order() {
    let mut world = load(json!({ "objects": crowd(4, |_| json!({ "model": "box" })) }));
    let before = world.document_text();
    for patch in [json!({ "objects": { "0": null, "2": null } }), json!({ "objects": null })] {
        let inverse = world.patch(patch);
        world.patch(inverse);
        assert_eq!(world.document_text(), before);
    }
}

#[test]
fn a_link_keeps_what_it_can_and_warns_of_the_rest() {
    let objects = json!({
        "good": { "model": "box", "sparkle": 1, "effects": { "outline": { "width": -1, "glow": 1 }, "laser": {} } },
        "lost": { "scale": 2 },
    });
    let mut world = try_load(json!({ "sun": 3, "objects": objects }), Mode::Link).unwrap();
    let kept = json!({ "good": { "model": "box", "effects": { "outline": { "glow": 1 } } } });
    assert_eq!(world.document(), json!({ "version": 1, "objects": kept }));
    let mut paths: Vec<_> = world.events().iter().map(|event| event.1["path"].as_str().unwrap().to_owned()).collect();
    paths.sort();
    let good = ["effects.laser", "effects.outline.width", "sparkle"].map(|path| format!("objects.good.{path}"));
    assert_eq!(paths, [&good[..], &["objects.lost.model".into(), "sun".into()]].concat());
}

#[test]
fn a_link_with_over_a_thousand_faults_is_refused() {
    let faulty = |count| json!({ "objects": crowd(count, |_| json!({ "model": "box", "sparkle": 1 })) });
    assert_eq!(try_load(faulty(1000), Mode::Link).unwrap().events().len(), 1000);
    assert!(try_load(faulty(1001), Mode::Link).is_err_and(|error| error.message().contains("sparkle")));
}

#[test]
fn a_models_own_image_shows_until_its_replacement_arrives() {
    let mut world = load(tank(json!({ "model": "tank" })));
    let images = |world: &mut World| -> usize {
        world.frame(VIEWPORT).batches.iter().map(|(_, batch)| batch.count() * batch.key.images.len()).sum()
    };
    let own = images(&mut world);
    assert!(own > 0);
    let mut waiting = load(tank(json!({ "model": "tank", "material": { "map": "asset:late" } })));
    assert_eq!(images(&mut waiting), own);
    for world in [&mut world, &mut waiting] {
        world.patch(tank(json!({ "material": { "map": "none" } })));
        assert!(images(world) < own);
    }
}

#[test]
fn a_part_that_the_model_lacks_is_a_warning() {
    let cases = [
        json!({ "parts": { "turet": { "visible": false } } }),
        json!({ "effects": { "shimmer": { "parts": ["turet"] } } }),
        json!({ "parts": { "hull": { "effects": { "shimmer": { "parts": ["turet"] } } } } }),
    ];
    for entries in cases {
        let mut world = load(tank(json!({ "model": "tank" })));
        world.patch(tank(entries));
        let events = world.events();
        assert_eq!(names(&events), ["warning"]);
        assert!(events[0].1["message"].as_str().unwrap().contains("Did you mean \"turret\"?"));
    }
}

#[test]
fn time_must_be_a_number_from_zero_up() {
    let mut world = load(json!({}));
    world.seek(5.0).unwrap();
    for bad in [-1.0, f64::NAN, f64::INFINITY, 1e30] {
        assert!(world.seek(bad).is_err() && world.advance(bad, 0.0, false).is_err());
    }
    assert_eq!(world.time(), 5.0);
}
