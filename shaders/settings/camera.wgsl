//! Camera
//!
//! It orbits a target. A scene that loads without `target` or `distance` gets values that frame its objects.

struct Params {
    /// The point that it looks at.
    /// @default 0 0 0 @range -20 20 @unit m
    target: vec3f,
    /// At 0 the eye is on the target's +Z side; positive moves it toward +X.
    /// @default 30 @range -180 180 @unit °
    yaw: f32,
    /// Positive moves the eye up.
    /// @default 25 @range -89 89 @unit °
    pitch: f32,
    /// From the eye to the target.
    /// @default 8 @range 0.5 100 @min 0.000001 @unit m
    distance: f32,
    /// The vertical field of view.
    /// @default 45 @range 10 100 @min 0.01 @max 179 @unit °
    fov: f32,
}
