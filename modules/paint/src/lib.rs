//! Painted maps: from a pointer to strokes, and from strokes and obstacles to pixels. `docs/painting.md` has the format.

pub mod brush;
pub mod codec;
mod current;
pub mod export;
mod layer;
pub mod map;
pub mod obstacles;
mod outline;
pub mod stroke;
pub mod surface;
#[cfg(target_arch = "wasm32")]
mod web;

/// A map's side, in texels.
pub const SIDE: usize = 512;

/// Stored coordinates count in this many steps to a UV unit.
pub const STEPS: f32 = 2048.0;
