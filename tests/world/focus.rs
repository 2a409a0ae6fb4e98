//! Hover, selection, and the effects that wait for them.

use crate::support::*;
use serde_json::json;
use shaderyard::frame::PickedPixel;
use shaderyard::world::World;

fn yard(when: &str) -> World {
    load(json!({ "objects": {
        "tank": { "model": "tank", "effects": { "outline": { "when": when } } },
        "box": { "model": "box" },
        "ground": { "model": "plane", "effects": { "marker": {} } },
    } }))
}

/// How far each outlined piece's line has eased in.
fn weights(world: &mut World) -> Vec<f32> {
    outlines(&world.frame(VIEWPORT)).iter().map(|(.., style)| style.weight).collect()
}

fn instances(world: &mut World) -> usize {
    world.frame(VIEWPORT).batches.iter().map(|(_, batch)| batch.count()).sum()
}

#[test]
fn when_chooses_the_pieces_that_show_an_effect() {
    // Of the tank's four parts: at rest, with the pointer on its turret, and selected.
    let cases = [
        ("always", [4, 4, 4]),
        ("hover", [0, 4, 0]),
        ("selected", [0, 0, 4]),
        ("active", [0, 4, 4]),
        ("hoverPart", [0, 1, 0]),
        ("never", [0, 0, 0]),
    ];
    for (when, expected) in cases {
        let mut world = yard(when);
        let shown = |world: &mut World| {
            world.advance(0.0, 0.0, true).unwrap();
            weights(world).len()
        };
        let at_rest = shown(&mut world);
        world.point_at("tank", Some("turret"));
        let hovered = shown(&mut world);
        world.point_at("box", None);
        world.choose(&["tank"]);
        assert_eq!([at_rest, hovered, shown(&mut world)], expected, "{when}");
    }
}

#[test]
fn an_effect_eases_over_150_ms_and_then_costs_nothing() {
    let mut world = yard("hover");
    world.point_at("tank", None);
    world.advance(0.075, 0.0, false).unwrap();
    assert_eq!(weights(&mut world), [0.5; 4]);
    world.advance(0.076, 0.0, false).unwrap();
    assert_eq!(weights(&mut world), [1.0; 4]);
    assert!(!world.is_animated());
    world.hover(&PickedPixel::default());
    world.advance(0.075, 0.0, false).unwrap();
    assert_eq!(weights(&mut world), [0.5; 4]);
}

#[test]
fn an_effect_that_shows_does_not_blink_when_its_object_is_patched() {
    let shimmer = |world: &mut World| {
        let (id, frame) = (world.scene().find("box").unwrap(), world.frame(VIEWPORT));
        let (_, batch) =
            frame.batches.iter().find(|(_, batch)| batch.count() > 0 && batch.owner(0).object == id).unwrap();
        f32::from_bits(batch.record(0)[batch.key.first_word(batch.key.stack.effects.len() - 1)])
    };
    let mut world = yard("hover");
    world.patch(json!({ "objects": { "box": { "effects": { "shimmer": { "when": "selected" } } } } }));
    world.choose(&["box"]);
    world.play(0.2);
    for effects in [json!({ "teamColor": {} }), json!({ "shimmer": { "when": "active" } })] {
        world.patch(json!({ "objects": { "box": { "effects": effects } } }));
        assert_eq!(shimmer(&mut world), 1.0);
    }
}

#[test]
fn hover_fires_when_the_object_or_the_part_changes() {
    let mut world = yard("hover");
    for (object, part) in [("tank", Some("hull")), ("tank", Some("hull")), ("tank", Some("turret")), ("box", None)] {
        world.point_at(object, part);
    }
    world.hover(&PickedPixel::default());
    world.hover(&PickedPixel::default());
    let seen: Vec<_> = world.events().iter().map(|(_, hit)| json!([hit["object"], hit["part"]])).collect();
    assert_eq!(json!(seen), json!([["tank", "hull"], ["tank", "turret"], ["box", null], [null, null]]));
}

#[test]
fn a_click_selects_adds_marks_or_clears() {
    let mut world = yard("active");
    let before = instances(&mut world);
    world.click_on("tank", false);
    world.click_on("tank", false);
    world.click_on("box", true);
    world.click_on("ground", false);
    assert_eq!(instances(&mut world), before + 1);
    world.click_on("tank", true);
    world.click(&PickedPixel::default(), false);
    let selections: Vec<_> = world.events().into_iter().map(|event| event.1).collect();
    assert_eq!(json!(selections), json!([["tank"], ["tank", "box"], ["box"], []]));
}

#[test]
fn a_marker_that_waits_for_selection_plays_only_on_a_selected_object() {
    let mut world = yard("active");
    world.patch(json!({ "objects": { "ground": { "effects": { "marker": { "when": "selected" } } } } }));
    let before = instances(&mut world);
    world.click_on("ground", false);
    assert_eq!((instances(&mut world), json!(world.selection())), (before, json!(["ground"])));
    world.click_on("ground", false);
    assert_eq!(instances(&mut world), before + 1);
}

#[test]
fn selecting_an_unknown_name_keeps_the_selection() {
    let mut world = yard("active");
    world.choose(&["box", "box"]);
    let error = world.select(&["tank", "boxx"]).unwrap_err();
    assert!(error.message().contains("Did you mean \"box\"?"));
    assert_eq!(json!(world.selection()), json!(["box"]));
}

#[test]
fn a_removed_object_leaves_nothing_to_the_one_that_takes_its_place() {
    let mut world = yard("active");
    world.choose(&["tank", "box"]);
    let late_answer = world.pixel_on("tank", None).unwrap();
    world.hover(&late_answer);
    world.play(0.2);
    world.events();
    let heir = json!({ "model": "tank", "effects": { "outline": { "when": "active" } } });
    world.patch(json!({ "objects": { "tank": null, "heir": heir } }));
    assert_eq!(world.events(), [("hover".into(), json!(null)), ("select".into(), json!(["box"]))]);
    world.play(0.2);
    assert!(weights(&mut world).is_empty());
    assert!(world.hit(&late_answer).is_none());
}
