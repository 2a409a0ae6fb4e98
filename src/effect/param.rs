//! One parameter: its type, and the values that it accepts.

use super::{IMAGES, Layer};
use crate::error::{Error, Result};
use crate::json::Json;
use crate::text::names;
use glam::Vec3;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Type {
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

const TYPE_NAMES: [&str; 8] = ["number", "integer", "vec2", "vec3", "color", "boolean", "choice", "image"];

/// Squares and sums of values this large still fit a float.
const LARGEST: f64 = 1e9;

#[derive(Default)]
pub struct Param {
    pub name: String,
    pub ty: Type,
    /// As the struct writes it.
    pub(super) wgsl_type: String,
    /// It accumulates into a phase.
    pub rate: bool,
    /// An image of colours, stored as sRGB.
    pub srgb: bool,
    pub default: Json,
    /// Where the source has the default's words, in bytes. With none, both ends are where the field starts.
    pub default_at: [usize; 2],
    pub(super) help: String,
    pub(super) unit: String,
    /// The slider's ends.
    pub(super) range: Json,
    /// Hard limits, as written.
    pub(super) limits: [String; 2],
    pub(super) choices: Vec<String>,
    /// A layer for each choice.
    pub(super) layers: Vec<Layer>,
    /// Its first word among the effect's.
    pub word: usize,
}

impl Param {
    /// A parameter that no WGSL file declares.
    pub fn of(ty: Type) -> Param {
        Param { ty, ..Param::default() }
    }

    pub fn at_least(mut self, min: &str) -> Param {
        self.limits[0] = min.into();
        self
    }

    pub fn components(&self) -> usize {
        match self.ty {
            Type::Vec2 => 2,
            Type::Vec3 | Type::Color => 3,
            Type::Image => 0,
            _ => 1,
        }
    }

    pub fn check(&self, value: &Json) -> Result {
        let expected = match (self.ty, value) {
            (Type::Boolean, Json::Bool(_)) => return Ok(()),
            (Type::Boolean, _) => "true or false",
            (Type::Color, _) if linear_color(value).is_some() => return Ok(()),
            (Type::Color, _) => "a hex colour, such as \"#d33a2c\"",
            (Type::Choice, _) => return value.check_choice("choice", &names(&self.choices)),
            (Type::Image, _) => return value.check_source("image", &names(IMAGES.iter().map(|i| i.0).chain(["none"]))),
            (Type::Integer, Json::Number(number)) if number.fract() != 0.0 => "a whole number",
            (_, Json::Number(_)) => return self.check_number(value),
            (Type::Vec2 | Type::Vec3, Json::List(items)) if items.len() == self.components() => {
                return items.iter().try_for_each(|item| self.check_number(item));
            }
            (Type::Vec2, _) => "two numbers, such as [1, 0]",
            (Type::Vec3, _) => "three numbers, such as [0, 1, 0]",
            _ => "a number",
        };
        Err(Error::invalid(&["Expected ", expected, "."]))
    }

    fn check_number(&self, value: &Json) -> Result {
        let Some(number) = value.number().filter(|number| number.abs() <= LARGEST) else {
            return Err(Error::invalid(&["Expected a number between -1e9 and 1e9."]));
        };
        let [min, max] = &self.limits;
        if !min.is_empty() && decimal(min).is_some_and(|min| number < min) {
            return Err(Error::invalid(&["Expected ", min, " or more."]));
        }
        if !max.is_empty() && decimal(max).is_some_and(|max| number > max) {
            return Err(Error::invalid(&["Expected ", max, " or less."]));
        }
        Ok(())
    }

    pub(super) fn describe(&self) -> Json {
        let mut schema = Json::map([
            ("name", self.name.as_str().into()),
            ("type", TYPE_NAMES[self.ty as usize].into()),
            ("help", self.help.as_str().into()),
            ("default", self.default.clone()),
        ]);
        // Merging leaves out what is null.
        schema.merge(&Json::map([
            ("range", self.range.clone()),
            ("min", decimal(&self.limits[0]).into()),
            ("max", decimal(&self.limits[1]).into()),
            ("unit", (!self.unit.is_empty()).then_some(self.unit.as_str()).into()),
            ("choices", (self.ty == Type::Choice).then(|| Json::texts(&self.choices)).into()),
            ("rate", self.rate.then_some(true).into()),
        ]));
        schema
    }
}

impl Json {
    /// Three numbers.
    pub fn point(&self) -> Result<Vec3> {
        // Every moved object comes through here, and only a fault needs a `Param` to word it.
        let is_sound = |item: &Json| item.number().is_some_and(|number| number.abs() <= LARGEST);
        if self.items().len() == 3 && self.items().iter().all(is_sound) {
            return Ok(self.vec3(0.0));
        }
        let list = if self.number().is_some() { &Json::Null } else { self };
        Param::of(Type::Vec3).check(list).map(|()| self.vec3(0.0))
    }

    /// It is one of the `known` names.
    pub fn check_choice(&self, what: &str, known: &[&str]) -> Result {
        let Some(name) = self.text() else { return Err(Error::invalid(&["Expected a name in quotes."])) };
        if known.contains(&name) { Ok(()) } else { Err(Error::unknown(what, name, known)) }
    }

    /// It is a built-in name, or has the dot, slash or colon of a URL or `asset:NAME`.
    pub fn check_source(&self, what: &str, built_in: &[&str]) -> Result {
        let is_external = |name: &str| name.bytes().any(|byte| b"./:".contains(&byte));
        if self.text().is_some_and(is_external) { Ok(()) } else { self.check_choice(what, built_in) }
    }
}

/// From three or six hex digits of sRGB.
pub fn linear_color(value: &Json) -> Option<Vec3> {
    let text = value.text()?.as_bytes();
    let digits = text.strip_prefix(b"#").unwrap_or(text);
    let width = [3, 6].contains(&digits.len()).then_some(digits.len() / 3)?;
    let mut color = Vec3::ZERO;
    for channel in 0..3 {
        let digit = |at: usize| char::from(digits[channel * width + at]).to_digit(16);
        let value = (digit(0)? * 16 + digit(width - 1)?) as f32 / 255.0;
        color[channel] = if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) };
    }
    Some(color)
}

/// A number such as `-0.25`, `1e-3` or WGSL's `2.0f`. The standard parser's tables would be a tenth of the download.
pub fn decimal(text: &str) -> Option<f64> {
    // Also with the minus sign of typeset text.
    let (sign, mut rest) = match text.as_bytes() {
        [b'-', rest @ ..] | [0xe2, 0x88, 0x92, rest @ ..] => (-1.0, rest),
        [b'+', rest @ ..] | rest => (1.0, rest),
    };
    let (mut value, mut places, mut exponent) = (None, None, 0.0);
    while let [byte, tail @ ..] = rest {
        rest = tail;
        match byte {
            b'.' if places.is_none() => places = Some(0.0),
            b'0'..=b'9' => {
                value = Some(value.unwrap_or(0.0) * 10.0 + f64::from(byte - b'0'));
                places = places.map(|places| places + 1.0);
            }
            b'f' | b'u' | b'i' if tail.is_empty() => {}
            b'e' | b'E' if tail.len() < 5 => {
                exponent = decimal(&text[text.len() - tail.len()..])?;
                break;
            }
            _ => return None,
        }
    }
    let power: f64 = exponent - places.unwrap_or(0.0);
    let scale = (0..(power.abs() as u32).min(400)).fold(1.0, |scale, _| scale * 10.0);
    Some(sign * if power < 0.0 { value? / scale } else { value? * scale })
}
