// The built-in images. Each `image_` function returns the stored bytes over 255, so colours are sRGB-encoded.
// Links name them, so their look is part of the scene format.

// Half of a texel of the 512 px images: the step for slopes.
const HALF_TEXEL = 1.0 / 1024.0;

// The four places whose heights give a slope: left, right, above, below.
fn beside(uv: vec2f, side: i32) -> vec2f {
    return uv + HALF_TEXEL * array(vec2f(-1, 0), vec2f(1, 0), vec2f(0, -1), vec2f(0, 1))[side];
}

// From the heights at those places, with y up the image.
fn slope_of(heights: vec4f) -> vec2f {
    return (heights.yz - heights.xw) / (2.0 * HALF_TEXEL);
}

fn normal_texel(heights: vec4f, depth: f32) -> vec4f {
    return vec4f(normalize(vec3f(-slope_of(heights) * depth, 1.0)) * 0.5 + 0.5, 1.0);
}

fn grey_texel(value: f32) -> vec4f {
    return vec4f(vec3f(value), 1.0);
}

// `velocity` has y up the image; blue holds the speed.
fn flow_texel(velocity: vec2f) -> vec4f {
    let v = velocity / max(1.0, length(velocity));
    return vec4f(v * 0.5 + 0.5, length(v), 1.0);
}

// Bends straight cell walls and lattice lines, and still tiles.
fn wobbled(uv: vec2f, period: i32, amount: f32) -> vec2f {
    let p = uv * f32(period);
    return uv + (vec2f(noise(p, period), noise(p + vec2f(1.5, 2.3), period)) - 0.5) * amount;
}

// Eight links, each a plate with a chevron cleat.
fn track_height(uv: vec2f) -> f32 {
    let across = abs(uv.x - 0.5);
    let along = fract(uv.y * 8.0 - min(across, 0.3) * 1.1);
    let from_middle = abs(along - 0.5);
    return 1.0 - 0.4 * smoothstep(0.38, 0.48, from_middle) - 0.6 * smoothstep(0.13, 0.24, from_middle);
}

/// The tank's track links. Its alpha keeps team colours off them.
/// @alpha
fn image_track(uv: vec2f) -> vec4f {
    let height = track_height(uv);
    let metal = mix(vec3f(0.1, 0.1, 0.12), vec3f(0.46, 0.47, 0.5), height);
    return vec4f(metal * (0.85 + 0.3 * fbm(uv * vec2f(8, 24), 8)), 1.0);
}

/// The normal map for `track`.
fn image_trackNormal(uv: vec2f) -> vec4f {
    var heights: vec4f;
    for (var side = 0; side < 4; side++) {
        heights[side] = track_height(beside(uv, side));
    }
    return normal_texel(heights, 0.018);
}

/// The units' team mask: alpha is 0 in the right half, where their team-coloured panels lie.
/// @alpha
fn image_palette(uv: vec2f) -> vec4f {
    return select(vec4f(1), vec4f(0.95, 0.95, 0.95, 0), uv.x > 0.5);
}

/// A white arrow that points to the top, cut out by alpha.
/// @alpha
fn image_arrow(uv: vec2f) -> vec4f {
    let across = abs(uv.x - 0.5);
    let head = min((uv.y - 0.02 - across * 1.05) * 0.7, 0.44 + across * 0.2 - uv.y);
    let shaft = min(0.23 - 0.15 * uv.y - across, min(uv.y - 0.3, 0.98 - uv.y));
    return vec4f(1, 1, 1, smoothstep(-0.008, 0.008, max(head, shaft)));
}

/// A coloured grid that shows how UVs run.
fn image_checker(uv: vec2f) -> vec4f {
    let cell = floor(uv * 8.0);
    let top = mix(vec3f(0.16, 0.66, 0.7), vec3f(0.98, 0.76, 0.3), cell.x / 7.0);
    let bottom = mix(vec3f(0.3, 0.36, 0.78), vec3f(0.92, 0.34, 0.42), cell.x / 7.0);
    let tile = mix(mix(top, bottom, cell.y / 7.0), vec3f(0.97), fract((cell.x + cell.y) * 0.5) * 1.4);
    let edge = abs(fract(uv * 8.0) - 0.5);
    return vec4f(tile * (1.0 - 0.25 * smoothstep(0.465, 0.485, max(edge.x, edge.y))), 1.0);
}

/// Soft grey clouds.
fn image_noise(uv: vec2f) -> vec4f {
    return grey_texel(fbm(uv * 6.0, 6) * 1.8 - 0.4);
}

// Waves with whole numbers of crests a tile, each turned by the golden angle, peaked like wind ripples.
// Gives the four heights beside a texel at once, as they share most of the work.
fn ripple_heights(uv: vec2f) -> vec4f {
    var places: mat4x2f;
    for (var side = 0; side < 4; side++) {
        places[side] = wobbled(beside(uv, side), 5, 0.07);
    }
    var height = vec4f(0);
    for (var wave = 0; wave < 44; wave++) {
        let n = f32(wave);
        let crests = round(vec2f(cos(n * 2.4), sin(n * 2.4)) * 3.0 * exp2(n * 0.1));
        height += (exp(sin(TAU * (crests * places + random(vec2i(wave, 7)).x))) - 1.27) / pow(length(crests), 1.15);
    }
    return 0.5 + height * 0.19;
}

/// Pale crests on grey, to tint and move with `flow`.
fn image_water(uv: vec2f) -> vec4f {
    let nearest = cells(wobbled(wobbled(uv, 4, 0.16), 12, 0.04) * 6.0, 6);
    let lace = exp((nearest.x - nearest.y) * 7.0) * fbm(uv * 4.0, 4);
    return grey_texel(0.55 + dot(ripple_heights(uv), vec4f(0.09)) + 0.36 * lace);
}

// Bright walls round dark, rounded cells.
fn net_of(uv: vec2f, period: i32) -> f32 {
    let nearest = cells(uv * f32(period), period);
    return pow(nearest.x / nearest.y, 3.0) * (0.6 + nearest.x * 0.7);
}

/// A derivative map of water: slopes in alpha and green, height in blue, and a net for foam and caustics in red.
/// @alpha
fn image_ripples(uv: vec2f) -> vec4f {
    let heights = ripple_heights(uv);
    let slope = 0.5 + slope_of(heights) * 0.025;
    let p = wobbled(wobbled(uv, 7, 0.09), 23, 0.022);
    let grain = fbm(uv * 9.0, 9) * 0.5 + noise(uv * 120.0, 120) * 0.12 - 0.29;
    let net = net_of(p, 13) * 0.64 + net_of(p, 41) * 0.3 + grain;
    return vec4f(net, slope.y, dot(heights, vec4f(0.25)), slope.x);
}

/// A round glow with streaks that point at its middle, for `warp` to twist into a portal.
fn image_glow(uv: vec2f) -> vec4f {
    let radius = length(uv - 0.5) * 2.0;
    let streaks = fbm(vec2f(atan2(uv.y - 0.5, uv.x - 0.5) / TAU * 9.0, radius * 2.2), 9) * 2.6 - 1.3;
    return grey_texel((1.0 - radius * 0.8 + streaks * min(radius, 0.5)) * saturate(2.5 - radius * 2.5));
}

/// Dark crust with glowing cracks.
fn image_lava(uv: vec2f) -> vec4f {
    let p = wobbled(wobbled(uv, 4, 0.12), 20, 0.022);
    let plates = cells(p * 5.0, 5);
    let cracks = cells(p * 14.0, 14);
    let warmth = smoothstep(0.3, 0.7, fbm(uv * 3.0, 3));
    let grain = fbm(uv * 24.0, 24);
    let seams = exp((plates.x - plates.y) * mix(16.0, 4.0, warmth));
    let heat = (seams + exp((cracks.x - cracks.y) * 12.0) * (0.08 + 0.26 * warmth)) * (0.65 + 0.6 * grain);
    let glow = smoothstep(vec3f(0.0, 0.22, 0.7), vec3f(0.55, 1.15, 1.7), vec3f(heat));
    return vec4f(mix(vec3f(0.25, 0.18, 0.18) * grain, vec3f(1), glow), 1.0);
}

fn stone_height(uv: vec2f) -> f32 {
    let nearest = cells(wobbled(uv, 8, 0.02) * 6.0, 6);
    let gap = nearest.y - nearest.x;
    return smoothstep(0.0, 0.13, gap) * (0.8 + 0.2 * min(gap, 0.6)) + fbm(uv * 16.0, 16) * 0.22;
}

/// Warm grey flagstones.
fn image_stone(uv: vec2f) -> vec4f {
    let slab = mix(vec3f(0.62, 0.61, 0.6), vec3f(0.73, 0.69, 0.63), fbm(uv * 5.0, 5) * 2.0 - 0.5);
    return vec4f(slab * (0.66 + 0.34 * stone_height(uv)), 1.0);
}

/// The normal map for `stone`.
fn image_stoneNormal(uv: vec2f) -> vec4f {
    var heights: vec4f;
    for (var side = 0; side < 4; side++) {
        heights[side] = stone_height(beside(uv, side));
    }
    return normal_texel(heights, 0.006);
}

/// Sand, rippled by the wind.
fn image_sand(uv: vec2f) -> vec4f {
    let ridge = sin(TAU * dot(wobbled(uv, 4, 0.17), vec2f(4, 11))) * noise(uv * 3.0, 3);
    let shade = 0.5 + ridge * 0.2 + (fbm(uv * 5.0, 5) - 0.5) * 0.6 + (random(vec2i(uv * 512.0)).x - 0.5) * 0.3;
    return vec4f(mix(vec3f(0.74, 0.61, 0.43), vec3f(0.9, 0.8, 0.61), shade), 1.0);
}

/// A flow map of eddies: the curl of noise, so nothing piles up or drains away.
fn image_vortices(uv: vec2f) -> vec4f {
    var heights: vec4f;
    for (var side = 0; side < 4; side++) {
        let p = beside(uv, side);
        heights[side] = noise(p * 3.0, 3) + 0.35 * noise(p * 5.0 + 0.4, 5);
    }
    return flow_texel(slope_of(heights).yx * vec2f(0.2, -0.2));
}

// The `valley` model's river: its direction (y up the image), and the distance from its middle.
fn river_course(uv: vec2f) -> vec3f {
    let phase = (uv.y - 0.5) * TAU * 1.2;
    let heading = normalize(vec2f(0.12 * TAU * 1.2 * cos(phase), -1.0));
    return vec3f(heading, abs((uv.x - 0.5 - 0.12 * sin(phase)) * heading.y));
}

/// A flow map that follows the bed of `valley` toward +Z, fastest in midstream.
fn image_river(uv: vec2f) -> vec4f {
    let course = river_course(uv);
    return flow_texel(course.xy * (1.0 - 0.75 * smoothstep(0.01, 0.08, course.z)));
}

/// A flow map of one steady current, down the image: toward +Z on a plane.
fn image_uniform(uv: vec2f) -> vec4f {
    return flow_texel(vec2f(0, -1));
}

/// A grass mask for `valley`: black in the river's bed, white on land.
fn image_banks(uv: vec2f) -> vec4f {
    return grey_texel(smoothstep(0.072, 0.098, river_course(uv).z + (noise(uv * 30.0, 30) - 0.5) * 0.02));
}

/// Gentle gusts for `grass`, in red and green: about ten waves to a tile.
fn image_wind(uv: vec2f) -> vec4f {
    var gust = vec2f(0);
    for (var wave = 0; wave < 32; wave++) {
        let n = f32(wave);
        let crests = round(vec2f(cos(n * 2.4), sin(n * 2.4)) * (5.0 + n * 0.32));
        gust += sin(TAU * (dot(uv, crests) + random(vec2i(wave, 3))));
    }
    // Thirty-two unit sines have a deviation of 4.
    return vec4f(0.5 + 0.5 * clamp(gust * 0.115 / 4.0, vec2f(-0.46), vec2f(0.46)), 0.5, 1.0);
}
