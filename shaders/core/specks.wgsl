// Crowds so far off that no triangle is more than a few pixels long. A GPU shades at least four pixels for each
// triangle, so shading the vertices is several times cheaper, and at that size it looks the same.

fn tilted(s: Surface, slopes: vec2f) -> vec3f {
    return s.mesh_normal;
}

fn facet_normal(s: Surface) -> vec3f {
    return s.mesh_normal;
}

// Surfaces with holes are never specks.
fn cut() {}

struct Speck {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(linear, centroid) color: vec3f,
}

@vertex
fn vs_speck(@builtin(vertex_index) index: u32, @builtin(instance_index) draw: u32) -> Speck {
    var in = placed(index, draw);
    let clip = in.clip;
    in.clip = vec4f((clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5) * frame.size, 0, 1);
    return Speck(clip, shade(surface_at(in, true)).rgb);
}

@fragment
fn fs_speck(in: Speck) -> @location(0) vec4f {
    return vec4f(in.color, 1);
}
