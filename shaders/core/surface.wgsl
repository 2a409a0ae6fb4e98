// The one template for every pass over a mesh. Composition adds the material, the effects and the `apply_…` chains,
// so whatever an effect moves or cuts is the same in the picture, the shadow, the outline and a pick.

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) local: vec3f,
    @location(3) uv: vec2f,
    @location(4) color: vec4f,
    // The instance's place in its batch or, from `FIRST_LISTED` on, in the frame's list.
    @location(5) @interpolate(flat, either) instance: u32,
}

fn select_record(instance: u32) {
    var index = instance;
    if instance >= FIRST_LISTED {
        index = listed[instance - FIRST_LISTED].instance;
    }
    record = select(index * RECORD_ROWS, 0u, LONE);
}

fn placed(index: u32, draw: u32) -> Varyings {
    // A small mesh's indices come in several copies, with the copy's number in the upper bits: instances are dear.
    let header = mesh[0];
    let instance = select(draw * header.z + (index >> header.y), draw, draw >= FIRST_LISTED);
    select_record(instance);
    var m = mesh_vertex(extractBits(index, 0, header.y));
    var hull_depth = 0.0;
    if draw >= FIRST_LISTED {
        m.position += m.smooth_normal * listed[draw - FIRST_LISTED].hull;
        hull_depth = listed[draw - FIRST_LISTED].hull_depth;
    }
    var v = Vertex(to_world(m.position), transform_normal(model_rows(), m.normal), m.uv, m.position, m.color);
    apply_vertex(&v);
    // Zero in the empty records that round a batch up, and for what a pick passes through.
    let shown = records[record + ROW_IDENTITY][frame.picking * 2] != 0;
    var clip = select(vec4f(2, 2, 2, 1), frame.clip_from_world * vec4f(v.position, 1), shown);
    clip.z = select(clip.z, clip.w * hull_depth, hull_depth > 0.0);
    return Varyings(clip, v.position, v.normal, v.local, v.uv, v.color, instance);
}

@vertex
fn vs(@builtin(vertex_index) index: u32, @builtin(instance_index) draw: u32) -> Varyings {
    return placed(index, draw);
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
    s.uv = in.uv * m.tiling + m.offset;
    apply_uv(&s);

    let base = base_at(s, s.uv);
    let packed = material_sample_metallicRoughnessMap(s.uv);
    let unity = material_sample_metallicSmoothnessMap(s.uv);
    s.albedo = base.rgb;
    s.map_alpha = base.a;
    s.mask = base.a;
    s.alpha = m.opacity * material_sample_opacityMap(s.uv).r * select(1.0, in.color.a, MAP_IS_OPACITY);
    s.normal = s.mesh_normal;
    if m.normalMap.present {
        s.normal = tilted(s, slopes_at(s.uv));
    }
    s.emission = emission_at(s.uv);
    s.metallic = m.metallic * packed.b * unity.r;
    s.roughness = m.roughness * packed.g * select(1.0, 1.0 - unity.a, m.metallicSmoothnessMap.present);
    s.occlusion = material_sample_occlusionMap(s.uv).r;
    s.sunlight = 1.0;
    s.coverage = 1.0;
    s.unlit = m.unlit;
    s.ripple = -1.0;
    apply_surface(&s);

    s.alpha *= select(1.0, s.map_alpha, MAP_IS_OPACITY);
    if CUTS && (s.coverage < 0.0 || s.alpha < m.alphaCutoff) {
        cut();
    }
    s.alpha = select(1.0, saturate(s.alpha), BLENDS);
    return s;
}

fn lit(s: Surface) -> vec3f {
    let roughness = clamp(s.roughness, 0.06, 1.0);
    let reflectance = mix(vec3f(0.04), s.albedo, s.metallic);
    let diffuse = s.albedo * (1.0 - s.metallic);
    let mirrored = mix(sky(reflect(-s.view, s.normal), roughness), ambient(s.normal), roughness * roughness);
    let edge = grazing(s.normal, s.view) * (1.0 - roughness) * (1.0 - roughness);
    var color = (diffuse * ambient(s.normal) + mix(reflectance, vec3f(1), edge) * mirrored) * s.occlusion;
    let facing = dot(s.normal, frame.sun) * s.sunlight;
    if facing > 0.0 {
        let sun = frame.sun_color * (facing * sunlight(s.position, s.mesh_normal));
        color += (diffuse + reflectance * glint(s.normal, s.view, roughness)) * sun;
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

@fragment
fn fs_color(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    return shade(surface_at(in, front));
}

@fragment
fn fs_shadow(in: Varyings, @builtin(front_facing) front: bool) {
    if surface_at(in, front).alpha < 0.5 {
        discard;
    }
}

// What is too faint to see is neither picked nor outlined.
const FAINT = 0.02;

struct Picked {
    // The object, the primitive, and the UV's bits.
    @location(0) what: vec4u,
    // The point's bits, and the normal in 10 bits an axis.
    @location(1) place: vec4u,
}

@fragment
fn fs_pick(in: Varyings, @builtin(front_facing) front: bool) -> Picked {
    let s = surface_at(in, front);
    if s.alpha < FAINT {
        discard;
    }
    let normal = vec3u(round(s.mesh_normal * 511.0 + 511.0));
    return Picked(
        vec4u(records[record + ROW_IDENTITY].xy, bitcast<vec2u>(s.mesh_uv)),
        vec4u(bitcast<vec3u>(s.position), dot(normal, vec3u(1, 1 << 10, 1 << 20))),
    );
}

// The outline's mask: its place in the list, and for a hull whether the scene hides this point.
@fragment
fn fs_mask(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let entry = listed[in.instance - FIRST_LISTED];
    if surface_at(in, front).alpha < FAINT || (entry.hull > 0.0 && front) {
        discard;
    }
    // A hull reaches into the ground that its object stands on, and should not count as hidden for that.
    // Nor should a sole, whose last pixels lie partly in the ground: hence the slack of a few pixels.
    let depth = view_depth(in.position) * (0.998 - min(6.0 / frame.focal, 0.02)) - entry.hull * 4.0 * model_scale().y;
    let shows = entry.hull > 0.0 && depth <= scene_depth(in.clip.xy + frame.origin);
    return unpack4x8unorm((entry.group + 1) | select(0u, MASK_VISIBLE, shows));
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
