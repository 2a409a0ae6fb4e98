// The camera, and the scene behind a see-through surface.

// Effects may read the camera's `eye`, `right`, `up`, `back`, `focal`, `lod_focal` and `size`, and the sky's `horizon`,
// `ambient_above` and `daylight`. For the sun there is `light.wgsl`.
// `src/frame/uniform.rs` describes each field.
@group(0) @binding(0) var<uniform> frame: Frame;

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

// The same at a place on the screen, from 0 to 1 along each side.
fn scene_depth_at_uv(uv: vec2f) -> f32 {
    return textureSampleLevel(grabbed_depth, exact_sampler, uv, 0.0).y;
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
