//! A lawn: the grass on one primitive of one object, as far as the CPU needs to know it.

use crate::assets::Bounds;
use crate::effect::Values;
use crate::ids::ObjectId;
use glam::{Affine3A, Vec2};

/// From the values of `shaders/effects/grass.wgsl`.
#[derive(Clone, Copy, PartialEq)]
pub struct GrassSettings {
    /// Blades to a square metre.
    pub density: f32,
    pub width: f32,
    /// How far from its root a blade can reach.
    pub length: f32,
    /// The effect's own share of its instance's reach.
    pub reach: f32,
    pub segments: u32,
    pub seed: u32,
    pub lod: f32,
    /// Seconds that a trail takes to stand up again.
    pub regrow: f32,
    /// Objects and the pointer bend its blades.
    pub is_pushable: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Lawn {
    pub object: ObjectId,
    /// The first row of its instance's record.
    pub record_row: u32,
    /// From the mesh's space to the world.
    pub transform: Affine3A,
    /// Holds the mesh in the world, in any pose and wherever effects move it.
    pub bounds: Bounds,
    /// Metres by which other effects may move its roots.
    pub displacement: f32,
    /// Blades that are cut from an image need two rows to hold it.
    pub min_rows: u32,
    pub grass: GrassSettings,
}

impl GrassSettings {
    pub fn new(values: &Values) -> GrassSettings {
        // The tallest clumps stand half as tall again, and a tip curls at right angles to its stem.
        let height =
            (values.number("height") + values.number("heightRandom")) * (1.05 + 0.5 * values.number("clumping"));
        GrassSettings {
            density: values.number("density"),
            width: values.number("width"),
            length: Vec2::new(height, values.number("forward")).length(),
            reach: values.reach(0.0),
            segments: values.number("segments") as u32,
            seed: values.number("seed") as u32,
            lod: values.number("lod"),
            regrow: values.number("regrow"),
            is_pushable: values.number("push") > 0.0,
        }
    }
}
