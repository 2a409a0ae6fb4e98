// What an effect's hooks edit. The editor's completion and the reference page read these comments.

alias Color = vec3f;

struct Image {
    // There is an image to read.
    present: bool,
    // The user named it; it is not the default.
    chosen: bool,
    alpha_varies: bool,
}

struct Vertex {
    /// Where the vertex is in the world.
    position: vec3f,
    /// Its normal in the world.
    normal: vec3f,
    /// Its texture coordinates.
    uv: vec2f,
    /// Where it is in model space, which the surface gets as `local`.
    local: vec3f,
    /// The mesh's own colour here.
    color: vec4f,
}

struct Surface {
    /// Where the material's maps are read.
    uv: vec2f,
    /// The base colour, in linear light.
    albedo: vec3f,
    /// Opacity, apart from the map's.
    alpha: f32,
    /// The map's alpha, which is opacity where the material blends or cuts.
    map_alpha: f32,
    /// The shading normal in the world.
    normal: vec3f,
    /// Light that the surface gives off.
    emission: vec3f,
    /// 0 for paint or stone, 1 for metal.
    metallic: f32,
    /// 0 for a mirror, 1 for chalk.
    roughness: f32,
    /// How much of the sky's light gets here.
    occlusion: f32,
    /// How much of the sun's light gets here, apart from shadows.
    sunlight: f32,
    /// Below 0 there is a hole: in the picture, the shadow, the outline and picks.
    coverage: f32,
    /// True to show albedo plus emission exactly.
    unlit: bool,
    /// What the mask debug view shows.
    mask: f32,
    /// The current's velocity in UV units, where `flow` has set one.
    flow: vec2f,
    /// A pattern in 0..1 that moves with the current, for foam, or −1 without `flow`.
    ripple: f32,
    /// Read only: the point in the world.
    position: vec3f,
    /// Read only: the point in model space, before any effect moved it.
    local: vec3f,
    /// Read only: the mesh's texture coordinates, before tiling and scrolling.
    mesh_uv: vec2f,
    /// Read only: the mesh's normal in the world, before normal maps.
    mesh_normal: vec3f,
    /// Read only: the mesh's own colour.
    mesh_color: vec3f,
    /// Read only: the direction toward the eye.
    view: vec3f,
    /// Read only: the pixel being drawn, from the top left.
    pixel: vec2f,
}

fn material() -> material_Params {
    return material_load(record + ROW_MATERIAL);
}

// Whether the map's alpha is used as opacity. Otherwise it is free to hold a mask.
fn map_is_opacity() -> bool {
    return MAP_IS_OPACITY;
}

// The base colour and the map's alpha, at any coordinates.
fn base_at(s: Surface, uv: vec2f) -> vec4f {
    return material_sample_map(uv) * vec4f(material().color * s.mesh_color, 1);
}

fn emission_at(uv: vec2f) -> vec3f {
    return material_sample_emissiveMap(uv).rgb * material().emissive * material().emissiveStrength;
}

// The normal map as slopes along u and up the image.
fn slopes_at(uv: vec2f) -> vec2f {
    let normal = material_sample_normalMap(uv).xyz * 2.0 - 1.0;
    return -normal.xy * material().normalScale / max(normal.z, 0.1);
}

// Tilts the mesh's normal by slopes along u and up the image.
fn tilted(s: Surface, slopes: vec2f) -> vec3f {
    return tilted_along(s, slopes, s.mesh_uv);
}

// The same for any coordinates. Where the mesh has no tangents, the frame comes from screen derivatives (Christian
// Schüler's cotangent frame).
fn tilted_along(s: Surface, slopes: vec2f, uv: vec2f) -> vec3f {
    // From behind, the whole frame is turned round, and `mesh_normal` already is.
    let facing = select(1.0, -1.0, is_back_face);
    let across = cross(dpdy(s.position), s.mesh_normal);
    let down = cross(s.mesh_normal, dpdx(s.position));
    let side = sign(dot(across, dpdx(s.position))) * facing;
    var along_u = safe_normalize(across * dpdx(uv.x) + down * dpdy(uv.x)) * side;
    var along_v = safe_normalize(across * dpdx(uv.y) + down * dpdy(uv.y)) * side;
    if HAS_EXTRAS && mesh_tangent.w != 0.0 {
        along_u = safe_normalize(mesh_tangent.xyz - s.mesh_normal * dot(s.mesh_normal, mesh_tangent.xyz)) * facing;
        along_v = cross(along_u, s.mesh_normal) * sign(mesh_tangent.w) * facing;
    }
    return normalize(s.mesh_normal + along_v * slopes.y - along_u * slopes.x);
}

// For `scene_pixel`: the depth of the surface's plane `offset` pixels away, or its depth here if that is greater.
// What stands above water can be farther off than the point being drawn, and must still count as in front.
fn depth_beside(s: Surface, offset: vec2f) -> f32 {
    let slope = vec2f(dot(s.mesh_normal, frame.right), -dot(s.mesh_normal, frame.up));
    // A filtered read reaches a pixel and a half farther.
    let lean = dot(slope, offset + sign(slope) * 1.5) / frame.focal;
    let facing = dot(s.mesh_normal, s.view) / dot(s.view, frame.back);
    return view_depth(s.position) / clamp(1.0 - lean / max(facing, 1e-4), 1e-6, 1.0);
}

// Turns the model about its origin, so that its front faces the camera.
fn face_camera(v: ptr<function, Vertex>) {
    v.position = to_world(vec3f(0)) + mat3x3f(frame.right, frame.up, frame.back) * (v.local * model_scale());
    v.normal = frame.back;
}

// Leaves a hole at this pixel, as a `coverage` below 0 does.
fn cut() {
    discard;
}
