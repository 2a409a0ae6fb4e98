//! Grass on the CPU: which blades a view needs, and what presses them down. See `docs/grass.md`.

mod fields;
mod plan;
pub mod sampling;
mod trail;

pub use fields::{Field, Fields, Touch, has_grass};
pub use plan::{BLADES_AN_INSTANCE, MOST_ROWS, Plan, Planner, Run, Sides, View};
pub use trail::{Press, Pusher, Trail, footprint};

use crate::effect::Stack;
use crate::frame::prelude;
use crate::model::Bounds;
use crate::text::concat;
use glam::{Affine3A, Vec3};

/// One mesh of one object, with what the CPU needs of its grass's parameters.
#[derive(Clone, Copy)]
pub struct Lawn {
    pub object: u32,
    /// The first row of its instance record.
    pub record: u32,
    /// From the mesh's space to the world.
    pub transform: Affine3A,
    /// Holds the mesh in the world, in any pose.
    pub bounds: Bounds,
    pub density: f32,
    pub width: f32,
    /// How far from its root a blade can reach.
    pub length: f32,
    pub segments: u32,
    /// Blades cut from an image need two rows to hold it.
    pub fewest_rows: u32,
    pub seed: u32,
    pub lod: f32,
    pub regrow: f32,
}

impl Lawn {
    fn distance(&self, point: Vec3) -> f32 {
        distance(self.bounds, point)
    }
}

fn distance(bounds: Bounds, point: Vec3) -> f32 {
    point.distance(point.max(bounds.min).min(bounds.max))
}

pub fn grow_shader(stack: &Stack) -> String {
    let parts = [shader!("grass/blade"), shader!("grass/root"), shader!("grass/light"), shader!("grass/grow")];
    stack.compose(&prelude(), &concat(&parts))
}

pub fn draw_shader(stack: &Stack) -> String {
    stack.compose(&prelude(), &concat(&[shader!("grass/blade"), shader!("grass/draw")]))
}
