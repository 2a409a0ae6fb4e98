//! An effect's doc comments: the help text, and the annotations that say what a struct cannot.

use super::layer::Layer;
use super::param::{Param, ParamType};
use super::schema::{Effect, Factor, Kind};
use super::tokens::is_space;
use crate::assets::BUILT_IN_IMAGES;
use crate::error::{Fault, SourceFault, check_name};
use serde_json::Value;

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

pub fn lookup<T: Copy>(what: &'static str, table: &[(&str, T)], name: &str) -> Result<T, Fault> {
    let found = table.iter().find(|(own, _)| *own == name);
    found.map(|(_, value)| *value).ok_or_else(|| Fault::unknown(what, name, table.iter().map(|(name, _)| *name)))
}

/// A finite number such as `-0.25`, `1e-3` or WGSL's `2.0f`, also with the minus sign of typeset text.
fn parse_number(word: &str) -> Option<f64> {
    let digits = word.strip_suffix(['f', 'u', 'i']).unwrap_or(word).replace('−', "-");
    digits.parse().ok().filter(|number: &f64| number.is_finite())
}

fn parse_factor(word: &str) -> Factor {
    parse_number(word).map_or_else(|| Factor::Named(word.into()), |number| Factor::Constant(number as f32))
}

fn append_words(text: &mut String, words: &str) {
    if !text.is_empty() && !words.is_empty() {
        text.push(' ');
    }
    *text += words;
}

fn split(text: &str, is_gap: fn(char) -> bool) -> impl Iterator<Item = &str> {
    text.split(is_gap).filter(|word| !word.is_empty())
}

impl Field<'_> {
    /// Reads the default, and fills in what the annotations left out.
    pub fn finish(self) -> Result<Param, Fault> {
        let Field { mut param, default } = self;
        if param.wgsl_type == "u32" {
            param.min.get_or_insert(0.0);
        }
        if param.ty == ParamType::Vec3 && default.first().is_some_and(|word| word.starts_with('#')) {
            param.ty = ParamType::Color;
        }
        param.default = match (param.ty, &default[..]) {
            (ParamType::Image, [] | ["none"]) => return Ok(param),
            (ParamType::Image, [name]) => {
                // A file named here would be hidden from what asks consent for a link and packs its files.
                check_name(
                    "built-in image",
                    name,
                    &BUILT_IN_IMAGES.iter().map(|image| image.name).collect::<Vec<_>>(),
                )?;
                (*name).into()
            }
            (ParamType::Color, []) => "#ffffff".into(),
            (ParamType::Choice, []) => param.choices[0].as_str().into(),
            (ParamType::Color | ParamType::Choice, [word]) => (*word).into(),
            (ParamType::Boolean, [] | ["false"]) => false.into(),
            (ParamType::Boolean, ["true"]) => true.into(),
            (_, []) => {
                let low = param.range.map_or(0.0, |[low, _]| low);
                let low = if param.ty == ParamType::Integer { low.ceil() } else { low };
                low.max(param.min.unwrap_or(low)).min(param.max.unwrap_or(f64::MAX)).into()
            }
            (_, [word]) => parse_number(word).into(),
            (_, words) => words.iter().map(|word| parse_number(word)).collect(),
        };
        if let (ParamType::Vec2 | ParamType::Vec3, Value::Number(_)) = (param.ty, &param.default) {
            param.default = vec![param.default.clone(); param.component_count()].into();
        }
        param.default_value = param.parse(&param.default).map_err(|fault| SourceFault::BadDefault(fault.into()))?;
        Ok(param)
    }
}

/// One line of a doc comment: prose, then annotations. `field` is the one that it is about, if any.
pub fn read_comment<'a>(effect: &mut Effect, text: &'a str, mut field: Option<&mut Field<'a>>) -> Result<(), Fault> {
    let mut prose = String::new();
    let mut words = Vec::new();
    for word in split(text, is_space) {
        if words.is_empty() && !word.starts_with('@') {
            append_words(&mut prose, word);
        } else {
            // `@range(0, 1)` is `@range 0 1`.
            words.extend(split(word, |c| matches!(c, ',' | '(' | ')' | '[' | ']' | '"')));
        }
    }
    for annotation in words.chunk_by(|_, next| !next.starts_with('@')) {
        annotate(effect, annotation[0], &annotation[1..], field.as_deref_mut())?;
    }
    match field {
        Some(field) => append_words(&mut field.param.help, &prose),
        None if effect.title.is_empty() => effect.title = prose,
        None => append_words(&mut effect.description, &prose),
    }
    Ok(())
}

fn annotate<'a>(effect: &mut Effect, key: &str, words: &[&'a str], field: Option<&mut Field<'a>>) -> Result<(), Fault> {
    let numbers: Option<Vec<f64>> = words.iter().map(|word| parse_number(word)).collect();
    match (key, words, numbers.as_deref(), field) {
        ("@reach", [_, ..], ..) => {
            effect.code.reach.push(split(&words.concat(), |c| c == '*').map(parse_factor).collect())
        }
        ("@kind", [kind], _, None) => effect.kind = lookup("kind", &Kind::NAMES, kind)?,
        ("@layer", [layer], _, None) => effect.code.layer = lookup("layer", &Layer::NAMES, layer)?,
        ("@casts", [name], _, None) => effect.code.casts = Some(name.to_string()),
        ("@stops", [name], _, None) => effect.code.stops = Some(name.to_string()),
        ("@subdivide", [], _, None) => effect.code.subdivide = true,
        ("@needsMap", [], _, None) => effect.needs_map = true,
        ("@default", [_, ..], _, Some(field)) => field.default = words.to_vec(),
        ("@range", _, Some(&[low, high]), Some(field)) if low < high => field.param.range = Some([low, high]),
        ("@min", _, Some(&[min]), Some(field)) => field.param.min = Some(min),
        ("@max", _, Some(&[max]), Some(field)) => field.param.max = Some(max),
        ("@unit", [unit], _, Some(field)) => field.param.unit = Some(unit.to_string()),
        ("@color", [], _, Some(field)) => field.param.srgb = true,
        ("@choices", [_, ..], _, Some(field)) if field.param.wgsl_type == "u32" => {
            check_choices(words)?;
            field.param.ty = ParamType::Choice;
            field.param.choices = words.iter().map(|word| word.to_string()).collect();
        }
        ("@layers", _, _, Some(field)) => {
            for layer in words {
                field.param.layers.push(lookup("layer", &Layer::NAMES, layer)?);
            }
        }
        _ => {
            check_name("annotation", key, &ANNOTATIONS)?;
            return Err(SourceFault::BadAnnotation(key.into()).into());
        }
    }
    Ok(())
}

/// Each choice becomes part of a constant's name, in capitals.
fn check_choices(choices: &[&str]) -> Result<(), SourceFault> {
    for (index, choice) in choices.iter().enumerate() {
        let is_name = choice.chars().all(|c| c.is_ascii_alphanumeric() || !c.is_ascii() || c == '_' || c == '-');
        if !is_name || choices[..index].iter().any(|other| other.eq_ignore_ascii_case(choice)) {
            return Err(SourceFault::BadChoices);
        }
    }
    Ok(())
}
