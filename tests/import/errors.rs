//! Files that are refused, and what their failures say.

use crate::fixture::*;
use serde_json::json;
use shaderyard::assets::import::{Damage, Failure, FailureKind, FilePart, Format, Limits};

#[track_caller]
fn assert_bad(bytes: &[u8], cause: &str) {
    match run(Format::Gltf, bytes, Limits::default(), &|_| None) {
        Err(failure) if failure.kind() == FailureKind::BadFile => {
            let message = failure.to_string();
            assert!(message.contains(cause), "{message}");
            assert!(message.to_lowercase().contains("export"), "no remedy: {message}");
        }
        other => panic!("wanted \"{cause}\", got {:?}", other.err()),
    }
}

#[track_caller]
fn assert_limit(gltf: &Gltf, limits: Limits, limit: &str) {
    match gltf.load_within(limits) {
        Err(failure) if failure.kind() == FailureKind::Limit => {
            assert!(failure.to_string().contains(limit), "{failure}")
        }
        other => panic!("wanted \"{limit}\", got {:?}", other.err()),
    }
}

#[test]
fn a_file_cut_anywhere_says_so() {
    let gltf = Gltf::square();
    for whole in [gltf.glb(), gltf.json.to_string().into_bytes()] {
        (4..whole.len()).for_each(|length| assert_bad(&whole[..length], "cut off"));
    }
}

#[test]
fn each_fault_is_named() {
    let faults = [
        ("/asset/version", json!("1.0"), "glTF version 1.0"),
        ("/asset", json!({}), "not glTF"),
        ("/nodes/0/mesh", json!(7), "index 7 into its meshes is out of range"),
        ("/nodes/1/children/0", json!(1), "cycle, at or above node \"Hip\""),
        ("/nodes/2", json!({ "children": [1] }), "cycle"),
        ("/scenes/0/nodes/0", json!(-2), "index -2 into its nodes"),
        ("/accessors/0/count", json!(3), "vertex index 3 is out of range, as there are 3"),
        ("/accessors/0/count", json!(3), "mesh \"Sheet\""),
        ("/accessors/0/count", json!(5), "accessor 0 runs past the end"),
        ("/accessors/2/count", json!(2), "fewer values than there are vertices"),
        ("/bufferViews/0/byteOffset", json!(1e15), "buffer view 0 runs past the end"),
        ("/skins/0/joints", json!([1]), "joint index 1 is out of range"),
        ("/animations/0/channels/0/sampler", json!(1), "animation \"Bend\""),
    ];
    for (pointer, value, cause) in faults {
        let mut gltf = Gltf::skinned();
        *gltf.json.pointer_mut(pointer).unwrap() = value;
        assert_bad(&gltf.glb(), cause);
    }
    let mut gltf = Gltf::square();
    gltf.json["extensionsRequired"] = json!(["ACME_voxels"]);
    assert_bad(&gltf.glb(), "requires the extension ACME_voxels");
    assert_bad(&Gltf::bare(&[[f32::NAN; 3]; 3], &[]).glb(), "not a finite number");
}

#[test]
fn too_many_triangles_are_refused_before_any_side_file_is_fetched() {
    let mut gltf = Gltf::instanced();
    gltf.json["buffers"][0]["uri"] = "huge.bin".into();
    for accessor in [4, 5] {
        gltf.json["accessors"][accessor]["count"] = 5_000_001.into();
    }
    assert_limit(&gltf, Limits::default(), "10000002 triangles, and the limit for a model is 10 million");
}

#[test]
fn claims_on_memory_are_refused_before_they_are_met() {
    let mut packed = Gltf::meshopt("EXT_meshopt_compression", 0);
    packed.json["bufferViews"][0]["extensions"]["EXT_meshopt_compression"]["count"] = 1e9.into();
    assert_limit(&packed, Limits::default(), "512 MB");

    let mut copies = Gltf::square();
    copies.json["nodes"] = vec![json!({ "mesh": 0 }); 10_000].into();
    copies.json["scenes"].take();
    assert_limit(&copies, Limits { bytes: 1 << 20, ..Limits::default() }, "1 MB");

    let mut endless = Gltf::square();
    endless.clip("", 0, "translation", "LINEAR", &[0.0, 9e8], &[[0.0; 3], [1.0; 3]]);
    assert_limit(&endless, Limits::default(), "clips take more than 128 MB");
}

#[test]
fn failures_carry_their_numbers() {
    let mut gltf = Gltf::square();
    let whole = gltf.glb();
    let cut = run(Format::Gltf, &whole[..40], Limits::default(), &|_| None).err();
    assert!(
        matches!(cut, Some(Failure::CutOff { part: FilePart::Whole, found: 40, promised }) if promised == whole.len())
    );
    let heavy = gltf.load_within(Limits { triangles: 1, ..Limits::default() }).err();
    assert!(matches!(heavy, Some(Failure::TooManyTriangles { found: 2, limit: 1 })));
    gltf.json["nodes"][0]["mesh"] = 7.into();
    let dangling = gltf.load_within(Limits::default()).err();
    assert!(matches!(
        dangling,
        Some(Failure::Damaged(Damage::IndexOutOfRange { list: "meshes", index: 7.0, count: 1 }))
    ));
}
