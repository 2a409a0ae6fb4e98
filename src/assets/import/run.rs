//! The entry point: runs the reader for the file's format.

use crate::assets::import::failure::Result;
use crate::assets::import::input::{Format, Input};
use crate::assets::import::output::Imported;
use crate::assets::import::{gltf, obj, origin};
use glam::DVec3;

pub fn import(input: &Input) -> Result<Imported> {
    let imported = import_about(input, DVec3::ZERO)?;
    let Some(origin) = origin::choose(imported.bounds) else { return Ok(imported) };
    drop(imported);
    import_about(input, origin)
}

fn import_about(input: &Input, origin: DVec3) -> Result<Imported> {
    let mut imported = match input.format {
        Format::Gltf => gltf::import(input, origin)?,
        Format::Obj => obj::import(input, origin)?,
    };
    imported.model.origin = origin.into();
    if imported.model.primitives.is_empty() {
        imported.warnings.push("It holds no triangles, so nothing is drawn. Export it as a surface.".into());
    } else {
        imported.bounds = imported.model.bounds();
    }
    Ok(imported)
}
