//! Checks a patch against the format. Each value is checked where it is set, so the cost follows the patch.

use super::{CustomEffect, Mode, Scene, VERSION, WHENS};
use crate::effect::{Effect, Param, Type, linear_color};
use crate::error::{Error, Result};
use crate::json::Json;
use crate::model::builtin;
use crate::text::{concat, names};

const DOCUMENT_KEYS: &[&str] = &["version", "camera", "background", "sun", "objects", "customEffects", "maps"];
const MAP_KEYS: &[&str] = &["kind", "base", "strokes", "obstacles", "aspect", "flipY"];
const ANIMATION_KEYS: &[&str] = &["clip", "speed", "loop"];
/// A part takes the first five.
const OBJECT_KEYS: &[&str] = &[
    "material",
    "effects",
    "visible",
    "pickable",
    "label",
    "model",
    "position",
    "rotation",
    "scale",
    "fit",
    "animation",
    "driveSpeed",
    "parts",
];

/// A link with more faults is refused, rather than take a minute to list them.
const MOST_WARNINGS: usize = 1000;
pub(super) const MOST_CUSTOM_EFFECTS: usize = 256;

pub(super) struct Checker<'a> {
    pub scene: &'a Scene,
    pub custom: Vec<CustomEffect>,
    pub mode: Mode,
    pub warnings: Vec<Error>,
}

fn unknown_key(key: &str, known: &[&str]) -> Result {
    Err(Error::unknown("key", key, known))
}

fn text(value: &Json) -> Result {
    value.text().map(drop).ok_or_else(|| Error::invalid(&["Expected text in quotes."]))
}

fn typed(ty: Type, value: &Json) -> Result {
    Param::of(ty).check(value)
}

impl Checker<'_> {
    /// Checks each entry of a map. `null` removes an entry and passes, but is still checked for its key.
    fn each(&mut self, map: &mut Json, check: &mut dyn FnMut(&mut Self, &str, &mut Json) -> Result) -> Result {
        let Json::Map(entries) = map else {
            return if map.is_null() { Ok(()) } else { Err(Error::invalid(&["Expected an object: { … }."])) };
        };
        for (key, value) in entries {
            let earlier = self.warnings.len();
            match check(self, key, value) {
                Ok(()) => {}
                Err(error) if value.is_null() && !error.misnamed => {}
                Err(error)
                    if self.mode == Mode::Link && error.code != "limit" && self.warnings.len() < MOST_WARNINGS =>
                {
                    self.warn(*error);
                    *value = Json::Null;
                }
                Err(error) => return Err(error.under(key)),
            }
            for warning in &mut self.warnings[earlier..] {
                *warning = *Box::new(warning.clone()).under(key);
            }
        }
        Ok(())
    }

    fn warn(&mut self, mut error: Error) {
        error.message += " It was left out.";
        self.warnings.push(error);
    }

    pub fn document(&mut self, patch: &mut Json) -> Result {
        if !matches!(patch, Json::Map(_)) {
            return Err(Error::invalid(&["Expected a scene: an object such as { \"objects\": {} }."]));
        }
        if patch.get("version").number().is_some_and(|version| version > VERSION) {
            let code = if self.mode == Mode::Link { "invalid-link" } else { "invalid-scene" };
            return Err(Error::new(code, &["This is from a later version of Shaderyard. Update it."]).under("version"));
        }
        if self.custom.len() > MOST_CUSTOM_EFFECTS {
            return Err(Error::limit("256 custom effects", "Use fewer").under("customEffects"));
        }
        let catalogue = &self.scene.catalogue;
        self.each(patch, &mut |this, key, value| match key {
            "version" if value.number() == Some(VERSION) => Ok(()),
            "version" => Err(Error::invalid(&["Expected 1."])),
            "camera" => this.values(&catalogue.camera, value),
            "sun" => this.values(&catalogue.sun, value),
            "background" if matches!(value.text(), Some("sky" | "transparent")) => Ok(()),
            "background" => linear_color(value)
                .map(drop)
                .ok_or_else(|| Error::invalid(&["Expected \"sky\", \"transparent\" or a hex colour."])),
            "objects" => this.each(value, &mut Self::object),
            "customEffects" => this.each(value, &mut Self::custom_effect),
            "maps" => this.each(value, &mut Self::map),
            _ => unknown_key(key, DOCUMENT_KEYS),
        })?;
        self.removed_effects_are_unused(patch)
    }

    /// Only its shape: the paint module reads the strokes.
    fn map(&mut self, name: &str, map: &mut Json) -> Result {
        self.each(map, &mut |this, key, value| match (key, &*value) {
            ("kind", _) => value.check_choice("kind", &["flow", "mask"]),
            ("base", Json::Text(_)) => typed(Type::Image, value),
            ("base", _) => typed(Type::Vec2, value),
            ("strokes", _) => this.each(value, &mut |_, _, stroke| text(stroke)),
            ("obstacles", _) => text(value),
            ("aspect", _) => Param::of(Type::Number).at_least("0.001").check(value),
            ("flipY", _) => typed(Type::Boolean, value),
            _ => unknown_key(key, MAP_KEYS),
        })?;
        if map.get("kind").is_null() && (map.has("kind") || !self.scene.settings.get("maps").has(name)) {
            return Err(Error::invalid(&["A map needs a kind: \"flow\" or \"mask\"."]).under("kind"));
        }
        Ok(())
    }

    fn custom_effect(&mut self, id: &str, source: &mut Json) -> Result {
        if self.scene.catalogue.effect(id).is_some() {
            return Err(Error::invalid(&["A built-in effect has this id. Choose another."]));
        }
        match self.custom.iter().find(|custom| custom.id == id).map(|custom| &custom.effect) {
            Some(Err(error)) if error.code == "limit" => Err(error.clone()),
            _ => text(source),
        }
    }

    fn removed_effects_are_unused(&self, patch: &Json) -> Result {
        for CustomEffect { id, .. } in &self.scene.custom {
            if self.custom.iter().any(|kept| kept.id == *id) || patch.has("objects") && patch.get("objects").is_null() {
                continue;
            }
            let uses = |holder: &Json| holder.get("effects").has(id);
            let is_used = |object: &Json| uses(object) || object.get("parts").entries().iter().any(|p| uses(&p.1));
            for (_, object) in self.scene.objects.iter().filter(|entry| is_used(&entry.1.json)) {
                let mut after = object.json.clone();
                if patch.get("objects").has(&object.name) {
                    after.merge(patch.get("objects").get(&object.name));
                }
                if is_used(&after) {
                    let message = ["\"", &object.name, "\" still uses this effect. Remove it there too."];
                    return Err(Error::invalid(&message).under(id).under("customEffects"));
                }
            }
        }
        Ok(())
    }

    fn object(&mut self, name: &str, object: &mut Json) -> Result {
        self.each(object, &mut |this, key, value| match key {
            "model" => value.check_source("model", builtin::NAMES),
            "position" | "rotation" => value.point().map(drop),
            "scale" => typed(Type::Vec3, value),
            "fit" => Param::of(Type::Number).at_least("0.000001").check(value),
            "driveSpeed" => Param::of(Type::Number).at_least("0").check(value),
            "animation" if value.text().is_some() => Ok(()),
            "animation" => this.each(value, &mut |_, key, value| match key {
                "clip" => text(value),
                "speed" => typed(Type::Number, value),
                "loop" => typed(Type::Boolean, value),
                _ => unknown_key(key, ANIMATION_KEYS),
            }),
            "parts" => this.each(value, &mut |this, _, part| {
                this.each(part, &mut |this, key, value| this.part_entry(key, value, &OBJECT_KEYS[..5]))
            }),
            _ => this.part_entry(key, value, OBJECT_KEYS),
        })?;
        if object.get("model").is_null() && (object.has("model") || self.scene.objects.find(name.as_bytes()).is_none())
        {
            let others = self.scene.find(name).err().filter(|error| error.message.ends_with('?'));
            let hint = others.as_ref().map_or("", |error| &error.message);
            let message = ["An object needs a model, such as \"box\". ", hint];
            return Err(Error::invalid(&[concat(&message).trim_ascii_end()]).under("model"));
        }
        Ok(())
    }

    fn part_entry(&mut self, key: &str, value: &mut Json, known: &[&str]) -> Result {
        match key {
            "material" => self.values(&self.scene.catalogue.material, value),
            "effects" => self.each(value, &mut Self::effect),
            "visible" | "pickable" => typed(Type::Boolean, value),
            "label" => text(value),
            _ => unknown_key(key, known),
        }
    }

    fn effect(&mut self, id: &str, values: &mut Json) -> Result {
        let catalogue = &self.scene.catalogue;
        let custom = |list: &[CustomEffect]| list.iter().find(|custom| custom.id == id).map(|c| c.effect.clone());
        // A patch may take a custom effect away from its objects and from the scene at once.
        let removed = || custom(&self.scene.custom).filter(|_| values.is_null());
        let built_in = catalogue.effect(id).cloned().map(Ok);
        let is_custom = built_in.is_none();
        let Some(schema) = built_in.or_else(|| custom(&self.custom)).or_else(removed) else {
            let ids = self.custom.iter().map(|custom| custom.id.as_str());
            return Err(Error::unknown("effect", id, &names(catalogue.effects.iter().map(|entry| entry.0).chain(ids))));
        };
        self.each(values, &mut |this, key, value| match (key, &schema) {
            ("when", _) => value.check_choice("choice", &names(WHENS.iter().map(|entry| entry.0))),
            ("parts", _) if matches!(value, Json::List(_)) => value.items().iter().try_for_each(text),
            ("parts", _) => Err(Error::invalid(&["Expected a list of names, such as [\"tracks\"]."])),
            (_, Ok(effect)) if !is_custom => parameter(effect, key, value, &["when", "parts"]),
            _ if value.is_null() => Ok(()),
            (_, Ok(effect)) => parameter(effect, key, value, &["when", "parts"]).or_else(|error| {
                // A value outlives its field, so an object that has it must still be copied, renamed and restored.
                if this.mode != Mode::Patch {
                    this.scene.outlive(key);
                }
                if this.scene.has_outlived(key) { Ok(()) } else { Err(error) }
            }),
            _ => {
                this.scene.outlive(key);
                Ok(())
            }
        })
    }

    fn values(&mut self, schema: &Effect, values: &mut Json) -> Result {
        self.each(values, &mut |_, key, value| parameter(schema, key, value, &[]))
    }
}

fn parameter(schema: &Effect, key: &str, value: &Json, others: &[&str]) -> Result {
    let Some(param) = schema.param(key) else {
        let mut known = schema.param_names();
        known.extend_from_slice(others);
        return unknown_key(key, &known);
    };
    param.check(value)
}
