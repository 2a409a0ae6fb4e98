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

pub enum Image {
    Embedded { name: String, bytes: Vec<u8> },
    SideFile(String),
}
