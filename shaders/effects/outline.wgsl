//! Outline
//!
//! In `screen` mode the objects are drawn into a mask, and a jump flood finds each pixel's distance to its edge, so the
//! line is round and even at any width. `hull` is the classic method: a swollen copy of the mesh, drawn flat behind it.
//! Where parts of an object have lines of their own, those lie on top of the object's.
//! @kind outline

struct Params {
    /// How the line is made.
    /// @choices screen hull
    mode: u32,
    /// The line's colour.
    /// @default #ffd23c
    color: Color,
    /// The line's width in `screen` mode.
    /// @default 3 @range 0 32 @min 0 @max 64 @unit px
    width: f32,
    /// How far the mesh swells in `hull` mode, in model units.
    /// @default 0.1 @range 0 0.3 @min 0
    thickness: f32,
    /// The strength of a halo outside the line.
    /// @default 0 @range 0 2 @min 0
    glow: f32,
    /// What happens to the line where something hides the object.
    /// @choices hide dim show
    occluded: u32,
}
