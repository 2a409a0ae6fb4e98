//! Checks a patch against the format. Each value is checked where it is set, so the cost follows the patch.

use super::document::{CustomEffect, Scene, VERSION};
use super::merge::{lookup, merged};
use crate::assets::builtin;
use crate::effect::{Effect, Param, ParamType, check_source, parse_color, parse_point};
use crate::error::{Code, Error, Fault, Hint, Result, check_name};
use rustc_hash::FxHashSet;
use serde_json::Value;

const DOCUMENT_KEYS: &[&str] = &["version", "camera", "background", "sun", "objects", "customEffects", "maps"];
const MAP_KEYS: &[&str] = &["kind", "base", "strokes", "obstacles", "aspect", "flipY"];
const ANIMATION_KEYS: &[&str] = &["clip", "speed", "loop"];
const PART_KEYS: &[&str] = &["material", "effects", "visible", "pickable", "label"];
/// An object takes these beside a part's.
const OBJECT_KEYS: &[&str] = &["model", "position", "rotation", "scale", "fit", "animation", "driveSpeed", "parts"];
/// An effect takes these beside its parameters.
const EFFECT_KEYS: &[&str] = &["when", "parts"];
const WHENS: &[&str] = &["always", "hover", "selected", "active", "hoverPart", "never"];

/// A link with more faults is refused, rather than take a minute to list them.
const MAX_WARNINGS: usize = 1000;
/// Past this many, any name counts as one that a custom effect's field has had.
const MAX_RETIRED_PARAMS: usize = 4096;

/// How strictly a patch is checked.
#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    /// Any fault refuses the whole patch.
    Patch,
    /// Likewise, but values that a custom effect no longer takes are kept: they outlive edits to its source.
    File,
    /// A bad entry is dropped with a warning.
    Link,
}

pub struct Checker<'a> {
    pub scene: &'a Scene,
    /// As they will be after the patch.
    pub custom_effects: &'a [CustomEffect],
    pub mode: Mode,
    pub warnings: Vec<Error>,
    /// What the patch adds to the scene's `retired_params`.
    pub retired_params: FxHashSet<String>,
}

type CheckEntry<'a, 'b> = &'b mut dyn FnMut(&mut Checker<'a>, &str, &mut Value) -> Result;

fn unknown_key(key: &str, known: &[&[&str]]) -> Result {
    Err(Fault::unknown("key", key, known.concat()).into())
}

fn text(value: &Value) -> Result {
    value.as_str().map(drop).ok_or_else(|| Fault::Expected("text in quotes").into())
}

fn name(value: &Value) -> Result<&str> {
    value.as_str().ok_or_else(|| Fault::Expected("a name in quotes").into())
}

fn of_type(ty: ParamType, value: &Value) -> Result {
    Ok(Param::of(ty, None).parse(value).map(drop)?)
}

fn at_least(min: f64, value: &Value) -> Result {
    Ok(Param::of(ParamType::Number, Some(min)).parse(value).map(drop)?)
}

fn parameter(schema: &Effect, key: &str, value: &Value, other_keys: &[&str]) -> Result {
    let Some(param) = schema.param(key) else { return unknown_key(key, &[&schema.param_names(), other_keys]) };
    Ok(param.parse(value).map(drop)?)
}

/// Whether an entry will lack a key that it needs, once `change` is merged into it.
fn will_lack(change: &Value, key: &str, exists: bool) -> bool {
    let value = change.as_object().and_then(|entries| lookup(entries, key));
    value.map_or(!exists && !change.is_null(), Value::is_null)
}

impl<'a> Checker<'a> {
    /// Checks each entry of a map. `null` removes an entry, so only its key is checked.
    fn each(&mut self, map: &mut Value, check: CheckEntry<'a, '_>) -> Result {
        let entries = match map {
            Value::Object(entries) => entries,
            Value::Null => return Ok(()),
            _ => return Err(Fault::Expected("an object: { … }").into()),
        };
        for (key, value) in entries {
            let earlier_warnings = self.warnings.len();
            match check(self, key, value) {
                Ok(()) => {}
                Err(error) if value.is_null() && !matches!(error.fault, Fault::UnknownName { .. }) => {}
                Err(error) if self.can_drop(&error) => {
                    self.warnings.push(*error);
                    *value = Value::Null;
                }
                Err(error) => return Err(error.under(key)),
            }
            for warning in &mut self.warnings[earlier_warnings..] {
                *warning = *Box::new(warning.clone()).under(key);
            }
        }
        Ok(())
    }

    fn can_drop(&self, error: &Error) -> bool {
        self.mode == Mode::Link && error.code() != Code::Limit && self.warnings.len() < MAX_WARNINGS
    }

    pub fn document(&mut self, patch: &mut Value) -> Result {
        if !patch.is_object() {
            return Err(Fault::Expected("a scene: an object such as { \"objects\": {} }").into());
        }
        if let Some(version) = patch["version"].as_f64().filter(|version| *version > VERSION.into()) {
            return Err(Fault::LaterVersion { version, in_link: self.mode == Mode::Link }.at("version"));
        }
        let catalogue = &self.scene.catalogue;
        self.each(patch, &mut |this, key, value| match key {
            "version" if value.as_f64() == Some(VERSION.into()) => Ok(()),
            "version" => Err(Fault::Expected("1").into()),
            "camera" => this.params(&catalogue.camera, value),
            "sun" => this.params(&catalogue.sun, value),
            "background" => match value.as_str() {
                Some("sky" | "transparent") => Ok(()),
                Some(color) if parse_color(color).is_some() => Ok(()),
                _ => Err(Fault::Expected("\"sky\", \"transparent\" or a hex colour").into()),
            },
            "objects" => this.each(value, &mut Self::object),
            "customEffects" => this.each(value, &mut Self::custom_effect),
            "maps" => this.each(value, &mut Self::painted_map),
            _ => unknown_key(key, &[DOCUMENT_KEYS]),
        })?;
        self.removed_effects_are_unused(patch)
    }

    /// Only its shape: the paint module reads the strokes.
    fn painted_map(&mut self, map_name: &str, map: &mut Value) -> Result {
        self.each(map, &mut |this, key, value| match key {
            "kind" => Ok(check_name("kind", name(value)?, &["flow", "mask"])?),
            "base" => of_type(if value.is_string() { ParamType::Image } else { ParamType::Vec2 }, value),
            "strokes" => this.each(value, &mut |_, _, stroke| text(stroke)),
            "obstacles" => text(value),
            "aspect" => at_least(0.001, value),
            "flipY" => of_type(ParamType::Boolean, value),
            _ => unknown_key(key, &[MAP_KEYS]),
        })?;
        let exists = self.scene.settings.get("maps").is_some_and(|maps| maps.get(map_name).is_some());
        if will_lack(map, "kind", exists) { Err(Fault::MissingMapKind.at("kind")) } else { Ok(()) }
    }

    fn custom_effect(&mut self, id: &str, source: &mut Value) -> Result {
        if self.scene.catalogue.effect(id).is_some() {
            return Err(Fault::BuiltInId.into());
        }
        match find_custom(self.custom_effects, id).map(|custom| &custom.effect) {
            Some(Err(error)) if error.code() == Code::Limit => Err(error.clone()),
            _ => text(source),
        }
    }

    fn removed_effects_are_unused(&self, patch: &Value) -> Result {
        if patch.get("customEffects").is_none() || patch.get("objects") == Some(&Value::Null) {
            return Ok(());
        }
        let is_removed = |custom: &&CustomEffect| find_custom(self.custom_effects, &custom.id).is_none();
        for CustomEffect { id, .. } in self.scene.custom_effects.iter().filter(is_removed) {
            let part_uses = |part: &Value| part["effects"].get(&**id).is_some();
            let uses = |object: &Value| {
                part_uses(object) || object["parts"].as_object().is_some_and(|parts| parts.values().any(part_uses))
            };
            for (_, object) in self.scene.objects.iter().filter(|(_, object)| uses(&object.json)) {
                if patch["objects"].get(&*object.name).is_none_or(|change| uses(&merged(&object.json, change))) {
                    return Err(Fault::EffectInUse { object: object.name.to_string() }.at(id).under("customEffects"));
                }
            }
        }
        Ok(())
    }

    fn object(&mut self, object_name: &str, object: &mut Value) -> Result {
        self.each(object, &mut |this, key, value| match key {
            "model" => Ok(check_source("model", name(value)?, builtin::NAMES)?),
            "position" | "rotation" => Ok(parse_point(value).map(drop)?),
            "scale" => of_type(ParamType::Vec3, value),
            "fit" => at_least(1e-6, value),
            "driveSpeed" => at_least(0.0, value),
            "animation" if value.is_string() => Ok(()),
            "animation" => this.each(value, &mut |_, key, value| match key {
                "clip" => text(value),
                "speed" => of_type(ParamType::Number, value),
                "loop" => of_type(ParamType::Boolean, value),
                _ => unknown_key(key, &[ANIMATION_KEYS]),
            }),
            "parts" => this.each(value, &mut |this, _, part| {
                this.each(part, &mut |this, key, value| this.part_entry(key, value, &[]))
            }),
            _ => this.part_entry(key, value, OBJECT_KEYS),
        })?;
        let exists = self.scene.ids.contains_key(object_name);
        if !will_lack(object, "model", exists) {
            return Ok(());
        }
        // A patch without a model is often meant for an object whose name it misspells.
        let unknown = (!exists).then(|| Fault::unknown("object", object_name, self.scene.names()));
        let misspelt = unknown.filter(|fault| matches!(fault, Fault::UnknownName { hint: Hint::Nearest(_), .. }));
        Err(Fault::MissingModel { misspelt: misspelt.map(Box::new) }.at("model"))
    }

    fn part_entry(&mut self, key: &str, value: &mut Value, other_keys: &[&str]) -> Result {
        match key {
            "material" => self.params(&self.scene.catalogue.material, value),
            "effects" => self.each(value, &mut Self::effect),
            "visible" | "pickable" => of_type(ParamType::Boolean, value),
            "label" => text(value),
            _ => unknown_key(key, &[PART_KEYS, other_keys]),
        }
    }

    fn effect(&mut self, id: &str, settings: &mut Value) -> Result {
        let built_in = self.scene.catalogue.effect(id);
        let custom = find_custom(self.custom_effects, id);
        // A patch may take a custom effect away from its objects and from the scene at once.
        let is_being_removed = || settings.is_null() && find_custom(&self.scene.custom_effects, id).is_some();
        if built_in.is_none() && custom.is_none() && !is_being_removed() {
            let built_in_ids = self.scene.catalogue.effects.iter().map(|(id, _)| &**id);
            let ids = built_in_ids.chain(self.custom_effects.iter().map(|custom| &*custom.id));
            return Err(Fault::unknown("effect", id, ids).into());
        }
        self.each(settings, &mut |this, key, value| match (key, built_in) {
            ("when", _) => Ok(check_name("choice", name(value)?, WHENS)?),
            ("parts", _) => match value {
                Value::Array(names) => names.iter().try_for_each(text),
                _ => Err(Fault::Expected("a list of names, such as [\"tracks\"]").into()),
            },
            (_, Some(schema)) => parameter(schema, key, value, EFFECT_KEYS),
            (_, None) => this.custom_param(custom.and_then(|custom| custom.effect.as_deref().ok()), key, value),
        })
    }

    /// A value outlives its field, so that an object which has it can still be copied, renamed and restored.
    /// `schema` is `None` while the source does not parse.
    fn custom_param(&mut self, schema: Option<&Effect>, key: &str, value: &Value) -> Result {
        let checked = schema.map(|schema| parameter(schema, key, value, EFFECT_KEYS));
        match checked {
            _ if value.is_null() => {}
            Some(Ok(())) => {}
            Some(Err(error)) if self.mode == Mode::Patch && !self.is_retired(key) => return Err(error),
            _ => self.retire(key),
        }
        Ok(())
    }

    fn is_retired(&self, name: &str) -> bool {
        let sets = [&self.scene.retired_params, &self.retired_params];
        sets[0].len() + sets[1].len() >= MAX_RETIRED_PARAMS || sets.iter().any(|set| set.contains(name))
    }

    pub fn retire(&mut self, name: &str) {
        if !self.is_retired(name) {
            self.retired_params.insert(name.into());
        }
    }

    fn params(&mut self, schema: &Effect, params: &mut Value) -> Result {
        self.each(params, &mut |_, key, value| parameter(schema, key, value, &[]))
    }
}

fn find_custom<'a>(effects: &'a [CustomEffect], id: &str) -> Option<&'a CustomEffect> {
    effects.binary_search_by(|custom| (*custom.id).cmp(id)).ok().map(|index| &effects[index])
}
