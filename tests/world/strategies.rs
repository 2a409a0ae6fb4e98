//! Random valid patches, made from the schemas, so a new effect or parameter is covered as it is added.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Map, Value, json};
use shaderyard::effect::{Catalogue, Effect};

type Values = BoxedStrategy<Value>;

/// Few, so that patches meet each other's objects; and awkward.
const OBJECTS: [&str; 4] = ["a", "__proto__", "b.c", "戦車 🚀"];

fn one_of(values: Value) -> Values {
    select(values.as_array().unwrap().clone()).boxed()
}

fn number(low: f64, high: f64) -> Values {
    (0..=8).prop_map(move |step| json!((low + (high - low) * f64::from(step) / 8.0).min(high))).boxed()
}

fn list(item: Values, length: usize) -> Values {
    vec(item, length).prop_map(Value::Array).boxed()
}

/// A map with up to `most` of these keys, some of them `null`.
fn some_of(entries: Vec<(String, Values)>, most: usize) -> Values {
    let entry =
        select(entries).prop_flat_map(|(key, values)| (Just(key), prop_oneof![6 => values, 1 => Just(json!(null))]));
    vec(entry, 0..=most).prop_map(|entries| Value::Object(Map::from_iter(entries))).boxed()
}

fn keyed<const N: usize>(entries: [(&str, Values); N]) -> Vec<(String, Values)> {
    entries.map(|(key, values)| (key.to_owned(), values)).into()
}

/// From the file as it is written: the core's own copy has no sliders' ranges.
fn parameters(file: &str) -> Vec<(String, Values)> {
    let effect = Effect::parse(&std::fs::read_to_string(format!("shaders/{file}.wgsl")).unwrap()).unwrap();
    let values = |param: &Value| {
        let [low, high] = [0, 1].map(|end| param["range"][end].as_f64().unwrap_or(end as f64));
        match param["type"].as_str().unwrap() {
            "number" => number(low, high),
            "integer" => (low as i64..=high as i64).prop_map(Value::from).boxed(),
            "vec2" => list(number(low, high), 2),
            "vec3" => list(number(low, high), 3),
            "color" => one_of(json!(["#000", "FFF", "#d33a2c", "2C6fd3"])),
            "boolean" => one_of(json!([true, false])),
            "choice" => one_of(param["choices"].clone()),
            _ => one_of(json!(["checker", "arrow", "none"])),
        }
    };
    let schema = json!(effect);
    schema["params"].as_array().unwrap().iter().map(|p| (p["name"].as_str().unwrap().to_owned(), values(p))).collect()
}

/// The entries that an object and a part share.
fn looks(catalogue: &Catalogue) -> Vec<(String, Values)> {
    let when = one_of(json!(["always", "hover", "selected", "active", "hoverPart", "never"]));
    let shared = keyed([("when", when), ("parts", one_of(json!([["tracks"], ["hull", "turret"], []])))]);
    let effect = |(id, _): &(std::rc::Rc<str>, std::rc::Rc<Effect>)| {
        (id.to_string(), some_of([parameters(&format!("effects/{id}")), shared.clone()].concat(), 4))
    };
    let effects = some_of(catalogue.effects.iter().map(effect).collect(), 3);
    keyed([
        ("material", some_of(parameters("settings/material"), 3)),
        ("effects", effects.clone()),
        ("effects", effects),
        ("visible", one_of(json!([true, true, false]))),
        ("pickable", one_of(json!([true, false]))),
        ("label", one_of(json!(["", "</script>", "\u{feff}\n\"\\"]))),
    ])
}

/// Valid for any scene that has the objects which it only moves.
pub fn patch() -> Values {
    let catalogue = Catalogue::shared();
    let part = some_of(looks(&catalogue), 3);
    let placing = keyed([("position", list(number(-3.0, 3.0), 3)), ("rotation", list(number(-170.0, 170.0), 3))]);
    let own = keyed([
        ("scale", prop_oneof![number(0.5, 2.0), list(number(-1.0, 2.0), 3)].boxed()),
        ("fit", number(0.5, 3.0)),
        ("driveSpeed", number(0.0, 4.0)),
        ("parts", some_of(keyed([("turret", part.clone()), ("tracks", part)]), 2)),
    ]);
    let models = one_of(json!(["tank", "tank", "box", "plane", "gem"]));
    let object =
        (some_of([looks(&catalogue), placing.clone(), own].concat(), 6), models).prop_map(|(mut object, model)| {
            object["model"] = model;
            object
        });
    // Without a model it only moves an object, which has a path of its own through the world.
    let object = prop_oneof![3 => object, 1 => some_of(placing, 2)].boxed();
    let objects = some_of(OBJECTS.map(|name| (name.to_owned(), object.clone())).into(), 4);
    let settings = keyed([
        ("camera", some_of(parameters("settings/camera"), 3)),
        ("sun", some_of(parameters("settings/sun"), 3)),
        ("background", one_of(json!(["sky", "transparent", "#123"]))),
        ("objects", objects.clone()),
    ]);
    let with_objects = |(mut patch, objects): (Value, Value)| {
        patch.as_object_mut().unwrap().entry("objects").or_insert(objects);
        patch
    };
    (some_of(settings, 2), objects).prop_map(with_objects).boxed()
}

/// An object that makes any patch fail: at the check, or at a limit while it is built.
pub fn fault() -> Values {
    one_of(json!([
        { "model": "box", "colour": 1 },
        { "model": "box", "effects": { "outline": { "width": 65 } } },
        { "model": "plane", "scale": 1e5, "effects": { "grass": {} } },
    ]))
}
