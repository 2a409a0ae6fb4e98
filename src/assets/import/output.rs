//! What the importer gives back.

use crate::assets::{Bounds, Model};

pub struct Imported {
    pub model: Model,
    /// The images that the model's materials refer to by index.
    pub images: Vec<Image>,
    /// The bounds of the triangles, or of the points and lines where there are no triangles.
    pub bounds: Bounds,
    pub warnings: Vec<String>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Image {
    /// `uri` is a JSON pointer, by which the caller can say that it is unreadable.
    Embedded {
        name: String,
        uri: String,
        bytes: Vec<u8>,
    },
    SideFile(String),
    /// A metallic-roughness map that the caller packs from two side files. A channel without one is full.
    MetallicRoughness {
        metallic: Option<String>,
        roughness: Option<String>,
    },
}
