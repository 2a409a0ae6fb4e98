//! The scene format as types. Only checked JSON is read into them. `tests/typescript.rs` writes the package's types
//! from them, with these doc comments.

use crate::assets::Primitive;
use crate::effect::Params;
use glam::Vec3;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::Value;
use ts_rs::TS;

/// One JSON document is all the saved state.
#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "Scene", optional_fields)]
pub struct Document {
    #[ts(optional, type = "1")]
    pub version: Option<f64>,
    #[serde(flatten)]
    pub settings: Settings,
    #[ts(optional, type = "Record<string, SceneObject>")]
    pub objects: Option<FxHashMap<String, SceneObject>>,
    /// WGSL source by id.
    #[ts(optional, type = "Record<string, string>")]
    pub custom_effects: Option<FxHashMap<String, String>>,
    /// Painted and computed images, which any image slot names as `map:NAME`.
    #[ts(optional, type = "Record<string, PaintedMap>")]
    pub maps: Option<FxHashMap<String, PaintedMap>>,
}

#[derive(Default, Deserialize, TS)]
#[serde(default)]
pub struct Settings {
    #[ts(optional, type = "Camera")]
    pub camera: Params,
    #[ts(optional, type = "\"sky\" | \"transparent\" | (Color & {})")]
    pub background: Option<String>,
    #[ts(optional, type = "Sun")]
    pub sun: Params,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct SceneObject {
    #[ts(type = "BuiltInModel | Source")]
    pub model: String,
    #[serde(flatten)]
    pub pose: Pose,
    #[ts(optional, type = "number | Vec3")]
    pub scale: Option<Scale>,
    /// Centres the model on its base and makes its longest side this long.
    pub fit: Option<f32>,
    pub animation: Option<Animation>,
    /// Above 0: while selected, it drives to each new marker at this many metres a second.
    pub drive_speed: Option<f32>,
    #[serde(flatten)]
    pub whole: Part,
    /// By node or material name. These override the object's.
    #[serde(default)]
    #[ts(optional, type = "Record<string, Part>")]
    pub parts: FxHashMap<String, Part>,
}

/// The entries of an object that make its `Pose`.
pub(super) const POSE_KEYS: [&str; 2] = ["position", "rotation"];

#[derive(Clone, Copy, Default, Deserialize, TS)]
#[serde(default)]
pub struct Pose {
    #[ts(optional, type = "Vec3")]
    pub position: Vec3,
    /// Euler XYZ, in degrees.
    #[ts(optional, type = "Vec3")]
    pub rotation: Vec3,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(untagged)]
pub enum Scale {
    Uniform(f32),
    PerAxis(Vec3),
}

/// What an object sets for all of its model, or for one part of it.
#[derive(Clone, Default, Deserialize, TS)]
#[serde(default)]
#[ts(optional_fields)]
pub struct Part {
    #[ts(optional, type = "Material")]
    pub material: Params,
    #[ts(optional, type = "Effects")]
    pub effects: FxHashMap<String, EffectSettings>,
    pub visible: Option<bool>,
    /// An unpickable object lets picks through.
    pub pickable: Option<bool>,
    /// For screen readers.
    pub label: Option<String>,
}

/// What every effect takes beside its own parameters.
#[derive(Clone, Default, Deserialize, TS)]
#[ts(rename = "Applied", optional_fields)]
pub struct EffectSettings {
    pub when: Option<When>,
    /// The node or material names that it applies to; all by default.
    #[ts(optional, type = "readonly string[]")]
    pub parts: Option<Vec<String>>,
    #[serde(flatten)]
    #[ts(skip)]
    pub params: Params,
}

/// When an effect shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum When {
    #[default]
    Always,
    Hover,
    Selected,
    Active,
    HoverPart,
    Never,
}

/// A clip's name, or a clip with how to play it.
#[derive(Deserialize, TS)]
#[serde(untagged)]
#[ts(rename = "ClipChoice")]
pub enum Animation {
    Name(String),
    Settings(ClipSettings),
}

#[derive(Clone, Default, Deserialize, TS)]
#[ts(optional_fields)]
pub struct ClipSettings {
    /// The first by default.
    pub clip: Option<String>,
    pub speed: Option<f64>,
    #[serde(rename = "loop")]
    pub loops: Option<bool>,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct PaintedMap {
    pub kind: MapKind,
    /// What lies under the strokes: an image, a mask's grey from 0 to 1, or a current along u and v.
    #[ts(optional, type = "BuiltInImage | Source | number | Vec2")]
    pub base: Option<Value>,
    /// From a `Brush`, by id. Shorter ids are drawn first, then in order of text.
    #[ts(optional, type = "Record<string, string>")]
    pub strokes: Option<FxHashMap<String, String>>,
    /// From `findObstacles`: outlines that the base's current goes round.
    pub obstacles: Option<String>,
    /// The metres that u spans over those that v does, for `obstacles`.
    pub aspect: Option<f32>,
    /// Green means down the image, as for a `flow` with `flipY`.
    pub flip_y: Option<bool>,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum MapKind {
    Flow,
    Mask,
}

impl SceneObject {
    pub fn scale(&self) -> Vec3 {
        match self.scale {
            None => Vec3::ONE,
            Some(Scale::Uniform(scale)) => Vec3::splat(scale),
            Some(Scale::PerAxis(scale)) => scale,
        }
    }

    pub fn clip(&self) -> Option<ClipSettings> {
        self.animation.as_ref().map(|animation| match animation {
            Animation::Name(name) => ClipSettings { clip: Some(name.clone()), ..ClipSettings::default() },
            Animation::Settings(settings) => settings.clone(),
        })
    }

    /// The entries of `parts` that name a primitive, weakest first.
    pub fn overrides<'a>(&'a self, primitive: &'a Primitive) -> impl DoubleEndedIterator<Item = (&'a str, &'a Part)> {
        primitive.names().filter_map(|name| Some((name, self.parts.get(name)?)))
    }

    /// What holds for one primitive: the object's settings with its overrides laid over them.
    pub fn part_for<'a>(&'a self, primitive: &'a Primitive) -> std::borrow::Cow<'a, Part> {
        let mut merged = std::borrow::Cow::Borrowed(&self.whole);
        for (_, part) in self.overrides(primitive) {
            merged.to_mut().overlay(part);
        }
        merged
    }

    /// Every name that it uses for a part of its model.
    pub fn part_names(&self) -> impl Iterator<Item = &str> {
        let effects = self.parts.values().chain([&self.whole]).flat_map(|part| part.effects.values());
        self.parts.keys().chain(effects.flat_map(|effect| effect.parts.iter().flatten())).map(String::as_str)
    }
}

impl Part {
    fn overlay(&mut self, top: &Part) {
        self.material.extend(top.material.clone());
        self.visible = top.visible.or(self.visible);
        self.pickable = top.pickable.or(self.pickable);
        for (id, settings) in &top.effects {
            let own = self.effects.entry(id.clone()).or_default();
            own.when = settings.when.or(own.when);
            // An effect that a part sets for itself applies there, whatever list of parts the object gives it.
            own.parts.clone_from(&settings.parts);
            own.params.extend(settings.params.clone());
        }
    }
}

impl EffectSettings {
    /// Whether the effect is on a primitive at all, now or when its trigger comes.
    pub fn applies_to(&self, primitive: &Primitive) -> bool {
        self.when != Some(When::Never) && (self.parts.is_none() || self.listed_name(primitive).is_some())
    }

    /// The strongest of the primitive's names that `parts` lists.
    pub fn listed_name<'a>(&self, primitive: &'a Primitive) -> Option<&'a str> {
        primitive.names().rfind(|name| self.parts.iter().flatten().any(|listed| listed == name))
    }
}
