//! A serde deserializer that accepts glTF as exporters really write it, and the leaf types of the schema.
//!
//! It never fails. `null` counts as absent, a number is cast to the field's type, and a value of the wrong type
//! becomes an empty one. A fault is thus reported only by the code that needs the value, and an unused part of the
//! file cannot refuse the rest.

use crate::assets::import::failure::{Damage, Result};
use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{DeserializeOwned, IntoDeserializer, Visitor};
use serde::{Deserialize, Deserializer, forward_to_deserialize_any};
use serde_json::Value;

pub fn from_str<T: DeserializeOwned>(text: &str) -> serde_json::Result<T> {
    T::deserialize(Lenient(serde_json::from_str(text)?))
}

struct Lenient(Value);

impl IntoDeserializer<'_, serde_json::Error> for Lenient {
    type Deserializer = Lenient;

    fn into_deserializer(self) -> Lenient {
        self
    }
}

impl<'de> Deserializer<'de> for Lenient {
    type Error = serde_json::Error;

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> serde_json::Result<V::Value> {
        visitor.visit_bool(self.0 == true)
    }

    /// Serves `usize`. The cast drops a fraction, and saturates at both ends.
    fn deserialize_u64<V: Visitor<'de>>(self, visitor: V) -> serde_json::Result<V::Value> {
        visitor.visit_u64(self.0.as_f64().map_or(0, |number| number as usize) as u64)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> serde_json::Result<V::Value> {
        visitor.visit_string(if let Value::String(text) = self.0 { text } else { String::new() })
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> serde_json::Result<V::Value> {
        if self.0.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> serde_json::Result<V::Value> {
        let items = if let Value::Array(items) = self.0 { items } else { Vec::new() };
        visitor.visit_seq(SeqDeserializer::new(items.into_iter().map(Lenient)))
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> serde_json::Result<V::Value> {
        let entries = if let Value::Object(entries) = self.0 { entries } else { serde_json::Map::new() };
        let present = entries.into_iter().filter(|(_, value)| !value.is_null());
        visitor.visit_map(MapDeserializer::new(present.map(|(key, value)| (key, Lenient(value)))))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _name: &str,
        _fields: &[&str],
        visitor: V,
    ) -> serde_json::Result<V::Value> {
        self.deserialize_map(visitor)
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> serde_json::Result<V::Value> {
        visitor.visit_unit()
    }

    /// The types that go this way are checked strictly. The schema uses it only for the leaf types below.
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> serde_json::Result<V::Value> {
        self.0.deserialize_any(visitor)
    }

    forward_to_deserialize_any! {
        i8 i16 i32 i64 u8 u16 u32 f32 f64 char str bytes byte_buf unit unit_struct newtype_struct tuple tuple_struct
        enum identifier
    }
}

/// `None` where the value is absent or has the wrong type. For fields whose default is not the empty value.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(from = "Value", bound = "T: DeserializeOwned")]
pub struct Maybe<T>(pub Option<T>);

impl<T: DeserializeOwned> From<Value> for Maybe<T> {
    fn from(value: Value) -> Maybe<T> {
        Maybe(T::deserialize(value).ok())
    }
}

pub type Float = Maybe<f64>;

impl Float {
    /// The default also replaces a number that is too large for an `f32`.
    pub fn or(self, default: f32) -> f32 {
        self.0.map(|number| number as f32).filter(|number| number.is_finite()).unwrap_or(default)
    }
}

/// A vector, a matrix or a list of weights.
#[derive(Default, Deserialize)]
#[serde(transparent)]
pub struct Floats(Vec<Float>);

impl Floats {
    pub fn get(&self, index: usize) -> Float {
        self.0.get(index).copied().unwrap_or_default()
    }

    /// Each component that is missing or unusable takes its default.
    pub fn or<const N: usize>(&self, default: [f32; N]) -> [f32; N] {
        std::array::from_fn(|index| self.get(index).or(default[index]))
    }

    /// Like [`Floats::or`], with all the digits that the file has.
    pub fn precise_or<const N: usize>(&self, default: [f64; N]) -> [f64; N] {
        std::array::from_fn(|index| {
            self.get(index).0.filter(|&number| (number as f32).is_finite()).unwrap_or(default[index])
        })
    }
}

/// A reference to an item of a list. It is checked when it is followed.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(from = "Value")]
pub enum Index {
    #[default]
    Absent,
    Number(f64),
    WrongType,
}

impl From<Value> for Index {
    fn from(value: Value) -> Index {
        if value.is_null() { Index::Absent } else { value.as_f64().map_or(Index::WrongType, Index::Number) }
    }
}

impl Index {
    pub fn is_absent(self) -> bool {
        matches!(self, Index::Absent)
    }

    pub fn or(self, fallback: Index) -> Index {
        if self.is_absent() { fallback } else { self }
    }

    /// 0 where it is not a number.
    pub fn unchecked(self) -> usize {
        if let Index::Number(index) = self { index as usize } else { 0 }
    }
}

/// An item of a list that an [`Index`] can point into.
pub trait Item {
    /// The list's name in the file.
    const LIST: &str;
}

/// The item that `index` points to, and its position.
pub fn find<T: Item>(list: &[T], index: Index) -> Result<(usize, &T)> {
    let Index::Number(index) = index else { return Err(Damage::MissingIndex { list: T::LIST }.into()) };
    let item = list.get(index as usize).filter(|_| index >= 0.0);
    Ok((index as usize, item.ok_or(Damage::IndexOutOfRange { list: T::LIST, index, count: list.len() })?))
}

/// Like [`find`], for a reference that may be left out. Some exporters write −1 for "none".
pub fn find_optional<T: Item>(list: &[T], index: Index) -> Result<Option<(usize, &T)>> {
    match index {
        Index::Absent | Index::Number(-1.0) => Ok(None),
        _ => find(list, index).map(Some),
    }
}
