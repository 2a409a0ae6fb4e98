//! Fire
//!
//! A soft teardrop whose coordinates are torn by rising noise, then coloured by heat and added to the picture. It fades
//! as it nears other surfaces, so no edge shows where it meets the logs. Put it on a `quad`.
//! @layer blend

struct Params {
    /// The colour of the cool outer flame.
    /// @default #ff3c00
    color: Color,
    /// The colour of the hot core.
    /// @default #ffd25a
    coreColor: Color,
    /// Its brightness.
    /// @default 1.4 @range 0 4 @min 0
    intensity: f32,
    /// How far the noise tears the flame.
    /// @default 1 @range 0 2
    turbulence: f32,
    /// The number of tongues across it.
    /// @default 4 @range 1 12
    scale: f32,
    /// How fast it rises.
    /// @default 1 @range 0 3
    speed: Rate,
    /// The distance over which it fades in front of other surfaces.
    /// @default 0.15 @range 0 1 @min 0 @unit m
    softness: f32,
    /// Dims what is behind, so that the flame keeps its colour by day. At 0 it only adds light.
    /// @default 0 @range 0 1 @min 0 @max 1
    soot: f32,
    /// Turns it to face the camera.
    /// @reach billboard * size
    billboard: bool,
}

fn vertex(v: ptr<function, Vertex>, p: Params) {
    if p.billboard {
        face_camera(v);
    }
}

fn surface(s: ptr<function, Surface>, p: Params) {
    let uv = fract(s.uv);
    let height = 1.0 - uv.y;
    // Each fire of several gets its own part of the noise.
    let place = to_world(vec3f(0)).xz * 3.1;
    let q = vec2f(uv.x, uv.y * 0.6) * p.scale + place;
    let rise = vec2f(0, wrap(p.speed, 1.0 / 32.0) * 64.0);
    let large = noise(q + rise, 64) - 0.5;
    let small = noise(q * 2.3 + rise * 3.0 + large, 64) - 0.5 + (noise(q * 5.1 + rise * 5.0, 64) - 0.5) * 0.4;
    let x = (uv.x - 0.5) * 2.0 + (large + small * 0.5) * p.turbulence * height * 1.1;
    let y = height + (large * 0.9 + small * 0.7) * p.turbulence * (0.08 + height * 0.75);
    let width = max(1.0 - y, 1e-3) * (0.62 + y * 0.5) + 0.12;
    let edges = saturate(vec2f(uv.x * (1.0 - uv.x) * 10.0, uv.y * 7.0));
    let heat = saturate(1.0 - length(vec2f(x / width, (y - 0.18) / select(0.72, 0.2, y < 0.18)))) * edges.x * edges.y;
    s.albedo = mix(p.color, p.coreColor, smoothstep(0.25, 0.8, heat)) + smoothstep(0.65, 1.0, heat) * 0.25;
    s.alpha *= smoothstep(0.0, 0.35, heat) * saturate(height * 20.0);
    s.emission = vec3f(0);
    s.unlit = true;
    s.mask = heat;
}

fn finish(color: ptr<function, vec4f>, s: Surface, p: Params) {
    let gap = scene_depth(s.pixel) - view_depth(s.position);
    *color = vec4f(color.rgb * p.intensity, p.soot) * saturate(gap / max(p.softness, 1e-6));
}
