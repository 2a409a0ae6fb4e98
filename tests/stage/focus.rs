//! Hover, selection, and the effects that wait for them.

use crate::support::*;
use serde_json::json;
use shaderyard::frame::{FIRST_LISTED, record};
use shaderyard::stage::Stage;

fn yard(when: &str) -> Stage {
    load(json!({ "objects": {
        "tank": { "model": "tank", "effects": { "outline": { "when": when } } },
        "box": { "model": "box" },
        "ground": { "model": "plane", "effects": { "marker": {} } },
    } }))
}

/// How far each outlined piece's line has eased in.
fn weights(stage: &mut Stage) -> Vec<f32> {
    let frame = stage.frame(VIEWPORT);
    let places = frame.outlines.draws.iter().flat_map(|draw| draw.instances.clone());
    places.map(|place| frame.listed[place - FIRST_LISTED].weight).collect()
}

fn instances(stage: &mut Stage) -> usize {
    stage.frame(VIEWPORT);
    stage.batches.iter().map(|(_, batch)| batch.count()).sum()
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
        let mut stage = yard(when);
        let shown = |stage: &mut Stage| {
            stage.advance(0.0, 0.0, true).unwrap();
            weights(stage).len()
        };
        let at_rest = shown(&mut stage);
        stage.point_at("tank", Some("turret"));
        let hovered = shown(&mut stage);
        stage.point_at("box", None);
        stage.choose(json!(["tank"]));
        assert_eq!([at_rest, hovered, shown(&mut stage)], expected, "{when}");
    }
}

#[test]
fn an_effect_eases_over_150_ms_and_then_costs_nothing() {
    let mut stage = yard("hover");
    stage.point_at("tank", None);
    stage.advance(0.075, 0.0, false).unwrap();
    assert_eq!(weights(&mut stage), [0.5; 4]);
    stage.advance(0.076, 0.0, false).unwrap();
    assert_eq!(weights(&mut stage), [1.0; 4]);
    assert!(!stage.is_animated());
    stage.hover(None);
    stage.advance(0.075, 0.0, false).unwrap();
    assert_eq!(weights(&mut stage), [0.5; 4]);
}

#[test]
fn an_effect_that_shows_does_not_blink_when_its_object_is_patched() {
    let shimmer = |stage: &mut Stage| {
        stage.frame(VIEWPORT);
        let is_box = |words: &[u32]| words[record::IDENTITY * 4] as usize == stage.scene.find("box").unwrap() + 1;
        let (_, batch) = stage.batches.iter().find(|(_, batch)| batch.count() > 0 && is_box(batch.record(0))).unwrap();
        f32::from_bits(batch.record(0)[batch.look.first_word(batch.look.stack.effects.len() - 1)])
    };
    let mut stage = yard("hover");
    stage.patch(json!({ "objects": { "box": { "effects": { "shimmer": { "when": "selected" } } } } }));
    stage.choose(json!(["box"]));
    stage.play(0.2);
    for effects in [json!({ "teamColor": {} }), json!({ "shimmer": { "when": "active" } })] {
        stage.patch(json!({ "objects": { "box": { "effects": effects } } }));
        assert_eq!(shimmer(&mut stage), 1.0);
    }
}

#[test]
fn hover_fires_when_the_object_or_the_part_changes() {
    let mut stage = yard("hover");
    for (object, part) in [("tank", Some("hull")), ("tank", Some("hull")), ("tank", Some("turret")), ("box", None)] {
        stage.point_at(object, part);
    }
    stage.hover(None);
    stage.hover(None);
    let seen: Vec<_> = stage.events().iter().map(|(_, hit)| json!([hit["object"], hit["part"]])).collect();
    assert_eq!(json!(seen), json!([["tank", "hull"], ["tank", "turret"], ["box", null], [null, null]]));
}

#[test]
fn a_click_selects_adds_marks_or_clears() {
    let mut stage = yard("active");
    let before = instances(&mut stage);
    stage.click_on("tank", false);
    stage.click_on("tank", false);
    stage.click_on("box", true);
    stage.click_on("ground", false);
    assert_eq!(instances(&mut stage), before + 1);
    stage.click_on("tank", true);
    stage.click(None, false);
    let selections: Vec<_> = stage.events().into_iter().map(|event| event.1).collect();
    assert_eq!(json!(selections), json!([["tank"], ["tank", "box"], ["box"], []]));
}

#[test]
fn a_marker_that_waits_for_selection_plays_only_on_a_selected_object() {
    let mut stage = yard("active");
    stage.patch(json!({ "objects": { "ground": { "effects": { "marker": { "when": "selected" } } } } }));
    let before = instances(&mut stage);
    stage.click_on("ground", false);
    assert_eq!((instances(&mut stage), to_value(&stage.selected_names())), (before, json!(["ground"])));
    stage.click_on("ground", false);
    assert_eq!(instances(&mut stage), before + 1);
}

#[test]
fn selecting_an_unknown_name_keeps_the_selection() {
    let mut stage = yard("active");
    stage.choose(json!(["box", "box"]));
    let error = stage.select(&to_json(&json!(["tank", "boxx"]))).unwrap_err();
    assert!(error.message.contains("Did you mean \"box\"?"));
    assert_eq!(to_value(&stage.selected_names()), json!(["box"]));
}

#[test]
fn a_removed_object_leaves_nothing_to_the_one_that_takes_its_place() {
    let mut stage = yard("active");
    stage.choose(json!(["tank", "box"]));
    let late_answer = stage.hit_on("tank", None).unwrap();
    stage.hover(late_answer);
    stage.play(0.2);
    stage.events();
    let heir = json!({ "model": "tank", "effects": { "outline": { "when": "active" } } });
    stage.patch(json!({ "objects": { "tank": null, "heir": heir } }));
    assert_eq!(stage.events(), [("hover".into(), json!(null)), ("select".into(), json!(["box"]))]);
    stage.play(0.2);
    assert!(weights(&mut stage).is_empty());
    assert!(stage.describe_hit(late_answer).is_null());
}
