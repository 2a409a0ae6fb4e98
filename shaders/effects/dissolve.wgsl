//! Dissolve
//!
//! Burns a model away. Noise through model space gives each point a threshold, the surface is cut where `amount` passes
//! it, and a band beside the cut glows. It needs no UVs.

struct Params {
    /// 0 is whole, 1 is gone.
    /// @default 0.4 @range 0 1
    amount: f32,
    /// Sweeps `amount` to gone and back, this far each second.
    /// @default 0 @range 0 2
    speed: Rate,
    /// Holes to a model unit.
    /// @default 4 @range 0.5 30
    scale: f32,
    /// The width of the glowing edge.
    /// @default 0.2 @range 0 0.5 @min 0
    edge: f32,
    /// The edge's colour.
    /// @default #ff8418
    color: Color,
    /// The edge's brightness.
    /// @default 3 @range 0 12
    glow: f32,
}

fn surface(s: ptr<function, Surface>, p: Params) {
    let amount = 1.0 - abs(1.0 - 2.0 * fract(saturate(p.amount) * 0.5 + wrap(p.speed, 0.5)));
    // Turned off the axes, or a box shows the noise's grid.
    let q = mat3x3f(0.0, 0.8, 0.6, -0.8, 0.36, -0.48, -0.6, -0.48, 0.64) * s.local * p.scale;
    let raw = noise3(q) * 0.72 + noise3(q.yzx * 2.3 + 7.0) * 0.21 + noise3(q.zxy * 5.7) * 0.07;
    // Spread out, so that about `amount` of the surface is gone.
    let threshold = clamp(smoothstep(0.13, 0.87, raw), 0.001, 0.999);
    let heat = saturate(1.0 - (threshold - amount) / max(min(p.edge, amount), 1e-6));
    s.coverage = min(s.coverage, threshold - amount);
    s.albedo *= 1.0 - smoothstep(0.0, 0.4, heat);
    // Past the char, the colour climbs toward white as embers do: its weaker channels come in last.
    s.emission += pow(p.color + 1e-4, vec3f(2.0 - heat * heat * 1.6)) * (p.glow * pow(heat + 1e-6, 6.0));
    s.mask = threshold;
}
