// Finds where a blade stands on its mesh. `src/features/grass/sampling.rs` explains the line that runs through the triangles.

@group(2) @binding(0) var<storage> line: array<vec2u>;
@group(2) @binding(1) var<storage> corners: array<u32>;

struct Root {
    position: vec3f,
    normal: vec3f,
    // Along the surface; it turns and bends with the mesh.
    tangent: vec3f,
    // In metres from the object's origin, in the rest pose.
    rest: vec3f,
    uv: vec2f,
    // The triangle's area in the world over its area in the mesh.
    stretch: f32,
}

fn scramble(blade: u32, seed: u32) -> u32 {
    let key = (seed + 1) * 0x9e3779b9u;
    var bits = blade ^ (blade * 0x3d20adea);
    bits = (bits + key) * ((key >> 16) | 1);
    bits ^= bits * 0x05526c56;
    return bits ^ (bits * 0x53a22864);
}

// The blade's triangle lies between two rows of the line.
fn find_root(blade: u32, seed: u32, between: vec2u) -> Root {
    let at = reverseBits(scramble(blade, seed));
    var row = between.x;
    for (var last = between.y; row < last;) {
        let middle = (row + last + 1) / 2;
        if line[middle].x <= at {
            row = middle;
        } else {
            last = middle - 1;
        }
    }
    // Long division gives the place in the triangle bit by bit, and each bit halves the triangle.
    let span = line[row + 1].x - line[row].x;
    var remainder = at - line[row].x;
    var a = vec2f(0);
    var b = vec2f(1, 0);
    var c = vec2f(0, 1);
    for (var left = span; left > 0; left >>= 1) {
        let second = remainder >= span - remainder;
        let apex = b;
        b = (a + c) * 0.5;
        a = select(a, apex, second);
        c = select(apex, c, second);
        remainder = remainder * 2 - select(0, span, second);
    }
    let inside = (a + b + c) / 3.0;
    let weights = vec3f(1.0 - inside.x - inside.y, inside);

    let code = line[row].y;
    var root: Root;
    var posed: mat3x3f;
    // What effects add to each corner in the world. It is kept apart, as small edges would round away far from the origin.
    var moved: mat3x3f;
    var rest: mat3x3f;
    for (var i = 0u; i < 3; i++) {
        let index = corners[code / 4 * 3 + (code % 4 + i) % 3];
        let vertex = mesh_vertex(index);
        posed[i] = vertex.position;
        rest[i] = packed_vertex(index).position;
        let placed = to_world(vertex.position);
        var v = Vertex(placed, transform_normal(model_rows(), vertex.normal), vertex.uv, vertex.position, vertex.color);
        apply_vertex(&v);
        moved[i] = v.position - placed;
        root.normal += v.normal * weights[i];
        root.uv += v.uv * weights[i];
    }
    let m = model_rows();
    let last_edge = vec4f(posed[2] - posed[0], 0) * m + moved[2] - moved[0];
    if FLAT {
        let first_edge = vec4f(posed[1] - posed[0], 0) * m + moved[1] - moved[0];
        let is_mirrored = dot(cross(m[0].xyz, m[1].xyz), m[2].xyz) < 0.0;
        root.normal = cross(safe_normalize(first_edge), safe_normalize(last_edge)) * select(1.0, -1.0, is_mirrored);
    }
    let fit = record_row(ROW_FIT);
    let scale = model_scale() * fit.w;
    let face = safe_normalize(cross(rest[1] - rest[0], rest[2] - rest[0]));
    root.position = to_world(posed * weights) + moved * weights;
    root.normal = safe_normalize(root.normal);
    root.tangent = safe_normalize(last_edge - root.normal * dot(last_edge, root.normal));
    root.rest = rest * weights * scale + fit.xyz * model_scale();
    root.stretch = length(face * scale.yxx * scale.zzy);
    return root;
}
