//! The generated models. Links name them, so their shapes are part of the scene format.

mod plain;
mod sheet;

use super::{Model, Primitive};
use glam::Vec3;
use sheet::Sheets;

pub const NAMES: &[&str] = &["plane", "quad", "box", "sphere", "lowSphere", "torus"];

/// One of `NAMES`, or `arrows`, the marker's strips.
pub fn model(name: &str) -> Option<Model> {
    let mut sheets = Sheets::default();
    match name {
        "plane" => plain::square(&mut sheets, Vec3::Y, Vec3::X, 0.0),
        "quad" => plain::square(&mut sheets, Vec3::Z, Vec3::X, 0.0),
        "box" => plain::cube(&mut sheets),
        "sphere" => plain::round(&mut sheets, 48, 24, 0.0),
        "lowSphere" => plain::round(&mut sheets, 8, 7, 0.0),
        "torus" => plain::round(&mut sheets, 48, 20, 0.35),
        "arrows" => plain::arrows(&mut sheets),
        _ => return None,
    }
    let two_sided = matches!(name, "plane" | "quad" | "arrows");
    Some(Model { primitives: vec![Primitive { two_sided, ..sheets.finish() }], ..Model::default() })
}
