// What only a fragment shader can do. `specks.wgsl` has the same functions for a surface shaded at its vertices.

// Tilts the mesh's normal by slopes along u and up the image. The frame comes from screen derivatives
// (Christian Schüler's cotangent frame), so meshes need no tangents.
fn tilted(s: Surface, slopes: vec2f) -> vec3f {
    let across = cross(dpdy(s.position), s.mesh_normal);
    let down = cross(s.mesh_normal, dpdx(s.position));
    let side = sign(dot(across, dpdx(s.position)));
    let along_u = safe_normalize(across * dpdx(s.mesh_uv.x) + down * dpdy(s.mesh_uv.x));
    let along_v = safe_normalize(across * dpdx(s.mesh_uv.y) + down * dpdy(s.mesh_uv.y));
    return normalize(s.mesh_normal + (along_v * slopes.y - along_u * slopes.x) * side);
}

// The normal of the triangle itself, toward the eye.
fn facet_normal(s: Surface) -> vec3f {
    let plane = safe_normalize(cross(dpdy(s.position), dpdx(s.position)));
    return faceForward(plane, -s.view, plane);
}

fn cut() {
    discard;
}
