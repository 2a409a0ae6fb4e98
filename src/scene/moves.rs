//! The patch that a game sends in every frame: new positions and rotations, and nothing else. It is read straight into
//! types and written over the old numbers, in half the time that a general patch takes. What does not fit here goes to
//! `CheckedPatch`, which also words every fault.

use super::document::Scene;
use super::merge::{lookup, lookup_mut};
use super::size::Measure;
use super::types::POSE_KEYS;
use crate::ids::ObjectId;
use crate::limits::MAX_NUMBER;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::{Number, Value};

/// serde would read a struct from a list too, so the patch's levels are maps.
type Entries<'a, T> = IndexMap<&'a str, T, FxBuildHasher>;

/// An object's new position, rotation or both.
#[derive(Default)]
struct Move([Option<[Number; 3]>; 2]);

impl<'de> Deserialize<'de> for Move {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Move, D::Error> {
        deserializer.deserialize_map(Move::default())
    }
}

impl<'de> Visitor<'de> for Move {
    type Value = Move;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("a pose")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<Move, A::Error> {
        while let Some((key, numbers)) = entries.next_entry::<&str, [Number; 3]>()? {
            let index = POSE_KEYS.iter().position(|own| *own == key);
            self.0[index.ok_or_else(|| A::Error::custom("more than a pose"))?] = Some(numbers);
        }
        Ok(self)
    }
}

impl Move {
    fn entries(&self) -> impl Iterator<Item = (&'static str, &[Number; 3])> {
        POSE_KEYS.into_iter().zip(&self.0).filter_map(|(key, numbers)| Some((key, numbers.as_ref()?)))
    }

    /// Whether it only replaces numbers that the object has, with valid ones.
    fn fits(&self, object: &Value) -> bool {
        let is_valid = |number: &Number| number.as_f64().is_some_and(|number| number.abs() <= MAX_NUMBER);
        let has = |key| object.as_object().and_then(|entries| lookup(entries, key)).is_some();
        self.entries().count() > 0 && self.entries().all(|(key, numbers)| has(key) && numbers.iter().all(is_valid))
    }
}

impl Scene {
    /// Applies a patch that only moves objects, and gives their ids. For any other it gives `None`, and changes nothing.
    pub fn apply_moves(&mut self, patch: &str) -> Option<Vec<ObjectId>> {
        // Under that measure all numbers count the same, so the document's size stays.
        if self.size.measure != Measure::UpperBound {
            return None;
        }
        let patch: Entries<Entries<Move>> = serde_json::from_str(patch).ok()?;
        let moves = patch.get("objects").filter(|_| patch.len() == 1)?;
        let find = |(name, change): (&&str, &Move)| {
            self.ids.get(*name).copied().filter(|id| change.fits(self.object_json(*id)))
        };
        let ids: Vec<ObjectId> = moves.iter().map(find).collect::<Option<_>>()?;
        for (id, change) in ids.iter().zip(moves.values()) {
            for (key, numbers) in change.entries() {
                let stored = self.objects[id.0].json.as_object_mut().and_then(|entries| lookup_mut(entries, key));
                let items = stored.and_then(Value::as_array_mut).expect("`fits` found it");
                items.iter_mut().zip(numbers).for_each(|(item, number)| *item = Value::Number(number.clone()));
            }
        }
        Some(ids)
    }
}
