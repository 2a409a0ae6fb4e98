// Outlines from a mask of the outlined objects, by a jump flood (Rong and Tan, 2006) seeded at sub-pixel edge
// positions, as Ben Golus describes. `src/features/outline/passes.rs` runs the steps.

@group(0) @binding(0) var<uniform> step: FloodStep;
@group(0) @binding(1) var<storage> styles: array<OutlineStyle>;
@group(0) @binding(2) var mask: texture_multisampled_2d<f32>;
@group(0) @binding(3) var mask_depth: texture_depth_multisampled_2d;
// A cover texel: the front object's mask word with its count of samples on top, then its depth.
@group(0) @binding(4) var covers: texture_2d<u32>;
// A seed texel: a point on an edge, as a pixel and three bits within it; then the group, `GLOWS`, and the width on top.
@group(0) @binding(5) var seeds: texture_2d<u32>;
@group(0) @binding(6) var result: texture_storage_2d<rg32uint, write>;
@group(0) @binding(7) var scene_depth: texture_depth_multisampled_2d;
@group(0) @binding(8) var<uniform> frame: Frame;
// For the last pass, in which `seeds` are the plain lines'. Where a frame has only one sort, both are the same.
@group(0) @binding(9) var glowing_seeds: texture_2d<u32>;

const GROUP = MASK_VISIBLE - 1;
const GLOWS = MASK_VISIBLE;
const TOP = 22u;

fn cover_at(pixel: vec2i) -> vec2u {
    return textureLoad(covers, clamp(pixel, vec2i(0), step.size - 1), 0).xy;
}

fn seed_point(seed: vec2u) -> vec2f {
    let bits = vec2u(seed.x & 0xffff, seed.x >> 16);
    return vec2f(bits >> vec2u(3)) + vec2f(bits & vec2u(7)) / 7.0;
}

fn seed_depth(seed: vec2u) -> u32 {
    return cover_at(vec2i(vec2u(seed.x & 0xffff, seed.x >> 16) >> vec2u(3))).y;
}

// Whether one mask word or seed is of a part of the object whose main line the other has.
fn is_part_of(part: u32, main: u32) -> bool {
    let group = part & GROUP;
    if group == 0 || group == (main & GROUP) {
        return false;
    }
    return i32(group) + styles[group - 1].to_main == i32(main & GROUP);
}

// A part's line lies on its object's. Otherwise the nearer is on top.
fn is_above(word: u32, depth: u32, other: u32, other_depth: u32) -> bool {
    return is_part_of(word, other) || (depth >= other_depth && !is_part_of(other, word));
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
    var count = 0u;
    for (var i = 0; i < 4; i++) {
        count += u32(((words[i] ^ front.x) & GROUP) == 0 || is_part_of(words[i], front.x));
    }
    textureStore(result, id.xy, vec4u(front.x | (count << TOP), front.y, 0, 0));
}

@compute @workgroup_size(8, 8)
fn seed_plain(@builtin(global_invocation_id) id: vec3u) {
    plant_seed(id, false);
}

@compute @workgroup_size(8, 8)
fn seed_glowing(@builtin(global_invocation_id) id: vec3u) {
    plant_seed(id, true);
}

fn plant_seed(id: vec3u, glowing: bool) {
    let own = cover_at(vec2i(id.xy));
    var seed = vec2u(0);
    if (own.x & GROUP) != 0 && (styles[(own.x & GROUP) - 1].glow > 0.0) == glowing {
        var outward = vec2f(0);
        var open = (own.x >> TOP) < 4;
        for (var i = 0; i < 9; i++) {
            let offset = vec2i(i % 3, i / 3) - 1;
            let other = cover_at(vec2i(id.xy) + offset);
            // What is in front of the object does not make an edge of it.
            let covered = select(f32(!is_above(own.x, own.y, other.x, other.y)), f32(other.x >> TOP) / 4.0, ((other.x ^ own.x) & GROUP) == 0);
            outward -= vec2f(offset) * covered * f32(1 + i % 2);
            open |= i % 2 == 1 && covered == 0.0;
        }
        let entry = styles[(own.x & GROUP) - 1];
        if open && entry.reach > 0.0 {
            let shift = outward / max(length(outward), 1e-6) * (f32(own.x >> TOP) / 4.0 - 0.5);
            let bits = id.xy * 8 + vec2u(shift * 7.0 + 4.0);
            let style = select(0u, GLOWS, entry.glow > 0.0) | (u32(entry.width) << TOP);
            seed = vec2u(bits.x | (bits.y << 16), (own.x & GROUP) | style);
        }
    }
    textureStore(result, id.xy, vec4u(seed, 0, 0));
}

@compute @workgroup_size(8, 8)
fn flood(@builtin(global_invocation_id) id: vec3u) {
    let cover = cover_at(vec2i(id.xy));
    let own = cover.x & GROUP;
    var best = textureLoad(seeds, id.xy, 0).xy;
    // Inside an object, only other objects' lines can show. An edge keeps its own seed until the last jump.
    if own == 0 || (best.y & GROUP) != own || step.jump == 1 {
        var least = 1e9;
        for (var i = 0; i < 9; i++) {
            let pixel = vec2i(id.xy) + (vec2i(i % 3, i / 3) - 1) * step.jump;
            let seed = textureLoad(seeds, clamp(pixel, vec2i(0), step.size - 1), 0).xy;
            if seed.y == 0 || (seed.y & GROUP) == own {
                continue;
            }
            // Less the width, so that a thin line does not cut into a wide one. A line that does not reach this pixel comes last.
            var gap = distance(seed_point(seed), vec2f(id.xy) + 0.5) - f32(seed.y >> TOP);
            if (gap > 1.5 && (seed.y & GLOWS) == 0) || (own != 0 && !is_above(seed.y, seed_depth(seed), own, cover.y)) {
                gap += 2000.0;
            }
            var wins = gap < least;
            // Where two lines are both solid, the upper one shows.
            if max(gap, least) < -0.4 && ((seed.y ^ best.y) & GROUP) != 0 {
                wins = is_above(seed.y, seed_depth(seed), best.y, seed_depth(best));
            }
            if wins {
                least = gap;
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

fn line_color(entry: OutlineStyle, alpha: f32, shown: f32) -> vec4f {
    return vec4f(entry.color, 1) * alpha * entry.weight * mix(entry.hidden_opacity, 1.0, shown);
}

// The line at a pixel that is `away` from an edge at this depth. It lies at that depth too, and the scene hides it.
fn stroke(entry: OutlineStyle, position: vec2f, away: vec2f, gap: f32, depth: u32, most: f32) -> vec4f {
    let outside = gap - entry.width;
    let fade = saturate(1.0 - outside / max(entry.reach - entry.width, 1e-6));
    let line = saturate(min(0.5 - outside, entry.width));
    let alpha = min(mix(saturate(entry.glow * fade * fade * fade), 1.0, line), most);
    if alpha == 0.0 {
        return vec4f(0);
    }
    // The ground comes toward the eye below an object's feet, the faster the more level the view. That does not count.
    let downward = frame.back.y + frame.up.y * (position.y - frame.size.y * 0.5) / frame.focal;
    let pixels = length(away) + 1.3 * max(away.y + 1.0, 0.0) / max(downward, 0.06);
    let front = frame.near / bitcast<f32>(depth) * (1.0 - pixels / frame.focal) - entry.slack;
    var shown = 0.0;
    for (var i = 0; i < 4; i++) {
        let metres = frame.near / max(textureLoad(scene_depth, vec2i(position), i), 1e-12);
        shown += saturate((metres - front) / entry.slack + 1.0) / 4.0;
    }
    return line_color(entry, alpha, shown);
}

fn over(top: vec4f, bottom: vec4f) -> vec4f {
    return top + bottom * (1.0 - top.a);
}

// A seed's line at a pixel, in the column for where it lies: over the pixel's own object, then under it.
fn seed_line(seed: vec2u, position: vec2f, own: vec2u, room: f32) -> mat2x4f {
    if seed.y == 0 || ((seed.y ^ own.x) & GROUP) == 0 || is_part_of(own.x, seed.y) {
        return mat2x4f();
    }
    let away = position - vec2f(step.origin) - seed_point(seed);
    // A part's line lies on the rest of its object, which would otherwise cut it into streaks.
    let depth = max(seed_depth(seed), select(0u, own.y, is_part_of(seed.y, own.x)));
    let is_over = is_above(seed.y, depth, own.x, own.y);
    let line = stroke(styles[(seed.y & GROUP) - 1], position, away, length(away), depth, select(room, 1.0, is_over));
    return mat2x4f(line * f32(is_over), line * f32(!is_over));
}

// How much of a glowing line lies over a plain one. Its halo stays under another object's.
fn share_on_top(glowing: vec2u, plain: vec2u, pixel: vec2f) -> f32 {
    if glowing.y == 0 || !is_above(glowing.y, seed_depth(glowing), plain.y, seed_depth(plain)) {
        return 0.0;
    }
    let solid = saturate(styles[(glowing.y & GROUP) - 1].width + 0.5 - distance(pixel, seed_point(glowing)));
    return select(solid, 1.0, is_part_of(glowing.y, plain.y));
}

@fragment
fn fs(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let pixel = position.xy - vec2f(step.origin);
    let own = cover_at(vec2i(pixel));
    let covered = f32(own.x >> TOP) / 4.0;
    var color = vec4f(0);
    var room = 1.0;
    if (own.x & GROUP) != 0 {
        let entry = styles[(own.x & GROUP) - 1];
        // The picture has mixed the background into an edge pixel, so the line covers more than its share of that.
        room = 1.0 - covered * covered;
        for (var i = 0; i < 4; i++) {
            let word = pack4x8unorm(textureLoad(mask, vec2i(pixel), i));
            let hull = styles[max(word & GROUP, 1) - 1];
            if word != 0 && hull.hull > 0.0 {
                let share = select(1.0 + covered, 1.0, entry.hull > 0.0) / 4.0;
                color += line_color(hull, share, f32((word & MASK_VISIBLE) != 0));
            }
        }
        color = over(color, stroke(entry, position.xy, vec2f(0), 0.5 - covered, own.y, room));
    }
    let seed = textureLoad(seeds, vec2i(pixel), 0).xy;
    let glowing = textureLoad(glowing_seeds, vec2i(pixel), 0).xy;
    var lines = seed_line(seed, position.xy, own, room);
    if any(glowing != seed) {
        let glow = seed_line(glowing, position.xy, own, room);
        let on_top = share_on_top(glowing, seed, pixel);
        for (var i = 0; i < 2; i++) {
            lines[i] = mix(over(lines[i], glow[i]), over(glow[i], lines[i]), on_top);
        }
    }
    return over(lines[0], over(color, lines[1]));
}
