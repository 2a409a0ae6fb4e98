//! My effect
//!
//! A rim of light that pulses. Change anything: the picture follows as you type.

struct Params {
    /// The rim's colour.
    /// @default #ffcb2e
    color: Color,
    /// Every field like this one becomes a slider.
    /// @default 2 @range 0 6
    glow: f32,
    /// Pulses a second.
    /// @default 0.5 @range 0 3
    speed: Rate,
}

// The other hooks are vertex, uv and finish. Type "s." to see what a surface has.
fn surface(s: ptr<function, Surface>, p: Params) {
    let rim = 1.0 - saturate(dot(s.normal, s.view));
    let pulse = 0.6 + 0.4 * cos(p.speed.fraction * TAU);
    s.emission += p.color * p.glow * rim * rim * pulse;
}
