//! Water
//!
//! The scene behind is copied, then read back bent by the ripples and fogged by the depth of water that each ray
//! crosses. That same depth finds the shore for foam and the bed for caustics, and a short march through it finds what
//! the surface reflects. Gerstner waves move the mesh. Add `flow` to make a river.
//! @layer water @reach 0.2 * waves * wavelength @subdivide @casts castShadow

struct Params {
    /// The colour of deep water.
    /// @default #006680
    color: Color,
    /// How often a metre of water halves what shows through.
    /// @default 1 @range 0 5 @min 0 @unit /m
    density: f32,
    /// Colours what lies in the shallows.
    /// @default #ffffff
    tint: Color,
    /// How far the ripples bend what is below.
    /// @default 0.5 @range 0 2
    strength: f32,
    /// How much the sky, the sun and the things in the water are mirrored.
    /// @default 1 @range 0 2 @min 0
    reflection: f32,
    /// How far from shores, the bed and objects foam gathers. Steep waves foam too.
    /// @default 0.2 @range 0 1 @min 0 @unit m
    foam: f32,
    /// The brightness of the sun's net on the bed.
    /// @default 0.8 @range 0 2
    caustics: f32,
    /// The waves' steepness. Above 1 their crests fold over.
    /// @default 0 @range 0 1 @min 0
    waves: f32,
    /// The length of the longest wave.
    /// @default 6 @range 0.5 40 @min 0.001 @unit m
    wavelength: f32,
    /// Where the waves run: at 0 toward +Z, at 90 toward +X.
    /// @default 30 @range -180 180 @unit °
    direction: f32,
    /// The height of the small ripples, where there is no `flow` to make them.
    /// @default 0.4 @range 0 1
    ripples: f32,
    /// The width of one tile of ripples and caustics.
    /// @default 4 @range 0.5 20 @min 0.001 @unit m
    rippleSize: f32,
    /// Slopes in A and G; the pattern of foam and caustics in R.
    /// @default ripples
    rippleMap: Image,
    /// The pace of waves and ripples; 1 is true to life.
    /// @default 1 @range 0 3
    speed: Rate,
    /// Stretches the rim of a `plane` out to the horizon.
    /// @reach endless * size * 40
    endless: bool,
    /// Shades what is under it, as mud or oil would.
    castShadow: bool,
}

struct Swell {
    offset: vec3f,
    // What the waves add to a level normal.
    tilt: vec3f,
}

// Gerstner waves that fan out from `direction` and share the steepness. Those too short to show at `grain` metres
// between samples are left out.
fn swell(rest: vec2f, grain: f32, p: Params) -> Swell {
    var sum: Swell;
    var k = TAU / p.wavelength;
    var share = p.waves * 0.22;
    for (var i = 0.0; i < 8.0 && k * grain < 2.0; i += 1.0) {
        let heading = radians(p.direction) + sin(i * 2.2) * (0.5 + i * 0.12);
        let along = vec2f(sin(heading), cos(heading));
        // Crests wander, or the sea would be a lattice.
        let wander = sin(k * 0.19 * dot(rest, vec2f(along.y, -along.x)) + i) * 1.3;
        let phase = k * dot(along, rest) + wander - TAU * wrap(p.speed, sqrt(9.8 * k) / TAU);
        let wave = vec3f(along.x * cos(phase), sin(phase), along.y * cos(phase)) * share * min(2.0 - k * grain, 1.0);
        sum.offset += wave / k;
        sum.tilt -= wave;
        k *= 1.37;
        share *= 0.82;
    }
    return sum;
}

fn vertex(v: ptr<function, Vertex>, p: Params) {
    var grain = 0.0;
    if p.endless {
        let rim = min(max(abs(v.local.x), abs(v.local.z)) * 2.0, 1.0);
        let stretch = 1.0 / (1.0 - 0.99 * rim * rim);
        v.local *= vec3f(stretch, 1, stretch);
        v.uv = (v.uv - 0.5) * stretch + 0.5;
        v.position = to_world(v.local);
        grain = model_scale().x / 128.0 * stretch * stretch;
    }
    if p.waves > 0.0 {
        v.position += swell(v.position.xz, grain, p).offset;
    }
}

// Where to read two layers of the ripple map, which drift across each other.
fn drifting(point: vec2f, p: Params) -> vec4f {
    let uv = point / p.rippleSize;
    return vec4f(uv, vec2f(uv.y, -uv.x) * 0.71) + wrap(p.speed, 0.02) * vec4f(1, 2, -1, 1);
}

// How near a wave's crest this pixel is. `surface` finds it for `finish`.
var<private> crest: f32;

fn surface(s: ptr<function, Surface>, p: Params) {
    var tilt = vec3f(0);
    var rest = s.position.xz;
    if p.waves > 0.0 {
        rest = to_world(s.local).xz;
        let grain = length(fwidth(rest)) * 0.7;
        // Where the waves grow too small to show, a vast copy of the ripples stands in for them.
        let far = sample_rippleMap(rest / (p.wavelength * 11.0)).ag - 0.5;
        tilt = swell(rest, grain, p).tilt + vec3f(far.x, 0, far.y) * (min(grain * 25.0 / p.wavelength, 1.5) * p.waves);
    }
    if s.ripple < 0.0 {
        let uv = drifting(rest, p);
        let a = sample_rippleMap(uv.xy);
        let b = sample_rippleMap(uv.zw);
        tilt -= vec3f(a.a + b.g - 1.0, 0, b.a - a.g) * (2.0 * p.ripples * f32(p.rippleMap.present));
        s.ripple = mix(a.r, b.r, 0.4);
    }
    s.normal = safe_normalize(s.normal + select(tilt, -tilt, s.mesh_normal.y < 0.0));
    crest = -tilt.y;
    s.mask = crest;
    // Water lights itself, in `finish`.
    s.unlit = true;
}

// What a ray meets, with its certainty in alpha. Screen UV and 1 / depth are both linear along it, so a step is cheap.
fn mirrored(pixel: vec2f, depth: f32, ray: vec3f) -> vec4f {
    let away = -dot(ray, frame.back);
    let across = vec2f(dot(ray, frame.right), -dot(ray, frame.up)) * frame.focal - (pixel - frame.size * 0.5) * away;
    // To the vanishing point or the top of the screen, and never so far that the steps grow coarse.
    let span = 1.0 / max(max(away * 1.01, -across.y / pixel.y), length(across) * 1.3 / frame.size.y + 1e-3);
    let start = vec3f(pixel / frame.size, 1.0 / depth);
    let stride = vec3f(across / frame.size, -away / depth) * span;
    // Most rays meet nothing. Six reads that need not wait for each other find out which, and where the rest get close.
    var near = 1.0;
    for (var i = 6; i > 0; i--) {
        let steps = vec3i(i - 1, i, i + 1);
        let at = vec3f(steps * steps) / 49.0;
        let seen = scene_depth_at_uv(start.xy + stride.xy * at.y);
        near = select(near, at.x, seen * (start.z + min(stride.z * at.y, stride.z * at.z)) < 1.0);
    }
    if near == 1.0 {
        return vec4f(0);
    }
    var far = near + 0.02;
    // How far the ray is behind the scene at `far`, as a share of its depth.
    var gap = 0.0;
    for (var i = 0; i < 12; i++) {
        let point = start + stride * far;
        let scene = scene_depth_at_uv(point.xy);
        gap = 1.0 - point.z * scene;
        if gap > 0.0 || far == 1.0 {
            break;
        }
        // Steps grow, but slow down near the depth of what is seen here, or the tops of things would be stepped over.
        near = far;
        far = min(near + clamp(0.6 * gap / (scene * min(stride.z, -1e-12)), 0.03, near * 0.5 + 0.04), 1.0);
    }
    if gap <= 0.0 {
        return vec4f(0);
    }
    for (var i = 0; i < 4; i++) {
        let middle = (near + far) * 0.5;
        let point = start + stride * middle;
        let found = 1.0 - point.z * scene_depth_at_uv(point.xy);
        if found > 0.0 {
            far = middle;
            gap = found;
        } else {
            near = middle;
        }
    }
    let end = start.xy + stride.xy * far;
    let room = min(end, 1.0 - end);
    // A ray that passed well behind something has not met it.
    let met = saturate(2.0 - gap / (0.02 + 0.08 * far));
    return scene_color(end * frame.size) * (met * saturate(min(min(room.x, room.y) * 30.0, 6.0 - 6.0 * far)));
}

// A point of the surface, in the camera's axes: right, down the screen, and away.
struct Spot {
    position: vec3f,
    up: vec3f,
    // What shows is taken to be solid from this far before it to this far behind it.
    solid: vec2f,
}

// The square of the distance from a spot to the solid thing at a pixel. What hangs over the water counts as farther.
fn squared_gap(spot: Spot, pixel: vec2f) -> f32 {
    let depth = scene_depth_at_uv(pixel / frame.size);
    let nearest = clamp(spot.position.z, depth - spot.solid.x, depth + spot.solid.y);
    let gap = vec3f((pixel - frame.size * 0.5) / frame.focal, 1) * nearest - spot.position;
    let height = max(dot(gap, spot.up), 0.0);
    return dot(gap, gap) + 3.0 * height * height;
}

// Improves on `best`, a pixel and its squared gap, with the four ends of a cross.
fn nearest_of_four(spot: Spot, best: vec3f, middle: vec2f, arm: vec2f) -> vec3f {
    var nearest = best;
    var way = arm;
    for (var i = 0; i < 4; i++) {
        let gap = squared_gap(spot, middle + way);
        nearest = select(nearest, vec3f(middle + way, gap), gap < nearest.z);
        way = vec2f(-way.y, way.x);
    }
    return nearest;
}

// Metres to the nearest solid thing that shows, if that is within `reach`. The depth along the view ray alone would
// draw a rock's sunken outline on the surface.
fn shore_distance(s: Surface, depth: f32, reach: f32) -> f32 {
    let up = vec3f(dot(s.mesh_normal, frame.right), -dot(s.mesh_normal, frame.up), -dot(s.mesh_normal, frame.back));
    // The depth that half a pixel of a level bed spans.
    let slack = 0.5 * depth / (frame.focal * max(dot(s.view, s.mesh_normal), 0.05));
    let spot = Spot(vec3f((s.pixel - frame.size * 0.5) / frame.focal, 1) * depth, up, slack + vec2f(0, 0.6 * reach));
    let radius = reach * frame.focal / depth;
    var best = vec3f(s.pixel, squared_gap(spot, s.pixel));
    // A ring of eight reads and one of four find what is about. Most water is open, and needs no more.
    if radius > 0.5 {
        best = nearest_of_four(spot, best, s.pixel, vec2f(1.1, 0) * radius);
        best = nearest_of_four(spot, best, s.pixel, vec2f(0.78, 0.78) * radius);
        best = nearest_of_four(spot, best, s.pixel, vec2f(0.5, 0.25) * radius);
    }
    // A pattern search closes in on its nearest point. It turns as it shrinks, to follow an edge at any slant.
    var stride = vec2f(0, 0.45 * radius);
    for (var i = 0; i < 7 && length(stride) > 0.4 && best.z < 9.0 * reach * reach; i++) {
        best = nearest_of_four(spot, best, best.xy, stride);
        stride = mat2x2f(0.58, 0.39, -0.39, 0.58) * stride;
    }
    return sqrt(best.z);
}

// max(x, 0), rounded off. At a slant, ripples show only the sides that lean toward the eye.
fn leaning(x: f32) -> f32 {
    return 0.5 * (x + sqrt(x * x + 0.05));
}

struct Lighting {
    // How much of the sun gets here.
    sun: f32,
    // The lights' images, along the mirrored ray.
    glitter: vec3f,
    foam: vec3f,
}

// `pixels` is how many a metre covers here.
fn gather_lights(s: Surface, ray: vec3f, pixels: f32, p: Params) -> Lighting {
    // Shadows waver with the ripples, unless the water would then shade itself.
    let position = s.position + (s.normal - s.mesh_normal) * select(0.4, 0.0, p.castShadow);
    // A light's image widens with distance, where a pixel holds many ripples.
    let width = 0.0007 + min(0.03 / pixels, 0.012);
    var sum: Lighting;
    for (var i = 0u; i < light_count(); i++) {
        let light = light_at(i, s.position);
        let visible = hard_shadow(i, position, s.normal);
        let off_axis = width + max(1.0 - dot(ray, light.direction), 0.0);
        sum.sun = select(sum.sun, visible, i == SUN);
        sum.glitter += light.color * (visible * 0.025 * width / (off_axis * off_axis));
        sum.foam += light.color * (visible * (0.15 + 0.35 * light.direction.y));
    }
    return sum;
}

// Reads of textures come first and outside branches, so that a GPU waits for them together.
fn finish(color: ptr<function, vec4f>, s: Surface, p: Params) {
    // At the horizon a pixel's centre can miss the triangle, and its point then lies behind the eye.
    let depth = abs(view_depth(s.position));
    // Metres along the view ray for each metre of depth.
    let slant = 1.0 / abs(dot(s.view, frame.back));
    let straight = max(scene_depth_at_uv(s.pixel / frame.size) - depth, 0.0) * slant;
    let bend = s.normal - s.mesh_normal;
    let pixels = frame.focal / depth;
    let offset = vec2f(dot(bend, frame.right), -dot(bend, frame.up)) * (p.strength * min(straight, 1.5) * pixels);
    let moved = displaced(s.pixel, offset);
    let is_under = is_beyond(moved, depth_beside(s, offset));
    let through = select(straight, (scene_depth_at_uv(moved / frame.size) - depth) * slant, is_under);
    let bed = s.position.xz + (sun().direction.xz * s.view.y - s.view.xz) * min(straight, 100.0) + bend.xz * p.strength;
    let net = sample_rippleMap_level(drifting(bed * 0.8, p).zw, log2(430.0 / (pixels * p.rippleSize))).r;
    let below = scene_color(select(s.pixel, moved, is_under));
    // Things are mirrored in a calmer surface than the sky is, or they break up into specks. Waves dim them.
    var things = mirrored(s.pixel, depth, reflect(-s.view, s.mesh_normal + bend * 0.16));
    things *= saturate(1.0 - p.waves * 0.7);
    let facing = dot(s.normal, s.view);
    let ray = s.normal * (2.0 * facing) - s.view;
    let lit = gather_lights(s, ray, pixels, p);

    // Light gathers on the bed where its net crosses the surface's.
    let caustic = (net * s.ripple * 4.5 - 0.4) * p.caustics * f32(p.rippleMap.present) * saturate(sun().direction.y * 3.0);
    let sunk = saturate(through * 1.8);
    let gain = mix(vec3f(1), p.tint * (1.0 + caustic * lit.sun), sunk);
    // Light shines through thin crests.
    let scattered = 1.0 + max(crest, -0.4) * 1.2 + max(crest, 0.0) * vec3f(1, 2, 1);
    let clear = exp2(-p.density * through);
    var water = mix(vec4f(p.color * scattered * (frame.daylight * (0.7 + 0.3 * lit.sun)), 1), below * vec4f(gain, 1), clear);

    // Fuller than Fresnel's curve, and more swayed by ripples, since a screen's sky is no brighter than the bed.
    let edge = saturate(1.0 - leaning(facing + dot(bend, s.view) * facing * 1.5));
    let wet = saturate(straight * 16.0);
    let fresnel = saturate((0.02 + 0.3 * things.a + 0.7 * (edge * edge) * (edge * edge)) * p.reflection) * wet;
    let above = vec4f(sky(vec3f(ray.x, leaning(ray.y), ray.z), 0.0) + lit.glitter, 1);
    water = mix(water, things + above * (1.0 - things.a), fresnel);

    // Foam is solid where it gathers, and opens into lace as it thins.
    let shore = 1.0 - shore_distance(s, depth, p.foam) / max(p.foam, 1e-6);
    let gathered = max(shore, (crest - 0.17) * 2.4);
    if p.foam > 0.0 && gathered > 0.0 {
        let lapping = sin(shore * 7.0 - TAU * wrap(p.speed, 0.3) + s.position.x + s.position.z) * saturate(shore);
        let lace = smoothstep(0.62, 1.15, gathered * 0.65 + s.ripple * 0.9 + lapping * 0.12);
        let froth = (lace * 0.85 + 0.08) * min(gathered * 2.5, 1.0) * saturate(straight * 20.0 + s.ripple - 0.8) * wet;
        let white = frame.ambient_above * 1.1 + lit.foam;
        water = mix(water, vec4f(min(white, vec3f(1)), 1), froth);
    }
    // Far water fades into the air, but not so far as to lose the horizon. The scene behind it has faded already.
    *color = mix(water, vec4f(frame.horizon, 1), (1.0 - air_clarity(s.position)) * (1.0 - clear) * 0.32);
}
