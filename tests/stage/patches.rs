//! What a patch may say, and what a user is told when it says something else.

use crate::support::*;
use serde_json::{Value, json};
use shaderyard::scene::Mode;
use shaderyard::stage::Stage;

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
    let mut stage = load(tank(json!({ "model": "tank" })));
    let before = stage.document();
    for (patch, path, advice) in cases {
        let error = stage.refuse(patch);
        assert_eq!((error.code, error.path.as_str()), ("invalid-scene", path));
        assert!(error.message.contains(advice), "{path}: {}", error.message);
    }
    assert_eq!(stage.document(), before);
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
    assert!(try_load(&tank(json!({ "model": "box", "scale": [-1, 0, 1e6], "effects": effects }))).is_ok());
}

#[test]
fn the_document_holds_only_what_was_set() {
    let mut stage = load(tank(json!({ "model": "tank", "effects": { "outline": { "width": 5 } } })));
    let inverse = stage.patch(tank(json!({ "effects": { "outline": { "width": null, "glow": 1 }, "flow": null } })));
    let object = json!({ "model": "tank", "effects": { "outline": { "glow": 1 } } });
    assert_eq!(stage.document(), json!({ "version": 1, "objects": { "tank": object } }));
    assert_eq!(inverse, tank(json!({ "effects": { "outline": { "width": 5, "glow": null } } })));
}

#[test]
fn undoing_a_removal_puts_the_objects_back_in_their_order() {
    let mut stage = load(json!({ "objects": crowd(4, |_| json!({ "model": "box" })) }));
    let before = stage.scene.to_json();
    for patch in [json!({ "objects": { "0": null, "2": null } }), json!({ "objects": null })] {
        let mut inverse = stage.update(&mut to_json(&patch), Mode::Patch).unwrap();
        stage.update(&mut inverse, Mode::Patch).unwrap();
        assert_eq!(stage.scene.to_json(), before);
    }
}

#[test]
fn a_link_keeps_what_it_can_and_warns_of_the_rest() {
    let objects = json!({
        "good": { "model": "box", "sparkle": 1, "effects": { "outline": { "width": -1, "glow": 1 }, "laser": {} } },
        "lost": { "scale": 2 },
    });
    let mut stage = Stage::load(to_json(&json!({ "sun": 3, "objects": objects })), Mode::Link, 0.0).unwrap();
    let kept = json!({ "good": { "model": "box", "effects": { "outline": { "glow": 1 } } } });
    assert_eq!(stage.document(), json!({ "version": 1, "objects": kept }));
    let mut paths: Vec<_> = stage.events().iter().map(|event| event.1["path"].as_str().unwrap().to_owned()).collect();
    paths.sort();
    let good = ["effects.laser", "effects.outline.width", "sparkle"].map(|path| format!("objects.good.{path}"));
    assert_eq!(paths, [&good[..], &["objects.lost.model".into(), "sun".into()]].concat());
}

#[test]
fn a_link_with_over_a_thousand_faults_is_refused() {
    let faulty = |count| to_json(&json!({ "objects": crowd(count, |_| json!({ "model": "box", "sparkle": 1 })) }));
    assert_eq!(Stage::load(faulty(1000), Mode::Link, 0.0).unwrap().events().len(), 1000);
    assert!(Stage::load(faulty(1001), Mode::Link, 0.0).is_err_and(|error| error.message.contains("sparkle")));
}

#[test]
fn a_models_own_image_shows_until_its_replacement_arrives() {
    let mut stage = load(tank(json!({ "model": "tank" })));
    let images = |stage: &Stage| -> usize {
        stage.batches.iter().map(|(_, batch)| batch.count() * batch.look.images.len()).sum()
    };
    let own = images(&stage);
    assert!(own > 0);
    let mut waiting = load(tank(json!({ "model": "tank", "material": { "map": "asset:late" } })));
    assert_eq!(images(&waiting), own);
    for stage in [&mut stage, &mut waiting] {
        stage.patch(tank(json!({ "material": { "map": "none" } })));
        assert!(images(stage) < own);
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
        let mut stage = load(tank(json!({ "model": "tank" })));
        stage.patch(tank(entries));
        let events = stage.events();
        assert_eq!(names(&events), ["warning"]);
        assert!(events[0].1["message"].as_str().unwrap().contains("Did you mean \"turret\"?"));
    }
}

#[test]
fn time_must_be_a_number_from_zero_up() {
    let mut stage = load(json!({}));
    stage.seek(5.0).unwrap();
    for bad in [-1.0, f64::NAN, f64::INFINITY] {
        assert!(stage.seek(bad).is_err() && stage.advance(bad, 0.0, false).is_err());
    }
    assert_eq!(stage.time(), 5.0);
}
