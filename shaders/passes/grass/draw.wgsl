// Draws the blades that `grow.wgsl` made.

@group(2) @binding(0) var<storage> shapes: array<BladeShape>;
// In sun: the root; the middle, with its rounding; the tip, with the power that spaces the rows.
// Then the tip in shade, with the logarithm of how far toward the sun the shadow map is read.
@group(2) @binding(1) var<storage> colors: array<vec4u>;

struct Point {
    position: vec3f,
    // −1 to 1 across the blade at its widest.
    across: f32,
    // 0 to 1 up it.
    s: f32,
    // Grains up the ear, and how much they show.
    ear: vec2f,
}

fn unpack_pair(bits: vec3u) -> mat2x3f {
    let middle = unpack2x16float(bits.y);
    return mat2x3f(vec3f(unpack2x16float(bits.x), middle.x), vec3f(middle.y, unpack2x16float(bits.z)));
}

// As rows fall with distance they slide up into the tip, so a blade straightens without a jump.
fn blade_point(shape: BladeShape, corner: u32, width: f32, fewer_rows: f32, spacing: f32) -> Point {
    let bend = unpack2x16float(shape.bend);
    let rows = max(bend.x - fewer_rows, 1.0);
    let row = min(f32(corner / 2) / rows, 1.0);
    var s = select(0.0, pow(row, spacing), corner > 1);
    let spine = unpack_pair(shape.spine);
    let sides = unpack_pair(shape.sides);
    var profile = pow(max(1.0 - s, 1e-6), unpack4x8unorm(shape.root_shade).a) * saturate((1.0 - s) * 32.0);
    var ear = vec2f(0);
    if bend.y < 0.0 {
        // Most of a stalk's rows go to its ear. Its stem thickens as they run out.
        let t = (row - 0.4) / 0.6;
        s = min(row * 2.125, 0.85 + 0.15 * t);
        profile = max(sqrt(saturate(t * (1.0 - t) * 4.0)), (1.0 - 0.6 * s) * max(0.3, 2.0 - rows) * f32(t < 0.5));
        ear = vec2f(t * 8.0, saturate(rows - 3.0) * f32(t > -0.01));
    }
    let across = (f32(corner & 1) * 2.0 - 1.0) * profile;
    // The root's two vertices neither lean nor sway.
    var offset = sides[0] * across * width;
    if corner > 1 {
        offset = spine * vec2f(s, pow(s, abs(bend.y))) + sides[1] * across * width;
    }
    return Point(shape.root + offset / HALF_SCALE, across, s, ear);
}

fn blade_uv(point: Point) -> vec2f {
    // Short of the edges, where the image would wrap round.
    return vec2f(point.across, 1.0 - 2.0 * point.s) * 0.49 + 0.5;
}

const NOWHERE = vec4f(2, 2, 2, 1);

struct Caster {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn vs_shadow(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Caster {
    let shape = shapes[instance * BLADES_PER_INSTANCE + index / VERTICES_PER_BLADE];
    let width = unpack4x8unorm(shape.middle_shade).a / CAST_UNIT;
    if shape.bend == 0 || width == 0.0 {
        return Caster(NOWHERE, vec2f(0));
    }
    let point = blade_point(shape, index % VERTICES_PER_BLADE, width, 1.0, 0.6);
    return Caster(frame.clip_from_world * vec4f(point.position, 1), blade_uv(point));
}

@fragment
fn fs_shadow(in: Caster) {
    if grass_sample_bladeMap(in.uv).a < 0.4 {
        discard;
    }
}

struct Varyings {
    @builtin(position) clip: vec4f,
    // Square roots of colours, with the place across the blade and its rounding.
    @location(0) shaded: vec4f,
    @location(1) sunny: vec4f,
    @location(2) shadow: vec4f,
    @location(3) uv: vec2f,
    @location(4) ear: vec2f,
}

@vertex
fn vs(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let slot = instance * BLADES_PER_INSTANCE + index / VERTICES_PER_BLADE;
    let shape = shapes[slot];
    let color = colors[slot];
    var out: Varyings;
    out.clip = NOWHERE;
    if shape.bend == 0 {
        return out;
    }
    let point = blade_point(shape, index % VERTICES_PER_BLADE, 1.0, 0.0, unpack4x8unorm(color.z).a);
    let upper = point.s > MIDDLE;
    let way = abs(point.s - MIDDLE) / select(MIDDLE, 1.0 - MIDDLE, upper);
    let shaded = mix(unpack4x8unorm(shape.middle_shade), unpack4x8unorm(select(shape.root_shade, color.w, upper)), way);
    out.clip = frame.clip_from_world * vec4f(point.position, 1);
    out.shaded = vec4f(shaded.rgb, point.across * 4.0);
    out.sunny = mix(unpack4x8unorm(color.y), unpack4x8unorm(select(color.x, color.z, upper)), way);
    out.sunny.a = unpack4x8unorm(color.y).a;
    out.uv = blade_uv(point);
    out.ear = point.ear;

    // The root chooses the cascade for the whole blade. A bias toward the sun prevents shadow acne.
    let far = in_sharp_shadows(shape.root) < 0.15;
    let cascade = select(frame.near_cascade, frame.far_cascade, far);
    // Its own shadow has a row less, and strays from it by this much.
    let stray = length(unpack_pair(shape.spine)[1]) / (HALF_SCALE * pow(unpack2x16float(shape.bend).x + 1.0, 2.0));
    let lift = cascade.w + stray + exp2(unpack4x8unorm(color.w).a * 24.0 - 12.0) * (1.0 - 0.7 * point.s);
    let raise = safe_normalize(unpack_pair(shape.spine)[0]) * cascade.w * f32(far);
    let lit = (frame.light_from_world * vec4f(point.position + sun().direction * lift + raise, 1)).xyz;
    out.shadow = vec4f(lit.xy * cascade.z + cascade.xy, min(lit.z, 1.0), f32(far));
    return out;
}

fn blade_color(in: Varyings) -> vec3f {
    let mapped = all(abs(in.shadow.xy - 0.5) < vec2f(0.5));
    let sunlit = select(1.0, shadow_tap(vec4f(in.shadow.xyz, in.shadow.w + 0.5), vec2f(0)), mapped);
    let rounded = 1.0 + (in.sunny.a - 0.5) * clamp(in.shaded.a, -1.0, 1.0);
    let root = mix(in.shaded.rgb, in.sunny.rgb * rounded, sunlit);
    // An ear's grains lie in chevrons, its two sides half a grain apart.
    let grain = fract(in.ear.x - abs(in.shaded.a) * 0.25 + step(0.0, in.shaded.a) * 0.5) * 2.0 - 1.0;
    let relief = 0.3 - 0.7 * grain * grain * grain * grain - in.shaded.a * in.shaded.a * 0.025;
    return root * root * (1.0 + relief * in.ear.y * step(0.0, in.ear.x) * saturate(1.3 - fwidth(in.ear.x) * 3.0));
}

@fragment
fn fs(in: Varyings) -> @location(0) vec4f {
    return vec4f(blade_color(in), 1);
}

struct Cut {
    @location(0) color: vec4f,
    @builtin(sample_mask) samples: u32,
}

// Alpha picks samples by hand: alpha-to-coverage would leave its alpha in the picture.
@fragment
fn fs_cut(in: Varyings) -> Cut {
    let texel = grass_sample_bladeMap(in.uv);
    return Cut(vec4f(blade_color(in) * texel.rgb, 1), (1u << u32(texel.a * 4.0 + 0.7)) - 1);
}
