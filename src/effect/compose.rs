//! Joins the material and a stack of effects into WGSL that a pass's template can call.
//!
//! WGSL has no namespaces, so each effect's top-level names get a prefix. The last effect comes first in the text and
//! keeps its line breaks, so the browser's line numbers are the author's.

use super::param::{Param, ParamType};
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
}

/// All that a surface's shader depends on.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Stack {
    /// The material, then the effects in the order in which they apply.
    pub effects: Vec<Rc<Effect>>,
    /// One for each of their image parameters.
    pub images: Vec<ImageState>,
    pub flags: ShaderFlags,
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
        ];
        named.iter().map(|(name, value)| format!("const {name} = {value};\n")).collect()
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
            let sampler = if index == 0 { "material_sampler" } else { "effect_sampler" };
            let accessors = Accessors::new(effect, &prefix, sampler, &mut slots);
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
    /// The next slot's state, and its functions `{name}(uv)` and `{name}_level(uv, level)`.
    fn next(&mut self, name: &str, sampler: &str) -> (ImageState, String) {
        let (state, binding) = (self.states.next().copied().unwrap_or_default(), self.binding);
        let (declaration, sample, sample_level) = if state.present {
            self.binding += 1;
            (
                format!("@group(1) @binding({binding}) var image{binding}: texture_2d<f32>;\n"),
                format!("return textureSample(image{binding}, {sampler}, uv);"),
                format!("return textureSampleLevel(image{binding}, {sampler}, uv, level);"),
            )
        } else {
            let derivative = if self.strict { "_ = dpdx(uv); " } else { "" };
            (String::new(), format!("{derivative}return vec4f(1);"), "return vec4f(1);".into())
        };
        let code = format!(
            "{declaration}fn {name}(uv: vec2f) -> vec4f {{ {sample} }}\n\
             fn {name}_level(uv: vec2f, level: f32) -> vec4f {{ {sample_level} }}\n"
        );
        (state, code)
    }
}

/// An effect's generated loader, samplers and choice constants.
struct Accessors {
    code: String,
    /// The names by which the effect's own code calls them.
    names: Vec<String>,
}

impl Accessors {
    fn new(effect: &Effect, prefix: &str, sampler: &str, slots: &mut ImageSlots) -> Accessors {
        let (mut code, mut names, mut fields) = (String::new(), Vec::new(), Vec::new());
        for param in &effect.params {
            if param.ty == ParamType::Image {
                let name = format!("sample_{}", param.name);
                let (state, functions) = slots.next(&format!("{prefix}{name}"), sampler);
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
