// Outlines from a mask of the outlined objects, by a jump flood (Rong and Tan, 2006) seeded at sub-pixel edge
// positions, as Ben Golus describes. Everything here covers only the objects' bounds on screen.

struct Step {
    origin: vec2i,
    size: vec2i,
    jump: i32,
}

@group(0) @binding(0) var<uniform> step: Step;
@group(0) @binding(1) var<storage> listed: array<Listed>;
@group(0) @binding(2) var mask: texture_multisampled_2d<f32>;
@group(0) @binding(3) var mask_depth: texture_depth_multisampled_2d;
// A cover texel: the front object's mask word with its count of samples on top, then its depth.
@group(0) @binding(4) var covers: texture_2d<u32>;
// A seed texel: a point on an edge in eighths of a pixel, then the mask word with the outline's reach on top.
@group(0) @binding(5) var seeds: texture_2d<u32>;
@group(0) @binding(6) var result: texture_storage_2d<rg32uint, write>;

const GROUP = MASK_VISIBLE - 1;
const TOP = 22u;

fn cover_at(pixel: vec2i) -> vec2u {
    return textureLoad(covers, clamp(pixel, vec2i(0), step.size - 1), 0).xy;
}

fn seed_point(seed: vec2u) -> vec2f {
    return vec2f(vec2u(seed.x & 0xffff, seed.x >> 16)) / 8.0;
}

@compute @workgroup_size(8, 8)
fn resolve(@builtin(global_invocation_id) id: vec3u) {
    var words: vec4u;
    var front = vec2u(0);
    for (var i = 0; i < 4; i++) {
        words[i] = pack4x8unorm(textureLoad(mask, id.xy, i));
        let depth = bitcast<u32>(textureLoad(mask_depth, id.xy, i));
        if depth > front.y {
            front = vec2u(words[i], depth);
        }
    }
    let count = dot(vec4u((words & vec4u(GROUP)) == vec4u(front.x & GROUP)), vec4u(1));
    textureStore(result, id.xy, vec4u(front.x | (count << TOP), front.y, 0, 0));
}

@compute @workgroup_size(8, 8)
fn seed(@builtin(global_invocation_id) id: vec3u) {
    let own = cover_at(vec2i(id.xy));
    var seed = vec2u(0);
    if (own.x & GROUP) != 0 {
        var outward = vec2f(0);
        var open = (own.x >> TOP) < 4;
        for (var i = 0; i < 9; i++) {
            let offset = vec2i(i % 3, i / 3) - 1;
            let other = cover_at(vec2i(id.xy) + offset);
            // What is in front of the object does not make an edge of it.
            let covered = select(f32(other.y > own.y), f32(other.x >> TOP) / 4.0, ((other.x ^ own.x) & GROUP) == 0);
            outward -= vec2f(offset) * covered * f32(1 + i % 2);
            open |= i % 2 == 1 && covered == 0.0;
        }
        let reach = listed[(own.x & GROUP) - 1].reach;
        if open && reach > 0.0 {
            let shift = outward / max(length(outward), 1e-6) * (f32(own.x >> TOP) / 4.0 - 0.5);
            // It stays inside its pixel, whose depth is looked up later.
            let eighths = id.xy * 8 + min(vec2u(shift * 8.0 + 4.5), vec2u(7));
            seed = vec2u(eighths.x | (eighths.y << 16), extractBits(own.x, 0, TOP) | (u32(reach) << TOP));
        }
    }
    textureStore(result, id.xy, vec4u(seed, 0, 0));
}

@compute @workgroup_size(8, 8)
fn flood(@builtin(global_invocation_id) id: vec3u) {
    let own = cover_at(vec2i(id.xy)).x & GROUP;
    var best = textureLoad(seeds, id.xy, 0).xy;
    // An edge keeps its own seed. Inside an object, only other objects' outlines can show.
    if own == 0 || (best.y & GROUP) != own {
        var nearest = 1e9;
        for (var i = 0; i < 9; i++) {
            let pixel = vec2i(id.xy) + (vec2i(i % 3, i / 3) - 1) * step.jump;
            let seed = textureLoad(seeds, clamp(pixel, vec2i(0), step.size - 1), 0).xy;
            // Less the reach, so that a thin outline does not cut into a wide one beside it.
            let gap = distance(seed_point(seed), vec2f(id.xy) + 0.5) - f32(seed.y >> TOP);
            if seed.y != 0 && (seed.y & GROUP) != own && gap < nearest {
                nearest = gap;
                best = seed;
            }
        }
    }
    textureStore(result, id.xy, vec4u(best, 0, 0));
}

@vertex
fn vs(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(vec2u(index & 1, index >> 1)) * 4.0 - 1.0, 0, 1);
}

fn ink(word: u32, alpha: f32) -> vec4f {
    let entry = listed[(word & GROUP) - 1];
    return vec4f(entry.color, 1) * alpha * entry.weight * select(entry.hidden, 1.0, (word & MASK_VISIBLE) != 0);
}

@fragment
fn fs(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let pixel = position.xy - vec2f(step.origin);
    let own = cover_at(vec2i(pixel));
    let covered = f32(own.x >> TOP) / 4.0;
    let seed = textureLoad(seeds, vec2i(pixel), 0).xy;
    var color = vec4f(0);
    if (own.x & GROUP) != 0 && listed[(own.x & GROUP) - 1].hull > 0.0 {
        color = ink(own.x, covered);
    }
    if seed.y != 0 {
        let entry = listed[(seed.y & GROUP) - 1];
        let edge = seed_point(seed);
        let on_edge = ((seed.y ^ own.x) & GROUP) == 0;
        let outside = select(distance(edge, pixel), 0.5 - covered, on_edge) - entry.width;
        let line = saturate(min(0.5 - outside, entry.width));
        let fade = saturate(1.0 - outside / max(entry.reach - entry.width, 1e-6));
        var alpha = mix(saturate(entry.glow * fade * fade * fade), 1.0, line);
        if on_edge {
            alpha = min(alpha, 1.0 - covered * covered);
        } else if own.y > cover_at(vec2i(edge)).y {
            // Another outlined object is in front of this edge.
            alpha *= 1.0 - covered;
        }
        let stroke = ink(seed.y, alpha);
        color = stroke + color * (1.0 - stroke.a);
    }
    return color;
}
