//! An effect's values on one object, and the words that they become in an instance's record.

use super::layer::Layer;
use super::param::{Param, ParamValue};
use super::phase::Phase;
use super::schema::{Effect, Factor};
use glam::Vec3;
use serde_json::{Map, Value};
use std::rc::Rc;

/// What a document sets of an effect's parameters, by name.
pub type Params = Map<String, Value>;

/// A value for each of an effect's parameters. The methods that take a name panic on one that the effect lacks.
#[derive(Clone)]
pub struct Values {
    pub effect: Rc<Effect>,
    values: Vec<ParamValue>,
}

impl Values {
    pub fn defaults(effect: &Rc<Effect>) -> Values {
        let values = effect.params.iter().map(|param| param.default_value.clone()).collect();
        Values { effect: effect.clone(), values }
    }

    /// Lays a document's values over these. A value outlives edits to a custom effect, so one that no longer suits its
    /// field is passed over.
    pub fn with(mut self, params: &Params) -> Values {
        for (name, value) in params {
            if let Some(index) = self.index(name)
                && let Ok(value) = self.effect.params[index].parse(value)
            {
                self.values[index] = value;
            }
        }
        self
    }

    fn index(&self, name: &str) -> Option<usize> {
        self.effect.params.iter().position(|param| &*param.name == name)
    }

    pub fn set(&mut self, name: &str, value: ParamValue) {
        let index = self.index(name).expect("the effect has this parameter");
        self.values[index] = value;
    }

    pub fn get(&self, name: &str) -> &ParamValue {
        &self.values[self.index(name).expect("the effect has this parameter")]
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Param, &ParamValue)> {
        self.effect.params.iter().zip(&self.values)
    }

    /// A vector, or a colour in linear light.
    pub fn vector(&self, name: &str) -> Vec3 {
        self.get(name).components().as_vec3()
    }

    pub fn number(&self, name: &str) -> f32 {
        self.vector(name).x
    }

    pub fn is_on(&self, name: &str) -> bool {
        self.number(name) != 0.0
    }

    pub fn choice(&self, name: &str) -> &str {
        let choices = &self.effect.param(name).expect("the effect has this parameter").choices;
        &choices[self.number(name) as usize]
    }

    pub fn has_image(&self, name: &str) -> bool {
        matches!(self.get(name), ParamValue::Image(Some(_)))
    }

    pub fn layer(&self) -> Layer {
        let code = &self.effect.code;
        let chosen = self.iter().filter_map(|(param, value)| param.layers.get(value.components().x as usize)).last();
        let layer = chosen.copied().unwrap_or(code.layer);
        // What reads the scene must be drawn after it.
        match (code.reads_color, code.reads_depth) {
            (true, _) if layer < Layer::Water => Layer::Glass,
            (_, true) => layer.max(Layer::Blend),
            _ => layer,
        }
    }

    pub fn casts_shadow(&self) -> bool {
        self.layer() == Layer::Opaque || self.effect.code.casts.as_ref().is_some_and(|name| self.is_on(name))
    }

    /// How far vertices may move, in metres, on an object `size` across.
    pub fn reach(&self, size: f32) -> f32 {
        let factor = |factor: &Factor| match factor {
            Factor::Constant(number) => *number,
            Factor::Named(name) if self.index(name).is_none() => size,
            Factor::Named(name) => self.vector(name).abs().max_element(),
        };
        self.effect.code.reach.iter().map(|product| product.iter().map(factor).product::<f32>()).sum::<f32>().abs()
    }

    /// Whether time changes the picture.
    pub fn is_animated(&self) -> bool {
        let code = &self.effect.code;
        let runs = self.iter().any(|(param, value)| param.rate && value.components().abs().max_element() > 0.0);
        code.reads_clock || runs && !code.stops.as_ref().is_some_and(|name| self.is_on(name))
    }

    /// Appends the effect's rows to a record, at full weight and with each phase at rate × time.
    pub fn write(&self, record: &mut Vec<u32>) {
        let start = record.len();
        record.resize(start + self.effect.code.rows * 4, 0);
        let words = &mut record[start..];
        words[..2].fill(1f32.to_bits());
        for (param, value) in self.iter() {
            for (axis, &component) in value.components().to_array()[..param.component_count()].iter().enumerate() {
                if param.rate {
                    Phase::new(component).write(&mut words[param.word + axis * 4..]);
                } else {
                    words[param.word + axis] = (component as f32).to_bits();
                }
            }
        }
    }
}
