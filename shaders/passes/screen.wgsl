// Passes that read one texture over their whole target.

@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var smooth_sampler: sampler;

struct Screen {
    @builtin(position) pixel: vec4f,
    @location(0) uv: vec2f,
    @location(1) @interpolate(flat, either) argument: u32,
}

@vertex
fn vs(@builtin(vertex_index) index: u32, @builtin(instance_index) argument: u32) -> Screen {
    let uv = vec2f(vec2u(index & 1, index >> 1)) * 2.0;
    return Screen(vec4f(uv * vec2f(2, -2) + vec2f(-1, 1), 0, 1), uv, argument);
}

// The source at another size, as for the next mip level. Alpha is not multiplied in: the colour under a team mask must survive.
@fragment
fn fs_resample(in: Screen) -> @location(0) vec4f {
    return textureSample(source, smooth_sampler, in.uv);
}

@fragment
fn fs_premultiply_linear(in: Screen) -> @location(0) vec4f {
    let color = textureLoad(source, vec2i(in.pixel.xy), 0);
    return vec4f(color.rgb * color.a, color.a);
}

// The four texels under a pixel of the next mip level.
fn quad(uv: vec2f) -> array<vec4f, 4> {
    var texels: array<vec4f, 4>;
    for (var i = 0; i < 4; i++) {
        let offset = (vec2f(vec2i(i & 1, i >> 1)) - 0.5) / vec2f(textureDimensions(source));
        texels[i] = textureSampleLevel(source, smooth_sampler, uv + offset, 0.0);
    }
    return texels;
}

// A cut-out's second mip level: the share of texels that pass the cutoff, which is `argument` in 255ths, and their colour.
@fragment
fn fs_alpha_coverage(in: Screen) -> @location(0) vec4f {
    let texels = quad(in.uv);
    var sum = vec4f(0);
    for (var i = 0; i < 4; i++) {
        sum += texels[i] / max(texels[i].a, 1e-6) * step(f32(in.argument) - 0.5, texels[i].a * 255.0);
    }
    return sum / 4.0;
}

// The same for an opacity map.
@fragment
fn fs_red_coverage(in: Screen) -> @location(0) vec4f {
    let texels = quad(in.uv);
    let reds = vec4f(texels[0].r, texels[1].r, texels[2].r, texels[3].r);
    return vec4f(dot(step(vec4f(f32(in.argument) - 0.5), reds * 255.0), vec4f(0.25)));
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
