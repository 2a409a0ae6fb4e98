//! An effect's values, and the words that they become in an instance's record.

use super::param::{decimal, linear_color};
use super::{Effect, Layer, Param, Type};
use crate::json::Json;
use glam::Vec3;

/// What was set, over what the model sets, over the defaults.
#[derive(Clone, Copy)]
pub struct Values<'a> {
    pub effect: &'a Effect,
    pub set: &'a Json,
    pub inherited: &'a Json,
}

impl<'a> Values<'a> {
    pub fn new(effect: &'a Effect, set: &'a Json) -> Values<'a> {
        Values { effect, set, inherited: &Json::Null }
    }

    /// A value outlives edits to a custom effect, so one that no longer suits its field gives way to the default.
    pub fn value(&self, param: &'a Param) -> &'a Json {
        let value = self.set.get(&param.name).or(self.inherited.get(&param.name));
        let suits = || param.ty == Type::Image || param.check(value).is_ok();
        if !value.is_null() && suits() { value } else { &param.default }
    }

    fn components(&self, param: &'a Param) -> [f64; 3] {
        let value = self.value(param);
        match (param.ty, value) {
            (Type::Color, _) => linear_color(value).unwrap_or_default().to_array().map(f64::from),
            (_, Json::Bool(flag)) => [f64::from(*flag); 3],
            (_, Json::Text(name)) => [param.choices.iter().position(|choice| choice == name).unwrap_or(0) as f64; 3],
            _ => [0, 1, 2].map(|index| value.at(index).or(value).number().unwrap_or(0.0)),
        }
    }

    /// A vector, or a colour in linear light.
    pub fn vector(&self, name: &str) -> Vec3 {
        let [x, y, z] = self.effect.param(name).map_or([0.0; 3], |param| self.components(param));
        Vec3::new(x as f32, y as f32, z as f32)
    }

    /// A number, a switch as 0 or 1, or a choice's index.
    pub fn number(&self, name: &str) -> f32 {
        self.vector(name).x
    }

    pub fn layer(&self) -> Layer {
        let mut layer = self.effect.layer;
        for param in self.effect.params.iter().filter(|param| !param.layers.is_empty()) {
            layer = *param.layers.get(self.components(param)[0] as usize).unwrap_or(&layer);
        }
        // What reads the scene must be drawn after it.
        let earliest = match (self.effect.reads_color, self.effect.reads_depth) {
            (true, _) if layer < Layer::Water => Layer::Glass,
            (_, true) => Layer::Blend,
            _ => Layer::Opaque,
        };
        if layer < earliest { earliest } else { layer }
    }

    pub fn casts_shadow(&self) -> bool {
        self.layer() == Layer::Opaque || self.number(&self.effect.casts) != 0.0
    }

    /// How far vertices may move, in metres, on an object `size` across.
    pub fn reach(&self, size: f32) -> f32 {
        let factor = |name: &String| match decimal(name) {
            Some(number) => number as f32,
            None if name == "size" && self.effect.param(name).is_none() => size,
            None => self.vector(name).abs().max_element(),
        };
        self.effect.reach.iter().map(|product| product.iter().map(factor).product::<f32>()).sum()
    }

    /// Appends the effect's rows, at full weight and with each phase at rate × time. True if time changes the picture.
    pub fn pack(&self, words: &mut Vec<u32>) -> bool {
        let start = words.len();
        words.resize(start + self.effect.rows * 4, 0);
        let words = &mut words[start..];
        words[..2].fill(1f32.to_bits());
        let mut running = false;
        for param in self.effect.params.iter().filter(|param| param.ty != Type::Image) {
            for (index, &value) in self.components(param)[..param.components()].iter().enumerate() {
                if param.rate {
                    Phase::new(value).write(&mut words[param.word + index * 4..]);
                    running |= value != 0.0;
                } else {
                    words[param.word + index] = (value as f32).to_bits();
                }
            }
        }
        self.effect.reads_clock || running && self.number(&self.effect.stops) == 0.0
    }
}

/// `anchor + rate × time`, in 32.32 fixed point. Integers wrap exactly, so the GPU can evaluate it for years.
#[derive(Clone, Copy, Default, PartialEq, Debug)]
pub struct Phase {
    rate: i64,
    anchor: i64,
}

const ONE: f64 = 4_294_967_296.0;

impl Phase {
    pub fn new(rate: f64) -> Phase {
        Phase { rate: Phase::fixed(rate), anchor: 0 }
    }

    pub fn fixed(value: f64) -> i64 {
        (value * ONE).round() as i64
    }

    pub fn read(row: &[u32]) -> Phase {
        let join = |at: usize| i64::from(row[at]) << 32 | i64::from(row[at + 1]);
        Phase { rate: join(0), anchor: join(2) }
    }

    pub fn write(self, row: &mut [u32]) {
        let Phase { rate, anchor } = self;
        row[..4].copy_from_slice(&[(rate >> 32) as u32, rate as u32, (anchor >> 32) as u32, anchor as u32]);
    }

    fn fixed_at(self, time: f64) -> i64 {
        let whole = self.anchor.wrapping_add(self.rate.wrapping_mul(time as i64));
        whole.wrapping_add((self.rate as f64 * time.fract()) as i64)
    }

    pub fn at(self, time: f64) -> f64 {
        self.fixed_at(time) as f64 / ONE
    }

    /// The same rate, carrying on at `time` from where `before` had got to.
    pub fn continuing(self, before: Phase, time: f64) -> Phase {
        let gap = before.fixed_at(time).wrapping_sub(self.fixed_at(time));
        Phase { anchor: self.anchor.wrapping_add(gap), ..self }
    }

    pub fn is_anchored(self) -> bool {
        self.anchor != 0
    }
}
