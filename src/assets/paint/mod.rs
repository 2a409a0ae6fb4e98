//! Painted flow maps and masks: turns pointer input into strokes, and strokes and obstacles into pixels.
//! `docs/painting.md` describes the stored format.

pub mod brush;
pub mod codec;
pub mod error;
pub mod export;
mod flow;
mod layer;
pub mod map;
pub mod obstacles;
mod outline;
pub mod stroke;
pub mod surface;
pub mod units;
