//! Grass
//!
//! Blades that grow along any surface's normal, sway in the wind and give way to what walks through them. The blade is
//! that of Erik Roystan Ross's tutorial; clumps, rounded normals and the far field follow Eric Wohllaib's talk on Ghost
//! of Tsushima.
//! @kind grass @reach 1.4 * height @reach 1.4 * heightRandom @reach forward

struct Params {
    /// Blades to a square metre of surface, after scaling.
    /// @default 150 @range 0 1000 @min 0 @unit /m²
    density: f32,
    /// A blade's height.
    /// @default 0.45 @range 0 2 @min 0 @unit m
    height: f32,
    /// How much taller or shorter a blade can be.
    /// @default 0.2 @range 0 1 @min 0 @unit m
    heightRandom: f32,
    /// A blade's width at the root.
    /// @default 0.03 @range 0.002 0.2 @min 0 @unit m
    width: f32,
    /// How much wider or narrower a blade can be.
    /// @default 0 @range 0 0.1 @min 0 @unit m
    widthRandom: f32,
    /// The farthest that a tip curls forward.
    /// @default 0.38 @range 0 1 @unit m
    forward: f32,
    /// At 1 a blade is straight; more puts the curl near the tip.
    /// @default 2 @range 1 4 @min 0.1 @max 15
    curve: f32,
    /// At 1 a blade is a triangle; less keeps it wide for longer.
    /// @default 1 @range 0 1 @min 0 @max 1
    taper: f32,
    /// Rows of vertices below the tip, close up.
    /// @default 3 @range 1 8 @min 1 @max 16
    segments: u32,
    /// The most that a blade leans by itself, in right angles.
    /// @default 0.2 @range 0 1
    bendRandom: f32,
    /// How much blades in a tuft share their height, lean and colour.
    /// @default 0.5 @range 0 1 @min 0 @max 1
    clumping: f32,
    /// The share of blades that are stalks, with an ear in `dryColor`. More `segments` round the ears.
    /// @default 0 @range 0 1 @min 0 @max 1
    ears: f32,
    /// The colour at the tip.
    /// @default #94c850
    topColor: Color,
    /// The colour at the root.
    /// @default #1d5216
    bottomColor: Color,
    /// The tips' colour in dry patches.
    /// @default #d2c070
    dryColor: Color,
    /// How much of the grass is dry.
    /// @default 0.2 @range 0 1 @min 0 @max 1
    dryness: f32,
    /// How much sunlight passes through a blade.
    /// @default 0.4 @range 0 1 @min 0
    translucency: f32,
    /// How much blades glow against the sun.
    /// @default 0.6 @range 0 2 @min 0
    glow: f32,
    /// How much they shine.
    /// @default 0.5 @range 0 2 @min 0
    sheen: f32,
    /// How dark it gets among the roots.
    /// @default 0.7 @range 0 1 @min 0 @max 1
    occlusion: f32,
    /// Gusts: R and G give the lean along world X and Z.
    /// @default wind
    windMap: Image,
    /// Multiplies the lean.
    /// @default 0.6 @range 0 2
    windStrength: f32,
    /// Repeats of the wind map to a metre.
    /// @default 0.01 @range 0.001 0.1
    windScale: f32,
    /// How fast the wind map slides, in repeats a second.
    /// @default 0.03 0.02 @range -0.2 0.2
    windSpeed: Rate2,
    /// A steady wind along world X and Z, added to the gusts.
    /// @default 0 0 @range -0.5 0.5
    windBias: vec2f,
    /// At 0 the wind tips a blade over stiffly; at 1 it bows and flutters.
    /// @default 0.6 @range 0 1 @min 0 @max 1
    flex: f32,
    /// How far objects and the pointer bend blades aside.
    /// @default 1 @range 0 1 @min 0
    push: f32,
    /// How long a trail takes to stand up again.
    /// @default 4 @range 0 20 @min 0 @unit s
    regrow: f32,
    /// Density in R, read at the mesh's UVs.
    mask: Image,
    /// A blade's picture, tip up. It multiplies the colour, and its alpha cuts the blade out.
    /// @color
    bladeMap: Image,
    /// Nothing grows where the surface is steeper than this.
    /// @default 180 @range 0 180 @min 0 @max 180 @unit °
    maxSlope: f32,
    /// Picks another arrangement of blades.
    /// @default 0 @range 0 100 @min 0
    seed: u32,
    /// How soon far blades thin out and straighten. At 0 every blade in view is drawn whole.
    /// @default 1 @range 0 3 @min 0
    lod: f32,
}

// The share of blades that grow at a point.
fn cover(p: Params, uv: vec2f, normal: vec3f) -> f32 {
    let slope = degrees(acos(clamp(normal.y, -1.0, 1.0)));
    let level = saturate((p.maxSlope - slope + 0.1) / (0.1 * min(p.maxSlope, 180.0 - p.maxSlope) + 0.01));
    return sample_mask_level(uv, 0.0).r * level;
}

// The wind's lean in radians, as a direction in the surface.
fn wind(p: Params, position: vec3f, normal: vec3f) -> vec3f {
    let uv = position.xz * p.windScale + vec2f(p.windSpeed.x.fraction, p.windSpeed.y.fraction);
    let gust = (sample_windMap_level(uv, 0.0).rg * 2.0 - 1.0) * f32(p.windMap.present);
    let lean = (gust + p.windBias) * p.windStrength * (TAU / 2);
    let level = vec3f(lean.x, 0, lean.y);
    return level - normal * dot(level, normal);
}

// The share of blades drawn at a distance; above 1 close by. `Patch::count` in `src/features/grass/plan.rs` is the same law.
fn kept(reach: f32, clearance: f32, distance: f32) -> f32 {
    let near = min(reach / distance, 1e4);
    let steep = clearance / distance;
    return near * near * (1.0 + steep * (0.85 + 0.15 * steep));
}

// From 0 to 1: how well single blades show. From above they hide few of each other, so each counts until it is well under
// a pixel wide. It goes by the camera's pitch, as each blade's own angle would draw a ring. `plan.rs` has the same law.
fn exposure(p: Params, distance: f32) -> f32 {
    let pixels = p.width * frame.lod_focal / max(p.lod * distance, 1e-9);
    return saturate((frame.back.y - 0.7) * 4.0) * saturate((pixels - 0.35) * 2.0);
}

// Exposed blades thin out and straighten so many times farther off.
const EXPOSED_REACH = 3.0;
const EXPOSED_CURVE = 5.0;

// The last this much of the kept blades are narrowing away.
const FADE = 0.14;

// The kept share, less what those have lost.
fn drawn(share: f32) -> f32 {
    return clamp(share * (1.0 - FADE / 2), 1e-9, 1.0);
}

// How much wider the blades that are drawn get, to stand for the rest: never to more than a few pixels,
// and fewer from above, where more than their tips shows.
fn widening(p: Params, share: f32, distance: f32, steep: f32) -> f32 {
    let pixels = 6.2 - 4.4 * sqrt(abs(steep));
    return max(min(1.0 / share, pixels * p.lod * distance / (frame.lod_focal * p.width + 1e-9)), 1.0);
}

// How many blades a ray meets on its way down through the grass.
fn thickness(p: Params, normal: vec3f, direction: vec3f) -> f32 {
    let steep = max(dot(normal, direction), 0.01);
    let sprawl = abs(p.forward) * 0.35 + p.height * (0.1 + 0.5 * abs(p.bendRandom));
    return p.density * p.width / (1.0 + p.taper) * (0.7 * p.height * sqrt(1.0001 - steep * steep) / steep + sprawl);
}

// The tips' colour, in patches many blades wide. `local` is in metres and moves with the object.
fn tip_color(p: Params, local: vec3f, lean: vec3f, shift: f32) -> vec3f {
    let place = local / (p.height * 14.0 + 1e-4);
    let dry = noise3(place + place.zxy * 0.6) + shift;
    let color = mix(p.topColor, p.dryColor, saturate(p.dryness * 2.0 + (dry - 0.9) * min(p.dryness * 8.0, 1.1)));
    // Blades that a gust lays over show their pale backs, so it can be seen crossing a far field.
    return mix(color, sqrt(color) * 0.8 + color.g * 0.2, saturate(dot(lean, lean) * p.sheen * 0.5));
}

// The light on a point of a blade: all but the sun's direct light, then that, which the shadow map may take away.
fn light(p: Params, position: vec3f, albedo: vec3f, normal: vec3f, view: vec3f, open: f32) -> mat2x3f {
    let sky = albedo * ambient(normal) + frame.horizon * sqrt(albedo) * p.sheen * 0.1 * grazing(normal, view);
    var sum = mat2x3f(sky * open, vec3f(0));
    for (var i = 0u; i < light_count(); i++) {
        let source = light_at(i, position);
        let facing = dot(normal, source.direction);
        let against = saturate(0.4 - 0.6 * dot(view, source.direction));
        // Light that has passed through a leaf comes out yellower.
        let through = albedo * vec3f(1.5, 1.3, 0.4) * p.glow * against * against * against * saturate(0.8 - facing);
        let highlight = min(specular(normal, view, source.direction, 0.5), 8.0);
        let shine = p.sheen * 0.06 * highlight * saturate(facing * 3.0 + 0.3);
        let direct = albedo * saturate(saturate(facing) + p.translucency) + through + shine * open;
        // Light that other blades scatter reaches into the shade.
        sum[0] += albedo * sqrt(albedo) * source.color * p.glow * 0.15 * open;
        sum[u32(i == SUN)] += source.color * direct * (0.5 + 0.5 * open);
    }
    return sum;
}

// How much of the sky shows from a depth in the grass: 0 at the tips, 1 on the ground.
fn openness(p: Params, depth: f32) -> f32 {
    let leaves = p.density * p.width * p.height;
    return 1.0 - p.occlusion * depth * leaves / (leaves + 0.3);
}

// How far toward the sun the grass ends, and a texel of the widest shadow map more.
fn canopy(p: Params, up: vec3f) -> f32 {
    return (p.height + p.heightRandom + shadow_blur()) / max(dot(up, sun().direction), 0.15);
}

// The light of many blades together, as `light` gives it, where rays stop after meeting `met` of them.
fn turf(p: Params, position: vec3f, top: vec3f, lean: vec3f, up: vec3f, view: vec3f, grown: f32, met: f32) -> mat2x3f {
    // The more blades a ray meets, the nearer their tips it stops.
    let toward_eye = thickness(p, up, view) * grown / met;
    let depth = saturate(0.1 + 0.13 * abs(dot(up, view)) + 0.85 * pow(1.0 + toward_eye * 3.0, -1.0 / 3.0));
    let level = safe_normalize(view - up * dot(view, up));
    let normal = safe_normalize(up * (1.3 - 0.6 * dot(lean, level)) + level * 0.6);
    let albedo = mix(mix(top, p.dryColor, p.ears * 0.8), p.bottomColor, depth);
    let lights = light(p, position, albedo, normal, view, openness(p, depth));
    // Some tips always catch the sun, however low it is.
    let shade = thickness(p, up, sun().direction) * grown * sun_casts_shadows() / (toward_eye + 2.5);
    return mat2x3f(lights[0], lights[1] / (1.0 + shade));
}

// The ground lies in the blades' shade, and takes on the look of those too far away to be drawn.
fn surface(s: ptr<function, Surface>, p: Params) {
    let up = s.mesh_normal;
    let grown = cover(p, s.mesh_uv, up);
    let estimated = sun_casts_shadows() * (1.0 - in_sharp_shadows(s.position));
    let toward_sun = thickness(p, up, sun().direction) * grown;
    if !s.unlit {
        s.occlusion *= openness(p, grown);
        s.roughness = mix(1.0, s.roughness, openness(p, grown));
        s.sunlight *= mix(1.0, exp(-toward_sun), estimated);
    }
    let range = distance(frame.eye, s.position);
    // As `Planner::add` chooses, but by the slope here rather than the mesh's steepest.
    let slopes = abs((model_rows() * up).xyz / (model_scale() + 1e-9)) + 1e-9;
    let squareness = 0.3 * dot(slopes, vec3f(1)) / max(slopes.x, max(slopes.y, slopes.z)) - 0.2;
    let crowding = p.density * p.width * p.width + 1e-12;
    let reach = 0.31 * frame.lod_focal / max(p.lod, 1e-6) * sqrt(squareness) * p.width * pow(crowding, -0.18);
    let steep = abs(dot(up, s.view));
    let farther = mix(1.0, EXPOSED_REACH, exposure(p, range));
    let share = drawn(kept(reach * farther, range * steep / squareness, range));
    let shown = share * widening(p, share, range, steep);
    let hidden = 1.0 - exp(thickness(p, up, s.view) * grown * (shown - 1.0));
    if hidden > 0.002 {
        let lean = wind(p, s.position, up);
        let top = tip_color(p, s.local * model_scale(), lean, 0.0);
        let lights = turf(p, s.position, top, lean, up, s.view, grown, 1.0 / (1.01 - shown));
        let sunlit = shadow_sample(s.position + sun().direction * canopy(p, up), up);
        s.emission = mix(s.emission, lights * vec2f(1, sunlit), hidden);
        s.albedo *= select(1.0, 1.0 - hidden, s.unlit);
        s.occlusion *= 1.0 - hidden;
        s.sunlight *= 1.0 - hidden;
    }
}
