// Noise from integer hashes, so that every GPU draws the same pattern.

const TAU = 6.283185307;

// Chris Wellons's "lowbias32".
fn hash(x: u32) -> u32 {
    var h = (x ^ (x >> 16)) * 0x7feb352du;
    h = (h ^ (h >> 15)) * 0x846ca68bu;
    return h ^ (h >> 16);
}

// Two numbers in 0..1 for a cell.
fn random(cell: vec2i) -> vec2f {
    return unpack2x16unorm(hash(bitcast<u32>(cell.x + cell.y * 0x1f123bb5 + 0x3c6ef372)));
}

fn tiled(cell: vec2f, period: i32) -> vec2i {
    return vec2i(cell - f32(period) * floor((cell + 0.5) / f32(period)));
}

// Perlin's gradient noise, in about 0..1, repeating every `period` cells.
fn noise(p: vec2f, period: i32) -> f32 {
    let f = fract(p);
    let a = tiled(floor(p), period);
    let b = tiled(floor(p) + 1.0, period);
    let u = f * f * f * (f * (f * 6.0 - 15.0) + 10.0);
    let low = mix(dot(random(a) - 0.5, f), dot(random(vec2i(b.x, a.y)) - 0.5, f - vec2f(1, 0)), u.x);
    let high = mix(dot(random(vec2i(a.x, b.y)) - 0.5, f - vec2f(0, 1)), dot(random(b) - 0.5, f - 1.0), u.x);
    return 0.5 + 1.5 * mix(low, high, u.y);
}

// Four octaves of `noise`.
fn fbm(p: vec2f, period: i32) -> f32 {
    var sum = 0.0;
    for (var scale = 1; scale <= 8; scale *= 2) {
        sum += noise(p * f32(scale) + 0.37 * f32(scale - 1), period * scale) / f32(scale);
    }
    return sum / 1.875;
}

// Value noise through space, in 0..1.
fn noise3(p: vec3f) -> f32 {
    let u = smoothstep(vec3f(0), vec3f(1), fract(p));
    var layers: vec2f;
    for (var z = 0; z < 2; z++) {
        let c = vec2i(floor(p.xy)) + (i32(floor(p.z)) + z) * vec2i(173, 59);
        let left = vec2f(random(c).x, random(c + vec2i(0, 1)).x);
        let across = mix(left, vec2f(random(c + vec2i(1, 0)).x, random(c + 1).x), u.x);
        layers[z] = mix(across.x, across.y, u.y);
    }
    return mix(layers.x, layers.y, u.z);
}

// Worley's cells: the distances to the nearest and the second nearest point.
fn cells(p: vec2f, period: i32) -> vec2f {
    var best = vec2f(9);
    for (var i = 0; i < 9; i++) {
        let cell = floor(p) + vec2f(f32(i % 3 - 1), f32(i / 3 - 1));
        let d = distance(p, cell + random(tiled(cell, period)));
        best = vec2f(min(best.x, d), clamp(d, best.x, best.y));
    }
    return best;
}

// What staggers `flow`'s cycle, in 0..1. Painted and exported flow maps hold it in their alpha.
// Sines that bend each other: smooth and tiling, at a tenth of the cost of hashed noise.
fn flow_noise(uv: vec2f) -> f32 {
    let q = uv * TAU;
    let waves = sin(q * vec2f(4, 3) + sin(q.yx * vec2f(2, 5) + q) * 1.4);
    return 0.5 + 0.25 * (waves.x + waves.y);
}
