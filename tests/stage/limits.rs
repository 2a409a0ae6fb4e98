//! Each limit: a scene just under it works, and one past it is refused cheaply and loses nothing.

use crate::support::*;
use glam::vec3;
use serde_json::{Value, json};
use shaderyard::frame::{Image, Pixels};
use shaderyard::json::Json;
use shaderyard::model::builtin;
use shaderyard::scene::Mode;
use shaderyard::stage::{Asset, Resource, Stage};
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::rc::Rc;

thread_local!(static ALLOCATED: Cell<usize> = const { Cell::new(0) });

struct Counting;

// SAFETY: it hands every call on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATED.set(ALLOCATED.get() + layout.size());
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn allocated_by<T>(work: impl FnOnce() -> T) -> (T, usize) {
    let before = ALLOCATED.get();
    (work(), ALLOCATED.get() - before)
}

/// The patch gets a `limit` error that names the limit, for at most 4 MB of allocations.
fn assert_refused(stage: &mut Stage, patch: Value, limit: &str) {
    let (mut patch, before) = (to_json(&patch), stage.scene.to_json());
    let (result, bytes) = allocated_by(|| stage.update(&mut patch, Mode::Patch));
    let error = result.expect_err("the patch was taken");
    assert_eq!(error.code, "limit");
    assert!(error.message.contains(limit), "{}", error.message);
    assert!(bytes < 4 << 20, "refusing it took {bytes} bytes");
    assert!(stage.scene.to_json() == before);
}

fn lawn(density: f64) -> Value {
    json!({ "model": "plane", "scale": 1000, "effects": { "grass": { "density": density } } })
}

#[test]
fn objects() {
    let boxes = |count| json!({ "objects": crowd(count, |_| json!({ "model": "box" })) });
    assert_refused(&mut load(json!({})), boxes(100_001), "100,000 objects");
    let mut stage = load(boxes(100_000));
    assert_eq!(stage.frame(VIEWPORT).opaque.iter().map(|draw| draw.instances.len()).sum::<usize>(), 100_000);
    assert_refused(&mut stage, json!({ "objects": { "more": { "model": "box" } } }), "100,000 objects");
    stage.patch(json!({ "objects": { "more": { "model": "box" }, "7": null } }));

    // A patch costs what it says, not what the scene holds.
    stage.frame(VIEWPORT);
    let mut patch = to_json(&json!({ "objects": { "500": { "material": { "color": "#f00" } } } }));
    let (_, bytes) = allocated_by(|| (stage.update(&mut patch, Mode::Patch).unwrap(), stage.frame(VIEWPORT)));
    assert!(bytes < 20_000, "one colour took {bytes} bytes");
}

#[test]
fn scene_size() {
    let labelled = |name: &str, bytes| json!({ "objects": { name: { "model": "box", "label": "x".repeat(bytes) } } });
    let mut stage = load(json!({}));
    assert_refused(&mut stage, labelled("a", 33 << 20), "32 MB");
    stage.patch(labelled("a", (32 << 20) - 1000));
    assert_refused(&mut stage, labelled("b", 1000), "32 MB");
    stage.patch(json!({ "objects": { "a": null } }));
    stage.patch(labelled("b", (32 << 20) - 1000));
}

#[test]
fn blades() {
    let mut stage = load(json!({ "objects": { "lawn": lawn(199.0) } }));
    assert_refused(&mut stage, json!({ "objects": { "lawn": lawn(201.0) } }), "200 million blades");
    assert_refused(&mut stage, json!({ "objects": { "second": lawn(2.0) } }), "200 million blades");
    assert_refused(&mut stage, json!({ "objects": { "lawn": { "scale": 1e9 } } }), "200 million blades");
    stage.patch(json!({ "objects": { "lawn": null, "second": lawn(199.0) } }));
}

/// Supplies `asset:dense`, a model of a million triangles.
fn provide_dense(stage: &mut Stage) -> shaderyard::error::Result {
    let mut model = builtin::model("quad").unwrap();
    let mesh = Rc::get_mut(&mut model.primitives[0].mesh).unwrap();
    mesh.indices = mesh.indices.repeat(500_000);
    stage.provide("model:asset:dense", Resource::Model(Rc::new(Asset::new(model, Vec::new()))))
}

#[test]
fn triangles() {
    let dense = |count| json!({ "objects": crowd(count, |_| json!({ "model": "asset:dense" })) });
    let mut stage = load(dense(200));
    provide_dense(&mut stage).unwrap();
    assert_refused(&mut stage, json!({ "objects": { "more": { "model": "box" } } }), "200 million triangles");
    stage.patch(json!({ "objects": { "more": { "model": "asset:dense", "visible": false } } }));

    // A model that arrives later and is too much leaves the placeholders.
    let mut stage = load(dense(201));
    let before = stage.drawing();
    assert_eq!(provide_dense(&mut stage).unwrap_err().code, "limit");
    assert_eq!(stage.drawing(), before);
}

#[test]
fn triangles_that_an_effect_adds_count() {
    let pond = json!({ "model": "plane", "effects": { "water": { "waves": 0.5 } } });
    let ponds = |count| json!({ "objects": crowd(count, |_| pond.clone()) });
    let mut stage = load(ponds(1));
    let each = stage.batches.iter().map(|(_, batch)| batch.look.mesh.triangles()).max().unwrap();
    stage.patch(ponds(200_000_000 / each));
    assert_refused(&mut stage, json!({ "objects": { "more": pond } }), "200 million triangles");
}

#[test]
fn gpu_memory() {
    let posters = crowd(7, |index| json!({ "model": "quad", "material": { "map": format!("asset:{index}") } }));
    let mut stage = load(json!({ "objects": posters }));
    // With its mip levels each takes 358 MB, so six just fit.
    let provide = |stage: &mut Stage, index: usize| {
        let image = Image { pixels: Pixels::BuiltIn("checker"), size: [8192, 8190], alpha_varies: false };
        stage.provide(&format!("image:asset:{index}"), Resource::Image(Rc::new(image)))
    };
    (0..6).for_each(|index| provide(&mut stage, index).unwrap());
    let before = stage.drawing();
    let error = provide(&mut stage, 6).unwrap_err();
    assert!(error.code == "limit" && error.message.contains("2 GB"), "{}", error.message);
    assert_eq!(stage.drawing(), before);
    stage.patch(json!({ "objects": { "0": null } }));
    provide(&mut stage, 6).unwrap();
}

#[test]
fn textures() {
    // With the material's map and the renderer's three, twelve make sixteen.
    let slots: String = (0..12).map(|index| format!("/// @default noise\nimage{index}: Image,\n")).collect();
    let own = format!("struct Params {{\n{slots}}}\nfn surface(s: ptr<function, Surface>, p: Params) {{}}");
    let object = json!({ "model": "box", "material": { "map": "noise" }, "effects": { "own": {} } });
    let mut stage = load(json!({ "customEffects": { "own": own }, "objects": { "a": object } }));
    assert_eq!(names(&stage.events()), ["compile"]);
    let one_more = json!({ "objects": { "a": { "material": { "normalMap": "stoneNormal" } } } });
    assert_refused(&mut stage, one_more, "16 textures");
}

#[test]
fn custom_effect() {
    let source = |bytes: usize| {
        let code = "struct Params { amount: f32 }\nfn surface(s: ptr<function, Surface>, p: Params) {}\n";
        json!({ "customEffects": { "long": code.to_owned() + &" ".repeat(bytes - code.len()) } })
    };
    let mut stage = load(source(64 << 10));
    assert_eq!(names(&stage.events()), ["compile"]);
    assert_refused(&mut stage, source((64 << 10) + 1), "64 KB");
}

#[test]
fn a_refused_patch_leaves_the_play_as_it_was() {
    let tank = |x: i32| {
        let effects = json!({ "outline": { "when": "active" }, "scroll": { "follow": true }, "shimmer": {} });
        json!({ "model": "tank", "position": [x, 0, 0], "driveSpeed": 2, "effects": effects })
    };
    let ground = json!({ "model": "plane", "scale": 30, "effects": { "marker": { "duration": 9 } } });
    let playing = || {
        let mut stage = load(json!({ "objects": { "a": tank(0), "b": tank(4), "ground": ground } }));
        stage.choose(json!(["a"]));
        stage.point_at("b", None);
        stage.spawn_marker("ground", vec3(0.0, 0.0, 9.0)).unwrap();
        stage.play(1.0);
        stage.patch(json!({ "objects": { "b": { "effects": { "shimmer": { "speed": 1 } } } } }));
        stage.events();
        stage
    };
    let too_long = json!({ "model": "box", "label": "x".repeat(32 << 20) });
    let remote = json!({ "model": "https://example.com/tree.glb" });
    for objects in [
        json!({ "a": null, "b": null, "ground": null, "far": remote, "lawn": lawn(999.0) }),
        json!({ "a": null, "b": null, "long": too_long }),
        json!({ "a": { "position": [9, 0, 9] }, "b": { "model": "box", "effects": null }, "lawn": lawn(999.0) }),
        json!({ "a": { "visible": false }, "b": { "rotation": [0, 90, 0] }, "ground": lawn(999.0) }),
    ] {
        let (mut stage, mut untouched) = (playing(), playing());
        assert_eq!(stage.refuse(json!({ "objects": objects })).code, "limit");
        assert_eq!(stage.events(), []);
        assert_eq!(stage.document(), untouched.document());
        assert_eq!(stage.selected_names(), Json::texts(&["a"]));
        assert_eq!(stage.describe_hit(stage.hovered).get("object").text(), Some("b"));
        for stage in [&mut stage, &mut untouched] {
            stage.play(0.5);
        }
        assert_eq!(stage.drawing(), untouched.drawing());
    }
}
