//! Every shader that the renderer can compose is valid WGSL. A module is validated whole, with the entry points of all
//! of its passes. Browsers check more: see `browser/distortion-stacks.test.mjs`.

use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{Module, TypeInner};
use shaderyard::effect::{Catalogue, Effect, IMAGES, ImageState, Kind, Stack, Traits};
use shaderyard::frame::{self, Listed, Uniform};
use shaderyard::grass;
use std::mem::offset_of;
use std::rc::Rc;

const EMPTY: ImageState = ImageState { present: false, chosen: false, alpha_varies: false };
const FILLED: ImageState = ImageState { present: true, chosen: true, alpha_varies: true };

fn validate(name: &str, source: &str) -> Module {
    let module = naga::front::wgsl::parse_str(source).unwrap_or_else(|error| panic!("{name}: {}", error.message()));
    // Every WebGPU device has these; naga asks because WebGL does not.
    let capabilities = Capabilities::default() | Capabilities::LINEAR_INTERPOLATION;
    if let Err(error) = Validator::new(ValidationFlags::all(), capabilities).validate(&module) {
        panic!("{name}: {error:?}");
    }
    module
}

fn of_kind(catalogue: &Catalogue, kinds: &[Kind]) -> Vec<Rc<Effect>> {
    catalogue.effects.iter().map(|entry| entry.1.clone()).filter(|effect| kinds.contains(&effect.kind)).collect()
}

/// With the traits that these effects bring.
fn stack(catalogue: &Catalogue, effects: &[Rc<Effect>], image: ImageState) -> Stack {
    let effects = [std::slice::from_ref(&catalogue.material), effects].concat();
    let traits = Traits {
        cuts: effects.iter().any(|effect| effect.cuts),
        blends: effects.iter().any(|effect| effect.reads_depth),
        refracts: effects.iter().any(|effect| effect.reads_color),
        ..Traits::default()
    };
    let images = effects.iter().flat_map(|effect| effect.images()).map(|_| image).collect();
    Stack { effects, images, traits, ..Stack::default() }
}

fn validate_stack(stack: &Stack) {
    let name = stack.effects.iter().map(|effect| effect.title.as_str()).collect::<Vec<_>>().join(" + ");
    let module = validate(&name, &frame::surface_shader(stack));
    for entry in ["vs", "fs_color", "fs_shadow", "fs_pick", "fs_mask", "fs_debug", "fs_wire"] {
        assert!(module.entry_points.iter().any(|point| point.name == entry), "{name} has no {entry}");
    }
}

#[test]
fn every_set_of_surface_effects() {
    let catalogue = Catalogue::default();
    let effects = of_kind(&catalogue, &[Kind::Surface, Kind::Grass]);
    assert!(effects.len() >= 10);
    for set in 0..1u32 << effects.len() {
        let chosen: Vec<_> = (0..effects.len()).filter(|bit| set >> bit & 1 == 1).map(|i| effects[i].clone()).collect();
        // Each effect meets both states of its slots in half of its sets.
        validate_stack(&stack(&catalogue, &chosen, if set.count_ones() % 2 == 0 { FILLED } else { EMPTY }));
    }
}

#[test]
fn every_set_of_traits() {
    let catalogue = Catalogue::default();
    let mut stack = stack(&catalogue, &of_kind(&catalogue, &[Kind::Surface, Kind::Grass]), FILLED);
    for set in 0..256 {
        let [rigged, flat, map_is_opacity, cuts, blends, refracts, steady, lone] =
            std::array::from_fn(|bit| set >> bit & 1 == 1);
        stack.traits = Traits { rigged, flat, map_is_opacity, cuts, blends, refracts, steady, lone };
        validate_stack(&stack);
    }
}

#[test]
fn each_effect_stacks_with_its_own_copy() {
    let catalogue = Catalogue::default();
    for effect in of_kind(&catalogue, &[Kind::Surface]) {
        validate_stack(&stack(&catalogue, &[effect.clone(), effect], FILLED));
    }
}

#[test]
fn solid_effects_shade_vertices_too() {
    let catalogue = Catalogue::default();
    let mut effects = of_kind(&catalogue, &[Kind::Surface]);
    effects.retain(|effect| !effect.reads_depth && !effect.cuts);
    for image in [EMPTY, FILLED] {
        validate("specks", &frame::surface_shader(&Stack { specks: true, ..stack(&catalogue, &effects, image) }));
    }
}

#[test]
fn markers_and_blades() {
    let catalogue = Catalogue::default();
    for image in [EMPTY, FILLED] {
        validate_stack(&stack(&catalogue, &of_kind(&catalogue, &[Kind::Marker]), image));
        for kinds in [&[Kind::Grass][..], &[Kind::Surface, Kind::Grass]] {
            let stack = stack(&catalogue, &of_kind(&catalogue, kinds), image);
            validate("growing grass", &grass::grow_shader(&stack));
            validate("drawing grass", &grass::draw_shader(&stack));
        }
    }
}

#[test]
fn sky_outline_screen_and_images() {
    validate("sky", &frame::sky_shader());
    validate("depth", &frame::depth_shader());
    validate("outline", &frame::outline_shader());
    validate("screen", include_str!(concat!(env!("OUT_DIR"), "/shaders/core/screen.wgsl")));
    for (name, _) in IMAGES {
        validate(name, &frame::image_shader(name));
    }
}

/// One macro declares each struct for both languages, with the same fields, and Rust's has no padding. So the offsets
/// agree if WGSL adds none either.
#[test]
fn shared_structs_have_one_layout() {
    let module = validate("declarations", &frame::declarations());
    let expected = [
        ("Frame", size_of::<Uniform>(), ("size", offset_of!(Uniform, size))),
        ("Listed", size_of::<Listed>(), ("hidden", offset_of!(Listed, hidden))),
    ];
    for (name, size, (field, offset)) in expected {
        let (_, ty) = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some(name)).unwrap();
        let TypeInner::Struct { members, span } = &ty.inner else { panic!("{name} is no struct") };
        let mut end = 0;
        for member in members {
            assert_eq!(member.offset, end, "WGSL pads {name} before {:?}", member.name);
            end += module.types[member.ty].inner.size(module.to_ctx());
        }
        assert_eq!([end as usize, *span as usize], [size; 2], "the size of {name}");
        let member = members.iter().find(|member| member.name.as_deref() == Some(field)).unwrap();
        assert_eq!(member.offset as usize, offset, "{name}.{field}");
    }
}
