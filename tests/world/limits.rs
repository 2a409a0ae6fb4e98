//! Each limit: a scene just under it works, and one past it is refused cheaply and loses nothing.

use crate::support::*;
use glam::vec3;
use serde_json::{Value, json};
use shaderyard::assets::{Image, ModelAsset, Pixels, builtin};
use shaderyard::effect::Kind;
use shaderyard::error::Code;
use shaderyard::scene::Mode;
use shaderyard::world::{Asset, World};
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
fn assert_refused(world: &mut World, patch: Value, limit: &str) {
    let before = world.document_text();
    let (error, bytes) = allocated_by(|| world.refuse(patch));
    assert_eq!(error.code, Code::Limit);
    assert!(error.message.contains(limit), "{}", error.message);
    assert!(bytes < 4 << 20, "refusing it took {bytes} bytes");
    assert!(world.document_text() == before);
}

fn lawn(density: f64) -> Value {
    json!({ "model": "plane", "scale": 1000, "effects": { "grass": { "density": density } } })
}

#[test]
fn objects() {
    let boxes = |count| json!({ "objects": crowd(count, |_| json!({ "model": "box" })) });
    assert_refused(&mut load(json!({})), boxes(100_001), "100,000 objects");
    let mut world = load(boxes(100_000));
    assert_eq!(world.frame(VIEWPORT).opaque.iter().map(|draw| draw.instances.len()).sum::<usize>(), 100_000);
    assert_refused(&mut world, json!({ "objects": { "more": { "model": "box" } } }), "100,000 objects");
    world.patch(json!({ "objects": { "more": { "model": "box" }, "7": null } }));

    // A patch costs what it says, not what the scene holds.
    world.frame(VIEWPORT);
    let patch = json!({ "objects": { "500": { "material": { "color": "#f00" } } } });
    let (_, bytes) = allocated_by(|| (world.patch(patch), world.frame(VIEWPORT).opaque));
    assert!(bytes < 20_000, "one colour took {bytes} bytes");
}

#[test]
fn scene_size() {
    let labelled = |name: &str, bytes| json!({ "objects": { name: { "model": "box", "label": "x".repeat(bytes) } } });
    let mut world = load(json!({}));
    assert_refused(&mut world, labelled("a", 33 << 20), "32 MB");
    world.patch(labelled("a", (32 << 20) - 1000));
    assert_refused(&mut world, labelled("b", 1000), "32 MB");
    world.patch(json!({ "objects": { "a": null } }));
    world.patch(labelled("b", (32 << 20) - 1000));
}

#[test]
fn long_numbers_count_in_full_so_that_an_accepted_scene_loads_again() {
    let long = [-0.000_001_234_567_890_123_456_7; 3];
    let effects = json!({ "scroll": { "speed": [long[0], long[0]] } });
    let object = json!({ "model": "box", "position": long, "rotation": long, "scale": long, "effects": effects });
    let mut world = load(json!({}));
    let batch =
        |start: usize| (start..start + 5000).map(|index| (index.to_string(), object.clone())).collect::<Value>();
    let taken = (0..20).take_while(|step| world.update(json!({ "objects": batch(step * 5000) })).is_ok()).count();
    assert!((15..20).contains(&taken), "{taken}");
    assert!(try_load(world.document(), Mode::File).is_ok());
}

#[test]
fn blades() {
    let mut world = load(json!({ "objects": { "lawn": lawn(199.0) } }));
    assert_refused(&mut world, json!({ "objects": { "lawn": lawn(201.0) } }), "200 million blades");
    assert_refused(&mut world, json!({ "objects": { "second": lawn(2.0) } }), "200 million blades");
    assert_refused(&mut world, json!({ "objects": { "lawn": { "scale": 1e9 } } }), "200 million blades");
    world.patch(json!({ "objects": { "lawn": null, "second": lawn(199.0) } }));
}

/// Supplies `asset:dense`, a model of a million triangles.
fn provide_dense(world: &mut World) -> shaderyard::error::Result {
    let mut model = builtin::model("quad").unwrap();
    let mesh = Rc::get_mut(&mut model.primitives[0].mesh).unwrap();
    mesh.indices = mesh.indices.repeat(500_000);
    world.provide("asset:dense", Asset::Model(Rc::new(ModelAsset::new(model, Vec::new()))))
}

#[test]
fn triangles() {
    let dense = |count| json!({ "objects": crowd(count, |_| json!({ "model": "asset:dense" })) });
    let mut world = load(dense(200));
    provide_dense(&mut world).unwrap();
    assert_refused(&mut world, json!({ "objects": { "more": { "model": "box" } } }), "200 million triangles");
    world.patch(json!({ "objects": { "more": { "model": "asset:dense", "visible": false } } }));

    // A model that arrives later and is too much leaves the placeholders.
    let mut world = load(dense(201));
    let before = world.drawing();
    assert_eq!(provide_dense(&mut world).unwrap_err().code(), Code::Limit);
    assert_eq!(world.drawing(), before);
}

#[test]
fn triangles_that_an_effect_adds_count() {
    let pond = json!({ "model": "plane", "effects": { "water": { "waves": 0.5 } } });
    let ponds = |count| json!({ "objects": crowd(count, |_| pond.clone()) });
    let mut world = load(ponds(1));
    let each = world.frame(VIEWPORT).batches.iter().map(|(_, batch)| batch.key.mesh.triangles()).max().unwrap();
    world.patch(ponds(200_000_000 / each));
    assert_refused(&mut world, json!({ "objects": { "more": pond } }), "200 million triangles");
}

#[test]
fn gpu_memory() {
    let posters = crowd(7, |index| json!({ "model": "quad", "material": { "map": format!("asset:{index}") } }));
    let mut world = load(json!({ "objects": posters }));
    // With its mip levels each takes 358 MB, so six just fit.
    let provide = |world: &mut World, index: usize| {
        let image = Image { pixels: Pixels::BuiltIn("checker"), size: [8192, 8190], alpha_varies: false };
        world.provide(&format!("asset:{index}"), Asset::Image(Rc::new(image)))
    };
    (0..6).for_each(|index| provide(&mut world, index).unwrap());
    let before = world.drawing();
    let error = provide(&mut world, 6).unwrap_err().report();
    assert!(error.code == Code::Limit && error.message.contains("2 GB"), "{}", error.message);
    assert_eq!(world.drawing(), before);
    world.patch(json!({ "objects": { "0": null } }));
    provide(&mut world, 6).unwrap();
}

#[test]
fn textures() {
    // With the material's map and the renderer's three, twelve make sixteen.
    let slots: String = (0..12).map(|index| format!("/// @default noise\nimage{index}: Image,\n")).collect();
    let own = format!("struct Params {{\n{slots}}}\nfn surface(s: ptr<function, Surface>, p: Params) {{}}");
    let object = json!({ "model": "box", "material": { "map": "noise" }, "effects": { "own": {} } });
    let mut world = load(json!({ "customEffects": { "own": own }, "objects": { "a": object } }));
    assert_eq!(names(&world.events()), ["compile"]);
    let one_more = json!({ "objects": { "a": { "material": { "normalMap": "stoneNormal" } } } });
    assert_refused(&mut world, one_more, "16 textures");
}

#[test]
fn custom_effect() {
    let source = |bytes: usize| {
        let code = "struct Params { amount: f32 }\nfn surface(s: ptr<function, Surface>, p: Params) {}\n";
        json!({ "customEffects": { "long": code.to_owned() + &" ".repeat(bytes - code.len()) } })
    };
    let mut world = load(source(64 << 10));
    assert_eq!(names(&world.events()), ["compile"]);
    assert_refused(&mut world, source((64 << 10) + 1), "64 KB");
}

#[test]
fn a_refused_patch_leaves_the_play_as_it_was() {
    let tank = |x: i32| {
        let effects = json!({ "outline": { "when": "active" }, "scroll": { "follow": true }, "shimmer": {} });
        json!({ "model": "tank", "position": [x, 0, 0], "driveSpeed": 2, "effects": effects })
    };
    let ground = json!({ "model": "plane", "scale": 30, "effects": { "marker": { "duration": 9 } } });
    let playing = || {
        let mut world = load(json!({ "objects": { "a": tank(0), "b": tank(4), "ground": ground } }));
        world.choose(&["a"]);
        world.point_at("b", None);
        world.spawn(Kind::Marker, "ground", vec3(0.0, 0.0, 9.0)).unwrap();
        world.play(1.0);
        world.patch(json!({ "objects": { "b": { "effects": { "shimmer": { "speed": 1 } } } } }));
        world.events();
        world
    };
    let too_long = json!({ "model": "box", "label": "x".repeat(32 << 20) });
    let remote = json!({ "model": "https://example.com/tree.glb" });
    for objects in [
        json!({ "a": null, "b": null, "ground": null, "far": remote, "lawn": lawn(999.0) }),
        json!({ "a": null, "b": null, "long": too_long }),
        json!({ "a": { "position": [9, 0, 9] }, "b": { "model": "box", "effects": null }, "lawn": lawn(999.0) }),
        json!({ "a": { "visible": false }, "b": { "rotation": [0, 90, 0] }, "ground": lawn(999.0) }),
    ] {
        let (mut world, mut untouched) = (playing(), playing());
        assert_eq!(world.refuse(json!({ "objects": objects })).code, Code::Limit);
        assert_eq!(world.events(), []);
        assert_eq!(world.document(), untouched.document());
        assert_eq!(json!(world.selection()), json!(["a"]));
        assert_eq!(&*world.hovered().unwrap().object, "b");
        for world in [&mut world, &mut untouched] {
            world.play(0.5);
        }
        assert_eq!(world.drawing(), untouched.drawing());
    }
}
