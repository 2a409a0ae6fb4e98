//! Move marker
//!
//! The order indicator of a strategy game. Put it on the ground and click. Each arrow is a flat strip that slides
//! along a sine arch in the vertex shader and dives into the point, so no mesh changes and all markers are one draw.
//! @kind marker

struct Params {
    /// The arrows' colour.
    /// @default #4dff6a
    color: Color,
    /// How many arrows close in.
    /// @default 4 @range 1 12 @min 1 @max 16
    arrows: u32,
    /// The length of an arrow. The other lengths are in arrows.
    /// @default 0.6 @range 0.1 3 @min 0 @unit m
    size: f32,
    /// How long it plays.
    /// @default 0.8 @range 0.1 3 @min 0.001 @unit s
    duration: f32,
    /// How far an arrow slides.
    /// @default 2 @range 0 4
    length: f32,
    /// The height of the arch.
    /// @default 0.7 @range 0 2
    height: f32,
    /// The span of the arch, from where it starts to the point.
    /// @default 2 @range 0.5 4 @min 0.001
    period: f32,
    /// The arrow's picture, pointing up.
    /// @default arrow @color
    map: Image,
    /// The picture is cut where its alpha is lower than this.
    /// @default 0.5 @range 0 1
    alphaCutoff: f32,
    /// Keeps playing until the next marker on this object.
    loop_: bool,
    /// One always plays at the object's origin, without a click: a rally point or an objective.
    beacon: bool,
}

// The strips' model has its origin at the point, +Y along the surface's normal, and each strip's number in alpha.
fn vertex(v: ptr<function, Vertex>, p: Params) {
    let arrow = round(v.color.a * 255.0);
    let z = v.local.z + p.length * wrap(age(), 1.0 / p.duration);
    let y = v.local.y + p.height * sin(0.5 * TAU * z / p.period);
    let turn = TAU * (arrow + 0.5) / f32(p.arrows);
    let inward = vec3f(sin(turn), 0, cos(turn));
    let strip = vec3f(inward.z, 0, -inward.x) * v.local.x * 0.7 + vec3f(0, y, 0) + inward * (z - p.period);
    v.position = to_world(strip * p.size * f32(arrow < f32(p.arrows)));
    v.local = vec3f(v.local.x, y, z);
}

fn surface(s: ptr<function, Surface>, p: Params) {
    let texel = sample_map(clamp(s.mesh_uv, vec2f(0.01), vec2f(0.99)));
    // Past the point it is underground, also where the ground is thin or falls away.
    s.coverage = min(texel.a - p.alphaCutoff, p.period - s.local.z);
    s.albedo = p.color * texel.rgb * mix(1.0, 0.55, s.mesh_uv.y);
    s.unlit = true;
}
