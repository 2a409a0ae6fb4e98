// The one template for every pass over a mesh. Composition adds the material, the effects and the `apply_…` chains,
// so whatever an effect moves or cuts is the same in the picture, the shadow, the outline and a pick.

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) local: vec3f,
    @location(3) uv: vec2f,
    @location(4) color: vec4f,
    // The instance's place in its batch or, from `FIRST_SORTED` on, in `sorted_instances`.
    @location(5) @interpolate(flat, either) instance: u32,
    // Never beyond the triangle, as `uv` is at its edges, where it would read an atlas's next cell.
    @location(6) @interpolate(perspective, centroid) inner_uv: vec2f,
    @location(7) second_uv: vec2f,
    @location(8) tangent: vec4f,
}

// The share of the pixel that `alphaCutoff` leaves.
var<private> cutout_coverage = 1.0;

fn select_record(instance: u32) {
    var index = instance;
    if instance >= FIRST_SORTED {
        index = sorted_instances[instance - FIRST_SORTED].instance;
    }
    record = select(index * RECORD_ROWS, 0u, SINGLE_INSTANCE);
}

@vertex
fn vs(@builtin(vertex_index) index: u32, @builtin(instance_index) instance_index: u32) -> Varyings {
    // Each GPU instance has a fixed cost, so small meshes are drawn several to an instance. The upper bits of an index
    // say which copy it belongs to.
    let header = mesh_header();
    let instance = select(instance_index * header.copies + (index >> header.copy_shift), instance_index, instance_index >= FIRST_SORTED);
    select_record(instance);
    var m = mesh_vertex(extractBits(index, 0, header.copy_shift));
    var flat_depth = 0.0;
    if instance_index >= FIRST_SORTED {
        m.position += m.smooth_normal * sorted_instances[instance_index - FIRST_SORTED].inflation;
        flat_depth = sorted_instances[instance_index - FIRST_SORTED].flat_depth;
    }
    var v = Vertex(to_world(m.position), transform_normal(model_rows(), m.normal), m.uv, m.position, m.color);
    apply_vertex(&v);
    // Word 0 is zero in the empty records that round a batch up, and word 2 for what a pick passes through.
    let shown = records[record + ROW_IDENTITY][frame.picking * 2] != 0;
    var clip = select(vec4f(2, 2, 2, 1), frame.clip_from_world * vec4f(v.position, 1), shown);
    clip.z = select(clip.z, clip.w * flat_depth, flat_depth > 0.0);
    let tangent = select(vec4f(0), transform_tangent(model_rows(), m.tangent), HAS_EXTRAS);
    let inner_uv = select(vec2f(0), v.uv, EXACT_UVS);
    return Varyings(clip, v.position, v.normal, v.local, v.uv, v.color, instance, inner_uv, m.second_uv, tangent);
}

// The normal of the triangle itself, toward the eye.
fn facet_normal(s: Surface) -> vec3f {
    let plane = safe_normalize(cross(dpdy(s.position), dpdx(s.position)));
    return faceForward(plane, -s.view, plane);
}

// The base colour, and in alpha the metalness, that give the same brightness of diffuse and specular light. The method
// is that of Khronos's converter for KHR_materials_pbrSpecularGlossiness.
fn solve_metallic(diffuse: vec3f, specular: vec3f) -> vec4f {
    const DIELECTRIC = 0.04;
    const LUMA = vec3f(0.299, 0.587, 0.114);
    let scattered = diffuse * (1.0 - max(specular.r, max(specular.g, specular.b))) / (1.0 - DIELECTRIC);
    let shine = sqrt(dot(specular * specular, LUMA));
    let b = sqrt(dot(scattered * scattered, LUMA)) + shine - 2.0 * DIELECTRIC;
    let root = sqrt(max(b * b - 4.0 * DIELECTRIC * (DIELECTRIC - shine), 0.0));
    let metallic = select(0.0, saturate((root - b) / (2.0 * DIELECTRIC)), shine > DIELECTRIC);
    let as_metal = (specular - DIELECTRIC * (1.0 - metallic)) / max(metallic, 1e-4);
    return vec4f(saturate(mix(scattered / max(1.0 - metallic, 1e-4), as_metal, metallic * metallic)), metallic);
}

// 0 where the maps that cut the surface are read at their first level, and 1 from their second on.
fn minification(uv: vec2f) -> f32 {
    let in_map = material_sample_map_uv(uv) * material_sample_map_size();
    let texels = select(uv * material_sample_opacityMap_size(), in_map, MAP_IS_OPACITY);
    return saturate(log2(max(length(dpdx(texels)), length(dpdy(texels))) + 1e-6));
}

// Interleaved gradient noise (Jimenez, 2014), in 0..1.
fn dither(pixel: vec2f) -> f32 {
    return fract(52.9829189 * fract(dot(pixel, vec2f(0.06711056, 0.00583715))));
}

// The material with the effects on it. Its alpha is final, and holes are discarded.
fn surface_at(in: Varyings, front: bool) -> Surface {
    select_record(in.instance);
    let m = material();
    var s: Surface;
    s.position = in.position;
    s.local = in.local;
    s.mesh_uv = in.uv;
    s.mesh_color = in.color.rgb;
    s.view = safe_normalize(frame.eye - in.position);
    s.pixel = in.clip.xy + frame.origin;
    s.mesh_normal = safe_normalize(select(-in.normal, in.normal, front));
    if FLAT {
        s.mesh_normal = facet_normal(s);
    }
    is_back_face = !front;
    if HAS_EXTRAS {
        second_uv = in.second_uv;
        mesh_tangent = in.tangent;
    }
    s.uv = select(in.uv, in.inner_uv, EXACT_UVS) * m.tiling + m.offset;
    apply_uv(&s);

    let base = base_at(s, s.uv);
    let packed = material_sample_metallicRoughnessMap(s.uv);
    let smoothness_packed = material_sample_metallicSmoothnessMap(s.uv);
    s.albedo = base.rgb;
    s.map_alpha = base.a;
    s.mask = base.a;
    let opacity_texel = material_sample_opacityMap(s.uv).r;
    s.alpha = m.opacity * opacity_texel * select(1.0, in.color.a, MAP_IS_OPACITY);
    s.normal = s.mesh_normal;
    if m.normalMap.present {
        s.normal = tilted_along(s, slopes_at(s.uv), material_sample_normalMap_uv(s.mesh_uv));
    }
    s.emission = emission_at(s.uv);
    s.metallic = m.metallic * packed.b * smoothness_packed.r;
    s.roughness = m.roughness * packed.g * select(1.0, 1.0 - smoothness_packed.a, m.metallicSmoothnessMap.present);
    if SPECULAR_GLOSSINESS {
        let solved = solve_metallic(base.rgb, SPECULAR_FACTOR * packed.rgb);
        s.albedo = solved.rgb;
        s.metallic = m.metallic * solved.a;
        s.roughness = 1.0 - (1.0 - m.roughness) * packed.a;
    }
    s.occlusion = mix(1.0, material_sample_occlusionMap(s.uv).r, m.occlusionStrength);
    s.sunlight = 1.0;
    s.coverage = 1.0;
    s.unlit = m.unlit;
    // Below 0 until an effect sets it.
    s.ripple = -1.0;
    apply_surface(&s);

    s.alpha *= select(1.0, s.map_alpha, MAP_IS_OPACITY);
    cutout_coverage = f32(!CUTS || s.alpha >= m.alphaCutoff);
    if COVERAGE_MIPS {
        let from_maps = opacity_texel * select(1.0, s.map_alpha, MAP_IS_OPACITY);
        let from_afar = from_maps * step(m.alphaCutoff * from_maps * 0.999, s.alpha);
        cutout_coverage = mix(cutout_coverage, from_afar, minification(s.uv));
    }
    if CUTS && (s.coverage < 0.0 || cutout_coverage < MIN_VISIBLE_ALPHA) {
        cut();
    }
    s.alpha = select(1.0, saturate(s.alpha), BLENDS);
    return s;
}

fn lit(s: Surface) -> vec3f {
    let roughness = clamp(s.roughness, 0.06, 1.0);
    let reflectance = mix(vec3f(0.04), s.albedo, s.metallic);
    let diffuse = s.albedo * (1.0 - s.metallic);
    let reflection = mix(sky(reflect(-s.view, s.normal), roughness), ambient(s.normal), roughness * roughness);
    let fresnel = grazing(s.normal, s.view) * (1.0 - roughness) * (1.0 - roughness);
    var color = (diffuse * ambient(s.normal) + mix(reflectance, vec3f(1), fresnel) * reflection) * s.occlusion;
    for (var i = 0u; i < light_count(); i++) {
        let light = light_at(i, s.position);
        let n_dot_l = dot(s.normal, light.direction) * select(1.0, s.sunlight, i == SUN);
        if n_dot_l > 0.0 {
            let irradiance = light.color * (n_dot_l * soft_shadow(i, s.position, s.mesh_normal));
            color += (diffuse + reflectance * specular(s.normal, s.view, light.direction, roughness)) * irradiance;
        }
    }
    return color + s.emission;
}

// Premultiplied, as it goes to the screen.
fn shade(s: Surface) -> vec4f {
    var rgb = s.albedo + s.emission;
    if !s.unlit {
        rgb = display(lit(s), s.position);
    }
    var color = vec4f(rgb, 1);
    apply_finish(&color, s);
    if REFRACTS && s.alpha < 1.0 {
        return mix(scene_color(s.pixel), color, s.alpha);
    }
    return color * s.alpha;
}

fn is_solid(s: Surface) -> bool {
    return s.alpha > 0.998 && see_through_weight() == 0.0;
}

@fragment
fn fs_color(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let s = surface_at(in, front);
    if HAS_SOLID_PARTS && is_solid(s) {
        discard;
    }
    return shade(s);
}

struct SolidTarget {
    @location(0) color: vec4f,
    @builtin(sample_mask) samples: u32,
}

// For the solid parts of a see-through surface, and for cut-outs, which cover as many of the four samples as they should.
@fragment
fn fs_solid(in: Varyings, @builtin(front_facing) front: bool) -> SolidTarget {
    var s = surface_at(in, front);
    if !is_solid(s) {
        discard;
    }
    s.alpha = 1.0;
    let run = (1u << u32(cutout_coverage * 4.0 + dither(s.pixel) * 0.999)) - 1;
    // Leaves that face different ways take different samples, so that they add up where they overlap.
    let turn = u32(dot(s.mesh_normal, vec3f(3, 5, 7)) + 16.5) % 4;
    return SolidTarget(shade(s), ((run | (run << 4)) >> turn) & 15);
}

@fragment
fn fs_shadow(in: Varyings, @builtin(front_facing) front: bool) {
    if surface_at(in, front).alpha < 0.5 || cutout_coverage < dither(in.clip.xy) || shadowless_weight() > 0.5 {
        discard;
    }
}

// What is too faint to see is neither picked nor outlined.
const MIN_VISIBLE_ALPHA = 0.02;

// The two rows of a `PickedPixel`.
struct PickTargets {
    @location(0) first: vec4u,
    @location(1) second: vec4u,
}

@fragment
fn fs_pick(in: Varyings, @builtin(front_facing) front: bool) -> PickTargets {
    let s = surface_at(in, front);
    if s.alpha < MIN_VISIBLE_ALPHA {
        discard;
    }
    let normal = vec3u(round(s.mesh_normal * 511.0 + 511.0));
    var picked: PickedPixel;
    picked.identity = records[record + ROW_IDENTITY].xy;
    picked.uv = s.mesh_uv;
    picked.point = s.position;
    picked.normal = dot(normal, vec3u(1, 1 << 10, 1 << 20));
    let rows = write_PickedPixel(picked);
    return PickTargets(rows[0], rows[1]);
}

@fragment
fn fs_debug(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let s = surface_at(in, front);
    let shaded = shade(s);
    var color = vec3f(0.08 + 0.4 * saturate(dot(s.mesh_normal, s.view)));
    switch frame.debug {
        case DEBUG_UV { color = vec3f(fract(s.uv), 0); }
        case DEBUG_NORMALS { color = s.normal * 0.5 + 0.5; }
        case DEBUG_MASK { color = vec3f(s.mask); }
        case DEBUG_FLOW {
            // Hue for direction, and in each cell a needle that is thick where the current comes from.
            let along = s.flow / max(length(s.flow), 1e-9);
            let cell = fract(s.mesh_uv * 24.0) - 0.5;
            let needle = abs(dot(cell, vec2f(along.y, -along.x))) < 0.12 * (0.4 - dot(cell, along));
            color = vec3f(0.5 + vec2f(0.5, -0.5) * along, 0.5) * select(1.0, 0.15, needle && dot(cell, along) > -0.4);
        }
        case DEBUG_NON_FINITE {
            // Comparisons with NaN may be optimized away; the exponent's bits cannot.
            let bits = bitcast<vec4u>(shaded + vec4f(s.albedo + s.emission + s.normal, s.roughness)) & vec4u(0x7f800000);
            return select(vec4f(color, 1), vec4f(1, 0, 1, 1), any(bits == vec4u(0x7f800000)));
        }
        default {}
    }
    return vec4f(pow(saturate(color) + 1e-6, vec3f(2.2)), 1);
}

@fragment
fn fs_wire(in: Varyings) -> @location(0) vec4f {
    return vec4f(0.02, 0.45, 1, 1);
}
