//! A patch in two steps. Checking it changes nothing and can fail; applying it cannot fail, and gives its inverse.

use super::check::{Checker, Mode};
use super::document::{CustomEffect, Scene, Size, StoredObject, entries, typed_object};
use super::merge::{drop_removals, exchange, exchange_entries, merged};
use super::size::{Measure, depth};
use super::types::{POSE_KEYS, SceneObject};
use crate::effect::Effect;
use crate::error::{Error, Fault, Result, check_limit};
use crate::ids::ObjectId;
use crate::limits::Limit;
use rustc_hash::FxHashSet;
use serde_json::{Map, Value};
use std::rc::Rc;

pub struct CheckedPatch {
    /// The objects that it touches.
    pub edits: Vec<ObjectEdit>,
    /// All of the scene's, as they will be.
    pub custom_effects: Vec<CustomEffect>,
    /// The entries that were left out of a link.
    pub warnings: Vec<Error>,
    /// Its entries other than `objects`.
    settings: Map<String, Value>,
    has_objects: bool,
    retired_params: FxHashSet<String>,
    size: Size,
}

pub struct ObjectEdit {
    pub name: String,
    pub kind: EditKind,
    /// It sets the position or the rotation.
    pub sets_pose: bool,
    change: Value,
}

#[derive(Clone, Copy, PartialEq)]
pub enum EditKind {
    Add,
    Remove(ObjectId),
    /// Nothing but its position or rotation is set.
    Move(ObjectId),
    Change(ObjectId),
}

pub struct Applied {
    /// The ids of the objects that were added, in the order of the edits.
    pub added: Vec<ObjectId>,
    pub inverse: Inverse,
}

/// The patch that undoes another. Few callers want it, so it is put together only on request.
pub struct Inverse {
    settings: Map<String, Value>,
    edits: Option<Vec<ObjectEdit>>,
}

impl CheckedPatch {
    pub fn new(scene: &Scene, mut patch: Value, mode: Mode) -> Result<CheckedPatch> {
        check_limit(Limit::SceneDepth, depth(&patch))?;
        check_count(Limit::Objects, &patch, "objects", scene.objects.len(), |name| scene.ids.contains_key(name))?;
        for (limit, key) in [(Limit::CustomEffects, "customEffects"), (Limit::PaintedMaps, "maps")] {
            let entries = scene.settings.get(key).and_then(Value::as_object);
            let exists = |name: &str| entries.is_some_and(|entries| entries.contains_key(name));
            check_count(limit, &patch, key, entries.map_or(0, Map::len), exists)?;
        }

        let mut custom_effects = custom_effects_after(scene, &patch);
        let retired_params = FxHashSet::default();
        let mut checker =
            Checker { scene, custom_effects: &custom_effects, mode, warnings: Vec::new(), retired_params };
        for custom in scene.custom_effects.iter().filter(|custom| edits_effect(&patch, &custom.id)) {
            custom.effect.iter().flat_map(|effect| &effect.params).for_each(|param| checker.retire(&param.name));
        }
        checker.document(&mut patch)?;
        let Checker { warnings, retired_params, .. } = checker;
        // The checker may have dropped some from a link.
        custom_effects.retain(|custom| patch["customEffects"].get(&*custom.id) != Some(&Value::Null));

        let Value::Object(mut settings) = patch else { unreachable!("the checker wants an object") };
        settings.shift_remove("version");
        let objects = settings.shift_remove("objects");
        let has_objects = objects.is_some();
        let edits = match objects {
            None => Vec::new(),
            Some(Value::Object(changes)) => {
                changes.into_iter().filter_map(|(name, change)| ObjectEdit::new(scene, name, change)).collect()
            }
            Some(_) => scene.names().filter_map(|name| ObjectEdit::new(scene, name.into(), Value::Null)).collect(),
        };
        let size = size_after(scene, &settings, &edits);
        check_limit(Limit::SceneBytes, size.bytes as u64)?;
        Ok(CheckedPatch { edits, custom_effects, warnings, settings, has_objects, retired_params, size })
    }

    /// Whether it has this entry of the document, other than `objects`.
    pub fn sets(&self, key: &str) -> bool {
        self.settings.contains_key(key)
    }

    pub fn sets_source_of(&self, custom_effect: &str) -> bool {
        self.settings.get("customEffects").is_some_and(|sources| sources.get(custom_effect).is_some())
    }

    /// `scene` must be as it was when the patch was checked.
    pub fn apply(self, scene: &mut Scene) -> Applied {
        let CheckedPatch { mut edits, mut settings, .. } = self;
        exchange_entries(&mut scene.settings, &mut settings);
        scene.custom_effects = self.custom_effects;
        scene.retired_params.extend(self.retired_params);
        scene.size = self.size;
        // Removals come first, so that new objects take their slots.
        for edit in &mut edits {
            if let EditKind::Remove(id) = edit.kind {
                scene.ids.remove(edit.name.as_str());
                edit.change = scene.objects.remove(id.0).json;
            }
        }
        let mut added = Vec::new();
        for edit in &mut edits {
            match edit.kind {
                EditKind::Remove(_) => {}
                EditKind::Move(id) | EditKind::Change(id) => exchange(&mut scene.objects[id.0].json, &mut edit.change),
                EditKind::Add => {
                    let name: Rc<str> = edit.name.as_str().into();
                    let id =
                        ObjectId(scene.objects.insert(StoredObject { name: name.clone(), json: edit.change.take() }));
                    scene.ids.insert(name, id);
                    added.push(id);
                }
            }
        }
        Applied { added, inverse: Inverse { settings, edits: self.has_objects.then_some(edits) } }
    }
}

impl ObjectEdit {
    /// None for the removal of an object that is not there.
    fn new(scene: &Scene, name: String, mut change: Value) -> Option<ObjectEdit> {
        let keys = || change.as_object().into_iter().flat_map(Map::keys);
        let is_pose = |key: &String| POSE_KEYS.contains(&key.as_str());
        let sets_pose = keys().any(is_pose);
        let kind = match scene.ids.get(name.as_str()) {
            None if change.is_null() => return None,
            None => EditKind::Add,
            Some(&id) if change.is_null() => EditKind::Remove(id),
            Some(&id) if keys().all(is_pose) => EditKind::Move(id),
            Some(&id) => EditKind::Change(id),
        };
        if kind == EditKind::Add {
            drop_removals(&mut change);
        }
        Some(ObjectEdit { name, kind, sets_pose, change })
    }

    /// The object's id before the patch.
    pub fn id(&self) -> Option<ObjectId> {
        match self.kind {
            EditKind::Add => None,
            EditKind::Remove(id) | EditKind::Move(id) | EditKind::Change(id) => Some(id),
        }
    }

    /// The object as it will be. Not for a removal.
    pub fn preview(&self, scene: &Scene) -> SceneObject {
        let Some(id) = self.id() else { return typed_object(entries(&self.change)) };
        // Only the entries that the patch sets are copied.
        let before = scene.object_json(id);
        let changed: Vec<_> = entries(&self.change).map(|(key, change)| (key, merged(&before[key], change))).collect();
        let kept = entries(before).filter(|(key, _)| changed.iter().all(|(other, _)| other != key));
        typed_object(kept.chain(changed.iter().map(|(key, value)| (*key, value))).filter(|(_, value)| !value.is_null()))
    }
}

impl Inverse {
    pub fn into_json(self) -> Value {
        let mut patch = self.settings;
        if let Some(edits) = self.edits {
            // Undone last to first, each object gets back its slot, and so its place in the document.
            patch.insert("objects".into(), edits.into_iter().rev().map(|edit| (edit.name, edit.change)).collect());
        }
        patch.into()
    }
}

/// Checks how many entries the document's map under `key` will have. It has `count` now.
fn check_count(limit: Limit, patch: &Value, key: &str, count: usize, exists: impl Fn(&str) -> bool) -> Result {
    // Far from the limit, there is no need to look each name up.
    let Some(changes) = patch[key].as_object().filter(|changes| (count + changes.len()) as u64 > limit.max()) else {
        return Ok(());
    };
    let kept = count - changes.keys().filter(|name| exists(name)).count();
    let after = kept + changes.values().filter(|change| !change.is_null()).count();
    check_limit(limit, after as u64).map_err(|fault: Fault| fault.at(key))
}

/// Whether a patch replaces or removes a custom effect's source.
fn edits_effect(patch: &Value, id: &str) -> bool {
    patch.get("customEffects").is_some_and(|sources| sources.is_null() || sources.get(id).is_some())
}

fn custom_effects_after(scene: &Scene, patch: &Value) -> Vec<CustomEffect> {
    let mut effects = scene.custom_effects.clone();
    effects.retain(|custom| !edits_effect(patch, &custom.id));
    for (id, source) in patch["customEffects"].as_object().into_iter().flatten() {
        if let Some(source) = source.as_str() {
            let custom = CustomEffect { id: id.as_str().into(), effect: Effect::parse_custom(source).map(Rc::new) };
            effects.insert(effects.partition_point(|other| other.id < custom.id), custom);
        }
    }
    effects
}

fn size_after(scene: &Scene, settings: &Map<String, Value>, edits: &[ObjectEdit]) -> Size {
    let grown = |Size { bytes, measure }: Size| {
        let before = |edit: &ObjectEdit| edit.id().map(|id| scene.object_json(id));
        let objects: i64 = edits.iter().map(|edit| measure.entry_growth(&edit.name, before(edit), &edit.change)).sum();
        Size { bytes: bytes + objects + measure.map_growth(&scene.settings, settings), measure }
    };
    match grown(scene.size) {
        Size { bytes, measure: Measure::UpperBound } if bytes as u64 > Limit::SceneBytes.max() => {
            grown(scene.measured(Measure::Exact))
        }
        size => size,
    }
}
