//! Flow
//!
//! Water, lava and mud. A flow map says which way each point moves. The texture is dragged that way, and two copies
//! half a cycle apart fade into each other before either stretches too far. After Alex Vlachos's water in Portal 2 and
//! Jasper Flick's tutorials.

struct Params {
    /// `distort` drags the texture along. `directional` turns patches of ripples to follow the current.
    /// @choices distort directional
    mode: u32,
    /// The current: R along u, G up the image, noise in A. Built in: `vortices`, `river`, `uniform`.
    /// @default vortices
    flowMap: Image,
    /// Slopes in A and G, height in B. Left out, the material's normal map serves, or else built-in ripples.
    /// @default ripples
    derivativeMap: Image,
    /// Cycles a second.
    /// @default 1 @range -2 2
    speed: Rate,
    /// How far the texture is dragged in a cycle.
    /// @default 1 @range 0 2
    strength: f32,
    /// How often the texture repeats.
    /// @default 1 @range 0.5 16
    tiling: f32,
    /// How far the texture jumps each cycle, which puts off the picture's repeat.
    /// @default 0.25 0.25 @range -0.25 0.25
    jump: vec2f,
    /// At −0.5 the texture is undistorted when it shows most.
    /// @default 0 @range -1 1
    offset: f32,
    /// Staggers the cycle across the surface, so that it does not beat as one.
    /// @default 1 @range 0 2
    noise: f32,
    /// The ripples' height in still water.
    /// @default 0.25 @range 0 2
    heightScale: f32,
    /// Their added height in fast water.
    /// @default 0.75 @range 0 10
    heightModulated: f32,
    /// Patches across the surface, in `directional` mode.
    /// @default 16 @range 2 64 @min 0.01
    patches: f32,
    /// Green means down the image.
    flipY: bool,
    /// Takes the current's speed from the map's blue, for the ripples' height.
    speedFromBlue: bool,
}

fn velocity(texel: vec4f, p: Params) -> vec2f {
    return (texel.rg * 2.0 - 1.0) * vec2f(1, select(-1.0, 1.0, p.flipY)) * p.strength;
}

struct Layers {
    base: vec4f,
    emission: vec3f,
    // Slopes, then the pattern for foam.
    ripples: vec3f,
}

// Adds one copy of the texture. `turn` is the cosine and sine by which it is rotated.
fn add(sum: ptr<function, Layers>, s: Surface, p: Params, uv: vec2f, turn: vec2f, weight: f32) {
    let texel = sample_derivativeMap(uv);
    var slopes = vec2f(select(texel.r, texel.a, p.derivativeMap.alpha_varies), texel.g) * 2.0 - 1.0;
    slopes *= f32(p.derivativeMap.present);
    if material().normalMap.present && !p.derivativeMap.chosen {
        slopes = slopes_at(uv);
    }
    sum.base += base_at(s, uv) * weight;
    sum.emission += emission_at(uv) * weight;
    let foam = select(texel.r, texel.b, p.derivativeMap.chosen);
    sum.ripples += vec3f(slopes * turn.x + vec2f(slopes.y, -slopes.x) * turn.y, foam) * weight;
}

fn surface(s: ptr<function, Surface>, p: Params) {
    let texel = sample_flowMap(s.mesh_uv);
    let v = velocity(texel, p);
    var sum: Layers;
    if p.mode == MODE_DIRECTIONAL {
        let grid = s.mesh_uv * p.patches;
        for (var i = 0u; i < 4; i++) {
            // Four grids, each with its seams where its weight is zero.
            let shift = vec2f(vec2u(i & 1, i >> 1));
            let corner = floor((grid + shift) * 0.5 + 0.5) * 2.0 - shift;
            let near = 1.0 - smoothstep(vec2f(0), vec2f(1), abs(grid - corner));
            let current = velocity(sample_flowMap_level(corner / p.patches, 0.0), p);
            let along = select(vec2f(0, -1), current / max(length(current), 1e-9), length(current) > 1e-6);
            let turn = vec2f(-along.y, along.x);
            let uv = vec2f(dot(s.uv, turn), -dot(s.uv, along)) * p.tiling + shift * 0.37;
            add(&sum, *s, p, uv + vec2f(0, wrap(p.speed, length(current) * p.tiling)), turn, near.x * near.y);
        }
    } else {
        var stagger = texel.a;
        if !p.flowMap.alpha_varies {
            stagger = flow_noise(s.mesh_uv);
        }
        let jumped = vec2f(wrap_count(p.speed.whole, p.jump.x), wrap_count(p.speed.whole, p.jump.y));
        for (var half = 0.0; half < 1.0; half += 0.5) {
            let time = p.speed.fraction + p.noise * stagger + half;
            let progress = fract(time);
            let uv = (s.uv - v * (progress + p.offset)) * p.tiling + half + jumped + (floor(time) - half) * p.jump;
            add(&sum, *s, p, uv, vec2f(1, 0), 1.0 - abs(1.0 - 2.0 * progress));
        }
    }
    let height = p.heightScale + p.heightModulated * select(length(v), texel.b * p.strength, p.speedFromBlue);
    s.albedo = sum.base.rgb;
    s.map_alpha = sum.base.a;
    s.emission = sum.emission;
    s.normal = tilted(*s, sum.ripples.xy * height);
    s.flow = v;
    s.ripple = sum.ripples.z;
}
