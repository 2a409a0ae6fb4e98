//! Every shader that the renderer can compose is valid WGSL. A module is validated whole, with the entry points of all
//! of its passes. Browsers check more: see `browser/distortion-stacks.test.mjs`.

use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{Module, TypeInner};
use shaderyard::assets::BUILT_IN_IMAGES;
use shaderyard::effect::{Catalogue, Effect, ImageState, Kind, ShaderFlags, Stack};
use shaderyard::features::{grass, outline};
use shaderyard::frame::{FrameUniform, SortedInstance};
use shaderyard::render::shaders;
use std::collections::BTreeSet;
use std::rc::Rc;

const EMPTY: ImageState = ImageState {
    present: false,
    chosen: false,
    alpha_varies: false,
    premultiplied: false,
    has_sampler: false,
    uses_second_uvs: false,
    uv_transform: None,
};
const FILLED: ImageState = ImageState { present: true, chosen: true, alpha_varies: true, ..EMPTY };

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

/// With the flags that these effects bring.
fn stack(catalogue: &Catalogue, effects: &[Rc<Effect>], image: ImageState) -> Stack {
    let effects = [std::slice::from_ref(&catalogue.material), effects].concat();
    let flags = ShaderFlags {
        cuts: effects.iter().any(|effect| effect.code.cuts_holes),
        blends: effects.iter().any(|effect| effect.code.reads_depth),
        refracts: effects.iter().any(|effect| effect.code.reads_color),
        ..ShaderFlags::default()
    };
    let images = effects.iter().flat_map(|effect| effect.images()).map(|_| image).collect();
    Stack { effects, images, flags, ..Stack::default() }
}

fn validate_stack(stack: &Stack) {
    let name = stack.effects.iter().map(|effect| effect.title.as_str()).collect::<Vec<_>>().join(" + ");
    let module = validate(&name, &outline::mask_shader(stack));
    for entry in ["vs", "fs_color", "fs_solid", "fs_shadow", "fs_pick", "fs_mask", "fs_debug", "fs_wire"] {
        assert!(module.entry_points.iter().any(|point| point.name == entry), "{name} has no {entry}");
    }
}

#[test]
fn every_set_of_surface_effects() {
    let catalogue = Catalogue::shared();
    let effects = of_kind(&catalogue, &[Kind::Surface, Kind::Grass]);
    assert!(effects.len() >= 10);
    for set in 0..1u32 << effects.len() {
        let chosen: Vec<_> = (0..effects.len()).filter(|bit| set >> bit & 1 == 1).map(|i| effects[i].clone()).collect();
        // Each effect meets both states of its slots in half of its sets.
        validate_stack(&stack(&catalogue, &chosen, if set.count_ones() % 2 == 0 { FILLED } else { EMPTY }));
    }
}

#[test]
fn every_set_of_flags() {
    let catalogue = Catalogue::shared();
    let mut stack = stack(&catalogue, &of_kind(&catalogue, &[Kind::Surface, Kind::Grass]), FILLED);
    for set in 0..256 {
        let [rigged, flat, map_is_opacity, cuts, blends, refracts, always_on, single_instance] =
            std::array::from_fn(|bit| set >> bit & 1 == 1);
        stack.flags = ShaderFlags {
            rigged,
            flat,
            map_is_opacity,
            cuts,
            blends,
            refracts,
            always_on,
            single_instance,
            ..ShaderFlags::default()
        };
        validate_stack(&stack);
    }
}

#[test]
fn maps_with_lookups_of_their_own() {
    let uv_transform = Some([1e-9, -2.0, 3e20, 0.0, 0.5, 1.0].map(f32::to_bits));
    let image = ImageState { premultiplied: true, has_sampler: true, uses_second_uvs: true, uv_transform, ..FILLED };
    let mut stack = stack(&Catalogue::shared(), &of_kind(&Catalogue::shared(), &[Kind::Surface]), image);
    let (has_extras, exact_uvs, coverage_mips, has_solid_parts) = (true, true, true, true);
    stack.flags =
        ShaderFlags { has_extras, exact_uvs, coverage_mips, has_solid_parts, specular: Some([9; 3]), ..stack.flags };
    (stack.see_through_while_on, stack.shadowless_while_on) = (vec![6, 7], vec![7]);
    validate_stack(&stack);
}

#[test]
fn each_effect_stacks_with_its_own_copy() {
    let catalogue = Catalogue::shared();
    for effect in of_kind(&catalogue, &[Kind::Surface]) {
        validate_stack(&stack(&catalogue, &[effect.clone(), effect], FILLED));
    }
}

#[test]
fn markers_and_blades() {
    let catalogue = Catalogue::shared();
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
    validate("sky", &shaders::sky_shader());
    validate("depth", &shaders::depth_copy_shader());
    validate("outline", &outline::flood_shader());
    validate("screen", &shaders::screen_shader());
    for image in BUILT_IN_IMAGES.iter() {
        validate(image.name, &shaders::image_shader(image.name));
    }
}

/// These are bound as they are, so WGSL must put each field where Rust does. Other shared structs are read word by word.
#[test]
fn bound_structs_have_one_layout() {
    for layout in
        [FrameUniform::LAYOUT, SortedInstance::LAYOUT, outline::OutlineStyle::LAYOUT, outline::FloodStep::LAYOUT]
    {
        let module = validate(layout.name, &layout.declaration());
        let (_, ty) = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some(layout.name)).unwrap();
        let TypeInner::Struct { members, span } = &ty.inner else { panic!("{} is no struct", layout.name) };
        let in_wgsl: Vec<_> = members.iter().map(|member| (member.name.as_deref(), member.offset as usize)).collect();
        let in_rust: Vec<_> = layout.fields.iter().map(|field| (Some(field.name), field.offset)).collect();
        assert_eq!((in_wgsl, *span as usize), (in_rust, layout.size), "{}", layout.name);
    }
}

fn files_in(folder: &str) -> Vec<String> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let read = |path: std::path::PathBuf| match path.is_dir() {
        true => files_in(path.to_str().unwrap()),
        false => vec![std::fs::read_to_string(path).unwrap()],
    };
    paths.flat_map(read).collect()
}

/// The words of a source's code, but for fields after a dot.
fn words(source: &str) -> Vec<&str> {
    let code = source.lines().map(|line| line.split("//").next().unwrap());
    let paths = code.flat_map(|line| line.split(|letter: char| !letter.is_alphanumeric() && !"_.".contains(letter)));
    paths.filter_map(|path| path.split('.').next()).filter(|word| !word.is_empty()).collect()
}

/// The names that follow one of these keywords.
fn declared<'a>(source: &'a str, keywords: &[&str]) -> BTreeSet<&'a str> {
    let words: Vec<_> =
        words(source).into_iter().filter(|word| !["private", "uniform", "storage", "read"].contains(word)).collect();
    words.windows(2).filter(|pair| keywords.contains(&pair[0])).map(|pair| pair[1]).collect()
}

/// That is what makes them exportable.
#[test]
fn built_in_effects_use_nothing_of_the_passes() {
    let passes = files_in("shaders/passes").join("\n");
    let top_level: Vec<_> = passes.lines().filter(|line| !line.starts_with(' ')).collect();
    let top_level = top_level.join("\n");
    let mut internal = declared(&top_level, &["fn", "const", "var", "struct"]);
    assert!(internal.contains("shadow_map") && internal.contains("records"));
    // Passes that run no effect use some of these names for their own things.
    let api = files_in("shaders/api").join("\n");
    let public_names = declared(&api, &["fn", "const", "var", "struct"]);
    internal.retain(|name| !public_names.contains(name));
    let public = std::fs::read_to_string("shaders/api/view.wgsl").unwrap();
    for source in files_in("shaders/effects") {
        let own = declared(&source, &["fn", "const", "var", "let", "struct"]);
        let is_own = |word: &&str| own.contains(word) || source.contains(&format!("{word}: "));
        let used: BTreeSet<_> =
            words(&source).into_iter().filter(|word| internal.contains(word) && !is_own(word)).collect();
        assert!(used.is_empty(), "{} uses {used:?}", source.lines().next().unwrap());
        for field in source.split("frame.").skip(1).filter(|rest| rest.starts_with(char::is_lowercase)) {
            assert!(public.contains(&format!("`{}`", words(field)[0])), "frame.{}", words(field)[0]);
        }
    }
}
