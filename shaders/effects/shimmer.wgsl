//! Shimmer
//!
//! Says "you can pick this up". A cosine of time and position sweeps a band of light across the model, which both
//! tints it and glows. After Federico Bellucci's pickable objects shader.

struct Params {
    /// The band's colour.
    /// @default #ffffff
    color: Color,
    /// How fast the band passes.
    /// @default 4 @range 0 12 @unit rad/s
    speed: Rate,
    /// Higher packs the bands closer.
    /// @default 1 @range 0 12 @unit rad/m
    frequency: f32,
    /// The way that the band travels, in model space.
    /// @default 1 0 0 @range -1 1
    axis: vec3f,
    /// Higher makes the band narrower.
    /// @default 1 @range 0.1 40 @min 0
    sharpness: f32,
    /// How much light the band gives off.
    /// @default 1 @range 0 4
    glow: f32,
}

fn surface(s: ptr<function, Surface>, p: Params) {
    let wave = cos(angle(p.speed) - p.frequency * dot(s.local, p.axis));
    let k = select(0.0, pow(clamp(wave, 1e-9, 1.0), p.sharpness), wave > 0.0);
    s.albedo = mix(s.albedo, p.color, k);
    s.emission += p.color * k * p.glow;
}
