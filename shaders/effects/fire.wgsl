//! Fire
//!
//! A soft teardrop whose coordinates are torn by rising noise, then coloured by heat and added to the picture. It fades
//! as it nears other surfaces, so no edge shows where it meets the logs. A `quad` holds one flame, and any other
//! model burns all over.
//! @layer blend

struct Params {
    /// The colour of the cool outer flame.
    /// @default #f04400
    color: Color,
    /// The colour of the hot core.
    /// @default #ffd650
    coreColor: Color,
    /// Its brightness.
    /// @default 1.5 @range 0 4 @min 0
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
    /// How many embers fly up.
    /// @default 0.3 @range 0 1 @min 0
    sparks: f32,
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
    // A card holds one flame. Any other mesh burns all over, whatever its UVs: hottest where it faces the eye.
    let is_card = vertex_count() <= 6;
    let uv = select(vec2f(0.5 + 0.3 * dot(s.normal, frame.right), 0.55), fract(s.uv), is_card);
    let x = uv.x * 2.0 - 1.0;
    let y = 1.0 - uv.y;
    // Each fire of several gets its own part of the noise, which stretches with height as the gas speeds up.
    let origin = to_world(vec3f(0));
    let on_card = vec2f(uv.x, -0.9 * sqrt(y + 0.15));
    let q = select(vec2f(dot(s.position, frame.right), -0.5 * dot(s.position, frame.up)), on_card, is_card) * p.scale + (origin.xz + origin.y) * 7.3;
    let rise = vec2f(0, wrap(p.speed, 1.0 / 64.0) * 64.0);
    let sway = noise(q * 0.6 + rise * 2.0, 64) - 0.5;
    let curl = noise(q * vec2f(1.3, 2.0) + rise * 5.0 + sway, 64) - 0.5;
    let bent = vec2f(sway + curl * 0.55, curl * 0.3) * p.turbulence * (0.15 + y);
    let r = q + bent * p.scale * 0.4;
    // Ridges in the noise become tongues, and finer ridges the sheets inside them.
    let tongues = abs(noise(r * vec2f(1.3, 0.8) + rise * 3.0, 64) - 0.5);
    let sheets = abs(noise(r * vec2f(3.1, 1.7) + rise * 6.0, 64) - 0.5);
    let across = (x + bent.x * 0.8) / (0.8 - 0.25 * y);
    let foot = saturate(1.0 - y * 6.0);
    let body = 1.0 - across * across - y * (0.85 + y * y * 0.6) - foot * foot * 0.7;
    let torn = body - (tongues * 2.2 + sheets * 1.1 - 0.3) * p.turbulence * (0.4 + y * 0.9);
    let inside = saturate((1.0 - x * x) * 5.0) * saturate(y * uv.y * 14.0);
    let heat = saturate(torn * 1.15) * inside;

    // At most one ember to a cell of a rising grid.
    let grid = vec2f(x + sway * y * 0.5, uv.y) * vec2f(7, 6) + rise * 4.0 + origin.xz;
    let luck = random(tiled(floor(grid), 64));
    let ember = saturate(1.5 - length((fract(grid) - 0.2 - luck * 0.6) * vec2f(24, 9)));
    let spark = ember * saturate((p.sparks * (1.0 - x * x) - fract(luck.x * 37.0) - y * y * 0.2) * 12.0) * inside;

    let hot = max(heat, spark * 0.6);
    s.albedo = mix(p.color, p.coreColor, hot * hot) + pow(hot + 1e-6, 5.0) * 0.25;
    s.alpha *= max(smoothstep(0.0, 0.4, heat), spark);
    s.emission = vec3f(0);
    s.unlit = true;
    s.mask = heat;
}

fn finish(color: ptr<function, vec4f>, s: Surface, p: Params) {
    let gap = scene_depth(s.pixel) - view_depth(s.position);
    *color = vec4f(color.rgb * p.intensity, p.soot) * saturate(gap / max(p.softness, 1e-6));
}
