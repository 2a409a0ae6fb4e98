//! Reads an effect's schema from its source. Whether the WGSL itself is sound is the browser's to say.

use super::param::decimal;
use super::tokens::{Kind as TokenKind, Token, tokens};
use super::{Effect, HOOKS, KINDS, Kind, LAYERS, Param, Type};
use crate::error::{Error, Result};
use crate::json::Json;

const LARGEST_SOURCE: usize = 64 << 10;

const FIELD_TYPES: [(&str, Type); 12] = [
    ("f32", Type::Number),
    ("u32", Type::Integer),
    ("i32", Type::Integer),
    ("bool", Type::Boolean),
    ("vec2f", Type::Vec2),
    ("vec3f", Type::Vec3),
    ("vec2<f32>", Type::Vec2),
    ("vec3<f32>", Type::Vec3),
    ("Color", Type::Color),
    ("Rate", Type::Number),
    ("Rate2", Type::Vec2),
    ("Image", Type::Image),
];

const ANNOTATIONS: [&str; 15] = [
    "@stops",
    "@color",
    "@reach",
    "@kind",
    "@layer",
    "@casts",
    "@subdivide",
    "@needsMap",
    "@default",
    "@range",
    "@min",
    "@max",
    "@unit",
    "@choices",
    "@layers",
];

fn at_line(mut error: Box<Error>, line: usize) -> Box<Error> {
    error.code = "shader";
    error.line = line;
    error
}

fn lookup<T: Copy>(what: &str, table: &[(&str, T)], name: &str) -> Result<T> {
    let found = table.iter().find(|entry| entry.0 == name);
    found.map(|entry| entry.1).ok_or_else(|| Error::unknown(what, name, &mut table.iter().map(|entry| entry.0)))
}

fn append(text: &mut String, words: &str) {
    if !text.is_empty() && !words.is_empty() {
        text.push(' ');
    }
    *text += words;
}

impl Effect {
    /// A user's effect: the same form as a built-in surface effect.
    pub fn parse_custom(source: &str) -> Result<Effect> {
        if source.len() > LARGEST_SOURCE {
            return Err(Error::limit("64 KB for a custom effect", "Shorten its source"));
        }
        let effect = Effect::parse(source)?;
        if effect.kind != Kind::Surface {
            return Err(at_line(Error::invalid(&["Only surface effects can be custom. Remove @kind."]), 1));
        }
        Ok(effect)
    }

    pub fn parse(source: &str) -> Result<Effect> {
        let source = source.strip_prefix('\u{feff}').unwrap_or(source);
        let hash = source.bytes().fold(0, |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
        let mut effect = Effect { source: source.into(), hash, ..Effect::default() };
        let all = tokens(source);
        let (mut depth, mut previous, mut line) = (0, "", 1);
        for (index, token) in all.iter().enumerate() {
            line = token.line;
            match (token.kind, token.text) {
                (TokenKind::Comment, text) => {
                    if let Some(text) = text.strip_prefix("//!") {
                        effect.read_comment(text, None).map_err(|error| at_line(error, line))?;
                    }
                    continue;
                }
                (TokenKind::Space, _) => continue,
                (_, "{") if depth == 0 && previous == "Params" => {
                    effect.read_fields(&all[index + 1..])?;
                    depth += 1;
                }
                (_, "{" | "(") => depth += 1,
                (_, "}" | ")") => depth -= 1,
                (_, "@" | "override" | "enable" | "uniform" | "storage") if depth == 0 => {
                    let message = "An effect has no bindings or entry points of its own. Add a field to Params.";
                    return Err(at_line(Error::invalid(&[message]), line));
                }
                (TokenKind::Word, name) => {
                    if depth == 0 && ["fn", "struct", "const", "alias", "var"].contains(&previous) {
                        if name == "private" {
                            continue;
                        }
                        effect.names.push(name.into());
                    }
                    effect.cuts |= ["coverage", "discard", "cut"].contains(&name);
                    effect.needs_pixels |=
                        ["dpd", "fwidth", "textureSample"].iter().any(|start| name.starts_with(start));
                    effect.reads_color |= name == "scene_color";
                    effect.reads_depth |= ["scene_color", "scene_depth", "scene_pixel"].contains(&name);
                    effect.reads_clock |= name == "clock";
                    effect.reads_travel |= name == "travelled";
                }
                _ if previous == "var" => continue,
                _ => {}
            }
            previous = token.text;
        }
        if depth > 0 {
            return Err(at_line(Error::invalid(&["A bracket is still open at the end. Close it."]), line));
        }
        if !effect.declares("Params") {
            return Err(at_line(Error::invalid(&["An effect needs a `struct Params` with at least one field."]), 1));
        }
        effect.moves = effect.declares(HOOKS[0]);
        effect.check_references().map_err(|error| at_line(error, 1))?;
        effect.lay_out();
        Ok(effect)
    }

    /// From just inside the struct's opening brace.
    fn read_fields(&mut self, tokens: &[Token]) -> Result {
        let mut comments: Vec<Token> = Vec::new();
        let mut field: Vec<Token> = Vec::new();
        for token in tokens {
            match (token.kind, token.text) {
                (TokenKind::Comment, text) if text.starts_with("///") => comments.push(*token),
                (TokenKind::Comment | TokenKind::Space, _) => {}
                (_, "," | "}") => {
                    if let Some(first) = field.first() {
                        let on_line = |error| at_line(error, first.line);
                        let mut param = self.declare(&field).map_err(on_line)?;
                        for comment in &comments {
                            self.read_comment(&comment.text[3..], Some(&mut param))
                                .map_err(|error| at_line(error, comment.line))?;
                        }
                        self.add(param).map_err(on_line)?;
                    }
                    if token.text == "}" {
                        break;
                    }
                    comments.clear();
                    field.clear();
                }
                _ => field.push(*token),
            }
        }
        Ok(())
    }

    fn declare(&self, field: &[Token]) -> Result<Param> {
        let [name, Token { text: ":", .. }, ty @ ..] = field else {
            return Err(Error::invalid(&["Write a field as `name: f32,`."]));
        };
        if ty.iter().any(|token| token.text == ":") {
            return Err(Error::invalid(&["Put a comma after this field."]));
        }
        // A name that WGSL reserves, such as `loop`, is written with an underscore after it.
        let name = name.text.strip_suffix('_').unwrap_or(name.text);
        if ["when", "parts"].contains(&name) || self.param(name).is_some() {
            return Err(Error::invalid(&["The name \"", name, "\" is taken. Choose another."]));
        }
        let wgsl_type: String = ty.iter().map(|token| token.text).collect();
        let ty = lookup("type", &FIELD_TYPES, &wgsl_type)?;
        Ok(Param { name: name.into(), ty, rate: wgsl_type.starts_with("Rate"), wgsl_type, ..Param::default() })
    }

    /// Fills in what the annotations left out.
    fn add(&mut self, mut param: Param) -> Result {
        if param.wgsl_type == "u32" && param.limits[0].is_empty() {
            param.limits[0] = "0".into();
        }
        if param.default.is_null() {
            param.default = match param.ty {
                Type::Color => "#ffffff".into(),
                Type::Boolean => false.into(),
                Type::Choice => param.choices[0].as_str().into(),
                Type::Image => Json::Null,
                _ => param.range.at(0).or(&Json::Number(0.0)).clone(),
            };
        }
        if let (Type::Vec2 | Type::Vec3, Json::Number(_)) = (param.ty, &param.default) {
            param.default = Json::List(vec![param.default.clone(); param.components()]);
        }
        if !param.default.is_null() {
            param.check(&param.default).map_err(|error| Error::invalid(&["Bad @default. ", &error.message]))?;
        }
        self.params.push(param);
        Ok(())
    }

    /// One line of a doc comment: prose, then annotations. `param` is the field that it is about, if any.
    fn read_comment(&mut self, text: &str, mut param: Option<&mut Param>) -> Result {
        let words: Vec<&str> = text.split([' ', '\t']).filter(|word| !word.is_empty()).collect();
        let mut prose = String::new();
        let mut rest = &words[..];
        while let [word, tail @ ..] = rest {
            rest = tail;
            if word.starts_with('@') {
                let arguments;
                (arguments, rest) = tail.split_at(tail.iter().take_while(|word| !word.starts_with('@')).count());
                self.annotate(word, arguments, param.as_deref_mut())?;
            } else {
                append(&mut prose, word);
            }
        }
        match param {
            Some(param) => append(&mut param.help, &prose),
            None if self.title.is_empty() => self.title = prose,
            None => append(&mut self.description, &prose),
        }
        Ok(())
    }

    fn annotate(&mut self, key: &str, arguments: &[&str], param: Option<&mut Param>) -> Result {
        let value = |word: &&str| match *word {
            "true" | "false" => Json::Bool(*word == "true"),
            _ => decimal(word).map_or_else(|| Json::from(*word), Json::Number),
        };
        let numeric = arguments.iter().all(|word| decimal(word).is_some());
        let strings = |words: &[&str]| words.iter().map(|word| word.to_string()).collect::<Vec<_>>();
        match (key, arguments, param) {
            ("@reach", [_, ..], _) => {
                let product = arguments.concat();
                self.reach.push(strings(&product.split('*').collect::<Vec<_>>()));
            }
            ("@kind", [kind], None) => self.kind = lookup("kind", &KINDS, kind)?,
            ("@layer", [layer], None) => self.layer = lookup("layer", &LAYERS, layer)?,
            ("@casts", [name], None) => self.casts = name.to_string(),
            ("@stops", [name], None) => self.stops = name.to_string(),
            ("@subdivide", [], None) => self.subdivide = true,
            ("@needsMap", [], None) => self.needs_map = true,
            ("@default", [word], Some(param)) => {
                if param.ty == Type::Vec3 && word.starts_with('#') {
                    param.ty = Type::Color;
                }
                param.default = value(word);
            }
            ("@default", [_, ..], Some(param)) => param.default = Json::List(arguments.iter().map(value).collect()),
            ("@range", [_, _], Some(param)) if numeric => {
                param.range = Json::List(arguments.iter().map(value).collect())
            }
            ("@min" | "@max", [limit], Some(param)) if numeric => {
                param.limits[usize::from(key == "@max")] = limit.to_string();
            }
            ("@unit", [unit], Some(param)) => param.unit = unit.to_string(),
            ("@color", [], Some(param)) => param.srgb = true,
            ("@choices", [_, ..], Some(param)) if param.wgsl_type == "u32" => {
                param.ty = Type::Choice;
                param.choices = strings(arguments);
            }
            ("@layers", _, Some(param)) => {
                for layer in arguments {
                    param.layers.push(lookup("layer", &LAYERS, layer)?);
                }
            }
            _ => {
                Json::from(key).check_choice("annotation", &mut ANNOTATIONS.into_iter())?;
                let example = "as in `/// @default 0.5 @range 0 1` above a field.";
                return Err(Error::invalid(&[key, " is out of place or has the wrong values. Write it ", example]));
            }
        }
        Ok(())
    }

    fn check_references(&self) -> Result {
        let factors = self.reach.iter().flatten().filter(|factor| *factor != "size" && decimal(factor).is_none());
        for name in factors.chain([&self.casts, &self.stops]).filter(|name| !name.is_empty()) {
            Json::from(name.as_str()).check_choice("parameter", &mut self.params.iter().map(|p| p.name.as_str()))?;
        }
        Ok(())
    }

    /// Two words for the effect's weights, then the plain values in order, then a row for each rate.
    fn lay_out(&mut self) {
        let mut word: usize = 2;
        for (rate, width) in [(false, 1), (true, 4)] {
            for param in self.params.iter_mut().filter(|param| param.rate == rate) {
                param.word = word;
                word += param.components() * width;
            }
            word = word.next_multiple_of(4);
        }
        self.rows = word / 4;
    }
}
