//! Files as exporters really write them. Each must give the same model as its tidy form.

use crate::fixture::*;
use serde_json::{Value, json};
use shaderyard::assets::import::{Format, Limits};
use shaderyard::assets::packed::pack;

#[track_caller]
fn assert_same_model(untidy: &[u8], tidy: &Gltf, label: &str) {
    let found = run(Format::Gltf, untidy, Limits::default(), &|_| None).unwrap_or_else(|why| panic!("{label}: {why}"));
    let wanted = tidy.load();
    assert_eq!(found.warnings, wanted.warnings, "{label}");
    let (found, wanted) = (pack(&found.model), pack(&wanted.model));
    assert_eq!((found.description, found.arrays), (wanted.description, wanted.arrays), "{label}");
}

/// Sets each value in turn, under a key of the object at a JSON pointer.
#[track_caller]
fn assert_ignored(changes: &[(&str, &str, Value)]) {
    let tidy = Gltf::with_material(json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": 1 } } }));
    for (owner, key, value) in changes {
        let mut gltf = tidy.clone();
        gltf.json.pointer_mut(owner).unwrap()[*key] = value.clone();
        assert_same_model(&gltf.glb(), &tidy, &format!("{owner}/{key}"));
    }
}

#[test]
fn minus_one_null_and_an_empty_name_mean_none() {
    assert_ignored(&[
        ("", "scene", json!(-1)),
        ("/nodes/0", "skin", json!(-1)),
        ("/textures/1", "sampler", json!(-1.0)),
        ("/materials/0", "normalTexture", json!({ "index": -1 })),
        ("", "animations", json!(null)),
        ("/nodes/0", "scale", json!([null, 1, null])),
        ("/meshes/0/primitives/0", "mode", json!(null)),
        ("/meshes/0/primitives/0/attributes", "COLOR_0", json!(null)),
        ("/materials/0", "extensions", json!({ "KHR_materials_unlit": null })),
        ("/nodes/0", "name", json!("")),
        ("/materials/0", "name", json!("")),
        ("/buffers/0", "uri", json!("")),
    ]);
}

#[test]
fn unusable_values_take_their_defaults() {
    assert_ignored(&[
        ("/nodes/0", "translation", json!([1e39, -1e300, 0])),
        ("/nodes/0", "scale", json!([1, "2"])),
        ("/nodes/0", "name", json!(7)),
        ("/nodes/0", "children", json!({})),
        ("/nodes/0", "extensions", json!({ "KHR_node_visibility": { "visible": 0 } })),
        ("/meshes/0/primitives/0", "mode", json!("LINES")),
        ("/accessors/0", "byteOffset", json!(-1)),
        ("/accessors/0", "sparse", json!([1])),
        ("/materials/0/pbrMetallicRoughness", "roughnessFactor", json!(-1e39)),
        ("/materials/0", "doubleSided", json!("false")),
    ]);
}

#[test]
fn unknown_and_unused_parts_cannot_refuse_a_file() {
    assert_ignored(&[
        ("", "cameras", json!("none")),
        ("/nodes/0", "extras", json!({ "mesh": [true] })),
        ("/nodes/0", "extensions", json!({ "ACME_sparkle": [1, 2] })),
        ("", "skins", json!([{ "joints": ["hip"], "inverseBindMatrices": 99 }, 5, null])),
        ("/textures/0", "source", json!("first")),
        ("/accessors/0", "min", json!("low")),
    ]);
}

#[test]
fn whole_numbers_may_have_a_decimal_point() {
    fn to_floats(value: &mut Value) {
        match value {
            Value::Number(number) => *value = number.as_f64().into(),
            Value::Array(items) => items.iter_mut().for_each(to_floats),
            Value::Object(entries) => entries.values_mut().for_each(to_floats),
            _ => {}
        }
    }
    for tidy in [Gltf::skinned(), Gltf::sparse(), Gltf::draco(), Gltf::meshopt("EXT_meshopt_compression", 0)] {
        let mut gltf = tidy.clone();
        to_floats(&mut gltf.json);
        assert!(gltf.json.to_string().contains("5126.0"));
        assert_same_model(&gltf.glb(), &tidy, "floats");
    }
}

#[test]
fn a_byte_order_mark_padding_and_repeated_keys_are_accepted() {
    let tidy = Gltf::square();
    let mut json = tidy.json.clone();
    let bytes: String = tidy.bytes.iter().map(|byte| format!("%{byte:02x}")).collect();
    json["buffers"][0]["uri"] = format!("data:,{bytes}").into();
    let text = json.to_string().replacen('{', "\u{feff}{\"nodes\":[],", 1) + "\0\0";
    assert_same_model(text.as_bytes(), &tidy, "text");
}
