//! Doc comments: the help text, and the annotations that say what a struct cannot.

use super::param::decimal;
use super::tokens::is_space;
use super::{Effect, IMAGES, KINDS, LAYERS, Param, Type};
use crate::error::{Error, Result};
use crate::json::Json;
use crate::text::{concat, names};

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

/// A parameter that is still being read.
pub struct Field<'a> {
    pub param: Param,
    /// As written. What the words mean depends on annotations that may come later.
    pub default: Vec<&'a str>,
}

pub fn lookup<T: Copy>(what: &str, table: &[(&str, T)], name: &str) -> Result<T> {
    let found = table.iter().find(|entry| entry.0 == name);
    found.map(|entry| entry.1).ok_or_else(|| Error::unknown(what, name, &names(table.iter().map(|entry| entry.0))))
}

fn append(text: &mut String, words: &str) {
    if !text.is_empty() && !words.is_empty() {
        text.push(' ');
    }
    *text += words;
}

fn split<'a>(text: &'a str, is_gap: &dyn Fn(char) -> bool) -> Vec<&'a str> {
    text.split(is_gap).filter(|word| !word.is_empty()).collect()
}

fn strings(words: &[&str]) -> Vec<String> {
    words.iter().map(|word| word.to_string()).collect()
}

fn numbers(words: &[&str]) -> Json {
    Json::List(words.iter().map(|word| decimal(word).into()).collect())
}

impl Field<'_> {
    /// Reads the default, and fills in what the annotations left out.
    pub fn finish(self) -> Result<Param> {
        let Field { mut param, default } = self;
        if param.wgsl_type == "u32" && param.limits[0].is_empty() {
            param.limits[0] = "0".into();
        }
        if param.ty == Type::Vec3 && default.first().is_some_and(|word| word.starts_with('#')) {
            param.ty = Type::Color;
        }
        let [min, max] = [&param.limits[0], &param.limits[1]].map(|limit| decimal(limit));
        param.default = match (param.ty, &default[..]) {
            (Type::Image, [] | ["none"]) => return Ok(param),
            (Type::Image, [name]) => {
                // A file named here would be hidden from what asks consent for a link and packs its files.
                lookup("built-in image", IMAGES, name)?;
                (*name).into()
            }
            (Type::Color, []) => "#ffffff".into(),
            (Type::Choice, []) => param.choices[0].as_str().into(),
            (Type::Color | Type::Choice, [word]) => (*word).into(),
            (Type::Boolean, [] | ["false"] | ["true"]) => matches!(default[..], ["true"]).into(),
            (_, []) => {
                let low = param.range.at(0).number().unwrap_or(0.0);
                let low = if param.ty == Type::Integer { low.ceil() } else { low };
                low.max(min.unwrap_or(low)).min(max.unwrap_or(f64::MAX)).into()
            }
            (_, [word]) => decimal(word).into(),
            _ => numbers(&default),
        };
        if let (Type::Vec2 | Type::Vec3, Json::Number(_)) = (param.ty, &param.default) {
            param.default = Json::List(vec![param.default.clone(); param.components()]);
        }
        param.check(&param.default).map_err(|error| Error::invalid(&["Bad @default. ", &error.message]))?;
        Ok(param)
    }
}

impl Effect {
    /// One line of a doc comment: prose, then annotations. `field` is the one that it is about, if any.
    pub(super) fn read_comment<'a>(&mut self, text: &'a str, mut field: Option<&mut Field<'a>>) -> Result {
        let mut prose = String::new();
        let mut words = Vec::new();
        for word in split(text, &is_space) {
            if words.is_empty() && !word.starts_with('@') {
                append(&mut prose, word);
            } else {
                // `@range(0, 1)` is `@range 0 1`.
                words.extend(split(word, &|c| matches!(c, ',' | '(' | ')' | '[' | ']' | '"')));
            }
        }
        let mut rest = &words[..];
        while let [key, tail @ ..] = rest {
            let arguments;
            (arguments, rest) = tail.split_at(tail.iter().take_while(|word| !word.starts_with('@')).count());
            self.annotate(key, arguments, field.as_deref_mut())?;
        }
        match field {
            Some(field) => append(&mut field.param.help, &prose),
            None if self.title.is_empty() => self.title = prose,
            None => append(&mut self.description, &prose),
        }
        Ok(())
    }

    fn annotate<'a>(&mut self, key: &str, arguments: &[&'a str], field: Option<&mut Field<'a>>) -> Result {
        let numeric = arguments.iter().all(|word| decimal(word).is_some_and(f64::is_finite));
        let (param, default) = field.map(|field| (&mut field.param, &mut field.default)).unzip();
        match (key, arguments, param) {
            ("@reach", [_, ..], _) => self.reach.push(strings(&split(&concat(arguments), &|c| c == '*'))),
            ("@kind", [kind], None) => self.kind = lookup("kind", &KINDS, kind)?,
            ("@layer", [layer], None) => self.layer = lookup("layer", &LAYERS, layer)?,
            ("@casts", [name], None) => self.casts = name.to_string(),
            ("@stops", [name], None) => self.stops = name.to_string(),
            ("@subdivide", [], None) => self.subdivide = true,
            ("@needsMap", [], None) => self.needs_map = true,
            ("@default", [_, ..], Some(_)) => *default.unwrap() = arguments.to_vec(),
            ("@range", [low, high], Some(param)) if numeric && decimal(low) < decimal(high) => {
                param.range = numbers(arguments)
            }
            ("@min" | "@max", [limit], Some(param)) if numeric => {
                param.limits[usize::from(key == "@max")] = limit.to_string();
            }
            ("@unit", [unit], Some(param)) => param.unit = unit.to_string(),
            ("@color", [], Some(param)) => param.srgb = true,
            ("@choices", [_, ..], Some(param)) if param.wgsl_type == "u32" => {
                // Each becomes part of a constant's name, in capitals.
                for (index, choice) in arguments.iter().enumerate() {
                    let is_name = choice.bytes().all(|b| b.is_ascii_alphanumeric() || b > 127 || b"_-".contains(&b));
                    if !is_name || arguments[..index].iter().any(|other| other.eq_ignore_ascii_case(choice)) {
                        return Err(Error::invalid(&["Give each choice its own name, of letters and digits."]));
                    }
                }
                param.ty = Type::Choice;
                param.choices = strings(arguments);
            }
            ("@layers", _, Some(param)) => {
                for layer in arguments {
                    param.layers.push(lookup("layer", &LAYERS, layer)?);
                }
            }
            _ => {
                Json::from(key).check_choice("annotation", &ANNOTATIONS)?;
                let example = "as in `/// @default 0.5 @range 0 1` above a field.";
                return Err(Error::invalid(&[key, " is out of place or has the wrong values. Write it ", example]));
            }
        }
        Ok(())
    }
}
