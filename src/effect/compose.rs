//! Joins the material and a stack of effects into WGSL that a pass's template can call.
//!
//! WGSL has no namespaces, so each effect's top-level names get a prefix. The last effect comes first in the text and
//! keeps its line breaks, so the browser's line numbers are the author's.

use super::param::{Param, ParamType, linear_from_srgb};
use super::schema::{Effect, HOOKS, Kind};
use super::tokens::{line_breaks, tokens};
use std::rc::Rc;

/// Group 1's bindings before its images.
const FIRST_IMAGE_BINDING: usize = 5;

/// For each of `HOOKS`: its parameters and its arguments, before the effect's own values.
const SIGNATURES: [(&str, &str); 4] = [
    ("x: ptr<function, Vertex>", "x"),
    ("x: ptr<function, Surface>", "x"),
    ("x: ptr<function, Surface>", "x"),
    ("x: ptr<function, vec4f>, s: Surface", "x, s"),
];

/// What a shader knows of an image slot when it is compiled: WGSL's `Image`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ImageState {
    pub present: bool,
    pub chosen: bool,
    pub alpha_varies: bool,
    /// Its texture holds colour times alpha, so that filtering ignores the colour of what is clear.
    pub premultiplied: bool,
    /// A sampler of its own is bound after it.
    pub has_sampler: bool,
    pub uses_second_uvs: bool,
    /// The bits of an affine transform's columns.
    pub uv_transform: Option<[u32; 6]>,
}

/// Constants of the template.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ShaderFlags {
    pub rigged: bool,
    pub flat: bool,
    pub map_is_opacity: bool,
    pub cuts: bool,
    pub blends: bool,
    pub refracts: bool,
    /// No effect on it eases in or out.
    pub always_on: bool,
    /// Its batch has room for one instance, so all pixels read one record.
    pub single_instance: bool,
    /// The mesh has a `VertexExtra` for each vertex.
    pub has_extras: bool,
    /// Its maps are read without mip levels, as atlases and pixel art are.
    pub exact_uvs: bool,
    /// The mip levels of the maps that cut it hold the share that is left.
    pub coverage_mips: bool,
    /// It is in a see-through layer, but what is solid of it is drawn with the opaque surfaces.
    pub has_solid_parts: bool,
    /// See `Material::specular`.
    pub specular: Option<[u8; 3]>,
}

/// All that a surface's shader depends on.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Stack {
    /// The material, then the effects in the order in which they apply.
    pub effects: Vec<Rc<Effect>>,
    /// One for each of their image parameters.
    pub images: Vec<ImageState>,
    pub flags: ShaderFlags,
    /// The places in `effects` of those that make it see-through only while their `when` holds.
    pub see_through_while_on: Vec<usize>,
    /// Likewise for those that take its shadow away.
    pub shadowless_while_on: Vec<usize>,
    /// Makes an empty image slot fail to compile wherever a filled one would, as in a vertex shader.
    pub strict: bool,
}

impl ShaderFlags {
    fn constants(self) -> String {
        let named = [
            ("RIGGED", self.rigged),
            ("FLAT", self.flat),
            ("MAP_IS_OPACITY", self.map_is_opacity),
            ("CUTS", self.cuts),
            ("BLENDS", self.blends),
            ("REFRACTS", self.refracts),
            ("ALWAYS_ON", self.always_on),
            ("SINGLE_INSTANCE", self.single_instance),
            ("HAS_EXTRAS", self.has_extras),
            ("EXACT_UVS", self.exact_uvs),
            ("COVERAGE_MIPS", self.coverage_mips),
            ("HAS_SOLID_PARTS", self.has_solid_parts),
            ("SPECULAR_GLOSSINESS", self.specular.is_some()),
        ];
        let [r, g, b] = linear_from_srgb(self.specular.unwrap_or_default()).into();
        let switches: String = named.iter().map(|(name, value)| format!("const {name} = {value};\n")).collect();
        format!("{switches}const SPECULAR_FACTOR = vec3f({r}, {g}, {b});\n")
    }
}

impl Stack {
    /// Where effect number `index` starts among the stack's rows; for their count, the total.
    pub fn first_row(&self, index: usize) -> usize {
        self.effects[..index].iter().map(|effect| effect.code.rows).sum()
    }

    /// The start of a shader, which defines `apply_HOOK` for each hook. The material's names have the prefix
    /// `material_`. A feature's effect has its kind for a prefix, as in `grass_load(record + ROW_GRASS)`.
    pub fn compose(&self) -> String {
        let mut sources = Vec::new();
        let mut generated = self.flags.constants();
        let mut calls = HOOKS.map(|_| String::new());
        let mut slots = ImageSlots { states: self.images.iter(), binding: FIRST_IMAGE_BINDING, strict: self.strict };
        for (index, effect) in self.effects.iter().enumerate() {
            let name = match (index, effect.kind) {
                (0, _) => "material".into(),
                (_, Kind::Surface) => format!("e{index}"),
                (_, kind) => kind.name().into(),
            };
            let (prefix, row) = (format!("{name}_"), format!("ROW_{}", name.to_ascii_uppercase()));
            if index > 0 {
                generated += &format!("const {row} = ROW_MATERIAL + {};\n", self.first_row(index));
            }
            let accessors = Accessors::new(effect, &prefix, index == 0, &mut slots);
            generated += &accessors.code;
            sources.push(prefixed_source(effect, &prefix, &accessors.names, &row));
            for ((hook, (_, arguments)), calls) in HOOKS.iter().zip(SIGNATURES).zip(&mut calls) {
                if effect.declares(hook) {
                    *calls += &format!("apply_{prefix}{hook}({arguments}); ");
                }
            }
        }
        for ((hook, (parameters, _)), calls) in HOOKS.iter().zip(SIGNATURES).zip(calls) {
            generated += &format!("fn apply_{hook}({parameters}) {{ {calls}}}\n");
        }
        generated += &format!("const RECORD_ROWS = ROW_MATERIAL + {};\n", self.first_row(self.effects.len()));
        for (name, places) in [("see_through", &self.see_through_while_on), ("shadowless", &self.shadowless_while_on)] {
            let add = |sum, &place| format!("{sum} + effect_weight(ROW_MATERIAL + {})", self.first_row(place));
            generated +=
                &format!("fn {name}_weight() -> f32 {{ return {}; }}\n", places.iter().fold("0.0".into(), add));
        }
        sources.reverse();
        // Hooks branch on per-instance values and then read textures. A triangle never takes two branches.
        format!("diagnostic(off, derivative_uniformity); {}\n{generated}", sources.join("\n"))
    }
}

/// Hands out the stack's image bindings in order.
struct ImageSlots<'a> {
    states: std::slice::Iter<'a, ImageState>,
    binding: usize,
    strict: bool,
}

impl ImageSlots<'_> {
    fn declare(&mut self, name: &str, ty: &str) -> String {
        self.binding += 1;
        format!("@group(1) @binding({}) var {name}: {ty};\n", self.binding - 1)
    }

    /// The next slot's state, and its functions `{name}(uv)` and `{name}_level(uv, level)`. A map of the material also
    /// has `{name}_uv(uv)`, which gives its own coordinates, and `{name}_size()`.
    fn next(&mut self, name: &str, is_material: bool) -> (ImageState, String) {
        let state = self.states.next().copied().unwrap_or_default();
        let (image, uv) = (format!("image{}", self.binding), uv_expression(state));
        let mut sampler = String::from(if is_material { "material_sampler" } else { "effect_sampler" });
        let mut code = String::new();
        let [sample, sample_level, size] = if state.present {
            code += &self.declare(&image, "texture_2d<f32>");
            if state.has_sampler {
                sampler = format!("{image}_sampler");
                code += &self.declare(&sampler, "sampler");
            }
            let decode = if state.premultiplied { "unpremultiply" } else { "" };
            [
                format!("return {decode}(textureSample({image}, {sampler}, {uv}));"),
                format!("return {decode}(textureSampleLevel({image}, {sampler}, {uv}, level));"),
                format!("return vec2f(textureDimensions({image}));"),
            ]
        } else {
            let derivative = if self.strict { "_ = dpdx(uv); " } else { "" };
            [format!("{derivative}return vec4f(1);"), "return vec4f(1);".into(), "return vec2f(0);".into()]
        };
        code += &format!("fn {name}(uv: vec2f) -> vec4f {{ {sample} }}\n");
        code += &format!("fn {name}_level(uv: vec2f, level: f32) -> vec4f {{ {sample_level} }}\n");
        if is_material {
            code += &format!(
                "fn {name}_uv(uv: vec2f) -> vec2f {{ return {uv}; }}\nfn {name}_size() -> vec2f {{ {size} }}\n"
            );
        }
        (state, code)
    }
}

/// Where a map is read, when the surface asks for `uv`.
fn uv_expression(state: ImageState) -> String {
    let set = if state.uses_second_uvs { "second_uv" } else { "uv" };
    let Some(bits) = state.uv_transform else { return set.into() };
    format!("mat3x2f({}) * vec3f({set}, 1)", bits.map(|word| format!("{:?}", f32::from_bits(word))).join(", "))
}

/// An effect's generated loader, samplers and choice constants.
struct Accessors {
    code: String,
    /// The names by which the effect's own code calls them.
    names: Vec<String>,
}

impl Accessors {
    fn new(effect: &Effect, prefix: &str, is_material: bool, slots: &mut ImageSlots) -> Accessors {
        let (mut code, mut names, mut fields) = (String::new(), Vec::new(), Vec::new());
        for param in &effect.params {
            if param.ty == ParamType::Image {
                let name = format!("sample_{}", param.name);
                let (state, functions) = slots.next(&format!("{prefix}{name}"), is_material);
                code += &functions;
                fields.push(format!("Image({}, {}, {})", state.present, state.chosen, state.alpha_varies));
                names.extend([format!("{name}_level"), name]);
            } else {
                fields.push(read_expression(param));
            }
            for (index, choice) in param.choices.iter().enumerate() {
                let name = format!("{}_{choice}", param.name).replace('-', "_").to_ascii_uppercase();
                code += &format!("const {prefix}{name} = {index}u;\n");
                names.push(name);
            }
        }
        let rows: String = (0..effect.code.rows).map(|row| format!("let r{row} = records[at + {row}]; ")).collect();
        let fields = fields.join(", ");
        code += &format!("fn {prefix}load(at: u32) -> {prefix}Params {{ {rows}return {prefix}Params({fields}); }}\n");
        Accessors { code, names }
    }
}

/// The expression that reads a parameter from the rows `r0`, `r1`, ….
fn read_expression(param: &Param) -> String {
    let component = |axis: usize| {
        let word = param.word + axis;
        match param.rate {
            true => format!("rate_at_now(r{})", param.word / 4 + axis),
            false => format!("bitcast<f32>(r{}[{}])", word / 4, word % 4),
        }
    };
    let components: Vec<String> = (0..param.component_count()).map(component).collect();
    let constructor = if param.wgsl_type == "Rate" { "" } else { &param.wgsl_type };
    format!("{constructor}({})", components.join(", "))
}

/// Calls one hook of one effect, and eases its result by the effect's weight.
fn hook_caller(prefix: &str, hook: usize, row: &str) -> String {
    let (name, (parameters, arguments)) = (HOOKS[hook], SIGNATURES[hook]);
    format!(
        "fn apply_{prefix}{name}({parameters}) {{ let weight = effect_weight({row}); if weight > 0 {{ \
         let before = *x; {prefix}{name}({arguments}, {prefix}load(record + {row})); \
         if weight < 1 {{ ease_{name}(x, before, weight); }} }} }} "
    )
}

/// The effect's text with its names prefixed. Each hook's caller goes on the hook's own line, so that is where a wrong
/// signature is reported.
fn prefixed_source(effect: &Effect, prefix: &str, accessors: &[String], row: &str) -> String {
    let mut out = String::new();
    let (mut previous, mut previous_start, mut in_struct) = ("", 0, false);
    let all = tokens(&effect.source);
    for (index, token) in all.iter().enumerate() {
        let text = token.text;
        if !token.is_code() {
            // Browsers differ from editors on what is a space and what ends a line, so they see only the plainest.
            out.push(' ');
            out += &"\n".repeat(line_breaks(text));
            continue;
        }
        if let ("fn", Some(hook)) = (previous, HOOKS.iter().position(|hook| *hook == text)) {
            out.insert_str(previous_start, &hook_caller(prefix, hook, row));
        }
        previous_start = out.len();
        let next = || all[index + 1..].iter().find(|next| next.is_code()).map(|next| next.text);
        let is_member = previous == "." || in_struct && next() == Some(":");
        if !is_member && (effect.declares(text) || accessors.iter().any(|name| name == text)) {
            out += prefix;
            // The loader has that name.
            out += if text == "load" { "_" } else { "" };
        }
        in_struct = text == "struct" || in_struct && text != "}";
        previous = text;
        out += text;
    }
    out
}
