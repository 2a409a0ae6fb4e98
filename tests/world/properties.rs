//! What holds for any scene and any run of patches. The seed is fixed.

use crate::strategies::{fault, patch};
use crate::support::*;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use shaderyard::effect::Kind;
use shaderyard::frame::PickedPixel;
use shaderyard::scene::Mode;
use shaderyard::world::World;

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
fn fitted(world: &World, mut patch: Value) -> Value {
    if let Some(objects) = patch["objects"].as_object_mut() {
        objects
            .retain(|name, object| object.is_null() || !object["model"].is_null() || world.scene().find(name).is_ok());
    }
    patch
}

/// A world that has been patched while it played, with objects selected, driving and marked.
fn after(patches: Vec<Value>) -> World {
    let mut world = load(json!({}));
    for patch in patches {
        world.patch(fitted(&world, patch));
        let first = world.scene().names().next().map(String::from);
        if let Some(name) = first {
            world.choose(&[&name]);
            world.point_at(&name, None);
            world.spawn(Kind::Marker, &name, glam::Vec3::ONE).ok();
            world.move_to(&name, Some(glam::Vec3::splat(20.0))).unwrap();
        }
        world.advance(0.37, 0.37, false).unwrap();
        world.frame(VIEWPORT);
    }
    world.events();
    world
}

/// What is drawn at a time, with nothing selected or hovered.
fn at_rest(world: &mut World) -> Vec<String> {
    world.choose(&[]);
    world.hover(&PickedPixel::default());
    world.seek(12.5).unwrap();
    world.drawing()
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
        let mut world = after(earlier);
        let (document, drawing, patch) = (world.document(), at_rest(&mut world), fitted(&world, patch));
        let inverse = world.patch(patch.clone());
        let mut expected = merged(&document, &patch);
        expected.as_object_mut().unwrap().entry("objects").or_insert(json!({}));
        prop_assert_eq!(world.document(), expected);
        world.patch(inverse);
        prop_assert_eq!(world.document(), document);
        prop_assert_eq!(at_rest(&mut world), drawing);
    }

    #[test]
    fn the_quick_way_takes_a_patch_as_the_general_way_does_or_not_at_all(earlier in vec(patch(), 1..4), patch in patch()) {
        let (mut quick, mut general) = (after(earlier.clone()), after(earlier));
        let patch = fitted(&quick, patch);
        if quick.try_move(&patch.to_string()) {
            general.patch(patch);
        }
        prop_assert_eq!((quick.document_text(), quick.drawing()), (general.document_text(), general.drawing()));
    }

    #[test]
    fn a_rejected_patch_changes_nothing(earlier in vec(patch(), 1..4), patch in patch(), fault in fault()) {
        let mut world = after(earlier);
        let mut patch = fitted(&world, patch);
        patch["objects"]["z"] = fault;
        let state = |world: &mut World| {
            let order: Vec<_> = world.scene().names().map(String::from).collect();
(world.document(), order, world.selection(), world.hovered(), world.drawing())
        };
        let before = state(&mut world);
        prop_assert!(world.update(patch).is_err());
        prop_assert_eq!(world.events(), []);
        prop_assert_eq!(state(&mut world), before);
    }

    #[test]
    fn after_a_seek_patches_draw_what_loading_their_result_draws(patches in vec(patch(), 1..7)) {
        let mut world = after(patches);
        prop_assert_eq!(at_rest(&mut load(world.document())), at_rest(&mut world));
    }

    #[test]
    fn a_valid_scene_loses_nothing_as_a_link(patches in vec(patch(), 1..4)) {
        let document = after(patches).document();
        prop_assert_eq!(try_load(document.clone(), Mode::Link).unwrap().document_text(), document.to_string());
    }
}
