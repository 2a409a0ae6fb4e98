//! What is known about an effect from its source: its parameters, its annotations and what its code uses.

use super::layer::Layer;
use super::param::{Param, ParamType};
use serde::Serialize;
use std::hash::{Hash, Hasher};
use ts_rs::TS;

/// The functions that the surface template calls, where an effect has them.
pub(super) const HOOKS: [&str; 4] = ["vertex", "uv", "surface", "finish"];

/// Every kind but `surface` is drawn by a feature of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "EffectKind")]
pub enum Kind {
    #[default]
    Surface,
    Grass,
    Marker,
    Outline,
}

impl Kind {
    /// As `@kind` writes them.
    pub const NAMES: [(&str, Kind); 4] =
        [("surface", Kind::Surface), ("grass", Kind::Grass), ("marker", Kind::Marker), ("outline", Kind::Outline)];

    pub fn name(self) -> &'static str {
        Kind::NAMES[self as usize].0
    }
}

/// A factor of an `@reach` product.
#[derive(Debug)]
pub(super) enum Factor {
    Constant(f32),
    /// A parameter, or `size`.
    Named(String),
}

/// An effect's description and parameters.
#[derive(Debug, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "Schema")]
pub struct Effect {
    pub title: String,
    pub description: String,
    pub source: String,
    pub kind: Kind,
    /// It shows only on a surface that has a map.
    pub needs_map: bool,
    pub params: Vec<Param>,
    #[serde(skip)]
    pub code: CodeInfo,
}

/// What the renderer needs to know of an effect.
#[derive(Debug, Default)]
pub struct CodeInfo {
    pub(super) source_hash: u64,
    /// Rows of four words that its values take in an instance's record.
    pub rows: usize,
    pub(super) layer: Layer,
    /// How far it moves vertices, in metres: a sum of products.
    pub(super) reach: Vec<Vec<Factor>>,
    /// The switch that makes it cast a shadow from a see-through layer.
    pub(super) casts: Option<String>,
    /// The switch under which it does not use its rates' phases, so that time changes nothing.
    pub(super) stops: Option<String>,
    /// Coarse meshes are cut finer while it moves them.
    pub subdivide: bool,
    /// Its top-level names, which composition prefixes.
    pub(super) names: Vec<String>,
    pub moves_vertices: bool,
    pub cuts_holes: bool,
    pub reads_depth: bool,
    pub reads_color: bool,
    /// What it does may depend on the camera, or on the rest of `frame`.
    pub reads_view: bool,
    pub(super) reads_clock: bool,
    pub reads_travel: bool,
}

impl Effect {
    pub fn param(&self, name: &str) -> Option<&Param> {
        self.params.iter().find(|param| &*param.name == name)
    }

    pub fn param_names(&self) -> Vec<&str> {
        self.params.iter().map(|param| &*param.name).collect()
    }

    pub fn images(&self) -> impl Iterator<Item = &Param> {
        self.params.iter().filter(|param| param.ty == ParamType::Image)
    }

    pub(super) fn declares(&self, name: &str) -> bool {
        self.code.names.iter().any(|own| own == name)
    }

    pub(super) fn has_hook(&self) -> bool {
        HOOKS.iter().any(|hook| self.declares(hook))
    }
}

/// Effects with one source share their shaders.
impl PartialEq for Effect {
    fn eq(&self, other: &Effect) -> bool {
        std::ptr::eq(self, other) || self.code.source_hash == other.code.source_hash && self.source == other.source
    }
}

impl Eq for Effect {}

impl Hash for Effect {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.code.source_hash.hash(state);
    }
}
