// Meshes and instances, both read from storage. `src/frame/record.rs` writes the instance records.

// A `MeshHeader`, a `PackedVertex` for each vertex, then the rig's rows, then any `VertexExtra`s.
@group(1) @binding(0) var<storage> mesh: array<vec4u>;
@group(1) @binding(1) var<storage> records: array<vec4u>;
@group(1) @binding(2) var<storage> poses: array<vec4f>;
@group(1) @binding(3) var material_sampler: sampler;
@group(1) @binding(4) var effect_sampler: sampler;

// The first row of the instance being drawn.
var<private> record: u32;
// Of the pixel being drawn. The tangent is in the world, with its handedness in w, which is 0 where the mesh has none.
var<private> second_uv: vec2f;
var<private> mesh_tangent: vec4f;
var<private> is_back_face: bool;

struct MeshVertex {
    // In model space: posed and fitted, before the object's transform.
    position: vec3f,
    normal: vec3f,
    smooth_normal: vec3f,
    uv: vec2f,
    color: vec4f,
    second_uv: vec2f,
    tangent: vec4f,
}

fn unpremultiply(color: vec4f) -> vec4f {
    return vec4f(min(color.rgb / max(color.a, 1e-6), vec3f(1)), color.a);
}

fn mesh_header() -> MeshHeader {
    return read_MeshHeader(mesh[0], mesh[1]);
}

fn packed_vertex(index: u32) -> PackedVertex {
    let row = ROWS_MeshHeader + index * ROWS_PackedVertex;
    return read_PackedVertex(mesh[row], mesh[row + 1]);
}

fn record_row(row: u32) -> vec4f {
    return bitcast<vec4f>(records[record + row]);
}

// Picks ignore what hovering does, or an effect that cuts holes would flicker under the pointer.
fn effect_weight(row: u32) -> f32 {
    let weights = record_row(row);
    return select(select(weights.x, weights.y, frame.picking != 0), 1.0, ALWAYS_ON);
}

// By the cofactors, which suit any scale and need no inverse.
fn transform_normal(rows: mat3x4f, normal: vec3f) -> vec3f {
    let x = cross(rows[1].xyz, rows[2].xyz);
    let turned = normal * mat3x3f(x, cross(rows[2].xyz, rows[0].xyz), cross(rows[0].xyz, rows[1].xyz));
    return safe_normalize(select(turned, -turned, dot(x, rows[0].xyz) < 0.0));
}

fn transform_tangent(rows: mat3x4f, tangent: vec4f) -> vec4f {
    let mirrors = dot(cross(rows[1].xyz, rows[2].xyz), rows[0].xyz) < 0.0;
    return vec4f(safe_normalize(vec4f(tangent.xyz, 0) * rows), select(tangent.w, -tangent.w, mirrors));
}

fn unpack_normal(bits: u32) -> vec3f {
    let folded = unpack2x16snorm(bits);
    let z = 1.0 - abs(folded.x) - abs(folded.y);
    return normalize(vec3f(folded + select(vec2f(-1), vec2f(1), folded >= vec2f(0)) * min(z, 0.0), z));
}

// Applies morph targets and joints, between the two baked frames on either side of now.
fn pose_vertex(v: ptr<function, MeshVertex>, index: u32) {
    let header = mesh_header();
    let count = header.vertex_count;
    let stride = header.pose_stride;
    let clip = records[record + ROW_CLIP];
    let played = age();
    let progress = select(saturate(total(played) + f32(played.per_second < 0.0)), played.fraction, clip.z != 0);
    let at = progress * f32(clip.y);
    let before = (clip.x + u32(at)) * stride;
    let after = (clip.x + min(u32(at) + 1, clip.y)) * stride;
    let rig = ROWS_MeshHeader + ROWS_PackedVertex * count + index;
    for (var i = 0u; i < header.morph_count; i++) {
        let slot = header.first_weight + i;
        let weight = mix(poses[before + slot / 4][slot % 4], poses[after + slot / 4][slot % 4], fract(at));
        let change = mesh[rig + (i + 1) * count];
        v.position += bitcast<vec3f>(change.xyz) * weight;
        v.normal += unpack4x8snorm(change.w).xyz * 2.0 * weight;
    }
    let skin = mesh[rig];
    let weights = vec4f(unpack2x16unorm(skin.z), unpack2x16unorm(skin.w));
    var rows: mat3x4f;
    for (var i = 0u; i < 4; i++) {
        let joint = extractBits(skin[i / 2], i % 2 * 16, 16) * 3;
        if weights[i] > 0.0 {
            for (var row = 0u; row < 3; row++) {
                rows[row] += mix(poses[before + joint + row], poses[after + joint + row], fract(at)) * weights[i];
            }
        }
    }
    v.position = vec4f(v.position, 1) * rows;
    v.normal = transform_normal(rows, v.normal);
    v.smooth_normal = transform_normal(rows, v.smooth_normal);
    v.tangent = transform_tangent(rows, v.tangent);
}

fn mesh_vertex(index: u32) -> MeshVertex {
    let packed = packed_vertex(index);
    var color = unpack4x8unorm(packed.color);
    // Most vertices are white, which needs no decoding from sRGB.
    if packed.color != 0xffffffff {
        let curved = pow((color.rgb + 0.055) / 1.055, vec3f(2.4));
        color = vec4f(select(curved, color.rgb / 12.92, color.rgb <= vec3f(0.04045)), color.a);
    }
    var v = MeshVertex(
        packed.position, unpack_normal(packed.normal), unpack_normal(packed.smooth_normal), packed.uv, color,
        vec2f(0), vec4f(0),
    );
    if HAS_EXTRAS {
        let extra = read_VertexExtra(mesh[mesh_header().extras_row + index]);
        v.second_uv = extra.second_uv;
        v.tangent = vec4f(unpack_normal(extra.tangent), extra.handedness);
    }
    if RIGGED {
        pose_vertex(&v, index);
    }
    let fit = record_row(ROW_FIT);
    v.position = v.position * fit.w + fit.xyz;
    return v;
}
