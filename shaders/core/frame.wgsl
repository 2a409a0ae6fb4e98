// What every drawing shader sees of the frame: the clock, the camera and the scene behind.
// `Frame` and `Listed` are declared in `src/frame/uniform.rs`.

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage> listed: array<Listed>;
@group(0) @binding(2) var shadow_map: texture_depth_2d_array;
@group(0) @binding(3) var shadow_sampler: sampler_comparison;
@group(0) @binding(4) var grabbed_color: texture_2d<f32>;
// Metres in front of the camera: the nearest of the pixel's samples, then the farthest.
@group(0) @binding(5) var grabbed_depth: texture_2d<f32>;
@group(0) @binding(6) var smooth_sampler: sampler;
@group(0) @binding(7) var exact_sampler: sampler;

alias Color = vec3f;

// A speed, and how far it has come. The two halves stay exact however long the page is open.
struct Rate {
    per_second: f32,
    whole: u32,
    fraction: f32,
}

struct Rate2 {
    x: Rate,
    y: Rate,
}

struct Image {
    // There is an image to read.
    present: bool,
    // The user named it; it is not the default.
    chosen: bool,
    alpha_varies: bool,
}

const TWO_32 = 4294967296.0;

// `bits` holds the rate, then the phase at time 0, each as the whole and the fraction of a 32.32 fixed-point number.
fn rate_at_now(bits: vec4u) -> Rate {
    let per_second = f32(bitcast<i32>(bits.x)) + f32(bits.y) / TWO_32;
    let low = bits.y * frame.seconds;
    // The upper word of that product, from 16-bit halves.
    let a = vec2u(bits.y >> 16, bits.y & 0xffff);
    let b = vec2u(frame.seconds >> 16, frame.seconds & 0xffff);
    let middle = a.x * b.y + ((a.y * b.y) >> 16);
    let high = a.x * b.x + (middle >> 16) + (((middle & 0xffff) + a.y * b.x) >> 16);
    let part = (f32(low) + f32(bits.w)) / TWO_32 + per_second * frame.fraction;
    let carry = floor(part);
    return Rate(per_second, bits.z + bits.x * frame.seconds + high + bitcast<u32>(i32(carry)), part - carry);
}

// The fraction of `count × scale`, exact for any count.
fn wrap_count(count: u32, scale: f32) -> f32 {
    return sign(scale) * f32(count * u32(fract(abs(scale)) * TWO_32)) / TWO_32;
}

// The fraction of `phase × scale`, in 0..1.
fn wrap(rate: Rate, scale: f32) -> f32 {
    return fract(wrap_count(rate.whole, scale) + rate.fraction * scale);
}

// The phase as radians, less whole turns.
fn angle(rate: Rate) -> f32 {
    const TURNS_PER_RADIAN = 683565276u; // 2^32 / τ
    return f32(bitcast<i32>(rate.whole * TURNS_PER_RADIAN)) * (TAU / TWO_32) + rate.fraction;
}

// The phase as one number. It grows coarse after hours: prefer `wrap` for what repeats.
fn total(rate: Rate) -> f32 {
    return f32(bitcast<i32>(rate.whole)) + rate.fraction;
}

// Scene time.
fn clock() -> Rate {
    return Rate(1.0, frame.seconds, frame.fraction);
}

// Metres in front of the camera.
fn view_depth(position: vec3f) -> f32 {
    return dot(frame.eye - position, frame.back);
}

fn safe_normalize(v: vec3f) -> vec3f {
    return v * inverseSqrt(max(dot(v, v), 1e-36));
}

// How far in front of the camera the solid scene is at a pixel.
fn scene_depth(pixel: vec2f) -> f32 {
    return textureLoad(grabbed_depth, vec2i(pixel), 0).y;
}

// Premultiplied colour of what is already drawn.
fn scene_color(pixel: vec2f) -> vec4f {
    return textureSampleLevel(grabbed_color, smooth_sampler, pixel / frame.size, 0.0);
}

// The offset shrinks toward each edge, where clamping would smear, and so magnifies the edge twice at most.
fn displaced(pixel: vec2f, offset: vec2f) -> vec2f {
    let room = min(pixel, frame.size - pixel) - 0.5;
    return pixel + offset * room * inverseSqrt(room * room + 4.0 * offset * offset + 1e-6);
}

// All that `scene_color` would mix here lies beyond this depth.
fn is_beyond(pixel: vec2f, depth: f32) -> bool {
    return all(textureGather(0, grabbed_depth, exact_sampler, pixel / frame.size) > vec4f(depth));
}

// Where to read the scene for a displaced look through a surface: never off screen, never at something in front.
fn scene_pixel(pixel: vec2f, offset: vec2f, depth: f32) -> vec2f {
    let moved = displaced(pixel, offset);
    return select(pixel, moved, is_beyond(moved, depth));
}
