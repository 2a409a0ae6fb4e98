//! One parameter: its type, and the values that it accepts.

use super::layer::Layer;
use crate::assets::{BUILT_IN_IMAGES, ImageRef};
use crate::error::{Fault, check_name};
use crate::limits::MAX_NUMBER;
use glam::{DVec3, Vec3};
use serde::Serialize;
use serde_json::Value;
use std::ops::Range;
use std::rc::Rc;
use ts_rs::TS;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ParamType {
    #[default]
    Number,
    Integer,
    Vec2,
    Vec3,
    Color,
    Boolean,
    Choice,
    Image,
}

#[derive(Debug, Default, Serialize, TS)]
#[ts(optional_fields)]
pub struct Param {
    pub name: Rc<str>,
    #[serde(rename = "type")]
    pub ty: ParamType,
    pub help: String,
    #[ts(type = "number | number[] | string | boolean | null")]
    pub default: Value,
    /// A slider's ends: a suggestion.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub range: Option<[f64; 2]>,
    /// Lower values are refused.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min: Option<f64>,
    /// Higher values are refused.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unit: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<_>")]
    pub choices: Vec<String>,
    /// It accumulates: changing it makes no jump.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[ts(as = "Option<_>")]
    pub rate: bool,
    /// An image of colours, stored as sRGB.
    #[serde(skip)]
    pub srgb: bool,
    /// Its first word among the effect's, in an instance's record.
    #[serde(skip)]
    pub word: usize,
    #[serde(skip)]
    pub(super) default_value: ParamValue,
    /// Where the source has the default's words, in bytes. Without any, it is empty and where the field starts.
    #[serde(skip)]
    pub(super) default_span: Range<usize>,
    /// As the struct writes it.
    #[serde(skip)]
    pub(super) wgsl_type: String,
    /// A layer for each choice.
    #[serde(skip)]
    pub(super) layers: Vec<Layer>,
}

/// A value that a parameter has accepted.
#[derive(Clone, Debug, PartialEq)]
pub enum ParamValue {
    Number(f64),
    Vector(DVec3),
    /// In linear light.
    Color(Vec3),
    Boolean(bool),
    /// The choice's place in the list.
    Choice(usize),
    Image(Option<ImageRef>),
}

impl Default for ParamValue {
    fn default() -> ParamValue {
        ParamValue::Image(None)
    }
}

impl ParamValue {
    /// As the shader reads it. A single value stands for all three components.
    pub fn components(&self) -> DVec3 {
        match *self {
            ParamValue::Number(number) => DVec3::splat(number),
            ParamValue::Vector(vector) => vector,
            ParamValue::Color(color) => color.as_dvec3(),
            ParamValue::Boolean(flag) => DVec3::splat(flag.into()),
            ParamValue::Choice(index) => DVec3::splat(index as f64),
            ParamValue::Image(_) => DVec3::ZERO,
        }
    }
}

impl Param {
    /// A parameter that no WGSL file declares, for checking the document's other values.
    pub fn of(ty: ParamType, min: Option<f64>) -> Param {
        Param { ty, min, ..Param::default() }
    }

    pub fn component_count(&self) -> usize {
        match self.ty {
            ParamType::Vec2 => 2,
            ParamType::Vec3 | ParamType::Color => 3,
            ParamType::Image => 0,
            _ => 1,
        }
    }

    /// Checks a value from the document, and gives it its type.
    pub fn parse(&self, value: &Value) -> Result<ParamValue, Fault> {
        use ParamType::*;
        match (self.ty, value) {
            (Boolean, _) => value.as_bool().map(ParamValue::Boolean).ok_or(Fault::Expected("true or false")),
            (Color, _) => {
                let color = value.as_str().and_then(parse_color);
                color.map(ParamValue::Color).ok_or(Fault::Expected("a hex colour, such as \"#d33a2c\""))
            }
            (Choice, Value::String(name)) => {
                let unknown = || Fault::unknown("choice", name, self.choices.iter().map(String::as_str));
                self.choices.iter().position(|choice| choice == name).map(ParamValue::Choice).ok_or_else(unknown)
            }
            (Image, Value::String(source)) if source == "none" => Ok(ParamValue::Image(None)),
            (Image, Value::String(source)) => {
                let names: Vec<&str> = BUILT_IN_IMAGES.iter().map(|image| image.name).chain(["none"]).collect();
                check_source("image", source, &names).map(|()| ParamValue::Image(Some(ImageRef::Named(source.clone()))))
            }
            (Choice | Image, _) => Err(Fault::Expected("a name in quotes")),
            (Integer, _) if value.as_f64().is_some_and(|number| number.fract() != 0.0) => {
                Err(Fault::Expected("a whole number"))
            }
            (_, Value::Number(_)) => self.parse_number(value).map(ParamValue::Number),
            (Vec2 | Vec3, Value::Array(items)) if items.len() == self.component_count() => {
                let mut vector = DVec3::ZERO;
                for (axis, item) in items.iter().enumerate() {
                    vector[axis] = self.parse_number(item)?;
                }
                Ok(ParamValue::Vector(vector))
            }
            (Vec2, _) => Err(Fault::Expected("two numbers, such as [1, 0]")),
            (Vec3, _) => Err(Fault::Expected(THREE_NUMBERS)),
            (Number | Integer, _) => Err(Fault::Expected("a number")),
        }
    }

    fn parse_number(&self, value: &Value) -> Result<f64, Fault> {
        match (parse_number(value)?, self.min, self.max) {
            (number, Some(min), _) if number < min => Err(Fault::TooSmall { min }),
            (number, _, Some(max)) if number > max => Err(Fault::TooLarge { max }),
            (number, ..) => Ok(number),
        }
    }
}

const THREE_NUMBERS: &str = "three numbers, such as [0, 1, 0]";

fn parse_number(value: &Value) -> Result<f64, Fault> {
    match value.as_f64() {
        Some(number) if number.abs() <= MAX_NUMBER => Ok(number),
        _ => Err(Fault::NotANumber),
    }
}

/// Exactly three numbers.
pub fn parse_point(value: &Value) -> Result<Vec3, Fault> {
    let Some([x, y, z]) = value.as_array().map(Vec::as_slice) else { return Err(Fault::Expected(THREE_NUMBERS)) };
    Ok(DVec3::new(parse_number(x)?, parse_number(y)?, parse_number(z)?).as_vec3())
}

/// A model's or an image's source is a built-in name, or has the dot, slash or colon of a URL or `asset:NAME`.
pub fn check_source(what: &'static str, source: &str, built_in: &[&str]) -> Result<(), Fault> {
    if source.contains(['.', '/', ':']) { Ok(()) } else { check_name(what, source, built_in) }
}

/// Three or six hex digits of sRGB, with or without `#`, to linear light.
pub fn parse_color(text: &str) -> Option<Vec3> {
    let digits = text.strip_prefix('#').unwrap_or(text);
    // Unlike a colour, a number may start with a sign.
    let number = u32::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))?;
    match digits.len() {
        3 => Some(linear_from_srgb([8, 4, 0].map(|shift| (number >> shift & 15) as u8 * 17))),
        6 => Some(linear_from_srgb([16, 8, 0].map(|shift| (number >> shift) as u8))),
        _ => None,
    }
}

pub fn linear_from_srgb(bytes: [u8; 3]) -> Vec3 {
    let decode = |value: f32| if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) };
    bytes.map(|byte| decode(f32::from(byte) / 255.0)).into()
}
