//! The document as it is stored, and the ways to read it.

use super::size::Measure;
use super::types::{Pose, SceneObject, Settings};
use crate::effect::{Catalogue, Effect};
use crate::error::{Fault, Result};
use crate::ids::ObjectId;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use serde::de::value::MapDeserializer;
use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::{Map, Value};
use slab::Slab;
use std::rc::Rc;

pub(super) const VERSION: u32 = 1;

pub struct Scene {
    pub catalogue: Rc<Catalogue>,
    /// In order of id, which is the order in which they apply.
    pub custom_effects: Vec<CustomEffect>,
    /// The document without its objects.
    pub(super) settings: Map<String, Value>,
    /// A new object takes the slot that was freed last. So a renamed object keeps its place in the document, and
    /// undoing a patch in reverse order restores every place.
    pub(super) objects: Slab<StoredObject>,
    pub(super) ids: FxHashMap<Rc<str>, ObjectId>,
    /// Names that custom effects' fields have had. The document may still hold values for them.
    pub(super) retired_params: FxHashSet<String>,
    pub(super) size: Size,
}

pub(super) struct StoredObject {
    pub name: Rc<str>,
    pub json: Value,
}

/// The length of the document's JSON.
#[derive(Clone, Copy)]
pub(super) struct Size {
    pub bytes: i64,
    pub measure: Measure,
}

#[derive(Clone)]
pub struct CustomEffect {
    pub id: Rc<str>,
    /// Its schema, or why it has none. A source that is being typed stays in the document either way.
    pub effect: Result<Rc<Effect>>,
}

impl Default for Scene {
    fn default() -> Scene {
        let mut scene = Scene {
            catalogue: Catalogue::shared(),
            custom_effects: Vec::new(),
            settings: Map::from_iter([("version".into(), VERSION.into())]),
            objects: Slab::new(),
            ids: FxHashMap::default(),
            retired_params: FxHashSet::default(),
            size: Size { bytes: 0, measure: Measure::UpperBound },
        };
        scene.size = scene.measured(Measure::UpperBound);
        scene
    }
}

const CHECKED: &str = "checked JSON has the format's types";

pub(super) fn entries(object: &Value) -> impl Iterator<Item = (&str, &Value)> {
    object.as_object().into_iter().flatten().map(|(key, value)| (key.as_str(), value))
}

/// Reads the entries of an object that has passed the checker.
pub(super) fn typed_object<'a>(entries: impl Iterator<Item = (&'a str, &'a Value)>) -> SceneObject {
    // As a trait object, so that the reader is compiled once.
    let entries: &mut dyn Iterator<Item = _> = &mut { entries };
    SceneObject::deserialize(MapDeserializer::<_, serde_json::Error>::new(entries)).expect(CHECKED)
}

impl Scene {
    pub fn find(&self, name: &str) -> Result<ObjectId> {
        let unknown = || Fault::unknown("object", name, self.names()).at(name).under("objects");
        self.ids.get(name).copied().ok_or_else(unknown)
    }

    /// In the document's order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.objects.iter().map(|(_, object)| &*object.name)
    }

    pub fn name(&self, id: ObjectId) -> &Rc<str> {
        &self.objects[id.0].name
    }

    pub fn object(&self, id: ObjectId) -> SceneObject {
        typed_object(entries(self.object_json(id)))
    }

    pub fn pose(&self, id: ObjectId) -> Pose {
        Pose::deserialize(self.object_json(id)).expect(CHECKED)
    }

    pub fn object_json(&self, id: ObjectId) -> &Value {
        &self.objects[id.0].json
    }

    pub fn settings(&self) -> Settings {
        Settings::deserialize(&self.settings).expect(CHECKED)
    }

    /// One of the document's entries other than `objects`.
    pub fn setting_json(&self, key: &str) -> Option<&Value> {
        self.settings.get(key)
    }

    /// Measures all of the document.
    pub(super) fn measured(&self, measure: Measure) -> Size {
        let settings = 2 + measure.map_growth(&Map::new(), &self.settings);
        let objects = self.objects.iter().map(|(_, object)| measure.entry_growth(&object.name, None, &object.json));
        Size { bytes: settings + ",\"objects\":{}".len() as i64 + objects.sum::<i64>(), measure }
    }
}

/// The whole document.
impl Serialize for Scene {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        struct Objects<'a>(&'a Slab<StoredObject>);
        impl Serialize for Objects<'_> {
            fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
                serializer.collect_map(self.0.iter().map(|(_, object)| (&*object.name, &object.json)))
            }
        }
        let mut document = serializer.serialize_map(None)?;
        for (key, value) in &self.settings {
            document.serialize_entry(key, value)?;
        }
        document.serialize_entry("objects", &Objects(&self.objects))?;
        document.end()
    }
}
