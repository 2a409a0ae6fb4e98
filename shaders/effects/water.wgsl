//! Water
//!
//! The scene behind is copied, then read back bent by the ripples and fogged by the depth of water that each ray
//! crosses. That same depth finds the shore for foam and the bed for caustics, and a short march through it finds what
//! the surface reflects. Gerstner waves move the mesh. Add `flow` to make a river.
//! @layer water @reach 0.3 * waves * wavelength @subdivide @casts castShadow

struct Params {
    /// The colour of deep water.
    /// @default #0d5670
    color: Color,
    /// How often a metre of water halves what shows through.
    /// @default 0.7 @range 0 5 @min 0 @unit /m
    density: f32,
    /// How far the ripples bend what is below.
    /// @default 0.5 @range 0 2
    strength: f32,
    /// How much the sky, the sun and the things in the water are mirrored.
    /// @default 1 @range 0 2 @min 0
    reflection: f32,
    /// The depth down to which shores and objects gather foam. Steep waves foam too.
    /// @default 0.2 @range 0 1 @min 0 @unit m
    foam: f32,
    /// The brightness of the sun's net on the bed.
    /// @default 0.6 @range 0 2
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
    /// @default 0.3 @range 0 1
    ripples: f32,
    /// The width of one tile of ripples and caustics.
    /// @default 4 @range 0.5 20 @min 0.001 @unit m
    rippleSize: f32,
    /// Slopes in A and G, height in B.
    /// @default ripples
    rippleMap: Image,
    /// The pace of waves and ripples; 1 is true to life.
    /// @default 1 @range 0 3
    speed: Rate,
    /// Shades what is under it, as mud or oil would.
    castShadow: bool,
}

struct Swell {
    offset: vec3f,
    // What the waves add to a level normal.
    tilt: vec3f,
}

// Four Gerstner waves that fan out from `direction` and share the steepness.
fn swell(rest: vec2f, p: Params) -> Swell {
    var sum: Swell;
    var k = TAU / p.wavelength;
    for (var i = 0; i < 4; i++) {
        let heading = radians(p.direction) + vec4f(0.0, 0.62, -0.81, 1.5)[i];
        let along = vec2f(sin(heading), cos(heading));
        let steepness = p.waves * vec4f(0.4, 0.27, 0.2, 0.13)[i];
        let phase = k * dot(along, rest) - TAU * wrap(p.speed, sqrt(9.8 * k) / TAU);
        let wave = vec3f(along.x * cos(phase), sin(phase), along.y * cos(phase)) * steepness;
        sum.offset += wave / k;
        sum.tilt -= wave;
        k *= 1.63;
    }
    return sum;
}

fn vertex(v: ptr<function, Vertex>, p: Params) {
    if p.waves > 0.0 {
        v.position += swell(v.position.xz, p).offset;
    }
}

// Two layers of the ripple map, drifting across each other.
fn drifting(point: vec2f, p: Params) -> mat2x4f {
    let uv = point / p.rippleSize;
    let drift = wrap(p.speed, 0.02);
    let second = vec2f(uv.y, -uv.x) * 0.71 + vec2f(-drift, drift);
    return mat2x4f(sample_rippleMap(uv + vec2f(drift, drift * 2.0)), sample_rippleMap(second));
}

fn surface(s: ptr<function, Surface>, p: Params) {
    var tilt = vec3f(0);
    if p.waves > 0.0 {
        tilt = swell(to_world(s.local).xz, p).tilt;
    }
    if s.ripple < 0.0 {
        let layers = drifting(s.position.xz, p);
        let slopes = vec2f(layers[0].a + layers[1].g, layers[1].a - layers[0].g + 1.0) * 2.0 - 2.0;
        tilt -= vec3f(slopes.x, 0, slopes.y) * p.ripples * f32(p.rippleMap.present);
        s.ripple = (layers[0].b + layers[1].b) * 0.5;
    }
    s.normal = safe_normalize(s.normal + tilt * sign(s.mesh_normal.y + 1e-3));
    s.mask = saturate(-tilt.y);
    // Water lights itself, in `finish`.
    s.unlit = true;
}

// Marches a ray through the scene's depth, in steps that grow, and gives what it meets with its certainty in alpha.
fn mirrored(origin: vec3f, ray: vec3f) -> vec4f {
    let screen = vec2f(0.5, -0.5) * frame.size;
    let start = (frame.clip_from_world * vec4f(origin, 1)).xyw;
    let stride = (frame.clip_from_world * vec4f(ray * start.z, 0)).xyw;
    var near = 0.0;
    var far = 0.012;
    var pixel: vec2f;
    var behind = -1.0;
    for (var i = 0; i < 8; i++) {
        let point = start + stride * far;
        pixel = point.xy / point.z * screen + abs(screen);
        if point.z <= 0.0 || any(pixel != clamp(pixel, vec2f(0), frame.size - 1.0)) {
            return vec4f(0);
        }
        behind = point.z - scene_depth(pixel);
        if behind > 0.0 {
            break;
        }
        near = far;
        far = far * 1.6 + 0.012;
    }
    if behind <= 0.0 {
        return vec4f(0);
    }
    for (var i = 0; i < 4; i++) {
        let middle = (near + far) * 0.5;
        let point = start + stride * middle;
        let probe = point.xy / point.z * screen + abs(screen);
        let gap = point.z - scene_depth(probe);
        if gap > 0.0 {
            far = middle;
            pixel = probe;
            behind = gap;
        } else {
            near = middle;
        }
    }
    // A ray that passed well behind something has not met it.
    let met = saturate(2.0 - behind / (start.z * (0.012 + 0.1 * far)));
    let room = min(pixel, frame.size - pixel) / frame.size.y;
    return scene_color(pixel) * met * saturate(min(room.x, room.y) * 25.0);
}

fn finish(color: ptr<function, vec4f>, s: Surface, p: Params) {
    let depth = view_depth(s.position);
    // Metres along the view ray for each metre of depth.
    let slant = 1.0 / dot(s.view, frame.back);
    let straight = max(scene_depth(s.pixel) - depth, 0.0) * slant;
    let bend = s.normal - s.mesh_normal;
    let offset = vec2f(dot(bend, frame.right), -dot(bend, frame.up)) * (p.strength * min(straight, 1.0) * frame.focal / depth);
    let pixel = scene_pixel(s.pixel, offset, depth);
    let through = max(scene_depth(pixel) - depth, 0.0) * slant;
    let clear = exp2(-p.density * through);
    let sun = shadow_sample(s.position, s.mesh_normal);
    let light = frame.daylight * (0.6 + 0.4 * sun);

    var below = scene_color(pixel);
    if p.caustics != 0.0 && clear > 0.03 {
        let bed = s.position - s.view * min(through, 100.0);
        let layers = drifting((bed.xz + frame.sun.xz * (s.position.y - bed.y)) * 1.3, p);
        // Light gathers along the lines where the two layers are level with each other.
        let net = saturate(1.0 - abs(layers[0].b - layers[1].b) * 7.0);
        below = vec4f(below.rgb * (1.0 + (net * net * net * 1.6 - 0.2) * p.caustics * sun * saturate(through * 3.0)), below.a);
    }
    // The sun shines through thin crests.
    let body = p.color * light * (1.0 + s.mask * 2.5);
    var water = mix(vec4f(body, 1), below, clear);

    if p.reflection > 0.0 {
        var ray = reflect(-s.view, s.normal);
        ray.y = abs(ray.y);
        // Things are mirrored in a calmer surface than the sky is, or they break up into specks.
        let things = mirrored(s.position, reflect(-s.view, normalize(s.mesh_normal + bend * 0.25)));
        let mirror = things.rgb + tone_map(sky(ray, 0.0)) * (1.0 - things.a);
        // More than the real 2% facing the eye: on a screen the sky is no brighter than the bed.
        let fresnel = (mix(0.07, 0.22, things.a) + grazing(s.normal, s.view)) * p.reflection * saturate(straight * 12.0);
        water = mix(water, vec4f(mirror, 1), saturate(fresnel));
        water += vec4f(frame.sun_color * (glint(s.normal, s.view, 0.11) * sun * (1.0 - things.a) * fresnel * 0.25), 0);
    }
    if p.foam > 0.0 {
        let shore = saturate(1.0 - straight * max(abs(dot(s.view, s.mesh_normal)), 0.25) / p.foam);
        let gathered = max(shore, saturate(s.mask * 3.2 - 1.0));
        let froth = smoothstep(0.0, 0.25, gathered * 1.15 - 0.1 - abs(s.ripple - 0.5) * 3.5) * gathered;
        water = mix(water, vec4f(vec3f(light * 0.92), 1), saturate(froth * 1.3) * saturate(straight * 25.0));
    }
    // Far water fades into the air like everything else; the scene behind it already has.
    let air = 1.0 - air_clarity(s.position);
    *color = mix(water, vec4f(tone_map(frame.horizon), 1), air * (1.0 - clear));
}
