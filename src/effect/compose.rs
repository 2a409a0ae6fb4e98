//! Joins the material, a stack of effects and a template into one shader.
//!
//! WGSL has no namespaces, so each effect's top-level names get a prefix. The last effect comes first in the text and
//! keeps its line breaks, so the browser's line numbers are the author's.

use super::tokens::{line_breaks, tokens};
use super::{Effect, HOOKS, Kind, Param, Type};
use crate::text::{concat, digits};
use std::rc::Rc;

/// What a shader knows of an image slot when it is compiled.
#[derive(Clone, Copy, Default)]
pub struct ImageState {
    pub present: bool,
    pub chosen: bool,
    pub alpha_varies: bool,
}

/// Constants of the template.
#[derive(Clone, Copy, Default)]
pub struct Traits {
    pub rigged: bool,
    pub flat: bool,
    pub map_is_opacity: bool,
    pub cuts: bool,
    pub blends: bool,
    pub refracts: bool,
    /// No effect on it eases in or out.
    pub steady: bool,
    /// Its batch has room for one instance, so all pixels read one record.
    pub lone: bool,
}

const TRAIT_NAMES: [&str; 8] = ["RIGGED", "FLAT", "MAP_IS_OPACITY", "CUTS", "BLENDS", "REFRACTS", "STEADY", "LONE"];

/// Group 1's bindings before its images.
const FIRST_IMAGE_BINDING: usize = 5;

/// For each hook: its parameters and its arguments, before the effect's own values.
const SIGNATURES: [(&str, &str); 4] = [
    ("x:ptr<function,Vertex>", "x"),
    ("x:ptr<function,Surface>", "x"),
    ("x:ptr<function,Surface>", "x"),
    ("x:ptr<function,vec4f>,s:Surface", "x,s"),
];

/// All that a surface's shader depends on.
#[derive(Clone, Default)]
pub struct Stack {
    /// The material, then the effects in the order in which they apply.
    pub effects: Vec<Rc<Effect>>,
    /// One for each of their image parameters.
    pub images: Vec<ImageState>,
    pub traits: Traits,
    /// It is shaded at its vertices: see `shaders/core/specks.wgsl`.
    pub specks: bool,
}

/// Appends `pattern` with `$0`, `$1`, … replaced.
fn fill(out: &mut String, pattern: &str, values: &[&str]) {
    let mut rest = pattern;
    while let Some(at) = rest.bytes().position(|byte| byte == b'$') {
        *out += &rest[..at];
        *out += values[usize::from(rest.as_bytes()[at + 1] - b'0')];
        rest = &rest[at + 2..];
    }
    *out += rest;
}

fn boolean(value: bool) -> &'static str {
    if value { "true" } else { "false" }
}

impl Traits {
    fn list(self) -> [bool; 8] {
        [self.rigged, self.flat, self.map_is_opacity, self.cuts, self.blends, self.refracts, self.steady, self.lone]
    }
}

impl Stack {
    /// Equal for stacks that compose to the same text.
    pub fn key(&self) -> Vec<u8> {
        let mut key = self.traits.list().map(u8::from).to_vec();
        key.push(self.specks.into());
        for effect in &self.effects {
            key.extend_from_slice(&effect.hash.to_le_bytes());
        }
        for image in &self.images {
            key.push(u8::from(image.present) | u8::from(image.chosen) << 1 | u8::from(image.alpha_varies) << 2);
        }
        key
    }

    /// Where effect number `index` starts among the stack's rows; for their count, the total.
    pub fn first_row(&self, index: usize) -> usize {
        self.effects[..index].iter().map(|effect| effect.rows).sum()
    }

    /// The whole shader. `declarations` are the frame's structs and constants, among them `ROW_MATERIAL`.
    /// The template can call `material_load`, and with grass `grass_load(record + ROW_GRASS)` and `grass_sample_…`.
    pub fn compose(&self, declarations: &str, template: &str) -> String {
        let mut texts = Vec::new();
        let mut generated = String::new();
        let mut chains = HOOKS.map(|_| String::new());
        let mut slots = Slots { images: self.images.iter(), binding: FIRST_IMAGE_BINDING, specks: self.specks };
        for (index, effect) in self.effects.iter().enumerate() {
            let row = concat(&["(ROW_MATERIAL+", &digits(self.first_row(index)), ")"]);
            let prefix = match (index, effect.kind) {
                (0, _) => "material_".into(),
                (_, Kind::Grass) => {
                    fill(&mut generated, "const ROW_GRASS=$0;", &[&row]);
                    "grass_".into()
                }
                _ => concat(&["e", &digits(index), "_"]),
            };
            let sampler = if index == 0 { "material_sampler" } else { "effect_sampler" };
            let names = accessors(&mut generated, effect, &prefix, sampler, &mut slots);
            texts.push(prefixed(effect, &prefix, &names, &row));
            for (hook, name) in HOOKS.iter().enumerate().filter(|(_, name)| effect.declares(name)) {
                fill(&mut chains[hook], "apply_$0$1($2);", &[&prefix, name, SIGNATURES[hook].1]);
            }
        }
        for (hook, chain) in chains.iter().enumerate() {
            fill(&mut generated, "fn apply_$0($1){$2}", &[HOOKS[hook], SIGNATURES[hook].0, chain]);
        }
        for (name, value) in TRAIT_NAMES.iter().zip(self.traits.list()) {
            fill(&mut generated, "const $0=$1;", &[name, boolean(value)]);
        }
        fill(&mut generated, "const RECORD_ROWS=ROW_MATERIAL+$0;", &[&digits(self.first_row(self.effects.len()))]);

        // Hooks branch on per-instance values and then read textures. A triangle never takes two branches.
        let mut source = String::from("diagnostic(off,derivative_uniformity);");
        for text in texts.iter().rev() {
            fill(&mut source, "$0\n", &[text]);
        }
        let shading = if self.specks { shader!("core/specks") } else { shader!("core/pixels") };
        concat(&[&source, &generated, declarations, shader!("core/mesh"), shader!("core/hooks"), shading, template])
    }
}

struct Slots<'a> {
    images: std::slice::Iter<'a, ImageState>,
    binding: usize,
    specks: bool,
}

/// Writes the effect's loader, samplers and choice constants. Returns the names by which its own code calls them.
fn accessors(out: &mut String, effect: &Effect, prefix: &str, sampler: &str, slots: &mut Slots) -> Vec<String> {
    let mut names = Vec::new();
    let mut fields = String::new();
    for param in &effect.params {
        if param.ty == Type::Image {
            let state = slots.images.next().copied().unwrap_or_default();
            let flags = [state.present, state.chosen, state.alpha_varies].map(boolean);
            fill(&mut fields, "Image($0,$1,$2),", &flags);
            let binding = digits(slots.binding);
            let (function, level) = if slots.specks { ("Level", ",0") } else { ("", "") };
            let values = [prefix, &param.name, &binding, sampler, function, level];
            let pattern = if state.present {
                slots.binding += 1;
                "@group(1)@binding($2)var image$2:texture_2d<f32>;\
                 fn $0sample_$1(uv:vec2f)->vec4f{return textureSample$4(image$2,$3,uv$5);}\
                 fn $0sample_$1_level(uv:vec2f,level:f32)->vec4f{return textureSampleLevel(image$2,$3,uv,level);}"
            } else {
                "fn $0sample_$1(uv:vec2f)->vec4f{return vec4f(1);}\
                 fn $0sample_$1_level(uv:vec2f,level:f32)->vec4f{return vec4f(1);}"
            };
            fill(out, pattern, &values);
            names.extend(["", "_level"].map(|suffix| concat(&["sample_", &param.name, suffix])));
        } else {
            field(&mut fields, param);
        }
        for (index, choice) in param.choices.iter().enumerate() {
            let mut name = String::new();
            for letter in concat(&[&param.name, "_", choice]).chars() {
                name.push(if letter == '-' { '_' } else { letter.to_ascii_uppercase() });
            }
            fill(out, "const $0$1=$2u;", &[prefix, &name, &digits(index)]);
            names.push(name);
        }
    }
    fill(out, "fn $0load(at:u32)->$0Params{", &[prefix]);
    for row in 0..effect.rows {
        fill(out, "let r$0=records[at+$0];", &[&digits(row)]);
    }
    fill(out, "return $0Params($1);}", &[prefix, &fields]);
    names
}

/// The expression that reads a parameter from the rows `r0`, `r1`, ….
fn field(out: &mut String, param: &Param) {
    let mut components = String::new();
    for index in 0..param.components() {
        let (word, pattern) = match param.rate {
            true => (param.word + index * 4, "rate_at_now(r$0),"),
            false => (param.word + index, "bitcast<f32>(r$0[$1]),"),
        };
        fill(&mut components, pattern, &[&digits(word / 4), &digits(word % 4)]);
    }
    let constructor = if param.wgsl_type == "Rate" { "" } else { &param.wgsl_type };
    fill(out, "$0($1),", &[constructor, &components[..components.len() - 1]]);
}

/// The effect's text with its names prefixed. Each hook's caller goes on the hook's own line, so that is where a wrong
/// signature is reported.
fn prefixed(effect: &Effect, prefix: &str, generated: &[String], row: &str) -> String {
    let mut out = String::new();
    let (mut previous, mut in_struct, mut declaration) = ("", false, 0);
    let all = tokens(&effect.source);
    for (index, token) in all.iter().enumerate() {
        let text = token.text;
        if !token.is_code() {
            // Browsers differ from editors on what is a space and what ends a line, so they see only the plainest.
            out.push(' ');
            (0..line_breaks(text)).for_each(|_| out.push('\n'));
            continue;
        }
        if let ("fn", Some(hook)) = (previous, HOOKS.iter().position(|hook| *hook == text)) {
            let mut caller = String::new();
            let pattern = "fn apply_$0$1($2){let weight=effect_weight($4);if weight>0{let before=*x;\
                           $0$1($3,$0load(record+$4));if weight<1{ease_$1(x,before,weight);}}}";
            fill(&mut caller, pattern, &[prefix, text, SIGNATURES[hook].0, SIGNATURES[hook].1, row]);
            out.insert_str(declaration, &caller);
        }
        declaration = out.len();
        let next = || all[index + 1..].iter().find(|next| next.is_code()).map(|next| next.text);
        let is_member = previous == "." || in_struct && next() == Some(":");
        if !is_member && (effect.declares(text) || generated.iter().any(|name| name == text)) {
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
