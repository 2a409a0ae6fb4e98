// The lights, their shadows and the sky, in linear light. Every surface tone-maps itself with `display`.

struct Light {
    // Toward the light.
    direction: vec3f,
    // What reaches the point, apart from shadows.
    color: vec3f,
}

// The sun's number among the lights.
const SUN = 0u;

fn sun() -> Light {
    return Light(frame.sun, frame.sun_color);
}

// Surfaces, water, glass and grass each answer light in their own way, and all walk the lights through these two.
fn light_count() -> u32 {
    return 1;
}

fn light_at(index: u32, position: vec3f) -> Light {
    return sun();
}

// How much of a light reaches a point, from one tap of its shadow map.
fn hard_shadow(index: u32, position: vec3f, normal: vec3f) -> f32 {
    return shadow_sample(position, normal);
}

// The same with a soft edge.
fn soft_shadow(index: u32, position: vec3f, normal: vec3f) -> f32 {
    return sunlight(position, normal);
}

// How much of the sun reaches a point, from one tap.
fn shadow_sample(position: vec3f, normal: vec3f) -> f32 {
    if frame.shadow_texel == 0.0 {
        return 1.0;
    }
    let point = shadow_point(position, normal);
    if point.w < 0.0 {
        return 1.0;
    }
    return shadow_tap(point, vec2f(0));
}

// The same with a soft edge. Four taps settle most pixels; only a shadow's edge pays for five more.
fn sunlight(position: vec3f, normal: vec3f) -> f32 {
    let point = shadow_point(position, normal);
    if point.w < 0.0 {
        return 1.0;
    }
    let a = vec2f(1.5, 0.6);
    let b = vec2f(-0.6, 1.5);
    let ring = shadow_tap(point, a) + shadow_tap(point, -a) + shadow_tap(point, b) + shadow_tap(point, -b);
    if ring == 0.0 || ring == 4.0 {
        return ring * 0.25;
    }
    let c = (a + b) * 0.5;
    let d = (a - b) * 0.5;
    let inner = shadow_tap(point, c) + shadow_tap(point, -c) + shadow_tap(point, d) + shadow_tap(point, -d);
    return (ring + inner + shadow_tap(point, vec2f(0))) / 9.0;
}

// The sky without sun or clouds. A larger `blur` spreads the horizon, as a rough surface sees it.
fn sky(direction: vec3f, blur: f32) -> vec3f {
    let height = abs(direction.y);
    let away = height * (1.22 + blur) / (height + 0.22 + blur);
    let toward_sun = saturate(dot(direction, frame.sun));
    let glow = toward_sun * toward_sun * toward_sun * toward_sun * (0.07 - 0.05 * away);
    return mix(frame.horizon, select(frame.ground, frame.zenith, direction.y > 0.0), away) + frame.sun_color * glow;
}

// Light from the sky above and the ground below, on a matt surface.
fn ambient(normal: vec3f) -> vec3f {
    return mix(frame.ambient_below, frame.ambient_above, normal.y * 0.5 + 0.5);
}

// The sun's highlight.
fn glint(normal: vec3f, view: vec3f, roughness: f32) -> f32 {
    return specular(normal, view, frame.sun, roughness);
}

// A light's highlight: GGX with Kelemen and Szirmay-Kalos's visibility term, before Fresnel.
fn specular(normal: vec3f, view: vec3f, toward_light: vec3f, roughness: f32) -> f32 {
    let half = safe_normalize(view + toward_light);
    let a2 = roughness * roughness * roughness * roughness;
    let n_h = saturate(dot(normal, half));
    let l_h = dot(toward_light, half);
    let spread = n_h * n_h * (a2 - 1.0) + 1.0;
    return min(a2 / max(4.0 * spread * spread * max(l_h * l_h, 0.1), 1e-12), 60.0);
}

// Schlick's weight: 0 facing the eye, 1 edge on.
fn grazing(normal: vec3f, view: vec3f) -> f32 {
    let x = 1.0 - saturate(dot(normal, view));
    return x * x * x * x * x;
}

// How much of a point shows through the air: 1 near the eye, and everywhere unless the background is the sky.
fn air_clarity(position: vec3f) -> f32 {
    let depth = distance(position, frame.eye) * frame.haze;
    return 1.0 / (1.0 + depth * (0.5 + depth));
}

// Leaves mid-tones and hues alone, and rolls highlights off toward white, in the manner of Khronos's PBR Neutral.
fn tone_map(light: vec3f) -> vec3f {
    const KNEE = 0.7;
    // The toe takes out the grey veil that every surface's reflection of the sky adds.
    let least = max(min(min(light.r, light.g), light.b), 0.0);
    let color = light - 0.024 * least / (least + 0.03);
    let peak = max(max(color.r, color.g), max(color.b, KNEE));
    let mapped = 1.0 - (1.0 - KNEE) * (1.0 - KNEE) / (peak + 1.0 - 2.0 * KNEE);
    return mix(vec3f(mapped), color * (mapped / peak), 1.0 / (1.0 + 0.12 * (peak - mapped)));
}

fn display(color: vec3f, position: vec3f) -> vec3f {
    return tone_map(mix(frame.horizon, color, air_clarity(position)));
}

// 1 or 0.
fn sun_casts_shadows() -> f32 {
    return f32(frame.near_cascade.z > 0.0);
}

// 1 well inside the sun's sharpest shadow map, into which grass casts, and 0 outside it.
fn in_sharp_shadows(position: vec3f) -> f32 {
    let point = (frame.light_from_world * vec4f(position, 1)).xy;
    let off = abs(point * frame.near_cascade.z + frame.near_cascade.xy - 0.5);
    // A lone cascade holds the whole scene.
    return select(sun_casts_shadows(), saturate((0.49 - max(off.x, off.y)) * 14.0), frame.far_cascade.z > 0.0);
}

// Metres that a texel of the sun's widest shadow map spans.
fn shadow_blur() -> f32 {
    return max(frame.near_cascade.w, frame.far_cascade.w);
}
