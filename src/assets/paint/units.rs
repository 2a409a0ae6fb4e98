//! The resolution of maps, and of the coordinates that strokes are stored in.

/// A map's width and height, in texels.
pub const MAP_SIZE: usize = 512;

/// Stored coordinates are whole numbers of steps. This many make one UV unit.
pub const STEPS_PER_UV: f32 = 2048.0;
