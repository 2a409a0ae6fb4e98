//! Grass
//!
//! Blades that grow along the surface's normal.
//! @kind grass @reach height

struct Params {
    /// Blades to a square metre of surface.
    /// @default 75 @range 0 400 @min 0 @unit /m²
    density: f32,
    /// A blade's height.
    /// @default 0.5 @range 0 2 @min 0 @unit m
    height: f32,
}
