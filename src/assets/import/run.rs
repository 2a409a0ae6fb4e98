//! The entry point: runs the reader for the file's format.

use crate::assets::import::failure::Result;
use crate::assets::import::input::{Format, Input};
use crate::assets::import::output::Imported;
use crate::assets::import::{gltf, obj};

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
