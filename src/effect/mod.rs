//! Effects: each is one WGSL file, whose `Params` struct is its schema. See `docs/custom-effects.md` for the form.

mod annotate;
mod catalogue;
mod compose;
mod pack;
mod param;
mod parse;
mod tokens;

pub use catalogue::{Catalogue, IMAGES};
pub use compose::{ImageState, Stack, Traits};
pub use pack::{Phase, Values};
pub use param::{Param, Type, decimal, linear_color};
pub use tokens::line_breaks;

use crate::json::Json;

/// The functions that the surface template calls, where an effect has them.
const HOOKS: [&str; 4] = ["vertex", "uv", "surface", "finish"];

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Kind {
    #[default]
    Surface,
    Grass,
    Marker,
    Outline,
}

const KINDS: [(&str, Kind); 4] =
    [("surface", Kind::Surface), ("grass", Kind::Grass), ("marker", Kind::Marker), ("outline", Kind::Outline)];

/// When in the frame a surface is drawn. Of several effects on it, the latest layer wins.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub enum Layer {
    #[default]
    Opaque,
    Blend,
    Water,
    Glass,
    Haze,
}

impl Layer {
    pub fn writes_depth(self) -> bool {
        matches!(self, Layer::Opaque | Layer::Water | Layer::Glass)
    }
}

const LAYERS: [(&str, Layer); 5] = [
    ("opaque", Layer::Opaque),
    ("blend", Layer::Blend),
    ("water", Layer::Water),
    ("glass", Layer::Glass),
    ("haze", Layer::Haze),
];

#[derive(Default)]
pub struct Effect {
    pub source: String,
    /// Of the source. Shaders are cached by it.
    pub hash: u64,
    pub title: String,
    pub description: String,
    pub kind: Kind,
    pub params: Vec<Param>,
    /// Rows of four words that its values take in an instance's record.
    pub rows: usize,
    layer: Layer,
    /// How far it moves vertices, in metres: a sum of products of numbers, parameters and `size`.
    reach: Vec<Vec<String>>,
    /// The switch that makes it cast a shadow from a see-through layer.
    casts: String,
    /// The switch under which it does not use its rates' phases, so that time changes nothing.
    stops: String,
    /// Coarse meshes are cut finer while it moves them.
    pub subdivide: bool,
    /// It shows only on a textured surface.
    needs_map: bool,
    /// Its top-level names, which composition prefixes.
    names: Vec<String>,
    pub moves: bool,
    pub cuts: bool,
    /// It takes derivatives, which a vertex shader cannot.
    pub needs_pixels: bool,
    pub reads_depth: bool,
    pub reads_color: bool,
    reads_clock: bool,
    pub reads_travel: bool,
}

impl Effect {
    pub fn param(&self, name: &str) -> Option<&Param> {
        self.params.iter().find(|param| param.name == name)
    }

    pub fn param_names(&self) -> Vec<&str> {
        crate::text::names(self.params.iter().map(|param| &param.name))
    }

    pub fn images(&self) -> impl Iterator<Item = &Param> {
        self.params.iter().filter(|param| param.ty == Type::Image)
    }

    fn declares(&self, name: &str) -> bool {
        self.names.iter().any(|own| own == name)
    }

    /// The schema, as `getEffects` gives it.
    pub fn describe(&self) -> Json {
        Json::map([
            ("title", self.title.as_str().into()),
            ("description", self.description.as_str().into()),
            ("kind", KINDS[self.kind as usize].0.into()),
            ("needsMap", self.needs_map.into()),
            ("params", Json::List(self.params.iter().map(Param::describe).collect())),
        ])
    }
}
