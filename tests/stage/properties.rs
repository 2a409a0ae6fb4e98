//! What holds for any scene and any run of patches. The seed is fixed.

use crate::strategies::{fault, patch};
use crate::support::*;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use shaderyard::scene::Mode;
use shaderyard::stage::Stage;

/// RFC 7386, written apart from the core's.
fn merged(target: &Value, patch: &Value) -> Value {
    let Value::Object(changes) = patch else { return patch.clone() };
    let mut result = target.as_object().cloned().unwrap_or_default();
    for (key, change) in changes {
        match change {
            Value::Null => result.remove(key),
            _ => result.insert(key.clone(), merged(&target[key], change)),
        };
    }
    Value::Object(result)
}

/// Leaves out the moves of objects that the scene does not have.
fn fitted(stage: &Stage, mut patch: Value) -> Value {
    if let Some(objects) = patch["objects"].as_object_mut() {
        objects.retain(|name, object| object.is_null() || !object["model"].is_null() || stage.scene.find(name).is_ok());
    }
    patch
}

/// A stage that has been patched while it played, with objects selected, driving and marked.
fn after(patches: Vec<Value>) -> Stage {
    let mut stage = load(json!({}));
    for patch in patches {
        stage.patch(fitted(&stage, patch));
        let first = stage.scene.objects.iter().next().map(|entry| entry.1.name.clone());
        if let Some(name) = first {
            stage.choose(json!([name]));
            stage.point_at(&name, None);
            stage.spawn_marker(&name, glam::Vec3::ONE).ok();
            stage.move_to(&name, Some(glam::Vec3::splat(20.0))).unwrap();
        }
        stage.advance(0.37, 0.37, false).unwrap();
        stage.frame(VIEWPORT);
    }
    stage.events();
    stage
}

/// What is drawn at a time, with nothing selected or hovered.
fn at_rest(stage: &mut Stage) -> Vec<String> {
    stage.choose(json!([]));
    stage.hover(None);
    stage.seek(12.5).unwrap();
    stage.drawing()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 300,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_patch_is_a_merge_patch_and_its_inverse_undoes_it(earlier in vec(patch(), 0..3), patch in patch()) {
        let mut stage = after(earlier);
        let (document, drawing, patch) = (stage.document(), at_rest(&mut stage), fitted(&stage, patch));
        let inverse = stage.patch(patch.clone());
        let mut expected = merged(&document, &to_value(&to_json(&patch)));
        expected.as_object_mut().unwrap().entry("objects").or_insert(json!({}));
        prop_assert_eq!(stage.document(), expected);
        stage.patch(inverse);
        prop_assert_eq!(stage.document(), document);
        prop_assert_eq!(at_rest(&mut stage), drawing);
    }

    #[test]
    fn a_rejected_patch_changes_nothing(earlier in vec(patch(), 1..4), patch in patch(), fault in fault()) {
        let mut stage = after(earlier);
        let mut patch = fitted(&stage, patch);
        patch["objects"]["z"] = fault;
        let state = |stage: &mut Stage| {
            let order: Vec<_> = stage.scene.objects.iter().map(|entry| entry.1.name.clone()).collect();
(stage.document(), order, stage.selected_names(), stage.describe_hit(stage.hovered), stage.drawing())
        };
        let before = state(&mut stage);
        prop_assert!(stage.try_patch(&patch).is_err());
        prop_assert_eq!(stage.events(), []);
        prop_assert_eq!(state(&mut stage), before);
    }

    #[test]
    fn after_a_seek_patches_draw_what_loading_their_result_draws(patches in vec(patch(), 1..7)) {
        let mut stage = after(patches);
        prop_assert_eq!(at_rest(&mut load(stage.document())), at_rest(&mut stage));
    }

    #[test]
    fn a_valid_scene_loses_nothing_as_a_link(patches in vec(patch(), 1..4)) {
        let document = after(patches).scene.to_json();
        prop_assert_eq!(Stage::load(document.clone(), Mode::Link, 0.0).unwrap().scene.to_json(), document);
    }
}
