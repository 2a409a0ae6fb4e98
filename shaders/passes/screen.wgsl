// Passes that read one texture over their whole target.

@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var smooth_sampler: sampler;

struct Screen {
    @builtin(position) pixel: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn vs(@builtin(vertex_index) index: u32) -> Screen {
    let uv = vec2f(vec2u(index & 1, index >> 1)) * 2.0;
    return Screen(vec4f(uv * vec2f(2, -2) + vec2f(-1, 1), 0, 1), uv);
}

// The source at another size, as for the next mip level. Alpha is not multiplied in: the colour under a team mask must survive.
@fragment
fn fs_resample(in: Screen) -> @location(0) vec4f {
    return textureSample(source, smooth_sampler, in.uv);
}

// A page composites sRGB values, premultiplied after encoding, and wants alpha at or above each of them.
@fragment
fn fs_premultiply(in: Screen) -> @location(0) vec4f {
    let color = textureLoad(source, vec2i(in.pixel.xy), 0);
    let alpha = max(max(color.r, color.g), max(color.b, color.a));
    let straight = color.rgb / max(alpha, 1e-6);
    let curved = 1.055 * pow(straight + 1e-9, vec3f(1.0 / 2.4)) - 0.055;
    return vec4f(select(curved, straight * 12.92, straight < vec3f(0.0031308)) * alpha, alpha);
}
