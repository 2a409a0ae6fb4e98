//! Reads glTF and OBJ files into models. `gltf` and `obj` decode geometry, `bake` moves it into the model's own
//! space, and `pack` lays the result out for the core.

mod bake;
mod budget;
mod color;
mod failure;
mod gltf;
mod obj;
pub mod pack;
mod values;
#[cfg(target_arch = "wasm32")]
mod web;

pub use budget::Limits;
pub use failure::{Failure, Need};

use failure::Result;
use shaderyard::model::{Bounds, Model};
use std::collections::HashMap;

pub struct Input<'a> {
    pub format: Format,
    pub bytes: &'a [u8],
    /// The answers to earlier [`Failure::Needs`], by URI. `None` is an optional file that is not there.
    /// An image's bytes may be left out, since the browser decodes it.
    pub side_files: &'a HashMap<String, Option<Vec<u8>>>,
    pub limits: Limits,
    /// Told the share of the work that is done.
    pub progress: &'a dyn Fn(f32),
}

#[derive(Clone, Copy)]
pub enum Format {
    Gltf,
    Obj,
}

pub struct Imported {
    pub model: Model,
    /// What materials call "#0", "#1" and so on.
    pub images: Vec<Image>,
    /// Of the triangles; where there are none, of the points and lines.
    pub bounds: Bounds,
    pub warnings: Vec<String>,
}

pub enum Image {
    Embedded { name: String, bytes: Vec<u8> },
    SideFile(String),
}

pub fn import(input: &Input) -> Result<Imported> {
    let mut imported = match input.format {
        Format::Gltf => gltf::import(input)?,
        Format::Obj => obj::import(input)?,
    };
    if imported.model.primitives.is_empty() {
        imported.warnings.push("It holds no triangles, so nothing is drawn. Export it as a surface.".into());
    } else {
        imported.bounds = imported.model.bounds();
    }
    Ok(imported)
}

impl Input<'_> {
    /// Stops the import to ask for those of the files that have no answer yet.
    fn require(&self, mut needs: Vec<Need>) -> Result<()> {
        needs.retain(|need| !self.side_files.contains_key(&need.uri));
        needs.sort();
        needs.dedup();
        if needs.is_empty() { Ok(()) } else { Err(Failure::Needs(needs)) }
    }

    fn side_file(&self, uri: &str) -> Option<&[u8]> {
        self.side_files.get(uri)?.as_deref()
    }
}
