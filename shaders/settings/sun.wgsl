//! Sun
//!
//! The one light. The sky's colours and the ambient light follow its height.

struct Params {
    /// At 0 it shines from +Z; positive moves it toward +X.
    /// @default 60 @range -180 180 @unit °
    azimuth: f32,
    /// Its height above the horizon.
    /// @default 45 @range -10 90 @unit °
    elevation: f32,
    /// Whether things cast shadows.
    /// @default true
    shadows: bool,
    /// Tints its light.
    /// @default #ffffff
    color: Color,
    /// Multiplies its light.
    /// @default 1 @range 0 3 @min 0
    intensity: f32,
    /// Multiplies the light from the sky.
    /// @default 1 @range 0 3 @min 0
    ambient: f32,
}
