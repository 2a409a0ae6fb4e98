//! Effect files as people write them: the schema, the line of each fault, and the composed shader.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use shaderyard::effect::{Catalogue, Effect, ImageState, Kind, Stack, line_breaks, tuned_source};
use shaderyard::error::Code;
use shaderyard::features;
use shaderyard::render::shaders::surface_shader;
use shaderyard::scene::Mode;
use shaderyard::world::World;
use std::rc::Rc;

const HOOK: &str = "fn surface(s: ptr<function, Surface>, p: Params) {}";

fn with_fields(fields: &str) -> String {
    format!("struct Params {{\n{fields}\n}}\n{HOOK}")
}

fn parsed(source: &str) -> Effect {
    Effect::parse_custom(source).unwrap_or_else(|error| panic!("{:?}\n{source}", error.report()))
}

fn first_param(fields: &str) -> Value {
    json!(parsed(&with_fields(fields)).params[0])
}

/// The shader of an effect stacked on its own copy.
fn doubled(source: &str) -> String {
    let effects = vec![Catalogue::shared().material.clone(), Rc::new(parsed(source)), Rc::new(parsed(source))];
    let images = vec![ImageState::default(); effects.iter().map(|effect| effect.images().count()).sum()];
    surface_shader(&Stack { effects, images, ..Stack::default() }, "")
}

fn assert_compiles(source: &str) {
    let shader = doubled(source);
    let module =
        naga::front::wgsl::parse_str(&shader).unwrap_or_else(|error| panic!("{}", error.emit_to_string(&shader)));
    let mut validator = naga::valid::Validator::new(naga::valid::ValidationFlags::all(), Default::default());
    validator.validate(&module).unwrap_or_else(|error| panic!("{}", error.emit_to_string(&shader)));
}

#[test]
fn numbers_and_lists_may_be_written_in_any_usual_way() {
    for (written, value) in [("1e-3", 0.001), ("+2", 2.0), (".5", 0.5), ("2.0f", 2.0), ("−4", -4.0), ("1.5E2", 150.0)]
    {
        assert_eq!(first_param(&format!("/// @default {written}\na: f32"))["default"], value);
    }
    for written in ["@range 0 2", "@range 0, 2", "@range(0,2)", "@range [0, 2]", "@range\u{a0}0\t2"] {
        assert_eq!(first_param(&format!("/// {written}\na: f32"))["range"], json!([0.0, 2.0]), "{written}");
    }
}

#[test]
fn a_default_is_read_by_its_field_s_type() {
    let default = |fields: &str| first_param(fields)["default"].clone();
    assert_eq!(default("/// @default 123456\na: Color"), "123456");
    assert_eq!(default("/// @default 2 @choices 1 2 4\na: u32"), "2");
    assert_eq!(default("/// @min 3\na: f32"), 3.0);
    assert_eq!(default("/// @max -1\na: i32"), -1.0);
    assert_eq!(default("/// @default 2\na: vec3f"), json!([2.0, 2.0, 2.0]));
    assert_eq!(first_param("/// @default #f00\na: vec3f")["type"], "color");
}

#[test]
fn a_comment_after_a_field_is_about_that_field() {
    let effect = parsed(&with_fields(
        "////////\na: f32, /// Höhe 高さ @default 1\nb: f32, // @default 2\nc: f32 /// @default 3",
    ));
    let defaults: Vec<_> = effect.params.iter().map(|param| param.default.as_f64()).collect();
    assert_eq!(defaults, [Some(1.0), Some(2.0), Some(3.0)]);
    assert_eq!(effect.params[0].help, "Höhe 高さ");
}

#[test]
fn each_fault_names_its_line_and_its_cause() {
    let after = |code: &str| format!("struct Params {{ a: f32 }}\n{HOOK}\n{code}\n\n");
    let cases = [
        (with_fields("a: f32\nb: f32"), 2, "comma"),
        (with_fields("a: f32;"), 2, "comma"),
        (with_fields("a: f32,\na: f32"), 3, "taken"),
        (with_fields("when: f32"), 2, "taken"),
        (with_fields("a: vec4f"), 2, "Unknown type"),
        (with_fields("/// Help.\n/// @defualt 1\na: f32"), 3, "\"@default\"?"),
        (with_fields("/// @default 5\n/// @max 1\na: f32"), 2, "1 or less"),
        (with_fields("/// @default one\na: f32"), 2, "a number"),
        (with_fields("/// @range 1 1\na: f32"), 2, "@range"),
        (with_fields("/// @range 0 1e999\na: f32"), 2, "@range"),
        (with_fields("/// @choices on ON\na: u32"), 2, "own name"),
        (with_fields("/// @choices a+b\na: u32"), 2, "own name"),
        (with_fields("/// @default https://example.com/a.png\na: Image"), 2, "built-in image"),
        (with_fields("a: f32,\n/// @reach hieght\nheight: f32"), 3, "\"height\"?"),
        (with_fields(""), 1, "at least one field"),
        (after("fn f() {\nlet a = (1;\n}"), 4, "( is never closed"),
        (after("fn f() {"), 3, "{ is never closed"),
        (after("}"), 3, "closes nothing"),
        (after("/* a /* b */"), 3, "/* is never closed"),
        (after("@group(0) @binding(9) var t: texture_2d<f32>;"), 3, "no bindings"),
        (after("requires packed_4x8_integer_dot_product;"), 3, "Remove `requires`"),
        (after("const uv = 1;"), 3, "name of a hook"),
        (after("//! @kind grass"), 3, "Only surface"),
        ("struct Params { a: f32 }\nfn surfase() {}".into(), 2, "named vertex, uv, surface or finish"),
    ];
    for (source, line, cause) in cases {
        for ending in ["\n", "\r\n", "\r"] {
            let error = Effect::parse_custom(&source.replace('\n', ending)).expect_err(&source).report();
            assert_eq!((error.code, error.line), (Code::Shader, Some(line)), "{source}: {}", error.message);
            assert!(error.message.contains(cause), "{source}: {}", error.message);
        }
    }
}

#[test]
fn an_effect_s_own_names_clash_with_nothing() {
    assert_compiles(
        "\u{feff}struct Params { größe: f32, noise: f32, loop_: bool }
        const N = 2;
        struct Row { N: f32, cells: array<f32, N> }
        var<private> record: f32;
        @must_use fn load(row: Row) -> f32 { return row.N + row.cells[0]; }
        fn noise(x: f32) -> f32 { return x; } // \u{2028} not code
        fn\u{a0}surface(s: ptr<function, Surface>, p: Params) { s.alpha = noise(p.noise + p.größe) + load(Row()) + record; }",
    );
}

#[test]
fn every_built_in_surface_effect_stacks_with_its_own_fork() {
    for (id, built_in) in &Catalogue::shared().effects {
        let source = std::fs::read_to_string(format!("shaders/effects/{id}.wgsl")).unwrap();
        let defaults = |effect: &Effect| effect.params.iter().map(|param| param.default.clone()).collect::<Vec<_>>();
        assert_eq!(defaults(&Effect::parse(&source).unwrap()), defaults(built_in), "{id}");
        if built_in.kind == Kind::Surface {
            assert_compiles(&source);
        }
    }
}

#[test]
fn a_value_outlives_its_field_and_a_misspelt_one_is_refused() {
    let scene = |field: &str| json!({ "customEffects": { "own": with_fields(field) } });
    let object =
        |name: &str, key: &str| json!({ "objects": { name: { "model": "box", "effects": { "own": { key: 2 } } } } });
    let load = |document, mode| World::load(document, mode, 0.0, features::all()).unwrap();
    let mut world = load(scene("glow: f32"), Mode::File);
    world.update(object("a", "glow")).unwrap();
    world.update(scene("shine: f32")).unwrap();
    for mut world in [load(json!(world.scene()), Mode::Link), world] {
        world.update(object("copy", "glow")).unwrap();
        let document = json!(world.scene());
        assert_eq!(document["objects"]["a"], document["objects"]["copy"]);
        assert!(world.update(object("a", "shien")).err().unwrap().message().contains("\"shine\"?"));
    }
}

/// Users copy built-in effects into their scenes, where they must go on compiling.
#[test]
fn forks_of_the_released_effects_still_compile() {
    let forks: Vec<_> = std::fs::read_dir("tests/fixtures/forks").unwrap().map(|entry| entry.unwrap().path()).collect();
    assert_eq!(forks.len(), 9);
    forks.iter().for_each(|path| assert_compiles(&std::fs::read_to_string(path).unwrap()));
}

#[test]
fn tuned_values_become_the_defaults() {
    let source = "struct Params {\r\n\t/// Höhe. @default 1 2 @range 0 9\r\n\ta: vec2f,\r\n\tb: bool, c: f32,\r\n}";
    let values = json!({ "a": [3, 4], "b": true, "c": 1e-7 });
    let expected = "struct Params {\r\n\t/// Höhe. @default 3 4 @range 0 9\r\n\ta: vec2f,\r\n\
                    \t/// @default true\r\n\tb: bool, \r\n/// @default 1e-7\r\nc: f32,\r\n}";
    assert_eq!(
        tuned_source(&(source.to_owned() + HOOK), values.as_object().unwrap()).unwrap(),
        expected.to_owned() + HOOK
    );
}

/// What may stand between two tokens.
const GAPS: &[&str] = &[" ", "\t", "\n", "\r\n", "\r", "\u{a0}", "/* é } /* ( */ */", "// ☃ {\n", "/*\r\n*/"];

const SCRAPS: &[&str] = &[
    "struct Params {",
    "}",
    "{",
    "(",
    ")",
    "[",
    "]",
    ",",
    ":",
    "a",
    "ü",
    "f32",
    "u32",
    "Image",
    "Rate2",
    "vec3f",
    "///",
    "//!",
    "/*",
    "*/",
    "\n",
    "\r",
    " ",
    "@default",
    "@range",
    "@choices",
    "@reach",
    "@layers",
    "@",
    "1",
    "-1e",
    "−",
    "#f00",
    "*",
    "fn",
    "var",
    "<",
    ">",
    "surface",
    "\u{2028}",
    "😀",
    HOOK,
];

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..Default::default() })]

    #[test]
    fn layout_changes_neither_the_schema_nor_the_lines(
        gaps in prop::collection::vec(prop::sample::select(GAPS), 40),
        help in "[a-zé漢😀]{1,8}( [a-zß]{1,8}){0,3}",
        default in -99_999..99_999i32,
    ) {
        let default = f64::from(default) / 100.0;
        let comment = format!("\n/// {help} @default {default}\n");
        let words = "struct Params { a : Color , # b : vec2 < f32 > } fn uv ( s : ptr<function,Surface> , p : Params ) { HERE ; }";
        let spaced = words.split(' ').zip(&gaps).map(|(word, gap)| word.replace('#', &comment) + gap);
        let source: String = spaced.collect();
        let schema = parsed(&source);
        let [a, b] = &schema.params[..] else { panic!("{source}") };
        prop_assert_eq!(&a.default, "#ffffff");
        prop_assert_eq!(&b.help, &help);
        prop_assert_eq!([0, 1].map(|axis| b.default[axis].as_f64()), [Some(default); 2]);
        let line = |text: &str| line_breaks(text.split("HERE").next().unwrap());
        prop_assert_eq!(line(&doubled(&source)), line(&source));
    }

    #[test]
    fn any_text_gives_a_schema_or_a_fault_on_one_of_its_lines(
        scraps in prop::collection::vec(prop::sample::select(SCRAPS), 0..14),
        noise in "\\PC{0,12}",
    ) {
        let middle = scraps.join(" ");
        for source in [with_fields(&middle), with_fields(&format!("/// {middle}\na: u32")), scraps.concat() + &noise] {
            match Effect::parse_custom(&source) {
                Ok(effect) => prop_assert!(effect.params.iter().all(|p| p.default.is_null() || p.parse(&p.default).is_ok())),
                Err(error) => prop_assert!((1..=line_breaks(&source) + 1).contains(&error.report().line.unwrap()), "{source}"),
            }
        }
    }
}
